"""What a message says of the summary that it wants: how much, and of what."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.classifier import classifier, stem
from bot.conversation.labels import best
from bot.conversation.messages import Turn
from bot.english.terms import NUMBERS, term, word_set, words_of
from bot.english.words import WORD
from bot.summarizing.brief import Brief

SENTENCES = word_set("sentence line point bullet takeaway fact thing idea highlight")
SHORT, LONG = (
    word_set("short brief quick concise briefly nutshell"),
    word_set("long detailed full thorough"),
)
OPENERS = word_set("on about regarding concerning what of summarize summarise up recap")
PARTS = word_set("section chapter part clause article appendix")
STYLES = {"summary": "prose", "points": "points", "headline": "headline"}  # by label
MOST = 30  # sentences


def wished(message: str, brief: Brief) -> Brief:
    words = words_of(message)
    for at, word in enumerate(words):
        count = (
            int(word)
            if word.isdecimal() and len(word) < 5
            else NUMBERS.index(word) + 1
            if word in NUMBERS
            else int(word == "single")
        )
        units = {each.removesuffix("s") for each in words[at + 1 : at + 3]} if count else set()
        if units & SENTENCES:
            brief = replace(brief, sentences=min(count, MOST))
        elif "word" in units:
            brief = replace(brief, words=min(count * 4 // 5, 30 * MOST) or 1)
    length = "short" if SHORT & set(words) else "long" if LONG & set(words) else brief.length
    return replace(brief, length=length, about=_topic(message) or brief.about)


def resized(longer: bool, history: Sequence[Turn], brief: Brief) -> Brief:
    """The last summary again, in more words or in fewer."""
    before, words = last_summary(history, brief) or (brief, 0)
    wanted = max(2 * words, words + 40) if longer else max(words // 3, 1)
    style = "prose" if before.style == "headline" else before.style
    return Brief(
        "long" if longer else "short", style, before.about, words=wanted if words else None
    )


def last_summary(history: Sequence[Turn], brief: Brief) -> tuple[Brief, int] | None:
    """What the latest summary was asked to be, and how many words it had."""
    words = None
    for turn in (turn for turn in reversed(history) if not turn.place):
        label = best(classifier().scores(turn.message)) if turn.message else "summary"
        if label in (*STYLES, "shorter", "more") and words is None:
            words = len(turn.reply.split())
        if label in STYLES:
            style = STYLES[label] if turn.message and label != "headline" else brief.style
            return wished(turn.message, replace(brief, style=style)), words or 0
    return None if words is None else (brief, words)


def _topic(message: str) -> str | None:
    """From the first word after "on" or the like that no example of such a request has."""
    found = list(WORD.finditer(message))
    words = [word[0].lower() for word in found]
    usual = set().union(
        *(classifier().vocabulary[label] for label in ("summary", "points", "headline", "shorter"))
    )
    opened = False
    for at, word in enumerate(words):
        following = words[at + 1 : at + 2]
        numbered = (
            word in PARTS and following and (following[0][0].isdigit() or len(following[0]) == 1)
        )
        if opened and (numbered or (term(word) and not _is_usual(word, following, usual))):
            ends = (
                i
                for i in range(at + 1, len(words))
                if words[i] in ("please", "in", "as", "for", "say", "says")
            )
            return message[found[at].start() : found[next(ends, len(words)) - 1].end()]
        opened = word in OPENERS or (opened and word not in ("in", "as", "for", "like", "to"))
    return None


def _is_usual(word: str, following: list[str], usual: set[str]) -> bool:
    """ "The meeting" is the whole text, and "the meeting section" a part of it."""
    return (stem(word) in usual or word in NUMBERS) and not PARTS.intersection(following)
