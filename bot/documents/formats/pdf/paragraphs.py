"""From a page's rows to paragraphs, list items, code, tables and footnotes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from bot.documents.formats import markdown
from bot.documents.formats.pdf import spans, tables
from bot.documents.formats.pdf.hyphens import Hyphens
from bot.documents.formats.pdf.spans import MARKER, Row, Span

SENTENCE_END = re.compile(r"""[.!?:]["'”’)\]]*(<sup>[^<]*</sup>)?$""")
LEADER = re.compile(r"(?: ?\.){5,} ?(?=\w{1,9}$)")  # the dots in a table of contents
NOTE_MARK = re.compile(r"<sup>([\w*∗†‡§]{1,3})</sup> ?|(\d{1,3})\.? ")
NEARBY = 3  # rows above and below that show how long a full line is


@dataclass(frozen=True)
class Body:
    """How a document sets its running text."""

    size: float
    mono: bool
    leading: dict[float, float] = field(default_factory=dict)  # by font size

    @classmethod
    def of(cls, found: list[Span]) -> "Body":
        size = spans.commonest((span.size, len(span.text)) for span in found)
        return cls(size, sum(len(s.text) * (1 if s.mono else -4) for s in found) > 0)

    def with_leading(self, regions: Iterable[list[Row]]) -> "Body":
        steps: dict[float, list[tuple[float, float]]] = {}
        for region in regions:
            for (above, *_), (below, *_) in pairwise(region):
                step = round(2 * (below.base - above.base)) / 2
                if below.text[0].islower() and below.size <= step < 2.6 * below.size:
                    steps.setdefault(below.size, []).append((step, len(above.text)))
        return replace(self, leading={size: spans.commonest(s) for size, s in steps.items()})


