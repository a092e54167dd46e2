"""A chat about one text at a time: decide what each message asks for, and keep the history."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from bot.conversation.messages import Turn, resolve
from bot.conversation.routing import Router
from bot.conversation.talk import talk
from bot.documents.document import Document
from bot.generation.decoding import Decoding
from bot.generation.request import Request
from bot.reply import Reply, Tokens
from bot.summarizing.brief import Brief
from bot.tasks import Tasks, checked_message

REMEMBERED = 40  # turns that a reply can draw on


class Conversation:
    """Made by `Bot.conversation`. It serves one person, one message at a time."""

    def __init__(
        self,
        tasks: Tasks,
        router: Router,
        text: str | Document | None = None,
        prepare: Callable[[str | Document], Document] | None = None,
    ) -> None:
        """`prepare` stands in for `bot.document`, for a caller that keeps documents."""
        self._tasks, self._router, self._prepare = tasks, router, prepare or tasks.document
        self.skills = tasks.writer.skills
        self.document: Document | None = None
        self.history: list[Turn] = []
        if text is not None:
            self.load(text)

    @property
    def text(self) -> str | None:
        """What the tokens' offsets point into."""
        return self.document.text if self.document else None

    def load(self, text: str | Document) -> Document:
        """Replace the text. What was said about the old one no longer counts."""
        self.document, self.history = self._prepare(text), []
        return self.document

    def send(
        self,
        message: str,
        *,
        length: str = "medium",
        style: str = "prose",
        decoding: Decoding | None = None,
    ) -> Reply:
        """A long message becomes the text, and is summarized. A short one is replied to."""
        brief = Brief(length, style)
        return self._reply(self._take(message), brief, decoding)

    def summarize(
        self, *, length: str = "medium", style: str = "prose", decoding: Decoding | None = None
    ) -> Reply:
        """Summarize the text, with no message to interpret."""
        return self._reply("", Brief(length, style), decoding)

    def recall(self, message: str, reply: str = "") -> None:
        """Take in an earlier exchange without replying again, as a stateless server must."""
        said = self._take(message)
        self.history.append(Turn(said, reply))

    def _take(self, message: str) -> str:
        """Load the text that a message brings, if any. Returns what is said besides."""
        checked_message(message)
        said, text = self._router.divide(message, self.document is not None)
        if text:
            self.load(text)
        return said and checked_message(said)

    def _reply(self, message: str, brief: Brief, decoding: Decoding | None) -> Reply:
        request = self._tasks.request(decoding)
        tokens = self._respond(request, message, brief)
        self.history.append(turn := Turn(message))

        def recorded() -> Tokens:
            with closing(tokens):
                for token in tokens:
                    turn.reply += token.text
                    yield token

        return request.reply(recorded())

    def _respond(self, request: Request, message: str, brief: Brief) -> Tokens:
        tasks, document, before = self._tasks, self.document, self.history[-REMEMBERED:]
        intent = self._router.intent(request, message, document)
        if intent.task == "chat":
            tasks.begin(request, "chat", "chat")
            return talk(request, message, before)
        if intent.task == "notice" or document is None:
            return request.notice(intent.notice)
        if intent.task == "answer":
            return tasks.answer(request, document, *resolve(message, before, document.text))
        if intent.task == "ask":
            return tasks.questions(request, document)
        length, style = intent.length or brief.length, intent.style or brief.style
        return tasks.summary(request, document, replace(brief, length=length, style=style))
