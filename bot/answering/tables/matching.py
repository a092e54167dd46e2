"""Which cells of a column are the value that somebody typed."""

import re
import unicodedata
from datetime import date
from functools import cached_property

import numpy as np

from bot.documents.column import Column
from bot.documents.document import Document
from bot.documents.table import Table
from bot.documents.values import NO_YEAR, amount, period, seconds
from bot.english.figures import whole_number
from bot.english.terms import terms

THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
MARKS = re.compile(r"[^\w\n]+")
LISTED = re.compile(r"[,;/&()]| and ")
DECADE = re.compile(r"([12]\d\d0)'?s")
MOST_STEMMED = 500  # different cells; a column with more is matched by whole words alone


def plain(text: str) -> str:
    """In lower case, without accents or marks, and with a space on both sides of each word."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return MARKS.sub(" ", f" {THOUSANDS.sub('', text).lower()} ".replace("\n", " \n "))


class Matcher:
    """For one column."""

    def __init__(self, column: Column) -> None:
        self.column = column

    @cached_property
    def varies(self) -> bool:
        return any(cell != self.column.cells[0] for cell in self.column.cells)

    def is_cell(self, words: str) -> bool:
        return f"\n{plain(words)}\n" in self._joined

    def is_in_cell(self, words: str) -> bool:
        return plain(words) in self._joined

    def may_hold(self, words: str) -> bool:
        """By its words, or else by the type of its values."""
        return self.is_in_cell(words) or bool(self.bounds(words) or self.alike(words))

    def rows(self, words: str) -> np.ndarray:
        """[rows]: by the value where the column has values, else by the closest kind of match."""
        wanted = plain(words)
        if (found := self._by_value(words)) is not None and (
            found.any() or self.column.type in ("number", "money")
        ):
            return found
        if not wanted.strip():
            return np.zeros(len(self._cells), bool)
        if self.is_in_cell(words):
            found = np.array([wanted in cell for cell in self._cells])
            # Where a cell is just "Virginia", "Ohio, Virginia" counts too, and "West Virginia" not.
            for row in np.flatnonzero(found).tolist() if self.is_cell(words) else ():
                if self._cells[row] != wanted:
                    found[row] = wanted in map(plain, LISTED.split(self.column.cells[row]))
            return found
        alike = self.alike(words) or self._initials(words)
        return np.array([cell in alike for cell in self._cells], bool)

    def alike(self, words: str) -> set[str]:
        """Cells with other forms of all these words: "Won" for win, and "Italy" for Italian."""
        stems = terms(plain(words))
        return {
            cell
            for cell, own in self._stems.items()
            if stems and all(stem in own or _is_adjective_of(stem, cell) for stem in stems)
        }

    def bounds(self, words: str) -> tuple[float, float] | None:
        """The least and the greatest of the column's values that these words can mean."""
        column, decade = self.column, DECADE.fullmatch(words)
        if column.type == "date":
            days = period(decade[1] if decade else words, column.day_first)
            last = days and (date(days[0].year + 9, 12, 31) if decade else days[1])
            return (days[0].toordinal(), last.toordinal()) if days and last else None
        if decade:
            return int(decade[1]), int(decade[1]) + 9
        value: object = None
        if column.type == "time":
            value = seconds(words)
        elif column.type != "text":
            value = amount(words)
            if value is None and not any(map(str.isdigit, words)):
                value = whole_number(words)
        return None if value is None else (float(value),) * 2  # type: ignore[arg-type]

    def comparable(self, bounds: tuple[float, float]) -> np.ndarray:
        """The column's values. A day that was typed without its year is that day of any year."""
        values = self.column.values
        if self.column.type != "date" or date.fromordinal(int(bounds[0])).year != NO_YEAR:
            return values
        days = {day: date.fromordinal(int(day)) for day in np.unique(values[~np.isnan(values)])}
        yearless = {day: each.replace(year=NO_YEAR).toordinal() for day, each in days.items()}
        return np.array([yearless.get(day, np.nan) for day in values])

    def _by_value(self, words: str) -> np.ndarray | None:
        if not (bounds := self.bounds(words)):
            return None
        values = self.comparable(bounds)
        return (bounds[0] <= values) & (values <= bounds[1])

    def _initials(self, words: str) -> set[str]:
        """In a column of results such as "W 3-1" and "L 0-2", a letter stands for its word."""
        letters = {cell.split()[0] for cell in self._stems if cell.strip()}
        if not 1 < len(letters) <= 4 or any(letter[1:] for letter in letters):
            return set()
        return {cell for cell in self._stems if cell.split()[:1] == [words[0].lower()]}

    @cached_property
    def _joined(self) -> str:
        return "\n" + plain("\n".join(self.column.cells)) + "\n"

    @cached_property
    def _cells(self) -> list[str]:
        return self._joined.split("\n")[1:-1]

    @cached_property
    def _stems(self) -> dict[str, set[str]]:
        cells = set(self._cells) if self.column.type == "text" else set()
        return {cell: set(terms(cell)) for cell in cells} if len(cells) <= MOST_STEMMED else {}


def _is_adjective_of(stem: str, cell: str) -> bool:
    root = re.sub(r"(?:ian|ean|an|ish|es)$", "", stem)
    return (
        root != stem
        and len(root) > 3
        and bool(re.search(rf" {re.escape(root)}(?:an|e|i)?[aeoy]?n? ", cell))
    )


def matchers(document: Document, table: Table) -> list[Matcher]:
    """They are kept with the text."""
    return document.keep(_matchers)[table]


def _matchers(document: Document) -> dict[Table, list[Matcher]]:
    return {table: list(map(Matcher, table.columns)) for table in document.tables}
