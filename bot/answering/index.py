"""Find the passages and sentences of a text that bear on a question."""

import logging
import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from bot.answering.lists import find_sections
from bot.documents.document import Document
from bot.documents.terms import terms

PASSAGE = 200  # pieces; most that the model was trained on had 100 to 250


def index_of(document: Document) -> "Index":
    return document.keep(Index)


class Index:
    def __init__(self, document: Document) -> None:
        import bm25s  # slow to import, and summaries do without

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets its own to DEBUG
        text, sentences, room = document.text, document.searchable, document.room * 3 // 4
        self.text, self.sentences = text, sentences  # the user's own string, and its cleaned form
        self.sections = list(find_sections(sentences.text.text))
        self.terms = [terms(sentences[i]) for i in range(len(sentences))]
        self._counts = Counter(term for each in self.terms for term in set(each))
        size = min(room, PASSAGE)
        whole = sentences.sizes.sum() <= min(room, 2 * PASSAGE)
        self.passages = list(sentences.runs(room if whole else size, overlap=size // 3))
        self._bm25 = bm25s.BM25()
        if len(self.passages) > 1 and self._counts:
            corpus = [
                [term for i in passage for term in self.terms[i]] for passage in self.passages
            ]
            self._bm25.index(corpus, show_progress=False)

    def __contains__(self, term: str) -> bool:
        return term in self._counts

    def search(self, asked: list[str], most: int) -> list[tuple[range, float]]:
        """The best passages, each with its score as a share of the best one's."""
        known = [term for term in asked if term in self]
        if len(self.passages) == 1 or not known:
            return [(passage, 1.0) for passage in self.passages[:most]]
        scores = self._bm25.get_scores(known)
        best = np.argsort(-scores, kind="stable")[:most]
        return [(self.passages[i], float(scores[i] / scores.max())) for i in best if scores[i] > 0]

    def paragraph_about(self, asked: list[str], least: float) -> str | None:
        """The paragraph with the best coverage of a question, if that is at least `least`."""
        count = len(self.sentences)
        starts = [i for i in range(count) if self.sentences.starts_line(i)]
        paragraphs = map(range, starts, [*starts[1:], count])
        best = max(paragraphs, key=lambda paragraph: self.coverage(asked, paragraph))
        return self.sentences.join(best).text if self.coverage(asked, best) >= least else None

    def coverage(self, asked: list[str], sentences: Iterable[int]) -> float:
        """The share of a question's terms that these sentences hold, rarer ones counting more."""
        held = {term for i in sentences for term in self.terms[i]}
        total = len(self.sentences) + 1
        weights = {t: math.log(1 + total / max(self._counts[t], 1)) for t in asked}
        return sum(w for t, w in weights.items() if t in held) / (sum(weights.values()) or 1)
