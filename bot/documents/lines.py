"""A text's lines, and which of them only a page's width or a page's edge made."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from bot.documents.marks import ASIDE, REMARKS
from bot.english.layout import JOINING
from bot.english.sentences import ends_sentence

EDGE = 3  # lines at the top or the foot of a page that can be a running head
LONGEST_HEAD = 120  # characters
WIDTHS = range(40, 141)  # at which people and programs wrap lines
NARROWEST = 60  # width at which a chat or a mail is wrapped
COLOURED = re.compile(r"(?:\x1b\[[\d;]*m)++(.*?)(?:\x1b\[[\d;]*m)?")  # as a terminal shows it


class Line(NamedTuple):
    """A line or a part of one, without the space around it."""

    start: int
    text: str
    indent: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def cut(self, start: int, end: int | None = None) -> "Line":
        part = self.text[start:end]
        start += len(part) - len(part.lstrip())
        return Line(self.start + start, part.strip(), self.indent + start)


def split_lines(text: str) -> tuple[list[Line], list[Line]]:
    """The lines of the text, and apart from them its running heads.

    A page's break is a blank line, unless a sentence runs across it.
    """
    pages, at = [], 0
    for typed in text.split("\f"):
        pages.append(_lines(typed, at))
        at += len(typed) + 1
    heads: set[Line] = set()
    if len(pages) > 1:
        heads = {line for page in pages for line in _margins(page)}
        heads |= _running_heads([[line for line in page if line not in heads] for page in pages])
    lines: list[Line] = []
    for page in pages:
        kept = [line for line in page if line not in heads] if heads else page
        if filled := [i for i, line in enumerate(kept) if line.text]:
            kept = kept[filled[0] : filled[-1] + 1]
            if lines and not _breaks_off(lines[-1].text, kept[0].text):
                lines.append(Line(kept[0].start, ""))
            lines += kept
    return lines, sorted(line for line in heads if line.text not in ASIDE)


def _lines(page: str, at: int) -> list[Line]:
    lines = []
    for line in page.splitlines(keepends=True):
        space = len(line) - len(line.lstrip().lstrip("\ufeff"))
        lines.append(Line(at + space, line[space:].rstrip(), len(line[:space].expandtabs(4))))
        if "\x1b" in line and (inner := COLOURED.fullmatch(lines[-1].text)):
            lines[-1] = lines[-1].cut(*inner.span(1))._replace(indent=lines[-1].indent)
        at += len(line)
    return lines


def outside_code(lines: list[Line]) -> Iterator[int]:
    """The numbers of the lines that hold something, and stand between no fences."""
    fences = [at for at, line in enumerate(lines) if line.text.count("```") == 1]
    fences = [at for at in fences if lines[at].text.startswith("```")]
    bounds = [-1, *fences[: len(fences) // 2 * 2], len(lines)]
    for start, stop in zip(bounds[::2], bounds[1::2], strict=True):
        yield from (at for at in range(start + 1, stop) if lines[at].text)


def _margins(page: list[Line]) -> Iterator[Line]:
    """What a reader set aside at a page's top and foot, and its footnotes."""
    filled = [line for line in page if line.text]
    for lines, opening in (filled, ASIDE[0]), (filled[::-1], ASIDE[1]):
        inside = False
        for line in lines:
            if not (inside or line.text == opening or line.text.startswith("[^")):
                break
            if line.text in ASIDE:
                inside = line.text == opening
            yield line


def _running_heads(pages: list[list[Line]]) -> set[Line]:
    """Short lines at a page's edge that recur, unchanged or with a number that counts the pages."""

    def forms(line: Line, page: int) -> set[tuple[str, int | None]]:
        return {(line.text, None), *as_counting(line.text, page)}

    edges = []
    for number, page in enumerate(pages):
        filled = [line for line in page if line.text]
        for edge in filled[:EDGE], filled[: -EDGE - 1 : -1]:
            edges.append([(line, forms(line, number)) for line in edge])
    counts: Counter[tuple[str, int | None]] = Counter()
    for top, foot in zip(edges[::2], edges[1::2], strict=True):
        counts.update({form for _, each in top + foot for form in each})
    often = max(2, min(len(pages) / 3, 4))
    heads = set()
    for formed in edges:
        for line, each in formed:
            is_markup = line.text.startswith(("|", "#", "```", *REMARKS, *ASIDE))
            recurs = any(counts[form] >= often for form in each)
            if is_markup or len(line.text) > LONGEST_HEAD or not recurs:
                break
            heads.add(line)
    return heads


def as_counting(line: str, page: int) -> Iterator[tuple[str, int]]:
    """For each of its numbers, what stays the same from page to page if that one counts them."""
    runs = ["".join(run) for _, run in groupby(line[:200], str.isdecimal)]
    shape = "".join("0" if run.isdecimal() else run for run in runs)
    return ((shape, int(run) - page) for run in runs if run.isdecimal())


def _breaks_off(before: str, line: str) -> bool:
    """Whether the wording shows that a sentence goes on from one line to the next."""
    if line[0].islower():
        return not ends_sentence(before, ".!?:")
    last = before.rpartition(" ")[2]
    return len(before) > 60 and (last in JOINING or last.endswith(","))


def runs_on(lines: list[Line], at: int) -> bool:
    """Whether line `at` only goes on with the one before it, which had no room for more."""
    before, line = lines[at - 1], lines[at]
    if len(before.text) > 25 and _breaks_off(before.text, line.text):
        return True
    # A line is full if the next word would hardly have fitted where its neighbours end.
    widest = max([near.indent + len(near.text) for near in lines[max(at - 4, 0) : at + 3]])
    needed = before.indent + len(before.text) + len(line.text[:40].partition(" ")[0])
    if widest not in WIDTHS or needed <= 0.88 * widest:
        return False
    # Lines that each hold one sentence or one entry are full only by chance.
    broken = any(near.text[:1].islower() for near in lines[max(at - 4, 0) : at + 4])
    return broken or (widest >= 60 and not ends_sentence(before.text, ".!?:"))
