"""Text that remembers where in the user's own string each of its characters stood."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

Span = tuple[int, int]
Splice = Span | str  # characters to keep, or new ones to put in


def encodable(text: str) -> str:
    """With "?" for half of a surrogate pair. JSON and file names can carry one, but not UTF-8."""
    return text.encode(errors="replace").decode()


@dataclass(frozen=True)
class Excerpt:
    text: str
    origin: np.ndarray  # [characters]: each one's index in the user's string; -1 if it was added

    @classmethod
    def of(cls, text: str) -> "Excerpt":
        """All of a user's string."""
        return cls(encodable(text), np.arange(len(text), dtype=np.int32))

    @classmethod
    def outside(cls, text: str) -> "Excerpt":
        """Words that stand nowhere in the user's text, such as earlier turns of a chat."""
        return cls(cls.of(text).text, np.full(len(text), -1, np.int32))

    @classmethod
    def join(cls, parts: Iterable["Excerpt | str"]) -> "Excerpt":
        each = [cls.outside(part) if isinstance(part, str) else part for part in ["", *parts]]
        return cls("".join([e.text for e in each]), np.concatenate([e.origin for e in each]))

    def strip(self, characters: str | None = None) -> "Excerpt":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self[start, len(self.text.rstrip(characters))]

    def spelled(self, text: str) -> str:
        """With each letter in the case that the user's `text` has."""
        places = zip(self.text, self.origin.tolist(), strict=True)
        return "".join([text[at] if at >= 0 and c.isalpha() else c for c, at in places])

    def select(self, parts: Iterable[Splice]) -> "Excerpt":
        texts, runs = [], [(0, 0, 0)]  # each run: its first index, its step and its length
        for part in parts:
            if isinstance(part, str):
                texts.append(part)
                runs.append((-1, 0, len(part)))
            else:
                texts.append(self.text[part[0] : part[1]])
                runs.append((part[0], 1, len(texts[-1])))
        first, step, length = np.array(runs, np.int32).T
        before = np.cumsum(length, dtype=np.int32) - length
        index = np.repeat(first - before * step, length)
        index += np.repeat(step, length) * np.arange(len(index), dtype=np.int32)
        return Excerpt("".join(texts), np.append(self.origin, np.int32(-1))[index])

    def sub(
        self, pattern: re.Pattern, replace: Callable[[re.Match], Iterable[Splice]]
    ) -> "Excerpt":
        """With each match replaced by parts."""
        parts: list[Splice] = []
        at = 0
        for match in pattern.finditer(self.text):
            parts += [(at, match.start()), *replace(match)]
            at = match.end()
        return self.select([*parts, (at, len(self.text))]) if parts else self

    def __getitem__(self, span: Span) -> "Excerpt":
        return Excerpt(self.text[span[0] : span[1]], self.origin[span[0] : span[1]])

    def locate(self, spans: np.ndarray) -> np.ndarray:
        """Where short spans [n, 2] of this text stand in the user's; -1 for what was added."""
        start, end = self.origin[spans[:, 0]], self.origin[spans[:, 1] - 1] + 1
        return np.where(((start >= 0) & (end > start))[:, None], np.stack([start, end], 1), -1)

    def extent(self) -> Span | None:
        """The stretch of the user's string that this came from."""
        kept = self.origin[self.origin >= 0]
        return (int(kept.min()), int(kept.max()) + 1) if len(kept) else None
