"""A message and the conversation's state in, an `Intent` out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Literal

from bot.conversation import labels, messages
from bot.conversation.classifier import classifier
from bot.conversation.emergency import EMERGENCY, reports_emergency
from bot.conversation.followups import earlier_questions, place_of
from bot.conversation.messages import Turn
from bot.conversation.wishes import STYLES, last_summary, resized, wished
from bot.documents.document import FEW_WORDS
from bot.documents.excerpt import Excerpt
from bot.documents.texts import Texts
from bot.english.language import language_notice
from bot.english.terms import term, word_set, words_of
from bot.english.words import count_words
from bot.summarizing.brief import Brief
from bot.tasks import Tasks

NO_TEXT = "I only know what a text tells me. Paste one or give me a file, and ask again."
READY = "I have read the text. Ask me about it."
_HELP = Path(__file__).with_name("help.txt").read_text("utf-8").splitlines()
HELP = dict(line.split(": ", 1) for line in _HELP)
CLEAR = 0.7  # the score from which a line beside a text is a request for its summary
ADDRESS = word_set("you your we us")


@dataclass(frozen=True)
class Intent:
    task: Literal["summary", "answer", "more", "source", "ask", "chat", "notice"]
    brief: Brief | None = None  # of a summary
    questions: tuple[str, ...] = ()
    notice: str = ""


class Router:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks, self._writer, self._skills = tasks, tasks.writer, tasks.writer.skills

    def divide(self, message: str, pasted: str | None, has_text: bool) -> tuple[str, str]:
        """What a message says to the bot, and the text that it brings. Either may be empty."""
        known, shortest = self._skills.tasks, self._skills.shortest_text
        listens = "chat" in known or ("answer" in known and has_text)
        typed = pasted == "" and listens and has_text and len(message) <= messages.LONGEST_MESSAGE
        if typed or not self._tasks.reads:
            return message, ""
        if pasted and pasted in message and messages.is_text(pasted, min(FEW_WORDS, shortest)):
            before, _, after = message.partition(pasted)
            said = f"{before.strip().removesuffix(':')}\n{after.strip()}".strip()
            return ("", message) if messages.is_text(said, shortest) else (said, pasted)
        for request, text, leads in messages.requests(message) if self._tasks.is_general else ():
            if messages.is_text(text, FEW_WORDS) and self._is_request(request, text, leads):
                return request, text
        if listens and not messages.is_text(message, shortest):
            return message, ""
        return "", message

    def intent(self, message: str, texts: Texts, history: Sequence[Turn], brief: Brief) -> Intent:
        """`brief` is the summary that the caller's settings ask for."""
        loaded, styles = bool(texts.documents), self._tasks.styles
        if styles and brief.style == "prose" and "prose" not in styles:
            brief = replace(brief, style=styles[0])
        if not message:
            return self._unasked(brief) if loaded else Intent("notice", notice=NO_TEXT)
        if reports_emergency(message, loaded and messages.asks(message)):
            return Intent("notice", notice=EMERGENCY)
        if notice := self._foreign(message, texts):
            return Intent("notice", notice=notice)
        label, message = self._label(message, texts)
        if label == "emergency" or label.startswith("help"):
            return Intent("notice", notice=HELP.get(label.removeprefix("help "), EMERGENCY))
        if label == "chat":
            return Intent("chat")
        if not loaded:
            return Intent("notice", notice=NO_TEXT)
        if label in ("more", "source") and _follows_an_answer(history, texts):
            return Intent("more" if label == "more" else "source")
        if label in ("more", "shorter"):
            return Intent("summary", resized(label == "more", history, brief))
        if label in STYLES:
            return Intent("summary", wished(message, replace(brief, style=STYLES[label])))
        if label == "ask":
            return Intent("ask")
        asked = messages.questions(message) if self._tasks.routes else [message]
        return Intent("answer", questions=tuple(asked))

    def _unasked(self, brief: Brief) -> Intent:
        """For a text that comes with no message."""
        if self._tasks.only_asks:
            return Intent("ask")
        return Intent("summary", brief) if self._tasks.styles else Intent("notice", notice=READY)

    def _label(self, message: str, texts: Texts) -> tuple[str, str]:
        """What a message asks for, and the part of it that does."""
        if not self._tasks.routes:
            known = self._skills.tasks
            asks = "chat" not in known or (texts.documents and "answer" in known)
            return "question" if asks else "chat", message
        label, sentences = (
            labels.label_of(self._writer, message, texts),
            messages.sentences(message),
        )
        if label == "chat" and texts.documents and len(sentences) > 1:
            for sentence in sentences[-3:]:
                if (own := labels.label_of(self._writer, sentence, texts)) in (*STYLES, "shorter"):
                    return own, sentence
        return label, message

    def _foreign(self, message: str, texts: Texts) -> str | None:
        """The notice for a message in another language. A foreign name from the text is not one."""
        if message.isascii() and count_words(message, 3) < 3:
            return None
        if (notice := language_notice(message, self._skills.language)) and texts.asked:
            text, words = texts.text.lower(), [w for w in words_of(message) if term(w) and w[3:]]
            if any(f" {word}" in text for word in words):
                return self._writer.notice(texts.asked[0])
        return notice

    def _is_request(self, line: str, text: str, leads: bool) -> bool:
        """Whether a line beside a text is said to the bot, and is not the text's own."""
        words = words_of(line := Excerpt.outside(line).text)
        # "Summary" and "Why Bridges Fall?" are headings, and "Al: why?" is a turn.
        capitals = all(word[0].isupper() for word in line.split() if len(word) > 3)
        titled = (
            leads
            and capitals
            and (len(words) > 1 or not line.lower().endswith(("ize", "ise", "dr")))
        )
        if not words or titled or line[0] == "#" or ": " in line:
            return False
        # Most lines are the text's own, and the model is spared those.
        if not line.endswith("?") and labels.best(classifier().scores(line)) not in STYLES:
            return False
        label = labels.best(scores := labels.scores(self._writer, line))
        if label in STYLES:
            return scores[label] > CLEAR
        if not ADDRESS.isdisjoint(words):  # "Can you confirm by Friday?" is put to a person
            asks_of_text = words[1:2] not in (["you"], ["we"]) or {"tell", "find"} & set(words)
            if not asks_of_text or messages.is_correspondence(text):
                return False
        return line.endswith("?") and label == "question"


def _follows_an_answer(history: Sequence[Turn], texts: Texts) -> bool:
    """Whether the last thing that was given is an answer, and not a summary."""
    if not (asked := earlier_questions(history)) or not place_of(asked[-1], texts):
        return False
    since = list(takewhile(lambda turn: turn is not asked[-1], reversed(history)))
    return last_summary(since, Brief()) is None
