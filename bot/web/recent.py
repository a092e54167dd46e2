"""The documents that the server has seen lately, so that none is parsed and indexed twice."""

import gc
import threading

from cachetools import TTLCache

from bot import Document

KEPT_SECONDS = 30 * 60
SWEEP_SECONDS = 5
KEPT_BYTES, MOST_KEPT = 500_000_000, 1000

# What a document holds once it has been summarized and asked, by tracemalloc.
BYTES_EACH, BYTES_A_CHARACTER, BYTES_A_SENTENCE, BYTES_A_CELL = 120_000, 65, 700, 350


def weight(document: Document) -> int:
    """An estimate in bytes that needs no parsing."""
    text = document.text
    sentences, cells = sum(map(text.count, ".?!。\n")), sum(map(text.count, "|\t"))
    parts = BYTES_A_CHARACTER * len(text) + BYTES_A_SENTENCE * sentences + BYTES_A_CELL * cells
    return BYTES_EACH + parts


def _room(document: Document) -> int:
    """One that is over the limit by itself is still kept, alone."""
    return min(max(weight(document), KEPT_BYTES // MOST_KEPT), KEPT_BYTES)


class Recent:
    def __init__(self) -> None:
        self._lock, self._sweeping, self._forgot = threading.Lock(), False, False
        self._documents: TTLCache[str, Document] = TTLCache(
            KEPT_BYTES, KEPT_SECONDS, getsizeof=_room
        )

    def keep(self, key: str, document: Document) -> Document:
        """Returns the one that was kept already, if any. Its time starts again."""
        with self._lock:
            self._documents[key] = document = self._documents.get(key, document)
            if not self._sweeping:
                self._sweep_later()
        return document

    def get(self, key: str) -> Document | None:
        with self._lock:
            return self._documents.get(key)

    def forget(self, key: str) -> None:
        with self._lock:
            self._documents.pop(key, None)
            self._forgot = True

    def _sweep_later(self) -> None:
        self._sweeping, timer = True, threading.Timer(SWEEP_SECONDS, self._sweep)
        timer.daemon = True
        timer.start()

    def _sweep(self) -> None:
        """The cache itself lets go only when it is used, and an idle server does not use it."""
        with self._lock:
            dropped = bool(self._documents.expire()) or self._forgot or not self._documents
            self._sweeping = self._forgot = False
            if self._documents:
                self._sweep_later()
        if dropped:
            gc.collect()  # a document and its indexes refer to each other
