"""The intent model: a small GRU seq2seq that writes what it reads as a short form.

The code that calls `Form` is the grammar. It names the words that may come next, and the model
picks among them, so no form is malformed and every quoted word is the message's own.
`checkpoints/intents/README.md` describes the forms.
"""

import contextlib
import functools
from collections.abc import Iterator, Sequence

import numpy as np
import regex

from bot.checkpoint.folder import INTENTS, Checkpoint
from bot.documents.excerpt import Span
from bot.generation.engine import Advance, Engine
from bot.generation.prompt import assemble
from tokenizer import BOS, EOS, Tokenizer
from tokenizer.pieces import UNKNOWN

END = ""  # as a choice, the end of the form
QUOTE = '"'  # stands on both sides of copied words
TASK = "answer"  # the one whose rows have both a message and a context
LONGEST = 96  # pieces of a message, and of its context
# A word, a possessive's ending or a mark. "q3-report.docx", "don't" and "14:30" are each one word.
TOKEN = regex.compile(r"(?i)['’]s\b|\w+(?:(?:[.,:/-]|['’](?!s\b))\w+)*|[^\w\s\"“”]")


def tokens_of(text: str) -> tuple[list[str], list[Span]]:
    """A text as the model reads it, and where each token stands."""
    found = list(TOKEN.finditer(text))
    return [each[0].lower().replace("’", "'") for each in found], [each.span() for each in found]


def spaced(text: str) -> str:
    return " ".join(tokens_of(text)[0])


class Form:
    """One form, as it is being written."""

    def __init__(self, tokenizer: Tokenizer, advance: Advance, message: list[list[int]]) -> None:
        """`message` has the pieces of each of its tokens."""
        self._tokenizer, self._advance, self._message = tokenizer, advance, message
        self._unread, self._odds = [BOS], np.empty(0)
        self._pieces: list[int] = []
        self.probability = 1.0  # of all that is written, as the model gave it

    @property
    def written(self) -> str:
        return self._tokenizer.decode(self._pieces)

    def odds(self, *words: str) -> dict[str, float]:
        """The probability that each comes next. Words are told apart by their first piece."""
        return {word: float(self._next()[self._ids(word)[0]]) for word in words}

    def choose(self, *words: str, alike: Sequence[str] = ()) -> str:
        """`alike` would do as well as the chosen word, so they cast no doubt on it."""
        odds = self.odds(*words)
        return self.write(max(odds, key=odds.__getitem__), alike)

    def write(self, word: str, alike: Sequence[str] = ()) -> str:
        ids = self._ids(word)
        own, *others = self.odds(word, *alike).values()
        self.probability *= own / max(1 - sum(others), own) if own else 0
        self._add(ids if word else [])
        return word

    def options(self, *groups: Sequence[str], alike: Sequence[str] = ()) -> Iterator[str]:
        """At most one word of each group, in their order, until the form ends."""
        while word := self.choose(*(word for group in groups for word in group), END, alike=alike):
            yield word
            groups = groups[next(at for at, group in enumerate(groups) if word in group) + 1 :]

    def copy(self) -> range:
        """A run of the message's tokens."""
        self.write(QUOTE)
        pieces = [piece for token in self._message for piece in token] + [EOS]
        bounds = np.cumsum([0, *map(len, self._message)]).tolist()
        starts, length, (closing,) = bounds[:-1], 0, self._ids(QUOTE)
        while True:
            allowed = {pieces[start + length] for start in starts} - {EOS}
            ended = [start for start in starts if length and start + length in bounds]
            if ended:
                allowed.add(closing)
            piece = max(sorted(allowed), key=self._next().__getitem__)
            self.probability *= float(self._next()[piece])
            self._add([piece])
            if piece == closing and ended:
                return range(bounds.index(ended[0]), bounds.index(ended[0] + length))
            starts = [start for start in starts if pieces[start + length] == piece]
            length += 1

    def _ids(self, word: str) -> list[int]:
        return _keyword(self._tokenizer, word)

    def _add(self, ids: list[int]) -> None:
        self._unread += ids
        self._pieces += ids

    def _next(self) -> np.ndarray:
        """[vocabulary]"""
        if self._unread:
            for piece in self._unread:
                forecast = self._advance([piece], [0])
            self._unread, self._odds = [], forecast.odds(0)
        return self._odds


@functools.cache
def _keyword(tokenizer: Tokenizer, word: str) -> list[int]:
    return tokenizer.ids(word) or [EOS]


class IntentModel:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._tokenizer, self.engine = checkpoint.tokenizer(), Engine(checkpoint, threads=1)

    @contextlib.contextmanager
    def read(self, message: Sequence[str], context: str) -> Iterator[Form]:
        """Of a long message it reads the first tokens, and of a long context the last pieces."""
        tokens = [
            ids[:LONGEST] or [UNKNOWN] for ids in self._tokenizer.each(list(message) or ["?"])
        ]
        fitting = np.searchsorted(np.cumsum([len(ids) for ids in tokens]), LONGEST, "right")
        asked = [piece for ids in tokens[:fitting] for piece in ids]
        ids, roles = assemble(self._tokenizer, TASK, asked, self._tokenizer.ids(context)[-LONGEST:])
        with self.engine.read(ids, roles, beams=1) as advance:
            yield Form(self._tokenizer, advance, tokens[:fitting])


@functools.cache
def intent_model() -> IntentModel:
    """One serves all bots. It is loaded on first need."""
    return IntentModel(Checkpoint.open(INTENTS))
