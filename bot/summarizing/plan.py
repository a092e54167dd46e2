"""Choose what the model reads, and how much it says of each part of the text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.outline import role
from bot.english.terms import bare, terms, word_set
from bot.generation.writer import Writer
from bot.summarizing.brief import Brief
from bot.summarizing.choosing import Chooser, Sections
from bot.summarizing.statements import Statement
from bot.summarizing.weights import standing

# A summary's words, for texts of SIZES words. Up to the middle size a text is one article.
SIZES = (900, 1400, 2200)
WORDS = {"short": (1, 1, 40), "medium": (35, 46, 170), "long": (130, 180, 450)}
PER_SECTION = {"short": 0, "medium": 28, "long": 50}  # words that each heading is good for
ADDRESS = word_set("i we you your")
POINTS = 60  # the least words of a list of points
MOST_SECTIONS = 24
WORTHY = 0.9  # the weight that some sentence must have for its section to be among them
OFFERED = 1.15  # times its words are given to the model to pick from
WORDS_A_PIECE = 0.85  # at most, in prose
PARAGRAPH = 4  # sentences
ARTICLE = 256  # pieces of an article that the model reads. More take longer, and score no better
SWAY = 3  # the power of a sentence's gain, beside the model's attention to it
# A conversation: the least pieces for one of a single window, and for a longer one the words that
# each window is good for, and how many times as many it holds.
TALK = {"short": 0, "medium": 39, "long": 60}
STRETCH, HEARD = 35, 3
TURN = 50  # words that its turns stay under, on average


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
    def __init__(
        self,
        writer: Writer,
        document: Document,
        body: list[Statement],
        brief: Brief,
        least: int = 0,
    ) -> None:
        """`least` is the pieces that the caller wants written."""
        self._body, self._brief, self._least = body, brief, least
        self._said = [each for each in body if each.quality] or body
        self._sizes, self._room = document.keep(writer.sizes), writer.room
        self._weights = standing(self._said)
        self._chooser = Chooser(self._weights, terms(document.title.text) if document.title else [])
        self._size = _words(self._said)
        self._sections = _sections(self._said)
        named = document.title or any(role(name) for name in self._sections if name)
        self._is_article = not named and self._size <= SIZES[1] and _reads_as_news(document, body)
        # Short lines in an article are teasers rather than headings.
        if self._is_article and brief.length != "long":
            self._sections = {None: self._said}

    def plan(self) -> list[Part]:
        brief, sections, budget = self._brief, self._sections, self._budget()
        budget = max(budget, int(WORDS_A_PIECE * self._least))
        if is_conversation(self._body):
            return self._conversation(budget)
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
        room = min(self._room, ARTICLE)
        for each in sorted(gains, key=gains.__getitem__, reverse=True):
            if (size := self._pieces(set(each.chain) - read)) <= room or not read:
                room -= size
                read.update(each.chain)
        offered = {each: gain**SWAY + 1e-9 for each, gain in gains.items() if each in read}
        return Part(offered, _chains(offered), words, self._brief.sentences, in_order=False)

    def _conversation(self, budget: int) -> list[Part]:
        """All of a short one. Of a long one, stretches of what matters most."""
        brief = self._brief
        if self._pieces(self._body) <= self._room:
            ranked = _ranked(self._chooser.choose(self._sections, budget + 40))
            return [
                Part(
                    ranked,
                    self._body,
                    brief.words or TALK[brief.length],
                    brief.sentences,
                    spoken=True,
                )
            ]
        count = brief.sentences or max(round(0.7 * budget / STRETCH), 1)
        ranked = _ranked(
            self._chooser.choose(self._sections, HEARD * count * STRETCH) or self._said[:1]
        )
        chosen, parts = _in_order(ranked), []
        for places in filter(len, np.array_split(np.arange(len(chosen)), count)):
            kept = sorted((chosen[at] for at in places), key=ranked.__getitem__, reverse=True)
            while kept[1:] and self._pieces(_chains(kept)) > self._room:
                kept.pop()
            offered = {each: ranked[each] for each in kept}
            parts.append(Part(offered, _chains(kept), STRETCH, brief.sentences and 1, spoken=True))
        return parts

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
            if not groups or full or self._pieces(_chains([*last, each])) > self._room:
                groups.append([])
            groups[-1].append(each)
        share = words / _words(_chains(chosen)) if words and chosen else 2
        for group in groups:
            read, opening = _chains(group), first if first in group else None
            yield Part(
                {each: ranked[each] for each in group},
                read,
                int(share * _words(read)),
                first=opening,
            )

    def _pieces(self, read: Iterable[Statement]) -> int:
        """At most. A speaker's name is put before each run of a turn's sentences."""
        total, before = 0, None
        for each in _in_order(read):
            total += int(self._sizes[each.index]) + 1
            label = each.block.kind == "turn" and not each.opens and each.block.label
            if label and (not before or before.block is not each.block):
                total += len(label.text.encode()) + 3
            before = each
        return total


def is_conversation(body: list[Statement]) -> bool:
    """Whether most of it is short turns. A talk, an interview or a debate is prose with names."""
    turns = [each for each in body if each.block.kind == "turn"]
    blocks = {each.block for each in turns}
    speakers = {block.label.text for block in blocks if block.label}
    return len(turns) > len(body) / 2 and len(speakers) > 1 and _words(turns) < TURN * len(blocks)


def _reads_as_news(document: Document, body: list[Statement]) -> bool:
    """Plain prose that addresses nobody. Such a text puts its point first."""
    own = [each for each in body if {'"', "“"}.isdisjoint(document.sentences[each.index])]
    addressing = sum(not ADDRESS.isdisjoint(map(bare, each.words)) for each in own)
    prose = sum(each.block.kind in ("paragraph", "turn") for each in body)
    return prose >= 0.7 * len(body) and addressing <= len(own) / 2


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
