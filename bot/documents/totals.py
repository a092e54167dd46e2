"""Which of a table's rows only add up others."""

import re
from functools import cached_property
from typing import Literal

import numpy as np

from bot.documents.blocks import Block
from bot.documents.column import Column, cell_text, is_blank, type_of
from bot.documents.values import amount
from bot.english.cells import MEAN_LABELS, SUM_LABELS

TOTAL_LABEL = re.compile(rf"(?i)\b(?:{'|'.join(sorted(SUM_LABELS | MEAN_LABELS))})\b")
LABEL_WORDS = 6
LABEL_WITHIN = 8  # cells, from the left
NEIGHBOURS = 20  # rows that show what a row of data looks like

Label = Literal["sum", "name", "mean"]  # "Total due", "Total Energies", "Average"


def find_totals(rows: list[Block], columns: list[Column]) -> set[Block]:
    finder = _Finder(rows, columns)
    for at in range(len(rows)):
        if finder.is_total(at):
            finder.found.append(at)
    return {rows[at] for at in [*finder.found, *finder.footer()]}


class _Finder:
    def __init__(self, rows: list[Block], columns: list[Column]) -> None:
        self.rows, self.columns = rows, columns
        self.found: list[int] = []
        self._usually_named = 2 * sum(bool(row.lines[0].text) for row in rows) > len(rows)

    def is_total(self, at: int) -> bool:
        row, is_last = self.rows[at], at == len(self.rows) - 1
        label = _label(row)
        unnamed = self._usually_named and not row.lines[0].text
        if len(self.rows) < 2 or not (label or unnamed or is_last or at == 0):
            return False
        if not label:
            return self._is_bare_sum(at, unnamed)
        if label == "mean":
            return self._is_mean(at)
        names = _names(row)
        is_alone = len(names) == 1 and bool(TOTAL_LABEL.search(names[0]))
        is_dated = any(type_of(name) == "date" for name in names)  # as a payment to "Total" is
        if is_alone and ((label == "sum" and is_last) or self._usual_names > 1):
            return True
        figures = self._figures[at]
        for addends in self._addends(at):
            # Each addend may have been rounded.
            adds_up = np.isclose(figures, addends.sum(0), 0.002)[figures != 0].any()
            if adds_up and (len(addends) > 1 or (label == "sum" and is_alone)):
                return True
            largest = addends.max(0) * (1 if is_alone else 2)  # "Total | France" is a firm
            is_largest = 2 * (figures > largest)[figures != 0].sum() > np.count_nonzero(figures)
            if label == "sum" and (is_alone or is_last) and is_largest and not is_dated:
                return True
        return False

    def footer(self) -> range:
        """The short rows under a last run of totals, or among them, such as an invoice's tax."""
        if not self.found:
            return range(0)
        totals, at = set(self.found), len(self.rows)
        usual = np.median([_filled(row) for row in self.rows[:NEIGHBOURS]])
        usual = max(usual, _filled(self.rows[0]))
        while at and (at - 1 in totals or _is_short(self.rows[at - 1], usual)):
            at -= 1
        return range(min((n for n in totals if n >= at), default=len(self.rows)), len(self.rows))

    def _is_bare_sum(self, at: int, unnamed: bool) -> bool:
        """Whether most of its figures are exact sums, with too many digits to be chance."""
        if not unnamed and not self._stands_out(at):
            return False
        figures = self._figures[at]
        for addends in self._addends(at):
            counts = np.count_nonzero(addends, 0)
            exact = np.isclose(figures, addends.sum(0), 1e-9) & (counts > 1) & (figures != 0)
            if 2 * exact.sum() < np.count_nonzero(figures) or not exact.any():
                continue
            digits = sum(len(f"{x:.12g}".replace(".", "").strip("-0")) for x in figures[exact])
            if unnamed or digits >= (2 if counts[exact].max() > 2 else 5):
                return True
        return False

    def _stands_out(self, at: int) -> bool:
        """Whether it is the largest in half of its columns, among a few rows. That spares a long
        table the sums."""
        others = self.rows[1 :: len(self.rows) // NEIGHBOURS + 1]
        others = [row for row in others if row is not self.rows[at]]
        largest = []
        for index, cell in enumerate(self.rows[at].lines):
            if value := amount(cell.text):
                cells = (row.lines[index].text for row in others if index < len(row.lines))
                largest.append(all(abs(float(amount(c) or 0)) < abs(value) for c in cells))
        return any(largest) and 2 * sum(largest) >= len(largest)

    def _is_mean(self, at: int) -> bool:
        figures = self._figures[at]
        if self.found and self.found[-1] == at - 1:
            return True
        means = (each.mean(0) for each in self._addends(at) if len(each) > 1)
        return any(np.isclose(figures, mean, 0.02)[figures != 0].any() for mean in means)

    def _addends(self, at: int) -> list[np.ndarray]:
        """The runs of rows [rows, figures] that it could add up."""
        since = self.found[-1] + 1 if self.found else 0
        runs = [self._figures[since:at] if at else self._figures[1:]]
        if self.found and at >= len(self.rows) - NEIGHBOURS:
            runs.append(np.delete(self._figures[:at], self.found, 0))
        return [run for run in runs if len(run)]

    @cached_property
    def _figures(self) -> np.ndarray:
        """[rows, columns of numbers], with 0 for a blank."""
        values = [column.values for column in self.columns if column.type in ("number", "money")]
        return np.nan_to_num(np.array(values).reshape(len(values), len(self.rows)).T)

    @cached_property
    def _usual_names(self) -> float:
        return float(np.median([len(_names(row)) for row in self.rows[:NEIGHBOURS]]))


def _label(row: Block) -> Label | None:
    cells = row.lines[:LABEL_WITHIN]
    if not TOTAL_LABEL.search(" ".join([cell.text for cell in cells]).replace("_", " ")):
        return None
    text = next((text for text in map(cell_text, cells) if TOTAL_LABEL.search(text)), "")
    words = re.findall(r"\w+", text.partition("(")[0])
    if not words or len(words) > LABEL_WORDS:
        return None
    first, last = words[0].lower(), words[-1].lower()
    if MEAN_LABELS & {first, last}:
        return "mean"
    if last in SUM_LABELS or text.endswith(":"):
        return "sum"
    if first in SUM_LABELS:
        return "sum" if any(word[0].islower() for word in words) else "name"
    return None


def _names(row: Block) -> list[str]:
    """Its words and dates. A merged one counts once."""
    cells = dict.fromkeys(map(cell_text, row.lines))
    return [cell for cell in cells if not is_blank(cell) and _is_name(cell)]


def _is_name(cell: str) -> bool:
    kind, has_letters = type_of(cell), cell.lower() != cell.upper()
    return kind == "date" or (kind == "text" and has_letters)


def _is_short(row: Block, usual: float) -> bool:
    """A label and a figure, perhaps with a rate between them."""
    last = next(cell.text for cell in reversed(row.lines) if cell.text)
    return _filled(row) <= min(usual - 1, 3) and amount(last) is not None


def _filled(row: Block) -> int:
    return len({cell.text for cell in row.lines} - {""})
