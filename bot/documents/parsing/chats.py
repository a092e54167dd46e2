"""Whether a text is a chat, a transcript or scribed minutes, and where its turns open."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from bot.documents.lines import NARROWEST, WIDTHS, Line
from bot.documents.marks import hashes
from bot.documents.parsing import layouts
from bot.documents.parsing.layouts import LEADING_DOTS, Opening, is_field, is_name
from bot.english.correspondence import PERSONAL, RESPONSES
from bot.english.terms import bare, words_of

LEAST_PERSONAL = 0.15  # of the turns. Forms, logs and glossaries have fewer
NEAR_LINES = 4  # lines
REPLY_LINES = 12  # lines, within which one speaker answers another
EXCLAIMS = re.compile(r"(?:[?!]|(?<!\S)[:;]-?[()DP])(?!\S)|[\U0001f600-\U0001f64f]")
# No timetable or program's log has "10:02 AM" after a name, or WhatsApp's dates before one.
CHAT_STAMP = re.compile(
    r"\D.*:\d[1-46-9]\s?[AP]M\]?$|[^[]*\[[^]]{0,15}\d[./]\d\d?[./]\d"
    r"|[\d./]{6,10},?\D+\d\d?[:.]\d\d\D* - "
)


@dataclass
class Chat:
    layout: str
    openings: list[Opening]
    dense: bool = True  # whether it is little else than turns

    @property
    def is_irc(self) -> bool:
        """Whose messages have one line each."""
        return self.layout.endswith(("irc", "weechat"))


def find(lines: list[Line]) -> Chat | None:
    """In the layout that gives the most turns. A time makes a turn far surer than a colon does."""
    chats = [_stamped(lines, *each) for each in layouts.stamped(lines).items()]

    def weight(chat: Chat) -> float:
        counts = _names(chat.openings)
        return (2 * counts.total() - len(counts)) / (3 if chat.layout == "labelled" else 1)

    return max(filter(None, [*chats, _labelled(lines)]), key=weight, default=None)


def is_personal(said: str) -> bool:
    words = [bare(word) for word in words_of(said[:300])]
    responds = bool(words) and words[0] in RESPONSES and not said.isupper()
    return responds or bool(EXCLAIMS.search(said)) or not PERSONAL.isdisjoint(words)


def _names(openings: list[Opening]) -> Counter[str]:
    return Counter(opening.who for opening in openings if opening.name)


def _is_initials(name: str) -> bool:
    return 1 < len(name) < 5 and name.isupper()


def _sounds_personal(lines: list[Line], turn: Opening) -> bool:
    below = () if turn.words.text else lines[turn.stop : turn.stop + 2]
    return any(is_personal(line.text) for line in (turn.words, *below))


def _personal_share(lines: list[Line], turns: list[Opening]) -> float:
    sample = turns[:: len(turns) // 200 + 1]
    return sum(_sounds_personal(lines, turn) for turn in sample) / len(sample)


def _stamped(lines: list[Line], layout: str, openings: list[Opening]) -> Chat | None:
    counts = _names(openings)
    if layout in ("trailing narrow", "trailing ,") or layout.endswith("above"):
        # So little marks these that a message's own line may look like one.
        rare = {n for n, count in counts.items() if count < 2 and " " in n and not is_name(n)}
        openings = [each for each in openings if each.who not in rare]
    turns = [each for each in openings if each.name]
    spoken = [
        turn
        for turn, end in zip(turns, [*(t.start for t in turns[1:]), len(lines)], strict=False)
        if turn.words.text or any(line.text for line in lines[turn.stop : end])
    ]
    people = [turn for turn in spoken if not is_field(turn.who)]
    if not people or len(people) < 0.7 * len(turns):
        return None
    if layout.endswith(("irc", "zoom")):
        return Chat(layout, openings)
    share, recurs = _personal_share(lines, people), len(_names(people)) <= 0.7 * len(people)
    heads = (" ".join(line.text for line in lines[t.start : t.stop]) for t in people[:20])
    is_marked = any(CHAT_STAMP.match(head[:150]) for head in heads)
    is_marked &= not all(turn.who.islower() for turn in people)
    is_marked &= layout not in ("trailing narrow", "timed above", "dated above")
    is_talk = is_marked or share >= (LEAST_PERSONAL if recurs else 0.5)
    return Chat(layout, openings) if is_talk and len(turns) > 1 else None


def _labelled(lines: list[Line]) -> Chat | None:
    """Tell "Ana: Are you home?" from "Rent: $900" and "Note: It is due on Monday."."""
    labels = list(layouts.labelled(lines))
    # "Ana:hello" counts only for a name that is also seen with a space, and "10:30" never.
    counts = _names([each for each in labels if _is_spaced(lines[each.start], each.words)])
    names = {name for name in counts if not is_field(name)}
    turns = [each for each in labels if each.who in names]
    if len(turns) < 2:
        return None
    dense = _is_dense(lines, turns)
    regulars: set[str] = set()  # who speak more than once, and at least once as people do
    for turn in turns:
        is_new = counts[turn.who] > 1 and turn.who not in regulars
        if is_new and (dense or is_name(turn.who, strictly=True)) and _sounds_personal(lines, turn):
            regulars.add(turn.who)
    turns = _with_guests(lines, turns, regulars, dense)
    recurring = sum(counts[turn.who] > 1 for turn in turns)
    if dense:
        enough = len(turns) >= max(2, counts.total() * (0.5 if recurring else 0.7))
        is_talk = enough and (len(_names(turns)) > 1 or len(turns) == counts.total())
    else:
        pairs = pairwise(turn for turn in turns if turn.who in regulars)
        replies = sum(a.who != b.who and b.start - a.start <= REPLY_LINES for a, b in pairs)
        is_talk = recurring >= 6 and replies >= 3
    least = LEAST_PERSONAL if 2 * recurring >= len(turns) else 0.34
    if sum(map(_is_initials, regulars)) > 2:  # a scribe leaves out "I" and "we"
        least /= 3
    is_talk = is_talk and _personal_share(lines, turns) >= least
    return Chat("labelled", turns, dense) if is_talk else None


def _is_dense(lines: list[Line], turns: list[Opening]) -> bool:
    """Whether most paragraphs are turns."""
    paragraphs = sum(
        not (NARROWEST <= len(before.text) <= WIDTHS[-1] and ":" not in line.text[:30])
        for before, line in pairwise([Line(0, ""), *lines])
        if line.text and not LEADING_DOTS.match(line.text)
    )
    return 2 * len(turns) > paragraphs - sum(not turn.words.text for turn in turns)


def _with_guests(
    lines: list[Line], turns: list[Opening], regulars: set[str], dense: bool
) -> list[Opening]:
    """The turns of the regulars, and of each other label that seems to be a person."""
    counts = _names(turns)
    amid = {
        t.start + n for t in turns if t.who in regulars for n in range(-NEAR_LINES, NEAR_LINES + 1)
    }
    is_chat = dense and not any(hashes(line.text) for line in lines)
    names_above = 2 * sum(not turn.words.text for turn in turns) > len(turns)
    nicknames = not regulars or any(name.islower() for name in regulars)

    def is_guest(turn: Opening) -> bool:
        name, said, recurs = turn.who, turn.words.text, counts[turn.who] > 1
        if name.islower():
            is_plausible = nicknames or recurs or (is_chat and _sounds_personal(lines, turn))
            is_plausible &= name.count(" ") < 3
        else:
            is_plausible = is_name(name, strictly=True) or (dense and recurs)
        if is_chat or not said:
            return is_plausible and is_chat and bool(said or names_above)
        is_wording = dense and not said[0].isdigit()
        clues = _is_initials(name), is_personal(said), turn.start in amid, is_wording
        return is_plausible and sum(clues) >= 2

    return [turn for turn in turns if turn.who in regulars or is_guest(turn)]


def _is_spaced(line: Line, words: Line) -> bool:
    return not words.text or line.text[words.start - line.start - 1].isspace()
