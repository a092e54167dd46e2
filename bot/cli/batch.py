"""Summarize many texts: one process a core, results in order, and on past a bad file."""

import functools
import json
import multiprocessing
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from bot import Decoding, GistbotError
from bot.checkpoint.folder import Checkpoint
from bot.cli.common import files_in, load, read_input
from bot.cores import cores
from bot.reading.encoding import open_text
from bot.training.records import column_name
from bot.training.rows import TEXTS

Result = dict[str, Any]  # where a text came from, and its "summary" or an "error"

_load = functools.cache(load)


@dataclass(frozen=True)
class Settings:
    model: str
    length: str
    style: str
    decoding: Decoding
    about: str | None


def summarize_all(paths: Iterable[str], settings: Settings, jobs: int | None) -> Iterator[Result]:
    Checkpoint.open(settings.model)  # one message for a bad model, not one for each text
    files = [file for path in paths for file in files_in(path)]
    total = None if any(file.lower().endswith(".jsonl") for file in files) else len(files)
    jobs = jobs or cores()
    spawn = multiprocessing.get_context("spawn")
    ignore_ctrl_c = signal.signal, (signal.SIGINT, signal.SIG_IGN)
    waiting: deque[Future[Result]] = deque()
    with (
        ProcessPoolExecutor(jobs, spawn, *ignore_ctrl_c) as pool,
        tqdm(total=total, unit=" texts", disable=None, leave=False) as bar,
    ):

        def finished(keep: int) -> Iterator[Result]:
            while len(waiting) > keep:
                result = waiting.popleft().result()
                bar.update()
                with bar.external_write_mode():
                    yield result

        for file in files:
            for item in _items(file):
                waiting.append(pool.submit(_summarize, item, settings))
                yield from finished(keep=4 * jobs)
        yield from finished(keep=0)


def _items(file: str) -> Iterator[Result]:
    """A file is read by its worker. Standard input and JSON Lines are read here."""
    try:
        if file == "-":
            yield {"file": file, "text": read_input(file)}
        elif not file.lower().endswith(".jsonl"):
            yield {"file": file}
        else:
            with open_text(Path(file)) as lines:
                for number, line in enumerate(lines, 1):
                    if line.strip():
                        yield {"file": file, "line": number, **_row(line, f"{file}, line {number}")}
    except GistbotError as error:
        yield {"file": file, "error": str(error)}


def _row(line: str, place: str) -> Result:
    try:
        row = {column_name(key): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError):
        return {"error": f"{place}: It is not a JSON object."}
    text = next(
        (row[name] for name in ("text", "source", *TEXTS) if isinstance(row.get(name), str)), None
    )
    found = {"error": f'{place}: It has no "text" field.'} if text is None else {"text": text}
    return {**({"id": row["id"]} if "id" in row else {}), **found}


def _summarize(item: Result, settings: Settings) -> Result:
    if "error" in item:
        return item
    place = ""  # a file's own errors name it
    try:
        text = item.pop("text") if "text" in item else read_input(item["file"])
        place = item["file"] + (f", line {item['line']}: " if "line" in item else ": ")
        bot = _load(settings.model, threads=1)
        reply = bot.summarize(
            text, settings.length, settings.style, settings.decoding, about=settings.about
        )
        if reply.kind == "notice":
            raise GistbotError(reply.read())
        done = {"summary": reply.read(), "finish_reason": reply.finish_reason}
        return {**item, **done, **({"notes": reply.notes} if reply.notes else {})}
    except GistbotError as error:
        return {**item, "error": f"{place}{error}"}
