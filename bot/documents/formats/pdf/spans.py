"""Text at a place on a page. Lengths are in points, and `base` grows downwards."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.documents.formats import markdown

GAP = 0.9  # of the font size: wider than a space, narrower than a gutter
MARKER = re.compile(
    rf"[{markdown.BULLETS}*–-]|\(?(?:\d{{1,3}}|[a-z]|[ivx]+)\)|(?:\d{{1,3}}|[a-z])\."
)


@dataclass(slots=True)
class Span:
    """A word, or words that follow one another on a line with no wide gap."""

    text: str
    left: float
    right: float
    base: float
    size: float
    bold: bool = False
    mono: bool = False
    order: int = 0  # in which the file draws them

    @property
    def width(self) -> float:
        return self.right - self.left


Row = list[Span]  # on one line, from left to right


def from_words(words: list[Span]) -> list[Span]:
    """Each word's text starts with a space if one comes before it."""
    groups: list[list[Span]] = []
    for word in words:
        if groups and _is_drop_cap(last := groups[-1][-1], word):
            last.base, last.size, word.text = word.base, word.size, word.text.lstrip()
        if groups and _follows(last := groups[-1][-1], word):
            attached = word.base != last.base or word.text[1:2] in ",.;:)]"
            if attached and word.left - last.right < 0.1 * word.size:
                word.text = word.text.lstrip()  # a space that PDFium only guessed
            groups[-1].append(word)
        else:
            groups.append([word])
    return [_fused(group, order) for order, group in enumerate(groups)]


def _is_drop_cap(last: Span, word: Span) -> bool:
    large = len(last.text.strip()) == 1 and last.text.isupper() and last.size > 2 * word.size
    return large and abs(word.left - last.right) < word.size and word.base < last.base


def _follows(last: Span, word: Span) -> bool:
    size = max(last.size, word.size)
    return abs(word.base - last.base) < 0.7 * size and -size < word.left - last.right < GAP * size


def _fused(words: list[Span], order: int) -> Span:
    size = commonest((word.size, len(word.text) * word.size) for word in words)
    base = commonest((word.base, len(word.text)) for word in words if word.size == size)
    text = "".join(
        markdown.raised(w.text) if w.size < 0.9 * size and w.base < base - 0.2 * size else w.text
        for w in words
    )
    worded = [word for word in words if any(map(str.isalnum, word.text))] or words
    nearly_all = 0.95 * sum(len(word.text) for word in worded)
    bold = sum(len(word.text) for word in worded if word.bold) > nearly_all
    mono = sum(len(word.text) for word in worded if word.mono) > nearly_all
    right = max(word.right for word in words)
    return Span(markdown.line(text), words[0].left, right, base, size, bold, mono, order)


def commonest(weighted: Iterable[tuple[float, float]]) -> float:
    totals: Counter[float] = Counter()
    for value, weight in weighted:
        totals[value] += round(weight)
    return max(totals, key=totals.__getitem__, default=0)


def rows(spans: list[Span]) -> list[Row]:
    found: list[Row] = []
    for span in sorted(spans, key=lambda span: span.base):
        if found and span.base - found[-1][0].base < 0.45 * min(span.size, found[-1][0].size):
            found[-1].append(span)
        else:
            found.append([span])
    return [sorted(row, key=lambda span: span.left) for row in found]


def joined(row: Row) -> Span:
    """A whole row as one span, in the style of its longest."""
    if len(row) == 1:
        return row[0]
    return replace(
        max(row, key=lambda span: len(span.text)),
        text=" ".join(span.text for span in row),
        left=row[0].left,
        right=max(span.right for span in row),
        bold=all(span.bold for span in row if any(map(str.isalpha, span.text))),
        mono=all(span.mono for span in row),
        order=min(span.order for span in row),
    )
