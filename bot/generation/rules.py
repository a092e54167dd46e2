"""Which pieces a reply may not take next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tokenizer import BREAK, CONTROLS, EOS

UNWRITTEN = tuple(piece for piece in range(len(CONTROLS)) if piece not in (EOS, BREAK))
OPENING = 6  # pieces of a sentence


@dataclass(frozen=True)
class Rules:
    max_pieces: int
    min_pieces: int = 1
    no_repeat: int = 0
    # Just after one of these, a pair of pieces already counts as a repeat. Blocking there makes
    # the model choose another sentence, where blocking in mid-sentence makes it garble one.
    sentence_ends: frozenset[int] = frozenset()
    banned: tuple[int, ...] = UNWRITTEN
    may_end: Callable[[Sequence[int]], bool] = lambda pieces: True
    # Whether the last piece goes on with the source's own wording, and so may repeat.
    excused: Callable[[Sequence[int]], bool] = lambda pieces: False

    def forbidden(self, pieces: Sequence[int], ending: float) -> list[int]:
        """`ending` is the probability of </s>. While it is slight, `may_end` is spared the work."""
        ends = ending > 1e-4 and len(pieces) >= self.min_pieces and self.may_end(pieces)
        return [*self.banned, *self._repeats(pieces), *([] if ends else [EOS])]

    def _repeats(self, pieces: Sequence[int]) -> list[int]:
        if not self.no_repeat:
            return []
        size = self.no_repeat - 1 if self.sentence_ends.isdisjoint(pieces[-OPENING:]) else 1
        if size and (not pieces or pieces.count(pieces[-1]) == 1):  # as it mostly is
            return []
        tail = pieces[len(pieces) - size :]
        seen = {pieces[i + size] for i in range(len(pieces) - size) if pieces[i : i + size] == tail}
        return [piece for piece in seen if not self.excused((*pieces, piece))]
