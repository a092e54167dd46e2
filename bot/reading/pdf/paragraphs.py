"""From a page's rows to paragraphs, list items, code, tables and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from bot.english.hyphens import Hyphens
from bot.english.sentences import ends_sentence
from bot.reading import grids, markdown
from bot.reading.grids import HEADER_ROWS
from bot.reading.pdf import phrases, tables
from bot.reading.pdf.phrases import Phrase, Row

LEADER = re.compile(r"(?: ?\.){5,} ?(?=\w{1,9}$)")  # the dots in a table of contents
ENOUGH_BODY = 1500  # characters
NEAR_ROWS = 3  # rows above and below that show how long a full line is


@dataclass(frozen=True)
class BodyStyle:
    """How a document sets its running text."""

    size: float
    mono: bool
    face: str
    leading: dict[float, float] = field(default_factory=dict)  # by font size

    @classmethod
    def of(cls, found: list[Phrase]) -> "BodyStyle":
        letters: Counter[float] = Counter()
        for phrase in found:
            letters[phrase.size] += len(phrase.text)
        # A paper's references or footnotes may be longer than its body.
        most = max(letters.values(), default=0)
        enough = min(most, max(most / 3, ENOUGH_BODY))
        size = max((size for size, count in letters.items() if count >= enough), default=0)
        face = phrases.commonest((s.face, len(s.text)) for s in found if s.face and s.size == size)
        return cls(size, sum(len(s.text) * (1 if s.mono else -4) for s in found) > 0, face or "")

    def with_leading(self, regions: Iterable[list[Row]]) -> "BodyStyle":
        steps: dict[float, list[tuple[float, float]]] = {}
        for region in regions:
            for (above, *_), (below, *_) in pairwise(region):
                step = round(2 * (below.base - above.base)) / 2
                if below.text[0].islower() and below.size <= step < 2.6 * below.size:
                    steps.setdefault(below.size, []).append((step, len(above.text)))
        return replace(self, leading={size: phrases.commonest(s) for size, s in steps.items()})


@dataclass
class Box:
    kind: str  # paragraph, item, heading, code, table, rows, contents, label or footnote
    lines: list[Phrase]
    level: int = 1  # of a heading
    rows: list[Row] = field(default_factory=list)  # all of a table's, or the first of another
    cells: list[list[Row]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


class Written(NamedTuple):
    """Blocks of Markdown, and the lines that they were written from."""

    blocks: list[str]
    lines: list[Phrase]


def boxes(regions: list[list[Row]], body: BodyStyle) -> list[Box]:
    """A page's boxes in reading order, its footnotes last."""
    found: list[Box] = []
    notes: list[Box] = []
    texts = (phrase.text for region in regions for row in region for phrase in row)
    marks = {part.partition("</sup>")[0] for text in texts for part in text[1:].split("<sup>")[1:]}
    for region in regions:
        new = list(_region(region, body, marks))
        for box in new:
            if box.kind == "paragraph" and _is_label(box, body):
                box.kind = "label"
        notes += [box for box in new if box.kind == "footnote"]
        new = [box for box in new if box.kind != "footnote"]
        if found and new and _runs_over(found[-1], new[0]):
            found[-1].lines += new.pop(0).lines
        found += new
    return found + notes


def _is_label(box: Box, body: BodyStyle) -> bool:
    """A tick or a legend of a chart, or a scrap of a formula."""
    words = sum(len(word) > 1 and word.isalpha() for word in box.text.split())
    return len(box.text) < 3 or (box.lines[0].size < 0.8 * body.size and words < 3)


def mend_page_breaks(pages: list[list[Box]]) -> None:
    """A word that a page's end broke goes whole on the first page."""
    for page, following in pairwise(pages):
        last = next((box for box in reversed(page) if box.kind != "footnote"), None)
        if last and following and _runs_over(last, following[0]) and last.text.endswith("-"):
            first = following[0].lines[0]
            word, _, rest = first.text.partition(" ")
            if rest:
                last.lines.append(replace(first, text=word, words=first.words[:1]))
                first.text, first.words = rest, first.words[1:]


def continue_tables(pages: list[list[Box]]) -> None:
    """Where a table runs over a page, what follows is bare rows, without a repeated header."""
    columns: list[tables.Extent] = []
    header: list[list[str]] = []
    for page in pages:
        if columns and page and len(page[0].lines) == 1 and len(page[0].rows[0]) > 1:
            columns = tables.continued(page[0].rows, columns)
            if columns:
                _continue(page[0], tables.cells(page[0].rows, columns), header)
        last = next((box for box in reversed(page) if box.kind != "footnote"), None)
        if last and last.kind == "table" and len(last.cells) > 1:
            columns, header = tables.columns_of(last.rows), _texts(last.cells[:HEADER_ROWS])
        elif not last or last.kind != "rows":
            columns = []


