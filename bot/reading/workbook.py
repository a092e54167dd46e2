"""A workbook's cells, as they are stored and as its user sees them: 0.15 and 15%.

calamine gives every cell in its place, but no formats. anydoc formats numbers, but leaves out
hidden rows and columns, and the colour that stands for a minus. So the two are laid side by side.
"""

import datetime
import io
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from bot.reading import markdown, office
from bot.reading.kinds import ZIP
from bot.reading.package import Package

Place = tuple[int, int]


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._data = data

    def sheets(self) -> Iterator[tuple[str, bool]]:
        """Each one's name, and whether it is hidden."""
        for sheet in self._book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                yield sheet.name, sheet.visible != SheetVisibleEnum.Visible

    def stored(self, name: str) -> tuple[int, list[list[Any]]]:
        """The number of the first row that holds something, and the rows from there."""
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        return (sheet.start or (0, 0))[0] + 1, sheet.to_python(preserve_errors=True)

    def shown(self, name: str, stored: list[list[Any]]) -> list[list[str]] | None:
        """The same grid, with a merged cell in each of its places. None if the two do not fit."""
        table = self.tables.get(markdown.line(name)) or self.tables.get("")
        cells = dict(_filled(table)) if table else {}
        places = [(r, c) for r, row in enumerate(stored) for c, v in enumerate(row) if _holds(v)]
        rows, columns = (_matched(cells, places, axis) for axis in (0, 1))
        if rows is None or columns is None:
            return None
        grid = [[plain(value or "") for value in row] for row in stored]  # if a format hides it
        for (r, c), (text, height, width) in cells.items():
            top, left = rows[r], columns[c]
            text = _signed(text, stored[top][left])
            for row in grid[top : top + height]:
                for column in range(left, min(left + width, len(row))):
                    row[column] = text
        return grid

    @cached_property
    def tables(self) -> dict[str, Any]:
        """anydoc's, by their sheets' names. It names no lone sheet."""
        tables, name = {}, ""
        for block in office.parse(_unhidden(self._data)).blocks:
            if block.kind == "heading":
                name = markdown.line("".join(inline.text or "" for inline in block.content))
            elif block.kind == "table":
                tables[name] = block.table
        return tables

    @cached_property
    def _book(self) -> CalamineWorkbook:
        return CalamineWorkbook.from_filelike(io.BytesIO(self._data))


def plain(value: Any) -> str:
    """A stored value, with no format."""
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def _holds(value: Any) -> bool:
    return not isinstance(value, str) or bool(markdown.line(value))


def _filled(table: Any) -> Iterator[tuple[Place, tuple[str, int, int]]]:
    converter = office.Converter()
    for r, slots in enumerate(table.grid):
        for c, slot in enumerate(slots):
            if (cell := slot.cell) and (text := markdown.cell(converter.blocks(cell.blocks))):
                yield (r, c), (text, cell.row_span, cell.col_span)


def _matched(shown: Iterable[Place], stored: Iterable[Place], axis: int) -> dict[int, int] | None:
    """From the number of each filled row or column in the one grid to its number in the other."""
    ours, theirs = (sorted({place[axis] for place in places}) for places in (shown, stored))
    return dict(zip(ours, theirs, strict=True)) if len(ours) == len(theirs) else None


def _signed(text: str, value: Any) -> str:
    is_loss = isinstance(value, int | float) and value < 0 and re.search("[1-9]", text)
    return f"-{text}" if is_loss and not re.search(r"[-−–(]", text) else text


def _unhidden(data: bytes) -> bytes:
    """With every row and column shown. Only an XLSX needs that and can be changed."""
    if not data.startswith(ZIP):
        return data
    package = Package(data)
    parts = (name for name in package.names if name.endswith(".xml"))
    hiding = [name for name in parts if re.search(rb"hidden=[\"'](1|true)", package.part(name))]
    for name in hiding:
        for element in package.edit(name).iter("{*}row", "{*}col"):
            element.attrib.pop("hidden", None)
    return package.saved() if hiding else data
