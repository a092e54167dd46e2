"""What each turn of a chat holds, and what the chat's program added to it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.documents.blocks import Block
from bot.documents.lines import NARROWEST, Line, runs_on
from bot.documents.marks import ITEM, hashes
from bot.documents.parsing.chats import Chat, is_personal
from bot.documents.parsing.layouts import LEADING_DOTS, SPEAKER_LABEL, is_name
from bot.documents.parsing.markup import blocks_of
from bot.documents.parsing.stamps import DATE, STAMP
from bot.english.correspondence import EDITED, NOTICE, PLACEHOLDER
from bot.english.sentences import ends_sentence

LONG_WORDS = 40  # words of a paragraph, after which a speaker is likely to go on in another
LONGEST_LAST = 1000  # characters
DIVIDER = re.compile(rf"[-—–\s]*(?:(?:Day changed|Log \w+) .*|\[?{STAMP}\]?|{DATE})[-—–\s]*")
IRC_NOTICE = re.compile(r"(?:\*\*\*|-!-|-->|<--|===) ")
REACTION = re.compile(r"(?:(?::[\w+-]+:|[^\w\x00-\u2100])[\s\d]*+)++")


def blocks(chat: Chat, lines: list[Line]) -> list[Block]:
    found = blocks_of(lines[: chat.openings[0].start])
    ends = [*(opening.start for opening in chat.openings[1:]), _last_end(chat, lines)]
    turn, scribed = 0, None
    for opening, end in zip(chat.openings, ends, strict=True):
        below = lines[opening.stop : end]
        if not opening.name:
            found += [Block("paragraph", [opening.words], furniture=True), *blocks_of(below)]
            continue
        head = lines[opening.stop - 1]
        if chat.layout == "labelled":
            said, rest = _scribed(chat, head, opening.words, below)
        else:
            said, rest = _posted(chat, opening.words, below)
        if not said:
            found += [Block("paragraph", [head], furniture=True), *rest]
            continue
        if said[0].kind == "paragraph":
            said[0].kind, said[0].label = "turn", opening.name
        owner = opening.name, turn
        scribed = scribed if head.text[0] == "<" else owner
        for block in said:
            if chat.layout == "labelled" and not block.label and _cut_dots(block):
                owner = scribed or owner  # and not someone who typed a remark meanwhile
            block.speaker, block.turn = owner
        found += said + rest
        turn += 1
    found += blocks_of(lines[ends[-1] :])
    for block in found:
        block.furniture |= not block.speaker and _is_notice(block.text)
    return found


def _last_end(chat: Chat, lines: list[Line]) -> int:
    """Where far more follows the last turn than the chat holds, the text only shows that chat."""
    first, last = chat.openings[0], chat.openings[-1]
    spoken = lines[last.start].start - lines[first.start].start
    if lines[-1].end - lines[last.start].start < max(2 * spoken, LONGEST_LAST):
        return len(lines)
    rest = range(last.stop if last.words.text else last.stop + 1, len(lines))
    return next((at for at in rest if not lines[at].text), len(lines))


def _is_notice(text: str) -> bool:
    if len(text) < 60 and (notice := NOTICE.search(text)) and notice.end() == len(text):
        return is_name(text[: notice.start()].strip())
    return len(text) < 300 and bool(DIVIDER.fullmatch(text) or IRC_NOTICE.match(text))


def _is_wrapped(lines: list[Line], at: int) -> bool:
    text = lines[at].text
    if not (text and lines[at - 1].text) or text[0] in "#>|`" or ITEM.match(text):
        return False
    return not LEADING_DOTS.match(text) and runs_on(lines, at)


def _posted(chat: Chat, words: Line, below: list[Line]) -> tuple[list[Block], list[Block]]:
    """A message reaches to the next stamp. Returns its blocks, and those that are nobody's."""
    lines = [words, *below]
    first = next((at for at, line in enumerate(lines) if line.text), len(lines))
    stop = next((at for at in range(first + 1, len(lines)) if _ends(chat, lines, at)), len(lines))
    said: list[Block] = []
    if first < stop:
        margin = lines[first].indent if first else 0
        own = [line._replace(indent=max(line.indent - margin, 0)) for line in lines[first:stop]]
        said = _message(chat, own, copied=bool(first))
    return said, blocks_of(lines[stop:])


