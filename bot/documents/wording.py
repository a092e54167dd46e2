"""The words of blocks as plain prose, one block a line, with each character's place kept."""

import html
import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bot.documents.blocks import Block
from bot.documents.excerpt import Excerpt, Splice
from bot.documents.lines import Line
from bot.documents.references import References, raised
from bot.english.hyphens import Hyphens

_TARGET = r"\((?:[^()\n]|\([^()\n]*\)){0,2000}+\)"
_UNSEEN = r"\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u2060\ufeff\ufffe\uffff"
MARKUP = re.compile(
    rf"(?=[\\`!\[<&*_~{{{_UNSEEN}])(?:"
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<fence>`{3,}+)|(?P<ticks>`{1,2})(?P<code>[^`\n]{1,500}+)(?P=ticks)"
    r"|(?P<struck>~~(?P<old>[^\s~](?:[^~\n]|~(?!~))*+)(?<!\s)~~"
    r"|<(?P<tag>del|s|strike)>(?P<deleted>[^\s<][^<\n]*+)</(?P=tag)>)"
    rf"|!\[(?P<picture>[^][\n]{{0,500}}+)\]{_TARGET}"
    r"|(?<![\w)])\[(?P<cited>\d{1,4}|edit|citation needed)\](?!\()|(?P<note>\[\^\w{1,20}\]:?)"
    rf"|\[(?P<link>(?:[^][\n]|\[[^][\n]{{0,99}}\]){{0,500}}+)\]{_TARGET}"
    r"|(?<![\w\])])\[(?P<named>[^][\n]{1,200}+)\](?:\[(?P<name>[^][\n]{0,99})\])?"
    r"|<sup>(?P<raised>[^<\n]{0,500}+)</sup>"
    r"|<(?P<address>https?://[^\s<>]{1,500}+)>"
    r"|(?P<comment><!--[^\n]{0,500}?-->)|<(?P<unseen>script|style)\b[^\n]{0,500}?</(?P=unseen)>"
    r"|</?(?:(?P<breaks>p|div|br|li|t[rdh]|h\d)|[abciuv]|em|strong|span|img|[uo]l|sub|code"
    r"|font)(?:\.[\w.]{1,40})?(?: [^<>=\n]{1,99}=[^<>\n]{1,999})? ?/?>|<\d[\d:.]{7,12}>|\{\\an\d\}"
    r"|(?P<entity>&#?\w{2,8};)"
    r"|(?<![\w*])(?P<mark>\*{1,3}|_{1,2}(?!\w+__))(?=[^\s*_])"
    r"(?P<stressed>[^\n]{1,500}?)(?<=[^\s*_])(?P=mark)(?![\w*])"
    rf"|\x1b\[[\d;]*m|[{_UNSEEN}])"
)
STRUCK = "\ufdd0"  # no character: it stands around struck text while that is written
SPACES = re.compile(r"[^\S\n]{2,}")
CLOSES = re.compile(r"[.,;:!?)](?!\w)")
SHOUTING = re.compile(r"\b[A-Z][A-Z'’]++(?:[^\w\n]{1,3}[A-Z\d][A-Z\d'’]*+\b){4,}")


class Verbatim(NamedTuple):
    prose: Excerpt
    starts: np.ndarray  # of each block's line in it, and its end
    struck: np.ndarray  # [characters]: whether each is struck out


def wording(text: str, blocks: list[Block]) -> tuple[Excerpt, np.ndarray]:
    """The prose that replies quote, and where each block's line starts in it.

    It is without struck text, and without what is surely a reference mark.
    """
    prose, starts = _Prose(text, blocks, whole=False).written()
    return Excerpt(SHOUTING.sub(_lowered, prose.text), prose.origin), starts


def verbatim(text: str, blocks: list[Block]) -> Verbatim:
    """The same with nothing of the writer's left out, for showing the source."""
    prose, starts = _Prose(text, blocks, whole=True).written()
    marks = np.array([found.start() for found in re.finditer(STRUCK, prose.text)], int)
    kept = np.delete(np.arange(len(prose.text)), marks)
    return Verbatim(
        Excerpt(prose.text.replace(STRUCK, ""), prose.origin[kept]),
        starts - np.searchsorted(marks, starts),
        np.searchsorted(marks, kept) % 2 == 1,
    )


class _Prose:
    def __init__(self, text: str, blocks: list[Block], whole: bool) -> None:
        self._text, self._blocks, self._whole = text, blocks, whole
        self._hyphens, self._references = Hyphens(text), References(text, blocks)
        firsts = (block.lines[0].text for block in blocks if block.furniture)
        self._links = {first[1:].partition("]")[0].lower() for first in firsts if first[:1] == "["}

    def written(self) -> tuple[Excerpt, np.ndarray]:
        parts = [part for block in self._blocks for part in (*self._parts(block), "\n")]
        prose = Excerpt.of(self._text.replace(STRUCK, " ")).select(parts)
        prose = Excerpt(prose.text.replace("\xa0", " ").replace("\t", " "), prose.origin)
        prose = prose.sub(SPACES, lambda run: [(run.start(), run.start() + 1)])
        return prose, np.cumsum([0, *(len(line) + 1 for line in prose.text.split("\n")[:-1])])

    def _parts(self, block: Block) -> Iterator[Splice]:
        if block.kind == "item" and not self._whole and _is_struck(block):
            return  # its number goes with it
        if label := block.label:
            yield from ((label.start, label.end), " " if block.kind == "item" else ": ")
        if block.kind in ("code", "row"):
            for number, line in enumerate(block.lines):
                if number:
                    yield " | " if block.kind == "row" else " "
                yield from self._plain(line) if block.kind == "row" else [(line.start, line.end)]
            return
        if len(block.lines) == 1:
            yield from self._plain(block.lines[0])
            return
        # Markup can open on one line and close on the next, so the lines are joined first.
        joined = list(self._joined(block.lines))
        words = "".join(p if isinstance(p, str) else self._text[p[0] : p[1]] for p in joined)
        yield from _through(self._unmarked(words, 0, len(words)), joined)

    def _joined(self, lines: list[Line]) -> Iterator[Splice]:
        for line, after in zip(lines, [*lines[1:], None], strict=True):
            if after and line.text[-1] == "-" and line.text[-2:-1].isalpha():
                is_broken = self._hyphens.is_broken(line.text[:-1], after.text)
                yield line.start, line.end - 1 if is_broken else line.end
            else:
                yield line.start, line.end
                if after:
                    yield " "

    def _plain(self, line: Line) -> Iterator[Splice]:
        return self._unmarked(self._text, line.start, line.end)

    def _unmarked(self, text: str, start: int, end: int) -> Iterator[Splice]:
        for found in MARKUP.finditer(text, start, end):
            meaning, stop = list(self._meaning(found)), found.start()
            # What is left out takes its space with it: "rose [3]." is "rose."
            is_spaced = text[stop - 1 : stop] == " "
            if not meaning and is_spaced and CLOSES.match(text, found.end(), end):
                stop = max(start, stop - 1)
            yield from ((start, stop), *meaning)
            start = found.end()
        yield start, end

    def _meaning(self, found: re.Match) -> Iterable[Splice]:
        match found.lastgroup:
            case "fence":  # of any length, it says no more than this
                return [found.span() if self._whole else (found.start(), found.start() + 3)]
            case "escaped" | "code" | "address":
                return [found.span(found.lastgroup)]
            case "struck" if self._whole:
                return [STRUCK, *self._inner(found, "old" if found["old"] else "deleted"), STRUCK]
            case "picture" if self._whole:
                return self._inner(found, "picture")
            case "note" | "comment" if self._whole:
                return [found.span()]
            case "cited":
                return [] if self._is_mark(found) else [found.span()]
            case "named" | "name":
                is_link = (found["name"] or found["named"]).lower() in self._links
                return self._inner(found, "named") if is_link else [found.span()]
            case "link" | "stressed":
                return self._inner(found, found.lastgroup)
            case "raised":
                return [] if self._is_mark(found) else raised(found)
            case "entity":
                character = html.unescape(found[0])
                if character == found[0]:
                    return [found.span()]
                return [" " if character.isspace() else character.replace(STRUCK, "")]
            case "breaks":
                return [" "]
        return []

    def _inner(self, found: re.Match, group: str) -> Iterator[Splice]:
        return self._unmarked(found.string, *found.span(group))

    def _is_mark(self, found: re.Match) -> bool:
        return not self._whole and self._references.is_mark(found)


def _is_struck(block: Block) -> bool:
    found = block.lines[0].text.startswith("~~") and MARKUP.match(text := block.text)
    return bool(found and found["struck"] == text)


def _through(parts: Iterable[Splice], joined: list[Splice]) -> Iterator[Splice]:
    """Parts of a joined text, as parts of the text that `joined` was taken from."""
    sizes = [len(part) if isinstance(part, str) else part[1] - part[0] for part in joined]
    starts = list(accumulate(sizes, initial=0))
    for part in parts:
        if isinstance(part, str):
            yield part
            continue
        for at in range(bisect(starts, part[0]) - 1, min(bisect(starts, part[1]), len(joined))):
            low, high = max(part[0] - starts[at], 0), min(part[1] - starts[at], sizes[at])
            each = joined[at]
            yield each[low:high] if isinstance(each, str) else (each[0] + low, each[0] + high)


def _lowered(shout: re.Match) -> str:
    """The model never learned to read a sentence in capitals."""
    if sum(map(str.isalpha, shout[0])) < 16:  # figures and codes, not words
        return shout[0]
    lower = "".join(c.lower() if c.isascii() else c for c in shout[0])
    return ". ".join(each[:1].upper() + each[1:] for each in lower.split(". "))
