"""Bytes to text, for documents and for files of rows alike."""

import bz2
import codecs
import contextlib
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from bot.errors import FileError

ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "gb18030", "cp932", "cp949"),
]
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
LETTER_RUN = re.compile(rb"[A-Za-z\x80-\xff]{3,}")
PRICE = re.compile(rb"[\xa3\xa5](?<![\w\x80-\xff].)\d")
LEAST_CONFIDENCE = 0.02
STRAY = "gistbot-stray"  # the name of a codec's error handler
SAMPLE_BYTES = 16_000_000  # bytes of a stream from which its encoding is told


def decode(data: bytes, label: str | None = None) -> str:
    """`label` is the charset that a mail or a page declares, and means what it does to a browser.

    A stray byte in UTF-8 is read as Windows-1252. One that another encoding lacks becomes U+FFFD.
    """
    import webencodings

    if label and (declared := webencodings.lookup(label)):
        return webencodings.decode(data, declared, _errors(declared.name))[0]
    return data.decode(encoding := encoding_of(data), _errors(encoding))


def encoding_of(data: bytes) -> str:
    found, _ = _detect(data)
    if found is None:
        raise FileError("It is neither text nor a kind of file that gistbot reads.")
    if found == "ascii" or (not found.lower().startswith("utf") and _is_mostly_utf8(data)):
        return "utf-8"
    if found in ("Windows-1250", "Windows-1251"):
        # These have letters where Windows-1252 has £, ¥ and ½. Only words can tell them from it.
        words = (word for word in LETTER_RUN.findall(data) if not word.isascii())
        named, confidence = _detect(b" ".join(words))
        is_sure = named == found and confidence > LEAST_CONFIDENCE and not PRICE.search(data)
        return found if is_sure else "cp1252"
    return found


def _detect(data: bytes) -> tuple[str | None, float]:
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
    return found["encoding"], found["confidence"]


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode(errors="ignore")
    strays = len(data) - len(text.encode())
    return len(text) - len(text.encode("ascii", "ignore")) >= strays


def _errors(encoding: str) -> str:
    return STRAY if encoding.lower().startswith("utf-8") else "replace"


def _stray(error: Any) -> tuple[str, int]:
    cut_short = error.end == len(error.object) and error.end - error.start > 1
    stray = error.object[error.start : error.end].decode("cp1252", "replace")
    return "\ufffd" if cut_short else stray, error.end


codecs.register_error(STRAY, _stray)


@contextlib.contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Stream a text file, compressed or not. Line ends are kept as they are."""
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            encoding = encoding_of(file.read(SAMPLE_BYTES))
            file.seek(0)
            yield io.TextIOWrapper(file, encoding, newline="")
    except UnicodeError as error:
        raise FileError(f"{path} mixes encodings. Save it as UTF-8.") from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged"
        raise FileError(f"Cannot read {path}: {reason}.") from error
