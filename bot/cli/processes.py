"""Work through items on several processes, any of which may be killed.

The standard library's pools fail as a whole when one dies, or wait for it for ever.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

TRIES = 2

# It gets an item and a function to tell its progress to. Its result must not be a float.
Task = Callable[[Any, Callable[[float], None]], Any]


class Killed(NamedTuple):
    """The result for an item whose process died at every try."""

    item: Any


class _Worker:
    def __init__(self, work: Task) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(work, theirs), daemon=True)
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited, for its first moments
        self._process.start()
        signal.signal(signal.SIGINT, usual)
        theirs.close()

    def give(self, number: int, item: Any, tries: int = 1) -> None:
        self.number, self.item, self.tries, self.share = number, item, tries, 0.0
        with suppress(OSError):  # it is dead, which its pipe will tell
            self.pipe.send(item)

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def in_order(
    work: Task, items: Iterable[Any], jobs: int, report: Callable[[float], object]
) -> Generator[Any, None, None]:
    """Each item's result. `report` is told how many are done, counting parts of items."""
    pending, given = enumerate(items), 0
    idle: list[_Worker] = []
    busy: dict[Any, _Worker] = {}
    results: dict[int, Any] = {}

    def start(number: int, item: Any, tries: int = 1) -> None:
        worker = idle.pop() if idle and tries == 1 else _Worker(work)
        busy[worker.pipe] = worker
        worker.give(number, item, tries)

    try:
        while True:
            while len(busy) < jobs and (task := next(pending, None)):
                start(*task)
            while given in results:
                yield results.pop(given)
                given += 1
            if not busy:
                return
            for pipe in wait(list(busy)):
                worker = busy[pipe]
                try:
                    message = worker.pipe.recv()
                except (EOFError, OSError):
                    busy.pop(pipe).close()
                    if worker.tries < TRIES:
                        start(worker.number, worker.item, worker.tries + 1)
                    else:
                        results[worker.number] = Killed(worker.item)
                    continue
                if isinstance(message, float):
                    worker.share = message
                else:
                    results[worker.number] = message
                    idle.append(busy.pop(pipe))
            report(given + len(results) + sum(worker.share for worker in busy.values()))
    finally:
        for worker in *idle, *busy.values():
            worker.close()


def _serve(work: Task, pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(work(pipe.recv(), lambda share: pipe.send(float(share))))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
