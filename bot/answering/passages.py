"""Cut a document into passages along its blocks, and put each as a model should read it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt

WORDS = 82  # in a passage
SHOWN = 85  # with the sentences around it
CHARACTERS = 620  # the same for figures, formulas and scripts without spaces
LIST = 1.3  # times as much, for a list or a row that is then whole
LONGEST_LABEL = 100  # characters of a heading, or of a column's name, that are repeated
# How a header reads as a sentence. A bare "Date:" would be taken for any date asked about.
HEADERS = {
    "from": "This e-mail was sent and written by ",
    "to": "Its recipient is ",
    "subject": "The subject of this e-mail is ",
    "date": "This e-mail was sent on ",
    "sent": "This e-mail was sent on ",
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
    for unit in _units(owners, size):
        last, block = found[-1] if found else range(0), owners[unit.start]
        joins = last and last.stop == unit.start and _may_share(owners[last.stop - 1], block)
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

    def fits(at: int) -> bool:
        free = 0 <= at < len(owners) and at not in taken and owners[at].kind != "row"
        return (
            free and _may_share(owners[at], owners[passage.start]) and sentences.words(at) <= room
        )

    while fits(at := stop) or fits(at := start - 1):
        room -= sentences.words(at)
        start, stop = min(start, at), max(stop, at + 1)
    return range(start, stop)


def _may_share(one: Block, other: Block) -> bool:
    def family(block: Block) -> tuple:
        apart = block.kind if block.kind in ("header", "row", "title", "heading") else None
        return block.heading, block.furniture, apart

    return family(one) == family(other) and other.kind != "row"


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
        while (
            stop < len(blocks)
            and size(range(held.start, blocks[stop - 1][1].stop)) <= LIST
            and _belongs(blocks[stop][0], block)
        ):
            stop += 1
        if size(whole := range(held.start, blocks[stop - 1][1].stop)) <= LIST and stop > at + 1:
            yield whole
            at = stop
            continue
        at += 1
        if block in labels and block.kind != "title":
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


def labelled(document: Document, passage: Sequence[int]) -> Excerpt:
    """A passage behind what it stands under."""
    above = [document.words(b) for b in context(document, passage) if b.kind != "row"]
    labels = [label[max(len(label.text) - LONGEST_LABEL, 0), len(label.text)] for label in above]
    return Excerpt.join(
        [*(part for label in labels for part in (label, ": ")), spelled_out(document, passage)]
    )


def spelled_out(document: Document, passage: Sequence[int]) -> Excerpt:
    """With each cell of a table beside its labels, and each header of a mail as a sentence."""
    parts: list[Excerpt | str] = []
    for block, run in groupby(passage, document.owners.__getitem__):
        words = document.sentences.join(list(run))
        if block.kind == "row":
            words = Excerpt.join(_row(document, block, words.extent() or (0, 0))).strip()
        elif (
            block.kind == "header"
            and block.label
            and (opening := HEADERS.get(block.label.text.lower()))
        ):
            words = Excerpt.join([opening, document.words(block, labelled=False), "."])
        parts += ["\n", words]
    return Excerpt.join(parts[1:])


def _row(document: Document, row: Block, within: tuple[int, int]) -> Iterator[Excerpt | str]:
    name, *cells = document.cells(row)
    columns = document.cells(row.parent) if row.parent else []
    spans = [cell.extent() or (0, 0) for cell in cells]
    shown = [at for at, (start, end) in enumerate(spans) if start < within[1] and within[0] < end]
    if not shown:
        yield name
    name = name[0, LONGEST_LABEL]
    for at in shown:
        if len(cells) > 1 and at + 1 < len(columns) and columns[at + 1].text and name.text:
            yield from (
                "The ",
                columns[at + 1][0, LONGEST_LABEL],
                " of ",
                name,
                " is ",
                cells[at],
                ". ",
            )
        else:
            yield from (
                (name, ": " * bool(name.text), cells[at], ". ")
                if at == shown[0]
                else (cells[at], ". ")
            )
