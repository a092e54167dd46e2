"""Run replies on a few threads, at full speed, whatever the pace of whoever reads them.

So a client that stalls holds no interpreter, and only this module limits how many run. Work moves
to other threads while it reads a file, and on again if that proves slow, as a scan does. There the
readings take turns step by step, so they hold up neither replies nor quick files.
"""

import asyncio
import logging
import threading
import time
import traceback
from collections import deque
from collections.abc import AsyncIterator, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from typing import Generic, Literal, NamedTuple, TypeVar

from bot.cores import cores
from bot.errors import GistbotError
from bot.reply import Reply
from bot.web import bodies
from bot.web.errors import BUSY

RUNNING = cores() + 1  # the spare one keeps a huge document from stalling the rest
WAITING = 64
SLOW = 1.0  # seconds of reading
MOST_SLOW = 16  # readings, which must not take every place
GATHER = 0.02  # seconds; waking the server for each token would slow the thread that writes them

T = TypeVar("T")
Work = Generator[T | None, None, None]  # None is no item, only a chance to be stopped
Lane = Literal["replies", "files", "slow files"]


class Reading(NamedTuple):
    """Work yields this while it reads a file. `Job.take` gives it only once that proves slow."""

    share: float


Steps = Generator[Reading | None, None, T]  # a part of some work, which has a result


def reading(steps: Generator[float, None, T]) -> Steps[T]:
    """In any work: `document = yield from reading(read_document(data, name))`."""
    with closing(steps):
        try:
            while True:
                yield Reading(next(steps))
        except StopIteration as end:
            result = end.value
    yield None  # back to the replies' threads
    return result


def finish(reply: Reply) -> Steps[None]:
    """Run a reply to its end, with a chance to be stopped at each step."""
    with reply:
        while reply.step() is not None:
            yield None


class BusyError(GistbotError):
    """Too many requests are waiting."""


class ServerError(GistbotError):
    """A fault of ours, worded for a visitor."""


class Job(Generic[T]):
    def __init__(self, work: Callable[[], Work[T]], slow_places: threading.Semaphore) -> None:
        self._loop, self._ready = asyncio.get_running_loop(), asyncio.Event()
        self._items: deque[T] = deque()
        self._error: GistbotError | None = None
        self._wanted = self._done = self._cancelled = False
        self._taken = 0
        self.turns = self._run(work, slow_places)

    def _run(
        self, work: Callable[[], Work[T]], slow_places: threading.Semaphore
    ) -> Generator[Lane, None, None]:
        """Pauses wherever the work must queue again, and says for which threads."""
        lane: Lane = "replies"
        try:
            if not self._cancelled:
                with closing(_with_lanes(work(), slow_places)) as steps:
                    for item, following in steps:
                        if item is not None and following != "files":
                            self._items.append(item)
                            if self._wanted:
                                self._wake()
                        if not lane == following == "replies":
                            yield (lane := following)
                        if self._cancelled:
                            break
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


def _with_lanes(
    work: Work[T], slow_places: threading.Semaphore
) -> Generator[tuple[T | None, Lane], None, None]:
    """Each item, and where the step after it belongs."""
    seconds, is_slow = 0.0, False
    with closing(work), ExitStack() as held:
        for item in work:
            while isinstance(item, Reading):
                if seconds > SLOW and not is_slow:
                    if not (is_slow := slow_places.acquire(blocking=False)):
                        raise BusyError(BUSY)
                    held.callback(slow_places.release)
                yield item, "slow files" if is_slow else "files"
                began = time.monotonic()
                item = next(work, None)
                seconds += time.monotonic() - began
            yield item, "replies"


class Workers:
    def __init__(self, running: int = RUNNING, waiting: int = WAITING) -> None:
        sizes = {"replies": running, "files": 2, "slow files": max(1, running // 4)}
        self._threads = {lane: ThreadPoolExecutor(size, "gistbot") for lane, size in sizes.items()}
        self._places = threading.Semaphore(running + waiting)
        self._slow_places = threading.Semaphore(MOST_SLOW)

    def start(self, work: Callable[[], Work[T]]) -> Job[T]:
        if not self._places.acquire(blocking=False):
            raise BusyError(BUSY)
        job = Job(work, self._slow_places)
        let_go = bodies.current.get(bodies.Body()).hold()  # the work may outlast its request
        self._threads["replies"].submit(self._turn, job, let_go)
        return job

    def _turn(self, job: Job, let_go: Callable[[], None]) -> None:
        if lane := next(job.turns, None):
            self._threads[lane].submit(self._turn, job, let_go)
        else:
            let_go()
            self._places.release()
