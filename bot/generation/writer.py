"""A loaded checkpoint: its tokenizer, its engine, and the windows that it can read."""

from functools import cached_property

import numpy as np

from bot.checkpoint.folder import Checkpoint
from bot.documents.excerpt import Excerpt
from bot.errors import TextError
from bot.generation.engine import Engine
from bot.generation.prompt import OVERHEAD
from bot.generation.rules import Rules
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
