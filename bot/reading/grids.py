"""From a grid of cells to Markdown: the tables in it, their headers, and the text around them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, zip_longest

from bot.documents.column_names import NAME_WORDS, SAMPLE_ROWS, is_header, kind, named_figures
from bot.reading import markdown
from bot.reading.limits import check_length
from bot.reading.regions import Grid, has_colons, is_labelled, regions, texts_of

HEADER_ROWS = 4
LABEL_ROWS = 40  # above a table


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    """Its tables, titles and notes, in reading order. A merged cell comes once for each place.

    A table with no header gets an empty one, which is how Markdown shows that.
    """
    grid = [cells if any(cells := list(map(markdown.line, row))) else [] for row in rows]
    width = max(map(len, grid), default=0)
    check_length(sum(map(bool, grid)) * width)
    for row in filter(None, grid):
        row += [""] * (width - len(row))
    return [block for region in regions(grid) for block in _blocks(region)]


def _blocks(region: Grid) -> Iterator[str]:
    rows = list(filter(None, region))
    if _is_list_of_figures(rows):
        yield _drawn(texts_of(rows[0]), list(map(texts_of, rows[1:])))
        return
    start, stop = _first_row(rows), len(rows) - _count_notes(region)
    yield from _around(rows[:start])
    if body := _distinct(rows[start:stop]):
        depth = _count_header_rows(body)
        yield _drawn(_names(body[:depth]) or [""] * len(body[0]), body[depth:])
    yield from _around(rows[max(start, stop) :])


def _drawn(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(map(markdown.row, [header, ["---"] * len(header), *rows]))


def _around(rows: Grid) -> Iterator[str]:
    """Titles and notes as paragraphs, and labels with their values as a table of pairs."""
    for are_pairs, run in groupby(rows, is_labelled):
        lines = list(map(texts_of, run))
        if are_pairs:
            pairs = [texts[at : at + 2] for texts in lines for at in range(0, len(texts), 2)]
            yield _drawn(["", ""], pairs)
        else:
            yield from (markdown.paragraph(" ".join(texts)) for texts in lines)


def _is_list_of_figures(rows: Grid) -> bool:
    """One column under its name. One of words reads better as lines of text."""
    is_column = len(rows) > 2 and all(sum(map(bool, row)) == 1 for row in rows)
    return is_column and bool(named_figures(rows[0], rows[1:]))


def _first_row(rows: Grid) -> int:
    """Of the table itself, after its titles and any rows of labels and values."""
    first = next((at for at in range(len(rows)) if not _is_title(rows[at : at + 2])), len(rows))
    if all(has_colons(texts_of(row)) for row in rows[first:]):  # a form, and no table
        return len(rows)
    if first == len(rows) - 1 and first and rows[0][0] and rows[first][0]:
        return 0  # those were labels without values
    for at in range(first, min(first + LABEL_ROWS, len(rows))):
        if not (_is_title(rows[at : at + 2]) or is_labelled(rows[at])):
            if _heads_a_table(rows[at : at + SAMPLE_ROWS], rows[first:at]):
                return at
            break
    return first + _count_remarks(rows[first : first + HEADER_ROWS + SAMPLE_ROWS])


def _count_remarks(rows: Grid) -> int:
    """Rows of scattered words above a whole header, such as "Stock list | | | 3 May"."""
    rows = _distinct(rows) if len(rows) > 2 else []
    if not rows or len(rows[0]) < 3 or all(rows[0]) or not rows[0][0]:
        return 0
    if rows[0][1] and kind(texts_of(rows[0])[-1]) != "date":
        return 0
    for at, row in enumerate(rows[1:HEADER_ROWS], 1):
        if "figure" in map(kind, row):
            break
        if all(row) and len(set(row)) == len(row) and named_figures(row, rows[at + 1 :]):
            return at
    return 0


def _is_title(rows: Grid) -> bool:
    """Whether the first of these two is one text, and no name for a group of the other's cells."""
    row = rows[0]
    if len(texts := texts_of(row)) > 1:
        return False
    at = row.index(texts[0])
    if len(rows) == 1 or len(texts_of(rows[1])) == 1 or not any(rows[1][:at]):
        return True
    is_group = row.count(texts[0]) > 1 and len(texts[0].split()) <= NAME_WORDS
    return not is_group and sum(map(bool, rows[1])) > 2


