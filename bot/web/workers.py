"""Run replies on a few threads, at full speed, whatever the pace of whoever reads them.

So a client that stalls holds no interpreter, and only this module limits how many run.
"""

import asyncio
import logging
import threading
import traceback
from collections import deque
from collections.abc import AsyncIterator, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Generic, TypeVar

from bot.cores import cores
from bot.errors import GistbotError
from bot.web import bodies

RUNNING = cores() + 1  # the spare one keeps a huge document from stalling the rest
WAITING = 64
GATHER = 0.02  # seconds; waking the server for each token would slow the thread that writes them

T = TypeVar("T")
Work = Generator[T | None, None, None]  # None is no item, only a chance to be stopped


class BusyError(GistbotError):
    """Too many requests are waiting."""


class ServerError(GistbotError):
    """A fault of ours, worded for a visitor."""


class Job(Generic[T]):
    def __init__(self) -> None:
        self._loop, self._ready = asyncio.get_running_loop(), asyncio.Event()
        self._items: deque[T] = deque()
        self._error: GistbotError | None = None
        self._wanted = self._done = self._cancelled = False
        self._taken = 0

    def run(self, work: Callable[[], Work[T]]) -> None:
        try:
            if not self._cancelled:
                with closing(work()) as items:
                    for item in items:
                        if self._cancelled:
                            break
                        if item is not None:
                            self._items.append(item)
                            if self._wanted:
                                self._wake()
        except GistbotError as error:
            self._error = type(error)(*error.args)  # its traceback would hold the visitor's text
        except Exception as error:
            # The place, but not the message: that could quote a visitor's text.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("gistbot").error("%s\n%s", type(error).__name__, frames)
            self._error = ServerError("Something went wrong on the server. Please try again.")
        self._done = True
        self._wake()

    def cancel(self) -> None:
        self._cancelled = True

    async def take(self) -> list[T]:
        """What has been made since the last call. Empty at the end."""
        self._ready.clear()
        if self._taken and not self._done:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ready.wait(), GATHER)
        while True:
            self._ready.clear()
            self._wanted = True
            if self._items or self._done:
                break
            await self._ready.wait()
        self._wanted = False
        items = [self._items.popleft() for _ in range(len(self._items))]
        if not items and self._error:
            raise self._error
        self._taken += len(items)
        return items

    async def __aiter__(self) -> AsyncIterator[list[T]]:
        """Batches, until the end. Leaving early stops the work."""
        try:
            while items := await self.take():
                yield items
        finally:
            self.cancel()

    def _wake(self) -> None:
        self._wanted = False
        with suppress(RuntimeError):  # the server has shut down
            self._loop.call_soon_threadsafe(self._ready.set)


class Workers:
    def __init__(self, running: int = RUNNING, waiting: int = WAITING) -> None:
        self._threads = ThreadPoolExecutor(running, "gistbot")
        self._places = threading.Semaphore(running + waiting)

    def start(self, work: Callable[[], Work[T]]) -> Job[T]:
        if not self._places.acquire(blocking=False):
            raise BusyError("The server is busy. Try again in a moment.")
        job: Job[T] = Job()
        let_go = bodies.current.get(bodies.Body()).hold()  # the work may outlast its request

        def finished(_: object) -> None:
            let_go()
            self._places.release()

        self._threads.submit(job.run, work).add_done_callback(finished)
        return job