def _ends(chat: Chat, lines: list[Line], at: int) -> bool:
    text = lines[at].text
    if chat.is_irc:
        return not text or bool(IRC_NOTICE.match(text) or text.startswith("--- "))
    return bool(hashes(text)) and not lines[at - 1].text


def _message(chat: Chat, lines: list[Line], copied: bool) -> list[Block]:
    """Its writer's line breaks part it, and those of a page's width do not."""
    runs: list[list[Line]] = []
    for at, line in enumerate(lines):
        is_full = at and lines[at - 1].indent + len(lines[at - 1].text) >= NARROWEST
        is_drawn = at and line.text[:1] == "|" == lines[at - 1].text[:1]
        if at and (chat.is_irc or is_drawn or (is_full and _is_wrapped(lines, at))):
            runs[-1].append(line)
        else:
            runs.append([line])
    said = [] if lines[0].text.startswith(("```", "> ")) else [Block("paragraph", runs.pop(0))]
    if runs:
        said += blocks_of([line for run in runs for line in (*run, Line(run[-1].end, ""))])
    return list(_without_noise(said, copied))


def _without_noise(said: list[Block], copied: bool) -> Iterator[Block]:
    """Mark what the program added. What is `copied` from a screen has reactions and dates too."""
    for number, block in enumerate(said):
        last = block.lines[-1]
        edited = EDITED.search(last.text)
        if edited and (words := last.text[: edited.start()].rstrip("\u200e ")):
            block.lines[-1] = last.cut(0, len(words))
        text = block.text
        if len(text) < 200:
            block.furniture |= bool(PLACEHOLDER.fullmatch(text.rstrip(".")) or EDITED.match(text))
            if copied and number:
                is_count = text.isdigit() and said[number - 1].furniture
                is_divider = _is_notice(text) and (block is said[-1] or ":" in text)
                block.furniture |= is_count or is_divider or bool(REACTION.fullmatch(text))
            elif copied:  # Slack's "joined #general." under the name
                block.furniture |= bool(NOTICE.match(text)) and not is_personal(text)
        # An iPhone marks its own lines so, and a quotation is another's words.
        block.furniture |= text[0] == "\u200e" or block.kind == "quote"
        yield block
        if edited and block.lines[-1] is not last:
            yield Block("paragraph", [last.cut(edited.start())], furniture=True)


def _scribed(
    chat: Chat, head: Line, words: Line, below: list[Line]
) -> tuple[list[Block], list[Block]]:
    """Only the wording shows where such a turn ends, and the scribe's own words begin."""
    lines = [head, *below]
    stop = 1 if words.text else next((at + 2 for at, each in enumerate(below) if each.text), 0)
    if not stop or (stop > 1 and hashes(lines[stop - 1].text)):
        return [], blocks_of(below)
    while stop < len(lines) and _is_wrapped(lines, stop):
        stop += 1
    said = [Block("paragraph", [line for line in (words, *lines[1:stop]) if line.text])]
    rest = blocks_of(lines[stop:]) if any(line.text for line in lines[stop:]) else []
    after_blank = {line.start for before, line in pairwise(lines) if not before.text}
    starts = {line.end: line for line in lines}
    for block in rest:
        line = starts.get(block.lines[0].end, block.lines[0])
        if not _belongs(chat, head, said[-1], block, line, line.start not in after_blank):
            break
        said.append(block)
    return list(_without_noise(said, copied=False)), rest[len(said) - 1 :]


def _belongs(
    chat: Chat, head: Line, before: Block, block: Block, line: Line, adjoins: bool
) -> bool:
    text = block.text
    if LEADING_DOTS.match(text):
        return True
    if block.is_heading or block.kind in ("gap", "quote") or text[0] + text[-1] in ("[]", "()"):
        return False
    if _is_notice(text):
        return False
    label = SPEAKER_LABEL.match(text)
    if label and label["name"] and (label["name"].count(" ") < 3 or is_name(label["name"])):
        return False
    if ITEM.match(head.text):
        return line.indent > head.indent or (adjoins and block.kind == "paragraph")
    if before.text.endswith(":") or (adjoins and (chat.dense or before.kind == "item")):
        return True
    goes_on = is_personal(text) or before.text.count(" ") >= LONG_WORDS
    return chat.dense and block.kind == "paragraph" and ends_sentence(text) and goes_on


def _cut_dots(block: Block) -> bool:
    dots = LEADING_DOTS.match(block.lines[0].text)
    if dots and (words := block.lines[0].cut(dots.end())).text:
        block.lines[0] = words
    return bool(dots)
