"""The main GRU retells a conversation. Its words are dropped, and its attention is kept."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.documents.document import Document
from bot.documents.quotations import laid_out
from bot.generation.quoting import quote
from bot.generation.request import Request
from bot.generation.window import Window
from bot.reply import PULSE, Tokens

WINDOW = 380  # words
RETOLD = 50  # pieces


class Hearing:
    def __init__(self, request: Request, document: Document) -> None:
        self._request, self._document = request, document
        # For each sentence: its window, and the attention of each step [steps, source].
        self._heard: dict[int, tuple[Window, np.ndarray]] = {}
        self._pulls: dict[int, float] = {}

    def hear(self, sentences: list[int]) -> Tokens:
        request, document, writer = self._request, self._document, self._request.writer
        count = min(-(-document.sentences.words(*sentences) // WINDOW), len(sentences))
        rules = replace(writer.free_rules(), min_pieces=RETOLD - 10, max_pieces=RETOLD)
        for stretch in request.in_turn(np.array_split(sentences, count)):
            yield PULSE
            window = writer.opening("summary", laid_out(document, stretch.tolist()))
            attention = np.stack([step.attention for step in request.plain().steps(window, rules)])
            looked = attention.mean(axis=0)
            for index in stretch.tolist():
                pieces = window.within(document.extent(range(index, index + 1)))
                self._heard[index] = window, attention
                self._pulls[index] = len(stretch) * float(looked[pieces].sum())

    def pull(self, index: int) -> float:
        """1 is a sentence's mean."""
        return self._pulls[index]

    def quote(self, sentences: Sequence[int], before: str) -> Tokens:
        """Each word has the attention of the step that looked at it most."""
        document = self._document
        words = laid_out(document, sentences)
        windows = [self._heard[i] for i in sentences if i in self._heard]

        def attention_at(at: int) -> tuple[Window, np.ndarray] | None:
            place = int(words.origin[at])
            for window, attention in windows:
                if (pieces := window.within((place, place + 1))).any():
                    return window, attention[attention[:, pieces].sum(axis=1).argmax()]
            return None

        return quote(words, document.text, before, attention_at)
