"""A conversation's minutes: what was decided, who will do what, and what is still open.

Every line is a speaker's own words. The intent model tells what each sentence does, and the main
GRU's attention, as it retells the conversation, which of them matter.
"""

from collections import Counter
from collections.abc import Generator, Sequence

from bot.documents.document import Document
from bot.documents.texts import Texts
from bot.generation.quoting import say
from bot.generation.request import Request
from bot.reply import PULSE, Token, Tokens
from bot.summarizing.brief import Brief
from bot.summarizing.choosing import Chooser
from bot.summarizing.entries import Entry, entries
from bot.summarizing.hearing import Hearing
from bot.summarizing.scope import scope
from bot.summarizing.statements import Statement
from bot.summarizing.topics import topics
from bot.understanding.acts import act_of

PARTS = {"decisions": "Decided:", "tasks": "To do:", "open": "Still open:"}
OTHER = "Also said:"
NONE_FOUND = "I found no {} in this text, though I can miss some."
WORDS = {"short": 45, "medium": 135, "long": 400}
LONG = 1500  # words from which a conversation goes by topic
LONG_WORDS = {"short": 60, "medium": 170, "long": 600}
WEIGHED = 150  # sentences of a long one, the weightiest, that the models read
INTERVIEW = 60  # words a turn, from which two people talk in prose
MOST_LISTED = 25
MOST_READ = 5000  # sentences


def is_conversation(body: list[Statement]) -> bool:
    """Whether several people speak, in a good part of it. A mail that only quotes one is not."""
    spoken = Counter(each.block.speaker.text for each in body if each.block.speaker)
    turns = {each.block.turn for each in body if each.block.kind == "turn"}
    if len(spoken) == 2 and 0 < INTERVIEW * len(turns) < sum(len(each.words) for each in body):
        return False
    return len(spoken) > 1 and spoken.total() > 0.4 * len(body) and not writer_of(body)


def writer_of(body: list[Statement]) -> str | None:
    """Who wrote nearly all of a mail."""
    spoken = Counter(
        e.block.speaker.text for e in body if e.block.speaker and e.block.kind != "turn"
    )
    return next((name for name, count in spoken.items() if count > 0.85 * len(body)), None)


def summarize(request: Request, document: Document, body: list[Statement], brief: Brief) -> Tokens:
    is_long = sum(len(each.words) for each in body) > LONG
    words = brief.words or (LONG_WORDS if is_long else WORDS)[brief.length]
    chooser = Chooser(dict.fromkeys(body, 1), [])
    gains = {each: chooser.gain(each) for each in body}
    read = sorted(
        sorted(body, key=gains.__getitem__, reverse=True)[:WEIGHED] if is_long else body,
        key=lambda each: each.index,
    )
    hearing = Hearing(request, document)
    yield from hearing.hear([each.index for each in read])
    found = yield from _entries(document, read)
    mean = sum(map(gains.__getitem__, read)) / len(read) or 1
    small = {each.statement.index: each.act.odds["small"] for each in found}
    for each in found:
        at = each.statement.index
        chatter = (small.get(at - 1, 0) + small.get(at + 1, 0)) / 2
        each.weigh(hearing.pull(at), gains[each.statement] / mean, chatter, is_long)
    least = request.decoding.min_tokens or 0
    found = [each for each in found if each.is_worth_saying or least] or sorted(
        found, key=lambda each: -each.weight
    )[:3]
    chosen = _chosen(document, found, max(words, int(1.2 * least)), brief.sentences)
    if is_long:
        groups = topics(document, body, chosen)
    else:
        groups = [
            (name, [e for e in chosen if PARTS.get(e.part, OTHER) == name])
            for name in (*PARTS.values(), OTHER)
        ]
    yield from _written(document, groups, hearing)


def listed(
    request: Request, document: Document, texts: Texts, parts: Sequence[str], speaker: str | None
) -> Tokens:
    """For "what was decided?" and "action items?", of minutes in prose too."""
    body = scope(document, None)
    if len(body) > MOST_READ:
        request.status.notes.append(
            f"Only the last {MOST_READ:,} sentences were searched for this."
        )
    found = yield from _entries(document, body[-MOST_READ:])
    found = [each for each in found if each.part in parts and each.is_of(speaker)]
    kept = sorted(found, key=lambda each: -each.certainty)[:MOST_LISTED]
    if not kept:
        names = " or ".join("open questions" if part == "open" else part for part in parts)
        yield from request.notice(NONE_FOUND.format(f"{names} of {speaker}" if speaker else names))
        return
    request.status.kind = "answer"
    for each in sorted(kept, key=lambda each: each.order):
        span = document.extent(range(each.statement.index, each.statement.index + 1))
        request.status.rest_on(texts.passage(document, span))
    request.status.passages = request.status.citations[:3]
    groups = [(PARTS[part], [each for each in kept if each.part == part]) for part in parts]
    yield from _written(document, groups, Hearing(request, document))
    if len(found) > len(kept):
        yield from say(f"\nThese are the clearest {len(kept)} of {len(found):,}.")


def _entries(document: Document, body: list[Statement]) -> Generator[Token, None, list[Entry]]:
    for at, each in enumerate(body):
        if at % 50 == 0:
            yield PULSE
        act_of(document, each.index)
    return entries(document, body)


def _chosen(document: Document, found: list[Entry], words: int, most: int | None) -> list[Entry]:
    """The weightiest that fit. One that only says again what another does is left out."""
    chosen: list[Entry] = []
    said: set[int] = set()
    for each in sorted(found, key=lambda each: -each.weight):
        new = set(each.sentences) - said
        cost = document.sentences.words(*new)
        is_wanted = cost <= words and len(chosen) != most
        repeats = any(each.statement.repeats(other.statement) for other in chosen)
        if not chosen or (new and is_wanted and not repeats):
            chosen.append(each)
            said |= new
            words -= cost
    return chosen


def _written(
    document: Document, groups: Sequence[tuple[str, list[Entry]]], hearing: Hearing
) -> Tokens:
    said: set[int] = set()
    for heading, held in groups:
        in_order = sorted(held, key=lambda each: each.order)
        sentences = [
            i
            for i in dict.fromkeys(i for each in in_order for i in each.sentences)
            if i not in said
        ]
        if not sentences:
            continue
        has_heading = heading and (said or heading != OTHER)
        if has_heading:
            yield from say(("\n\n" if said else "") + heading)
        yield from hearing.quote(sentences, "\n" if has_heading or said else "")
        said.update(sentences)
