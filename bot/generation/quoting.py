"""Tokens that the decoder did not write: the product's own wording, and quotations."""

import re
from collections.abc import Iterator

import numpy as np

from bot.documents.excerpt import Excerpt
from bot.reply import Token, Tokens

_WORD = re.compile(r"(\s*)(\S+)")


def say(wording: str) -> Tokens:
    for word in _WORD.finditer(wording):
        yield Token(word[0])


def words(excerpt: Excerpt, text: str) -> Iterator[tuple[str, Excerpt]]:
    """Each word of a cleaned excerpt, with the space before it, as the user's `text` spells it."""
    for word in _WORD.finditer(excerpt.text):
        part = excerpt[word.span(2)]
        typed = (text[at] if at >= 0 else c for c, at in zip(part.text, part.origin, strict=True))
        space = "\n" if "\n" in word[1] else word[1][:1] and " "
        yield space + Excerpt.outside("".join(typed)).text, part


def quote(excerpt: Excerpt, text: str, before: str = "") -> Tokens:
    """Each word points at its own place in `text`."""
    for word, part in words(excerpt, text):
        if span := part.extent():
            yield Token(
                before + word, np.ones(1, np.float32), np.array([span], np.int32), span, 1.0
            )
        else:
            yield Token(before + word)
        before = ""
