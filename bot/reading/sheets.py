"""Spreadsheets: XLSX, XLS and ODS. Each sheet's tables stand under its name."""

import re
from typing import Any

from bot.errors import FileError
from bot.reading import grids, markdown
from bot.reading.kinds import ZIP
from bot.reading.limits import MAX_CELLS
from bot.reading.package import Package, attribute
from bot.reading.workbook import Workbook, plain

CELL_ENDS = b"</c>", b"</table:table-cell>"


def read(data: bytes) -> str:
    notes = []
    if data.startswith(ZIP):
        package = Package(data)
        if package.count(*CELL_ENDS) > MAX_CELLS:
            raise FileError(f"It has over {MAX_CELLS:,} cells. Split it.")
        if count := _clear_uncomputed(package):
            data = package.saved()
            what = "1 formula that was" if count == 1 else f"{count:,} formulas that were"
            advice = "Open the workbook in a spreadsheet program and save it"
            notes.append(markdown.not_read(f"{what} saved with no value. {advice}"))
    book = Workbook(data)
    if not book.tables and not notes:  # first, since anydoc refuses a grid too large for calamine
        return ""
    blocks = []
    for name, is_hidden in book.sheets():
        if is_hidden:
            notes.append(markdown.not_read(f"the hidden sheet {name}"))
        else:
            blocks += _sheet(book, name)
    return markdown.join([*blocks, *notes])


def _sheet(book: Workbook, name: str) -> list[str]:
    (_, stored), notes = book.stored(name), []
    if (rows := book.shown(name, stored)) is None:
        rows = [list(map(plain, row)) for row in stored]
        what = f"the sheet {name} hides some cells, so its numbers are as stored: 0.15 for 15%"
        notes.append(markdown.note(what))
    blocks = grids.table(rows)
    return [markdown.heading(2, name), *blocks, *notes] if blocks else []


def _clear_uncomputed(package: Package) -> int:
    """Count the formulas that no program has worked out, and drop the zeros that stand for them."""
    parts = [name for name in package.names if name.endswith(".xml")]
    parts = [n for n in parts if re.search(rb"<(\w+:)?f[ >]|:formula=", package.part(n))]
    cells = [cell for name in parts for cell in _formulas(package.edit(name))]
    values = [cell.findtext("{*}v") for cell in cells]
    if set(values) == {"0"} and package.count(b'fullCalcOnLoad="1"'):  # as XlsxWriter leaves them
        for cell in cells:
            cell.remove(cell.find("{*}v"))
        return len(cells)
    is_saved = (cell.get("t") == "str" or attribute(cell, "value-type") for cell in cells)
    return sum(not (value or saved) for value, saved in zip(values, is_saved, strict=True))


def _formulas(root: Any) -> list[Any]:
    """The cells that hold one, in an XLSX or an ODS."""
    cells = [cell for cell in root.iter("{*}c") if cell.find("{*}f") is not None]
    return cells + [c for c in root.iter("{*}table-cell") if attribute(c, "formula") and not len(c)]
