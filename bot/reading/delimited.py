"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from bot.documents.values import amount
from bot.reading import grids, markdown, plain
from bot.reading.limits import MAX_CHARACTERS

DELIMITERS = "\t;,|"  # on a tie the first wins, since a comma may be a decimal one
SAMPLE_LINES = 200


def read(data: bytes) -> str:
    text = plain.read(data)
    if text[:4].lower() == "sep=":  # Excel's way to name the delimiter
        delimiter, text = text[4], text[5:]
    else:
        delimiter = _delimiter(list(islice(io.StringIO(text, newline=""), SAMPLE_LINES)))
    rows = numbered_rows(io.StringIO(text, newline=""), delimiter)
    return markdown.join(grids.table(row for _, row in rows))


def numbered_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, after the number of its first line. A quote that encloses no cell is text."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    unread, number = iter(lines), 1
    taken: list[str] = []  # the lines of the row that is being read

    def remembered(first: list[str]) -> Iterator[str]:
        for line in chain(first, unread):
            taken.append(line)
            yield line

    again: list[str] = []
    while True:
        reader = csv.reader(
            remembered(again), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            for row in reader:
                if taken[1:] and _are_rows(taken, row, delimiter):
                    raise csv.Error("a pair of stray quotes has joined rows")
                yield number, row
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # The line where the error showed may itself open a cell of several lines.
            again = [taken.pop()] if taken[1:] else []
            yield from enumerate((_cells(line, delimiter) for line in taken), number)
            number += len(taken)
            taken.clear()


def _cells(line: str, delimiter: str) -> list[str]:
    mark = re.escape(delimiter)
    cell = rf' *+(?:"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}'
    cells = re.findall(cell, line.rstrip("\r\n") + delimiter)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]


def _are_rows(lines: list[str], row: list[str], delimiter: str) -> bool:
    """Whether the lines of one row are several rows by themselves: each has as many delimiters."""
    counts = [line.count(delimiter) for line in lines if line.strip()]
    if len(set(counts)) > 1 or len(counts) < 2 or sum(counts) < len(row):
        return False
    # Prose has no tabs, and a space after each comma.
    return delimiter == "\t" or (len(counts) > 2 and f"{delimiter} " not in "".join(row))


def _delimiter(lines: list[str]) -> str:
    """The one that cuts most rows to one width. `csv.Sniffer` fails on a title above the header."""

    def even_rows(mark: str) -> int:
        widths = Counter(len(row) for _, row in numbered_rows(lines, mark) if row)
        counts = (n for width, n in widths.items() if width > 1 and 2 * n >= widths[1])
        return max(counts, default=0)

    if lines and "," not in lines[0] and all(amount(s) is not None for s in lines[1:] if s.strip()):
        return max(DELIMITERS.replace(",", ""), key=even_rows)  # one column, of such as 12,5
    return max(DELIMITERS, key=even_rows)
