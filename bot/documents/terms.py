"""The words and terms of each sentence of a document, worked out once."""

from bot.documents.document import Document
from bot.english.terms import term, terms, words_of

LONGEST_LABEL = 5  # words
PROSE = ("paragraph", "item", "quote", "turn")  # the kinds of block that hold sentences


def unlabelled(document: Document, index: int) -> str:
    """A sentence without the number or the speaker's name that stands before its block."""
    block, text = document.owners[index], document.sentences[index]
    if block.label and opens_block(document, index):
        return text[len(block.label.text) + 1 :].lstrip()
    return text


def opens_block(document: Document, index: int) -> bool:
    return not index or document.owners[index - 1] is not document.owners[index]


def sentence_words(document: Document) -> list[list[str]]:
    return document.keep(_words)


def sentence_terms(document: Document) -> list[list[str]]:
    return document.keep(_terms)


def _words(document: Document) -> list[list[str]]:
    return [words_of(unlabelled(document, i)) for i in range(len(document.sentences))]


def _terms(document: Document) -> list[list[str]]:
    return [list(filter(None, map(term, words))) for words in sentence_words(document)]


def label_terms(document: Document, index: int) -> list[str]:
    """Of a short label before a value, or of the first of two cells."""
    block = document.owners[index]
    if block.kind == "row":
        return terms(block.lines[0].text) if document.table(block).is_pairs else []
    label, _, value = unlabelled(document, index).partition(": ")
    return terms(label) if value and len(label.split()) <= LONGEST_LABEL else []