def _heads_a_table(rows: Grid, labels: Grid) -> bool:
    """Whether the first row is a header of its own, and neither data nor a header's lower row."""
    row, *below = rows
    if not labels or not below or not is_header(row, below):
        return False
    last = labels[-1]
    if len(texts_of(last)) > 1 and not row[last.index(texts_of(last)[0])]:
        return False
    has_values = any(kind(texts_of(each)[-1]) != "words" for each in labels)
    is_form = any(has_colons(texts_of(each)) for each in labels)
    return has_values or is_form or len(texts_of(row)) > 3 or bool(named_figures(row, below))


def _count_notes(region: Grid) -> int:
    """The last rows that hold one text, unless that is the name of a row with no values."""
    count = notes = 0
    for row in reversed(region):
        if len(texts := texts_of(row)) > 1 or (texts and kind(texts[0]) == "figure"):
            break
        count += bool(row)
        text = "".join(texts)
        is_remark = len(text.split()) > NAME_WORDS or ": " in text or text.endswith("!")
        if is_remark or not any(map(str.isalnum, text)):
            notes = count
    return notes


def _count_header_rows(rows: Grid) -> int:
    depth, top = 1, rows[: HEADER_ROWS + SAMPLE_ROWS]
    while depth < min(HEADER_ROWS, len(rows) - 1) and _is_lower_row(top[depth - 1 :]):
        depth += 1
    return depth if depth > 1 or is_header(top[0], top[1:]) else 0


def _is_lower_row(rows: Grid) -> bool:
    """Whether the second row names the columns too: it parts a group, or it gives their units."""
    upper, lower, *below = rows
    if len(texts_of(lower)) == 1 and lower[0]:  # a heading among the rows
        return False
    pairs = enumerate(zip(pairwise(upper), pairwise(lower), strict=True), 1)
    parts = {at for at, ((a, b), (c, d)) in pairs if a and b in (a, "") and c and d and c != d}
    kinds = set(map(kind, lower))
    if "figure" not in kinds and all(text[0] in "([" for text in texts_of(lower)):
        return True
    if lower[0] not in (upper[0], ""):
        grouped = [text if {at, at + 1} & parts else "" for at, text in enumerate(lower)]
        return "figure" not in kinds and bool(named_figures(grouped, below))
    # The first column's name stands for both rows.
    is_merged = lower[0] and any(upper[at] for at in parts) and kind(upper[0]) == "words"
    if parts and (is_merged or kinds <= {"words", "blank"}):
        return below[0][0] != lower[0] or (len(below) > 1 and _is_lower_row(rows[1:]))
    return bool(named_figures(lower, below))


def _names(header: Grid) -> list[str]:
    """Each column's, from the top down. In a CSV a group's name stands over its first column."""
    header = [list(row) for row in header]
    for depth, (upper, lower) in enumerate(pairwise(header)):
        for at in range(1, len(upper)):
            same_group = all(row[at] == row[at - 1] for row in header[:depth])
            if not upper[at] and lower[at] and lower[at - 1] and same_group:
                upper[at] = upper[at - 1]
    return [" ".join(texts_of(column)) for column in zip_longest(*header)]


def _distinct(rows: Grid) -> Grid:
    """Without the columns that are empty, or that only repeat merged cells of a neighbour."""
    kept: list[tuple[str, ...]] = []
    for column in filter(any, zip(*rows, strict=True)):
        pairs = list(zip(kept[-1], column, strict=True)) if kept else []
        if all(a == b or not (a and b) for a, b in pairs) and any(a and a == b for a, b in pairs):
            kept[-1] = tuple(a or b for a, b in pairs)
        else:
            kept.append(column)
    return list(map(list, zip(*kept, strict=True)))
