"""A text cut into sentences, each short enough for the model, and runs of them."""

from collections.abc import Sequence

import numpy as np

from bot.documents.excerpt import Excerpt, Span
from bot.english.sentences import split
from tokenizer import Tokenizer


class Sentences:
    def __init__(self, text: Excerpt, tokenizer: Tokenizer, longest: int) -> None:
        """`longest` is in pieces. A longer sentence counts as several, which are `broken`."""
        self.text = text
        self.spans: list[Span] = []
        self.ids: list[np.ndarray] = []
        self.broken: set[int] = set()
        spans = list(split(text.text))
        for first in range(0, len(spans), 2000):
            batch = spans[first : first + 2000]
            encoded = tokenizer.each([text.text[start:end] for start, end in batch])
            for span, ids in zip(batch, encoded, strict=True):
                count = len(self)
                self._add(span, ids, tokenizer, longest)
                if len(ids) > longest:
                    self.broken.update(range(count, len(self)))
        # Pieces that each takes in a window, with the line break before it.
        breaks = [self.starts_line(i) for i in range(len(self))]
        self.sizes = np.array([len(ids) for ids in self.ids], int) + np.array(breaks, int)

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, index: int) -> str:
        return self.text.text[slice(*self.spans[index])]

    def words(self, *indexes: int) -> int:
        """How many these sentences have together."""
        return sum(self[index].count(" ") + 1 for index in indexes)

    def starts_line(self, index: int) -> bool:
        return not index or "\n" in self.text.text[self.spans[index - 1][1] : self.spans[index][0]]

    def join(self, indexes: Sequence[int]) -> Excerpt:
        """These sentences in this order, with line breaks where the text has them."""
        parts: list[Excerpt | str] = []
        for index in indexes:
            parts += [self._joint(index), self.text[self.spans[index]]]
        return Excerpt.join(parts[1:])

    def owners(self, indexes: Sequence[int], places: int | np.ndarray) -> np.ndarray:
        """Which of `indexes`, counted from 0, hold these characters of `join(indexes)`."""
        ends = np.cumsum([len(self[i]) + 1 for i in indexes])
        return np.searchsorted(ends[:-1], places, "right")

    def _joint(self, index: int) -> str:
        """Never empty: no piece spans white space, so the sizes of sentences add up exactly."""
        return "\n" if self.starts_line(index) else " "

    def _add(self, span: Span, ids: list[int], tokenizer: Tokenizer, longest: int) -> None:
        (start, end), text = span, self.text.text
        if len(ids) > longest and end - start > 1:
            middle, third = (start + end) // 2, (end - start) // 3
            marks = (text.find(mark, start + third, end - third) for mark in ("| ", "; ", ", "))
            space = next((at + 1 for at in marks if at >= 0), text.find(" ", middle, end - third))
            for half in (
                [(start, middle), (middle, end)]
                if space < 0
                else [(start, space), (space + 1, end)]
            ):
                self._add(half, tokenizer.ids(text[slice(*half)]), tokenizer, longest)
        elif ids:
            self.spans.append(span)
            self.ids.append(np.array(ids, np.int32))
