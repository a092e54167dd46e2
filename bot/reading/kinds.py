"""Which reader a file needs. Its contents decide where they can, and else its name."""

import io
import re

from bot.errors import FileError
from bot.reading.limits import LOCKED

ADVICE = "Save it as PDF, DOCX, HTML or plain text."
ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapper of a file that Office locked with a password
PICTURES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
OPENING_BYTES = 8192

# From the names that anydoc gives to the readers' own.
PACKAGED = {
    **{"docx": "docx", "pptx": "pptx", "odt": "odt", "epub": "epub"},
    **{"xlsx": "sheets", "ods": "sheets"},
}
REFUSED = {
    "doc": "an old Word file (DOC)",
    "ppt": "an old PowerPoint file (PPT)",
    "odp": "an OpenDocument presentation (ODP)",
}
BY_SUFFIX = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".mhtml", ".mht"], "mhtml"),
    **dict.fromkeys([".csv", ".tsv"], "delimited"),
    **{".eml": "mail", ".mbox": "mbox", ".srt": "captions", ".vtt": "captions"},
}
BY_OPENING = {
    "html": rb"(?is)\W*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype )?html",
    "captions": rb"\W*WEBVTT",
    "mhtml": rb"(?is)(?=From: <Saved by|MIME-Version:).*?Content-Type: multipart/related",
    "mbox": rb"From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d.*\n[\w-]+: ",
    "mail": rb"(?i)(?:(?:[\w-]+:|[ \t]).*\n)*MIME-Version: *1",
}
BINARY_SUFFIXES = {".pdf", ".docx", ".docm", ".pptx", ".xlsx", ".odt", ".ods", ".epub"}
# Made of characters, but their markup would pass for their wording.
MARKUP_FORMATS = {
    **{".xml": "XML", ".svg": "SVG", ".json": "JSON", ".jsonl": "JSON Lines"},
    **{".ps": "PostScript", ".eps": "PostScript", ".tex": "TeX", ".ipynb": "Jupyter notebook"},
    **{".ics": "iCalendar", ".vcf": "vCard", ".ass": "SubStation", ".ssa": "SubStation"},
}
MARKUP_OPENINGS = {b"<?xml": ".xml", b"<svg": ".svg", b"%!PS": ".ps", b"BEGIN:VCALENDAR": ".ics"}


def format_of(data: bytes, suffix: str) -> str:
    """The name of the module that reads the file. Raises `FileError` where there is none."""
    opening = data[:OPENING_BYTES]
    if opening.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in opening):
        return "pdf"
    if opening.startswith((ZIP, OLD_OFFICE)):
        return _packaged(data, suffix)
    if opening.startswith(b"{\\rtf"):
        return "rtf"
    if opening.startswith(PICTURES):
        return "image"
    _refuse_binary(opening)
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    for name, pattern in BY_OPENING.items():
        if suffix != ".md" and re.match(pattern, opening):
            return name
    if suffix in BINARY_SUFFIXES:
        kind = suffix[1:].upper()
        raise FileError(f"It is damaged, or no {kind} file. Save or download it again.")
    shown = next((s for mark, s in MARKUP_OPENINGS.items() if opening.startswith(mark)), None)
    if markup := MARKUP_FORMATS.get(suffix) or MARKUP_FORMATS.get(shown or ""):
        raise _refusal(f"in {markup} format")
    return "plain"


def _packaged(data: bytes, suffix: str) -> str:
    import anydoc

    from bot.reading.package import Package

    if data.startswith(ZIP):
        Package(data)  # a bomb or a broken archive stops here
    elif _is_outlook(data):
        return "outlook"
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise FileError(LOCKED)
    if (kind := anydoc.format_from_bytes(data) or "") in PACKAGED:
        return PACKAGED[kind]
    if kind in REFUSED:
        raise _refusal(REFUSED[kind])
    if data.startswith(ZIP) and suffix not in {"", ".zip", *BINARY_SUFFIXES}:
        raise _refusal(f"in {suffix[1:].upper()} format")
    if data.startswith(ZIP):
        raise FileError("It is a ZIP archive, and no document. Unpack it and open what it holds.")
    raise _refusal("in an old Office format")


def _is_outlook(data: bytes) -> bool:
    """A workbook may have a mail in it, and a mail a workbook, so only the top level tells."""
    if "__substg1.0_".encode("utf-16-le") not in data:
        return False
    import olefile

    with olefile.OleFileIO(io.BytesIO(data)) as file:
        return file.exists("__properties_version1.0")


def _refuse_binary(opening: bytes) -> None:
    if b"\0" not in opening:  # a signature such as "BM" may also start a sentence
        return
    import filetype

    if kind := filetype.guess(opening):
        raise _refusal(f"in {kind.extension.upper()} format ({kind.mime})")


def _refusal(kind: str) -> FileError:
    return FileError(f"It is {kind}, which is not read. {ADVICE}")
