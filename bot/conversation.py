"""A chat about one text at a time: decide what each message asks for, and keep the history."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from bot import chat
from bot.documents.document import Document
from bot.documents.language import language_notice
from bot.documents.terms import terms
from bot.generation.decoding import Decoding
from bot.messages import EMERGENCY, Turn, is_text, reports_emergency, requests, resolve
from bot.quoting import say
from bot.reply import Reply, Status, Tokens
from bot.tasks import STYLES, Request, checked_message

if TYPE_CHECKING:
    from bot.bot import Bot

NO_TEXT = "I only know what a text tells me. Paste one or give me a file, and ask again."
LEAN = 0.8  # with a text loaded, small talk must be this likely
CLEAR = 0.9  # a line beside a paste is a request if its task is this likely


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
        pasted, message = self._take(message, request)
        return self._reply(
            message, request, lambda before: self._respond(message, pasted, before, request)
        )

    def summarize(
        self, *, length: str = "medium", style: str = "prose", decoding: Decoding | None = None
    ) -> Reply:
        """Summarize the text, with no message to interpret."""
        request = Request(self.bot.writer, length, style, decoding)
        document = self.document
        tokens = request.summary(document) if document else request.notice(NO_TEXT)
        return self._reply("", request, lambda _: tokens)

    def recall(self, message: str, reply: str = "") -> None:
        """Take in an earlier exchange without replying again, as a stateless server must."""
        _, message = self._take(message, Request(self.bot.writer))
        self.history.append(Turn(message, reply))

    def _take(self, message: str, request: Request) -> tuple[bool, str]:
        """Load the message if it is a text. Returns whether it was, and what is left as said."""
        skills, said = self.bot.skills, checked_message(message)
        reads = "summary" in skills.tasks or "answer" in skills.tasks
        if "chat" in skills.tuned and skills.tuned == ("chat",) or not reads:
            return False, said
        if reports_emergency(said) and "summary" not in skills.tuned:
            return False, said
        talks = "chat" in skills.tasks or ("answer" in skills.tasks and self.document)
        if talks and skills.shortest_text > 1 and not is_text(message, skills.shortest_text):
            return False, said
        for words, start, end in (
            requests(message) if "chat" in skills.tasks and not skills.tuned else ()
        ):
            if self._is_request(words, start > 0, request) and is_text(message[start:end], 15):
                self.load(message[start:end])
                return True, checked_message(words)
        self.load(message)
        return True, ""

    def _is_request(self, words: str, leads: bool, request: Request) -> bool:
        if len(self.bot.writer.tokenizer.ids(checked_message(words))) > 60:
            return False
        odds = chat.route(self.bot.writer, words, request.status)
        if sum(odds.get(task, 0) for task in STYLES.values()) > CLEAR:
            return not (
                leads and len(words.split()) == 1 and words.istitle() and odds["summary"] < CLEAR
            )
        # An article's title is often a question, so only a closing one counts.
        return not leads and words.endswith("?") and ": " not in words and odds["answer"] > CLEAR

    def _reply(
        self, message: str, request: Request, respond: Callable[[Sequence[Turn]], Tokens]
    ) -> Reply:
        turn, tokens = Turn(message), respond(self.history[-20:])
        self.history.append(turn)

        def recorded() -> Tokens:
            with closing(tokens):
                for token in tokens:
                    turn.reply += token.text
                    yield token

        return request.reply(recorded())

    def _respond(
        self, message: str, pasted: bool, before: Sequence[Turn], request: Request
    ) -> Tokens:
        document, skills = self.document, self.bot.skills
        if reports_emergency(message):
            return request.notice(EMERGENCY)
        if document and not message:
            if "summary" in skills.tasks:
                return request.summary(document)
            return request.notice("I have read the text. Ask me about it.")
        foreign = len(message.split()) != 1 or not message.isascii()
        if foreign and (notice := language_notice(message, skills.language)):
            if not (document and any(term in document.index for term in terms(message))):
                return request.notice(notice)

        task = self._task(message, request.status)
        if not pasted and task in ("answer", "chat") and (help_ := self._help(message, task)):
            return request.notice(help_)
        if task == "chat":
            request.status.kind = "chat"
            return chat.talk(self.bot.writer, message, before, request.decoding, request.status)
        if document is None:
            return request.notice(NO_TEXT)
        if task == "answer":
            return request.answer(document, *resolve(message, before, document.text))
        if task == "ask":
            return request.questions(document)
        return request.asking_for(task, message).summary(document)

    def _task(self, message: str, status: Status) -> str:
        skills = self.bot.skills
        if "chat" not in skills.tasks:
            return "answer"
        if "chat" in skills.tuned and not self.document:
            return "chat"
        odds = chat.route(self.bot.writer, message, status)
        listed = self.document and odds.get("highlights", 0) > 0.5 and self.document.index.sections
        if listed and any(section.is_named_by(terms(message)) for section in listed):
            return "answer"  # "list the benefits" reads like a call for key points
        if odds["chat"] < (LEAN if self.document else 0.5):
            del odds["chat"]
        return max(odds, key=odds.__getitem__)

    def _help(self, message: str, task: str) -> str | None:
        """The paragraph of the help text that a question is about, if it fits better than the text."""
        asked = terms(message)
        if not asked or "chat" in self.bot.skills.tuned or "chat" not in self.bot.skills.tasks:
            return None
        if self.document and all(term in self.document.index for term in asked):
            return None
        least = 1.0 if self.document or task == "chat" else 0.5
        return self.bot.help.index.paragraph_about(asked, least)
