"""How sentences and rows are laid out when a reply quotes them."""

from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

import numpy as np

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.documents.lines import Line


def laid_out(document: Document, sentences: Sequence[int]) -> Excerpt:
    """A line for each block, or for each part of one. Words that were said have their speaker."""
    parts: list[Excerpt | str] = []
    several = document.owners[sentences[-1]] is not document.owners[sentences[0]]
    runs = groupby(enumerate(sentences), lambda each: (document.owners[each[1]], each[1] - each[0]))
    for (block, _), run in runs:
        words = document.sentences.join([index for _, index in run])
        if block.kind == "row":
            words = _cells_within(document, block, words)
        elif block.kind == "code":
            start, end = words.extent() or (0, 0)
            words = _as_typed(Line(start, document.text[start:end]))
        is_named = block.kind == "turn" and block.label and words.origin[0] == block.label.start
        if block.speaker and not is_named and block.kind != "header":
            parts += ["\n", _as_typed(block.speaker), ": ", words]
        else:
            parts += [
                "\n- " if several and block.kind == "item" and not block.label else "\n",
                words,
            ]
    return Excerpt.join(parts).strip()


def _cells_within(document: Document, row: Block, words: Excerpt) -> Excerpt:
    """A very long row counts as several sentences. Each has the row's first cell too."""
    start, end = words.extent() or (0, 0)
    first, last = (bisect(row.lines, at, key=lambda line: line.start) for at in (start, end))
    return labelled_row(document, row, [0, *range(max(first - 1, 0), last)])


def labelled_row(document: Document, row: Block, columns: Collection[int] | None = None) -> Excerpt:
    """Such as "City: Oslo; Staff: 17", of all its cells or of those in some columns."""
    cells = document.table(row).named_cells(row)
    if columns is not None:
        starts, shown = [line.start for line in row.lines], set(columns)
        cells = [each for each in cells if bisect(starts, each[1].origin.max()) - 1 in shown]
    return Excerpt.join(list(_named(cells))[1:])


def _named(cells: list[tuple[Excerpt | None, Excerpt]]) -> Iterator[Excerpt | str]:
    for name, cell in cells:
        yield from ("; ", name, ": ", cell) if name else ("; ", cell)


def _as_typed(line: Line) -> Excerpt:
    return Excerpt(Excerpt.of(line.text).text, np.arange(line.start, line.end, dtype=np.int32))
