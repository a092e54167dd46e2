"""Say what a query computed, so that the reply is true even if the question was misunderstood."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from bot.answering.tables.matching import Matcher
from bot.answering.tables.query import SHOWING, Condition, Query
from bot.answering.tables.running import Rows, UnclearError, groups, meeting, named, picked, total
from bot.documents.blocks import Block
from bot.documents.column import Column, cell_words, is_blank
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt, Span
from bot.documents.profile import naming_columns, written
from bot.documents.quotations import labelled_row
from bot.documents.table import Table

MOST_ROWS = 25  # that are listed
WHOLE_ROW = 8  # columns; of a wider table, a row is shown by the columns that matter
SURE = 0.9  # under this probability, a row is shown whole beside the cell that was asked for
MOST_CELLS = 1000
ADJACENT = 50  # characters between two tables
WORDINGS = {
    **{"is": "", "not": "other than ", "over": "over ", "under": "under "},
    **{"from": "at least ", "to": "at most ", "like": "the same as for "},
}
OF_DATES = {"over": "after ", "under": "before ", "from": "from ", "to": "until "}

Parts = Iterator[Excerpt | str]


class Report:
    def __init__(
        self, document: Document, table: Table, matchers: list[Matcher], query: Query
    ) -> None:
        self._document, self._table, self._query = document, table, query
        self._among, self.rows = meeting(query, matchers), picked(query, matchers)
        self._names = naming_columns(table)
        self.span: Span | None = None  # of the cell that answers, where one does
        self.notes: list[str] = []
        self.words = Excerpt.join(self._parts())
        used = [query.column, query.per, *(each.matcher for each in query.conditions)]
        self._used = [each.column for each in dict.fromkeys([query.show, *used]) if each]
        self.notes += [each.column.doubt for each in used if each and each.column.doubt]

    @property
    def cells(self) -> list[Span]:
        columns = self._used or self._names
        rows = self.rows[: MOST_CELLS // len(columns)]
        places = (column.places[row].tolist() for row in rows for column in columns)
        return [(start, end) for start, end in places if start < end]

    def _parts(self) -> Parts:
        query = self._query
        if not len(self._among):
            yield f"0 of {len(self._table.rows):,} rows {self._conditions('have')}."
            return
        match query.operation, query.column:
            case "rows" | "count", _:
                yield from self._listing()
            case "first" | "last" | "before" | "after", _:
                yield from self._neighbour()
            case "highest" | "lowest", Matcher() as matcher:
                yield from (
                    self._by_group(matcher, query.per)
                    if query.per
                    else self._extreme(matcher.column)
                )
            case "sum" | "mean", Matcher() as matcher:
                yield from self._sum(matcher)
            case "difference", Matcher() as matcher:
                yield from self._difference(matcher.column)
            case "distinct" | "commonest" | "rarest", Matcher() as matcher:
                yield from self._values(matcher)
            case _:
                raise UnclearError

    def _listing(self) -> Parts:
        query, count = self._query, len(self._table.rows)
        for each in query.conditions:
            if each.relation in OF_DATES:
                self._readable(each.matcher.column, np.arange(count))
        if query.operation == "rows" and len(self.rows) == 1:
            yield from self._rows(self.rows, "")
        elif query.conditions or query.earlier:
            verb = "has" if len(self.rows) == 1 else "have"
            yield f"{len(self.rows):,} of {count:,} rows {self._conditions(verb)}:"
            yield from self._rows(self.rows, "\n- ")
        else:
            yield f"The table has {count:,} row{'s' if count != 1 else ''}"
            yield from [":", *self._rows(self.rows, "\n- ")] if query.operation == "rows" else ["."]

    def _neighbour(self) -> Parts:
        if (operation := self._query.operation) in ("first", "last"):
            yield f"The {operation} row{self._where()} is:"
        else:
            which = "" if len(self._among) == 1 else "first " if operation == "before" else "last "
            yield f"The row {operation} the {which}one{self._where()} is:"
        yield from self._rows(self.rows, "\n")

    def _extreme(self, column: Column) -> Parts:
        query, first = self._query, int(self.rows[0])
        self._readable(column, self._among)
        word = query.operation
        if column.type == "date":
            word = "latest" if word == "highest" else "earliest"
        if len(query.places) > 1:
            yield f"The {len(self.rows):,} rows with the {word} {column.name}"
            yield f"{self._among_rows()} are:"
            yield from self._rows(self.rows, "\n- ")
            return
        rank = {1: "", 2: "2nd ", 3: "3rd "}.get(query.places.stop, f"{query.places.stop}th ")
        yield from (
            f"The {rank}{word} {column.name}{self._among_rows()} is ",
            self._cell(column, first),
        )
        if len(self.rows) > 1:
            yield f", in {len(self.rows):,} rows:"
            yield from self._rows(self.rows, "\n- ")
            return
        names = [each for each in self._names if each is not column and each.cells[first]]
        for at, each in enumerate(names):
            yield from (", " if at else ", for ", self._cell(each, first))
        yield "."
        shown = query.show.column if query.show else column
        is_named = any(each.type != "date" for each in names)
        if shown not in (column, *names) or query.sure_of_all < SURE or not is_named:
            yield from self._rows(self.rows, "\n")
        self._answer_is(shown, first)

    def _by_group(self, matcher: Matcher, per: Matcher) -> Parts:
        rows = groups(per, self._readable(matcher.column, self._among))
        if not rows or matcher.column.type not in ("number", "money"):
            raise UnclearError
        totals = {value: total(matcher, held) for value, held in rows.items()}
        best = (max if self._query.operation == "highest" else min)(totals.values())
        values = [value for value in totals if totals[value] == best]
        self.rows = np.array([row for value in values for row in rows[value]])
        yield f"The {self._query.operation} total {matcher.column.name} by {per.column.name}"
        yield f"{self._among_rows()} is {written(best, matcher.column)}, for "
        yield from self._some(per.column, [rows[value][0] for value in values])

    def _sum(self, matcher: Matcher) -> Parts:
        column, query = matcher.column, self._query
        self.rows = self._readable(column, self._among)
        figure = total(matcher, self.rows.tolist())
        if query.operation == "mean":
            figure = _rounded(figure / len(self.rows))
        rows = f"{len(self.rows):,} row{'s' if len(self.rows) > 1 else ''}{self._where()}"
        yield f"The {query.operation} of {column.name} over {rows} is {written(figure, column)}."
        if query.operation == "sum" and not self._where() and (totals := self._stated_totals()):
            yield " The text itself has:"
            shown = None if len(self._table.columns) <= WHOLE_ROW else [0, column.index]
            for row in totals[-3:]:
                yield from ("\n", labelled_row(self._document, row, shown))

    def _stated_totals(self) -> list[Block]:
        """Its own total rows, or the labelled values just under it, as an invoice has them."""
        table, tables = self._table, self._document.tables
        under = tables[tables.index(table) + 1 :][:1]
        if table.totals or not under or not under[0].is_pairs:
            return table.totals
        rows = sorted([*under[0].rows, *under[0].totals], key=lambda row: row.start)
        return rows if rows and rows[0].start - table.rows[-1].end < ADJACENT else []

    def _difference(self, column: Column) -> Parts:
        if len(self.rows) != 2 or len(self._readable(column, self.rows)) != 2:
            raise UnclearError
        one, other = self.rows.tolist()
        if column.type in ("date", "time"):
            unit = "days" if column.type == "date" else "seconds"
            figure = f"{round(abs(column.values[one] - column.values[other]), 3):,g} {unit}"
        else:
            figure = written(
                abs((column.amounts[one] or 0) - (column.amounts[other] or Decimal(0))), column
            )
        yield f"The difference in {column.name} is {figure}:"
        yield from self._rows(self.rows, "\n- ")

    def _values(self, matcher: Matcher) -> Parts:
        column, operation = matcher.column, self._query.operation
        if not (rows := groups(matcher, self._among)):
            raise UnclearError
        if operation == "distinct":
            yield f"{column.name} has {len(rows):,} different value{'s' if len(rows) > 1 else ''}"
            yield f"{self._among_rows()}: "
        else:
            count = (max if operation == "commonest" else min)(map(len, rows.values()))
            rows = {value: held for value, held in rows.items() if len(held) == count}
            yield f"The {operation} {column.name}{self._among_rows()}, in {count:,} of "
            yield f"{len(self._among):,} rows{' each' if len(rows) > 1 else ''}, is "
        self.rows = np.array([row for held in rows.values() for row in held])
        yield from self._some(column, [held[0] for held in rows.values()])

    def _some(self, column: Column, rows: Sequence[int]) -> Parts:
        for at, row in enumerate(rows[:MOST_ROWS]):
            yield from (", " if at else "", self._cell(column, row))
        yield f" and {len(rows) - MOST_ROWS:,} more." if len(rows) > MOST_ROWS else "."
        if len(rows) == 1:
            self._answer_is(column, rows[0])

    def _rows(self, rows: Rows, gap: str) -> Parts:
        query, columns = self._query, self._table.columns
        asked = [query.show, query.column]
        asked += [c.matcher for c in query.conditions if c.relation != "is" or len(rows) < 3]
        shown = {column.index for column in self._names} | {m.column.index for m in asked if m}
        is_narrowed = query.show and (query.sure_of_all >= SURE or len(rows) > 2)
        if len(rows) == 1 and query.operation == "count":
            shown |= set(range(WHOLE_ROW))
        if not is_narrowed and query.operation in SHOWING:
            shown |= set(range(len(columns) if len(rows) == 1 and not query.show else WHOLE_ROW))
        for row in rows[:MOST_ROWS].tolist():
            yield from (gap, labelled_row(self._document, self._table.rows[row], shown))
        if len(rows) > MOST_ROWS:
            yield f"\nThese are the first {MOST_ROWS}."
        if query.show and len(rows) == 1:
            if not query.show.column.cells[rows[0]]:
                yield f". Its {query.show.column.name} is blank."
            self._answer_is(query.show.column, int(rows[0]))

    def _answer_is(self, column: Column, row: int) -> None:
        self.span = self._cell(column, row).extent()

    def _cell(self, column: Column, row: int) -> Excerpt:
        lines = self._table.rows[row].lines
        return cell_words(lines[column.index]) if column.index < len(lines) else Excerpt.outside("")

    def _readable(self, column: Column, rows: Rows) -> Rows:
        """Those with a value in this column. The others are counted in a note."""
        left_out = rows[np.isnan(column.values[rows])].tolist()
        if len(left_out) == len(rows):
            raise UnclearError
        blank = sum(is_blank(column.cells[row]) for row in left_out)
        counts = {"blank": blank, "unreadable": len(left_out) - blank}
        if left_out:
            kinds = " and ".join(f"{n:,} {kind}" for kind, n in counts.items() if n)
            cells = "cell was" if len(left_out) == 1 else "cells were"
            self.notes.append(f"In {column.name}, {kinds} {cells} left out.")
        return np.setdiff1d(rows, left_out) if left_out else rows

    def _where(self) -> str:
        return f" {said}" if (said := self._conditions("with")) else ""

    def _among_rows(self) -> str:
        return f" among the rows{where}" if (where := self._where()) else ""

    def _conditions(self, verb: str) -> str:
        """Such as "have Severity medium", or nothing."""
        said, before = "", None
        for each in _all_conditions(self._query):
            is_another = (
                before
                and before.matcher is each.matcher
                and before.relation == each.relation == "is"
            )
            said += f" or {_value(each)}" if is_another else f" and {_condition(each)}"
            before = each
        said = said and f"{verb}{said.removeprefix(' and')}"
        earlier = self._query.earlier
        if earlier and earlier.operation not in ("rows", "count", "sum", "mean"):
            said = f"{'' if verb == 'with' else 'are '}in the last answer{said and ' and '}{said}"
        return said


def _all_conditions(query: Query) -> list[Condition]:
    earlier = query.earlier
    inherited = earlier and earlier.operation in ("rows", "count", "sum", "mean")
    return [*(_all_conditions(earlier) if earlier and inherited else []), *query.conditions]


def _condition(condition: Condition) -> str:
    column, relation = condition.matcher.column, condition.relation
    if relation in ("any", "blank"):
        return f"{'some' if relation == 'any' else 'no'} {column.name}"
    words = OF_DATES.get(relation) if column.type == "date" else None
    is_row = relation in OF_DATES and not condition.matcher.bounds(condition.value)
    return f"{column.name} {words or WORDINGS[relation]}{'that of ' * is_row}{_value(condition)}"


def _value(condition: Condition) -> str:
    """As the table spells it, where that is one way."""
    if condition.relation not in ("is", "not"):
        return condition.value
    cells = condition.matcher.column.cells
    spellings = {
        cells[row].lower(): cells[row] for row in np.flatnonzero(named(condition)).tolist()
    }
    if len(spellings) == 1:
        return next(iter(spellings.values()))
    is_text = condition.matcher.column.type == "text"
    return f'matching "{condition.value}"' if is_text else f"in {condition.value}"


def _rounded(figure: Decimal) -> Decimal:
    """To two decimals, or to three figures if it is small."""
    return round(figure, max(2, 2 - figure.adjusted())) if figure % 1 else round(figure, 0)
