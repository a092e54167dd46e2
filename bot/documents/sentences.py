"""A text cut into sentences, and runs of them."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bot.documents.excerpt import Excerpt, Span
from bot.english.sentences import split

LONGEST = 800  # characters


def is_too_long(sentence: str) -> bool:
    return len(sentence) > LONGEST


class Sentences:
    def __init__(self, text: Excerpt, too_long: Callable[[str], bool] = is_too_long) -> None:
        """A sentence that is too long counts as several, which are `broken`."""
        self.text = text
        self.spans: list[Span] = []
        self.broken: set[int] = set()
        for span in split(text.text):
            parts = list(_halved(text.text, span, too_long))
            if len(parts) > 1:
                self.broken.update(range(len(self), len(self) + len(parts)))
            self.spans += parts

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


def _halved(text: str, span: Span, too_long: Callable[[str], bool]) -> Iterator[Span]:
    """Cut near the middle, at a mark or a space, until the parts are short enough."""
    start, end = span
    if end - start < 2 or not too_long(text[start:end]):
        yield span
        return
    middle, third = (start + end) // 2, (end - start) // 3
    marks = (text.find(mark, start + third, end - third) for mark in ("| ", "; ", ", "))
    space = next((at + 1 for at in marks if at >= 0), text.find(" ", middle, end - third))
    halves = [(start, middle), (middle, end)] if space < 0 else [(start, space), (space + 1, end)]
    for half in halves:
        if text[slice(*half)].strip():
            yield from _halved(text, half, too_long)
