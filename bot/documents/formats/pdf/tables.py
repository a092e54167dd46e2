"""Tables: rows whose wide gaps line up."""

import re
from bisect import bisect_right
from itertools import pairwise

from bot.documents.formats.pdf import spans
from bot.documents.formats.pdf.spans import MARKER, Row

SECTION_NUMBER = re.compile(r"(\d{1,2}|[A-Z])(\.\d+)*\.?|\[\w+\]")
ROW_GAP = 3.5  # font sizes, past which a table has ended

Column = tuple[float, float]  # its left and right edge


def extent(rows: list[Row], start: int) -> int:
    """How many rows from `start` on make a table. None do if it is 0."""
    if len(rows[start]) < 2 or _is_labelled(rows[start]):
        return 0
    columns = _columns([], rows[start])
    end, full = start + 1, 1
    for index in range(start + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        widened = _columns(columns, row)
        gap = (row[0].base - above[0].base) / row[0].size
        if gap > ROW_GAP or len(widened) < max(2, len(columns) - len(columns) // 4):
            break
        if len(row) > 1:
            end, full = index + 1, full + 1
        elif end == index and gap < 1.6 and (row[0].left > columns[0][1] or _goes_on(row)):
            end = index + 1
        elif index - end > 1:
            break
        columns = widened
    widest = max((b[0] - a[1] for a, b in pairwise(columns)), default=0) / rows[start][0].size
    return end - start if full > 2 or (full == 2 and widest > 2) else 0


def cells(rows: list[Row]) -> list[list[list[str]]]:
    """The lines of each cell of each of the table's rows."""
    columns: list[Column] = []
    for row in rows:
        columns = _columns(columns, row)
    lefts = [left for left, _ in columns]
    table = []
    for group in _grouped(rows, columns[0][1]):
        table.append(found := [[] for _ in columns])  # type: ignore[var-annotated]
        for span in group:
            found[bisect_right(lefts, span.left) - 1].append(span.text)
    return table


def _is_labelled(row: Row) -> bool:
    """A list item, a numbered heading or a form's line, with a wide gap after its label."""
    label = row[0].text
    if label.endswith(":"):
        return True
    return len(row) == 2 and bool(MARKER.fullmatch(label) or SECTION_NUMBER.fullmatch(label))


def _goes_on(row: Row) -> bool:
    return spans.joined(row).text[0].islower()


def _columns(columns: list[Column], row: Row) -> list[Column]:
    merged: list[Column] = []
    for left, right in sorted([*columns, *((span.left, span.right) for span in row)]):
        if merged and left < merged[-1][1] + 0.4 * row[0].size:
            merged[-1] = merged[-1][0], max(merged[-1][1], right)
        else:
            merged.append((left, right))
    return merged


def _grouped(rows: list[Row], first_column_end: float) -> list[Row]:
    """A cell's second line is drawn before the cell beside it, or has no first cell of its own."""
    drawn = sorted((span for row in rows for span in row), key=lambda span: span.order)
    by_rows = any(b.right < a.left and b.base > a.base for a, b in pairwise(drawn))
    groups: list[Row] = []
    last = -1
    for row in rows:
        close = groups and row[0].base - groups[-1][-1].base < 1.35 * row[0].size
        wrapped = close and (row[0].left > first_column_end or (len(row) == 1 and _goes_on(row)))
        if wrapped or (by_rows and min(span.order for span in row) < last):
            groups[-1] += row
        else:
            groups.append(list(row))
        last = max(last, *(span.order for span in row))
    return groups
