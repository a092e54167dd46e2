"""Run a query: which rows meet its conditions, and which of those it picks."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from bot.answering.tables.matching import Matcher
from bot.answering.tables.query import Condition, Query
from bot.documents.column import is_blank

Rows = np.ndarray  # their numbers in the table


class AbsentError(LookupError):
    """The table has no such value."""


class UnclearError(LookupError):
    """The query does not say which row it means."""


def meeting(query: Query, table: Sequence[Matcher]) -> Rows:
    """Several values for one column mean any of them."""
    kept = np.ones(len(table[0].column.rows), bool)
    if query.earlier:
        kept = np.isin(np.arange(len(kept)), picked(query.earlier, table))
    wanted: dict[Matcher, list[np.ndarray]] = defaultdict(list)
    for each in query.conditions:
        if each.relation == "is":
            wanted[each.matcher].append(named(each))
        else:
            kept &= _meets(each, table)
    for masks in wanted.values():
        kept &= np.any(masks, axis=0)
    return np.flatnonzero(kept)


def picked(query: Query, table: Sequence[Matcher]) -> Rows:
    """The rows that the answer is about."""
    rows = meeting(query, table)
    if not len(rows):
        return rows
    match query.operation:
        case "first":
            return rows[:1]
        case "last":
            return rows[-1:]
        case "before" | "after":
            if not query.conditions and not query.earlier:
                raise UnclearError
            beside = rows[0] - 1 if query.operation == "before" else rows[-1] + 1
            if beside not in range(len(table[0].column.rows)):
                raise UnclearError
            return np.array([beside])
        case "highest" | "lowest" if query.column and not query.per:
            return _ranked(query, query.column.column.values, rows)
    return rows


def named(condition: Condition) -> np.ndarray:
    """[rows]: those whose cell is the condition's value."""
    mask = condition.matcher.rows(condition.value)
    if not mask.any():
        raise AbsentError(condition.value)
    return mask


def groups(matcher: Matcher, rows: Rows) -> dict[str, list[int]]:
    """These rows by their cell, whatever its letter case. Blank ones are left out."""
    spelled: dict[str, str] = {}
    found: dict[str, list[int]] = defaultdict(list)
    cells = matcher.column.cells
    for row in rows.tolist():
        found[spelled.setdefault(cells[row].lower(), cells[row])].append(row)
    return {cell: held for cell, held in found.items() if not is_blank(cell)}


def total(matcher: Matcher, rows: Sequence[int]) -> Decimal:
    amounts = matcher.column.amounts
    return sum((each for row in rows if (each := amounts[row]) is not None), Decimal(0))


def _ranked(query: Query, values: np.ndarray, rows: Rows) -> Rows:
    """Rows that tie share a place."""
    rows = rows[~np.isnan(values[rows])]
    keys = -values[rows] if query.operation == "highest" else values[rows]
    order = np.argsort(keys, kind="stable")
    if query.places.start >= len(rows):
        raise UnclearError
    if query.places.start:  # the second highest is the next value, however many share the highest
        wanted = np.unique(keys)[query.places.start : query.places.stop]
    else:
        wanted = keys[order[: query.places.stop]]
    if not len(wanted):
        raise UnclearError
    return rows[order[np.isin(keys[order], wanted)]]


def _meets(condition: Condition, table: Sequence[Matcher]) -> np.ndarray:
    matcher, column = condition.matcher, condition.matcher.column
    match condition.relation:
        case "not":
            return ~named(condition)
        case "any" | "blank":
            is_empty = np.array([is_blank(cell) for cell in column.cells]) | (column.values == 0)
            if condition.relation == "any" and column.type == "text" and not is_empty.any():
                raise UnclearError  # it tells no rows apart, so something else was meant
            return is_empty if condition.relation == "blank" else ~is_empty
        case "like":
            row = row_named(condition.value, table)
            alike = np.array([cell.lower() == column.cells[row].lower() for cell in column.cells])
            return alike & (np.arange(len(alike)) != row)
    bounds = matcher.bounds(condition.value)
    if not bounds:
        bounds = (column.values[row_named(condition.value, table)],) * 2
    if np.isnan(bounds[0]):
        raise UnclearError
    (low, high), values = bounds, matcher.comparable(bounds)
    masks = {
        "over": values > high,
        "under": values < low,
        "from": values >= low,
        "to": values <= high,
    }
    return masks[condition.relation]


def row_named(value: str, table: Sequence[Matcher]) -> int:
    for matcher in sorted(table, key=lambda each: not each.is_cell(value)):
        if matcher.is_in_cell(value) and len(rows := np.flatnonzero(matcher.rows(value))) == 1:
            return int(rows[0])
    raise UnclearError
