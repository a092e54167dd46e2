"""Questions that want several places: every mention of something, or what was decided."""

from bot.answering.index import index_of
from bot.answering.question import Question
from bot.documents.document import Document
from bot.english.terms import terms, word_set, words_of

EVERY = word_set("every all each everywhere")
MENTIONS = frozenset(terms("mention reference instance occurrence everywhere"))
LISTING = frozenset(terms("list show find give every word text made taken meeting"))
# The ways in which minutes say that something was settled.
DECIDING = frozenset(terms("decide decision agree resolve approve adopt"))


def gathered(document: Document, question: Question) -> list[int]:
    """The sentences to quote. None, if the question does not gather."""
    asked, words = set(question.terms) - LISTING, set(words_of(question.text))
    if words & EVERY and asked & MENTIONS and (wanted := asked - MENTIONS):
        return [i for i, held in enumerate(index_of(document).terms) if wanted.issubset(held)]
    if asked and asked <= DECIDING and (len(words) == 1 or words & {"what", "list"}):
        return _decisions(document)
    return []


def _decisions(document: Document) -> list[int]:
    """Those under a heading that says so, or else each sentence that does."""
    headings = {b for b in document.blocks if b.kind == "heading" and DECIDING & set(terms(b.text))}
    body = [(i, b) for i, b in enumerate(document.owners) if not b.is_heading and not b.furniture]
    held = index_of(document).terms
    named = [i for i, block in body if block.heading in headings]
    return named or [i for i, _ in body if not DECIDING.isdisjoint(held[i])]
