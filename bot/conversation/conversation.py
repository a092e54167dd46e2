"""A chat over any number of texts: keep them and the history, and carry out each intent."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace

from bot.answering.answers import more_of, source_of
from bot.conversation.emergency import EMERGENCY, reports_emergency
from bot.conversation.followups import earlier_questions, place_of, resolve
from bot.conversation.messages import Turn
from bot.conversation.routing import NO_TEXT, Intent, Router
from bot.conversation.talk import talk
from bot.documents.document import Document
from bot.documents.texts import Texts
from bot.errors import TextError
from bot.generation.decoding import Decoding
from bot.generation.quoting import led_by, say
from bot.generation.request import Request
from bot.reading.limits import MAX_CHARACTERS
from bot.reply import Reply, Status, Tokens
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
        said = self._take(message, pasted)
        if not said and self._tasks.is_general and reports_emergency(message):
            if not pasted:  # the text is kept, but these may be the user's own words
                return self._reply(request, said, request.notice(EMERGENCY))
            request.status.notes.append(EMERGENCY)
        return self._reply(request, said, self._respond(request, said, brief))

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
        return self._reply(request, "", self._respond(request, "", Brief(length, style, about)))

    def answer(self, question: str, *, decoding: Decoding | None = None) -> Reply:
        """Put a question to the texts, with no message to interpret."""
        request, question = self._tasks.request(decoding), checked_message(question)
        if not self.documents:
            return self._reply(request, question, request.notice(NO_TEXT))
        asked = resolve(question, self.history[-REMEMBERED:], self.texts)
        return self._reply(request, question, self._tasks.answer(request, self.texts, asked))

    def recall(self, message: str, reply: str = "") -> None:
        """Take in an earlier exchange without replying again, as a stateless server must."""
        self.history.append(Turn(self._take(message, None), reply))

    def _document(self, text: str | Document, name: str | None = None) -> Document:
        document = self._tasks.document(text, name)
        return self._prepare(document) if self._prepare else document

    def _take(self, message: str, pasted: str | None) -> str:
        """Add the text that a message brings, if any. Returns what is said besides."""
        checked_message(message)
        said, text = self._router.divide(message, pasted, bool(self.documents))
        if text:
            self.add(text)
        return said and checked_message(said)

    def _reply(self, request: Request, message: str, tokens: Tokens) -> Reply:
        self.history.append(turn := Turn(message))
        return request.reply(_recorded(turn, request.status, tokens))

    def _respond(self, request: Request, message: str, brief: Brief) -> Tokens:
        tasks, before = self._tasks, self.history[-REMEMBERED:]
        texts = self._named_in(message)
        match self._router.intent(message, texts, before, brief):
            case Intent("chat"):
                tasks.begin(request, "chat", "chat")
                return talk(request, message, before, tasks.history)
            case Intent("summary", Brief() as wanted):
                named = texts is not self.texts and any(
                    d.name and d.name.startswith(wanted.about or "\0") for d in texts.asked
                )
                return tasks.summary(
                    request, texts, replace(wanted, about=None) if named else wanted
                )
            case Intent("ask"):
                return tasks.questions(request, texts.asked[-1])
            case Intent("answer", questions=(question,)):
                return tasks.answer(request, texts, resolve(question, before, texts))
            case Intent("answer", questions=questions):
                tasks.begin(request, "answer", "answer")
                return self._each(request, questions, texts, before)
            case Intent("more" | "source" as task):
                tasks.begin(request, "answer", "answer")
                last = earlier_questions(before)[-1]
                document, span = place_of(last, texts) or (texts.asked[0], (0, 1))
                if task == "source":
                    return source_of(request, texts, document, span)
                return more_of(request, texts, document, span, last.reply)
            case intent:
                return request.notice(intent.notice)

    def _named_in(self, message: str) -> Texts:
        """A message that names a file goes to that file first."""
        named = (
            d
            for d in self.documents
            if d.name and "." in d.name and d.name.lower() in message.lower()
        )
        return replace(self.texts, asked=asked) if (asked := tuple(named)) else self.texts

    def _each(
        self, request: Request, questions: Sequence[str], texts: Texts, before: list[Turn]
    ) -> Tokens:
        """Each question, and under it its answer. The reply has the first answer's evidence."""
        whole, kinds = request.status, set()
        for number, question in enumerate(questions):
            own = replace(request, status=Status("answer", notes=whole.notes, usage=whole.usage))
            yield from say("\n\n" * bool(number) + question)
            turn, tokens = (
                Turn(question),
                self._tasks.answer(own, texts, resolve(question, before, texts)),
            )
            yield from _recorded(turn, own.status, led_by("\n", tokens))
            before = [*before, turn]
            whole.evidence = whole.evidence or own.status.evidence
            whole.passages = [*whole.passages, *own.status.passages[:1]][:3]
            whole.progress = (number + 1) / len(questions)
            kinds.add(own.status.kind)
        whole.kind = kinds.pop() if len(kinds) == 1 else "answer"


def _recorded(turn: Turn, status: Status, tokens: Tokens) -> Tokens:
    """The turn keeps up with its reply, so a stopped one is remembered as far as it got."""
    with closing(tokens):
        for token in tokens:
            turn.reply += token.text
            turn.place = status.evidence and status.evidence[:2]
            yield token
