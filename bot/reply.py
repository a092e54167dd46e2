"""What the bot gives back: a stream of tokens, and facts about it that stay out of its text."""

from collections.abc import AsyncIterator, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

import numpy as np

FinishReason = Literal["stop", "length", "closed"]
Kind = Literal["summary", "points", "headline", "answer", "closest", "questions", "chat", "notice"]


def _nowhere() -> np.ndarray:
    return np.empty((0, 2), np.int32)


@dataclass(frozen=True, eq=False)
class Token:
    text: str  # what to append to the reply
    attention: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))  # [pieces]
    offsets: np.ndarray = field(default_factory=_nowhere)  # [pieces, 2] in the text; -1 outside
    source: tuple[int, int] | None = None  # where a quoted word stands; else the most attended
    copied: float = 0.0  # how much of this token was copied rather than generated
    message_offsets: np.ndarray = field(default_factory=_nowhere)  # as offsets, in the message
    quoted: bool = False  # whether it is the text's own word, and not the model's or the product's


PULSE = Token("")  # from long work that has nothing to say yet, so that it can be stopped


class Evidence(NamedTuple):
    """The sentences that an answer rests on, or the words that answer: `text[start:end]`."""

    start: int
    end: int
    text: str


def page_word(name: str | None) -> str:
    """What the pages of a file are called."""
    return "slide" if name and name.lower().endswith(".pptx") else "page"


class Passage(NamedTuple):
    """A stretch of a text that bears on a question: `text[start:end]`."""

    start: int
    end: int
    text: str
    name: str | None  # of its document
    page: int | None  # from 1
    section: str | None

    def place(self, name: bool = True, section: bool = True) -> str:
        """Such as "lease.pdf, page 2, Deposit"."""
        parts = (
            name and self.name,
            self.page and f"{page_word(self.name)} {self.page}",
            section and self.section,
        )
        return ", ".join(part for part in parts if part)


@dataclass
class Usage:
    prompt_tokens: int = 0  # pieces that the model read, over all windows and passages
    completion_tokens: int = 0  # tokens yielded


@dataclass
class Status:
    """One request's running account, which its generator keeps and its `Reply` shows."""

    kind: Kind
    evidence: Evidence | None = None
    span: Evidence | None = None
    citations: list[Passage] = field(default_factory=list)
    cells: list[tuple[int, int]] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    progress: float = 0.0
    stretch: tuple[int, int] = (0, 1)  # which of how many texts that progress is in
    cut_short: bool = False
    usage: Usage = field(default_factory=Usage)

    def clear(self) -> None:
        """Forget what a reply that is not given after all rested on."""
        self.evidence = self.span = None
        self.citations, self.cells, self.passages = [], [], []

    def rest_on(self, passage: Passage) -> None:
        """One more citation. The first is the evidence."""
        self.citations.append(passage)
        self.evidence = self.evidence or Evidence(*passage[:3])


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
    def span(self) -> Evidence | None:
        """The few words of the evidence that answer the question."""
        return self._status.span

    @property
    def citations(self) -> list[Passage]:
        """Each place that an answer rests on, the evidence first. Complete at the end."""
        return self._status.citations

    @property
    def cells(self) -> list[tuple[int, int]]:
        """Where the cells stand that a computed answer used."""
        return self._status.cells

    @property
    def passages(self) -> list[Passage]:
        """For a question: up to three, the best first, also beside a refusal."""
        return self._status.passages

    @property
    def notes(self) -> list[str]:
        """What the user must know, such as pages that were not read. Complete at the end."""
        return list(dict.fromkeys(self._status.notes))

    @property
    def progress(self) -> float:
        """The share of the work that is done, from 0 to 1."""
        if self.finish_reason in ("stop", "length"):
            return 1.0
        done, count = self._status.stretch
        return (done + self._status.progress) / count

    @property
    def usage(self) -> Usage:
        return self._status.usage

    def __next__(self) -> Token:
        while (token := self.step()) is PULSE:
            pass
        if token is None:
            raise StopIteration
        return token

    def step(self) -> Token | None:
        """The next token, `PULSE` while there is only progress to show, or None at the end."""
        token = next(self._tokens, None)
        if token is PULSE:
            return token
        if token is None or self.usage.completion_tokens == self._max_tokens:
            self._finish("length" if token or self._status.cut_short else "stop")
            return None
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
            while token := await asyncio.wrap_future(thread.submit(self.step)):
                if token is not PULSE:
                    yield token
        finally:
            thread.submit(self.close)
            thread.shutdown(wait=False)

    def _finish(self, reason: FinishReason) -> None:
        self._tokens.close()
        self.finish_reason = self.finish_reason or reason


def facts(reply: Reply) -> dict[str, Any]:
    """What a reply knows besides its text, as every interface gives it to a program."""
    return {
        "kind": reply.kind,
        "evidence": reply.evidence and reply.evidence._asdict(),
        "span": reply.span and reply.span._asdict(),
        "citations": [passage._asdict() for passage in reply.citations],
        "cells": reply.cells,
        "passages": [passage._asdict() for passage in reply.passages],
        "notes": reply.notes,
    }
