"""A workbook's rows: text with its line breaks, and numbers as shown, such as 15% and 02134."""

from collections.abc import Iterator
from pathlib import Path


class Unformatted(str):
    """A number as it is stored, where its format could not be found."""


def sheets(path: Path) -> Iterator[tuple[str, list[tuple[int, list[str]]]]]:
    """Each sheet's name, and its rows with their numbers."""
    from bot.reading.workbook import CellError, Workbook, plain

    book = Workbook(path.read_bytes())
    for name, is_hidden in book.sheets():
        first, stored = book.stored(name)
        rows = [["" if isinstance(v, CellError) else plain(v) for v in row] for row in stored]
        cells = ((r, c, value) for r, row in enumerate(stored) for c, value in enumerate(row))
        numbers = [(r, c) for r, c, value in cells if type(value) in (int, float)]
        shown = book.shown(name, stored) if numbers and not is_hidden else None
        for r, c in numbers:
            rows[r][c] = shown[r][c] if shown else Unformatted(rows[r][c])
        yield name, list(enumerate(rows, first))
