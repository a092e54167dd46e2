"""From an intent to the summary that it wants: how much, in what style, and of what."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.intent import Intent
from bot.conversation.messages import Turn
from bot.english.figures import whole_number
from bot.summarizing.brief import Brief

MOST_SENTENCES, MOST_WORDS = 30, 900


def wished(intent: Intent, brief: Brief) -> Brief:
    """`brief` is what the caller's settings ask for."""
    details = intent.details
    style = next((each for each in ("points", "headline") if each in details), brief.style)
    length = next((each for each in ("short", "long") if each in details), brief.length)
    sentences, words = (whole_number(details.get(unit, "")) for unit in ("sentences", "words"))
    about = details.get("speaker") or details.get("topic") or brief.about
    if "page" in details:
        pages = (details[end] for end in ("page", "to") if end in details)
        about = "page " + " to ".join(str(whole_number(each) or "last") for each in pages)
    return Brief(
        length,
        style,
        about,
        sentences and min(sentences, MOST_SENTENCES),
        words and min(words, MOST_WORDS),
    )


def last_summary(history: Sequence[Turn]) -> Intent:
    """What the latest summary was asked to be."""
    found = (turn.intent for turn in reversed(history) if turn.intent.kind in ("summary", "read"))
    return next(found, Intent("summary"))


def resized(brief: Brief, longer: bool, words: int) -> Brief:
    """The same in more words or in fewer, where the last had so many."""
    wanted = max(2 * words, words + 50) if longer else max(words // 3, 1)
    return replace(
        brief,
        length="long" if longer else "short",
        style="prose" if brief.style == "headline" else brief.style,
        sentences=None,
        words=wanted if words else None,
    )
