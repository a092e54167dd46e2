"""A mail or a thread: who wrote each block, in what order, and which blocks are quoted copies."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property

from bot.documents.blocks import Block
from bot.documents.lines import NARROWEST, Line, outside_code
from bot.documents.parsing import furniture
from bot.documents.parsing.headers import ADDRESS, Head, display_name, head_at
from bot.documents.parsing.markup import blocks_of
from bot.documents.parsing.stamps import CLOCK, moments
from bot.english.sentences import ends_sentence
from bot.english.terms import words_of

QUOTATION = re.compile(r"(?:\\?>[ \t]{0,3}){1,99}")
REPLY_SUBJECT = re.compile(r"(?i)(?:\[[^][]*\] *)*(?:re|fwd?|aw|sv) ?:")
# Mail programs add links, pictures and stars to what they quote, and wrap it anew.
UNCOMPARED = re.compile(r"<(?:mailto|https?|tel):[^<>]*>|\[(?:cid|image):[^][]*\]|[\W_]")
PREAMBLE = 300  # words, past which a text that shows a mail's headers is not that mail
NEAR_MAILS = 200  # mails before and after a quotation, among which its original is looked for
SURE_LETTERS = 25  # letters, that two mails do not share by chance
ZONES = timedelta(hours=26)  # between two clocks, at most


@dataclass(eq=False)
class Mail:
    head: Head | None = None
    quoter: "Mail | None" = None
    depth: int = 0  # of its marks of quotation
    runs: list[list[Line]] = field(default_factory=list)  # replies may part its lines
    body: list[Block] = field(default_factory=list)
    speaker: Line | None = None
    date: datetime | None = None
    level: int = 0  # how many mails it is quoted within
    topic: str = ""  # the subject of the outermost of those, without "Re:"
    turn: int = -1
    original: "Mail | None" = None  # if this is a copy

    @cached_property
    def names(self) -> set[str]:
        """The words of its sender's name, and the address."""
        sender = self.head.sender.text.lower() if self.head and self.head.sender else ""
        name = words_of(self.speaker.text) if self.speaker else []
        return {*name, *(each.replace(" at ", "@") for each in ADDRESS.findall(sender))}

    @cached_property
    def letters(self) -> str:
        return "".join(_letters(line.text) for block in self.body for line in block.lines)


def thread(text: str, lines: list[Line], before: int) -> list[Block]:
    """The blocks of a text that is mail, and none unless a mail opens `before` that line."""
    if not (mails := _mails(lines, before)):
        return []
    for mail in mails:
        mail.speaker = display_name(mail.head.sender) if mail.head and mail.head.sender else None
        for run in mail.runs:
            blocks = blocks_of(run)
            signed = furniture.mark_mail(text, blocks, mail.speaker)
            mail.speaker = mail.speaker or signed
            mail.body += blocks
    _date(mails)
    for at, mail in sorted(enumerate(mails), key=lambda each: each[1].level):
        mail.original = _original(mail, mails[max(at - NEAR_MAILS, 0) : at + NEAR_MAILS])
    for turn, mail in enumerate(_in_order(mails)):
        mail.turn = turn
    for at, mail in enumerate(mails):
        _credit(mail, mails[max(at - NEAR_MAILS, 0) : at + NEAR_MAILS])
    heads = [block for mail in mails if mail.head for block in mail.head.blocks]
    return sorted([*heads, *(b for mail in mails for b in mail.body)], key=lambda b: b.start)


def _mails(typed: list[Line], before: int) -> list[Mail]:
    """In the order of the text. The first has no head, and holds what stands above all heads."""
    depths, lines = _unquoted(typed)
    if not (heads := _heads(lines, depths)) or min(heads) > before:
        return []
    mails = [last := Mail()]
    owners = {0: last}  # of the lines at each depth
    ends = dict(zip(heads, [*list(heads)[1:], len(lines)], strict=True))
    at = 0
    while at < len(lines):
        depth, line = depths[at], lines[at]
        if head := heads.get(at):
            below = [depths[i] for i in range(head.stop, ends[at]) if lines[i].text]
            inner = max(_body_depth(head, depth, below, last.depth), depths[head.stop - 1])
            if inner == depth <= last.depth and depth in owners:  # quoted without marks
                quoter = owners[depth]
            else:
                quoter = owners[max((each for each in owners if each < inner), default=0)]
            last = Mail(head, quoter if inner or head.form != "mail" else None, inner)
            mails.append(last)
            owners = {each: owner for each, owner in owners.items() if each < inner} | {inner: last}
            at = head.stop
            continue
        if line.text and depth not in owners:
            quoter = owners[max(each for each in owners if each < depth)]
            mails.append(owners.setdefault(depth, Mail(None, quoter, depth)))
        if line.text and (owners[depth] is not last or not last.runs):
            (last := owners[depth]).runs.append([])
        if last.runs:
            last.runs[-1].append(line)
        at += 1
    return mails


