"""Rank the passages of some texts for a question."""

import math
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bot.answering.index import Rarity, index_of
from bot.answering.naming import narrowed
from bot.answering.passages import labelled, spelled_out
from bot.answering.question import Question
from bot.answering.ranker.scoring import Ranker
from bot.answering.trust import Signs, Trust
from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.documents.terms import label_terms
from bot.english.terms import terms
from bot.generation.writer import Writer

CANDIDATES = 16  # that the ranker scores
FOLLOWING = 12  # for a follow-up, which it scores twice
FIRST, CLEAR = 8, 2  # it stops after so many, if one has this score
# In the choice of candidates, beside 1 for the best match of the question's own words.
TOPIC, NEAR, EARLY = 0.5, 0.7, 0.2


@dataclass(eq=False)
class Candidate:
    """A passage, or one sentence of it."""

    document: Document
    number: int  # of the passage, in its index
    sentences: range
    signs: Signs
    score: float = 0

    @property
    def span(self) -> Span:
        return self.document.extent(self.sentences)


class Search:
    """For one question."""

    def __init__(
        self,
        writer: Writer,
        documents: Sequence[Document],
        question: Question,
        ranker: Ranker | None,
        trust: Trust | None = None,
    ) -> None:
        self.question, self.ranker = question, ranker
        self.trust = trust or Trust.fitted(ranked=ranker is not None)
        self.documents = narrowed(documents, question)
        self.rarity = Rarity([index_of(each) for each in self.documents])
        self.alike = {d: index_of(d).alike(question.text, writer) for d in self.documents}
        self.topic = {d: index_of(d).alike(question.topic, writer) for d in self.documents}
        self._is_one_of_several = len(documents) > 1

    def rank(self) -> list[Candidate]:
        """The best first."""
        found = sorted(self._candidates(), key=lambda each: -each.score)
        found = found[: FOLLOWING if self.question.topic else CANDIDATES]
        if self.ranker:
            self.judge(found[:FIRST], "ranker")
            if max(each.signs["ranker"] for each in found[:FIRST]) >= CLEAR:
                found = found[:FIRST]
            self.judge(found[FIRST:], "ranker")
        for each in found:
            each.signs |= self._signs(each)
            each.score = self.trust.score("passage", each.signs)
        return sorted(found, key=lambda each: -each.score)

    def judge(self, candidates: Sequence[Candidate], sign: str) -> None:
        """A follow-up alone lacks its subject, and with the question before it is dragged back."""
        assert self.ranker
        question = self.question
        texts = [
            labelled(each.document, self.unsaid(each), self._is_one_of_several).text
            for each in candidates
        ]
        whole = alone = self.ranker.scores(question.whole, texts)
        if question.topic and question.terms:
            alone = self.ranker.scores(question.text, texts)
        for each, one, other in zip(candidates, whole, alone, strict=True):
            each.signs |= {sign: (one + other) / 2, f"{sign} alone": other - one}

    def coverage(self, document: Document, held: Iterable[str]) -> float:
        """The share of the question that these terms have, or of its topic if it has no terms."""
        alike = self.alike[document] or self.topic[document]
        return self.rarity.coverage(alike, held)

    def field(self, document: Document, sentence: int) -> float:
        """The share of the question that a label has, as in "Eggs: 5", if it has nothing else."""
        label, alike = label_terms(document, sentence), self.alike[document]
        asked = {stem for others in alike.values() for stem in others}
        return self.rarity.coverage(alike, label) if label and asked.issuperset(label) else 0

    def said(self, document: Document) -> range:
        """The sentences that gave the answer before, for a follow-up."""
        place = self.question.place
        is_here = self.question.follows and place and place[0] is document
        return document.sentences_at(place[1]) if place and is_here else range(0)

    def unsaid(self, each: Candidate) -> list[int]:
        """For "who else?", without the sentences that gave the last answer."""
        said = self.said(each.document) if self.question.elsewhere else ()
        return [i for i in each.sentences if i not in said] or list(each.sentences)

    def _candidates(self) -> Iterator[Candidate]:
        scores = {
            each: self.rarity.scores(index_of(each), self.alike[each])
            + TOPIC * self.rarity.scores(index_of(each), self.topic[each])
            for each in self.documents
        }
        best = max(each.max() for each in scores.values()) + 1e-9
        for document, words in scores.items():
            passages, numbers = index_of(document).passages, np.arange(len(words))
            words, near, early = words / best, np.zeros(len(words)), 1 / (1 + numbers / 4)
            if said := self.said(document):
                last = bisect(passages, said.start, key=lambda each: each.start) - 1
                near = 0.5 ** np.abs(numbers - last)
            cheap = words + NEAR * near + EARLY * early / len(scores)
            for number in np.argsort(-cheap, kind="stable")[:CANDIDATES].tolist():
                signs = {"words": words[number], "near": near[number], "early": early[number]}
                yield Candidate(document, number, passages[number], signs, cheap[number])

    def _signs(self, each: Candidate) -> Signs:
        document, index = each.document, index_of(each.document)
        block, labels = document.owners[each.sentences.start], index.labels[each.number]
        is_header = block.kind == "header"
        is_asked = is_header and not set(self.question.terms).isdisjoint(
            terms(spelled_out(document, each.sentences).text)
        )
        coverage = self.coverage(document, [*index.subject, *index.held(each.number)])
        return {
            "coverage": coverage,
            # "And Ana?" goes to where she is named, however near the last answer another is.
            "newly named": coverage * bool(self.question.topic and self.question.names),
            "heading coverage": self.coverage(document, labels),
            "field": max(self.field(document, i) for i in each.sentences),
            "size": math.log(1 + sum(len(index.terms[i]) for i in each.sentences)),
            "prose": block.kind not in ("row", "code", "title", "heading"),
            "title": block.is_heading,
            "furniture": block.furniture and block.kind != "header",
            # A mail's date is not the date of what it tells of, unless the mail is what is asked.
            "header": is_header and not is_asked,
            "header asked": is_header and is_asked,
        }
