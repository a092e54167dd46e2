"""The shape of a message: a text to read, something said to the bot, or one with the other."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from bot.conversation.intent import Intent, understand
from bot.documents.parsing import parse
from bot.english.sentences import ends_sentence, split
from bot.english.terms import AUXILIARIES, QUESTION_WORDS, SPEAKER_ALONE, bare, words_of
from bot.english.words import count_words
from bot.reply import Status, Tokens

LONGEST_REQUEST = 200  # characters of a line beside a text
LONGEST_MESSAGE = 1000  # characters; more is always a text
NOTICE = 18  # words from which a statement that is not about the user is a text


@dataclass
class Turn:
    message: str  # empty for a pasted text
    reply: str = ""
    place: tuple[int, int] | None = None  # of an answer's evidence

    @cached_property
    def intent(self) -> Intent:
        """As far as later messages need it. A stateless server has only the words to go by."""
        return understand(self.message) if self.message else Intent("read")


def recorded(turn: Turn, status: Status, tokens: Tokens) -> Tokens:
    """The turn keeps up with its reply, so a stopped one is remembered as far as it got."""
    with closing(tokens):
        for token in tokens:
            turn.reply += token.text
            turn.place = status.evidence and status.evidence[:2]
            yield token


def is_text(message: str, shortest: int) -> bool:
    """Whether a message is something to read, rather than something said to the bot."""
    if len(message) > LONGEST_MESSAGE:
        return True
    words, lines = count_words(message, 2 * shortest), message.strip().count("\n")
    if shortest > 5 and _is_asking(message):
        return False
    if words >= shortest or (lines >= 2 and words >= shortest // 3):
        return True
    tells = ends_sentence(message.strip(), ".!") and not _is_about_self(message)
    return words >= NOTICE and tells and not asks(message)


def _is_asking(message: str) -> bool:
    """Questions, with no more around them than a person says to explain and to thank."""
    if "?" not in message or is_correspondence(message):
        return False
    told = [each for each in sentences(message) if not asks(each)]
    quoted = all(each[-1] in '"”' for each in sentences(message) if "?" in each)
    return not quoted and count_words(" ".join(told), 99) <= (70 if _is_about_self(message) else 25)


def _is_about_self(message: str) -> bool:
    return not SPEAKER_ALONE.isdisjoint(map(bare, words_of(message)))


def sentences(message: str) -> list[str]:
    return [message[start:end] for start, end in split(message)]


def asks(sentence: str) -> bool:
    first = bare((words_of(sentence[:40]) or [""])[0])
    opens_so = first in QUESTION_WORDS or first in AUXILIARIES
    return "?" in sentence[-3:] or (opens_so and not ends_sentence(sentence, ".!"))


def is_correspondence(text: str) -> bool:
    """Whether it is a mail or a chat, whose questions are put to people."""
    blocks = parse(text[:2000])
    return len(blocks) > 1 and (
        blocks[0].furniture or sum(b.kind == "turn" for b in blocks) > len(blocks) / 2
    )


def questions(message: str) -> list[str]:
    """Each question of a message, with what was said to lead up to it."""
    found, lead = [], ""
    for sentence in sentences(message):
        lead = f"{lead} {sentence}".strip()
        if asks(sentence):
            found.append(lead)
            lead = ""
    return found or [message]


def requests(message: str) -> Iterator[tuple[str, str, bool]]:
    """Ways to see a message as a request and a text, and whether the request comes first."""
    message = message.strip()
    first, _, rest = message.partition("\n")
    if len(first) <= LONGEST_REQUEST and rest:
        yield first.strip().removesuffix(":"), rest.strip(), True
    if (colon := first.find(": ", 0, LONGEST_REQUEST)) > 0:
        yield first[:colon], message[colon + 1 :].strip(), True
    body, _, last = message.rpartition("\n")
    if len(last) <= LONGEST_REQUEST and body:
        yield last.strip(), body.strip(), False
