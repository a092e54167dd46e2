"""Get the ranker on first need: from a folder, the cache or the Hugging Face hub.

The download is the only outside contact, and it carries no text of the user's.
"""

import contextlib
import errno
import hashlib
import math
import os
import shutil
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
ROOM = 100_000_000  # bytes that the download needs
UNWRITABLE = {errno.EACCES, errno.EDQUOT, errno.ENOSPC, errno.ENOTDIR, errno.EPERM, errno.EROFS}
MISSING = "The passage ranker is missing, so answers go by matching words alone."


class DownloadError(CheckpointError):
    """Answers can do without the ranker, so only `gistbot fetch` fails on this."""


class RankerSource:
    """One for a bot. It is safe to share between threads."""

    def __init__(self, folder: str | os.PathLike[str] | None, threads: int) -> None:
        folder = folder or os.environ.get("GISTBOT_RANKER")
        self._folder = Path(folder).expanduser() if folder else None
        self._threads, self._lock = threads, threading.Lock()
        self._ranker: Ranker | None = None
        self._failed, self._cause = -math.inf, ""

    def get(self, notes: list[str]) -> Ranker | None:
        """None if it cannot be downloaded, and then `notes` is told how to get it."""
        with self._lock:
            if self._ranker is None and time.monotonic() > self._failed + RETRY:
                try:
                    self._ranker = self.load()
                except DownloadError as error:
                    self._failed, self._cause = time.monotonic(), str(error)
            if self._ranker is None:
                notes.append(f"{MISSING} {self._cause}")
            return self._ranker

    def load(self) -> Ranker:
        from huggingface_hub.constants import HF_ASSETS_CACHE

        vocabulary, cached = self._checked(VOCABULARY), Path(HF_ASSETS_CACHE, "gistbot", GRAPH)
        # The graph's bytes vary with the version of onnx, so their hash is kept beside them.
        checksum = cached.with_suffix(".sha256")
        with contextlib.suppress(OSError):
            if _digest(cached).encode() == checksum.read_bytes():
                return Ranker(cached, vocabulary, self._threads)

        from bot.answering.ranker.graph import build

        graph = build(self._checked(WEIGHTS))
        with contextlib.suppress(OSError):  # with a cache that is read-only, it is built each time
            cached.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(cached, graph)
            write_atomically(checksum, hashlib.sha256(graph).hexdigest().encode())
        return Ranker(graph, vocabulary, self._threads)

    def _checked(self, name: str) -> Path:
        if not self._folder:
            return _download(name)
        if not (path := self._folder / name).is_file():
            raise CheckpointError(f"{path} is missing. Put {name} of {REPOSITORY} there.")
        if _digest(path) != HASHES[name]:
            raise CheckpointError(
                f"{path} is damaged, or is not {name} of {REPOSITORY}. Get it again."
            )
        return path


def _download(name: str) -> Path:
    """With a commit for its revision, the Hub's client asks nothing about a file that it has."""
    from huggingface_hub import hf_hub_download

    for again in False, True:
        try:
            found = hf_hub_download(
                REPOSITORY, name, revision=REVISION, token=False, force_download=again
            )
            if _digest(Path(found)) == HASHES[name]:
                return Path(found)
        except Exception as error:  # the Hub's client raises its own, httpx's and the system's
            raise DownloadError(_advice(error)) from error
    raise DownloadError(_advice(None))


def _advice(error: Exception | None) -> str:
    """It names no path, since a server's visitors see it."""
    from huggingface_hub.constants import HF_HUB_CACHE

    reason = None
    if isinstance(error, OSError) and error.errno in UNWRITABLE:
        reason = error.strerror
    with contextlib.suppress(OSError):  # the Xet downloader's errors carry no errno
        if not reason and shutil.disk_usage(HF_HUB_CACHE).free < ROOM:
            reason = os.strerror(errno.ENOSPC)
    if reason:
        return (
            f"The Hugging Face cache cannot be written: {reason}. Mend that or set HF_HOME to "
            "another folder, and run `gistbot fetch`."
        )
    return (
        "The download failed. Run `gistbot fetch` with a network and HF_HUB_OFFLINE unset, or "
        "name the ranker's folder in GISTBOT_RANKER."
    )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
