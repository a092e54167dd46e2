"""One request: its checked settings, its running account, and the tasks that it can run."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Self

from bot import chat, summaries
from bot.documents.document import Document
from bot.documents.limits import check_size
from bot.errors import SettingError, TextError
from bot.generation.decoding import Decoding
from bot.generation.writer import Writer
from bot.messages import Turn
from bot.quoting import say
from bot.reply import Kind, Reply, Status, Tokens
from bot.summaries import LENGTHS

STYLES = {"prose": "summary", "points": "highlights", "headline": "headline"}  # and their tasks
KINDS: dict[str, Kind] = {"prose": "summary", "points": "points", "headline": "headline"}


def checked_message(message: str) -> str:
    if not isinstance(message, str) or not check_size(message).strip():
        raise TextError("The message is empty. Paste a text or ask a question.")
    return message.strip().encode(errors="replace").decode()


class Request:
    """The modules for questions are imported on first use: a summary needs no BM25."""

    def __init__(
        self,
        writer: Writer,
        length: str = "medium",
        style: str = "prose",
        decoding: Decoding | None = None,
    ) -> None:
        for name, value, choices in ("length", length, LENGTHS), ("style", style, STYLES):
            if value not in list(choices):
                raise SettingError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        self.writer, self.length, self.style = writer, length, style
        self.decoding, self.status = decoding or Decoding(), Status("notice")

    def reply(self, tokens: Tokens) -> Reply:
        return Reply(tokens, self.status, self.decoding.max_tokens)

    def asking_for(self, task: str, message: str) -> Self:
        """Follow a message such as "key points" or "make it shorter"."""
        self.style = next(style for style in STYLES if STYLES[style] == task)
        named = re.search(r"\b(?:short|long)(?=er\b|\b)", message.lower())
        self.length = named[0] if named else self.length
        return self

    def notice(self, wording: str) -> Tokens:
        self.status.kind = "notice"
        return say(wording)

    def summary(self, document: Document) -> Tokens:
        task = self._needs(STYLES[self.style], KINDS[self.style])
        if document.notice:
            return self.notice(document.notice)
        job = self.writer, document, LENGTHS[self.length], self.decoding, self.status
        if task in self.writer.skills.tuned:
            return summaries.as_tuned(task, *job)
        if task == "highlights":
            from bot.points import key_points

            return key_points(*job)
        return summaries.summarize(*job) if task == "summary" else summaries.headline(*job)

    def answer(self, document: Document, question: str, topic: str = "") -> Tokens:
        from bot.answers import answer

        self._needs("answer", "answer")
        if len(self.writer.tokenizer.ids(question)) > self.writer.room // 4:
            raise TextError("That question is too long for this model. Ask it in one sentence.")
        if document.notice:
            return self.notice(document.notice)
        return answer(self.writer, document, question, self.decoding, self.status, topic)

    def talk(self, message: str, history: Sequence[Turn]) -> Tokens:
        self._needs("chat", "chat")
        return chat.talk(self.writer, message, history, self.decoding, self.status)

    def suggest(self, document: Document, count: int) -> list[str]:
        from bot.suggestions import suggestions

        if document.notice or not {"ask", "answer"} <= set(self.writer.skills.tasks):
            return []
        return list(islice(suggestions(self.writer, document.index, self.status), count))

    def questions(self, document: Document) -> Tokens:
        found = self.suggest(document, 3)
        self.status.kind = "questions" if found else "notice"
        yield from say("\n".join(found) or "I have no good question about this text.")

    def _needs(self, task: str, kind: Kind) -> str:
        if task not in (known := self.writer.skills.tasks):
            raise SettingError(
                f"This model was not trained for the {task} task, only for: {', '.join(known)}."
            )
        self.status.kind = kind
        return task
