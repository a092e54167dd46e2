"""A workbook's cells as its user sees them: 15% and 02134, not 0.15 and 2134.

calamine gives every cell in its place, with its line breaks, but no formats. anydoc formats
numbers, but leaves out what is hidden. So text comes from the one, and numbers from the other.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class Unformatted(str):
    """A number as it is stored, where its format could not be found."""


def sheets(path: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Each sheet's name and rows."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_path(str(path))
    shown = None
    for about in book.sheets_metadata:
        name = about.name
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        stored = sheet.to_python(skip_empty_area=False)
        rows = [list(map(_plain, row)) for row in stored]
        filled = [(row, i) for row in rows for i, cell in enumerate(row) if cell.strip()]
        if any(isinstance(row[i], Unformatted) for row, i in filled):
            shown = shown or _shown(path)
            cells = shown[name] or shown[""]
            if about.visible == SheetVisibleEnum.Visible and len(cells) == len(filled):
                for (row, i), cell in zip(filled, cells, strict=True):
                    row[i] = cell if isinstance(row[i], Unformatted) else row[i]
        yield name, rows


def _plain(cell: Any) -> str:
    if type(cell) in (int, float):
        return Unformatted(cell)
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)


def _shown(path: Path) -> dict[str, list[str]]:
    """The cells that hold something, by sheet and in reading order. A lone sheet has no name."""
    from bot.reading import office

    cells: dict[str, list[str]] = defaultdict(list)
    name = ""
    for block in office.parse(path.read_bytes()).blocks:
        if block.kind == "heading":
            name = _text([block])
        elif block.kind == "table":
            texts = (
                _text(slot.cell.blocks) for row in block.table.grid for slot in row if slot.cell
            )
            cells[name] += filter(None, texts)
    return cells


def _text(blocks: list[Any]) -> str:
    def inline(parts: list[Any] | None) -> str:
        return "".join(part.text or inline(part.content) or " " for part in parts or [])

    return " ".join(inline(block.content) for block in blocks).strip()
