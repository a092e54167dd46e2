"""Tokens that the decoder did not write: the product's own wording, and quotations."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from bot.documents.excerpt import Excerpt
from bot.reply import PULSE, Token, Tokens

_WORD = re.compile(r"(\s*)(\S+)")


def say(wording: str) -> Tokens:
    for word in _WORD.finditer(wording):
        yield Token(word[0])


def led_by(gap: str, tokens: Tokens) -> Tokens:
    """The same tokens, with `gap` in place of any space before the first."""
    with closing(tokens):
        for token in tokens:
            if gap and token is not PULSE:
                token, gap = replace(token, text=gap + token.text.lstrip()), ""
            yield token


def words(excerpt: Excerpt, text: str) -> Iterator[tuple[str, Excerpt]]:
    """Each word of a cleaned excerpt, with the space before it, as the user's `text` spells it."""
    for word in _WORD.finditer(excerpt.text):
        part = excerpt[word.span(2)]
        space = "\n" if "\n" in word[1] else word[1][:1] and " "
        yield space + part.spelled(text), part


def quote(excerpt: Excerpt, text: str, before: str = "") -> Tokens:
    """Each word points at its own place in `text`."""
    for word, part in words(excerpt, text):
        if span := part.extent():
            yield Token(
                before + word,
                np.ones(1, np.float32),
                np.array([span], np.int32),
                span,
                1.0,
                quoted=True,
            )
        else:
            yield Token(before + word)
        before = ""
