"""A file's text. Each reader is imported when it is called, to keep start-up short."""

import importlib
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from bot.documents.boxes import Paged
from bot.documents.document import Document
from bot.errors import FileError, GistbotError, TextError
from bot.reading.kinds import format_of
from bot.reading.limits import MAX_FILE_BYTES, check_size

T = TypeVar("T")


def read(path: str | os.PathLike[str]) -> str:
    """A file's text: plain text as it is, and any other format as Markdown.

    A form feed stands between pages, and a paragraph "[Not read: ...]" for what was left out.
    """
    return read_bytes(bytes_of(path), Path(path).name)


def bytes_of(path: str | os.PathLike[str]) -> bytes:
    """Of a file that is too large, only enough to tell that it is."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_bytes(data: bytes, name: str) -> str:
    """The same for a file's contents. `name` helps to tell its kind, and stands in messages."""
    return drain(_reading(data, name, boxes=False))[0]


def read_document(data: bytes, name: str, boxes: bool = False) -> Generator[float, None, Document]:
    """Yields the share that is done, so that a caller can show it, and stops when it is closed.

    With `boxes`, the document of a PDF or a picture knows where its words stand.
    """
    yield 0.0
    text, places = yield from _reading(data, name, boxes)
    with blaming(name):
        return Document(text, name, places)


def drain(steps: Generator[float, None, T], report: Callable[[float], object] | None = None) -> T:
    """The result of a reading. `report` is told each share that is done."""
    with closing(steps):
        try:
            while True:
                share = next(steps)
                if report:
                    report(share)
        except StopIteration as end:
            return end.value


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Whatever goes wrong inside is told as a fault of this file."""
    try:
        yield
    except GistbotError as error:
        raise type(error)(f"{name}: {error}") from error
    except (ImportError, MemoryError):
        raise  # no fault of the file's
    except Exception as error:  # each parser has its own errors, and lets its parts' through
        raise FileError(f"{name} is damaged. Save or download it again.") from error


def _reading(data: bytes, name: str, boxes: bool) -> Generator[float, None, Paged]:
    if len(data) > MAX_FILE_BYTES:
        raise FileError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    text, places = "", None
    if data:
        with blaming(name):
            kind = format_of(data, Path(name).suffix.lower())
            reader = importlib.import_module(f"bot.reading.{kind}")
            if kind in ("pdf", "image"):
                text, places = yield from reader.read_pages(data, boxes)
            else:
                text = reader.read(data)
            check_size(text)
    if not text.strip():
        raise TextError(f"{name} holds no text.")
    return text, places
