"""Which pieces a reply may not take next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tokenizer import BREAK, CONTROLS, EOS

UNWRITTEN = tuple(piece for piece in range(len(CONTROLS)) if piece not in (EOS, BREAK))


@dataclass(frozen=True)
class Rules:
    max_pieces: int
    min_pieces: int = 1
    no_repeat: int = 0
    banned: tuple[int, ...] = UNWRITTEN
    may_end: Callable[[Sequence[int]], bool] = lambda pieces: True
    # Whether the last piece only goes on spelling a word as the source spells it.
    spells: Callable[[Sequence[int]], bool] = lambda pieces: False

    def forbidden(self, pieces: Sequence[int]) -> list[int]:
        ends = len(pieces) >= self.min_pieces and self.may_end(pieces)
        return [*self.banned, *self._repeats(pieces), *([] if ends else [EOS])]

    def _repeats(self, pieces: Sequence[int]) -> list[int]:
        if not self.no_repeat:
            return []
        size = self.no_repeat - 1
        tail = pieces[len(pieces) - size :]
        seen = {pieces[i + size] for i in range(len(pieces) - size) if pieces[i : i + size] == tail}
        # Each digit is a piece, so blocking inside a word would turn a second 2015 into 2016.
        return [piece for piece in seen if not self.spells((*pieces, piece))]
