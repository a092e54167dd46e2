"""What the server holds for its visitors, in memory and for a while."""

import gc
import secrets
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from cachetools import TTLCache

T = TypeVar("T")
KEPT_SECONDS = 30 * 60
SWEEP_SECONDS = 5


class Store(Generic[T]):
    """A value goes when it is not used or room is needed. Any thread may call."""

    def __init__(
        self,
        room: int,
        seconds: float,
        size: Callable[[T], int] | None = None,
        cyclic: bool = False,
    ) -> None:
        """`cyclic` values refer to themselves, so only the garbage collector can free them."""
        self._values: TTLCache[str, T] = TTLCache(room, seconds, getsizeof=size)
        self._lock, self._cyclic = threading.RLock(), cyclic
        self._sweeping = self._popped = False

    def put(self, value: T, key: str | None = None) -> str:
        """By default under a new key that cannot be guessed."""
        key = key or secrets.token_hex(16)
        with self._lock:
            self._values[key] = value
            if not self._sweeping:
                self._sweep_later()
        return key

    def setdefault(self, key: str, value: T) -> T:
        """Returns the one that was kept already, if any. Its time starts again."""
        with self._lock:
            self.put(value := self._values.get(key, value), key)
        return value

    def peek(self, key: str) -> T | None:
        with self._lock:
            return self._values.get(key)

    def get(self, key: str) -> T | None:
        """Its time starts again."""
        with self._lock:
            value = self._values.get(key)
            return None if value is None else self.setdefault(key, value)

    def pop(self, key: str) -> T | None:
        with self._lock:
            self._popped = True
            return self._values.pop(key, None)

    def _sweep_later(self) -> None:
        self._sweeping, timer = True, threading.Timer(SWEEP_SECONDS, self._sweep)
        timer.daemon = True
        timer.start()

    def _sweep(self) -> None:
        """The cache itself lets go only when it is used, and an idle server does not use it."""
        with self._lock:
            dropped = bool(self._values.expire()) or self._popped or not self._values
            self._sweeping = self._popped = False
            if self._values:
                self._sweep_later()
        if dropped and self._cyclic:
            gc.collect()
