"""A file's text. Each reader imports its library when it is called, to keep start-up short."""

import io
import os
import re
import threading
import warnings
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bot.documents.encoding import encoding_of
from bot.documents.limits import MAX_FILE_BYTES, MAX_TAGS, MAX_XML_BYTES, check_length, check_size
from bot.documents.markup import HIDDEN
from bot.errors import FileError, GistbotError, TextError

KINDS = "text, Markdown, HTML, PDF, DOCX or .eml"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapper of a password-protected .docx
_PDFIUM = threading.Lock()  # PDFium is not thread-safe

# trafilatura looks for proxy support when it is imported. Nothing here downloads.
warnings.filterwarnings("ignore", module="urllib3.contrib.socks")


def read(path: str | os.PathLike[str]) -> str:
    """The text of a text, Markdown, HTML, PDF, DOCX or .eml file."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return read_bytes(data, Path(path).name)


def read_bytes(data: bytes, name: str) -> str:
    """The same for a file's contents. `name` gives its kind, and stands in messages."""
    if len(data) > MAX_FILE_BYTES:
        raise FileError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    try:
        text = check_size(_reader(data, Path(name).suffix.lower())(data) if data else "")
    except GistbotError as error:
        raise type(error)(f"{name}: {error}") from error
    except Exception as error:  # each parser has its own errors, and lets its parts' through
        raise FileError(f"{name} is damaged. Save or download it again.") from error
    if not text.strip():
        raise TextError(f"{name} holds no text.")
    return text


def _reader(data: bytes, suffix: str) -> Callable[[bytes], str]:
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        return _pdf
    if data.startswith(OLD_OFFICE):
        raise FileError("It is locked, or in an old Office format. Save it as an unlocked DOCX.")
    if data.startswith(b"PK\x03\x04") or suffix == ".docx":
        return _docx
    if data.startswith(b"{\\rtf"):
        raise FileError(f"RTF is not read. Save it as {KINDS}.")
    if suffix in (".html", ".htm", ".xhtml") or re.match(rb"(?i)\W*<(!doctype )?html", data[:99]):
        return lambda data: _article(_text(data))
    return _mail if suffix == ".eml" else _plain


def _text(data: bytes) -> str:
    return data.decode(encoding_of(data))


def _plain(data: bytes) -> str:
    if len(data) > (opening := 100_000):
        encoding_of(data[:opening])  # a large file of an unknown kind is named as that
    check_length(len(data) // 4)  # no character takes more bytes
    return _text(data)


def _article(html: str) -> str:
    import trafilatura

    check_size(
        re.sub(r"<[^<>]*>", " ", HIDDEN.sub("", html)).replace("  ", "")
    )  # before the slow part
    page = html if "<html" in html.lower() else f"<html><body>{html}</body></html>"
    return trafilatura.extract(page, include_comments=False) or ""


def _pdf(data: bytes) -> str:
    import pypdfium2

    pages: list[str] = []
    size = written = 0
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            for page in pdf:
                # PDFium joins a word that a line's end broke, and marks the place with U+FFFE.
                text = page.get_textpage().get_text_range().replace("\r\n", "\n")
                pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                written += (has_words := any(map(str.isalpha, text)))
                if not has_words and next(pictures, None):
                    text = f"(Page {len(pages) + 1} is a picture, and was not read.)"
                pages.append(text.replace("\ufffe", "-\n"))
                page.close()
                check_length(size := size + len(text))
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise FileError("It is locked with a password. Save an unlocked copy.") from error
        raise
    # A scan often has a typed cover or page numbers, which must not pass for the whole file.
    if written * 2 < len(pages):
        raise FileError("Its pages are scans, with no text to read. Run OCR on it first.")
    return "\n\f".join(pages)


def _docx(data: bytes) -> str:
    import docx

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not any(name.startswith("word/") for name in archive.namelist()):
            raise FileError(f"It is not {KINDS}. Save it as one of those.")
        if sum(entry.file_size for entry in archive.infolist()) > MAX_XML_BYTES:
            raise FileError(f"It unpacks to over {MAX_XML_BYTES // 10**6} MB. Split it.")
        # Parsing takes memory by the element, and reading takes time by the paragraph.
        if sum(archive.read(n).count(b"<") for n in archive.namelist() if ".xml" in n) > MAX_TAGS:
            raise FileError(f"It unpacks to over {MAX_TAGS:,} XML tags. Split it.")
    body = docx.Document(io.BytesIO(data)).element.body
    check_size(body.xpath("string()"))
    return "\n".join(_word_lines(body)).strip()


def _word_lines(parent: Any) -> Iterator[str]:
    """Paragraphs and tables in order. `paragraph.text` would miss tracked insertions and fields."""
    for child in parent:
        tag = child.tag.rpartition("}")[2]
        if tag == "p":
            runs = child.xpath(
                ".//w:r[not(ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"
            )
            listed = child.xpath("w:pPr[w:numPr or w:pStyle[starts-with(@w:val, 'List')]]")
            text = "".join(run.text for run in runs)
            yield f"- {text}" if listed and text else f"{text}\n"
        elif tag == "tbl":
            for row in child.tr_lst:
                cells = (" ".join(" ".join(_word_lines(cell)).split()) for cell in row.tc_lst)
                yield f"| {' | '.join(cells)} |"
            yield ""
        elif tag in ("sdt", "sdtContent"):
            yield from _word_lines(child)


def _mail(data: bytes) -> str:
    import email.policy

    mail: Any = email.message_from_bytes(data, policy=email.policy.default)
    lines = [f"{key}: {mail[key]}" for key in ("From", "To", "Cc", "Subject", "Date") if mail[key]]
    if names := [name for part in mail.iter_attachments() if (name := part.get_filename())]:
        lines.append(f"Attachments (not read): {', '.join(names)}")
    if (body := mail.get_body(("plain", "html"))) is None:
        raise FileError("The message has no text of its own. Save its attachment and open that.")
    text = (
        body.get_content() if body.get_content_charset() else _text(body.get_payload(decode=True))
    )
    text = _article(text) if body.get_content_subtype() == "html" else text
    return "\n".join([*lines, "", text.replace("\r\n", "\n")])
