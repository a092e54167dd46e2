"""Hold the decoder to true cuts. It picks a sentence by attention, and a cut by probability."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.english.sentences import ends_sentence
from bot.generation.rules import Odds, Options
from bot.generation.window import Window
from bot.summarizing.cuts import cuts
from bot.summarizing.plan import Part
from bot.summarizing.statements import Statement
from tokenizer import EOS, Tokenizer

OVER = 1.7  # times its words that an article's summary may grow to with one more sentence

Chain = tuple[Statement, ...]


@dataclass(eq=False)
class Cut:
    words: Excerpt
    ids: list[int]
    document: Document
    tokenizer: Tokenizer

    @cached_property
    def pieces(self) -> list[str]:
        """What each piece adds, as the user spelled it. Some bytes of a character add nothing."""
        text = self.words.spelled(self.document.text)
        starts, ends = self.tokenizer.encode(self.words.text).offsets.T.tolist()
        stops = [len(text[:stop].rstrip()) for stop in map(min, ends, starts[1:])]
        return [text[start:stop] for start, stop in zip([0, *stops], [*stops, None], strict=True)]


class State(NamedTuple):
    said: Chain = ()  # the last of them is being written
    cuts: tuple[Cut, ...] = ()  # of that one, which agree with the pieces so far
    at: int = 0  # how many those are
    due: Chain = ()  # what that one was begun for
    words: int = 0  # of the sentences that are finished
    follows: bool = False  # whether it is the one before that asked for this one
    points: int = 0  # chains begun

    @property
    def text(self) -> str:
        return self.cuts[0].pieces[self.at - 1]


@dataclass(frozen=True)
class Guide:
    dictates: ClassVar[bool] = True
    document: Document
    part: Part
    window: Window
    min_pieces: int = 0
    max_pieces: int = 10_000  # every sentence ends, and none comes twice

    def options(
        self, pieces: Sequence[int], state: State | None, odds: Odds, attention: np.ndarray
    ) -> Options:
        state = state or State()
        if state.cuts and state.at < len(state.cuts[0].ids):
            return self._going_on(state, odds)
        if state.cuts:
            state = state._replace(words=state.words + len(state.cuts[0].words.text.split()))
        if state.due:
            return Options(np.ones(1), lambda _: self._begin(state, state.due))
        short = len(pieces) < self.min_pieces
        chains = [] if self._is_enough(state) and not short else self._open_chains(state, short)
        if not chains:
            return Options(np.ones(1), lambda _: (EOS, None))
        looked = np.bincount(self._owners, attention[self.window.start :], len(self.part.read))
        pull = dict(zip(self.part.read, (looked + 1e-4).tolist(), strict=True))
        offered = self.part.offered
        weights = np.array([pull[c[-1]] * offered[c[-1]] for c in chains])
        return Options(weights / weights.sum(), lambda i: self._begin(state, chains[i]))

    def _is_enough(self, state: State) -> bool:
        if self.part.sentences:
            return state.points >= self.part.sentences
        return bool(state.said) and state.words >= self.part.words * (
            0.9 if self.part.in_order else 1
        )

    def _open_chains(self, state: State, short: bool) -> list[Chain]:
        """What may come next: each sentence with what it leans on, unless that was just said."""
        part, said = self.part, state.said
        offered = [each for each in part.offered if not any(map(each.repeats, said))]
        if part.in_order:
            offered = self._ahead(
                [e for e in offered if not said or e.index > said[-1].index], state
            )
        chains = [chain for each in offered if (chain := _due(each, said))]
        chains = [chain[chain[0].block is part.heading :] for chain in chains]  # it stands above
        if part.in_order or short or not said or part.sentences:
            return chains
        room = OVER * part.words - state.words
        return [chain for chain in chains if sum(len(each.words) for each in chain) <= room]

    def _ahead(self, left: list[Statement], state: State) -> list[Statement]:
        """The next, and those after it as long as skipping to them leaves enough to say."""
        for at in range(len(left)):
            rest = sum(len(each.words) for each in left[at + 1 :])
            if left[at] is self.part.first or state.words + rest < 0.95 * self.part.words:
                return left[: at + 1]
        return left

    def _begin(self, state: State, chain: Chain) -> tuple[int, State]:
        found = self._wordings(chain, state.said)
        ids = self.window.tokenizer.each([cut.text for cut in found])
        first = ids[0][0]
        alike = tuple(
            Cut(*each, self.document, self.window.tokenizer)
            for each in zip(found, ids, strict=True)
            if each[1][0] == first
        )
        begun = State((*state.said, chain[0]), alike, 1, chain[1:], state.words)
        return first, begun._replace(follows=bool(state.due), points=state.points + (not state.due))

    def _wordings(self, chain: Chain, said: Chain) -> list[Excerpt]:
        """The ways to say a chain's first sentence: with its speaker, and with no item's number."""
        block, label = chain[0].block, chain[0].block.label
        sentence = self.document.sentences.join([chain[0].index])
        if label and block.kind == "item" and chain[0].opens:
            sentence = sentence[len(label.text), len(sentence.text)].strip()
        leads_in = bool(chain[1:]) and chain[0].introduces(chain[1])
        found = [_closed(cut, ":" if leads_in else ".") for cut in cuts(sentence)]
        found = found[:1] if chain[1:] else found  # what is leant on is said whole
        if (
            label
            and block.kind == "turn"
            and not chain[0].opens
            and not (said and said[-1].block is block)
        ):
            return [Excerpt.join([self.document.speaker(block), cut]) for cut in found]
        return found

    def _going_on(self, state: State, odds: Odds) -> Options:
        forks: dict[int, list[Cut]] = {}
        for cut in state.cuts:
            if state.at < len(cut.ids):
                forks.setdefault(cut.ids[state.at], []).append(cut)
        pieces = list(forks)
        weights = odds()[pieces] + 1e-12 if pieces[1:] else np.ones(1)

        def take(i: int) -> tuple[int, State]:
            return pieces[i], state._replace(cuts=tuple(forks[pieces[i]]), at=state.at + 1)

        return Options(weights / weights.sum(), take)

    @cached_property
    def _owners(self) -> np.ndarray:
        indexes = [each.index for each in self.part.read]
        return self.document.sentences.owners(indexes, self.window.spans[:, 0])


def _closed(cut: Excerpt, mark: str) -> Excerpt:
    """A list's item, or what opens the list, may lack its closing mark."""
    if ends_sentence(cut.text, ".!?…:"):
        return cut
    return cut.select([(0, len(cut.text.rstrip(",; ")) or 1), mark])


def _due(each: Statement, said: Chain) -> Chain:
    """What must be said for this sentence to come next. Nothing, if it cannot come any more."""
    chain = tuple(link for link in each.chain if not said or link not in said[-1].chain)
    if not chain or not set(chain).isdisjoint(said):
        return ()
    # Several items can follow one opening line, but "it" means the sentence just before.
    needed = chain[0].needs
    return chain if not needed or needed is said[-1] or needed.introduces(chain[0]) else ()
