"""What a reply may take next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tokenizer import BREAK, CONTROLS, EOS

UNWRITTEN = tuple(piece for piece in range(len(CONTROLS)) if piece not in (EOS, BREAK))
OPENING = 6  # pieces of a sentence


@dataclass(frozen=True)
class Rules:
    """Any piece but those that are ruled out."""

    max_pieces: int
    min_pieces: int = 1
    no_repeat: int = 0
    # Just after one of these, a pair of pieces already counts as a repeat. Blocking there makes
    # the model choose another sentence, where blocking in mid-sentence makes it garble one.
    sentence_ends: frozenset[int] = frozenset()
    banned: tuple[int, ...] = UNWRITTEN
    # Whether the last piece goes on with the source's own wording, and so may repeat.
    excused: Callable[[Sequence[int]], bool] = lambda pieces: False

    def allowed(self, pieces: Sequence[int], odds: np.ndarray) -> np.ndarray:
        """The model's odds [vocabulary], with 0 for what is ruled out after these pieces."""
        allowed = odds.copy()
        allowed[[*self.banned, *self._repeats(pieces)]] = 0
        if len(pieces) < self.min_pieces:
            allowed[EOS] = 0
        return allowed

    def _repeats(self, pieces: Sequence[int]) -> list[int]:
        if not self.no_repeat:
            return []
        size = self.no_repeat - 1 if self.sentence_ends.isdisjoint(pieces[-OPENING:]) else 1
        if size and (not pieces or pieces.count(pieces[-1]) == 1):  # as it mostly is
            return []
        tail = pieces[len(pieces) - size :]
        seen = {pieces[i + size] for i in range(len(pieces) - size) if pieces[i : i + size] == tail}
        return [piece for piece in seen if not self.excused((*pieces, piece))]
