"""What opens a mail: its headers, or a line such as "On Monday, Ana wrote:"."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from bot.documents.blocks import Block
from bot.documents.lines import NARROWEST, Line
from bot.documents.parsing.stamps import CLOCK, DAY
from bot.english.correspondence import FORWARD, MAIL_FIELDS, WROTE

MOST_HEADERS = 400  # lines
HEADER_NAME = re.compile(r"\**(?P<name>Reply To|[A-Za-z][A-Za-z\d-]{0,40})\** ?:(?:\*+|(?!//))")
ADDRESS = re.compile(r"[\w.+*=-]{1,64}+(?:@| at )[\w-]{1,64}\.[\w.-]{1,99}")
NAME_AND_ADDRESS = re.compile(r"\w[^<>:@]{0,60}<[^<> ]+@[^<> ]+>")
COMMENT = re.compile(r">? \((\S.*)\)")
VERB = re.compile(rf"\b(?:{WROTE})\b")
# The last of these in "On Mon, 2 Mar 2026 at 08:14 UTC, Ana wrote:" is followed by the name.
WHEN = re.compile(
    rf"(?:(?:{CLOCK.pattern}|{DAY.pattern}|\b\d{{4}}\b)"
    r"(?: \(?(?:[A-Z]{1,3}T|UTC)\b[+\d:-]*\)?)?(?: Uhr| h\b)?|^On [^,]{1,20},)[\s,)]*"
)
AFTER_NAME = re.compile(r"\s*(?:<|\[mailto:|[(\[]\S+(?:@| at )\S|\S+@| via | \(via )")
ON_BEHALF = re.compile(r"(?i)\bon\s+behalf\s+of\b[\s*]*")


@dataclass
class Head:
    # "mail" stands above a mail of its own, "quotation" only above a quoted one, and "either"
    # is Outlook's, which it prints above both.
    form: Literal["mail", "either", "quotation", "attribution"]
    blocks: list[Block] = field(default_factory=list)
    stop: int = 0  # the number of the line after it
    sender: Line | None = None  # with the address
    date: str = ""
    subject: str = ""


def head_at(lines: list[Line], at: int) -> Head | None:
    """`lines` are without their marks of quotation."""
    text = lines[at].text
    if len(text) > 80 or not FORWARD.match(text):
        if ":" not in text and "@" not in text:
            return None
        return _headers(lines, at) or _attribution(lines, at) or _webmail(lines, at)
    head = _headers(lines, _filled(lines, at + 1)) or Head("quotation", stop=at + 1)
    head.form = "quotation"
    head.blocks.insert(0, Block("paragraph", [lines[at]], furniture=True))
    return head if head.sender or "end" not in text.lower() else None


def display_name(sender: Line) -> Line | None:
    """The name without the address, or the address if that is all."""
    if address := ADDRESS.match(sender.text, int(sender.text[:1] in "<\"'")):
        comment = COMMENT.match(sender.text, address.end())
        return sender.cut(*(comment.span(1) if comment else address.span()))
    end = AFTER_NAME.search(sender.text[:200])
    name = sender.cut(0, end.start() if end else 200)
    marks = "\"'*,<> "
    name = name.cut(len(name.text) - len(name.text.lstrip(marks)), len(name.text.rstrip(marks)))
    return name if name.text else None


def _headers(lines: list[Line], at: int) -> Head | None:
    """Two or more, and one of them names the sender."""
    if (name := _field(lines, at)) not in MAIL_FIELDS:
        return None
    if name != "from" and at and name in (_field(lines, at - 1), _field(lines, max(at - 2, 0))):
        return None  # these were tried from their first line
    blocks: list[Block] = []
    values: dict[str, Block] = {}
    stop = at
    while stop < min(len(lines), at + MOST_HEADERS):
        # A page or a Word file has each header as a paragraph, so blank lines may part them.
        spaced = not lines[stop].text and not {"from", "subject"} <= values.keys()
        following = _filled(lines, stop) if spaced else stop
        name = _field(lines, following)
        if name in values and name not in ("to", "cc", "bcc") and name in MAIL_FIELDS:
            break
        if name in MAIL_FIELDS or (name and not spaced and _is_amid_headers(lines, stop)):
            line, found = lines[following], HEADER_NAME.match(lines[following].text)
            assert found
            words, label = line.cut(found.end()), line.cut(*found.span("name"))
            blocks.append(Block("header", [words] if words.text else [], label=label))
            values.setdefault(name, blocks[-1])
        elif lines[stop].text and _is_folded(lines, stop, lines[at].indent, blocks[-1]):
            blocks[-1].lines.append(lines[stop])
        else:
            break
        stop = following + 1
    text = {name: block.text for name, block in values.items()}
    date = text.get("sent") or text.get("date", "")
    # "From: Oslo", "To: Bergen" and a date are a journey.
    is_mail = text.keys() & {"subject", "sent", "cc"} or ADDRESS.search(text.get("from", ""))
    if not text.get("from") or len(text) < 2 or not (is_mail or "@" in text.get("to", "")):
        return None
    behalf = ON_BEHALF.search(text["from"])
    sender = _part(values["from"].lines, behalf.end() if behalf else 0, len(text["from"]))
    for block in blocks:
        block.furniture = True
    form: Literal["either", "mail"] = "either" if "sent" in text else "mail"
    filled = [block for block in blocks if block.lines]
    return Head(form, filled, stop, sender, date, text.get("subject", ""))


def _field(lines: list[Line], at: int) -> str:
    found = at < len(lines) and HEADER_NAME.match(lines[at].text)
    return found["name"].lower().replace(" ", "-") if found else ""


def _filled(lines: list[Line], at: int) -> int:
    """The first line from here that is not blank, if it is near."""
    return next((i for i in range(at, min(at + 4, len(lines))) if lines[i].text), at)


def _is_amid_headers(lines: list[Line], at: int) -> bool:
    """Whether a field of an unknown name is one, and not "Note: ..." at the top of the body."""
    following = (_field(lines, i) for i in range(at, at + 3))
    return any("-" in name or name in MAIL_FIELDS for name in following)


def _is_folded(lines: list[Line], at: int, margin: int, header: Block) -> bool:
    """A header's further line is indented, unless a mail program wrapped it as it quoted it."""
    if lines[at].indent > margin:
        return True
    following = [line.text for line in lines[at + 1 : at + 6]]
    ahead = range(at + 1, at + 1 + [*following, ""].index(""))
    if any(_field(lines, i) in MAIL_FIELDS - {"from"} for i in ahead):
        return True
    is_full = len(lines[at - 1].text) > NARROWEST and not ahead and not lines[at].text[0].isupper()
    return is_full or (header.text[-1:] in (",", ";") and "@" in lines[at].text)


