"""What the bot gives back: a stream of tokens, and facts about it that stay out of its text."""

from collections.abc import AsyncIterator, Generator, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

import numpy as np

FinishReason = Literal["stop", "length", "closed"]
Kind = Literal["summary", "points", "headline", "answer", "questions", "chat", "notice"]


def _nowhere() -> np.ndarray:
    return np.empty((0, 2), np.int32)


@dataclass(frozen=True, eq=False)
class Token:
    text: str  # what to append to the reply
    attention: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))  # [pieces]
    offsets: np.ndarray = field(default_factory=_nowhere)  # [pieces, 2] in the text; -1 outside
    source: tuple[int, int] | None = None  # the most attended word of the text
    copied: float = 0.0  # how much of this token was copied rather than generated
    message_offsets: np.ndarray = field(default_factory=_nowhere)  # as offsets, in the message


class Evidence(NamedTuple):
    """The sentence that an answer rests on: `text[start:end]`."""

    start: int
    end: int
    text: str


@dataclass
class Usage:
    prompt_tokens: int = 0  # pieces that the model read, over all windows and passages
    completion_tokens: int = 0  # tokens yielded


@dataclass
class Status:
    """One request's running account, which its generator keeps and its `Reply` shows."""

    kind: Kind
    evidence: Evidence | None = None
    progress: float = 0.0
    cut_short: bool = False
    usage: Usage = field(default_factory=Usage)


Tokens = Generator[Token, None, None]


class Reply(Iterator[Token]):
    """An iterator of tokens, plain or async. No work is done until a token is asked for."""

    def __init__(self, tokens: Tokens, status: Status, max_tokens: int | None = None) -> None:
        self._tokens, self._status, self._max_tokens = tokens, status, max_tokens
        self.text = ""  # all that has been yielded
        self.finish_reason: FinishReason | None = None

    @property
    def kind(self) -> Kind:
        return self._status.kind

    @property
    def evidence(self) -> Evidence | None:
        return self._status.evidence

    @property
    def progress(self) -> float:
        """The share of the work that is done, from 0 to 1."""
        return 1.0 if self.finish_reason in ("stop", "length") else self._status.progress

    @property
    def usage(self) -> Usage:
        return self._status.usage

    def __next__(self) -> Token:
        token = next(self._tokens, None)
        if token is None or self.usage.completion_tokens == self._max_tokens:
            self._finish("length" if token or self._status.cut_short else "stop")
            raise StopIteration
        self.usage.completion_tokens += 1
        self.text += token.text
        return token

    def read(self) -> str:
        """Run to the end, and return the whole reply."""
        for _ in self:
            pass
        return self.text

    def close(self) -> None:
        """Stop, and free the interpreter at once."""
        self._finish("closed")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aiter__(self) -> AsyncIterator[Token]:
        import asyncio  # slow to import, and most programs do without it
        from concurrent.futures import ThreadPoolExecutor

        # With one thread, a cancelled task's close() waits its turn behind the running step.
        thread = ThreadPoolExecutor(1)
        try:
            while token := await asyncio.wrap_future(thread.submit(next, self, None)):
                yield token
        finally:
            thread.submit(self.close)
            thread.shutdown(wait=False)

    def _finish(self, reason: FinishReason) -> None:
        self._tokens.close()
        self.finish_reason = self.finish_reason or reason
