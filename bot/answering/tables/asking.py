"""Find the table that a question is about, and decide whether its query can be trusted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bot.answering.question import Question
from bot.answering.tables.links import Link, Linked
from bot.answering.tables.matching import matchers, plain
from bot.answering.tables.query import COMPARISONS, NUMERIC, Query, write_query
from bot.answering.tables.report import Report
from bot.answering.tables.running import AbsentError, UnclearError
from bot.documents.document import Document
from bot.documents.table import Table
from bot.english.terms import terms
from bot.generation.writer import Writer

# The least probability of a query that is run: where no word of the question names a column or a
# cell, and where all do.
LEAST, LEAST_BESIDE_PROSE = (0.88, 0.6), (0.9, 0.6)
COVERED = 0.5  # of a question's terms, which a table beside prose must have
TABULAR = 0.6  # of a text's characters, from which its tables are all that it is about
TRIED = 2  # tables
CLOSEST = 3  # rows


@dataclass(frozen=True)
class Outcome:
    document: Document
    table: Table
    report: Report | None = None
    is_absent: bool = False  # the question names a value that the table lacks
    closest: Sequence[int] = ()  # rows, where there is no report
    columns: Sequence[int] = ()  # that are shown of those


def ask_tables(writer: Writer, documents: Sequence[Document], question: Question) -> Outcome | None:
    """None leaves the question to the search for passages."""
    tried = sorted(_candidates(writer, documents, question), key=lambda each: -each[0])[:TRIED]
    outcomes = []
    for _, document, table, linked in tried:
        if outcome := _outcome(writer, document, table, linked, question):
            outcomes.append(outcome)
            if outcome.report:
                return outcome
    return outcomes[0] if outcomes and all(map(is_tabular, documents)) else None


def is_tabular(document: Document) -> bool:
    tables = (table for table in document.tables if not table.is_pairs and table.rows)
    return sum(t.rows[-1].end - t.rows[0].start for t in tables) > TABULAR * len(document.text)


def _candidates(
    writer: Writer, documents: Sequence[Document], question: Question
) -> Iterator[tuple[float, Document, Table, Linked]]:
    """Each table that the question's words fit, with how well. A follow-up keeps to its table."""
    alone = len(documents) == 1 and is_tabular(documents[0])
    for document in documents:
        for table in (each for each in document.tables if each.header and len(each.rows) > 1):
            linked = Linked(question.asked, matchers(document, table), writer)
            titled = set(terms(f"{table.title} {document.name}")).intersection(question.terms)
            fit = linked.coverage + 0.5 * len(titled) / max(len(question.terms), 1)
            if question.follows and question.earlier:
                fit += Linked(question.topic, linked.matchers, writer).coverage
            if fit >= COVERED or alone or (fit and is_tabular(document)):
                yield fit + len(table.rows) / 1e6, document, table, linked


def _outcome(
    writer: Writer, document: Document, table: Table, linked: Linked, question: Question
) -> Outcome | None:
    query = _query(writer, linked, question)
    if query.operation == "none":
        return None
    bounds = LEAST if is_tabular(document) else LEAST_BESIDE_PROSE
    try:
        if _is_trusted(query, linked, float(np.interp(_understood(query, linked), (0, 1), bounds))):
            return Outcome(document, table, Report(document, table, list(linked.matchers), query))
    except AbsentError as error:
        if not _may_be_reworded(str(error), linked):
            return Outcome(document, table, is_absent=True)
    except UnclearError:
        pass
    return Outcome(document, table, closest=_closest(linked), columns=list(linked.letters))


def _understood(query: Query, linked: Linked) -> float:
    """The share of the question's terms that name a column or a cell, or that the query uses."""
    bounds = {each.value for each in query.conditions if each.relation in COMPARISONS}
    numbers = [linked.words(link.tokens) for link in linked.links if link.kind == "number"]
    used = sum(each in bounds for each in numbers)
    if linked.coverage and query.operation in ("highest", "lowest", "sum", "mean"):
        used += 1  # the word that asks for that
    return linked.coverage + used / max(len(terms(linked.question)), 1)


def _may_be_reworded(value: str, linked: Linked) -> bool:
    """A value of which the table has some word may be there in another wording."""
    words = [word for word in value.split() if terms(word) and not word.isdigit()]
    texts = [each for each in linked.matchers if each.column.type == "text"]
    return any(column.is_in_cell(word) for word in words for column in texts)


def _query(writer: Writer, linked: Linked, question: Question) -> Query:
    query = write_query(linked, is_first=not question.earlier)
    if query.follows and (earlier := question.earlier):
        before = _query(writer, Linked(earlier.asked, linked.matchers, writer), earlier)
        if before.operation not in ("unsure", "none") and not before.follows:
            return query.after(before)
    return query


def _is_trusted(query: Query, linked: Linked, least: float) -> bool:
    if query.operation == "unsure" or query.follows or query.probability < least:
        return False
    if query.operation == "rows" and not (
        query.conditions or query.earlier or linked.coverage == 1
    ):
        return False  # every row would be listed, whatever the rest of the question asks
    used = " ".join(plain(each.value) for each in query.conditions)
    values = [link for link in linked.links if link.is_value]
    taken = [link for link in values if plain(linked.words(link.tokens)) in used]
    left = [link for link in linked.links if plain(linked.words(link.tokens)) not in used]
    return not (
        any(link.kind in ("in", "=") and _is_of_another(link.tokens, linked) for link in taken)
        or any(_is_missed_cell(link, query, linked) for link in left)
        or any(_is_missed_column(link, query, linked) for link in left)
    )


def _is_missed_cell(link: Link, query: Query, linked: Linked) -> bool:
    """Whether words that the query leaves unused name a cell, and nothing else."""
    naming = {at for each in linked.links if not each.is_value for at in each.tokens}
    is_cell = link.kind in ("=", "date") and bool(terms(linked.words(link.tokens)))
    return is_cell and not naming.issuperset(link.tokens) and query.places == range(1)


def _is_missed_column(link: Link, query: Query, linked: Linked) -> bool:
    """Whether they name a column of figures that its result would not show."""
    if link.kind != "column" or query.operation in ("rows", "first", "last", "before", "after"):
        return False
    parts = query.column, query.show, query.per, *(each.matcher for each in query.conditions)
    is_shown = any(each.column.index in link.columns for each in parts if each)
    columns = [linked.matchers[at].column for at in link.columns]
    # "Total pork exports" has the words of a column Total exports, and does not name it.
    is_whole = all(len(terms(each.name)) <= len(link.tokens) for each in columns)
    return not is_shown and is_whole and all(each.type in NUMERIC for each in columns)


def _is_of_another(tokens: range, linked: Linked) -> bool:
    """Whether a name stands beside a cell's words, as "North" does where it has South Dakota."""
    taken = {at for link in linked.links for at in link.tokens}
    beside = (at for at in (tokens.start - 1, tokens.stop) if 0 < at < len(linked.tokens))
    words = (linked.words(range(at, at + 1)) for at in beside if at not in taken)
    return any(word.istitle() and terms(word) for word in words)


def _closest(linked: Linked) -> list[int]:
    """The rows that hold most of the question's values, or else the first."""
    masks = [
        linked.matchers[column].rows(linked.words(link.tokens)).astype(int)
        for link in linked.links
        if link.is_value
        for column in link.columns
    ]
    if not (counts := np.sum(masks, axis=0)).any():
        return list(range(min(CLOSEST, len(linked.matchers[0].column.rows))))
    return (counts == counts.max()).nonzero()[0][:CLOSEST].tolist()
