"""What a reply may take next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from tokenizer import BREAK, CONTROLS, EOS

UNWRITTEN = tuple(piece for piece in range(len(CONTROLS)) if piece not in (EOS, BREAK))
OPENING = 6  # pieces of a sentence

Odds = Callable[[], np.ndarray]  # [vocabulary]. They cost time, so a constraint asks only to choose


class Options(NamedTuple):
    weights: np.ndarray  # of each option; 0 rules it out
    take: Callable[[int], tuple[int, Any]]  # an option's piece, and the beam's state after it


class Constraint(Protocol):
    dictates: ClassVar[bool]  # whether all its options are the text's own words

    @property
    def max_pieces(self) -> int: ...

    def options(
        self, pieces: Sequence[int], state: Any, odds: Odds, attention: np.ndarray
    ) -> Options:
        """`odds` and `attention` [source] are the model's. `state` starts as None."""


@dataclass(frozen=True)
class Rules:
    """Free decoding: any piece but those that are ruled out."""

    dictates: ClassVar[bool] = False
    max_pieces: int
    min_pieces: int = 1
    no_repeat: int = 0
    # Just after one of these, a pair of pieces already counts as a repeat. Blocking there makes
    # the model choose another sentence, where blocking in mid-sentence makes it garble one.
    sentence_ends: frozenset[int] = frozenset()
    banned: tuple[int, ...] = UNWRITTEN
    dead_ends: tuple[tuple[int, ...], ...] = ()  # openings that the reply may not have
    # Whether the last piece goes on with the source's own wording, and so may repeat.
    excused: Callable[[Sequence[int]], bool] = lambda pieces: False

    def options(
        self, pieces: Sequence[int], state: None, odds: Odds, attention: np.ndarray
    ) -> Options:
        allowed = odds().copy()
        allowed[self.forbidden(pieces)] = 0
        return Options(allowed, lambda piece: (piece, None))

    def forbidden(self, pieces: Sequence[int]) -> list[int]:
        dead = [opening[-1] for opening in self.dead_ends if opening[:-1] == pieces]
        early = [EOS] * (len(pieces) < self.min_pieces)
        return [*self.banned, *self._repeats(pieces), *dead, *early]

    def _repeats(self, pieces: Sequence[int]) -> list[int]:
        if not self.no_repeat:
            return []
        size = self.no_repeat - 1 if self.sentence_ends.isdisjoint(pieces[-OPENING:]) else 1
        if size and (not pieces or pieces.count(pieces[-1]) == 1):  # as it mostly is
            return []
        tail = pieces[len(pieces) - size :]
        seen = {pieces[i + size] for i in range(len(pieces) - size) if pieces[i : i + size] == tail}
        return [piece for piece in seen if not self.excused((*pieces, piece))]
