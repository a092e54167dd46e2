"""The bot: a loaded checkpoint, and the things to ask of it."""

import os

from bot.checkpoint.folder import Checkpoint
from bot.conversation.conversation import Conversation
from bot.conversation.routing import Router
from bot.documents.document import Document
from bot.documents.texts import Texts
from bot.errors import SettingError
from bot.generation.decoding import Decoding
from bot.generation.writer import Writer
from bot.reply import Reply
from bot.summarizing.brief import Brief
from bot.tasks import Tasks


class Bot:
    """It keeps nothing about any request, so one bot serves any number of threads."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        threads: int | None = None,
        ranker: str | os.PathLike[str] | None = None,
    ) -> None:
        self.config, self.skills = checkpoint.config, checkpoint.skills
        self.writer = Writer(checkpoint, threads)
        self.tasks = Tasks(self.writer, ranker)
        self.router = Router(self.tasks)

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] = "default",
        threads: int | None = None,
        ranker: str | os.PathLike[str] | None = None,
    ) -> "Bot":
        """Load the shipped model, a checkpoint's folder or a Hugging Face repository.

        A request that runs alone uses `threads` cores, by default two. `ranker` is a folder with
        the passage ranker, which is otherwise downloaded for the first question.
        """
        if threads is not None and threads < 1:
            raise SettingError(f"threads must be 1 or more, not {threads}.")
        return cls(Checkpoint.open(model), threads, ranker)

    def summarize(
        self,
        text: str | Document,
        length: str = "medium",
        style: str = "prose",
        decoding: Decoding | None = None,
        *,
        about: str | None = None,
    ) -> Reply:
        """`length` is short, medium or long. `style` is prose, points or headline.

        `about` names what to summarize: a section, a topic, a speaker or "page 3".
        """
        request, brief = self.tasks.request(decoding), Brief(length, style, about)
        return request.reply(self.tasks.summary(request, Texts.of(self.document(text)), brief))

    def answer(
        self, text: str | Document, question: str, decoding: Decoding | None = None
    ) -> Reply:
        """The sentences that answer the question, the closest passage, or a refusal."""
        return self.conversation(self.document(text)).answer(question, decoding=decoding)

    def suggest(self, text: str | Document, count: int = 3) -> list[str]:
        """Up to `count` questions that the bot can answer from the text."""
        return self.tasks.suggest(self.tasks.request(), self.document(text), count)

    def conversation(self, text: str | Document | None = None) -> Conversation:
        return Conversation(self.tasks, self.router, text)

    def document(self, text: str | Document, name: str | None = None) -> Document:
        """Pass this in place of the text, and it is parsed and indexed only once."""
        return self.tasks.document(text, name)
