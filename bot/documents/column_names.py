"""Whether a row names the columns under it. No format can be trusted to say."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Literal

from bot.documents.column import is_blank, type_of
from bot.documents.values import amount
from bot.english.cells import VALUE_HEADINGS

Row = Sequence[str]
CellKind = Literal["blank", "words", "code", "year", "date", "figure"]  # a code has digits or an @

SAMPLE_ROWS = 12  # that show what a column holds
NAME_WORDS = 5
NAME_KINDS = ("words", "code")
YEARS = range(1800, 2100)
LONE_YEARS = range(2001, 2040)  # without another beside it, "2000" is likelier an amount


def kind(cell: str) -> CellKind:
    if is_blank(cell := cell.partition("<sup>")[0]):
        return "blank"
    if not re.search(r"(?<![a-z])\d|\d.|@", cell):  # "address2" is a word
        return "words"
    if len(cell) == 4 and cell.isdecimal() and int(cell) in YEARS:
        return "year"
    found = type_of(cell)
    return "code" if found == "text" else "date" if found == "date" else "figure"


def usual_kinds(rows: Sequence[Row]) -> list[CellKind]:
    """The commonest in each column."""
    columns = zip_longest(*rows[:SAMPLE_ROWS], fillvalue="")
    filled = ([each for each in map(kind, column) if each != "blank"] for column in columns)
    return [max(kinds, key=kinds.count, default="blank") for kinds in filled]


def named_figures(row: Row, rows: Sequence[Row]) -> int:
    """How many of the rows' columns of figures it names. Zero, if it has a figure like theirs."""
    own = list(map(kind, row))
    if "figure" in own:
        return 0
    count = 0
    for cell, mine, theirs in zip(row, own, usual_kinds(rows), strict=False):
        if mine == "blank" or theirs in ("blank", *NAME_KINDS):
            continue
        is_amount = mine == "year" and own.count(mine) == 1 and int(cell[:4]) not in LONE_YEARS
        if mine == theirs or is_amount:
            return 0
        count += 1
    return count


def is_header(row: Row, below: Sequence[Row]) -> bool:
    """A table's first row is, unless it shows itself to be data."""
    below = below[:SAMPLE_ROWS]
    if len(row) == 2 and _is_pair(row, below):
        return False
    if named_figures(row, below) or _is_scale(row):
        return True
    usual = usual_kinds(below or [row])
    pairs = zip(map(kind, row), usual, strict=False)
    figures = [mine for mine, theirs in pairs if theirs not in NAME_KINDS]
    return set(figures) <= {"blank"} or any(mine in NAME_KINDS for mine in figures)


def _is_pair(row: Row, below: Sequence[Row]) -> bool:
    """A label and its value, above values that are too unlike each other to share a name."""
    label, value = row
    if label.endswith(":") and value and not value.endswith(":"):
        return True
    if not value or value.lower().removesuffix("s") in VALUE_HEADINGS:
        return False
    kinds = Counter(kind(each[1]) for each in below if each[1:] and not is_blank(each[1]))
    kinds["figure"] += kinds.pop("year", 0)
    if max(kinds.values()) < 0.7 * kinds.total():
        return True
    if kind(value) == "code" and not _is_name(value):
        return True
    return not (_is_name(label) and _is_name(value)) and not named_figures(row, below)


def _is_name(cell: str) -> bool:
    """As "Option 2" is, and no figure, address, "INV-7" or sentence."""
    is_worded = kind(cell) == "code" and "@" not in cell and any(map(str.islower, cell))
    return (is_worded or kind(cell) in ("words", "blank")) and len(cell.split()) <= NAME_WORDS


def _is_scale(row: Row) -> bool:
    """Whether its figures rise in even steps, as rounds, years or sizes do over their columns."""
    values = [value for cell in row[1:] if (value := amount(cell)) is not None]
    steps = {b - a for a, b in pairwise(values)}
    if kind(row[0]) == "figure" or len(steps) != 1 or min(steps) == 0:
        return False
    return len(values) > 2 or all(kind(cell) == "year" for cell in row[1:] if amount(cell))
