"""Run the text's own sentences through the decoder, so that each word has the model's attention."""

from bisect import bisect

import numpy as np

from bot.documents.excerpt import Excerpt
from bot.generation.engine import Advance
from bot.generation.quoting import quote
from bot.generation.window import Window
from bot.reply import Tokens
from tokenizer import BOS


class Recital:
    """What the decoder has said so far about one window."""

    def __init__(self, window: Window, advance: Advance, text: str) -> None:
        self._window, self._advance, self._text = window, advance, text
        self._last: int | None = BOS
        self._attention = np.empty(0)

    def attention(self, coming: list[int] | None = None) -> np.ndarray:
        """[source], as it is about to write the next piece."""
        if self._last is not None:
            self._attention = self._advance([self._last], [0], coming).attention[0]
            self._last = None
        return self._attention

    def say(self, words: Excerpt, before: str = "") -> Tokens:
        """Each word has the attention with which the decoder began it."""
        ids, offsets = self._window.tokenizer.encode(words.text)
        ends, said = offsets[:, 1].tolist(), 0

        def attention_at(start: int) -> tuple[Window, np.ndarray]:
            say_until(min(bisect(ends, start), len(ids)))
            return self._window, self.attention(ids[said:])

        def say_until(piece: int) -> None:
            nonlocal said
            while said < piece:
                self.attention(ids[said:])
                self._last, said = ids[said], said + 1

        yield from quote(words, self._text, before, attention_at)
        say_until(len(ids))
