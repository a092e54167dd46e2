"""Get the ranker on first need: from a folder, the cache or the Hugging Face hub.

The download is the only outside contact, and it carries no text of the user's.
"""

import contextlib
import hashlib
import math
import os
import threading
import time
from pathlib import Path

from bot.answering.ranker.scoring import Ranker
from bot.checkpoint.folder import write_atomically
from bot.errors import CheckpointError

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
WEIGHTS, VOCABULARY = "model.safetensors", "tokenizer.json"
HASHES = {
    WEIGHTS: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    VOCABULARY: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
}
GRAPH = f"{HASHES[WEIGHTS][:12]}-1.onnx"  # count up when graph.py builds another
RETRY = 600  # seconds after a failed download
MISSING = (
    "The passage ranker could not be downloaded, so answers go by matching words alone. "
    "Run `gistbot fetch` with a network, or name its folder in GISTBOT_RANKER."
)


class RankerSource:
    """One for a bot. It is safe to share between threads."""

    def __init__(self, folder: str | os.PathLike[str] | None, threads: int) -> None:
        folder = folder or os.environ.get("GISTBOT_RANKER")
        self._folder = Path(folder).expanduser() if folder else None
        self._threads, self._lock = threads, threading.Lock()
        self._ranker: Ranker | None = None
        self._failed = -math.inf

    def get(self, notes: list[str]) -> Ranker | None:
        """None without a network. The first time, `notes` is told how to get it."""
        with self._lock:
            if self._ranker is None and time.monotonic() > self._failed + RETRY:
                try:
                    self._ranker = self.load()
                except ConnectionError:
                    notes += [MISSING] * (self._failed < 0)
                    self._failed = time.monotonic()
            return self._ranker

    def load(self) -> Ranker:
        from huggingface_hub.constants import HF_ASSETS_CACHE

        vocabulary, cached = self._checked(VOCABULARY), Path(HF_ASSETS_CACHE, "gistbot", GRAPH)
        if cached.is_file():
            return Ranker(cached, vocabulary, self._threads)

        from bot.answering.ranker.graph import build

        graph = build(self._checked(WEIGHTS))
        with contextlib.suppress(OSError):  # with a cache that is read-only, it is built each time
            cached.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(cached, graph)
        return Ranker(graph, vocabulary, self._threads)

    def _checked(self, name: str) -> Path:
        path = self._folder / name if self._folder else _download(name)
        if not path.is_file():
            raise CheckpointError(f"{path} is missing. Put {name} of {REPOSITORY} there.")
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != HASHES[name]:
                raise CheckpointError(
                    f"{path} is damaged, or is not {name} of {REPOSITORY}. Get it again."
                )
        return path


def _download(name: str) -> Path:
    """With a commit for its revision, the Hub's client asks nothing about a file that it has."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION, token=False))
    except Exception as error:  # the Hub's client raises its own, httpx's and the system's errors
        raise ConnectionError(f"{REPOSITORY} could not be downloaded.") from error
