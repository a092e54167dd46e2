"""CSV and TSV files, as one table."""

import csv
import io
from collections import Counter
from itertools import islice

from bot.reading import grids, markdown, plain
from bot.reading.limits import MAX_CHARACTERS

DELIMITERS = "\t;,|"  # on a tie the first wins, since a comma may be a decimal one
SAMPLE_ROWS = 200


def read(data: bytes) -> str:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    text = plain.read(data)
    if text[:4].lower() == "sep=":  # Excel's way to name the delimiter
        delimiter, text = text[4], text[5:]
    else:
        delimiter = max(DELIMITERS, key=lambda mark: _even_rows(text, mark))
    return markdown.join(grids.table(_rows(text, delimiter)))


def _rows(text: str, delimiter: str, most: int | None = None) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    return list(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), most))


def _even_rows(text: str, delimiter: str) -> int:
    """How many rows it cuts to one width. `csv.Sniffer` fails on a title above the header."""
    widths = Counter(len(row) for row in _rows(text, delimiter, SAMPLE_ROWS) if row)
    return max((n for width, n in widths.items() if width > 1 and 2 * n >= widths[1]), default=0)
