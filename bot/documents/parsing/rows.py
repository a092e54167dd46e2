"""The rows of tables, as Markdown, a spreadsheet's clipboard or pasted CSV has them."""

import re
from itertools import pairwise

from bot.documents.blocks import Block
from bot.documents.column_names import NAME_WORDS, SAMPLE_ROWS, is_header, kind, named_figures
from bot.documents.lines import Line
from bot.english.sentences import ends_sentence

LONGEST_CELL = 200  # characters, on average; past that it is prose in columns
LONGEST_NAME = 80  # characters of a column's, in pasted CSV
TAB = 4  # of a line's indent
CELLS = {
    mark: re.compile(rf'(?: *"((?:[^"]|"")*+)" *|((?:\\.|[^{mark}])*+))(?:[{mark}]|$)')
    for mark in "|\t,;"
}
RULE = re.compile(r"\n[|: ]*+-[-|: ]*+\r?$", re.MULTILINE)
BETWEEN_TABLES = re.compile(r"\n[^\S\n]*+\n|\w")


def table_at(lines: list[Line], at: int) -> tuple[list[Block], int] | None:
    """The rows of the table that starts at this line, and the number of the line after it."""
    for mark in CELLS:
        if mark in lines[at].text and (found := _table(lines, at, mark)):
            return found
    return None


def _table(lines: list[Line], at: int, mark: str) -> tuple[list[Block], int] | None:
    drawn = lines[at].text[0] == mark == "|"
    # Prose has a space after the mark, and no table's header has a label: "Rent: $1,200".
    if mark in ",;" and (f"{mark} " in lines[at].text or ": " in lines[at].text):
        return None
    margin = min(line.indent for line in lines[at : at + 2] if mark in line.text)
    rows: list[list[Line]] = []
    ruled, stop = False, at
    while stop < len(lines):
        if mark not in (line := lines[stop]).text:
            if mark == "|" or not _is_interrupted(rows, lines[stop : stop + 2], mark):
                break
            rows.append([line])
            stop += 1
            continue
        dashes = "-" if stop == at + 1 else "--"  # further down, "| - | - |" is a row
        if mark == "|" and dashes in line.text and not line.text.strip("|:- \t"):
            ruled = True
        elif drawn:
            if line.text[0] != mark:
                break
            rows.append(_cells(line, mark))
        else:
            # A line's opening tabs are in its indent, and each stood for a blank cell.
            blanks = (line.indent - margin) // TAB if mark == "\t" else 0
            cells = [Line(line.start, "")] * blanks + _cells(line, mark)
            if not _fits(cells, rows[0] if rows else cells, line, mark):
                break
            rows.append(cells)
        stop += 1
    if ruled and not rows:
        return [], stop
    if len(rows) < (1 if drawn else 3 if mark in ",;" else 2):
        return None
    blocks = [Block("row", cells) for cells in rows if any(cell.text for cell in cells)]
    if blocks and blocks[0].lines is rows[0] and (ruled or _has_header(rows)):
        for block in blocks[1:]:
            block.parent = blocks[0]
    return blocks, stop


def _is_interrupted(rows: list[list[Line]], lines: list[Line], mark: str) -> bool:
    """Whether a pasted table goes on after a line that is blank, or has only a row's name."""
    if len(rows) < 2 or len(lines) < 2 or len(lines[0].text.split()) > NAME_WORDS:
        return False
    if mark not in lines[1].text or not re.match(r"\w|$", lines[0].text):
        return False
    before, after = ([kind(c.text) for c in row] for row in (rows[-1], _cells(lines[1], mark)))
    return "figure" in before and before == after


def _has_header(rows: list[list[Line]]) -> bool:
    """With no rule to show it. Two columns of words are often labels and values."""
    first, *below = ([cell.text for cell in row] for row in rows[: SAMPLE_ROWS + 1])
    return is_header(first, below) and (len(first) > 2 or bool(named_figures(first, below)))


def _fits(cells: list[Line], first: list[Line], line: Line, mark: str) -> bool:
    """Whether a line that nothing draws as a row is one all the same."""
    if not 2 <= len(cells) <= len(first) or len(line.text) > LONGEST_CELL * len(cells):
        return False
    # "1.<tab>" opens an item, and "1,200" is a number.
    if not any(map(str.isalpha, first[0].text or first[1].text)):
        return False
    # A quotation's comma has no space after it either, but a header is no sentence.
    if mark in ",;" and (
        ends_sentence(first[-1].text, ".!") or max(len(cell.text) for cell in first) > LONGEST_NAME
    ):
        return False
    # In "Rent $1,200" the comma is the number's own.
    return mark != "," or not any(
        a.text[-1:].isdigit() and b.text[:1].isdigit() and not a.text.isdigit()
        for a, b in pairwise(first)
    )


def _cells(line: Line, mark: str) -> list[Line]:
    cells = CELLS[mark].finditer(line.text, int(line.text[0] == mark == "|"))
    return [line.cut(*cell.span(cell.lastindex or 0)) for cell in cells if cell[0]]


def runs_of_rows(text: str, blocks: list[Block]) -> list[list[Block]]:
    """The rows of each table, over as many pages as it takes."""
    runs: list[list[Block]] = []
    last = None  # row, while only furniture has followed it
    for block in blocks:
        if block.kind != "row":
            last = last if block.furniture else None
            continue
        if last and _goes_on(text, runs[-1], block):
            runs[-1].append(block)
        else:
            runs.append([block])
        last = block
    return runs


def join_pages(text: str, blocks: list[Block]) -> None:
    """Give the rows on a table's later pages the header from its first."""
    if "\f" not in text:
        return
    for first, *rest in runs_of_rows(text, blocks):
        is_headed = not rest or rest[0].parent is first or is_ruled(text, first)
        for row in rest:
            row.parent = first if is_headed else None


def _goes_on(text: str, run: list[Block], row: Block) -> bool:
    gap = text[run[-1].end : row.start]
    if "\f" not in gap:
        return row.parent is not None or not BETWEEN_TABLES.search(gap)
    is_new_header = is_ruled(text, row) and row.text != run[0].text
    is_pair = len(row.lines) == 2 and RULE.search(gap.rpartition("\f")[2])  # under an empty header
    return len(row.lines) == len(run[0].lines) and not is_new_header and not is_pair


def is_ruled(text: str, row: Block) -> bool:
    return bool(RULE.match(text, text.find("\n", row.end)))
