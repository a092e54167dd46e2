"""Tokens that the decoder did not write: the product's own wording, and quotations."""

import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np

from bot.documents.excerpt import Excerpt
from bot.generation.window import Window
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


def capitalized(tokens: Tokens) -> Tokens:
    """With a capital for a first word in lower case. A name such as iPhone keeps its spelling."""
    with closing(tokens):
        for token in islice(tokens, 1):
            gap, word = token.text[: -len(token.text.split()[-1])], token.text.split()[-1]
            yield replace(token, text=gap + word[0].upper() + word[1:]) if word.islower() else token
        yield from tokens


def quote(
    excerpt: Excerpt,
    text: str,
    before: str = "",
    attention_at: Callable[[int], tuple[Window, np.ndarray] | None] = lambda start: None,
) -> Tokens:
    """Each word as the user's `text` spells it, pointing at its own place there.

    For the word that starts at a place in the excerpt, `attention_at` gives a window and the
    model's attention over it. A word that the model did not read has all its weight on itself.
    """
    origin, spelled = excerpt.origin.tolist(), excerpt.spelled(text)
    for word in _WORD.finditer(spelled):
        written = before + ("\n" if "\n" in word[1] else word[1][:1] and " ") + word[2]
        places = [at for at in origin[slice(*word.span(2))] if at >= 0]
        before, source = "", (min(places), max(places) + 1) if places else None
        if not source:
            yield Token(written)
        elif (read := attention_at(word.start(2))) and len(read[1]):
            window, attention = read
            yield Token(
                written, attention, window.offsets, source, 1.0, window.message_offsets, True
            )
        else:
            yield Token(
                written,
                np.ones(1, np.float32),
                np.array([source], np.int32),
                source,
                1.0,
                quoted=True,
            )
