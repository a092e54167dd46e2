"""A form's values and ticks, each put among the words of its line."""

from typing import Any, NamedTuple

import numpy as np

from bot.reading.markdown import TICKED, UNTICKED
from bot.reading.pdf import pdfium
from bot.reading.pdf.phrases import Phrase, Rect, Word

BLANK = " _.…"  # what a line to write on is made of
LABEL_REACH = 2.5  # font sizes from a tick's box to its label


class Field(NamedTuple):
    text: str
    box: Rect
    edges: list[float]  # as `Boxes` has them


def field_at(page: Any, corners: tuple[complex, complex], turn: complex, text: str) -> Field:
    edges = pdfium.as_shown(page, np.array([corners]).view(float))[0].tolist()
    return Field(text, Rect.upright(*corners, turn), edges)


def filled(words: list[Phrase], fields: list[Field], number: int) -> list[Phrase]:
    """The single words of page `number`, with each value in place of its blank or printed box."""
    for field in sorted(fields, key=lambda field: field.box.left):
        box = field.box
        line = [word for word in words if box.top < word.base - 0.2 * word.size < box.bottom + 1]
        label = min(line, key=lambda word: (-min(word.overlap(box), 0), word.base), default=None)
        base, size = (label.base, label.size) if label else (min(box.top + 10, box.bottom), 10)
        line = [word for word in line if abs(word.base - base) < size / 2]
        value = Phrase(f" {field.text}", box.left, box.right, base, size)
        value.words = [Word(text, number, field.edges) for text in field.text.split()]
        words = _with_value(words, line, value)
    return words


def _with_value(words: list[Phrase], line: list[Phrase], value: Phrase) -> list[Phrase]:
    is_tick = value.text.strip() in (UNTICKED, TICKED)
    covered = [
        word
        for word in line
        if word.overlap(value) > min(word.width, value.width) / 2
        and (len(word.text.strip()) == 1 if is_tick else not word.text.strip(BLANK))
    ]
    if covered and not is_tick and not covered[0].text.startswith(" "):  # as in "$____"
        value.text = value.text.lstrip()
    gone = set(map(id, covered))
    before = [word for word in line if id(word) not in gone and word.left < value.left]
    after = [word for word in line if id(word) not in gone and word.left >= value.left]
    words = [word for word in words if id(word) not in gone]
    places = list(map(id, words))
    at = len(words)
    if after:
        following = min(after, key=lambda word: word.left)
        at = places.index(id(following))
        if following.left - value.right < LABEL_REACH * value.size:
            value.right = following.left
    if before:
        last = max(before, key=lambda word: word.left)
        if not (is_tick and after and value.right == following.left):
            at = places.index(id(last)) + 1
        value.left = min(max(value.left, last.right), value.right)
    return [*words[:at], value, *words[at:]]
