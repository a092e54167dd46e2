"""Decode pieces as they come, so that the deltas join to exactly the whole decode."""

import codecs

from tokenizer.pieces import Tokenizer


class StreamDecoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._ids: list[int] = []  # the last pieces that showed text, then those held back
        self._shown = 0  # how many of them did
        self._utf8 = codecs.getincrementaldecoder("utf-8")("replace")

    def push(self, piece: int) -> str:
        """The text that `piece` adds. It is empty while a character's bytes are incomplete."""
        self._ids.append(piece)
        if self._tokenizer.is_byte(piece):
            self._utf8.decode(bytes.fromhex(self._tokenizer.names[piece][3:5]))
            if self._utf8.getstate()[0]:
                return ""
        return self.flush()

    def flush(self) -> str:
        """Whatever is held back. Bytes that never made a character come out as U+FFFD."""
        self._utf8.reset()
        # A piece's leading space shows only after other text, so decode it behind that text.
        before = self._tokenizer.decode(self._ids[: self._shown])
        delta = self._tokenizer.decode(self._ids)[len(before) :]
        if delta.strip():
            del self._ids[: self._shown]
        self._shown = len(self._ids)
        return delta
