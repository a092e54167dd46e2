"""Summarize many texts: one process a core, results in order, and on past a bad file."""

import functools
import json
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from bot import Decoding, GistbotError
from bot.checkpoint.folder import Checkpoint
from bot.cli.common import load
from bot.cli.inputs import BAR, entries, has_rows, read_all, steps_of
from bot.cli.processes import Killed, in_order
from bot.cores import cores
from bot.reading.encoding import open_text
from bot.reading.files import drain
from bot.reading.folders import Entry
from bot.training.records import column_name
from bot.training.rows import TEXTS

Result = dict[str, Any]  # where a text came from, and its "summary" or an "error"

KILLED = "The process that took it ended twice, perhaps for lack of memory. Try fewer --jobs."

_load = functools.cache(load)


@dataclass(frozen=True)
class BatchSettings:
    model: str
    length: str
    style: str
    decoding: Decoding
    about: str | None


def summarize_all(
    paths: Iterable[str], settings: BatchSettings, jobs: int | None
) -> Generator[Result, None, None]:
    Checkpoint.open(settings.model)  # one message for a bad model, not one for each text
    found = entries(paths)
    # Counted first, so that a file which grows meanwhile, as `tee` makes it, has an end.
    counts = list(map(_count, found))
    items = (item for pair in zip(found, counts, strict=True) for item in _items(*pair))
    work, shape = functools.partial(_summarize, settings), BAR + " {remaining} left"
    with (
        tqdm(total=sum(counts), bar_format=shape, miniters=0, disable=None, leave=False) as bar,
        closing(in_order(work, items, jobs or cores(), lambda n: bar.update(n - bar.n))) as results,
    ):
        for result in results:
            with bar.external_write_mode():
                yield _failed(result.item, KILLED) if isinstance(result, Killed) else result


def _count(entry: Entry) -> int:
    if entry.trouble or not has_rows(entry.path):
        return 1
    count = 0
    try:
        for _ in _lines(entry.path):
            count += 1
    except GistbotError:
        count += 1  # it comes again in its turn
    return count


def _lines(path: str) -> Iterator[tuple[int, str]]:
    with open_text(Path(path)) as lines:
        yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _items(entry: Entry, count: int) -> Iterator[Result]:
    """A file is read by its worker. Standard input and JSON Lines are read here."""
    file = entry.path
    try:
        if entry.trouble:
            yield {"file": file, "error": entry.trouble}
        elif file == "-":
            yield {"file": file, "text": read_all([file])[0][0].text}
        elif has_rows(file):
            for number, line in islice(_lines(file), count):
                yield {"file": file, "line": number, **_row(line, f"{file}, line {number}")}
        else:
            yield {"file": file}
    except GistbotError as error:
        yield {"file": file, "error": str(error)}


def _row(line: str, place: str) -> Result:
    try:
        row = {column_name(key): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError):
        return {"error": f"{place}: It is not a JSON object."}
    result = {"id": row["id"]} if "id" in row else {}
    for name in "text", "source", *TEXTS:
        if isinstance(row.get(name), str):
            return result | {"text": row[name]}
    return result | {"error": f'{place}: It has no "text" field.'}


def _summarize(settings: BatchSettings, item: Result, report: Callable[[float], None]) -> Result:
    if "error" in item:
        return item
    try:
        text = item.pop("text") if "text" in item else drain(steps_of(item["file"]), report)
    except GistbotError as error:
        return {**item, "error": str(error)}  # it names the file already
    try:
        bot = _load(settings.model, threads=1)
        reply = bot.summarize(
            text, settings.length, settings.style, settings.decoding, about=settings.about
        )
        summary = reply.read()
    except GistbotError as error:
        return _failed(item, str(error))
    if reply.kind == "notice":
        return _failed(item, summary)
    result = item | {"summary": summary, "finish_reason": reply.finish_reason}
    return result | {"notes": reply.notes} if reply.notes else result


def _failed(item: Result, reason: str) -> Result:
    item.pop("text", None)
    place = item["file"] + (f", line {item['line']}" if "line" in item else "")
    return {**item, "error": f"{place}: {reason}"}
