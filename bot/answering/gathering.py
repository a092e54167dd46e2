"""Questions that want every place where something is said."""

from bot.answering.index import index_of
from bot.answering.question import Question
from bot.documents.document import Document
from bot.documents.terms import terms, word_set, words_of

FRAMING = frozenset(
    terms(
        "list show find give every mention reference instance occurrence place time word term text document"
    )
)
# The ways in which minutes say that something was settled.
DECIDING = frozenset(terms("decide decision agree resolve approve adopt"))
EVERY = word_set("every all each everywhere")
MENTIONS = frozenset(terms("mention reference instance occurrence"))


def gathered(document: Document, question: Question) -> list[int] | None:
    """The sentences to quote. None if the question does not gather."""
    index, asked, words = index_of(document), set(question.terms), set(words_of(question.text))
    if (
        words & EVERY
        and (asked & MENTIONS or "everywhere" in words)
        and (wanted := asked - FRAMING - set(terms("everywhere")))
    ):
        return [i for i, held in enumerate(index.terms) if wanted.issubset(held)]
    if not (asked & DECIDING and asked <= DECIDING | set(terms("made taken meeting list"))) or (
        "what" not in words and "list" not in words and len(words) > 1
    ):
        return None

    def is_named(i: int) -> bool:
        heading = document.owners[i].heading
        return (
            bool(heading)
            and heading.kind == "heading"
            and not DECIDING.isdisjoint(terms(heading.text))
        )

    body = [
        i for i, block in enumerate(document.owners) if not block.is_heading and not block.furniture
    ]
    return (
        list(filter(is_named, body))
        or [i for i in body if not DECIDING.isdisjoint(index.terms[i])]
        or None
    )
