"""A question that asks for a clause or a step by its number, and for nothing else."""

from bot.answering.question import Question
from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.english.terms import terms

PARTS = frozenset(terms("clause section step rule item point article paragraph chapter number"))
SAYING = frozenset(terms("say state read show mean"))


def numbered(document: Document, question: Question) -> range | None:
    """Its sentences. None unless just one block has that number."""
    asked = [stem for stem in question.terms if stem not in SAYING]
    if len(asked) != 2 or asked[0] not in PARTS or not asked[1][0].isdigit():
        return None

    def has_number(block: Block) -> bool:
        opening = terms((block.label or block.lines[0]).text)[:2]
        return opening[:1] == asked[1:] or opening == asked

    headings = [b for b in document.blocks if b.kind == "heading" and has_number(b)]
    found = headings or [
        b for b in document.blocks if b.kind == "item" and b.label and has_number(b)
    ]
    if len(found) != 1:
        return None
    held = [i for i, b in enumerate(document.owners) if found[0] in (b, b.parent, *b.headings)]
    return range(held[0], held[-1] + 1)
