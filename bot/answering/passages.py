"""Cut a document into passages along its blocks, and put each as a model should read it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.documents.names import names_of
from bot.documents.quotations import laid_out
from bot.english.terms import terms

WORDS = 82  # in a passage
SHOWN = 85  # with the sentences around it
CHARACTERS = 620  # the same for figures, formulas and scripts without spaces
LIST = 1.3  # times as much, for a list or a row that is then whole
LONGEST_LABEL = 100  # characters of a heading, or of a column's name, that are repeated
# How a header reads as a sentence. A bare "Date:" would be taken for any date asked about.
HEADERS = {
    "from": "This email message was sent and written by ",
    "to": "Its recipient is ",
    "subject": "The subject of this email is ",
    "date": "This email is dated, written and sent on ",
    "sent": "This email is dated, written and sent on ",
}


def passages(document: Document) -> list[range]:
    """Runs of sentences. None crosses a heading, and a block or a short list is kept whole."""
    sentences, owners = document.sentences, document.owners
    words = np.array([sentences.words(i) for i in range(len(sentences))])
    shares = np.maximum(words / WORDS, np.diff(sentences.spans).ravel() / CHARACTERS)
    ends = [0, *np.cumsum(shares).tolist()]

    def size(run: range) -> float:
        return ends[run.stop] - ends[run.start]

    found: list[range] = []
    entries = {block.entry for block in owners}
    for unit in _units(owners, size):
        last, block = found[-1] if found else range(0), owners[unit.start]
        is_next = last and last.stop == unit.start and block not in entries
        joins = is_next and _may_share(owners[last.stop - 1], block)
        # A question in the text goes with what follows it.
        asks, asked = (
            bool(run) and len(run) == 1 and sentences[run.start].endswith("?")
            for run in (unit, last)
        )
        if joins and size(last) + size(unit) <= (
            LIST if asked else 0 if asks and size(last) > 0.3 else 1
        ):
            found[-1] = range(last.start, unit.stop)
        else:
            found.append(unit)
    return found or [range(i, i + 1) for i in range(len(sentences))]


def widened(document: Document, passage: range, taken: set[int]) -> range:
    """A short passage with the prose around it that no other passage shows."""
    owners, sentences = document.owners, document.sentences
    start, stop = passage.start, passage.stop
    room = SHOWN - sentences.words(*passage)

    def fits(at: int, beside: int) -> bool:
        free = 0 <= at < len(owners) and at not in taken and owners[at].kind != "row"
        return free and _may_share(owners[at], owners[beside]) and sentences.words(at) <= room

    while fits(at := stop, stop - 1) or fits(at := start - 1, start):
        room -= sentences.words(at)
        start, stop = min(start, at), max(stop, at + 1)
    return range(start, stop)


def _may_share(one: Block, other: Block) -> bool:
    def family(block: Block) -> tuple:
        apart = block.kind if block.kind in ("header", "row", "title", "heading") else None
        return block.heading, block.furniture, block.copy, apart

    is_same_entry = (one.entry or one) is (other.entry or other) or not (one.entry or other.entry)
    return family(one) == family(other) and other.kind != "row" and is_same_entry


def _units(owners: list[Block], size: Callable[[range], float]) -> Iterator[range]:
    """Each list with its opening line, or else each block, or else each sentence: what fits."""
    runs = [(block, list(run)) for block, run in groupby(range(len(owners)), owners.__getitem__)]
    blocks = [(block, range(run[0], run[-1] + 1)) for block, run in runs]
    # These are put before each passage that stands under them.
    labels = {b.heading for b, _ in blocks} | {b.parent for b, _ in blocks if b.kind == "row"}
    at = 0
    while at < len(blocks):
        block, held = blocks[at]
        stop = at + 1
        while stop < len(blocks) and _belongs(blocks[stop][0], block):
            if size(range(held.start, blocks[stop - 1][1].stop)) > LIST:
                break
            stop += 1
        if size(whole := range(held.start, blocks[stop - 1][1].stop)) <= LIST and stop > at + 1:
            yield whole
            at = stop
            continue
        at += 1
        if block.copy or (block in labels and block.kind != "title"):
            continue
        if size(held) <= (LIST if block.kind == "row" else 1):
            yield held
        else:
            yield from (range(i, i + 1) for i in held)


def _belongs(item: Block, first: Block) -> bool:
    """Whether an item is one of the list that `first` opens, or stands under it."""
    return (
        item.kind == "item"
        and item.parent is not None
        and (item.parent is first or _belongs(item.parent, first))
    )


def context(document: Document, passage: Sequence[int]) -> list[Block]:
    """What a passage stands under: its last headings, and its header or its list's opening."""
    block = document.owners[passage[0]]
    return block.headings[-2:] + ([block.parent] if block.parent else [])


def subject_of(document: Document) -> str:
    """Its names as one, without saying anything twice."""
    kept: list[str] = []
    for name in reversed(names_of(document)):
        if not set(terms(name)) <= set(terms(" ".join(kept))):
            kept.append(name)
    return ", ".join(kept)


def labelled(document: Document, passage: Sequence[int], named: bool = False) -> Excerpt:
    """A passage behind what it stands under, and if `named` behind its text's names."""
    above = [document.words(b) for b in context(document, passage) if b.kind != "row"]
    labels: list[Excerpt | str] = [
        each[max(len(each.text) - LONGEST_LABEL, 0), len(each.text)] for each in above
    ]
    if named and (subject := document.keep(subject_of)):
        labels = [
            subject,
            *(each for each, b in zip(labels, above, strict=True) if b.text not in subject),
        ]
    parts = (part for label in labels for part in (label, ": "))
    return Excerpt.join([*parts, spelled_out(document, passage)])


def spelled_out(document: Document, passage: Sequence[int]) -> Excerpt:
    """As a reply would quote it, but with each header of a mail as a sentence."""
    parts: list[Excerpt | str] = []
    for block, run in groupby(passage, document.owners.__getitem__):
        label = block.label.text.lower() if block.kind == "header" and block.label else ""
        if opening := HEADERS.get(label):
            parts += ["\n", opening, document.words(block, labelled=False), "."]
        elif block.kind == "code":
            parts += ["\n", document.sentences.join(list(run))]
        else:
            parts += ["\n", laid_out(document, list(run))]
    return Excerpt.join(parts[1:])
