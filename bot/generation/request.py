"""What one request carries down to the model: the writer, the caller's settings and its account."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from bot.generation.decoding import Decoding
from bot.generation.engine import Advance
from bot.generation.quoting import say
from bot.generation.rules import Rules
from bot.generation.search import Beam, Step, search
from bot.generation.window import Window
from bot.generation.writer import Writer
from bot.reply import Reply, Status, Tokens
from tokenizer import EOS

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    writer: Writer
    decoding: Decoding = field(default_factory=Decoding)
    status: Status = field(default_factory=lambda: Status("notice"))

    def reply(self, tokens: Tokens) -> Reply:
        return Reply(tokens, self.status, self.decoding.max_tokens)

    def notice(self, wording: str) -> Tokens:
        self.status.kind = "notice"
        return say(wording)

    def in_turn(self, parts: Sequence[T]) -> Iterator[T]:
        """Each part, with the progress that is left shared among them."""
        start = self.status.progress
        for done, part in enumerate(parts):
            self.status.progress = start + (1 - start) * done / len(parts)
            yield part

    def with_settings(self, **settings: Any) -> Self:
        """The same request, with these of the caller's settings changed."""
        return replace(self, decoding=replace(self.decoding, **settings))

    def shared_among(self, windows: int) -> Self:
        """The same request, with each window's share of the least length."""
        least = self.decoding.min_tokens
        return self.with_settings(min_tokens=least and math.ceil(least / windows))

    def plain(self, beams: int | None = None) -> Self:
        """The same request, with none of the caller's settings."""
        return replace(self, decoding=Decoding(beams=beams))

    def with_beams(self) -> Self:
        """Beams pay for their time where the model must compose. From prose it mostly copies."""
        return self.with_settings(
            beams=self.decoding.beams or (1 if self.decoding.temperature else 4)
        )

    def steps(self, window: Window, rules: Rules) -> Generator[Step, None, list[Beam]]:
        """Run the decoding loop under the task's rules, as far as the caller's settings allow."""
        decoding, rules = self.decoding, replace(rules, excused=window.copies)
        if (least := decoding.min_tokens) is not None:
            rules = replace(rules, min_pieces=max(least, 1), max_pieces=rules.max_pieces + least)
        if decoding.no_repeat is not None:
            rules = replace(
                rules,
                no_repeat=decoding.no_repeat,
                sentence_ends=frozenset(),
                excused=window.spells,
            )
        with self.reading(window, decoding.beams or 1) as advance:
            return (yield from search(advance, decoding, rules))

    def reading(self, window: Window, beams: int = 1) -> AbstractContextManager[Advance]:
        self.status.usage.prompt_tokens += len(window.ids)
        return self.writer.engine.read(window.ids, window.roles, beams)

    def finished(self, window: Window, rules: Rules) -> list[tuple[Step, ...]]:
        """The steps of each beam that came to its end, the likeliest first."""
        steps = self.steps(window, rules)
        try:
            while True:
                next(steps)
        except StopIteration as end:
            return [beam.steps for beam in end.value]

    def write(self, window: Window, rules: Rules) -> Tokens:
        """Stream the tokens of one window, and note in the status if a limit ended it."""

        def watched() -> Generator[Step, None, None]:
            for step in steps:
                yield step
            self.status.cut_short |= step.piece != EOS

        with closing(self.steps(window, rules)) as steps:
            yield from window.tokens(watched())
