"""The words of blocks as plain prose, one block a line, with each character's place kept."""

import html
import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate

import numpy as np

from bot.documents.blocks import Block
from bot.documents.excerpt import Excerpt, Splice
from bot.documents.lines import Line
from bot.english.hyphens import Hyphens

_TARGET = r"\((?:[^()\n]|\([^()\n]*\)){0,2000}+\)"
_UNSEEN = r"\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u2060\ufeff\ufffe\uffff"
MARKUP = re.compile(
    rf"(?=[\\`!\[<&*_~{{{_UNSEEN}])(?:"
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<ticks>`{1,2})(?P<code>[^`\n]{1,500}+)(?P=ticks)"
    rf"|!\[[^][\n]{{0,500}}+\]{_TARGET}"  # a picture
    r"|(?<![\w\])])\[(?:0?\d{1,3}|edit|citation needed)\](?![(\[])|\[\^\w{1,20}\]:?"  # a note
    rf"|\[(?P<link>(?:[^][\n]|\[[^][\n]{{0,99}}\]){{0,500}}+)\]{_TARGET}"
    r"|(?<![\w\])])\[(?P<named>[^][\n]{1,200}+)\](?:\[(?P<name>[^][\n]{0,99})\])?"
    r"|<sup>(?P<raised>[^<\n]{0,40})</sup>"
    r"|<(?P<address>https?://[^\s<>]{1,500}+)>"
    r"|<!--[^\n]{0,500}?-->|<(?P<unseen>script|style)\b[^\n]{0,500}?</(?P=unseen)>"
    r"|</?(?:(?P<breaks>p|div|br|li|t[rdh]|h\d)|[abciuv]|em|strong|span|img|[uo]l|sub|code"
    r"|font)(?:\.[\w.]{1,40})?(?: [^<>=\n]{1,99}=[^<>\n]{1,999})? ?/?>|<\d[\d:.]{7,12}>|\{\\an\d\}"
    r"|(?P<entity>&#?\w{2,8};)"
    r"|(?<![\w*])(?P<mark>\*{1,3}|~~|_{1,2}(?!\w+__))(?=[^\s*_])"
    r"(?P<stressed>[^\n]{1,500}?)(?<=[^\s*_])(?P=mark)(?![\w*])"
    rf"|\x1b\[[\d;]*m|[{_UNSEEN}])"
)
SPACES = re.compile(r"[^\S\n]{2,}")
SHOUTING = re.compile(r"\b[A-Z][A-Z'’]++(?:[^\w\n]{1,3}[A-Z\d][A-Z\d'’]*+\b){4,}")
RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
UNITS = {"m", "cm", "mm", "km", "ft", "in", "mi", "s"}  # whose raised digit is a power


def wording(text: str, blocks: list[Block]) -> tuple[Excerpt, np.ndarray]:
    """The prose, and where each block's line starts in it."""
    writer = _Prose(text, blocks)
    parts: list[Splice] = []
    for block in blocks:
        parts += [*writer.parts(block), "\n"]
    prose = Excerpt.of(text).select(parts)
    plain = prose.text.replace("\xa0", " ").replace("\t", " ")
    prose = Excerpt(plain, prose.origin).sub(SPACES, lambda run: [(run.start(), run.start() + 1)])
    starts = np.cumsum([0, *(len(line) + 1 for line in prose.text.split("\n")[:-1])])
    return Excerpt(SHOUTING.sub(_lowered, prose.text), prose.origin), starts


class _Prose:
    def __init__(self, text: str, blocks: list[Block]) -> None:
        self._text, self._hyphens = text, Hyphens(text)
        firsts = (block.lines[0].text for block in blocks if block.furniture)
        self._links = {first[1:].partition("]")[0].lower() for first in firsts if first[:1] == "["}

    def parts(self, block: Block) -> Iterator[Splice]:
        if label := block.label:
            yield from ((label.start, label.end), " " if block.kind == "item" else ": ")
        if block.kind in ("code", "row"):
            for number, line in enumerate(block.lines):
                yield (" | " if block.kind == "row" else " ") * bool(number)
                yield from self._plain(line) if block.kind == "row" else [(line.start, line.end)]
            return
        # Markup can open on one line and close on the next, so the lines are joined first.
        joined = [part for pair in self._joined(block.lines) for part in pair][:-1]
        if len(joined) == 1:
            yield from self._plain(block.lines[0])
            return
        words = "".join(p if isinstance(p, str) else self._text[p[0] : p[1]] for p in joined)
        yield from _through(self._unmarked(words, 0, len(words)), joined)

    def _joined(self, lines: list[Line]) -> Iterator[tuple[Splice, str]]:
        for line, after in zip(lines, [*lines[1:], None], strict=True):
            if after and line.text[-1] == "-" and line.text[-2:-1].isalpha():
                yield (
                    (line.start, line.end - self._hyphens.is_broken(line.text[:-1], after.text)),
                    "",
                )
            else:
                yield (line.start, line.end), " "

    def _plain(self, line: Line) -> Iterator[Splice]:
        return self._unmarked(self._text, line.start, line.end)

    def _unmarked(self, text: str, start: int, end: int) -> Iterator[Splice]:
        for found in MARKUP.finditer(text, start, end):
            yield start, found.start()
            yield from self._meaning(found)
            start = found.end()
        yield start, end

    def _meaning(self, found: re.Match) -> Iterable[Splice]:
        for group in "escaped", "code", "address":
            if found[group]:
                return [found.span(group)]
        if found["named"] and (found["name"] or found["named"]).lower() not in self._links:
            return [found.span()]
        for group in "link", "named", "stressed":
            if found[group]:
                return self._unmarked(found.string, *found.span(group))
        if raised := found["raised"]:
            return _raised(raised, found)
        if found["entity"] and (character := html.unescape(found[0])) != found[0]:
            return [" " if character.isspace() else character]
        return [found.span()] if found["entity"] else " " * bool(found["breaks"])


def _raised(raised: str, found: re.Match) -> Iterable[Splice]:
    """A power or an ordinal's ending stays. A footnote's mark goes."""
    before = found.string[max(found.start() - 12, 0) : found.start()]
    base = before.replace("×", " ").replace("/", " ").replace("(", " ").rpartition(" ")[2]
    unit = base.lstrip("0123456789.,")
    if raised.lstrip("+-−").isdecimal():
        is_power = base in ("2", "10") or unit in UNITS or (len(base) == 1 and base.isalpha())
        return [raised.translate(RAISED)] if is_power else []
    return [found.span("raised")] if raised.isalpha() and len(raised) > 1 else []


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
