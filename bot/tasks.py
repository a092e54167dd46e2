"""What a loaded model can be asked. Which rules serve each task is decided here, once."""

from collections.abc import Callable
from itertools import islice

from bot.answering import answers
from bot.answering.suggestions import suggestions
from bot.documents.document import Document
from bot.documents.limits import check_size
from bot.errors import SettingError, TextError
from bot.generation.decoding import Decoding
from bot.generation.quoting import say
from bot.generation.request import Request
from bot.generation.writer import Writer
from bot.reply import Kind, Tokens
from bot.summarizing import points, prose
from bot.summarizing.brief import STYLES, Brief

Summarizer = Callable[[Request, Document, Brief], Tokens]
SUMMARIZERS: dict[str, Summarizer] = {
    "prose": prose.summarize,
    "points": points.key_points,
    "headline": prose.headline,
}


def checked_message(message: str) -> str:
    if not isinstance(message, str) or not check_size(message).strip():
        raise TextError("The message is empty. Paste a text or ask a question.")
    return message.strip().encode(errors="replace").decode()


class Tasks:
    """The shipped model gets rules around it. A task that a user trained is served as trained."""

    def __init__(self, writer: Writer) -> None:
        self.writer, tuned = writer, writer.skills.tuned
        self._summarizers = {
            style: prose.as_tuned if STYLES[style].task in tuned else summarizer
            for style, summarizer in SUMMARIZERS.items()
        }

    def request(self, decoding: Decoding | None = None) -> Request:
        return Request(self.writer, decoding or Decoding())

    def document(self, text: str | Document) -> Document:
        writer = self.writer
        if isinstance(text, Document) and text.tokenizer is writer.tokenizer:
            return text
        text = text.text if isinstance(text, Document) else text
        return Document(text, writer.tokenizer, writer.room, writer.skills)

    def summary(self, request: Request, document: Document, brief: Brief) -> Tokens:
        self.begin(request, *STYLES[brief.style])
        if document.notice:
            return request.notice(document.notice)
        return self._summarizers[brief.style](request, document, brief)

    def answer(
        self, request: Request, document: Document, question: str, topic: str = ""
    ) -> Tokens:
        self.begin(request, "answer", "answer")
        if len(self.writer.tokenizer.ids(question)) > self.writer.room // 4:
            raise TextError("That question is too long for this model. Ask it in one sentence.")
        if document.notice:
            return request.notice(document.notice)
        return answers.answer(request, document, question, topic)

    def suggest(self, request: Request, document: Document, count: int) -> list[str]:
        if document.notice or not {"ask", "answer"} <= set(self.writer.skills.tasks):
            return []
        return list(islice(suggestions(request, document), count))

    def questions(self, request: Request, document: Document) -> Tokens:
        found = self.suggest(request, document, 3)
        request.status.kind = "questions" if found else "notice"
        yield from say("\n".join(found) or "I have no good question about this text.")

    def begin(self, request: Request, task: str, kind: Kind) -> None:
        if task not in (known := self.writer.skills.tasks):
            raise SettingError(
                f"This model was not trained for the {task} task, only for: {', '.join(known)}."
            )
        request.status.kind = kind
