"""What names a table's rows, and how a figure that was computed from a column is written."""

from decimal import Decimal

from bot.documents.column import Column
from bot.documents.table import Table

SAMPLE = 200  # rows
SEARCHED = 6  # columns


def naming_columns(table: Table) -> list[Column]:
    """The first text or date that tells the rows apart, and a name beside it if that is a code."""
    columns = table.columns[:SEARCHED]
    found = [c for c in columns if c.type in ("text", "date") and not repeats(c)] or columns[:1]
    is_name = found[0].type == "text" and not any(cell.isupper() for cell in found[0].cells[:3])
    return found[:1] if is_name else found[:2]


def repeats(column: Column) -> bool:
    """Whether its values are a few that sort the rows into groups."""
    cells = [cell for cell in column.cells[:SAMPLE] if cell]
    return len(set(cells)) < 0.75 * len(cells) or not cells


def written(figure: Decimal, column: Column) -> str:
    """With the column's currency or unit."""
    unit, digits = column.unit, f"{abs(figure):,f}"
    sign = "-" if figure < 0 else ""
    if column.type == "money" and not unit.isalpha():
        return f"{sign}{unit}{digits}"
    return f"{sign}{digits}{unit if unit in ('', '%') else f' {unit}'}"
