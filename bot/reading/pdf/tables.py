"""Tables: rows whose wide gaps line up."""

from itertools import pairwise

from bot.documents.marks import section_depth
from bot.reading.pdf import phrases
from bot.reading.pdf.phrases import Phrase, Row

# From one line down to the next, in font sizes: between cells that are centred on their row,
# within a cell, and past a table's end.
STAGGERED, WRAPPED, ROW_GAP = 0.8, 1.6, 3.5
NAME_LINES = 3  # of a column's name
LEAST_GUTTER = 3  # points

Extent = tuple[float, float]  # its left and right edge


def extent(rows: list[Row], start: int) -> int:
    """How many rows from `start` on make a table. None do if it is 0."""
    first = rows[start]
    if len(first) == 1 and start + 1 < len(rows) and _step(first, rows[start + 1]) < STAGGERED:
        first = first + rows[start + 1]
    if len(columns := _columns([], first)) < 2 or _is_labelled(first):
        return 0
    end, full = start + 1, 1
    for index in range(start + 1, len(rows)):
        row, step = rows[index], _step(rows[index - 1], rows[index])
        widened = _columns(columns, row)
        if step > ROW_GAP or len(widened) < max(2, len(columns) - len(columns) // 4):
            break
        if len(row) > 1 or step < STAGGERED:
            end, full = index + 1, full + 1
        elif step < WRAPPED and (row[0].left > columns[0][1] or (end == index and _goes_on(row))):
            end = index + 1
        elif index - end > 1:
            break
        columns = widened
    if any(map(_is_equation, rows[start:end])):
        return 0
    widest = max(b[0] - a[1] for a, b in pairwise(columns)) / first[0].size
    return end - start if full > 2 or (full == 2 and widest > 2) else 0


def columns_of(rows: list[Row]) -> list[Extent]:
    columns: list[Extent] = []
    for row in sorted(rows, key=len, reverse=True):  # a merged cell must not join two columns
        columns = _columns(columns, [phrase for phrase in row if len(_under(phrase, columns)) < 2])
    # A name may stand wholly beside its column's figures, where the two are aligned differently.
    filled: list[list[int]] = [[] for _ in columns]  # the rows of each column
    for number, row in enumerate(rows):
        for at in (at for phrase in row for at in _under(phrase, columns)):
            filled[at].append(number)
    for at in range(len(columns) - 1, 0, -1):
        name, values = sorted(filled[at - 1 : at + 1])
        close = columns[at][0] - columns[at - 1][1] < 3 * rows[0][0].size
        if close and name[0] == 0 and name[-1] < values[0] <= NAME_LINES:
            columns[at - 1 : at + 1] = [(columns[at - 1][0], columns[at][1])]
            filled[at - 1 : at + 1] = [name + values]
    return columns


def cells(rows: list[Row], columns: list[Extent]) -> list[list[Row]]:
    """The lines of each cell of each of the table's rows."""
    table = []
    for group in _grouped(rows, columns):
        found: list[Row] = [[] for _ in columns]
        for phrase in group:
            found[_under(phrase, columns)[0]].append(phrase)
        table.append(found)
    return table


def line_up(row: Row, other: Row) -> bool:
    """Whether two rows, one next to the other, are of one table."""
    if abs(_step(row, other)) >= 2.6 or not 1 < len(row) <= len(other) + 1:
        return False
    return len(_columns([], row + other)) == len(other) > 1


def continued(rows: list[Row], columns: list[Extent]) -> list[Extent]:
    """The columns of the page before, as these rows go on in them. Nothing if they do not.

    Left and right pages may have different margins.
    """
    own = columns_of(rows)
    for shift in 0, own[0][0] - columns[0][0]:
        moved = [(left + shift, right + shift) for left, right in columns]
        both = _columns(moved, [Phrase("", *column, 0, 0) for column in own])
        if len(both) == len(columns) < 2 * len(own) and len(own) <= len(columns):
            return both
    return []


def _step(above: Row, row: Row) -> float:
    return (row[0].base - above[0].base) / row[0].size


def _under(phrase: Phrase, columns: list[Extent]) -> list[int]:
    return [
        i for i, (start, end) in enumerate(columns) if phrase.left <= end and start <= phrase.right
    ]


def _is_labelled(row: Row) -> bool:
    """A list item, a numbered heading or a form's line, with a wide gap after its label."""
    label = row[0].text
    if label.endswith(":"):
        return True
    return len(row) == 2 and (phrases.is_marker(label) or is_number(label))


def is_number(word: str) -> bool:
    """Of a section, an appendix or an entry among the references."""
    is_key = word[0] + word[-1] == "[]" and word[1:-1].isalnum()
    return is_key or section_depth(word.removesuffix(".") + ".") > 0


def _is_equation(row: Row) -> bool:
    numbered = row[-1].text[0] == "(" and row[-1].text.strip("()").isdecimal()
    return any(phrase.text == "=" or (numbered and "=" in phrase.text) for phrase in row)


def _goes_on(row: Row) -> bool:
    return any(phrase.text[0].islower() for phrase in row)


def _columns(columns: list[Extent], row: Row) -> list[Extent]:
    merged: list[Extent] = []
    for left, right in sorted([*columns, *((phrase.left, phrase.right) for phrase in row)]):
        if merged and left < merged[-1][1] + LEAST_GUTTER:
            merged[-1] = merged[-1][0], max(merged[-1][1], right)
        else:
            merged.append((left, right))
    return merged


def _grouped(rows: list[Row], columns: list[Extent]) -> list[Row]:
    """The phrases of each of the table's rows, which may take several lines."""
    groups: list[Row] = []
    for group in _as_drawn(rows, columns):
        lines = phrases.rows(group)
        for part in [group] if _is_one_row(lines) else lines:
            clues = (part[0].left > columns[0][1]) + (len(part) == 1) + _goes_on(part)
            if groups and clues > 1 and _step(groups[-1][-1:], part) < 1.35:
                groups[-1] += part
            else:
                groups.append(list(part))
    return groups


def _as_drawn(rows: list[Row], columns: list[Extent]) -> list[Row]:
    """Most files draw a table cell by cell, so a row ends where the drawing turns back."""
    drawn = sorted((phrase for row in rows for phrase in row), key=lambda phrase: phrase.order)
    groups = [drawn[:1]]
    for last, phrase in pairwise(drawn):
        before, now = _under(last, columns)[0], _under(phrase, columns)[0]
        if now < before or (now == before and _step([last], [phrase]) > WRAPPED):
            groups.append([])
        groups[-1].append(phrase)
    descending = all(max(s.base for s in a) < min(s.base for s in b) for a, b in pairwise(groups))
    return groups if descending else rows


def _is_one_row(lines: list[Row]) -> bool:
    """Otherwise they are rows that were drawn column by column."""
    later = [phrase for line in lines[1:] for phrase in line]
    going_on = sum(phrase.text[0].islower() for phrase in later)
    figures = sum(not any(map(str.isalpha, phrase.text)) for phrase in later)
    return 4 * going_on >= len(later) or (len(lines) < 4 and 2 * figures < len(later))
