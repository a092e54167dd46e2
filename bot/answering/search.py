"""Rank the passages of some documents for a question, read the best, and weigh what came of it."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bot.answering.findings import Candidate, Finding, finding_signs, passage_signs
from bot.answering.index import index_of
from bot.answering.passages import labelled, spelled_out, widened
from bot.answering.question import Question
from bot.answering.ranker.scoring import Ranker
from bot.answering.span import Reading, read_span
from bot.answering.trust import Trust
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.english.terms import terms
from bot.generation.request import Request

CANDIDATES = 24  # that the ranker scores
FOLLOWING = 14  # for a follow-up, which it scores twice
FIRST, CLEAR = 10, 7.5  # it stops after so many, if one has this score
READ = 3  # of those, which the GRU reads together
# In the choice of candidates, beside 1 for the best match of the question's own words.
TOPIC, NEAR, NEARBY, EARLY = 0.5, 0.7, 0.25, 0.2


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
        evidence = document.sentences_at(reading.answer.extent() or ranked[0].span)
        for each in read:
            each.signs |= {"passage": each.score, "pull": reading.pull(each.span)}
            each.signs["span"] = (evidence.start in each.core) * (1 - reading.none) * reading.sure
        best = max(read, key=lambda each: self.trust.score("read passage", each.signs))
        ranked = [best, *(each for each in ranked if each is not best)]
        taken: dict[Document, set[int]] = defaultdict(set)
        for each in ranked[:READ]:
            each.sentences = widened(each.document, each.sentences, taken[each.document])
            taken[each.document].update(each.sentences)
        bearing = self._bearing(best, reading)
        signs = best.signs | finding_signs(self.question, ranked, reading, evidence, bearing)
        return Finding(ranked, reading, evidence, bearing, signs, self.trust)

    def rank(self, documents: Sequence[Document]) -> list[Candidate]:
        """The best first."""
        found = [each for document in documents for each in self._candidates(document)]
        most = FOLLOWING if self.question.topic else CANDIDATES
        found = sorted(found, key=lambda each: -each.score)[:most]
        if self.ranker:
            scores = self._judge(map(self._labelled, found[:FIRST]))
            if scores.max() < CLEAR and found[FIRST:]:
                scores = np.append(scores, self._judge(map(self._labelled, found[FIRST:])))
            found = found[: len(scores)]
            for each, score in zip(found, scores, strict=True):
                each.signs["ranker"] = score
        for each in found:
            each.signs |= passage_signs(self.question, each.document, each.number)
            each.score = self.trust.score("passage", each.signs)
        return sorted(found, key=lambda each: -each.score)

    def _said(self, document: Document) -> set[int]:
        """For "who else?", the sentences that gave the last answer."""
        place = self.question.place
        if not (self.question.elsewhere and place and place[0] is document):
            return set()
        return set(document.sentences_at(place[1]))

    def _unsaid(self, document: Document, sentences: range) -> list[int]:
        said = self._said(document)
        return [i for i in sentences if i not in said] or list(sentences)

    def _labelled(self, each: Candidate) -> Excerpt:
        return labelled(each.document, self._unsaid(each.document, each.core))

    def _judge(self, passages: Iterable[Excerpt]) -> np.ndarray:
        """A follow-up alone lacks its subject, and with the question before it is dragged back."""
        texts, wordings = (
            [each.text for each in passages],
            {self.question.whole, self.question.text},
        )
        return np.mean(
            [self.ranker.scores(each, texts) for each in wordings if self.ranker], axis=0
        )

    def _bearing(self, best: Candidate, reading: Reading) -> dict[int, float]:
        """How much each sentence of a passage bears on the question. Together they come to 1."""
        document, index, ones = (
            best.document,
            index_of(best.document),
            [range(i, i + 1) for i in best.sentences],
        )
        odds = np.array(
            [2 * index.coverage(self.question.terms, index.terms[i]) for i in best.sentences]
        )
        odds += 2 * np.array([reading.pull(document.extent(one)) for one in ones])
        if self.ranker and len(ones) > 1:
            odds = (odds + self._judge([labelled(document, one) for one in ones])) / 2
        odds -= 20 * np.isin(best.sentences, self._unsaid(document, best.sentences), invert=True)
        odds = np.exp(odds - odds.max())
        return dict(zip(best.sentences, (odds / odds.sum()).tolist(), strict=True))

    def _candidates(self, document: Document) -> Iterator[Candidate]:
        index, question, writer = index_of(document), self.question, self.request.writer
        words = index.scores(question.text, writer) + TOPIC * index.scores(question.topic, writer)
        words /= words.max() + 1e-9
        numbers = np.arange(len(words))
        near, early = np.zeros(len(words)), 1 / (1 + numbers / 4)
        if question.place and question.place[0] is document:
            sentence = document.sentences_at(question.place[1]).start
            last = bisect(index.passages, sentence, key=lambda each: each.start) - 1
            near = 0.5 ** np.abs(numbers - last)
        cheap = words + (NEAR if question.leans else NEARBY) * near + EARLY * early
        chosen = np.argsort(-cheap, kind="stable")[:CANDIDATES].tolist()
        chosen = [n for n in chosen if not set(index.passages[n]) <= self._said(document)] or chosen
        # Each document's words are weighed by its own counts. This makes them comparable.
        weight = 0.2 + max(index.coverage(terms(question.whole), index.held(n)) for n in chosen)
        for number in chosen:
            signs = {"words": words[number], "near": near[number], "early": early[number]}
            passage = index.passages[number]
            yield Candidate(document, number, passage, passage, signs, cheap[number] * weight)

    def _context(self, best: list[Candidate]) -> Excerpt:
        """As many as fit in a window, in the text's order."""
        writer = self.request.writer
        room = writer.room - len(writer.tokenizer.ids(self.question.text))
        for count in range(len(best), 0, -1):
            order = sorted(
                {i for each in best[:count] for i in self._unsaid(each.document, each.core)}
            )
            context = spelled_out(best[0].document, order)
            if len(writer.tokenizer.ids(context.text)) <= room:
                return context
        return writer.clipped(context, room)  # a row with very long labels
