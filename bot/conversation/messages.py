"""What a message is, before any model reads it: an emergency, a text, or a follow-up."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.documents.excerpt import count_words
from bot.documents.terms import terms

EMERGENCY = (
    "This sounds like an emergency, and I am only a small program that reads texts. Please call "
    "your local emergency number now (112 in Europe, 911 in North America, 999 in the UK), or ask "
    "someone near you to. If you are thinking of hurting yourself, call or text 988 in the US and "
    "Canada, or find a crisis line at findahelpline.com."
)
LONGEST_EMERGENCY = 80  # words
LONGEST_REQUEST = 25
LONGEST_MESSAGE = 1000  # characters

_OWN = r"i|im|ive|(?:my|our) \w+"
_OTHERS = r"hes?|shes?|they|theyre|someone|somebody|baby|child|man|woman|help"
_PERSON = re.compile(r"(?i)\b(?:he|she|him|(his)|(her(?= (?!to\b|in\b|on\b|at\b|for\b)\w))|her)\b")
_VAGUE = re.compile(r"(?i)\b(?:it|its|they|them|their|that|there|then)\b")


@dataclass
class Turn:
    message: str  # empty for a pasted text
    reply: str = ""


def reports_emergency(message: str) -> bool:
    words = count_words(message, LONGEST_EMERGENCY)
    if words == LONGEST_EMERGENCY or len(message) > LONGEST_MESSAGE:
        return False
    # In a longer message, "he" and "she" are the people of a pasted story.
    pattern = _emergencies(_OWN if words > LONGEST_REQUEST else f"{_OWN}|{_OTHERS}")
    return bool(pattern.search(" ".join(re.sub("['’]", "", message.lower()).split())))


@functools.cache
def _emergencies(people: str) -> re.Pattern:
    lines = Path(__file__).with_name("emergencies.txt").read_text("utf-8").splitlines()
    patterns = "|".join(line for line in lines if line[0] != "#")
    return re.compile(patterns.replace("WHO ", rf"\b(?:{people}),? (?:\w+,? ){{0,6}}"))


def is_text(message: str, shortest: int) -> bool:
    """Whether a message is something to read, rather than something said to the bot."""
    if len(message) > LONGEST_MESSAGE:
        return True
    words = count_words(message, 2 * shortest)
    if shortest > 5 and message.rstrip().endswith("?") and "\n" not in message.strip():
        return words >= 2 * shortest
    return words >= shortest or (message.strip().count("\n") >= 2 and words >= shortest // 3)


def requests(message: str) -> Iterator[tuple[str, int, int]]:
    """Ways to see a paste as a short request and a text: the request, and the text's span."""
    if head := re.match(r"\s*([^\n]{1,200}?)(?::\s+|\n\s*\n)", message):
        yield head[1], head.end(), len(message)
    body, gap, tail = message.rstrip().replace("\r", " ").rpartition("\n")
    if gap and not body.rpartition("\n")[2].strip() and len(tail.split()) <= LONGEST_REQUEST:
        yield tail.strip(), 0, len(body)


def resolve(question: str, history: Sequence[Turn], text: str) -> tuple[str, str]:
    """The question with a name for its "he" or "she", and the topic that it leaves unsaid."""
    topic = (
        history[-1].message if history and (_VAGUE.search(question) or not terms(question)) else ""
    )
    pronoun = _PERSON.search(question)
    if not pronoun or _name(question[: pronoun.start()], text):
        return question, topic
    for turn in reversed(history[-5:]):
        who = turn.message.lower().startswith("who") and len(turn.reply) < 80
        if name := (who and _name(turn.reply, text)) or _name(turn.message, text):
            name += "'s" if pronoun[1] or pronoun[2] else ""
            return question[: pronoun.start()] + name + question[pronoun.end() :], topic
    return question, topic


def _name(said: str, text: str) -> str:
    """The last run of words in `said` that the text writes as a name."""
    runs: list[list[str]] = [[]]
    for word in re.findall(r"[^\W\d]{2,}", said):
        word = word[0].upper() + word[1:]
        # Any word has a capital at a sentence's start. A name has one inside a sentence too, or
        # opens a speaker's line.
        named = rf"{word}(?:(?<=[\w,] {word})\b|:| [A-Z])"
        if terms(word) and re.search(named, text) and f" {word.lower()} " not in text:
            runs[-1].append(word)
        elif runs[-1]:
            runs.append([])
    return " ".join(runs[-1] or (runs[-2] if len(runs) > 1 else []))
