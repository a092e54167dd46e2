"""What people said: the cues of subtitles and transcripts, and the turns of a chat."""

import re
from collections import Counter
from collections.abc import Iterator

from bot.documents.blocks import Block
from bot.documents.lines import Line
from bot.english.sentences import ends_sentence
from bot.english.terms import bare, word_set, words_of

_NAME = r"(?:[^\W\d][\w.'’-]{0,24}|\+\d[\d ()-]{6,18})(?: [\w.'’-]{1,24}){0,3}"
_DATE = r"\d{1,4}[./-]\d{1,2}[./-]\d{2,4},? "
_TIME = r"\d{1,2}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?(?:\s?[AaPp][Mm])?"
_STAMP = rf"(?:[\[(](?:{_DATE})?{_TIME}[\])]|{_DATE}{_TIME} -|\d+:\d\d:\d\d)\s\u200e?"
# "Ana: hello", after a time or not, and "Ana [10:02] hello" or "Ana  10:02" above her words.
LABELLED = re.compile(
    rf"(?P<stamp>{_STAMP})?(?:\*\*)?(?P<name>{_NAME})(?:\*\*)?"
    rf"(?:(?P<time> [\[(]{_TIME}[\])]:?| {{2,}}{_TIME}$)| ?:(?:\*\*)?(?=\s+\S))"
    rf"|(?P<notice>{_DATE}{_TIME} - )"
)
TIMING = re.compile(rf"{_TIME} +--> +\d")
PERSONAL = word_set("i im me my you your u we let ok okay sure thanks lol haha")
PLACEHOLDERS = ("omitted", "omitted>", "This message was deleted", "<This message was edited>")
PARAGRAPH = 70  # words of one speaker, after which the next full stop ends a block


def cues(lines: list[Line]) -> list[Block] | None:
    """The speech of a text that is made of timed cues, joined into whole sentences."""
    timed = [i for i, line in enumerate(lines) if "-->" in line.text and TIMING.match(line.text)]
    if not timed or sum(1 for line in lines[: timed[0]] if line.text) > max(8, len(timed)):
        return None
    blocks: list[Block] = []
    speaker, last, words = None, "", 0
    said = [_said(lines, *cue) for cue in zip(timed, [*timed[1:], None], strict=True)]
    if not any(said):
        return None
    named = sum(len(cue) > 1 and _is_name(cue[0].text) for cue in said) > 0.8 * len(said)
    for cue in said:
        for number, line in enumerate(cue):
            name, line = (line, line.cut(0, 0)) if named and not number else _speaker(line)
            changed = name and (not speaker or name.text != speaker.text)
            speaker = name or speaker
            if changed:
                words = 0
            plain = "".join(part.rpartition(">")[2] for part in line.text.split("<"))
            if not line.text or (plain == last and not changed):  # rolling captions repeat a line
                continue
            if not words or words > (PARAGRAPH if ends_sentence(last) else 1.5 * PARAGRAPH):
                blocks.append(Block("turn" if speaker else "paragraph", [], label=speaker))
                words = 0
            blocks[-1].lines.append(line)
            last, words = plain, words + len(plain.split()) or 1
    return [*_unspoken(lines, timed), *blocks]


def _said(lines: list[Line], timing: int, following: int | None) -> list[Line]:
    """A cue's lines. The next cue's number and any notes stand after a blank line."""
    cue = lines[timing + 1 : following]
    if following and cue and cue[-1].text and len(cue) > 1 and not cue[-2].text:
        cue = cue[:-1]
    notes = (
        i for i, line in enumerate(cue) if i and not cue[i - 1].text and line.text[:4] == "NOTE"
    )
    return [line for line in cue[: next(notes, None)] if line.text]


def _unspoken(lines: list[Line], timed: list[int]) -> Iterator[Block]:
    """What stands above the first cue, unless it is WebVTT's own head."""
    above = [line for line in lines[: timed[0]] if line.text and not line.text.isdigit()]
    if above and not above[0].text.startswith("WEBVTT"):
        yield from (Block("paragraph", [line], furniture=True) for line in above)


def _speaker(line: Line) -> tuple[Line | None, Line]:
    start, end = line.text.find(" "), line.text.find(">")
    if line.text.startswith(("<v ", "<v.")) and 0 < start < end and line.cut(start, end).text:
        return line.cut(start, end), line.cut(end + 1)  # WebVTT's "<v.loud Ana>"
    line = line.cut(len(line.text) - len(line.text.removeprefix("- ").removeprefix(">> ")))
    label = LABELLED.match(line.text)
    if label and label["name"] and _is_name(label["name"]):
        return line.cut(*label.span("name")), line.cut(label.end())
    return None, line


def _is_name(text: str) -> bool:
    words = text.split()
    return len(words) <= 4 and text[-1] not in ".?!," and not any(w[0].islower() for w in words)


def keep_turns(blocks: list[Block]) -> None:
    """Make "Name: words" a turn where people talk, and leave "Rent: $900" the paragraph it is."""
    labelled = [
        (block, label)
        for block in blocks
        if block.kind == "paragraph" and (label := LABELLED.match(block.lines[0].text))
    ]
    names = Counter(label["name"] for _, label in labelled if label["name"])
    stamped = sum(bool(label["stamp"] or label["time"]) for _, label in labelled)
    personal = sum(_is_personal(block.text[label.end() :]) for block, label in labelled)
    recurring = sum(count for count in names.values() if count > 1)
    talk = (
        len(names) > 1 and personal >= 0.15 * len(labelled) and not {"Q", "Question"} & set(names)
    )
    dominant = len(labelled) > 0.7 * len(blocks) and (recurring or personal >= len(labelled) / 3)
    if not (stamped > len(labelled) / 2 or (talk and (dominant or recurring >= 6))):
        return
    for block, label in labelled:
        first = block.lines[0]
        if label["notice"]:  # a chat program's own line, such as "Ana added you"
            block.furniture = bool(stamped)
        elif said := [line for line in (first.cut(label.end()), *block.lines[1:]) if line.text]:
            block.kind, block.label, block.lines = "turn", first.cut(*label.span("name")), said
            block.furniture = len(block.text) < 30 and block.text.rstrip(".").endswith(PLACEHOLDERS)
            block.furniture |= bool(label["stamp"]) and block.text[0] == "\u200e"


def _is_personal(said: str) -> bool:
    return "?" in said or "!" in said or not PERSONAL.isdisjoint(map(bare, words_of(said[:300])))
