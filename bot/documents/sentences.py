"""A cleaned text cut into sentences, each short enough for the model, and runs of them."""

from collections.abc import Iterator, Sequence

import numpy as np
import sentencex

from bot.documents.clean import LINE
from bot.documents.excerpt import Excerpt, Part, Span
from tokenizer import Tokenizer

LONGEST_LINE = 5000  # characters split at once


def split(text: str) -> Iterator[Span]:
    """Each sentence, without the space around it. None runs past the end of a line."""
    for line in LINE.finditer(text):
        at = line.start()
        while at < line.end():
            end = min(at + LONGEST_LINE, line.end())
            found = sentencex.get_sentence_boundaries("en", text[at:end])
            if end < line.end() and len(found) > 1:  # the last may be unfinished
                end = at + found.pop()["start_index"]
            for sentence in found:
                words = text[at + sentence["start_index"] : at + sentence["end_index"]]
                if stripped := words.strip():
                    start = at + sentence["start_index"] + len(words) - len(words.lstrip())
                    yield start, start + len(stripped)
            at = end


class Sentences:
    def __init__(self, text: Excerpt, tokenizer: Tokenizer, longest: int) -> None:
        """`longest` is in pieces. A longer sentence counts as several."""
        self.text = text
        self.spans: list[Span] = []
        self.ids: list[np.ndarray] = []
        for span in split(text.text):
            self._add(span, tokenizer, longest)
        # Pieces that each takes in a window, with the line break before it.
        breaks = [self.starts_line(i) for i in range(len(self))]
        self.sizes = np.array([len(ids) for ids in self.ids], int) + np.array(breaks, int)

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, index: int) -> str:
        return self.text.text[slice(*self.spans[index])]

    def starts_line(self, index: int) -> bool:
        return not index or "\n" in self.text.text[self.spans[index - 1][1] : self.spans[index][0]]

    def join(self, indexes: Sequence[int]) -> Excerpt:
        """These sentences in this order, with line breaks where the text has them."""
        parts: list[Part] = []
        first = self.spans[min(indexes)][0]
        for index in indexes:
            start, end = self.spans[index]
            parts += [self._joint(index), (start - first, end - first)]
        return self.text[first, self.spans[max(indexes)][1]].select(parts[1:])

    def owners(self, indexes: Sequence[int], places: int | np.ndarray) -> np.ndarray:
        """Which of `indexes`, counted from 0, hold these characters of `join(indexes)`."""
        ends = np.cumsum([len(self[i]) + 1 for i in indexes])
        return np.searchsorted(ends[:-1], places, "right")

    def runs(self, size: int, overlap: int = 0) -> Iterator[range]:
        """Cover the text with runs of at most `size` pieces, each sharing up to `overlap`."""
        ends = np.concatenate([[0], np.cumsum(self.sizes)])
        start = stop = 0
        while stop < len(self):
            stop = max(int(np.searchsorted(ends, ends[start] + size, "right")) - 1, start + 1)
            yield range(start, stop)
            start = max(int(np.searchsorted(ends, ends[stop] - overlap)), start + 1)

    def _joint(self, index: int) -> str:
        """Never empty: no piece spans white space, so the sizes of sentences add up exactly."""
        return "\n" if self.starts_line(index) else " "

    def _add(self, span: Span, tokenizer: Tokenizer, longest: int) -> None:
        start, end = span
        ids = tokenizer.ids(self.text.text[start:end])
        if len(ids) > longest and end - start > 1:
            middle = (start + end) // 2
            space = self.text.text.find(" ", middle, min(middle + 40, end))
            self._add((start, middle if space < 0 else space), tokenizer, longest)
            self._add((middle if space < 0 else space + 1, end), tokenizer, longest)
        elif ids:
            self.spans.append(span)
            self.ids.append(np.array(ids, np.int32))
