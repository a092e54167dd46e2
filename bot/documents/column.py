"""A table's column: its cells' words, what kind of value they hold, and those values."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Literal

import numpy as np

from bot.documents.blocks import Block
from bot.documents.excerpt import Excerpt
from bot.documents.lines import Line
from bot.documents.values import CURRENCY, NO_YEAR, Figure, figure, period, seconds
from bot.documents.wording import MARKUP, wording
from bot.english.cells import CODES_NAME, NO_VALUE

Type = Literal["number", "money", "date", "time", "text"]
SAMPLE_CELLS = 200  # from which a type is told, spread over the column
DAY_AND_MONTH = re.compile(r"(?<![\d/-])(\d\d?)[/-] ?(\d\d?)[/-]")
SERIAL_ZERO = date(1899, 12, 30).toordinal()  # a spreadsheet counts a date's days from here
SERIALS = range(20_000, 60_000)
MOST_UNITS = 3  # more, as in "12 Elm" and "4 Oak", are names


def cell_words(cell: Line) -> Excerpt:
    """Without markup, and in the letter case that it has."""
    if _is_plain(cell.text):
        return Excerpt(cell.text, np.arange(cell.start, cell.end, dtype=np.int32))
    words = wording(cell.text, [Block("row", [Line(0, cell.text)])])[0].strip()
    origin = np.where(words.origin < 0, -1, words.origin + cell.start)
    return Excerpt(Excerpt.of(words.spelled(cell.text)).text, origin)


def cell_text(cell: Line) -> str:
    return " ".join((cell_words(cell).text if MARKUP.search(cell.text) else cell.text).split())


def _is_plain(text: str) -> bool:
    return text.isprintable() and "  " not in text and not MARKUP.search(text)


def is_blank(cell: str) -> bool:
    """Empty, or what stands for no value, such as a dash or "n/a"."""
    return not cell.strip("-–—−?.… ") or cell.lower() in NO_VALUE


def type_of(cell: str) -> Type:
    """A year alone is a number."""
    if not cell.isdecimal():
        if period(cell):
            return "date"
        if seconds(cell) is not None:
            return "time"
    if found := figure(cell):
        return "money" if CURRENCY.fullmatch(found.unit) else "number"
    return "text"


@dataclass(eq=False)
class Column:
    """Each list and array has an entry for each row, and is worked out when it is first used."""

    name: str  # "" where the table has none
    index: int
    rows: list[Block] = field(repr=False)
    conventions: "Conventions" = field(repr=False)

    @cached_property
    def cells(self) -> list[str]:
        return list(map(cell_text, self._lines(self.rows)))

    @cached_property
    def places(self) -> np.ndarray:
        """[rows, 2]: each cell's span in the text."""
        spans = [(line.start, line.end) for line in self._lines(self.rows)]
        return np.array(spans, np.int64).reshape(-1, 2)

    @cached_property
    def type(self) -> Type:
        """That of most of its filled cells."""
        rows = self.rows[:: len(self.rows) // SAMPLE_CELLS + 1]
        cells = [cell for cell in map(cell_text, self._lines(rows)) if not is_blank(cell)]
        if len(cells) < len(rows) / 10:  # a sparse column
            cells = [cell for cell in self.cells if not is_blank(cell)][:SAMPLE_CELLS]
        counts = Counter(map(type_of, cells))
        if all(cell.isdecimal() and len(cell) > 4 and self._day(cell) for cell in cells):
            return "date" if cells else "text"
        if counts["date"] and 2 * sum(bool(period(cell)) for cell in cells) > len(cells):
            return "date"
        if 2 * counts["time"] > len(cells):
            return "time"
        if 2 * (counts["number"] + counts["money"]) <= len(cells) or self._are_codes(cells):
            return "text"
        return "money" if counts["money"] or CURRENCY.search(self.name) else "number"

    @cached_property
    def values(self) -> np.ndarray:
        """NaN where a cell is blank or unreadable. A date is the ordinal of its first day, and a
        time is in seconds."""
        found: Iterable[Decimal | float | None] = self.amounts
        if self.type == "date":
            days = self._days(self.day_first)
            found = map(days.get, self.cells)
        elif self.type == "time":
            # Beside 1:02.5 or 1:02:03, 59:10 is in minutes. A spreadsheet's 8:00:00 shows nothing.
            minutes_first = any((seconds(c) or 0) % 60 for c in self.cells)
            found = (seconds(cell, minutes_first) for cell in self.cells)
        return np.array([np.nan if value is None else float(value) for value in found])

    @cached_property
    def amounts(self) -> list[Decimal | None]:
        """The exact values of a column of numbers or money."""
        exact = {cell: each.value(self.decimal_mark) for cell, each in self.figures.items()}
        return list(map(exact.get, self.cells)) if exact else [None] * len(self.rows)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """By the cell's words."""
        if self.type not in ("number", "money"):
            return {}
        return {cell: found for cell in dict.fromkeys(self.cells) if (found := figure(cell))}

    @cached_property
    def unit(self) -> str:
        """The first currency or unit that its cells name: "$", "%", "kg", or ""."""
        return next((each.unit for each in self.figures.values() if each.unit), "")

    @cached_property
    def decimal_mark(self) -> str:
        shown = self.marks_shown or (self._two_way_figures and self.conventions.marks_shown)
        return "," if shown and list(shown) == [","] else "."

    @cached_property
    def day_first(self) -> bool:
        shown = self.orders_shown or (self._two_way_date and self.conventions.orders_shown)
        if shown:
            return list(shown) != [False]
        return not (self._two_way_date and self.conventions.has_dollars)

    @cached_property
    def doubt(self) -> str | None:
        """A sentence for the user, where the values could mean something else."""
        doubts = filter(None, (self._order_doubt(), self._mark_doubt(), self._unit_doubt()))
        return " ".join(doubts) or None

    @cached_property
    def marks_shown(self) -> Counter[str]:
        """How many figures can have only this decimal mark."""
        return Counter(each.marks for each in self.figures.values() if len(each.marks) == 1)

    @cached_property
    def orders_shown(self) -> set[bool]:
        """Whether the day is first, in those dates that can be read only one way."""
        found = filter(None, map(DAY_AND_MONTH.search, self._dates))
        pairs = ((int(each[1]), int(each[2])) for each in found)
        return {first > 12 for first, second in pairs if max(first, second) > 12}

    @cached_property
    def _dates(self) -> dict[str, int]:
        """The ordinal of each cell, with the day first."""
        cells = dict.fromkeys(self.cells) if self.type == "date" else ()
        return {cell: day for cell in cells if (day := self._day(cell))}

    def _day(self, cell: str, day_first: bool = True) -> int | None:
        if cell.isdecimal() and len(cell) == 5 and re.search(r"(?i)(?<![a-z])date", self.name):
            return SERIAL_ZERO + int(cell) if int(cell) in SERIALS else None
        return days[0].toordinal() if (days := period(cell, day_first)) else None

    def _days(self, day_first: bool) -> dict[str, int]:
        days = self._dates
        if not day_first:
            days = {cell: day for cell in days if (day := self._day(cell, False))}
        # A day without its year has no place among days that have one.
        dated = {cell: day for cell, day in days.items() if day > 366 * NO_YEAR}
        return dated if 2 * len(dated) >= len(days) else {c: days[c] for c in days.keys() - dated}

    @cached_property
    def _two_way_date(self) -> str | None:
        cells = filter(DAY_AND_MONTH.search, self._dates)
        return next((cell for cell in cells if period(cell, True) != period(cell, False)), None)

    @cached_property
    def _two_way_figures(self) -> list[str]:
        return [cell for cell, each in self.figures.items() if each.is_ambiguous]

    def _order_doubt(self) -> str | None:
        if not (cell := self._two_way_date):
            return None
        if len(shown := self.orders_shown or self.conventions.orders_shown) == 1:
            return None
        cause = "the table has dates in both orders" if shown else "no day is over 12"
        first = "day" if self.day_first else "month"
        return (
            f"In {self._called}, {cell} could have the day or the month first, since {cause}. "
            f"It was read with the {first} first."
        )

    def _mark_doubt(self) -> str | None:
        if not (cells := self._two_way_figures) or self._is_mark_settled():
            return None
        cell = max(cells, key=lambda cell: self.decimal_mark in self.figures[cell].digits)
        mark = "," if "," in self.figures[cell].digits else "."
        return (
            f'In {self._called}, the "{mark}" of {cell} could mark decimals or thousands, and the '
            f"table does not settle which. It was read as "
            f"{self.figures[cell].value(self.decimal_mark):f}."
        )

    def _is_mark_settled(self) -> bool:
        if shown := self.marks_shown:  # one "12,34" among many like "10,533" may be a slip
            return len(shown) == 1 and not (shown[","] == 1 and len(self._two_way_figures) > 3)
        shown = self.conventions.marks_shown
        if len(shown) == 2 or list(shown) == ["."]:
            return len(shown) == 1
        if not any(self.decimal_mark in self.figures[c].digits for c in self._two_way_figures):
            return True
        # Three decimals are odd in a price, and beside whole numbers.
        return self.type != "money" and not any(f.digits.isdigit() for f in self.figures.values())

    def _unit_doubt(self) -> str | None:
        units = {_unit(each): cell for cell, each in self.figures.items() if each.unit}
        if len(units) < 2:
            return None
        one, other, *_ = units.values()
        are_money = all(CURRENCY.fullmatch(self.figures[cell].unit) for cell in (one, other))
        kind = "currencies" if are_money else "units"
        return f"In {self._called}, {kind} are mixed, as in {one} and {other}. None was converted."

    @property
    def _called(self) -> str:
        return self.name or f"column {self.index + 1}"

    def _lines(self, rows: list[Block]) -> list[Line]:
        at = self.index
        return [row.lines[at] if at < len(row.lines) else Line(row.end, "") for row in rows]

    def _are_codes(self, cells: list[str]) -> bool:
        if any(len(cell) > 2 and cell[0] == "0" and cell.isdecimal() for cell in cells):
            return True
        if CODES_NAME.search(self.name) and len(set(map(len, cells))) == 1:
            return len(cells[0]) > 4 and "," not in cells[0] and "." not in cells[0]
        units = {_unit(found) for cell in cells if (found := figure(cell))}
        return sum(not CURRENCY.fullmatch(unit.upper()) for unit in units - {""}) > MOST_UNITS


def _unit(found: Figure) -> str:
    """The same for "1 Lap" and "2 laps"."""
    unit = found.unit.lower().rstrip(".")
    return unit.removesuffix("s") if len(unit) > 2 else unit


class Conventions:
    """What a table's columns show together, for one that does not show it by itself."""

    def __init__(self) -> None:
        self.columns: list[Column] = []

    @cached_property
    def marks_shown(self) -> Counter[str]:
        return Counter(mark for column in self.columns for mark in column.marks_shown)

    @cached_property
    def orders_shown(self) -> set[bool]:
        return {order for column in self.columns for order in column.orders_shown}

    @cached_property
    def has_dollars(self) -> bool:
        return any(column.type == "money" and column.unit == "$" for column in self.columns)


def columns_of(names: list[str], rows: list[Block]) -> list[Column]:
    conventions = Conventions()
    conventions.columns = [Column(name, at, rows, conventions) for at, name in enumerate(names)]
    return conventions.columns
