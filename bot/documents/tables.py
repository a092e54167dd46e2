"""Tables, as Markdown, a spreadsheet's clipboard or a CSV file has them."""

import re
from collections.abc import Callable, Iterable, Iterator

from bot.documents.excerpt import Excerpt, Part, Span


def _csv(mark: str) -> re.Pattern:
    """Three or more lines of cells. Unlike prose, they have no space after the mark."""
    cell = rf'(?:"[^"\n]*"|[^\s"{mark}][^"\n{mark}]*+|)'
    return re.compile(rf"(?m)(?:^{cell}(?:{mark}{cell})++(?:\n|\Z)){{3,}}")


TABLES = {
    "|": re.compile(r"(?m)(?:^[^|\n]*+\|.*(?:\n|\Z)){2,}"),
    "\t": re.compile(r"(?m)(?:^[^\t\n]*+(?<=\w)\t.*(?:\n|\Z)){2,}"),
    ",": _csv(","),
    ";": _csv(";"),
}
LINE = re.compile(r"(?m)^\|?+(?![ \t|:-]*+$)(.*)")  # any but Markdown's rule under the header
LONGEST_CELL = 200  # characters, on average; past that it is prose in columns
Rows = list[list[Span]]


def without_tables(text: Excerpt) -> Excerpt:
    return _rewrite(text, lambda rows: "\n")


def as_sentences(text: Excerpt) -> Excerpt:
    """One line a row and one sentence a cell, so that each figure stands beside its labels."""
    return _rewrite(text, _sentences)


def _sentences(rows: Rows) -> Iterator[Part]:
    if len(rows[0]) == 2:  # such a table often has no header
        for name, value in rows:
            yield from (name, ": ", value, ".\n\n")
        return
    for name, *cells in rows[1:]:
        for column, cell in zip(rows[0][1:], cells, strict=True):
            if cell[0] < cell[1]:
                yield from ("The ", column, " of ", name, " is ", cell, ". ")
        yield "\n\n"


def _rewrite(text: Excerpt, write: Callable[[Rows], Iterable[Part]]) -> Excerpt:
    for mark, pattern in TABLES.items():

        def replace(table: re.Match, mark: str = mark) -> Iterable[Part]:
            rows = _rows(table, mark)
            columns = max(map(len, rows), default=0)
            if len(rows) < 2 or columns < 2 or len(rows[0]) < columns:
                return [table.span()]
            if len(table[0]) > LONGEST_CELL * columns * len(rows):
                return [table.span()]
            return write([row + [(0, 0)] * (columns - len(row)) for row in rows])

        if mark in text.text:
            text = text.sub(pattern, replace)
    return text


def _rows(table: re.Match, mark: str) -> Rows:
    mark = re.escape(mark)
    cell = re.compile(rf' *(?:"([^"]*)" *|([^{mark}]*))(?:{mark}|$)')
    rows = []
    for line in LINE.finditer(table.string, *table.span()):
        cells = [found for found in cell.finditer(table.string, *line.span(1)) if found[0]]
        spans = [found.span(found.lastindex or 0) for found in cells]
        rows.append([(a, a + len(table.string[a:b].rstrip())) for a, b in spans])
    return rows
