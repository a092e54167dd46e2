"""Choose what the model reads, and how much it says of each part of the text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.outline import role
from bot.summarizing.brief import Brief
from bot.summarizing.choosing import Chooser, Sections
from bot.summarizing.statements import Statement, statements
from bot.summarizing.weights import standing

# Words of a summary: of a text up to ARTICLE words, and of one from LONG words.
WORDS = {"short": (1, 40), "medium": (40, 170), "long": (130, 450)}
ARTICLE, LONG = 1400, 2200
PER_SECTION = {"short": 0, "medium": 28, "long": 50}  # words that each heading adds
TALK = {"short": 0, "medium": 39, "long": 60}  # the least pieces for a conversation of one window
MOST_SECTIONS = 24
P = dict(offered=1.15, para=4, news=1.0, pieces=640, talk=3.0, per=35, tw=0.7, base=40)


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
    spoken: bool = False


class Planner:
    def __init__(self, document: Document, body: list[Statement], brief: Brief) -> None:
        self._body, self._brief = body, brief
        self._said = [each for each in body if each.quality] or body
        self._sizes, self._room = document.sentences.sizes, document.room
        self._weights = standing(self._said)
        self._headings = [each for each in document.keep(statements) if each.block.is_heading]
        self._sections = _sections(self._said)
        self._size = _words(self._said)

    def plan(self) -> list[Part]:
        brief, sections = self._brief, self._sections
        budget = self._budget()
        if is_conversation(self._body):
            return self._conversation(budget)
        few = budget <= 2 * WORDS["medium"][0] and (brief.sentences or 0) <= 3
        if len(sections) < 2 and self._size <= ARTICLE and brief.length != "long" and few:
            return [self._article(budget)]
        chooser = Chooser(self._weights, self._headings)
        first = chooser.opening()
        if brief.sentences:
            chosen = [first, *chooser.choose(self._said, 40 * brief.sentences, sections)]
            return list(self._parts(chosen[: brief.sentences], first, None))
        if len(sections) > 1 and (
            brief.length == "long" or (brief.style, brief.length) == ("points", "medium")
        ):
            return self._by_section(chooser, first, budget)
        chosen = chooser.choose(self._said, P["offered"] * budget - _words(first.chain), sections)
        return list(self._parts([first, *chosen], first, budget))

    def _budget(self) -> int:
        if self._brief.words:
            return self._brief.words
        length, sections = self._brief.length, len(self._sections)
        least, most = WORDS[length]
        grown = np.interp(self._size, (ARTICLE, LONG), (least, most))
        for_headings = PER_SECTION[length] * sections if sections > 1 else 0
        return int(max(min(grown, 0.7 * self._size), min(for_headings, most, 0.45 * self._size)))

    def _article(self, words: int) -> Part:
        """The model was trained on texts of this size. It reads the weightiest, and picks."""
        weights, room = self._weights, min(self._room, P["pieces"])
        read: set[Statement] = set()
        for each in sorted(weights, key=lambda each: -weights[each] / each.quality):
            if (size := self._pieces(set(each.chain) - read)) <= room:
                room -= size
                read.update(each.chain)
        offered = {e: w ** P["news"] * e.quality for e, w in weights.items() if e in read}
        return Part(offered, _chains(offered), words, self._brief.sentences, in_order=False)

    def _conversation(self, budget: int) -> list[Part]:
        """All of a short one. Of a long one, stretches of what matters most."""
        chooser = Chooser(self._weights, self._headings)
        if self._pieces(self._body) <= self._room:
            chosen = chooser.choose(self._said, budget + 40, self._sections)
            words = self._brief.words or TALK[self._brief.length]
            return [Part(_ranked(chosen), self._body, words, self._brief.sentences, spoken=True)]
        budget = int(budget * P["tw"]) if budget > 60 else budget
        count = max(round(budget / P["per"]), 1)
        ranked = _ranked(chooser.choose(self._said, P["talk"] * count * P["per"], self._sections))
        parts = []
        for stretch in filter(
            len, np.array_split(np.array(sorted(ranked, key=lambda e: e.index), object), count)
        ):
            kept = sorted(stretch, key=ranked.__getitem__, reverse=True)
            while self._pieces(_chains(kept)) > self._room:
                kept.pop()
            parts.append(
                Part(
                    {each: ranked[each] for each in kept},
                    _chains(kept),
                    P["per"],
                    self._brief.sentences,
                    spoken=True,
                )
            )
        return parts

    def _by_section(self, chooser: Chooser, first: Statement, budget: int) -> list[Part]:
        """The largest sections each get words by their size, under their own heading."""
        main = {
            name: held
            for name, held in self._sections.items()
            if not name or role(name) != "aside" or first in held
        }
        shares = {name: _words(held) ** 0.5 for name, held in main.items()}
        kept = sorted(shares, key=lambda name: (first not in main[name], -shares[name]))
        kept, parts = kept[:MOST_SECTIONS], []
        for name in (name for name in main if name in kept):
            words = budget * shares[name] / sum(shares[each] for each in kept)
            chosen = [first] * (first in main[name])
            chosen += chooser.choose(main[name], P["offered"] * words - _words(chosen), {})
            for number, part in enumerate(self._parts(chosen, first, words)):
                part.heading = None if number else name
                parts.append(part)
        return parts

    def _parts(
        self, chosen: list[Statement], first: Statement, words: float | None
    ) -> Iterator[Part]:
        """Cut the chosen sentences into windows, each with its share of the words."""
        ranked = _ranked(chosen)
        groups: list[list[Statement]] = []
        for each in sorted(chosen, key=lambda each: each.index):
            last = groups[-1] if groups else []
            full = len(last) >= P["para"] and set(each.chain).isdisjoint(_chains(last))
            if not groups or full or self._pieces(_chains([*last, each])) > self._room:
                groups.append([])
            groups[-1].append(each)
        share = words / _words(_chains(chosen)) if words and chosen else 2
        for group in groups:
            read, opening = _chains(group), first if first in group else None
            yield Part(
                {e: ranked[e] for e in group}, read, int(share * _words(read)), first=opening
            )

    def _pieces(self, read: Iterable[Statement]) -> int:
        """At most. A speaker's name is put before each run of a turn's sentences."""
        return sum(
            self._sizes[each.index] + 1 + (each.block.kind == "turn") * _label(each)
            for each in read
        )


def is_conversation(body: list[Statement]) -> bool:
    """Whether most of it is turns, and not those of one speaker who gives a talk."""
    turns = [
        each.block.label.text for each in body if each.block.kind == "turn" and each.block.label
    ]
    return len(turns) > len(body) / 2 and len(set(turns)) > 1


def _label(each: Statement) -> int:
    return 0 if each.opens or not each.block.label else len(each.block.label.text.encode()) // 2 + 3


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
    return sorted({link for each in chosen for link in each.chain}, key=lambda each: each.index)


def _words(said: Iterable[Statement]) -> int:
    return sum(len(each.words) for each in said)