def _continue(box: Box, cells: list[list[Row]], header: list[list[str]]) -> None:
    top = _texts(cells[:HEADER_ROWS])
    same = [own == known for own, known in zip(top, header, strict=False)]
    repeated = [*same, False].index(False)
    if repeated > 1 and any(map(str.isdigit, "".join(top[repeated - 1]))):
        repeated = 1  # only by chance is the first row of figures the same
    if repeated or not _is_header(cells):
        box.kind, box.cells = "rows", cells[repeated:]


def _is_header(cells: list[list[Row]]) -> bool:
    """Whether the first row names the columns of a new table, in bold or above figures."""
    if len(cells) < 2:
        return False
    bold = [all(line.bold for cell in row for line in cell) for row in cells[:2]]
    top = _texts(cells[:HEADER_ROWS])
    names, *below = ([any(map(str.isalpha, text)) for text in row] for row in top)
    figures = (not any(column) for column in zip(*below, strict=True))
    return bold == [True, False] or (all(names) and any(figures))


def _texts(cells: list[list[Row]]) -> list[list[str]]:
    return [[" ".join(line.text for line in cell) for cell in row] for row in cells]


def _runs_over(last: Box, first: Box) -> bool:
    if last.kind not in ("paragraph", "item") or first.kind != "paragraph":
        return False
    above, below = last.lines[-1], first.lines[0]
    if (above.size, above.bold) != (below.size, below.bold) or _has_ended(above):
        return False
    full = len(last.lines) > 1 and above.width > 0.9 * last.lines[-2].width
    return below.text[0].islower() or (full and len(first.lines) > 1)


def _region(rows: list[Row], body: BodyStyle, marks: set[str]) -> Iterator[Box]:
    lines = [phrases.joined(row) for row in rows]
    right = max(line.right for line in lines)
    listing = sum(bool(LEADER.search(line.text[-40:])) for line in lines) > 2
    box = None
    index = 0
    while index < len(rows):
        line = lines[index]
        kind = "contents" if listing and line.text[-1].isdigit() else _kind(line, body, marks)
        nearby = lines[max(0, index - NEAR_ROWS) : index + NEAR_ROWS]
        count = 0 if kind in ("code", "contents") else tables.extent(rows, index)
        if count:
            kind = "table"
        elif box and _continues(box, line, kind, body, (max(n.right for n in nearby), right)):
            box.kind = "paragraph" if box.kind == "code" != kind else box.kind
            box.lines.append(_spaced(rows[index]) if box.kind == "code" else line)
            index += 1
            continue
        if box:
            yield box
        box = Box(kind, [_spaced(rows[index]) if kind == "code" else line])
        box.rows = rows[index : index + (count or 1)]
        if count:
            box.cells = tables.cells(box.rows, tables.columns_of(box.rows))
        index += count or 1
    if box:
        yield box


def _kind(line: Phrase, body: BodyStyle, marks: set[str]) -> str:
    if LEADER.search(line.text[-40:]):
        return "contents"
    if line.mono and not body.mono:
        return "code"
    mark, _ = _as_note(line.text)
    small = line.size < 0.95 * body.size and line.width > 4 * line.size
    if mark and small and (line.text.startswith("<sup>") or mark in marks):
        return "footnote"
    marker, _, rest = line.text.partition(" ")
    return "item" if rest and phrases.is_marker(marker) else "paragraph"


def _as_note(text: str) -> tuple[str, str]:
    """The mark, if it opens as a footnote does, and the rest."""
    raised = text.startswith("<sup>")
    mark, _, rest = text.removeprefix("<sup>").partition("</sup>" if raised else " ")
    mark = mark.removesuffix(".")
    fits = (mark.isalnum() or not mark.strip("*∗†‡§")) if raised else mark.isdecimal()
    return (mark, rest.lstrip()) if fits and len(mark) <= 3 else ("", text)


def _has_ended(line: Phrase) -> bool:
    """With a sentence's end, which a footnote's mark may follow."""
    text = line.text.rpartition("<sup>")[0] if line.text.endswith("</sup>") else line.text
    return ends_sentence(text, ".!?:")