def _attribution(lines: list[Line], at: int) -> Head | None:
    """It may be wrapped over three lines."""
    parts = list(takewhile(lambda line: 0 < len(line.text) < 250, lines[at : at + 3]))
    ends = [number for number, line in enumerate(parts) if line.text.endswith(":")]
    if not ends:
        return None
    parts = parts[: ends[0] + 1]
    text = " ".join(line.text for line in parts)
    verb, timed = VERB.search(text), CLOCK.search(parts[0].text[:60])
    if (parts[1:] and not timed) or len(CLOCK.findall(text)) > 1:
        return None
    if not verb and not (timed and text.endswith(">:")):
        return None
    end = verb.start() if verb else len(text) - 1
    address = text.find("<") % len(text)
    start = max((when.end() for when in WHEN.finditer(text, 0, min(end, address))), default=0)
    if verb and start == end:  # "Am 2.3.2026 um 08:14 schrieb Ana:"
        start, end = verb.end() + 1, len(text) - 1
    if len(text[start : min(end, address)].split()) > (12 if start else 4):
        return None
    if behalf := ON_BEHALF.search(text, start, end):
        start = behalf.end()
    block = Block("paragraph", parts, furniture=True)
    return Head("attribution", [block], at + len(parts), _part(parts, start, end), text)


def _part(lines: list[Line], start: int, end: int) -> Line | None:
    """A stretch of the lines joined by spaces, as far as the line that it starts on has it."""
    for line in lines:
        if start < len(line.text):
            return line.cut(max(start, 0), end)
        start, end = start - len(line.text) - 1, end - len(line.text) - 1
    return None


def _webmail(lines: list[Line], at: int) -> Head | None:
    """As a browser copies it: a name and an address, then the time and "to me" in any order."""
    if not (found := NAME_AND_ADDRESS.match(lines[at].text)):
        return None
    stop, addressed, date = at + 1, False, lines[at].text[found.end() :]
    for number in range(at + 1, min(at + 8, len(lines))):
        text = lines[number].text
        if len(text) < 60 and CLOCK.search(text) and not date:
            stop, date = number + 1, text
        elif _field(lines, number) in MAIL_FIELDS - {"from"} or text.startswith("to "):
            stop, addressed = number + 1, True
        elif text:
            break
    if not addressed or len(date) > 60 or not CLOCK.search(date):
        return None
    blocks = [Block("header", [line], furniture=True) for line in lines[at:stop] if line.text]
    return Head("mail", blocks, stop, lines[at].cut(0, found.end()), date)
