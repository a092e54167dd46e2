"""Find the passages that may bear on a question, cheaply: by its words, and by words like them."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from bot.answering.passages import context, passages
from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.english.terms import term, terms, words_of
from bot.generation.writer import Writer

K1, B = 1.2, 0.6  # BM25's
ALIKE = 0.3  # the least cosine of two words' vectors
MOST_ALIKE = 8
MOST_WORDS = 30_000  # with a vector: the commonest of the text
BATCH = 1000  # words
LONGEST_LABEL = 300  # characters


def index_of(document: Document) -> "Index":
    return document.keep(Index)


class Index:
    def __init__(self, document: Document) -> None:
        self.passages = passages(document)
        sentences = document.sentences
        self._spelling: dict[str, str] = {}
        self.terms: list[list[str]] = []  # of each sentence
        for i in range(len(sentences)):
            stems = [(stem, word) for word in words_of(sentences[i]) if (stem := term(word))]
            self.terms.append([stem for stem, _ in stems])
            self._spelling.update(stems)
        above: dict[Block, list[str]] = {}
        places: dict[str, list[int]] = defaultdict(list)
        self.labels: list[list[list[str]]] = []  # the terms of what each passage stands under
        lengths = []
        for number, passage in enumerate(self.passages):
            blocks = context(document, passage)
            above |= {
                b: terms(document.words(b).text[-LONGEST_LABEL:]) for b in blocks if b not in above
            }
            self.labels.append([above[block] for block in blocks])
            held = self.held(number)
            lengths.append(len(held))
            for stem in held:
                places[stem].append(number)
        self._places = dict(places)
        self._norm = K1 * (
            1 - B + B * np.array(lengths) / max(sum(lengths) / max(len(lengths), 1), 1)
        )
        self._vectors: tuple[list[str], np.ndarray] | None = None

    def __contains__(self, stem: str) -> bool:
        return stem in self._spelling

    def held(self, number: int) -> list[str]:
        """The terms of a passage, and of what it stands under."""
        own = [self.terms[i] for i in self.passages[number]]
        return [stem for each in [*self.labels[number], *own] for stem in each]

    def scores(self, question: str, writer: Writer) -> np.ndarray:
        """BM25 for each passage. A word like the question's counts by how like it is."""
        total = np.zeros(len(self.passages))
        for stem, alike in self.alike(question, writer).items():
            each = [
                like * self._bm25(other) * min(self.rarity(stem), self.rarity(other))
                for other, like in alike.items()
            ]
            total += np.max(each, axis=0)
        return total

    def alike(self, question: str, writer: Writer) -> dict[str, dict[str, float]]:
        """For each term of a question, itself and the text's terms that are like it."""
        asked = {term(word): word for word in words_of(question) if term(word)}
        if self._vectors is None:
            stems = [stem for stem in self._places if stem.isalpha() and stem in self]
            stems = sorted(stems, key=lambda stem: -len(self._places[stem]))[:MOST_WORDS]
            table = np.empty((len(stems), writer.config.embedding), np.float32)
            for at in range(0, len(stems), BATCH):  # all their pieces at once would take far more
                table[at : at + BATCH] = writer.vectors(
                    [self._spelling[s] for s in stems[at : at + BATCH]]
                )
            self._vectors = stems, table
        stems, table = self._vectors
        found = {}
        for stem, like in zip(
            asked, np.einsum("aw,tw->at", writer.vectors(list(asked.values())), table), strict=True
        ):
            near = [at for at in np.argsort(-like)[:MOST_ALIKE] if like[at] > ALIKE]
            found[stem] = {stems[at]: float(like[at]) for at in near} | {stem: 1.0}
        return found

    def rarity(self, stem: str) -> float:
        count = len(set(self._places.get(stem, ())))
        return math.log(1 + (len(self.passages) - count + 0.5) / (count + 0.5))

    def coverage(self, asked: list[str], held: Iterable[str]) -> float:
        """The share of a question's terms that are among these, rarer ones counting more."""
        weights, there = {stem: 1 + self.rarity(stem) for stem in asked}, set(held)
        return sum(w for stem, w in weights.items() if stem in there) / (sum(weights.values()) or 1)

    def _bm25(self, stem: str) -> np.ndarray:
        counts = np.bincount(
            np.array(self._places.get(stem, ()), int), minlength=len(self.passages)
        )
        return counts / (counts + self._norm)