def _continues(
    box: Box, line: Phrase, kind: str, body: BodyStyle, edges: tuple[float, float]
) -> bool:
    above = box.lines[-1]
    step = (line.base - above.base) / body.leading.get(line.size, 1.3 * line.size)
    if box.kind == "code":
        # One line in a typewriter font, with a sentence going on below it, is no code after all.
        goes_on = len(box.lines) == 1 and line.text[0].islower() and step < 1.15
        return step < 3.2 if kind == "code" else goes_on
    if box.kind in ("table", "contents") or kind in ("contents", "footnote"):
        return False
    ended = _has_ended(above)
    if step > (1.15 if ended else 1.45):
        return False
    small, large = sorted((line.size, above.size))
    body_sized = 0.85 * body.size < small and large < 1.05 * body.size  # as code in a sentence is
    if large > 1.06 * small and (ended or not body_sized):
        return False
    if kind == "item" and (ended or box.kind == "item" or line.text[0] in markdown.BULLETS):
        return False
    if line.size > 1.15 * body.size:  # a heading's lines are ragged
        return kind != "item" and not tables.is_number(line.text.split()[0])
    if line.text[0].islower() and kind == "paragraph" and not ended:
        return True
    if line.face == body.face and line.text[0].isupper() and is_set_apart(box, body):
        return False
    if line.bold != above.bold and (ended or above.bold):
        return False
    return _is_full(above, line, ended, *edges) and not (ended and _is_indented(box, line))


def is_set_apart(box: Box, body: BodyStyle) -> bool:
    """Whether it is a line or two, all in a font that is not the body's, as a long heading is."""
    faces = {line.face for line in box.lines[:3]}
    return len(box.lines) < 3 and len(faces) == 1 and faces.isdisjoint(("", body.face))


def _is_full(above: Phrase, line: Phrase, ended: bool, nearby: float, farthest: float) -> bool:
    """Whether `above` ends because the next word had no room."""
    word = line.width * (len(line.text.split()[0]) + 1) / len(line.text)
    if above.width < 12 * above.size or above.width + word < 0.5 * (farthest - above.left):
        return False
    if ended:
        return above.right + 1.3 * word + above.size > nearby
    return above.width + word > 0.75 * (nearby - above.left)


def _is_indented(box: Box, line: Phrase) -> bool:
    """A first line stands in from the lines above it, or out from a hanging paragraph's."""
    return len(box.lines) > 1 and abs(line.left - box.lines[-1].left) > 0.7 * line.size


def _spaced(row: Row) -> Phrase:
    """A row of code, with its gaps as spaces."""
    text = row[0].text
    for before, phrase in pairwise(row):
        text += " " * max(1, min(round((phrase.left - before.right) / (0.6 * phrase.size)), 80))
        text += phrase.text
    return replace(phrases.joined(row), text=text)


def written(page: list[Box], hyphens: Hyphens) -> Iterator[Written]:
    for kind, group in groupby(page, lambda box: box.kind):
        run = list(group)
        if kind == "item":
            yield Written([markdown.items(_items(run, hyphens))], _lines(run))
        elif kind in ("contents", "label"):
            texts = (markdown.paragraph(LEADER.sub(" ... ", box.text)) for box in run)
            yield Written(markdown.aside(texts), _lines(run))
        else:
            yield from (Written(_written(box, hyphens), _lines([box])) for box in run)


def _lines(run: list[Box]) -> list[Phrase]:
    cells = (cell for box in run for row in box.cells or [[box.lines]] for cell in row)
    return [line for cell in cells for line in cell]


def _written(box: Box, hyphens: Hyphens) -> list[str]:
    if box.kind in ("table", "rows"):
        rows = [[hyphens.unwrap([s.text for s in cell]) for cell in row] for row in box.cells]
        if box.kind == "rows":
            return ["\n".join(markdown.row(map(markdown.line, row)) for row in rows)]
        return grids.table(rows) if len(rows) > 1 else list(map(markdown.paragraph, rows[0]))
    if box.kind == "code":
        left = min(line.left for line in box.lines)
        indents = (round((line.left - left) / (0.6 * line.size)) for line in box.lines)
        lines = (" " * min(n, 80) + line.text for n, line in zip(indents, box.lines, strict=True))
        return [markdown.code("\n".join(lines))]
    text = hyphens.unwrap([line.text for line in box.lines])
    if box.kind == "heading":
        return [markdown.heading(box.level, text)]
    mark, note = _as_note(text)
    if box.kind == "footnote" and mark and note:
        return [markdown.footnote(mark, [note])]
    return [markdown.paragraph(text)]


def _items(run: list[Box], hyphens: Hyphens) -> Iterator[str]:
    outer: list[tuple[float, int]] = []  # the left edge and the marker's width of each open item
    for box in run:
        marker, _, text = hyphens.unwrap([line.text for line in box.lines]).partition(" ")
        if not marker[0].isdigit():
            marker = "-" if len(marker) == 1 else f"- {marker}"
        first = box.lines[0]
        outer = [(left, width) for left, width in outer if left < first.left - 0.7 * first.size]
        yield markdown.indented(markdown.item(marker, [text]), sum(width for _, width in outer))
        outer.append((first.left, len(marker.split()[0]) + 1))
