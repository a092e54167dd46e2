"""Where a grid holds several tables, side by side or one under another."""

from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile

from bot.documents.column_names import (
    NAME_KINDS,
    SAMPLE_ROWS,
    is_header,
    kind,
    named_figures,
    usual_kinds,
)
from bot.documents.totals import TOTAL_LABEL

Grid = list[list[str]]  # its rows are of one length, but a blank one is []


def regions(grid: Grid) -> Iterator[Grid]:
    """Each has one table at most, with its titles and notes."""
    if not any(grid[1::2]):  # a CSV with its line ends doubled
        grid = grid[::2]
    for strip in _side_by_side(grid):
        for band in _stacked(strip):
            yield from _side_by_side(band)


def texts_of(row: Iterable[str]) -> list[str]:
    """Its filled cells. A text merged over several counts once, but equal figures each count."""
    texts: list[str] = []
    for text in filter(None, row):
        if not texts or text != texts[-1] or not any(map(str.isalpha, text)):
            texts.append(text)
    return texts


def is_labelled(row: list[str]) -> bool:
    """Whether it is a label beside its value, or several such with colons."""
    texts = texts_of(row)
    if len(texts) != 2 or has_colons(texts):
        return has_colons(texts)
    label, value = texts
    return row[row.index(value) - 1] == label and row.count(value) == row.count(label)


def has_colons(texts: list[str]) -> bool:
    """As in "Name: | Ana | Date: | 3 May"."""
    return [text.endswith(":") for text in texts] == [True, False] * (len(texts) // 2)


def _side_by_side(grid: Grid) -> Iterator[Grid]:
    """Cut at blank columns. Those also space out one table, but its row names stand only once."""
    top = 0
    while top < len(grid) and (not grid[top] or _is_wide_title(grid[top])):
        top += 1
    used = [any(column) for column in zip(*filter(None, grid[top:]), strict=True)]
    runs = [list(run) for filled, run in groupby(range(len(used)), used.__getitem__) if filled]
    parts = [_columns(grid[top:], run[0], run[-1] + 1) for run in runs] if runs[1:] else []
    cuts = [runs[at][0] for at in range(1, len(parts)) if _are_apart(parts[at - 1], parts[at])]
    if not cuts:
        yield grid
        return
    yield grid[:top]
    for start, stop in zip([0, *cuts], [*cuts, len(used)], strict=True):
        yield _columns(grid[top:], start, stop)


def _is_wide_title(row: list[str]) -> bool:
    return len(texts_of(row)) == 1 and sum(map(bool, row)) > 2


def _columns(grid: Grid, start: int, stop: int) -> Grid:
    return [cells if any(cells := row[start:stop]) else [] for row in grid]


def _are_apart(left: Grid, right: Grid) -> bool:
    """Whether the right one has row names of its own, and figures or another height."""
    ours, theirs = (
        {at: row for at, row in enumerate(part) if sum(map(bool, row)) > 1}
        for part in (left, right)
    )
    if len(ours) < 2 or len(theirs) < 2:
        return False
    (our_header, *our_rows), (header, *rows) = ours.values(), theirs.values()
    kinds = usual_kinds(rows)
    if kinds[0] == "figure" or len({row[0] for row in rows}) < len(rows):
        return False
    is_ragged = max(ours) != max(theirs) and not TOTAL_LABEL.search(" ".join(our_rows[-1]))
    have_figures = "figure" in kinds and "figure" in usual_kinds(our_rows)
    return min(ours) != min(theirs) or our_header == header or is_ragged or have_figures


def _stacked(grid: Grid) -> Iterator[Grid]:
    """Cut after blank rows or at titles, where what follows is no more of the same table."""
    start, last = 0, -1  # the first row of the region, and its last that is no title
    rows: Grid = []
    for at, row in enumerate(grid):
        texts = texts_of(row)
        if not texts or (len(texts) == 1 and (not rows or kind(texts[0]) != "figure")):
            continue
        if rows and (between := grid[last + 1 : at]):
            is_spaced = [] in between
            cut = last + 1 + (between.index([]) if is_spaced else 0)
            if _is_new(rows, grid[at : at + SAMPLE_ROWS], any(grid[cut:at]), is_spaced):
                yield grid[start:cut]
                start, rows = cut, []
        rows.append(row)
        last = at
    yield grid[start:]


def _is_new(above: Grid, following: Grid, is_titled: bool, is_spaced: bool) -> bool:
    """Whether the following rows open with labels, or with a header of their own."""
    row, *below = block = list(takewhile(any, following))
    if row == above[0]:
        return is_titled
    if all(has_colons(texts_of(each)) and not TOTAL_LABEL.search(" ".join(each)) for each in block):
        return is_spaced and len(texts_of(above[0])) > 2
    below = below or list(filter(None, following[1:]))
    if "figure" in map(kind, row) or not below or len(_used(below) - _used([row])) > 1:
        return False
    recent = above[max(1, len(above) - SAMPLE_ROWS) :]
    own, used = _used([row]), _used([above[0], *recent])
    if len(own) > 2 and _are_labels(above) and (len(own) > 3 or named_figures(row, below)):
        return False  # they are read with the table that they stand above
    if not recent:  # a header and its first row, unless that was a line about the sheet
        is_about = own != used or "date" in map(kind, above[0])
        return is_about and not _used(below) - own and bool(named_figures(row, below))
    if not is_spaced and named_figures(row, below) < 2:
        return False
    if not named_figures(row, below) and not named_figures(row, recent):
        is_shifted = own != used if is_titled else bool(own - used)
        clues = _hints(row, above[0], recent) + (1 if is_titled else 0)
        return is_header(row, below) and (is_shifted or clues > 1)
    # "Elm | pending" is no header: a name is new in its column, and in the first one's case.
    return not any(
        row[at] in (each[at] for each in recent) or row[at].islower() > above[0][at].islower()
        for at, usual in enumerate(usual_kinds(recent))
        if row[at] and usual not in NAME_KINDS and own <= used and not (is_titled and is_spaced)
    )


def _hints(row: list[str], header: list[str], rows: Grid) -> int:
    """That a row of words is a header: cells that look like the header's, and like no others."""

    def look(text: str) -> tuple[str, bool, bool]:
        return kind(text), text[:1].isupper(), " " in text

    count = 0
    for text, name, *cells in zip(row, header, *rows, strict=True):
        looks = set(map(look, cells))
        if text and text == name:
            count += 2
        elif len(cells) > 1 and len(looks) == 1 and look(text) not in looks and cells[0]:
            count += look(text)[:2] == look(name)[:2]
    return count


def _are_labels(rows: Grid) -> bool:
    """A few, each beside its value, and no table of figures under its header."""
    if len(rows) > SAMPLE_ROWS // 2 or not all(map(is_labelled, rows)):
        return False
    return len(rows) < 3 or set(usual_kinds(rows[1:])) <= {"blank", *NAME_KINDS}


def _used(rows: Grid) -> set[int]:
    """The columns that hold something."""
    return {at for row in rows for at, text in enumerate(row) if text}
