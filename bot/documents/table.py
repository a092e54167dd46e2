"""A table, whatever format it came from: its columns, its rows, and its totals apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from bot.documents.blocks import Block
from bot.documents.column import Column, cell_text, cell_words, columns_of
from bot.documents.excerpt import Excerpt
from bot.documents.parsing.rows import is_ruled, runs_of_rows
from bot.documents.totals import find_totals
from bot.english.sentences import ends_sentence

LONGEST_CAPTION = 100  # characters


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    columns: list[Column]  # of `rows`
    rows: list[Block]  # the data: no header, repeated header, banner or total
    totals: list[Block]  # with subtotals, averages, and the tax or the like among them
    header: Block | None
    title: str | None  # its caption, or else its heading or its sheet's name

    @property
    def is_pairs(self) -> bool:
        """Whether each row is a label and its value."""
        return self.header is None and len(self.columns) == 2

    def named_cells(self, row: Block) -> list[tuple[Excerpt | None, Excerpt]]:
        """The filled cells of any of its rows, each with its column's name or its label."""
        pairs = zip_longest(self._names[: len(row.lines)], map(cell_words, row.lines))
        cells = [(name, cell) for name, cell in pairs if cell.text]
        if _is_copy(row, self.header):
            return [(None, cell) for _, cell in cells]
        if _is_banner(row):
            return [(None, cell) for _, cell in cells[:1]]
        is_labelled = row in self._totals and cells and any(map(str.isalpha, cells[0][1].text))
        if not (is_labelled or (self.is_pairs and cells)):
            return cells
        label = cells[0][1]
        values = [(name, cell) for name, cell in cells if cell.text != label.text]  # if merged
        return [(label.strip(": "), values[0][1])] if len(values) == 1 else [(None, label), *values]

    @cached_property
    def _names(self) -> list[Excerpt | None]:
        names = map(cell_words, self.header.lines if self.header else [])
        return [name.strip(": ") if name.text else None for name in names]

    @cached_property
    def _totals(self) -> set[Block]:
        return set(self.totals)


def find_tables(text: str, blocks: list[Block]) -> Iterator[tuple[Table, list[Block]]]:
    """Each table, with all the blocks that it is made of."""
    before = dict(zip(blocks[1:], blocks, strict=False))
    for run in runs_of_rows(text, blocks):
        header = run[0] if run[-1].parent or is_ruled(text, run[0]) else None
        width = max(len(row.lines) for row in run)
        names = [cell_text(cell).rstrip(": ") for cell in header.lines] if header else []
        names += [""] * (width - len(names))
        rows = [row for row in run if not (_is_copy(row, header) or _is_banner(row))]
        columns = columns_of(names, rows)
        if totals := find_totals(rows, columns):
            columns = columns_of(names, [row for row in rows if row not in totals])
        in_order = [row for row in rows if row in totals]
        yield Table(columns, columns[0].rows, in_order, header, _title(run[0], before)), run


def _is_copy(row: Block, header: Block | None) -> bool:
    return bool(header and row.lines[0].text == header.lines[0].text and row.text == header.text)


def _is_banner(row: Block) -> bool:
    """One text merged over a whole row, which heads the rows below or remarks on them."""
    text = row.lines[0].text
    is_merged = len(row.lines) > 2 and all(cell.text == text for cell in row.lines)
    return is_merged and len(text) > 3 and any(map(str.isalpha, text))


def _title(first: Block, before: dict[Block, Block]) -> str | None:
    above = before.get(first)
    is_caption = (
        above is not None
        and above.kind in ("paragraph", "item")
        and len(above.text) <= LONGEST_CAPTION
        and (not ends_sentence(above.text) or above.text.lower().startswith("table "))
    )
    block = above if is_caption else first.heading
    return " ".join(map(cell_text, block.lines)).rstrip(":") if block else None
