"""The files in a folder, and the reason for each thing in it that is passed over."""

import os
from collections.abc import Callable, Container, Generator, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from bot.documents.document import Document
from bot.errors import FileError, TextError
from bot.reading.limits import MAX_CHARACTERS

Step = TypeVar("Step")
MOST_NAMED = 10  # in one error


class Entry(NamedTuple):
    path: str
    trouble: str | None = None  # why it cannot be read, as a sentence that names it


def is_folder(path: str | Path) -> bool:
    """`Path.is_dir` raises where the parent cannot be entered."""
    return os.path.isdir(path)  # noqa: PTH112


def files_in(folder: Path) -> Iterator[Entry]:
    """In order of their names, at any depth, without hidden ones."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        yield Entry(str(folder), f"Cannot open the folder {folder}: {error.strerror}.")
        return
    for path in paths:
        try:
            if path.is_dir() and not path.is_symlink():
                yield from files_in(path)
            else:
                yield Entry(str(path), _trouble(path))
        except OSError as error:
            yield Entry(str(path), f"Cannot read {path}: {error.strerror}.")


def _trouble(path: Path) -> str | None:
    if path.is_file():
        return None
    if path.is_dir():
        return f"{path} is a link to a folder, which is not followed. Name that folder itself."
    if not path.exists():
        return f"{path} is a link that leads nowhere."
    return f"{path} is a pipe, a socket or a device, and no file."


def read_entries(
    entries: Iterable[Entry],
    read: Callable[[str], Generator[Step, None, Document]],
    required: Container[str] = (),
) -> Generator[Step, None, tuple[list[Document], list[str]]]:
    """The documents for one conversation, and a note for each entry that gave none."""
    documents, notes, characters = [], [], 0
    for path, trouble in entries:
        try:
            if trouble:
                raise FileError(trouble)
            documents.append((yield from read(path)))
        except (FileError, TextError) as error:
            if path in required:
                raise
            notes.append(f"Not read: {error}")
            continue
        characters += len(documents[-1].text)
        if characters > MAX_CHARACTERS:
            raise TextError(f"The files hold over {MAX_CHARACTERS:,} characters. Name fewer.")
    if notes and not documents:
        raise FileError(" ".join(["No file could be read.", *notes[:MOST_NAMED]]))
    return documents, notes
