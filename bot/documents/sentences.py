"""A text cut into sentences, each short enough for the model, and runs of them."""

from collections.abc import Iterator, Sequence

import numpy as np
import sentencex

from bot.documents.excerpt import Excerpt, Span
from tokenizer import Tokenizer

LONGEST_LINE = 5000  # characters split at once


def split(text: str) -> Iterator[Span]:
    """Each sentence, without the space around it. None runs past the end of a line."""
    at = 0
    for line in text.split("\n"):
        for start, end in _boundaries(line):
            words = line[start:end]
            if stripped := words.strip():
                start += at + len(words) - len(words.lstrip())
                yield start, start + len(stripped)
        at += len(line) + 1


def _boundaries(line: str) -> Iterator[Span]:
    at = 0
    while at < len(line):
        end = min(at + LONGEST_LINE, len(line))
        found = sentencex.get_sentence_boundaries("en", line[at:end])
        if end < len(line) and len(found) > 1:  # the last may be unfinished
            end = at + found.pop()["start_index"]
        starts: list[int] = []
        for start in (at + each["start_index"] for each in found[1:]):
            if _is_boundary(line[starts[-1] if starts else at : start], line[start : start + 20]):
                starts.append(start)
        yield from zip([at, *starts], [*starts, end], strict=True)
        at = end


def _is_boundary(before: str, after: str) -> bool:
    """Not after a clause's number, within "typing.Self" or "U.S.", or where the wording goes on."""
    if not before.strip("0123456789(). ") or after[:1] in ",;)]":
        return False
    if before[-1].isascii() and not before[-1].isspace() and not after[0].isspace():
        return False
    word = after.lstrip().partition(" ")[0]
    return not (before.lstrip()[:1].isupper() and word.isalpha() and word.islower())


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