@dataclass
class Block:
    kind: str  # paragraph, item, heading, code, table, contents, label or footnote
    lines: list[Span]
    level: int = 1  # of a heading
    cells: list[list[list[str]]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def blocks(regions: list[list[Row]], body: Body) -> list[Block]:
    """A page's blocks in reading order, its footnotes last."""
    found: list[Block] = []
    notes: list[Block] = []
    marks = {
        mark
        for region in regions
        for row in region
        for mark in re.findall(r".<sup>(\d+)</sup>", spans.joined(row).text)
    }
    for region in regions:
        new = list(_region(region, body, marks))
        for block in new:
            if block.kind == "paragraph" and _is_label(block, body):
                block.kind = "label"
        notes += [block for block in new if block.kind == "footnote"]
        new = [block for block in new if block.kind != "footnote"]
        if found and new and _runs_over(found[-1], new[0]):
            found[-1].lines += new.pop(0).lines
        found += new
    return found + notes


def _is_label(block: Block, body: Body) -> bool:
    """A tick or a legend of a chart, or a scrap of a formula."""
    words = sum(len(word) > 1 and word.isalpha() for word in block.text.split())
    return len(block.text) < 3 or (block.lines[0].size < 0.8 * body.size and words < 3)


def mend_page_breaks(pages: list[list[Block]]) -> None:
    """A word that a page's end broke goes whole on the first page."""
    for page, following in pairwise(pages):
        last = next((block for block in reversed(page) if block.kind != "footnote"), None)
        if last and following and _runs_over(last, following[0]) and last.text.endswith("-"):
            first = following[0].lines[0]
            word, _, rest = first.text.partition(" ")
            if rest:
                last.lines.append(replace(first, text=word))
                first.text = rest


def _runs_over(last: Block, first: Block) -> bool:
    if last.kind not in ("paragraph", "item") or first.kind != "paragraph":
        return False
    above, below = last.lines[-1], first.lines[0]
    if (above.size, above.bold) != (below.size, below.bold) or SENTENCE_END.search(above.text):
        return False
    full = len(last.lines) > 1 and above.width > 0.9 * last.lines[-2].width
    return below.text[0].islower() or (full and len(first.lines) > 1)


def _region(rows: list[Row], body: Body, marks: set[str]) -> Iterator[Block]:
    lines = [spans.joined(row) for row in rows]
    right = max(line.right for line in lines)
    listing = sum(bool(LEADER.search(line.text[-40:])) for line in lines) > 2
    block = None
    index = 0
    while index < len(rows):
        line = lines[index]
        kind = "contents" if listing and line.text[-1].isdigit() else _kind(line, body, marks)
        nearby = lines[max(0, index - NEARBY) : index + NEARBY]
        count = 0 if kind in ("code", "contents") else tables.extent(rows, index)
        if count:
            kind = "table"
        elif block and _continues(block, line, kind, body, (max(n.right for n in nearby), right)):
            block.lines.append(_spaced(rows[index]) if block.kind == "code" else line)
            index += 1
            continue
        if block:
            yield block
        block = Block(kind, [_spaced(rows[index]) if kind == "code" else line])
        if count:
            block.cells = tables.cells(rows[index : index + count])
        index += count or 1
    if block:
        yield block


def _kind(line: Span, body: Body, marks: set[str]) -> str:
    if LEADER.search(line.text[-40:]):
        return "contents"
    if line.mono and not body.mono:
        return "code"
    mark = NOTE_MARK.match(line.text)
    small = line.size < 0.95 * body.size and line.width > 4 * line.size
    if mark and small and (mark[1] or mark[2] in marks):
        return "footnote"
    marker, _, rest = line.text.partition(" ")
    return "item" if rest and MARKER.fullmatch(marker) else "paragraph"


def _continues(block: Block, line: Span, kind: str, body: Body, edges: tuple[float, float]) -> bool:
    above = block.lines[-1]
    step = (line.base - above.base) / body.leading.get(line.size, 1.3 * line.size)
    if block.kind == "code":
        goes_on = len(block.lines) == 1 and line.text[0].islower() and step < 1.15
        return step < 3.2 if kind == "code" else goes_on and _to_prose(block)
    if block.kind in ("table", "contents") or kind in ("contents", "footnote"):
        return False
    ended = bool(SENTENCE_END.search(above.text[-40:]))
    if step > (1.15 if ended else 1.45):
        return False
    small, large = sorted((line.size, above.size))
    body_sized = 0.85 * body.size < small and large < 1.05 * body.size  # as code in a sentence is
    if large > 1.06 * small and (ended or not body_sized):
        return False
    if kind == "item" and (ended or block.kind == "item" or line.text[0] in markdown.BULLETS):
        return False
    if line.size > 1.15 * body.size:  # a heading's lines are ragged
        return kind != "item" and not tables.SECTION_NUMBER.fullmatch(line.text.split()[0])
    if line.text[0].islower() and kind == "paragraph" and not ended:
        return True
    if line.bold != above.bold and (ended or above.bold):
        return False
    return _is_full(above, line, ended, *edges) and not (ended and _is_indented(block, line))


def _to_prose(block: Block) -> bool:
    """One line in a typewriter font, with a sentence going on below it, was no code after all."""
    block.kind = "paragraph"
    return True


def _is_full(above: Span, line: Span, ended: bool, nearby: float, farthest: float) -> bool:
    """Whether `above` ends because the next word had no room."""
    word = line.width * (len(line.text.split()[0]) + 1) / len(line.text)
    if above.width < 12 * above.size or above.width + word < 0.5 * (farthest - above.left):
        return False
    if ended:
        return above.right + 1.3 * word + above.size > nearby
    return above.width + word > 0.75 * (nearby - above.left)


def _is_indented(block: Block, line: Span) -> bool:
    """A first line stands in from the lines above it, or out from a hanging paragraph's."""
    return len(block.lines) > 1 and abs(line.left - block.lines[-1].left) > 0.7 * line.size


def _spaced(row: Row) -> Span:
    """A row of code, with its gaps as spaces."""
    text = row[0].text
    for before, span in pairwise(row):
        text += " " * max(1, min(round((span.left - before.right) / (0.6 * span.size)), 80))
        text += span.text
    return replace(spans.joined(row), text=text)


def written(page: list[Block], hyphens: Hyphens) -> Iterator[str]:
    for kind, run in groupby(page, lambda block: block.kind):
        if kind == "item":
            yield markdown.items(_items(list(run), hyphens))
        elif kind in ("contents", "label"):
            yield from markdown.aside(markdown.paragraph(LEADER.sub(" ... ", b.text)) for b in run)
        else:
            yield from (text for block in run for text in _written(block, hyphens))


def _written(block: Block, hyphens: Hyphens) -> list[str]:
    if block.kind == "table":
        rows = [list(map(hyphens.unwrap, row)) for row in block.cells]
        return markdown.table(rows) if len(rows) > 1 else list(map(markdown.paragraph, rows[0]))
    if block.kind == "code":
        left = min(line.left for line in block.lines)
        indents = (round((line.left - left) / (0.6 * line.size)) for line in block.lines)
        lines = (" " * min(n, 80) + line.text for n, line in zip(indents, block.lines, strict=True))
        return [markdown.code("\n".join(lines))]
    text = hyphens.unwrap([line.text for line in block.lines])
    if block.kind == "heading":
        return [markdown.heading(block.level, text)]
    if block.kind == "footnote" and (mark := NOTE_MARK.match(text)) and text[mark.end() :]:
        return [markdown.footnote(mark[1] or mark[2], [text[mark.end() :]])]
    return [markdown.paragraph(text)]


def _items(run: list[Block], hyphens: Hyphens) -> Iterator[str]:
    outer: list[tuple[float, int]] = []  # the left edge and the marker's width of each open item
    for block in run:
        marker, _, text = hyphens.unwrap([line.text for line in block.lines]).partition(" ")
        if not marker[0].isdigit():
            marker = "-" if len(marker) == 1 else f"- {marker}"
        first = block.lines[0]
        outer = [(left, width) for left, width in outer if left < first.left - 0.7 * first.size]
        yield markdown.indented(markdown.item(marker, [text]), sum(width for _, width in outer))
        outer.append((first.left, len(marker.split()[0]) + 1))
