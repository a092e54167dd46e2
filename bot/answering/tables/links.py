"""Which words of a question name a table's columns and cells. The intent model is told that."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from bot.answering.tables.matching import Matcher
from bot.documents.column import Column
from bot.documents.profile import repeats
from bot.documents.values import figure, period
from bot.english.terms import term, terms, words_of
from bot.generation.writer import Writer
from bot.understanding.forms import tokens_of

MOST_COLUMNS = 14  # that the model is shown: those that the question names, and then the first
LONGEST_VALUE = 14  # tokens
ALIKE = 0.4  # the least cosine of a word and a column's name
SAMPLE = 200  # cells


@dataclass(frozen=True)
class Link:
    tokens: range
    # "column", "of" for a part of its name, "like" for a word of like meaning; "=" for a whole
    # cell, "in" for a part of one; or "number" or "date" for one that no cell has.
    kind: str
    columns: tuple[int, ...] = ()

    @property
    def is_value(self) -> bool:
        return self.kind not in ("column", "of", "like")


class Linked:
    """A question, as it stands to one table."""

    def __init__(self, question: str, matchers: Sequence[Matcher], writer: Writer) -> None:
        self.question, self.matchers = question, matchers
        self.tokens, self._spans = tokens_of(question)
        self.links = [*self._names(), *self._values()]
        self.links += self._likenesses(writer)
        named = [column for link in self.links for column in link.columns]
        shown = sorted(list(dict.fromkeys([*named, *range(len(matchers))]))[:MOST_COLUMNS])
        self.letters = dict(zip(shown, ascii_uppercase, strict=False))

    def words(self, tokens: range) -> str:
        """As they were typed."""
        return self.question[self._spans[tokens[0]][0] : self._spans[tokens[-1]][1]]

    @cached_property
    def coverage(self) -> float:
        """The share of the question's terms that name a column or a cell."""
        linked = {at for link in self.links if link.columns for at in link.tokens}
        asked = [at for at, token in enumerate(self.tokens) if terms(token)]
        return len(linked.intersection(asked)) / max(len(asked), 1)

    def message(self) -> tuple[list[str], list[int | None]]:
        """The tokens with their tags, such as "beef C in [ texas = B", and which token each is."""
        before: dict[int, list[str]] = defaultdict(list)
        after: dict[int, list[str]] = defaultdict(list)
        for link in self.links:
            letters = [self.letters[each] for each in link.columns if each in self.letters]
            after[link.tokens[-1]] += letters if link.kind == "column" else [link.kind, *letters]
            if link.is_value:
                before[link.tokens[0]].append("[")
        tagged: list[tuple[str, int | None]] = []
        for at, token in enumerate(self.tokens):
            if unicodedata.category(token[0]) == "Sc":
                continue  # "$" would be copied for the amount that it stands before
            tagged += [*((tag, None) for tag in before[at]), (token, at)]
            tagged += [(tag, None) for tag in after[at]]
        return [token for token, _ in tagged], [at for _, at in tagged]

    def context(self) -> str:
        columns = ((letter, self.matchers[at].column) for at, letter in self.letters.items())
        named = (f"{x} {' '.join(words_of(c.name)[:3])} {kind_of(c)}" for x, c in columns)
        return " ".join(["table", *named])

    def _names(self) -> Iterator[Link]:
        """Each run of a name's words, for the columns whose names the question has most of."""
        stems = [set(terms(token)) or {token} for token in self.tokens]
        asked = set().union(*stems)
        best: dict[int, tuple[tuple[float, int], list[int]]] = {}
        for number, matcher in enumerate(self.matchers):
            name = matcher.column.name
            own = set(terms(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)) or words_of(name))
            score = len(own & asked) / max(len(own), 1), len(own & asked)
            for at in (at for at, each in enumerate(stems) if score[1] and each & own):
                if at not in best or score > best[at][0]:
                    best[at] = score, []
                if score == best[at][0]:
                    best[at][1].append(number)
        start = None
        for at in sorted(best):
            start = at if start is None else start
            if best.get(at + 1) != best[at]:
                (share, _), columns = best[at]
                yield Link(
                    range(start, at + 1), "column" if share == 1 else "of", tuple(columns[:3])
                )
                start = None

    def _values(self) -> Iterator[Link]:
        """From left to right, the longest run that is a cell, a part of one or a figure."""
        # A column with one value throughout picks out no rows.
        matchers, start = [each for each in self.matchers if each.varies], 0
        while start < len(self.tokens):
            stops = range(min(start + LONGEST_VALUE, len(self.tokens)), start, -1)
            holders = [m for m in matchers if m.is_in_cell(self.tokens[start])]
            link = next(
                filter(None, (self._value(range(start, stop), holders) for stop in stops)), None
            )
            start = link.tokens.stop if link else start + 1
            if link:
                yield link

    def _value(self, run: range, holders: list[Matcher]) -> Link | None:
        """`holders` have the run's first token in some cell."""
        words, tokens = self.words(run), self.tokens[run.start : run.stop]
        if not (tokens[0][0].isalnum() and tokens[-1][-1].isalnum()):
            return None
        has_terms = [bool(terms(token)) for token in tokens]
        # "In" and "me" are no states, unless they are typed as such.
        is_typed_so = run.start > 0 and (len(words) > 1 or words != "I") and not words.islower()
        may_be_cell = any(has_terms) or len(run) > 1 or is_typed_so
        if may_be_cell and (cells := [m.column.index for m in holders if m.is_cell(words)]):
            return Link(run, "=", tuple(cells[:3]))
        is_figure = any(map(str.isdigit, words))
        is_phrase = len(run) <= 5 and has_terms[0] and has_terms[-1] and not words.isdecimal()
        if is_phrase and period(words):
            dates = [m.column.index for m in self.matchers if m.column.type == "date"]
            if dates:
                return Link(run, "date", tuple(dates[:3]))
        parts = [
            m.column.index
            for m in holders
            if has_terms[0] and has_terms[-1] and m.is_in_cell(words)
        ]
        if not parts and len(run) == 1 and not is_figure:
            parts = [m.column.index for m in self.matchers if m.varies and m.alike(words)]
        if parts:
            return Link(run, "in", tuple(parts[:3]))
        return Link(run, "number") if is_figure and _is_amount(words, len(run)) else None

    def _likenesses(self, writer: Writer) -> list[Link]:
        """A word that names no column may mean one: "cost" for Price, and "points" for Pts."""
        taken = {at for link in self.links for at in link.tokens}
        named = {column for link in self.links if link.kind == "column" for column in link.columns}
        free = [
            at for at, t in enumerate(self.tokens) if at not in taken and t.isalpha() and term(t)
        ]
        names = [
            (word, matcher.column.index)
            for matcher in self.matchers[: 10 * MOST_COLUMNS]
            for word in words_of(matcher.column.name)[:4]
            if matcher.column.index not in named and word.isalpha() and term(word)
        ]
        if not free or not names:
            return []
        cosines = (
            writer.vectors([self.tokens[at] for at in free])
            @ writer.vectors([w for w, _ in names]).T
        )
        links = []
        for at, row in zip(free, cosines, strict=True):
            row = row + [0.3 * _abbreviates(word, self.tokens[at]) for word, _ in names]
            if row.max() > ALIKE:
                links.append(Link(range(at, at + 1), "like", (names[row.argmax()][1],)))
        return links


def _is_amount(words: str, tokens: int) -> bool:
    """Such as "12" or "2 million", but not "12 goals"."""
    found = figure(words) if tokens <= 2 else None
    return bool(found and (tokens == 1 or not found.unit))


def _abbreviates(short: str, word: str) -> bool:
    letters = iter(word)
    return len(short) <= 4 and short[0] == word[0] and all(letter in letters for letter in short)


def kind_of(column: Column) -> str:
    """Its type. Of numbers, years are told apart, and of texts those whose values repeat."""
    cells = [cell for cell in column.cells[:SAMPLE] if cell]
    if column.type == "number" and all(re.fullmatch(r"(?:1[5-9]|20)\d\d", cell) for cell in cells):
        return "year"
    if column.type == "text":
        return "group" if repeats(column) else "name"
    return column.type
