"""Spreadsheets: XLSX, XLS and ODS. Each sheet is a table under its name."""

import io

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from bot.documents.marks import hashes
from bot.errors import FileError
from bot.reading import grids, markdown, office
from bot.reading.kinds import ZIP
from bot.reading.limits import MAX_CELLS
from bot.reading.package import Package

CELL_ENDS = b"</c>", b"</table:table-cell>"


def read(data: bytes) -> str:
    if data.startswith(ZIP) and Package(data).count(*CELL_ENDS) > MAX_CELLS:
        raise FileError(f"It has over {MAX_CELLS:,} cells. Split it.")
    document = office.parse(data)
    converter = office.Converter()
    blocks: list[str] = []
    for block in document.blocks:
        if block.kind == "table":
            blocks += grids.table(converter.rows(block.table))
        else:
            blocks += [text.removeprefix("#") for text in converter.blocks([block])]
    if not blocks:
        return ""
    sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)).sheets_metadata
    shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(shown) == 1 and not hashes(blocks[0]):  # anydoc names no lone sheet
        blocks.insert(0, markdown.heading(2, shown[0]))
    hidden = [f"the hidden sheet {sheet.name}" for sheet in sheets if sheet.name not in shown]
    return markdown.join([*blocks, *map(markdown.not_read, hidden)])
