"""A chat about one text at a time: decide what each message asks for, and keep the history."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from bot import routing
from bot.documents.document import Document
from bot.generation.decoding import Decoding
from bot.messages import EMERGENCY, Turn, reports_emergency, resolve
from bot.reply import Reply, Tokens
from bot.tasks import Request, checked_message

if TYPE_CHECKING:
    from bot.bot import Bot

NO_TEXT = "I only know what a text tells me. Paste one or give me a file, and ask again."
READY = "I have read the text. Ask me about it."
REMEMBERED = 40  # turns that a reply can draw on


class Conversation:
    """Made by `Bot.conversation`. It serves one person, one message at a time."""

    def __init__(
        self,
        bot: "Bot",
        text: str | Document | None = None,
        prepare: Callable[[str | Document], Document] | None = None,
    ) -> None:
        """`prepare` stands in for `bot.document`, for a caller that keeps documents."""
        self.bot, self._prepare = bot, prepare or bot.document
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
        request = Request(self.bot.writer, length, style, decoding)
        return self._reply(self._take(message), request)

    def summarize(
        self, *, length: str = "medium", style: str = "prose", decoding: Decoding | None = None
    ) -> Reply:
        """Summarize the text, with no message to interpret."""
        return self._reply("", Request(self.bot.writer, length, style, decoding))

    def recall(self, message: str, reply: str = "") -> None:
        """Take in an earlier exchange without replying again, as a stateless server must."""
        said = self._take(message)
        self.history.append(Turn(said, reply))

    def _take(self, message: str) -> str:
        """Load the text that a message brings, if any. Returns what is said besides."""
        checked_message(message)
        said, text = routing.divide(self.bot.writer, message, self.document is not None)
        if text:
            self.load(text)
        return said and checked_message(said)

    def _reply(self, message: str, request: Request) -> Reply:
        tokens = self._respond(message, self.history[-REMEMBERED:], request)
        self.history.append(turn := Turn(message))

        def recorded() -> Tokens:
            with closing(tokens):
                for token in tokens:
                    turn.reply += token.text
                    yield token

        return request.reply(recorded())

    def _respond(self, message: str, before: Sequence[Turn], request: Request) -> Tokens:
        document, writer = self.document, self.bot.writer
        if not message:
            if document and "summary" in writer.skills.tasks:
                return request.summary(document)
            return request.notice(READY if document else NO_TEXT)
        if reports_emergency(message):
            return request.notice(EMERGENCY)
        if notice := routing.foreign(writer, message, document):
            return request.notice(notice)

        task = routing.choose_task(writer, message, document, request.status)
        if paragraph := routing.help_on(self.bot, message, document, task):
            return request.notice(paragraph)
        if task == "chat":
            return request.talk(message, before)
        if document is None:
            return request.notice(NO_TEXT)
        if task == "answer":
            return request.answer(document, *resolve(message, before, document.text))
        if task == "ask":
            return request.questions(document)
        return request.asking_for(task, message).summary(document)
