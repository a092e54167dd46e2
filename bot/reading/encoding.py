"""Bytes to text, for documents and for files of rows alike."""

import bz2
import contextlib
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from bot.errors import FileError

ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "gb18030", "cp932", "cp949"),
]
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
SAMPLE = 16_000_000  # bytes of a stream from which its encoding is told


def decode(data: bytes, label: str | None = None) -> str:
    """`label` is the charset that a mail or a page declares, and means what it does to a browser.

    A byte that the encoding lacks becomes U+FFFD.
    """
    import webencodings

    if label and (declared := webencodings.lookup(label)):
        return webencodings.decode(data, declared)[0]
    return data.decode(encoding_of(data), "replace")


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        raise FileError("It is neither text nor a kind of file that gistbot reads.")
    return "utf-8" if found == "ascii" else found


@contextlib.contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Stream a text file, compressed or not. Line ends are kept as they are."""
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            encoding = encoding_of(file.read(SAMPLE))
            file.seek(0)
            yield io.TextIOWrapper(file, encoding, newline="")
    except UnicodeError as error:
        raise FileError(f"{path} mixes encodings. Save it as UTF-8.") from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged"
        raise FileError(f"Cannot read {path}: {reason}.") from error
