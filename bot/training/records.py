"""The records of a data file, streamed, each with its line. Column names are in lower case."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bot.errors import FileError, GistbotError
from bot.reading.delimited import numbered_rows
from bot.reading.encoding import OPENERS, open_text
from bot.training.workbook import sheets

Record = dict[str, Any]
Records = Iterator[tuple[str, Record | str]]  # a place, and its record or why it has none
IsHeader = Callable[[Iterable[str]], bool]

HEADER_WITHIN = 20  # rows; a title or a note may stand above it
SEPARATORS = ",;\t|"


def records(path: Path, is_header: IsHeader) -> Records:
    suffixes = [suffix for suffix in map(str.lower, path.suffixes) if suffix not in OPENERS]
    reader = READERS.get(suffixes[-1] if suffixes else "")
    if not path.is_file():
        raise FileError(f"There is no file at {path}. Check the path.")
    if reader is None:
        raise FileError(f"{path} is of no kind that holds rows. Use one of {', '.join(READERS)}.")
    try:
        yield from reader(path, is_header)
    except GistbotError:
        raise
    except ImportError as error:
        raise FileError(f'Reading {path} needs more packages: pip install ".[evaluate]"') from error
    except Exception as error:  # each parser has its own errors
        raise FileError(f"{path} is damaged: {str(error).splitlines()[0]}") from error


def column_name(name: object) -> str:
    return str(name).strip().strip("\ufeff").lower().replace(" ", "_")


def _keyed(value: Any) -> Record | str:
    if not isinstance(value, dict):
        return "not a JSON object"
    return {column_name(key): each for key, each in value.items()}


def _json_lines(path: Path, is_header: IsHeader) -> Records:
    with open_text(path) as lines:
        if lines.read(1) == "[":  # one list, under the wrong name
            yield from _json(path, is_header)
            return
        lines.seek(0)
        for number, line in enumerate(lines, 1):
            if line := line.strip().strip("\ufeff,"):
                try:
                    yield f"line {number}", _keyed(json.loads(line, parse_float=str, strict=False))
                except ValueError:
                    yield f"line {number}", "not valid JSON"


def _json(path: Path, is_header: IsHeader) -> Records:
    """A list of rows, bare or under a key, or JSON Lines under the wrong name.

    Of several lists, the one called train is read, or else the first.
    """
    import ijson

    class Utf8:
        def read(self, size: int) -> bytes:
            return text.read(size).encode()

    def items(prefix: str) -> Iterator[Any]:
        text.seek(0)
        return ijson.items(Utf8(), prefix, multiple_values=True)

    def holds_rows(prefix: str) -> bool:
        return any(is_header(_keyed(row)) for row in islice(items(prefix), HEADER_WITHIN))

    with open_text(path) as text:
        keys: list[str] = []
        lists: Counter[str] = Counter()  # the objects in each outermost list, by ijson's prefix
        for place, event, value in ijson.parse(Utf8(), multiple_values=True):
            keys += [column_name(value)] * (event == "map_key" and not place)
            if event == "start_map" and place.split(".").count("item") == 1:
                lists[place] += place.endswith("item")
            if is_header(keys) or "item" in lists:
                break
        names = [] if is_header(keys) else [name for name in +lists if holds_rows(name)] or +lists
        chosen = min(names, key=lambda name: "train" not in name.lower().split("."), default="")
        for name in names:
            for number in range(1, lists[name] + 1) if name != chosen else ():
                reason = f"only the list {chosen.removesuffix('.item')} is read"
                yield f"{name.removesuffix('.item')} row {number}", reason
        for number, row in enumerate(items(chosen), 1):
            yield f"row {number}", _keyed(row)


def _separated(path: Path, is_header: IsHeader) -> Records:
    with open_text(path) as text:
        top = list(islice(text, HEADER_WITHIN))

        def fits(mark: str) -> tuple[bool, int]:
            names = (map(column_name, row) for _, row in numbered_rows(top, mark))
            return any(map(is_header, names)), "".join(top[:1]).count(mark)

        rows = numbered_rows(chain(top, text), max(SEPARATORS, key=fits))
        yield from _under_header(((f"line {number}", row) for number, row in rows), is_header)


def _workbook(path: Path, is_header: IsHeader) -> Records:
    for name, rows in sheets(path):
        cells = ((f"{name} row {number}", row) for number, row in rows)
        yield from _under_header(cells, is_header)


def _parquet(path: Path, _: IsHeader) -> Records:
    import pyarrow.parquet

    batches = pyarrow.parquet.ParquetFile(path).iter_batches(1024)
    for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
        yield f"row {number}", _keyed(row)


def _under_header(rows: Iterator[tuple[str, Sequence]], is_header: IsHeader) -> Records:
    filled = ((place, row) for place, row in rows if any(cell.strip() for cell in row))
    above = []
    for place, row in islice(filled, HEADER_WITHIN):
        header = list(map(column_name, row))
        if is_header(header):
            break
        above.append((place, header))
    else:  # the widest row is the likeliest header, and names the columns in the refusal
        yield from (
            (place, dict.fromkeys(row, ""))
            for place, row in sorted(above, key=lambda each: -len(each[1]))[:1]
        )
        return
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise FileError(f"{place}: two columns are called {twice[0]}. Rename one.")
    for place, row in filled:
        if any(cell.strip() for cell in row[len(header) :]):
            yield place, "more cells than columns; is a separator unquoted?"
        elif list(map(column_name, row)) != header:  # files joined end to end repeat it
            yield place, dict(zip(header, [*row, *[""] * len(header)], strict=False))


READERS: dict[str, Callable[[Path, IsHeader], Records]] = {
    **dict.fromkeys([".jsonl", ".ndjson"], _json_lines),
    ".json": _json,
    **dict.fromkeys([".csv", ".tsv", ".txt"], _separated),
    **dict.fromkeys([".xlsx", ".xls", ".ods"], _workbook),
    ".parquet": _parquet,
}
