"""A query on a table, and the grammar of the form in which the intent model writes it."""

from dataclasses import dataclass, replace

from bot.answering.tables.links import Linked
from bot.answering.tables.matching import Matcher
from bot.english.figures import whole_number
from bot.understanding.forms import Form, intent_model

NUMERIC = ("number", "money")
ORDERED = (*NUMERIC, "date", "time")
ANY = (*ORDERED, "text")
# Each operation, and the types of column that it works on.
OPERATIONS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("rows", "count", "first", "last", "before", "after", "unsure", "none"), ()),
    **dict.fromkeys(("distinct", "commonest", "rarest", "same"), ANY),
    **dict.fromkeys(("highest", "lowest", "difference"), ORDERED),
    **dict.fromkeys(("sum", "mean"), NUMERIC),
}
SHOWING = ("rows", "first", "last", "before", "after", "highest", "lowest")
COMPARISONS = ("over", "under", "from", "to")
RELATIONS = ("is", "not", *COMPARISONS, "like", "any", "blank")
MOST_CONDITIONS = 4
OPEN = 3  # columns, any of which a ranking may be by if the question names none
TINY = 1e-30


@dataclass(frozen=True)
class Condition:
    matcher: Matcher  # of its column
    relation: str
    value: str = ""  # as it was typed


@dataclass(frozen=True)
class Query:
    operation: str
    column: Matcher | None = None  # that it works on
    show: Matcher | None = None  # whose cell is the answer
    per: Matcher | None = None  # whose values group the rows
    places: range = range(1)  # that are wanted of a ranking, from 0
    conditions: tuple[Condition, ...] = ()
    narrows: bool = False  # the rows of the answer before
    earlier: "Query | None" = None  # that gave those rows
    probability: float = 1.0  # of all but `show`, which changes only what is said of the rows
    show_probability: float = 1.0
    written: str = ""

    @property
    def follows(self) -> bool:
        """Whether it means nothing without the query before it."""
        lacks_column = bool(OPERATIONS[self.operation]) and not self.column
        return self.operation == "same" or lacks_column or (self.narrows and not self.earlier)

    @property
    def sure_of_all(self) -> float:
        return self.probability * self.show_probability

    def after(self, earlier: "Query") -> "Query":
        """Filled in from the query before: its operation, its column and its other conditions."""
        probability = min(self.probability, earlier.probability)
        if self.narrows:
            column = self.column or (earlier.column if OPERATIONS[self.operation] else None)
            return replace(self, column=column, earlier=earlier, probability=probability)
        changed = {each.matcher for each in self.conditions}
        conditions = (
            *(c for c in earlier.conditions if c.matcher not in changed),
            *self.conditions,
        )
        query = replace(earlier, conditions=conditions, probability=probability)
        if self.operation != "same":
            column = earlier.column or earlier.show
            return replace(query, operation=self.operation, column=column, places=self.places)
        if self.column and self.column.column.type in OPERATIONS[earlier.operation]:
            return replace(query, column=self.column)
        return replace(query, show=self.column or earlier.show)


def write_query(linked: Linked, is_first: bool = False) -> Query:
    message, places = linked.message()
    with intent_model().read(message, linked.context()) as form:
        return _Writer(form, linked, places).query(is_first)


class _Writer:
    def __init__(self, form: Form, linked: Linked, places: list[int | None]) -> None:
        self._form, self._linked, self._places = form, linked, places
        self._columns = {x: linked.matchers[at] for at, x in linked.letters.items()}

    def query(self, is_first: bool) -> Query:
        form = self._form
        query = Query(operation := form.choose(*OPERATIONS))
        ranks = operation in ("highest", "lowest")
        letters = self._letters(OPERATIONS[operation])
        # "The largest order" may be by amount or by quantity, and the reply says which it took.
        named = {self._linked.letters.get(at) for link in self._linked.links for at in link.columns}
        is_open = ranks and len(letters) <= OPEN and named.isdisjoint(letters)
        alike = ["show", "per"] + (["that"] if is_first else []) + (letters if is_open else [])
        # What may still come, in the order that it must have.
        parts = [
            letters,
            ["top", "rank", "per"] if ranks else [],
            ["show"] if operation in SHOWING else [],
            [] if is_first else ["that"],
            *[list(RELATIONS)] * MOST_CONDITIONS,
        ]
        before = form.probability + TINY
        for word in form.options(*([] if operation in ("unsure", "none") else parts), alike=alike):
            if word in self._columns:
                query = replace(query, column=self._columns[word])
            elif word in ("top", "rank"):
                count = whole_number(self._value()) or 1
                query = replace(query, places=range(count - 1 if word == "rank" else 0, count))
            elif word == "per":
                query = replace(query, per=self._column(ANY))
            elif word == "show":
                show = self._column(ANY)
                query = replace(query, show=show, show_probability=form.probability / before)
            elif word == "that":
                query = replace(query, narrows=True)
            else:
                query = replace(query, conditions=(*query.conditions, self._condition(word)))
            before = form.probability + TINY
        probability = form.probability / (query.show_probability + TINY)
        return replace(query, probability=probability, written=form.written)

    def _condition(self, relation: str) -> Condition:
        """A value goes with a column that has it, where there is one."""
        if relation in ("any", "blank"):
            return Condition(self._column(ANY), relation)
        value = self._value()
        if relation in ("is", "not"):
            holders = [x for x, m in self._columns.items() if m.may_hold(value)]
            return Condition(
                self._columns[self._form.choose(*holders or self._columns)], relation, value
            )
        return Condition(self._column(ANY if relation == "like" else ORDERED), relation, value)

    def _letters(self, types: tuple[str, ...]) -> list[str]:
        return [x for x, matcher in self._columns.items() if matcher.column.type in types]

    def _column(self, types: tuple[str, ...]) -> Matcher:
        return self._columns[self._form.choose(*self._letters(types) or self._columns)]

    def _value(self) -> str:
        """Words that are part of a longer name of a cell stand for all of it."""
        own = [at for place in self._form.copy() if (at := self._places[place]) is not None]
        for link in self._linked.links:
            if link.is_value and not set(link.tokens).isdisjoint(own):
                own += link.tokens
        return self._linked.words(range(min(own), max(own) + 1)) if own else ""
