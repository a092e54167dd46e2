"""The cues of subtitles and transcripts, joined into what each speaker said."""

import re
from collections import Counter
from collections.abc import Iterator

from bot.documents.blocks import Block
from bot.documents.lines import Line
from bot.documents.parsing.layouts import SPEAKER_LABEL, is_field, is_name
from bot.english.sentences import ends_sentence

TIMING = re.compile(r"\d\d?:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})? +--> +\d")
BLOCK_WORDS = 70  # words of one speaker, after which the next full stop ends a block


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
    firsts = Counter(cue[0].text for cue in said if len(cue) > 1)
    named = sum(n for name, n in firsts.items() if _could_name(name, n)) > 0.8 * len(said)
    names = _names(said)
    turn = -1
    for cue in said:
        for number, line in enumerate(cue):
            name, line = (line, line.cut(0, 0)) if named and not number else _speaker(line, names)
            changed = name and (not speaker or name.text.split() != speaker.text.split())
            speaker = name or speaker
            if changed:
                words, last, turn = 0, "", turn + 1
            plain = "".join(part.rpartition(">")[2] for part in line.text.split("<"))
            if not line.text or plain == last:  # rolling captions repeat a line
                continue
            if not words or words > (BLOCK_WORDS if ends_sentence(last) else 1.5 * BLOCK_WORDS):
                blocks.append(Block("turn" if speaker else "paragraph", [], label=speaker))
                blocks[-1].speaker, blocks[-1].turn = speaker, turn
                words = 0
            blocks[-1].lines.append(line)
            last, words = plain, words + len(plain.split()) or 1
    return [*_unspoken(lines, timed), *blocks]


def _said(lines: list[Line], timing: int, following: int | None) -> list[Line]:
    """A cue's lines. The next cue's number and any notes stand after a blank line."""
    cue = lines[timing + 1 : following]
    if following and cue and cue[-1].text and len(cue) > 1 and not cue[-2].text:
        cue = cue[:-1]
    notes = (i for i in range(1, len(cue)) if not cue[i - 1].text and cue[i].text[:4] == "NOTE")
    return [line for line in cue[: next(notes, None)] if line.text]


def _unspoken(lines: list[Line], timed: list[int]) -> Iterator[Block]:
    """What stands above the first cue, unless it is WebVTT's own head."""
    above = [line for line in lines[: timed[0]] if line.text and not line.text.isdigit()]
    if above and not above[0].text.startswith("WEBVTT"):
        yield from (Block("paragraph", [line], furniture=True) for line in above)


def _could_name(text: str, count: int) -> bool:
    """Whether a cue's first line could be a name. Rolling captions show each line twice."""
    return (is_name(text) or count > 2 or " " not in text) and not ends_sentence(text, ".?!,")


def _label(line: Line) -> tuple[Line, Line] | None:
    line = line.cut(len(line.text) - len(line.text.removeprefix(">> ")))
    label = SPEAKER_LABEL.match(line.text)
    if not label or not label["name"] or is_field(label["name"]):
        return None
    is_spaced = line.text[label.end() :][:1].isspace()
    return (line.cut(*label.span("name")), line.cut(label.end())) if is_spaced else None


def _names(said: list[list[Line]]) -> set[str]:
    """Where most cues open with a label, each is a name. Elsewhere one may be "he said this:"."""
    firsts = [label[0].text for cue in said if cue and (label := _label(cue[0]))]
    labels = Counter(label[0].text for cue in said for line in cue if (label := _label(line)))
    names = {name for name, n in labels.items() if is_name(name) or (n > 1 and " " not in name)}
    return names | set(firsts) if 2 * len(firsts) > len(said) else names


def _speaker(line: Line, names: set[str]) -> tuple[Line | None, Line]:
    start, end = line.text.find(" "), line.text.find(">")
    if line.text.startswith(("<v ", "<v.")) and 0 < start < end and line.cut(start, end).text:
        return line.cut(start, end), line.cut(end + 1)  # WebVTT's "<v.loud Ana>"
    if (label := _label(line)) and label[0].text in names:
        return label
    return None, line.cut(len(line.text) - len(line.text.removeprefix("- ").removeprefix(">> ")))
