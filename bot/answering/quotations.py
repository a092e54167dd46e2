"""Which of a passage's sentences are quoted as an answer, and how they are laid out."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from bot.answering.findings import Finding
from bot.answering.index import index_of
from bot.answering.question import Question
from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.english.terms import terms, words_of

WORDS = 65  # in an answer of whole sentences
LONGEST_LIST = 250  # words
DECISIVE = 0.985  # a sentence with this much of the bearing stands alone


def whole_list(finding: Finding, question: Question) -> range | None:
    """The list that the best passage is part of, unless the question singles out an item."""
    best = finding.ranked[0]
    document, index = best.document, index_of(best.document)
    items = [i for i in best.core if document.owners[i].kind == "item"]
    if len(items) <= len(best.core) / 2 and not (items and document.owners[items[0]].parent):
        return None
    first = document.owners[items[0]]
    opening = first.parent or first.heading
    if question.wants_figure or question.is_closed or not opening:
        return None
    # Of a paragraph that opens a list, only the last sentence does.
    named = terms(document.words(opening).text.rpartition(". ")[2])
    by_name = index.coverage(question.terms, named)
    if any(index.coverage(question.terms, [*named, *index.terms[i]]) > by_name for i in best.core):
        return None

    if by_name < 0.5 and (finding.evidence.start not in items or question.wants_sentences):
        return None

    def belongs(at: int) -> bool:
        block = document.owners[at] if 0 <= at < len(document.owners) else None
        return bool(
            block
            and block.kind == "item"
            and block.level >= first.level
            and block.heading is first.heading
        )

    start = stop = items[0]
    while belongs(start - 1) and _words(document, range(start, items[0])) < LONGEST_LIST:
        start -= 1
    while belongs(stop) and _words(document, range(start, stop)) < 2 * LONGEST_LIST:
        stop += 1
    whole = not belongs(start - 1) and _words(document, range(start, stop)) <= LONGEST_LIST
    return range(start, stop) if whole and stop - start > 1 else None


def telling(finding: Finding, question: Question) -> range:
    """The run of sentences that bears most on the question, as many as there is room for."""
    document, among, bearing = (
        finding.ranked[0].document,
        finding.ranked[0].sentences,
        finding.bearing,
    )
    core = finding.ranked[0].core
    top = max(core, key=bearing.__getitem__)
    if document.owners[top].kind == "row":
        return among
    explains = question.wants_sentences and not question.is_closed
    alone = (
        bearing[top] >= DECISIVE
        and not explains
        and not document.sentences[top].endswith(("?", ":"))
    )
    runs = [
        range(start, stop)
        for start in range(among.start, top + 1)
        for stop in range(top + 1, among.stop + 1)
        if stop - start == 1 or (not alone and _words(document, range(start, stop)) <= WORDS)
    ]
    # What follows a sentence explains it more often than what comes before.
    return max(
        runs,
        key=lambda run: sum(bearing[i] + 0.02 + 0.03 * (i > top) + 0.5 * (i in core) for i in run),
    )


def laid_out(document: Document, sentences: Sequence[int]) -> Excerpt:
    """Items keep their marks, cells get their labels, and code keeps its lines."""
    parts: list[Excerpt | str] = []
    first = document.owners[sentences[0]]
    # A FAQ's Yes or No was said to its own question, which may differ from the user's.
    if (
        first.heading
        and first.heading.text.endswith("?")
        and {"yes", "no"} & set(words_of(document.sentences[sentences[0]])[:2])
    ):
        parts += ["\n", document.words(first.heading)]
    several = document.owners[sentences[-1]] is not first
    for block, run in groupby(sentences, document.owners.__getitem__):
        words = document.sentences.join(list(run))
        if block.kind == "row" and block.parent:
            words = Excerpt.join(_labelled_cells(document, block, block.parent))
        elif block.kind == "code":
            start, end = words.extent() or (0, 0)
            words = Excerpt.of(document.text[start:end])
            words = Excerpt(words.text, words.origin + start)
        parts += ["\n" + "- " * (several and block.kind == "item" and not block.label), words]
    return Excerpt.join(parts).strip()


def _labelled_cells(document: Document, row: Block, header: Block) -> Iterator[Excerpt | str]:
    gap = ""
    for name, cell in zip_longest(document.cells(header), document.cells(row)):
        if cell and cell.text:
            yield from (gap, name, ": ", cell) if name and name.text else (gap, cell)
            gap = "; "


def _words(document: Document, sentences: range) -> int:
    return document.sentences.words(*sentences)
