"""From a grid of cells to Markdown tables."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from bot.reading.limits import check_length
from bot.reading.markdown import line, paragraph


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    """A pipe table, after any titles above its header. A merged cell comes once for each place."""
    grid = [cells for row in rows if any(cells := [line(text) for text in row])]
    check_length(len(grid) * max(map(len, grid), default=0))
    widest = max((sum(map(bool, row)) for row in grid), default=0)
    header = next((i for i, row in enumerate(grid) if not _is_title(row, widest)), len(grid))
    if header == len(grid) - 1:
        header = 0  # those were labels without values
    titles = [paragraph(" ".join(dict.fromkeys(row))) for row in grid[:header]]
    columns = _distinct(zip_longest(*grid[header:], fillvalue=""))
    escaped = ([text.replace("|", "\\|") for text in row] for row in zip(*columns, strict=True))
    lines = [f"| {' | '.join(row)} |" for row in escaped]
    if lines:
        lines.insert(1, "|" + " --- |" * len(columns))
    return [*titles, "\n".join(lines)] if lines else titles


def _is_title(row: list[str], widest: int) -> bool:
    """One text, perhaps merged over several cells, or a label and its value above a wide table."""
    texts = list(filter(None, row))
    if len(set(texts)) == 1:
        return bool(row[0]) or len(row) > 2
    return texts == row[:2] and widest > 3


def _distinct(columns: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Without the columns that are empty, or that only repeat merged cells of a neighbour."""
    kept: list[tuple[str, ...]] = []
    for column in filter(any, columns):
        pairs = list(zip(kept[-1], column, strict=True)) if kept else []
        if any(a and a == b for a, b in pairs) and all(a == b or not (a and b) for a, b in pairs):
            kept[-1] = tuple(a or b for a, b in pairs)
        else:
            kept.append(column)
    return kept
