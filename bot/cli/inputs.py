"""The files and folders that a command names, read with progress on a terminal."""

import os
import stat
import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from bot import Document, FileError
from bot.cli.common import inert, tell
from bot.reading.files import bytes_of, drain, read_document
from bot.reading.folders import Entry, files_in, is_folder, read_entries
from bot.reading.limits import MAX_FILE_BYTES

DELAY = 1.0  # seconds before progress is shown
BAR = "{desc} {percentage:3.0f}%|{bar}|"


def entries(paths: Iterable[str]) -> list[Entry]:
    """Each file, and all that each folder holds. The command's own output is never its input."""
    found = []
    for path in paths:
        held = list(files_in(Path(path))) if is_folder(path) else [Entry(path)]
        found += held or [Entry(path, f"{path} holds no files.")]
    outputs = [entry for entry in found if _is_output(entry.path)]
    for entry in outputs:
        tell(f"Left out: {entry.path} is where this command writes.")
    if outputs and outputs == found:
        raise FileError("There is nothing else to read.")
    return [entry for entry in found if entry not in outputs]


def _is_output(path: str) -> bool:
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        streams = (os.fstat(stream.fileno()) for stream in (sys.stdout, sys.stderr))
        return stat.S_ISREG(status.st_mode) and any(os.path.samestat(status, s) for s in streams)
    return False


def has_rows(path: str) -> bool:
    return path.lower().endswith(".jsonl")


def steps_of(path: str) -> Generator[float, None, Document]:
    if path == "-":
        return read_document(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input")
    return read_document(bytes_of(path), path)


def read_all(paths: Sequence[str]) -> tuple[list[Document], list[str]]:
    """A file that is named must be read. What a folder holds that cannot be gets a note."""
    found = entries(paths)
    with tqdm(total=1, bar_format=BAR, delay=DELAY, miniters=0, disable=None, leave=False) as bar:

        def read(path: str) -> Generator[float, None, Document]:
            bar.set_description_str(inert(path), refresh=False)
            return steps_of(path)

        return drain(read_entries(found, read, paths), lambda share: bar.update(share - bar.n))
