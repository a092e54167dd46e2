"""How chat programs and scribes mark a turn. Each layout is a guess, which `chats` judges."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bot.documents.lines import Line, outside_code
from bot.documents.parsing.stamps import DATED, STAMP, TIME
from bot.english.cells import WEEKDAYS
from bot.english.correspondence import FIELD_NAMES, NOTICE
from bot.english.terms import STOPWORDS

_NAME = r'[^\s:"<>][^:"<>\t]{0,89}?'
_NICK = r"\**\\?< ?[@+%~&]?(?P<name>[^\s<>/!][^<>=]{0,39}?)\\?>\**:?(?:\s|$)"  # in Markdown too
_BADGE = r"(?::[\w+-]{1,40}:|APP|BOT)"  # Slack's and Discord's, between the name and the time
_MARKS = "*~ \u200e\u202a\u202c\u202f\u2068\u2069"  # bold, WhatsApp's tilde, and marks of direction
LEADING = re.compile(
    rf"\u200e?(?>(?P<bracketed>[\[(]{STAMP}[\])])|(?P<dated>{DATED})|(?P<timed>{TIME}))"
    r"(?: -(?= ))?(?=[\s<])"
)
AFTER_STAMP = {
    "irc": re.compile(rf"\s*{_NICK}"),
    "zoom": re.compile(rf"\s+From\s+(?P<name>{_NAME})(?:\s+[Tt]o\s[^:]{{1,90}})?\s*:(?:\s|$)"),
    "colon": re.compile(rf"\s+(?P<name>{_NAME})\s?:\**(?:\s|$)"),
    "weechat": re.compile(r"(?:\t| {1,20})[@+%~&]?(?P<name>\w[^\s:]{0,39})(?:\t| [|│] )"),
    "above": re.compile(rf"\s+(?P<name>{_NAME})$"),
}
ACTION = re.compile(r"\s+\*\s+(?P<name>\S+)\s")  # IRC's "* ana will do it"
TRAILING = re.compile(
    rf"(?P<name>{_NAME})(?: ?{_BADGE})?(?!(?<=\d)\d)(?P<gap>\s[—–-]\s|,\s|\s\s+|\s?)"
    rf"(?:(?P<bracketed>[\[(]{STAMP}[\])]):?(?:\s|$)|{STAMP}(?::\s|:?$))"
)
ALONE = re.compile(rf"(?:[—–]|{_BADGE})?\s*\[?{STAMP}\]?")
SPEAKER_LABEL = re.compile(
    rf"(?:(?:[-*+•]|\d\d?[.)]) +)?(?:{_NICK.replace('name', 'nick')}"
    r"|(?<= )\[(?P<tag>[^\W\d][\w .'-]{1,30})\] "
    r"|(?P<name>\**[\w+@][^:\"<>\t`=!?;]{0,59}?) ?:(?!//)\**)"
)
TAGS = ("p", "br", "li", "td", "div")  # of HTML, which need not be closed
LEADING_DOTS = re.compile(r"(?:\.\.\.?|…)\s*")  # a scribe's mark for more from the same speaker
HAS_TIME = re.compile(r"\d:\d\d|(?<![\d$£€])[012]?\d\.[0-5]\d(?!\d)")


class Opening(NamedTuple):
    start: int  # its first line
    stop: int  # the line after it
    name: Line | None  # a program's notice has none
    words: Line  # what follows the name on its line

    @property
    def who(self) -> str:
        return self.name.text if self.name else ""


def stamped(lines: list[Line]) -> dict[str, list[Opening]]:
    """For each layout that gives the time of a turn, the turns that the text would have in it."""
    said = (at for at in outside_code(lines) if not lines[at].text.startswith("|"))
    timed = [at for at in said if HAS_TIME.search(lines[at].text, 0, 120)]
    found: dict[str, list[Opening]] = defaultdict(list)
    if len(timed) > 1:
        for search in _leading, _trailing, _stacked:
            for layout, opening in search(lines, timed):
                found[layout].append(opening)
    return found


def labelled(lines: list[Line]) -> Iterator[Opening]:
    """Each line such as "Ana: words", "* AR: words", "* [ana] words" and "<ana> words"."""
    for at in outside_code(lines):
        line = lines[at]
        has_mark = ":" in line.text[:70] or "<" in line.text[:4] or "[" in line.text[:6]
        label = has_mark and SPEAKER_LABEL.match(line.text)
        if not label:
            continue
        name = _name(line, *label.span(label.lastgroup or 0))
        words = line.cut(label.end())
        is_tag = label["nick"] and (not words.text or "</" in words.text or label["nick"] in TAGS)
        if name and not is_tag:
            yield Opening(at, at + 1, name, words)


def is_name(text: str, strictly: bool = False) -> bool:
    """By its capitals. `strictly`, a nickname is one too, and "Ana Ruiz trial" is none."""
    words = text.partition(" (")[0].split()
    if not 0 < len(words) <= 6 or text.endswith(("?", "!", ",")):
        return False
    if strictly:
        return len(words) == 1 or not (words[0].islower() or words[-1].islower())
    return 2 * sum(word[0].islower() for word in words) < len(words)


def is_field(name: str) -> bool:
    """Whether a label names what follows it, as "Next steps" does, and not who said it."""
    if not (words := name.rstrip("0123456789. ").split()):
        return True
    if len(words[0]) > 5 and words[0].lower() in WEEKDAYS:
        return True
    first, last = (
        not FIELD_NAMES.isdisjoint((word.lower(), word.lower().removesuffix("s")))
        for word in (words[0], words[-1])
    )
    if len(words) > 1 and words[-1].islower():  # "For instance", "Due date"
        return last or words[0].lower() in STOPWORDS
    return first and last


def _name(line: Line, start: int, end: int) -> Line | None:
    text = line.text[start:end]
    name = line.cut(end - len(text.lstrip(_MARKS)), start + len(text.rstrip(_MARKS)))
    if name.text.startswith("[") and name.text.endswith("]"):
        name = name.cut(1, -1)
    is_notice = NOTICE.search(name.text) or name.text.count("(") != name.text.count(")")
    return name if name.text and not is_notice else None


def _leading(lines: list[Line], timed: list[int]) -> Iterator[tuple[str, Opening]]:
    """The time, and then the name. A line with the same sort of stamp and no name is a notice."""
    stamps = [(at, stamp) for at in timed if (stamp := LEADING.match(lines[at].text))]
    for sort in "bracketed", "dated", "timed":
        rests = [(at, lines[at], stamp.end()) for at, stamp in stamps if stamp[sort]]
        for layout, pattern in AFTER_STAMP.items():
            labels = [pattern.match(line.text, end) for _, line, end in rests]
            names = {label["name"] for label in labels if label}
            if not names:
                continue
            for (at, line, end), label in zip(rests, labels, strict=True):
                action = layout in ("irc", "weechat") and ACTION.match(line.text, end)
                if action and action["name"] in names:
                    label = action
                name = _name(line, *label.span("name")) if label else None
                words = line.cut(label.end()) if label and name else line
                yield f"{sort} {layout}", Opening(at, at + 1, name, words)


def _trailing(lines: list[Line], timed: list[int]) -> Iterator[tuple[str, Opening]]:
    """The name, and then the time. What stands between them is the same throughout a chat."""
    for at in timed:
        line = lines[at]
        if LEADING.match(line.text) or ALONE.fullmatch(line.text):
            continue
        found = TRAILING.match(line.text)
        if found and (name := _name(line, *found.span("name"))):
            *others, last = name.text.split()
            if not (others and last in STOPWORDS):  # "see you at 9:30"
                gap = found["gap"].strip() or ("wide" if found["gap"][1:] else "narrow")
                gap = "bracket" if found["bracketed"] else gap
                yield f"trailing {gap}", Opening(at, at + 1, name, line.cut(found.end()))


def _stacked(lines: list[Line], timed: list[int]) -> Iterator[tuple[str, Opening]]:
    """The time on a line of its own, under the name or over it, as a browser copies a chat."""
    stamps = dict.fromkeys(at for at in timed if ALONE.fullmatch(lines[at].text))
    if len(stamps) < 2:
        return
    filled = [at for at, line in enumerate(lines) if any(map(str.isalnum, line.text))]
    for step in -1, 1:
        found = []
        for number, at in enumerate(filled):
            beside, beyond = (filled[(number + n * step) % len(filled)] for n in (1, 2))
            # A message has at least one line, so what stands alone between two times is no name.
            is_alone = beyond in stamps and (beyond - at) * step > 0
            is_near = 0 < (beside - at) * step < 4
            if at in stamps and is_near and beside not in stamps and not is_alone:
                name = _name(lines[beside], 0, len(lines[beside].text))
                if name and len(name.text) < 60:
                    found.append((at, beside, name))
        # Slack gives a person's next message a shorter time, and no name.
        form = _form(lines[found[0][0]]) if found else None
        counts = Counter(name.text for _, _, name in found)
        for at, beside, name in found:
            is_named = counts[name.text] > 1 or is_name(name.text) or " " not in name.text
            if is_named and ":" not in name.text and (step > 0 or _form(lines[at]) == form):
                start, stop = min(at, beside), max(at, beside) + 1
                if start and _previews(lines[start - 1].text, name.text):
                    start -= 1
                yield f"stacked {step}", Opening(start, stop, name, name.cut(0, 0))


def _form(stamp: Line) -> tuple[bool, bool]:
    return stamp.indent > 0 or not stamp.text[0].isdigit(), stamp.text[-1] in "Mm"


def _previews(text: str, name: str) -> bool:
    """Whether a line is the initials of the name under it, or Teams' preview of the message."""
    initials = "".join(word[0] for word in name.upper().split())
    return text in (initials, initials[0] + initials[-1]) or text.endswith(f" by {name}")
