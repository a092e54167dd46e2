"""What a table lists and what its columns hold, and the labelled values of a form."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from bot.documents.blocks import Block
from bot.documents.column import Column, cell_words, is_blank
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.documents.profile import naming_columns, repeats, written
from bot.documents.quotations import labelled_row
from bot.documents.table import Table
from bot.english.figures import figures
from bot.generation.quoting import quote
from bot.generation.request import Request
from bot.reply import Tokens
from bot.summarizing.brief import Brief
from bot.summarizing.statements import Statement

SHARE = 0.6  # of a text's words that stand in rows or beside a label, for it to be summed up so
WORDS = {"short": 40, "medium": 170, "long": 500}
FEW_ROWS = 6  # are quoted, and not described
MOST_NAMED = 20  # columns
FIELD = 12  # words of a line that gives one value
LONGEST_FIELD = 1000  # characters

Parts = Iterator[Excerpt | str]


def is_tabular(document: Document, body: list[Statement]) -> bool:
    """Whether it is mostly tables, or labelled values with hardly a sentence among them."""
    listed = sum(
        len(each.words) for each in body if each.block.kind == "row" or _is_field(each.block)
    )
    prose = sum(
        len(each.words) for each in body if each.quality >= 0.5 and not _is_field(each.block)
    )
    return (
        listed > 0
        and listed >= SHARE * (listed + prose)
        and 3 * listed > sum(len(each.words) for each in body)
    )


def summarize(request: Request, document: Document, body: list[Statement], brief: Brief) -> Tokens:
    """Where the words do not reach, the lines with amounts and dates are the last to go."""
    blocks = list(dict.fromkeys(each.block for each in body))
    lines = list(_lines(request, document, blocks))
    room, kept = brief.words or WORDS[brief.length], set()
    for at in sorted(range(len(lines)), key=lambda at: -lines[at][0])[: brief.sentences]:
        if room > 0:
            room -= len(lines[at][1].text.split())
            kept.add(at)
    for number, at in enumerate(sorted(kept)):
        yield from quote(lines[at][1], document.text, "\n" if number else "")


def _lines(
    request: Request, document: Document, blocks: list[Block]
) -> Iterator[tuple[float, Excerpt]]:
    """Each with its weight."""
    described: set[Table] = set()
    for at, block in enumerate(blocks):
        if block.kind != "row":
            words = document.words(block)
            opens_section = not at or blocks[at - 1].heading is not block.heading
            if opens_section and block.heading and block.heading.kind == "heading":
                words = Excerpt.join([document.words(block.heading).strip(":"), ": ", words])
            is_short = len(words.text.split()) <= 4 * FIELD and not words.text.endswith(":")
            if _is_field(block) or (at < 4 and is_short):
                yield _weight(words, at), words
            continue
        table = document.table(block)
        if table.is_pairs or (len(table.rows) <= FEW_ROWS and len(table.columns) <= MOST_NAMED):
            if block is not table.header:
                words = labelled_row(document, block)
                yield (
                    _weight(words, at) + (block in table.totals) - 0.5 * (not table.is_pairs),
                    words,
                )
        elif table not in described:
            described.add(table)
            yield 4, Excerpt.join(_opening(table, len(document.tables) > 1))
            for column in table.columns[:MOST_NAMED]:
                if parts := list(_described(table, column)):
                    request.status.notes += [column.doubt] if column.doubt else []
                    weight = 2 + (column.type in ("money", "date")) - column.index / MOST_NAMED
                    yield weight, Excerpt.join([f"- {column.name or 'A column'}: ", *parts, "."])
            for row in table.totals[-1:]:
                yield 3, labelled_row(document, row, range(MOST_NAMED))


def _is_field(block: Block) -> bool:
    if block.end - block.start > LONGEST_FIELD:  # it is asked for each sentence of a block
        return False
    label, colon, value = block.text.partition(": ")
    is_short = len(label.split()) <= 4 and len(value.split()) <= FIELD
    return (
        block.kind in ("paragraph", "item") and bool(colon) and is_short and not value.endswith(":")
    )


def _weight(line: Excerpt, at: int) -> float:
    kinds = {kind for kind, _ in figures(line.text)}
    return 2 * ("money" in kinds) + 1.5 * ("day" in kinds) + 3 / (1 + at / 3)


def _key(table: Table) -> Column:
    """The column that says best what a row is: a name before a code or a date."""
    return max(reversed(naming_columns(table)), key=lambda column: column.type == "text")


def _opening(table: Table, is_one_of_several: bool) -> Parts:
    name = f' "{table.title}"' if table.title and is_one_of_several else ""
    yield f"The table{name} has {len(table.rows):,} rows"
    key = _key(table)
    if key.name and len(set(key.cells)) == len(key.cells):
        yield f", one for each {key.name}"
    names = [column.name for column in table.columns if column.name]
    if names:
        more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
        yield f". Its columns are {', '.join(names[:MOST_NAMED])}{more}"
    yield "."


def _described(table: Table, column: Column) -> Parts:
    """Its range and total, or its commonest values."""

    def cell(of: Column, row: int) -> Excerpt:
        return cell_words(table.rows[row].lines[of.index])

    if column.type != "text" and not np.isnan(column.values).all():
        key = _key(table)
        lowest, highest = np.nanargmin(column.values), np.nanargmax(column.values)
        names_rows = column.type in ("number", "money") and key is not column
        for word, row in ("from ", lowest), (" to ", highest):
            yield from (word, cell(column, int(row)))
            is_alone = (column.values == column.values[row]).sum() == 1
            if names_rows and is_alone and key.cells[row]:
                yield from (" (", cell(key, int(row)), ")")
        if column.type == "money" and not column.doubt and not table.totals:
            yield f", and {written(sum(filter(None, column.amounts), Decimal(0)), column)} added up"
        return
    counts = Counter(each for each in column.cells if not is_blank(each))
    is_key = column in naming_columns(table)
    if len(counts) > 1 and (repeats(column) or is_key):
        for at, (value, count) in enumerate(counts.most_common(3)):
            yield from (", " if at else "", cell(column, column.cells.index(value)))
            yield f" ({count:,})" if count > 1 else ""
        yield f" and {len(counts) - 3:,} more" if len(counts) > 3 else ""