def _body_depth(head: Head, depth: int, below: list[int], above: int) -> int:
    """A quoted mail's lines may have one more mark than its head, or as many."""
    # Apple Mail puts the attribution within the quotation, and a greeting may follow any other.
    if head.form == "attribution" and depth <= above:
        is_deeper = not below or max(below[:3]) > depth
    else:
        is_deeper = bool(head.form != "mail" and head.sender and below and below[0] > depth)
    return depth + 1 if is_deeper else depth


def _unquoted(typed: list[Line]) -> tuple[list[int], list[Line]]:
    """How many marks of quotation each line has, and the lines without them."""
    depths, lines = [0] * len(typed), list(typed)
    for at, line in enumerate(typed):
        if marks := QUOTATION.match(line.text):
            words = line.cut(marks.end())
            indent = words.start - line.start - len(marks[0].rstrip()) - 1
            depths[at], lines[at] = marks[0].count(">"), words._replace(indent=max(indent, 0))
    # A program that wraps a quoted line leaves the rest of it with fewer marks.
    wrapped = False
    for at in range(1, len(lines) - 1):
        before, text = typed[at - 1].text, lines[at].text
        if not (text and depths[at] < depths[at - 1]):
            wrapped = False
        elif not (wrapped and depths[at]):
            was_full = len(before) + len(text.partition(" ")[0]) > NARROWEST
            is_stub = depths[at + 1] > depths[at] and text.count(" ") < 4
            goes_on = (is_stub or text[0].islower()) and not ends_sentence(before, ".!?:")
            wrapped = was_full and goes_on and bool(lines[at - 1].text)
        if wrapped:
            depths[at] = depths[at - 1]
    return depths, lines


def _heads(lines: list[Line], depths: list[int]) -> dict[int, Head]:
    """By the line that each starts on."""
    heads: dict[int, Head] = {}
    stop = 0
    for at in outside_code(lines):
        if at < stop or not (head := head_at(lines, at)):
            continue
        if head.form == "attribution" and not (CLOCK.search(head.date) or "@" in head.date):
            # "In 1851 Melville wrote:" opens no mail, and in a mail only if a quotation follows.
            quotes = max(depths[head.stop : head.stop + 3], default=0) > depths[at]
            is_reply = head.date.startswith("On ") or (not at and "," not in head.date)
            if not (quotes and (heads or is_reply)):
                continue
        if not heads and not head.sender:
            continue
        is_shown = head.form == "mail" and not heads and not REPLY_SUBJECT.match(head.subject)
        if is_shown and sum(line.text.count(" ") + 1 for line in lines[:at]) > PREAMBLE:
            return {}
        heads[at], stop = head, head.stop
    return heads


def _date(mails: list[Mail]) -> None:
    """Read the dates, and free from its quoter each mail that only follows it in the text."""
    dates = moments([mail.head.date if mail.head else "" for mail in mails])
    for mail, date in zip(mails, dates, strict=True):
        zone = mail.quoter.date.tzinfo if mail.quoter and mail.quoter.date else UTC
        mail.date = date and date.replace(tzinfo=date.tzinfo or zone)
    gaps = {
        mail: mail.date - mail.quoter.date
        for mail in mails
        if mail.head and mail.head.form == "either" and not mail.depth and mail.date
        if mail.quoter and mail.quoter.date
    }
    # Within a day, a chain's dates may rise just because its writers' clocks differ.
    rising = 2 * sum(gap > timedelta() for gap in gaps.values()) > len(gaps)
    for mail in mails:
        if mail.quoter and mail in gaps:
            sure = rising or not _is_reply(mail.quoter)
            mail.quoter = None if gaps[mail] > (timedelta() if sure else ZONES) else mail.quoter
        if mail.quoter is mails[0] and not mails[0].body:
            mail.quoter = None
        mail.level = mail.quoter.level + 1 if mail.quoter else 0
        subject = mail.head.subject.rpartition(":")[2] if mail.head else ""
        mail.topic = mail.quoter.topic if mail.quoter else _letters(subject)


