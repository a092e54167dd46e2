"""Which of several texts a question is about."""

from collections import Counter
from collections.abc import Sequence

from bot.answering.index import Rarity, index_of
from bot.answering.question import Question
from bot.documents.document import Document
from bot.documents.names import names_of
from bot.english.terms import terms

SHORT_NAME = 3  # terms
MOST_SEARCHED = 25  # texts


def narrowed(documents: Sequence[Document], question: Question) -> list[Document]:
    """Those that it names by their name, title or date. Else those with most of its words."""
    if len(documents) == 1:
        return list(documents)
    named = _named(documents, question.text, question.names) or _named(
        documents, question.topic, []
    )
    documents, asked = named or documents, set(terms(question.whole))
    rarity = Rarity([index_of(each) for each in documents])
    held = {d: sum(rarity(stem) for stem in asked if stem in index_of(d)) for d in documents}
    return sorted(documents, key=lambda each: -held[each])[:MOST_SEARCHED]


def _named(documents: Sequence[Document], question: str, typed: list[str]) -> list[Document]:
    """By all of a name, by the first word of a short one, or by a word typed as a name."""
    asked, names = set(terms(question)), {each: each.keep(_names) for each in documents}
    counts = Counter(stem for each in documents for stem in {s for own in names[each] for s in own})

    def score(document: Document) -> float:
        found = {
            stem
            for own in names[document]
            if asked.issuperset(own)
            or not set(typed).isdisjoint(own)
            or (own[0] in asked and counts[own[0]] == 1 and len(own) <= SHORT_NAME)
            for stem in asked.intersection(own)
        }
        return sum(1 / counts[stem] for stem in found if counts[stem] < len(documents))

    scores = {each: score(each) for each in documents}
    best = max(scores.values())
    return [each for each in documents if scores[each] == best > 0]


def _names(document: Document) -> list[list[str]]:
    return list(filter(None, map(terms, names_of(document))))
