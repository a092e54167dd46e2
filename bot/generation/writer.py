"""A loaded checkpoint: its tokenizer, its engine, and the windows that it can read."""

from functools import cached_property

import numpy as np

from bot.checkpoint.folder import Checkpoint
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.english.language import language_notice
from bot.errors import TextError
from bot.generation.engine import Engine
from bot.generation.prompt import OVERHEAD
from bot.generation.rules import Rules
from bot.generation.sized import Sized
from bot.generation.window import Window
from tokenizer.pieces import UNKNOWN

SENTENCE_ENDS = (".", "?", "!", '."', '?"', '!"')


class Writer:
    """A checkpoint, ready to write. It keeps nothing about any request."""

    def __init__(self, checkpoint: Checkpoint, threads: int | None = None) -> None:
        self.config, self.skills = checkpoint.config, checkpoint.skills
        self.tokenizer = checkpoint.tokenizer()
        self.engine = Engine(checkpoint, threads)
        self.room = self.config.window - OVERHEAD  # for the message and the context together
        names = enumerate(self.tokenizer.names)
        self.sentence_ends = frozenset(i for i, name in names if name.endswith(SENTENCE_ENDS))

    def window(self, task: str, context: Excerpt, message: str = "") -> Window:
        window = Window(self.tokenizer, task, message, context)
        if len(window.ids) > self.config.window:
            raise TextError(
                f"That message is too long: this model reads {self.room} pieces at once. "
                "Send a shorter one."
            )
        return window

    def opening(self, task: str, context: Excerpt) -> Window:
        """A window on as much of the context as fits, for a model that only chooses among it."""
        window = Window(self.tokenizer, task, "", context)
        fits = len(window.ids) <= self.config.window
        return window if fits else self.window(task, self.clipped(context, self.room))

    def clipped(self, context: Excerpt, room: int) -> Excerpt:
        """As much of its start as has so many pieces."""
        while len(offsets := self.tokenizer.encode(context.text).offsets) > room:
            context = context[0, int(offsets[room, 0])].strip()
        return context

    def as_given(self, document: Document) -> Sized:
        """What a model that was tuned on a user's own pairs expects. It is kept with the text."""
        return document.keep(self._as_given)

    def _as_given(self, document: Document) -> Sized:
        return Sized(Excerpt.of(document.text), self.tokenizer, self.room)

    def notice(self, document: Document) -> str | None:
        """Why the model cannot read this text, if it cannot."""
        return document.keep(self._notice)

    def _notice(self, document: Document) -> str | None:
        """Names, codes and cells are of no language, so prose alone can turn a text away."""
        if not language_notice(document.text, self.skills.language):
            return None
        blocks = (b for b in document.blocks if b.kind not in ("row", "code", "header"))
        prose = (b.text for b in blocks if not (b.text.istitle() or b.text.isupper()))
        return language_notice("\n".join(prose), self.skills.language)

    def vectors(self, words: list[str]) -> np.ndarray:
        """[words, width], of length 1: the sum of each word's pieces in the model's embedding."""
        ids = [each or [UNKNOWN] for each in self.tokenizer.each(words)]
        if not ids:
            return np.empty((0, self.config.embedding), np.float32)
        pieces = self.engine.embed(np.concatenate(ids))[0] - self._centre
        sums = np.add.reduceat(pieces, np.cumsum([0, *map(len, ids[:-1])]))
        return sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)

    @cached_property
    def _centre(self) -> np.ndarray:
        """What all pieces have in common."""
        return self.engine.embed(np.arange(0, len(self.tokenizer), 8))[0].mean(axis=0)

    def free_rules(self) -> Rules:
        """No rules but the checkpoint's own."""
        return Rules(self.skills.longest_reply, no_repeat=self.skills.no_repeat)