def _is_reply(mail: Mail) -> bool:
    return bool(mail.head and REPLY_SUBJECT.match(mail.head.subject))


def _letters(text: str) -> str:
    return UNCOMPARED.sub("", text).lower()


def _is_same_time(one: Mail, other: Mail) -> bool:
    """In whatever zones, and though one may be the time at which it arrived."""
    if not (one.date and other.date):
        return False
    gap = abs(one.date - other.date)
    return gap <= ZONES and (gap.seconds // 60 + 1) % 30 <= 2


def _original(mail: Mail, near: list[Mail]) -> Mail | None:
    """The mail that this one repeats some of, and that is quoted less deeply or earlier."""
    own = (block for block in mail.body if not block.furniture)
    said = [_letters(line.text) for block in own for line in block.lines]
    probes = sorted(filter(None, said or [mail.letters]), key=len)[-4:]
    best, most, earlier = None, 0.0, True
    for other in near:
        earlier = earlier and other is not mail
        deepest = mail.level if earlier else mail.level - 1
        if other.original or other.level > deepest:
            continue
        if mail.head and mail.names and mail.names.isdisjoint(other.names):
            continue
        same_time = _is_same_time(mail, other)
        apart = mail.date and other.date and abs(mail.date - other.date) > ZONES
        if apart or not (same_time or mail.level):
            continue
        shared = sum(len(probe) for probe in probes if probe in other.letters)
        is_same = same_time or other.letters == mail.letters
        is_sure = shared >= SURE_LETTERS or (shared and is_same)
        score = shared + SURE_LETTERS if same_time else shared
        if is_sure and score > most:
            best, most = other, score
    return best


def _in_order(mails: list[Mail]) -> list[Mail]:
    """Of time. A quoted mail is older than the one that quotes it, whatever their dates say."""
    top, *headed = [mail for mail in mails if not mail.quoter]
    if all(mail.date for mail in headed):
        times = {mail: mail.date.timestamp() for mail in mails if mail.date}
    else:
        newest_first = _is_reply(headed[0]) and not _is_reply(headed[-1])
        times = {mail: -at if newest_first else at for at, mail in enumerate(headed)}
    times[top] = float("inf")
    for mail in mails:
        if mail.quoter:
            times[mail] = min(times.get(mail, float("inf")), times[mail.quoter])
    # What stands above the first head is a mail if it is signed, or quotes one.
    is_mail = top.speaker or any(mail.quoter is top for mail in mails)
    kept = (mail for mail in mails if not mail.original and (mail is not top or is_mail))
    return sorted(kept, key=lambda mail: (times[mail], -mail.level))


def _credit(mail: Mail, near: list[Mail]) -> None:
    """Marks of quotation are often wrong, so a block that an earlier mail has is that mail's."""
    first = mail.original or mail
    answerer = mail.quoter.original or mail.quoter if mail.quoter else first
    earlier = [m for m in near if 0 <= m.turn < answerer.turn and m.topic == mail.topic]
    earlier = [m for m in earlier if m.level < mail.level and m is not first]
    for block in mail.head.blocks if mail.head else ():
        block.turn, block.copy = first.turn, bool(mail.original)
    for block in mail.body:
        lines = [_letters(line.text) for line in block.lines]
        holders = [mail.original] if mail.original else []
        if sum(map(len, lines)) >= SURE_LETTERS:
            holders += earlier
        holder = next((m for m in holders if all(line in m.letters for line in lines)), None)
        writer = holder or first
        if holder:
            block.copy = block.furniture = True
        elif mail.original and not first.level and _is_same_time(mail, first):
            # What a copy has beyond a whole original was typed into it by whoever answered.
            unmarked = mail.quoter and mail.depth == mail.quoter.depth
            if unmarked and not block.furniture and lines[0][:SURE_LETTERS] not in first.letters:
                writer = answerer
            else:
                block.furniture = True
        block.speaker, block.turn = writer.speaker, writer.turn
        if not writer.speaker and writer.depth and block.kind == "paragraph":
            block.kind = "quote"
