"""Rank the passages of some documents for a question, read the best, and weigh what came of it."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bot.answering.index import index_of
from bot.answering.passages import labelled, spelled_out
from bot.answering.question import Question
from bot.answering.ranker.scoring import Ranker
from bot.answering.span import Reading, read_span
from bot.answering.trust import Signs, Trust
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt, Span
from bot.documents.terms import negates, terms
from bot.generation.request import Request

CANDIDATES = 10  # that the ranker scores
READ = 3  # of those, which the GRU reads together
# In the choice of candidates, beside 1 for the best match of the question's own words.
TOPIC, NEAR, NEARBY, EARLY = 0.5, 0.7, 0.25, 0.2


@dataclass
class Candidate:
    document: Document
    sentences: range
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
    signs: Signs  # of the best passage and the span together
    trust: Trust

    @property
    def right(self) -> float:
        """The probability that the best passage answers the question."""
        return self.trust.probability("right", self.signs)

    @property
    def exact(self) -> float:
        """The probability that the GRU's span does."""
        return self.trust.probability("exact", self.signs)


class Search:
    """For one question."""

    def __init__(
        self,
        request: Request,
        question: Question,
        ranker: Ranker | None,
        trust: Trust | None = None,
    ) -> None:
        self.question, self.ranker = question, ranker
        self.trust = trust or Trust.fitted(ranked=ranker is not None)
        # A fact is never drawn by lot, whatever temperature a chat front end sends.
        self.request = request.plain(request.decoding.beams)

    def find(self, documents: Sequence[Document]) -> Finding:
        ranked = self.rank(documents)
        document = ranked[0].document
        read = [each for each in ranked[:READ] if each.document is document]
        reading = read_span(self.request, self._context(read), self.question.text)
        start, end = reading.answer.extent() or ranked[0].span
        first, last = document.sentence_at(start), document.sentence_at(end - 1)
        evidence = range(first, max(first, last) + 1)
        for each in read:
            holds = evidence.start in each.sentences
            each.signs |= {"passage": each.score, "pull": reading.pull(each.span)}
            each.signs["span"] = holds * (1 - reading.none) * reading.sure
        best = max(read, key=lambda each: self.trust.score("read passage", each.signs))
        ranked = [best, *(each for each in ranked if each is not best)]
        return Finding(
            ranked, reading, evidence, self._overall(ranked, reading, evidence), self.trust
        )

    def rank(self, documents: Sequence[Document]) -> list[Candidate]:
        """The best first. Of two that overlap, only the better is kept."""
        found = [each for document in documents for each in self._candidates(document)]
        found = sorted(found, key=lambda each: -each.score)[: CANDIDATES + 4 * (len(documents) > 1)]
        if self.ranker:
            texts = [labelled(each.document, each.sentences).text for each in found]
            scores = self.ranker.scores(self.question.whole, texts)
            if self.question.topic:  # alone it lacks its subject, and with that it is dragged back
                scores = (scores + self.ranker.scores(self.question.text, texts)) / 2
            for each, score in zip(found, scores, strict=True):
                each.signs |= {"ranker": score, "ranker if high": max(score, -4)}
        for each in found:
            each.score = self.trust.score("passage", each.signs)
        kept: list[Candidate] = []
        for each in sorted(found, key=lambda each: -each.score):
            mine = set(each.sentences)
            same = (other for other in kept if other.document is each.document)
            if all(len(mine.intersection(other.sentences)) <= len(mine) / 2 for other in same):
                kept.append(each)
        return kept

    def _candidates(self, document: Document) -> Iterator[Candidate]:
        index, question, writer = index_of(document), self.question, self.request.writer
        words = index.scores(question.text, writer) + TOPIC * index.scores(question.topic, writer)
        words /= words.max() + 1e-9
        numbers = np.arange(len(words))
        near, early = np.zeros(len(words)), 1 / (1 + numbers / 4)
        if question.place and question.place[0] is document:
            sentence = document.sentence_at(question.place[1][0])
            last = bisect(index.passages, sentence, key=lambda each: each.start) - 1
            near = 0.5 ** np.abs(numbers - last)
        cheap = words + (NEAR if question.leans else NEARBY) * near + EARLY * early
        if question.elsewhere and len(words) > 1:
            numbers = numbers[near < 1]
        chosen = numbers[np.argsort(-cheap[numbers], kind="stable")[:CANDIDATES]].tolist()
        # Each document's words are weighed by its own counts. This makes them comparable.
        bearing = 0.2 + max(index.coverage(terms(question.whole), index.held(n)) for n in chosen)
        for number in chosen:
            signs = {"words": words[number], "near": near[number], "early": early[number]}
            yield Candidate(
                document,
                index.passages[number],
                signs | self._signs(document, number),
                cheap[number] * bearing,
            )

    def _signs(self, document: Document, number: int) -> Signs:
        index, asked = index_of(document), self.question.terms
        sentences, held, labels = index.passages[number], index.held(number), index.labels[number]
        block = document.owners[sentences.start]
        return {
            "coverage": index.coverage(asked, held),
            "sentence coverage": max(index.coverage(asked, index.terms[i]) for i in sentences),
            "heading coverage": index.coverage(asked, labels[-1]) if labels else 0,
            "size": math.log(1 + sum(len(index.terms[i]) for i in sentences)),
            "row": block.kind == "row",
            "code": block.kind == "code",
            "title": block.is_heading,
            "furniture": block.furniture and block.kind != "header",
            "figure": self.question.wants_figure and any(stem[0].isdigit() for stem in held),
        }

    def _context(self, best: list[Candidate]) -> Excerpt:
        """As many as fit in a window, in the text's order."""
        writer = self.request.writer
        room = writer.room - len(writer.tokenizer.ids(self.question.text))
        for count in range(len(best), 0, -1):
            order = sorted({i for each in best[:count] for i in each.sentences})
            context = spelled_out(best[0].document, order)
            if len(writer.tokenizer.ids(context.text)) <= room:
                return context
        # A row with very long labels. The last word that fits may be spelled in other pieces.
        return context[0, int(writer.tokenizer.encode(context.text).offsets[room * 9 // 10, 0])]

    def _overall(self, ranked: list[Candidate], reading: Reading, evidence: range) -> Signs:
        best, asked = ranked[0], self.question.terms
        index, around = index_of(best.document), best.document.sentences.join(evidence).text
        return best.signs | {
            "share": 1 / sum(math.exp(each.score - best.score) for each in ranked),
            "found": math.log((1 - reading.none + 1e-4) / (reading.none + 1e-4)),
            "sure": math.log(reading.sure + 1e-3),
            "agrees": evidence.start in best.sentences,
            "copied": reading.copied,
            "echoes": set(terms(reading.answer.text)) <= set(asked),
            "evidence coverage": index.coverage(
                asked, (t for i in evidence for t in index.terms[i])
            ),
            "unknown words": sum(stem not in index for stem in asked) / max(len(asked), 1),
            "unknown name": any(stem not in index for stem in self.question.names),
            "asked words": math.log(1 + len(asked)),
            "denies": negates(self.question.text) and not negates(around),
            "wants sentences": self.question.wants_sentences,
            "lacks figure": self.question.wants_figure and not any(map(str.isdigit, around)),
            "passages": math.log(len(index.passages)),
        }
