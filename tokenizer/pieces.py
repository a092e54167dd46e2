"""Text to pieces and back."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import sentencepiece

# Every tokenizer starts with these pieces. Typing one of their names gives ordinary characters.
CONTROLS = (
    *("<pad>", "<unk>", "<s>", "</s>", "<br>", "<sep>", "<none>"),
    *("<summary>", "<highlights>", "<headline>", "<answer>", "<ask>", "<chat>"),
    *("<task0>", "<task1>", "<task2>"),
)
PAD, UNKNOWN, BOS, EOS, BREAK, SEP, NONE = range(7)


class Pieces(NamedTuple):
    ids: list[int]
    # [pieces, 2]: the characters of each, less its leading space. A lone space, and each byte of
    # a rare character, gets the character that it belongs to.
    offsets: np.ndarray


class Tokenizer:
    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.names: list[str] = self._processor.id_to_piece(list(range(len(self._processor))))

    def __len__(self) -> int:
        return len(self.names)

    def ids(self, text: str) -> list[int]:
        """Encode each non-empty line by itself, and join the lines with <br>."""
        lines = filter(None, map(self._processor.encode, text.split("\n")))
        return [piece for line in lines for piece in (BREAK, *line)][1:]

    def each(self, lines: list[str]) -> list[list[int]]:
        """The ids of many single lines."""
        if len(lines) > 500:  # for fewer, starting its threads takes longer than the work
            return self._processor.encode(lines, num_threads=2)
        return [self._processor.encode(line) for line in lines]

    def encode(self, text: str) -> Pieces:
        """The same ids, with where each stands in `text`."""
        ids: list[int] = []
        offsets: list[int] = []
        at = 0
        for line in text.split("\n"):
            found = self._processor.encode(line, out_type="offset_mapping") if line else None
            if found and found["ids"]:
                ids += [BREAK, *found["ids"]]
                offsets += at - 1, at
                last = len(line) - 1
                for start, end in found["offsets"]:
                    start = end - len(line[start:end].lstrip())
                    start = start if start < last else last
                    offsets += at + start, at + (end if end > start else start + 1)
            at += len(line) + 1
        return Pieces(ids[1:], np.array(offsets, np.int32).reshape(-1, 2)[1:])

    def decode(self, ids: Sequence[int]) -> str:
        """The text of `ids`, with a new line for each <br>."""
        if BREAK not in ids:
            return self._processor.decode(list(ids)) if ids else ""
        runs = (list(run) for _, run in itertools.groupby(ids, BREAK.__eq__))
        return "".join(
            "\n" * len(run) if run[0] == BREAK else self._processor.decode(run) for run in runs
        )

    def is_byte(self, piece: int) -> bool:
        return self._processor.is_byte(piece)
