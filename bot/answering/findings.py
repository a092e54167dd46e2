"""What a search found, and the signs by which it is trusted."""

import math
from dataclasses import dataclass

from bot.answering.index import index_of
from bot.answering.question import Question
from bot.answering.span import Reading
from bot.answering.trust import Signs, Trust
from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.english.terms import negates, terms


@dataclass
class Candidate:
    document: Document
    number: int  # among its index's passages
    core: range  # that passage's sentences
    sentences: range  # with those around it that are shown too
    signs: Signs
    score: float

    @property
    def span(self) -> Span:
        return self.document.extent(self.sentences)


@dataclass(frozen=True)
class Finding:
    ranked: list[Candidate]  # the best first
    reading: Reading
    evidence: range  # the sentences that the GRU's span touches
    bearing: dict[int, float]  # of each of the best passage's sentences on the question
    signs: Signs  # of the best passage and the span together
    trust: Trust

    @property
    def around(self) -> str:
        """The words of the evidence."""
        return self.ranked[0].document.sentences.join(self.evidence).text

    @property
    def right(self) -> float:
        """The probability that the best passage answers the question."""
        return self.trust.probability("right", self.signs)

    @property
    def exact(self) -> float:
        """If it does, the probability that the GRU's span is the answer."""
        return self.trust.probability("exact", self.signs)


def passage_signs(question: Question, document: Document, number: int) -> Signs:
    index, asked = index_of(document), question.terms
    sentences, held, labels = index.passages[number], index.held(number), index.labels[number]
    block = document.owners[sentences.start]
    return {
        "sentence coverage": max(index.coverage(asked, index.terms[i]) for i in sentences),
        "heading coverage": index.coverage(asked, labels[-1]) if labels else 0,
        "size": math.log(1 + sum(len(index.terms[i]) for i in sentences)),
        "prose": block.kind not in ("row", "code", "title", "heading"),
        "furniture": block.furniture and block.kind != "header",
        "figure": question.wants_figure and any(stem[0].isdigit() for stem in held),
    }


def finding_signs(
    question: Question,
    ranked: list[Candidate],
    reading: Reading,
    evidence: range,
    bearing: dict[int, float],
) -> Signs:
    best, asked = ranked[0], question.terms
    index, around = index_of(best.document), best.document.sentences.join(evidence).text
    subjects = question.subjects
    unknown = sum(stem not in index for stem in subjects) / max(len(subjects), 1)
    rival = max((each.score for each in ranked[1:]), default=best.score - 4)
    return {
        "share": 1 / sum(math.exp(each.score - best.score) for each in ranked),
        "margin": min(best.score - rival, 4),
        "found": math.log((1 - reading.none + 1e-4) / (reading.none + 1e-4)),
        "sure": math.log(reading.sure + 1e-3),
        "agrees": evidence.start in best.sentences,
        "bearing": sum(bearing.get(i, 0) for i in evidence),
        "focus": max(bearing.values()),
        "echoes": set(terms(reading.answer.text)) <= set(asked),
        "evidence coverage": index.coverage(asked, (t for i in evidence for t in index.terms[i])),
        "unknown words": unknown,
        # The GRU overlooks a subject that a short text lacks.
        "unknown subject": unknown * (len(subjects) <= 3 and len(index.passages) < 6),
        "headed": bool(index.labels[best.number]),
        "unknown name": any(stem not in index for stem in question.names),
        "asked words": math.log(1 + len(asked)),
        "denies": negates(question.text) and not negates(around),
        "wants sentences": question.wants_sentences,
        "lacks figure": question.wants_figure and not any(map(str.isdigit, around)),
        "passages": math.log(len(index.passages)),
    }
