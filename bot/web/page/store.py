"""What the server holds for one visitor, in memory and for a while."""

import secrets
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from cachetools import TTLCache

T = TypeVar("T")
SWEEP_SECONDS = 5


class Store(Generic[T]):
    """Each value has a key that cannot be guessed, and goes when it is not used or needs room."""

    def __init__(self, room: int, seconds: float, size: Callable[[T], int] | None = None) -> None:
        self._values: TTLCache[str, T] = TTLCache(room, seconds, getsizeof=size)
        self._lock, self._sweeping = threading.Lock(), False

    def put(self, value: T) -> str:
        key = secrets.token_hex(16)
        with self._lock:
            self._values[key] = value
            if not self._sweeping:
                self._sweep_later()
        return key

    def get(self, key: str) -> T | None:
        """Its time starts again."""
        with self._lock:
            if (value := self._values.get(key)) is not None:
                self._values[key] = value
            return value

    def pop(self, key: str) -> T | None:
        with self._lock:
            return self._values.pop(key, None)

    def _sweep_later(self) -> None:
        self._sweeping, timer = True, threading.Timer(SWEEP_SECONDS, self._sweep)
        timer.daemon = True
        timer.start()

    def _sweep(self) -> None:
        """The cache itself lets go only when it is used, and an idle server does not use it."""
        with self._lock:
            self._values.expire()
            self._sweeping = False
            if self._values:
                self._sweep_later()
