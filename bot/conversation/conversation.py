"""A chat over any number of texts: keep them and the history, and carry out each intent."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from bot.conversation.emergency import EMERGENCY, LIKELY, emergency_within
from bot.conversation.intent import Intent
from bot.conversation.messages import Turn, recorded
from bot.conversation.responding import Responder
from bot.conversation.routing import Router
from bot.documents.document import Document
from bot.documents.excerpt import encodable
from bot.documents.texts import Texts
from bot.errors import TextError
from bot.generation.decoding import Decoding
from bot.generation.request import Request
from bot.reading.limits import MAX_CHARACTERS
from bot.reply import Reply
from bot.summarizing.brief import Brief
from bot.tasks import Tasks, checked_message

REMEMBERED = 40  # turns that a reply can draw on
MOST_TEXTS = 1000


class Conversation:
    """Made by `Bot.conversation`. It serves one person, one message at a time."""

    def __init__(
        self,
        tasks: Tasks,
        router: Router,
        text: str | Document | None = None,
        prepare: Callable[[Document], Document] | None = None,
    ) -> None:
        """`prepare` may swap a document for its like, for a caller that keeps documents."""
        self._tasks, self._router, self._prepare = tasks, router, prepare
        self.skills = tasks.writer.skills
        self.texts = Texts()
        self.history: list[Turn] = []
        if text is not None:
            self.load(text)

    @property
    def text(self) -> str | None:
        """All the texts, with a blank line between them. Offsets point into this."""
        return self.texts.text if self.documents else None

    @property
    def documents(self) -> tuple[Document, ...]:
        return self.texts.documents

    def load(self, text: str | Document, name: str | None = None) -> Document:
        """Replace all the texts. What was said about them no longer counts."""
        document = self._document(text, name)
        self.texts, self.history = Texts.of(document), []
        return document

    def add(self, text: str | Document, name: str | None = None) -> Document:
        """One more text. Messages go to it first."""
        return self.add_all([self._tasks.document(text, name)])[0]

    def add_all(self, batch: Iterable[str | Document]) -> tuple[Document, ...]:
        """Several texts, which messages then go to together."""
        known = {(each.name, each.text): each for each in self.documents}
        given = (self._document(each) for each in batch)
        asked = tuple(dict.fromkeys(known.setdefault((d.name, d.text), d) for d in given))
        if len(known) > MOST_TEXTS or sum(len(text) for _, text in known) > MAX_CHARACTERS:
            raise TextError(
                f"A conversation holds {MOST_TEXTS:,} texts and {MAX_CHARACTERS:,} characters at "
                "most. Remove a text, or start another conversation."
            )
        self.texts = Texts(tuple(known.values()), asked or self.texts.asked)
        return asked

    def choose(self, documents: Iterable[Document]) -> None:
        """Let messages go first to these of its documents."""
        chosen = set(documents)
        if asked := tuple(each for each in self.documents if each in chosen):
            self.texts = replace(self.texts, asked=asked)

    def send(
        self,
        message: str,
        *,
        length: str = "medium",
        style: str = "prose",
        decoding: Decoding | None = None,
        about: str | None = None,
        pasted: str | None = None,
    ) -> Reply:
        """A text in the message is added, and summarized unless something is asked of it.

        `pasted` is the part of the message that was pasted, or "" if all of it was typed.
        """
        brief, request = Brief(length, style, about), self._tasks.request(decoding)
        before, said = self.texts, self._take(message, pasted)
        if not said and self._tasks.is_general and emergency_within(encodable(message)) >= LIKELY:
            if not pasted:  # the text is kept, but these may be the user's own words
                return self._reply(request, said, Intent("emergency"), brief)
            request.status.notes.append(EMERGENCY)
        intent = self._router.intent(said, self._named_in(said)) if said else Intent("read")
        notice = said and self._router.foreign(said, self.texts)
        if notice and intent != Intent("emergency"):
            if intent.kind == "emergency":  # the intent model can only guess at another language
                request.status.notes.append(EMERGENCY)
            self.history.append(Turn(said, notice))
            return request.reply(request.notice(notice))
        if intent.kind == "chat" and self.texts is not before:  # "Hi!" above a text
            intent = Intent("read")
        return self._reply(request, said, intent, brief)

    def summarize(
        self,
        *,
        length: str = "medium",
        style: str = "prose",
        decoding: Decoding | None = None,
        about: str | None = None,
    ) -> Reply:
        """Summarize the newest text or batch, with no message to interpret."""
        request = self._tasks.request(decoding)
        return self._reply(request, "", Intent("read"), Brief(length, style, about))

    def answer(self, question: str, *, decoding: Decoding | None = None) -> Reply:
        """Put a question to the texts, with no message to interpret."""
        request, question = self._tasks.request(decoding), checked_message(question)
        intent = self._router.question(question)
        return self._reply(request, question, intent, Brief(), whole=True)

    def recall(self, message: str, reply: str = "") -> None:
        """Take in an earlier exchange without replying again, as a stateless server must."""
        self.history.append(Turn(self._take(message, None), reply))

    def _document(self, text: str | Document, name: str | None = None) -> Document:
        document = self._tasks.document(text, name)
        return self._prepare(document) if self._prepare else document

    def _take(self, message: str, pasted: str | None) -> str:
        """Add the text that a message brings, if any. Returns what is said besides."""
        checked_message(message)
        message, pasted = encodable(message), pasted and encodable(pasted)
        said, text = self._router.divide(message, pasted, bool(self.documents))
        if text:
            self.add(text)
        return said and checked_message(said)

    def _reply(
        self, request: Request, message: str, intent: Intent, brief: Brief, whole: bool = False
    ) -> Reply:
        """`whole` takes the message for one question."""
        texts, before = self._named_in(message), self.history[-REMEMBERED:]
        responder = Responder(self._tasks, self._router, request, texts, before, brief)
        tokens = (responder.answer if whole and self.documents else responder.respond)(
            message, intent
        )
        self.history.append(turn := Turn(message))
        return request.reply(recorded(turn, request.status, tokens))

    def _named_in(self, message: str) -> Texts:
        """A message that names a file goes to that file first."""
        named = (
            d
            for d in self.documents
            if d.name and "." in d.name and d.name.lower() in message.lower()
        )
        return replace(self.texts, asked=asked) if (asked := tuple(named)) else self.texts
