"""One prompt, and the way back from the model's steps to tokens that point into the text."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from bot.documents.excerpt import Excerpt, Span
from bot.generation.prompt import OVERHEAD, assemble
from bot.generation.search import Step
from bot.generation.words import merged, trimmed
from bot.reply import Token, Tokens
from tokenizer import BREAK, EOS, StreamDecoder, Tokenizer

STRETCH = 4  # pieces in a row that mark a copy


class Window:
    """What the model reads at once, and where each of its pieces came from."""

    def __init__(self, tokenizer: Tokenizer, task: str, message: str, context: Excerpt) -> None:
        self.tokenizer, self.context = tokenizer, context
        asked, given = tokenizer.encode(Excerpt.of(message).text), tokenizer.encode(context.text)
        self.ids, self.roles = assemble(tokenizer, task, asked.ids, given.ids)
        self.start = len(asked.ids) + OVERHEAD  # of the context
        self.spans = given.offsets  # in context.text
        self.offsets = self._padded(context.locate(given.offsets), self.start)
        self.message_offsets = self._padded(asked.offsets, 1)

    def within(self, span: Span) -> np.ndarray:
        """[source]: which pieces a stretch of the user's text has."""
        return (self.offsets[:, 0] < span[1]) & (self.offsets[:, 1] > span[0])

    def token(self, text: str, step: Step) -> Token:
        if not len(step.attention):
            return Token(text)
        word_of, places, own = self._words
        source = None
        if places:
            weights = np.bincount(word_of, step.attention[self.start :])
            source = places[weights[own].argmax()]
        return Token(text, step.attention, self.offsets, source, step.copied, self.message_offsets)

    def tokens(self, steps: Iterable[Step]) -> Tokens:
        """A token for each step that adds text. Bytes that make no character are dropped."""
        decoder, held = StreamDecoder(self.tokenizer), ""
        for step in steps:
            if step.piece == EOS:
                continue
            text = self._as_typed(decoder.push(step.piece), step).replace("\ufffd", "")
            # Space waits for what follows it, so that no reply ends in any.
            if text.strip():
                yield self.token(held + text, step)
                held = ""
            else:
                held += text

    def spells(self, pieces: Sequence[int]) -> bool:
        """Whether the last piece continues a word that the source spells the same way.

        Each digit is a piece, so blocking inside a word would turn a second 2015 into 2016.
        """
        names = self.tokenizer.names
        starts = (i for i in reversed(range(len(pieces))) if names[pieces[i]][0] == "▁")
        start = next(starts, 0)
        word = "".join(names[piece] for piece in pieces[start:]).lstrip("▁")
        return start < len(pieces) - 1 and pieces[-1] != BREAK and word in self._spelled

    def copies(self, pieces: Sequence[int]) -> bool:
        """Whether the last piece goes on with a new stretch of the source, or spells a word.

        Blocking the second "of $" in a lease would turn its fee into pounds.
        """
        said = "".join(map(chr, pieces))
        stretch = said[-STRETCH:]
        return (stretch in self._string and stretch not in said[:-1]) or self.spells(pieces)

    @cached_property
    def _string(self) -> str:
        """The ids as characters, for `in` to search."""
        return "".join(map(chr, self.ids))

    def _as_typed(self, text: str, step: Step) -> str:
        """Undo the tokenizer's normalization on a copied piece, or 10⁶ would come out as 106."""
        if self._is_normal or not len(step.attention):
            return text
        at = int(step.attention.argmax()) - self.start
        if at < 0 or self.ids[self.start + at] != step.piece:
            return text
        start, end = self.spans[at]
        typed = self.context.text[start:end]
        if unicodedata.is_normalized("NFKC", typed) or not text.strip():
            return text
        # A character such as ½ became several pieces. The last of them shows it.
        shared = at + 1 < len(self.spans) and self.spans[at + 1, 0] < end
        return text[: len(text) - len(text.lstrip())] + (typed[:-1] if shared else typed)

    @cached_property
    def _is_normal(self) -> bool:
        return unicodedata.is_normalized("NFKC", self.context.text)

    @cached_property
    def _spelled(self) -> str:
        return "".join(self.tokenizer.names[piece] for piece in self.ids)

    @cached_property
    def _words(self) -> tuple[np.ndarray, list[Span], np.ndarray]:
        """Each piece's word, and the places and numbers of those that stand in the user's text."""
        words, word_of = merged(text := self.context.text, self.spans)
        spans = np.array([trimmed(text, word) for word in words], int).reshape(-1, 2)
        places = self.context.locate(spans)
        own = np.flatnonzero((places[:, 0] >= 0) & (spans[:, 1] > 0))
        return word_of, [(start, end) for start, end in places[own].tolist()], own

    def _padded(self, offsets: np.ndarray, start: int) -> np.ndarray:
        padded = np.full((len(self.ids), 2), -1, np.int32)
        padded[start : start + len(offsets)] = offsets
        padded.flags.writeable = False  # all tokens of this window share it
        return padded
