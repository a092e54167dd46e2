"""An e-mail: its headers, its text, and the messages that it forwards."""

import email
import email.policy
import re
from collections.abc import Iterator
from typing import Any

from bot.documents.marks import NOT_READ
from bot.reading import markdown, plain
from bot.reading.encoding import decode
from bot.reading.limits import check_length

SHOWN_HEADERS = ("From", "To", "Cc", "Subject", "Date")
NEXT_MESSAGE = "---"
SIGNATURE_MARK = "-- "
# A relay may add it. It would hide a soft line break, or the name of a part's encoding.
PADDING = re.compile(rb"(?<![ \t])[ \t]++(?=\r?\n)")
FLOWED = re.compile(rb'(?i)format="?flowed')  # there a space at the end of a line has a meaning


def read(data: bytes) -> str:
    return markdown.join(blocks(parse(data)))


def parse(data: bytes) -> Any:
    if b"\0" in data[:8] or data.startswith(b"\xef\xbb\xbf"):  # saved again by a text editor
        data = plain.read(data).encode()
    if b"\n" not in data:  # its lines end in CR alone
        data = data.replace(b"\r", b"\n")
    if not FLOWED.search(data):
        data = PADDING.sub(b"", data)
    return email.message_from_bytes(data.lstrip(), policy=email.policy.default)


def blocks(message: Any) -> list[str]:
    headers = (f"{key}: {value}" for key in SHOWN_HEADERS if (value := _header(message, key)))
    forwarded: list[Any] = []
    found = ["\n".join(headers), *_body(message, forwarded)]
    for inner in forwarded:
        found += [NEXT_MESSAGE, *blocks(inner)]
    return found


def text_of(part: Any) -> str:
    data = part.get_payload(decode=True) or b""
    label = part.get_content_charset()
    if label == "us-ascii":  # what mailers write when they did not look
        label = None
    if part.get_content_subtype() == "html":
        from bot.reading import html

        return html.source(data, label)
    check_length(len(data) // 4)
    return decode(data, label)


def _header(message: Any, key: str) -> str:
    """Read as free text, since parsing it as an address or a date would reword or reject it."""
    values = (value for name, value in message.raw_items() if name.lower() == key.lower())
    raw = decode(", ".join(values).encode("ascii", "surrogateescape"))
    # A byte that iso-8859-1 leaves to control codes is meant as in Windows-1252.
    raw = raw.replace("=?iso-8859-1?", "=?cp1252?").replace("=?ISO-8859-1?", "=?cp1252?")
    return markdown.line(str(email.policy.default.header_factory("Subject", markdown.line(raw))))


def _body(part: Any, forwarded: list[Any]) -> Iterator[str]:
    kind = part.get_content_type()
    if kind in ("message/rfc822", "message/global") and part.is_multipart():
        forwarded += part.get_payload()
    elif kind == "multipart/alternative" and part.is_multipart():
        yield from _fullest(part.get_payload(), forwarded)
    elif kind.startswith("multipart/") and part.is_multipart():
        for inner in part.get_payload():
            yield from _body(inner, forwarded)
    elif part.is_attachment() or not kind.startswith(("text/plain", "text/html", "multipart/")):
        if not kind.endswith("-signature"):
            name = part.get_filename() or f"of type {kind}"
            yield markdown.not_read(f"the attachment {name}")
    elif kind == "text/html":
        from bot.reading import html

        yield from markdown.outlined(html.blocks(text_of(part)))
    else:
        text = text_of(part).replace("\r\n", "\n")
        if str(part.get_param("format")).lower() == "flowed":
            text = _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
        yield text.strip("\n").rstrip()


def _unflowed(text: str, added_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    parts: list[str] = []
    open_marks = None  # of the line before, if it goes on
    for line in text.split("\n"):
        marks = line[: len(line) - len(line.lstrip(">"))]
        words = line[len(marks) :].removeprefix(" ")
        if marks != open_marks or words in ("", SIGNATURE_MARK) or words[0] == ">":
            parts.append(f"\n{marks} " if marks else "\n")
        goes_on = words.endswith(" ") and words.strip() and words != SIGNATURE_MARK
        open_marks = marks if goes_on else None
        parts.append(words[:-1] if added_space and goes_on else words)
    return "\n".join(line.rstrip() for line in "".join(parts).split("\n"))


def _fullest(forms: list[Any], forwarded: list[Any]) -> list[str]:
    """The first form of a text, unless it is a stub such as "View this mail in a browser"."""
    written = [list(_body(form, forwarded)) for form in forms]
    notes = [block for form in written for block in form if block.startswith(NOT_READ)]
    words = [sum(len(b.split()) for b in form if b not in notes) for form in written]
    best = next(form for form, n in zip(written, words, strict=True) if 2 * n >= max(words))
    return best + [note for note in notes if note not in best]
