"""Choose what the model reads, and how much it says of each part of the text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.outline import role
from bot.english.terms import terms
from bot.summarizing.brief import Brief
from bot.summarizing.choosing import Chooser, Sections
from bot.summarizing.statements import DATELINE, Statement
from bot.summarizing.weights import has_duty, weights_of, with_acts, with_terms

# A summary's words, for texts of SIZES words. Up to the second size a text is one article.
SIZES = (900, 1400, 2200, 9000)
WORDS = {"short": (1, 1, 40, 40), "medium": (35, 46, 165, 230), "long": (130, 180, 450, 450)}
PER_SECTION = {"short": 0, "medium": 28, "long": 50}  # words that each heading is good for
REPORTED = 0.08  # the share of the sentences of news that tell what somebody said
BINDING = 0.25  # the share of a contract's sentences that lay down a duty
CONTRACT = 200  # words of its summary
NOTE = 700  # words of a text whose every sentence the intent model reads
POINTS = 60  # the least words of a list of points
MOST_SECTIONS = 24
WORTHY = 0.9  # the weight that some sentence must have for its section to be among them
OFFERED = 1.15  # times its words are given to the model to pick from
PARAGRAPH = 4  # sentences
WINDOW = 2200  # characters
ARTICLE = 1100  # characters of an article that the model reads; more score no better
SWAY = 3  # the power of a sentence's gain, beside the model's attention to it


@dataclass
class Part:
    """One window, which gives one paragraph."""

    offered: dict[Statement, float]  # what the model may pick from, each with its weight
    read: list[Statement]  # with what they lean on
    words: int  # it stops at the first sentence's end from here
    sentences: int | None = None  # or after this many
    first: Statement | None = None  # what it must open with
    heading: Block | None = None
    in_order: bool = True

    def is_enough(self, words: int, sentences: int) -> bool:
        if self.sentences:
            return sentences >= self.sentences
        return sentences > 0 and words >= self.words * (0.9 if self.in_order else 1)


class Planner:
    def __init__(
        self, document: Document, body: list[Statement], brief: Brief, least: int = 0
    ) -> None:
        """`least` is the words that the caller wants written."""
        self._brief, self._least = brief, least
        self._said = [each for each in body if each.quality] or body
        self._sentences = document.sentences
        self._size, self._sections = _words(self._said), _sections(self._said)
        named = document.title or any(role(name) for name in self._sections if name)
        self._is_article = not named and self._size <= SIZES[1] and _reads_as_news(document, body)
        self._weights = weights_of(self._said)
        self._is_contract = sum(map(has_duty, self._said)) >= BINDING * len(self._said)
        if self._is_contract:
            self._weights = with_terms(document, self._weights)
        elif not self._is_article and self._size <= NOTE:
            self._weights = with_acts(document, self._weights)
        self._chooser = Chooser(self._weights, terms(document.title.text) if document.title else [])
        # Short lines in an article are teasers rather than headings.
        if self._is_article and brief.length != "long":
            self._sections = {None: self._said}

    def plan(self) -> list[Part]:
        brief, sections, budget = self._brief, self._sections, self._budget()
        budget = max(budget, int(1.2 * self._least))
        few = budget <= WORDS["medium"][1] and (brief.sentences or 0) < 3 and brief.length != "long"
        if self._is_article and few:
            return [self._article(budget)]
        first = self._chooser.opening()
        if brief.sentences:
            chosen = self._chooser.choose(sections, self._size, brief.sentences - 1)
            return list(self._parts([first, *chosen], first, None))
        outlined = brief.length == "long" or (brief.style, brief.length) == ("points", "medium")
        if outlined and len(sections) > 1 and not brief.words:
            return self._by_section(first, budget)
        chosen = self._chooser.choose(sections, OFFERED * budget - _words(first.chain))
        return list(self._parts([first, *chosen], first, budget))

    def _budget(self) -> int:
        brief, sections = self._brief, len(self._sections)
        if brief.words:
            return brief.words
        grown = float(np.interp(self._size, SIZES, WORDS[brief.length]))
        if self._is_contract and brief.length != "short":
            return min(self._size, max(int(grown), CONTRACT))
        if brief.style == "points":
            grown = max(grown, POINTS / (1 + (brief.length == "short")))
        for_headings = (
            PER_SECTION[brief.length] * (sections > 1 or not self._is_article) * max(sections, 4)
        )
        for_headings = min(for_headings, WORDS[brief.length][-1], int(0.6 * self._size))
        return int(max(min(grown, 0.75 * self._size), for_headings, 1))

    def _article(self, words: int) -> Part:
        """The model was trained on texts of this size. It reads the weightiest, and picks."""
        gains = {each: self._chooser.gain(each) for each in self._weights}
        read: set[Statement] = set()
        room = ARTICLE
        for each in sorted(gains, key=gains.__getitem__, reverse=True):
            if (size := self._size_of(set(each.chain) - read)) <= room or not read:
                room -= size
                read.update(each.chain)
        offered = {each: gain**SWAY + 1e-9 for each, gain in gains.items() if each in read}
        return Part(offered, _chains(offered), words, self._brief.sentences, in_order=False)

    def _by_section(self, first: Statement, budget: int) -> list[Part]:
        """The largest sections each get words by their size, under their own heading."""
        main = {
            name: held
            for name, held in self._sections.items()
            if first in held or max(map(self._weights.__getitem__, held)) >= WORTHY
        }
        shares = {name: _words(held) ** 0.5 for name, held in main.items()}
        kept = sorted(shares, key=lambda name: (first not in main[name], -shares[name]))
        kept, parts = kept[:MOST_SECTIONS], []
        for name in (name for name in main if name in kept):
            words = budget * shares[name] / sum(shares[each] for each in kept)
            chosen = [first] * (first in main[name])
            chosen += self._chooser.choose({name: main[name]}, OFFERED * words - _words(chosen))
            for number, part in enumerate(self._parts(chosen, first, words)):
                part.heading = None if number else name
                parts.append(part)
        return parts

    def _parts(
        self, chosen: list[Statement], first: Statement, words: float | None
    ) -> Iterator[Part]:
        """Cut the chosen sentences into windows, each with its share of the words, or all."""
        ranked = _ranked(chosen)
        groups: list[list[Statement]] = []
        for each in _in_order(chosen):
            last = groups[-1] if groups else []
            full = len(last) >= PARAGRAPH and set(each.chain).isdisjoint(_chains(last))
            if not groups or full or self._size_of(_chains([*last, each])) > WINDOW:
                groups.append([])
            groups[-1].append(each)
        is_choice = words and chosen and not self._is_contract  # which leaves out no amount
        share = words / _words(_chains(chosen)) if words and is_choice else 2
        for group in groups:
            read, opening = _chains(group), first if first in group else None
            yield Part(
                {each: ranked[each] for each in group},
                read,
                int(share * _words(read)),
                first=opening,
            )

    def _size_of(self, read: Iterable[Statement]) -> int:
        return sum(len(self._sentences[each.index]) + 1 for each in read)


def _reads_as_news(document: Document, body: list[Statement]) -> bool:
    """Plain prose under a dateline, or that reports what people said. It puts its point first."""
    if sum(each.block.kind in ("paragraph", "turn") for each in body) < 0.7 * len(body):
        return False
    dated = any(DATELINE.match(document.sentences[each.index]) for each in body[:3])
    return dated or sum("say" in each.terms for each in body) >= REPORTED * len(body)


def _sections(said: list[Statement]) -> Sections:
    """By the outermost headings that divide the text: none of them holds nearly all of it."""
    found: Sections = {None: said}
    for depth in range(3):
        if max(map(len, found.values())) < 0.6 * len(said):
            break
        found = {}
        for each in said:
            above = [h for h in each.block.headings if h.kind == "heading"][: depth + 1]
            found.setdefault(above[-1] if above else None, []).append(each)
    return found


def _ranked(chosen: list[Statement]) -> dict[Statement, float]:
    return {each: 1 - 0.5 * at / len(chosen) for at, each in enumerate(chosen)}


def _chains(chosen: Iterable[Statement]) -> list[Statement]:
    return _in_order({link for each in chosen for link in each.chain})


def _in_order(said: Iterable[Statement]) -> list[Statement]:
    return sorted(said, key=lambda each: each.index)


def _words(said: Iterable[Statement]) -> int:
    return sum(len(each.words) for each in said)
