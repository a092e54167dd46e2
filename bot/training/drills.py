"""Made-up rows that teach a new model to copy, before it sees any data.

From a few thousand real pairs a model learns which words to copy but never their order. After
these it starts out knowing how to follow a source.
"""

import numpy as np

from bot.generation.prompt import OVERHEAD, task_piece
from tokenizer import CONTROLS, SEP

ROWS = 200 * 32
COPIED = 12  # pieces


class Drills:
    """Stands in for a `Corpus`. Each source is random pieces, and its target a stretch of them."""

    def __init__(self, vocabulary: int, task: str) -> None:
        self._vocabulary, self._task = vocabulary, task_piece(task)
        sources = np.random.default_rng(0).integers(16, 40, ROWS) + OVERHEAD
        self.lengths = np.stack([sources, np.full(ROWS, COPIED)], axis=1)

    def __getitem__(self, index: int) -> list[np.ndarray]:
        chance, length = np.random.default_rng(index), self.lengths[index, 0]
        text = chance.integers(len(CONTROLS), self._vocabulary, length - OVERHEAD)
        return [np.r_[self._task, SEP, text], np.zeros(length), text[chance.integers(4) :][:COPIED]]
