"""Texts, a server and tables, for the benchmarks."""

import contextlib
import http.client
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import psutil

from bot.training.rows import Data, Row, Troubles

COMMAND = str(Path(sys.executable).with_name("gistbot"))


def articles(path: Path) -> list[Row]:
    """Rows with an article and its summary, in any form that `gistbot evaluate` reads."""
    return list(Data([path]).rows(Troubles()))


def filling_a_window(rows: list[Row]) -> Iterator[Row]:
    """The articles that are long enough, each cut after the last line that fits in one window."""
    from bot import Bot

    writer = Bot.load().writer
    for row in reversed(rows):
        offsets = writer.tokenizer.encode(row.context).offsets
        if len(offsets) > writer.room:
            text = row.context[: offsets[writer.room, 0]].rpartition("\n")[0]
            if len(writer.tokenizer.ids(text)) > 0.93 * writer.room:
                yield row._replace(context=text)


def of_length(rows: list[Row], words: int, skip: int = 0) -> str:
    """So many words, from articles joined end to end."""
    text = "\n\n".join(row.context for row in rows[skip : skip + words // 100 + 5])
    return " ".join(text.split(" ")[:words])


@contextlib.contextmanager
def server() -> Iterator[tuple[str, psutil.Process]]:
    with subprocess.Popen([COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE) as process:
        try:
            yield process.stdout.readline().split()[-1].decode(), psutil.Process(process.pid)
        finally:
            process.terminate()


def body(*messages: str | list[dict], stream: bool = True) -> bytes:
    turns = [{"role": "user", "content": message} for message in messages]
    return json.dumps({"messages": turns, "stream": stream}).encode()


def over_http(url: str, content: str | list[dict]) -> str:
    """The streamed reply to one message."""
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    connection.request("POST", "/v1/chat/completions", body(content))
    response = connection.getresponse()
    if response.status != 200:
        raise RuntimeError(response.read())
    events = response.read().split(b"\n\n")
    chunks = [json.loads(event[6:]) for event in events if event.startswith(b"data: {")]
    return "".join(chunk["choices"][0]["delta"].get("content", "") for chunk in chunks)


def command(*arguments: object, text: str = "") -> tuple[float, float]:
    """The seconds of a whole process, and its peak megabytes as GNU time reports them."""
    began = time.perf_counter()
    line = ["time", "-f", "%M", COMMAND, *map(str, arguments)]
    done = subprocess.run(line, input=text, capture_output=True, text=True, check=True)
    return time.perf_counter() - began, int(done.stderr.split()[-1]) * 1024 / 1e6


def timed(work: Callable, *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def peak_megabytes(pid: int | None = None) -> float:
    """Linux's own record of the most memory that a process has held."""
    status = Path(f"/proc/{pid or os.getpid()}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    print()
    for row in header, ["---"] * len(header), *rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
