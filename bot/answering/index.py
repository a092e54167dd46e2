"""Find the passages that may bear on a question, cheaply: by its words, and by words like them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from bot.answering.passages import context, passages, subject_of
from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.terms import sentence_terms, sentence_words
from bot.english.terms import term, terms, words_of
from bot.generation.writer import Writer

K1, B = 1.2, 0.6  # BM25's
ALIKE = 0.3  # the least cosine of two words' vectors
MOST_ALIKE = 8
MOST_WORDS = 30_000  # with a vector: the commonest of the text
BATCH = 1000  # words
LONGEST_LABEL = 300  # characters

Likeness = dict[str, dict[str, float]]  # for each term of a question, the terms that are like it


def index_of(document: Document) -> "Index":
    return document.keep(Index)


class Index:
    """Of one text. A passage has its own terms, and those of its headings and its speakers."""

    def __init__(self, document: Document) -> None:
        self.passages, self.terms = passages(document), sentence_terms(document)
        self.subject = set(terms(subject_of(document)))
        words = {word for each in sentence_words(document) for word in each}
        self._spelling = {term(word): word for word in sorted(words, reverse=True) if term(word)}
        above: dict[Block, list[str]] = {}
        places: dict[str, list[int]] = defaultdict(list)
        self.labels: list[list[str]] = []  # the terms of what each passage stands under
        self._speakers: list[list[str]] = []
        lengths = []
        for number, passage in enumerate(self.passages):
            for block in (blocks := context(document, passage)):
                if block not in above:
                    above[block] = terms(document.words(block).text[-LONGEST_LABEL:])
            self.labels.append([stem for block in blocks for stem in above[block]])
            names = {each.speaker.text for i in passage if (each := document.owners[i]).speaker}
            self._speakers.append(terms(" ".join(names)))
            lengths.append(len(held := self.held(number)))
            for stem in held:
                places[stem].append(number)
        self._places = dict(places)
        self._norm = K1 * (1 - B + B * np.array(lengths) / max(np.mean(lengths or [1]), 1))
        self._vectors: dict[Writer, tuple[list[str], np.ndarray]] = {}

    def __contains__(self, stem: str) -> bool:
        return stem in self._places or stem in self._spelling or stem in self.subject

    def held(self, number: int) -> list[str]:
        own = [stem for i in self.passages[number] for stem in self.terms[i]]
        return [*self.labels[number], *self._speakers[number], *own]

    def count(self, stem: str) -> int:
        """How many passages have a term."""
        return len(self.passages) if stem in self.subject else len(set(self._places.get(stem, ())))

    def bm25(self, stem: str) -> np.ndarray:
        """[passages], before the term's rarity."""
        found = np.array(self._places.get(stem, ()), int)
        counts = np.bincount(found, minlength=len(self.passages)) + (stem in self.subject)
        return counts / (counts + self._norm)

    def alike(self, question: str, writer: Writer) -> Likeness:
        asked = {term(word): word for word in words_of(question) if term(word)}
        stems, table = self._vectors.get(writer) or self._embed(writer)
        found = {}
        for stem, like in zip(asked, writer.vectors(list(asked.values())) @ table.T, strict=True):
            near = [at for at in np.argsort(-like)[:MOST_ALIKE] if like[at] > ALIKE]
            found[stem] = {stems[at]: float(like[at]) for at in near} | {stem: 1.0}
        return found

    def _embed(self, writer: Writer) -> tuple[list[str], np.ndarray]:
        stems = [stem for stem in self._places if stem.isalpha() and stem in self._spelling]
        stems = sorted(stems, key=lambda stem: -len(self._places[stem]))[:MOST_WORDS]
        table = np.empty((len(stems), writer.config.embedding), np.float32)
        for at in range(0, len(stems), BATCH):  # all their pieces at once would take far more
            words = [self._spelling[stem] for stem in stems[at : at + BATCH]]
            table[at : at + BATCH] = writer.vectors(words)
        return self._vectors.setdefault(writer, (stems, table))


class Rarity:
    """How rare each term is in some texts together, so that their passages can be compared."""

    def __init__(self, indexes: Sequence[Index]) -> None:
        self._indexes, self._known = indexes, dict[str, float]()
        self.passages = sum(len(index.passages) for index in indexes)

    def __call__(self, stem: str) -> float:
        if stem not in self._known:
            count = sum(index.count(stem) for index in self._indexes)
            self._known[stem] = math.log(1 + (self.passages - count + 0.5) / (count + 0.5))
        return self._known[stem]

    def scores(self, index: Index, alike: Likeness) -> np.ndarray:
        """BM25 for each passage. A word like the question's counts by how like it is."""
        total = np.zeros(len(index.passages))
        for stem, others in alike.items():
            each = [like * index.bm25(o) * min(self(stem), self(o)) for o, like in others.items()]
            total += np.max(each, axis=0)
        return total

    def coverage(self, alike: Likeness, held: Iterable[str]) -> float:
        """The share of a question's terms that are among these, rarer ones counting more."""
        there, weights = set(held), {stem: 1 + self(stem) for stem in alike}
        found = {
            s: max((like for o, like in alike[s].items() if o in there), default=0) for s in alike
        }
        return sum(weights[stem] * found[stem] for stem in alike) / (sum(weights.values()) or 1)
