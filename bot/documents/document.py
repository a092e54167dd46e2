"""A user's text, with what has been worked out about it, so that nothing is worked out twice."""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np
import regex

from bot.documents.blocks import Block
from bot.documents.boxes import Boxes
from bot.documents.excerpt import Excerpt, Span
from bot.documents.marks import NOTE
from bot.documents.parsing import parse
from bot.documents.parsing.rows import join_pages
from bot.documents.sentences import Sentences
from bot.documents.table import Table, find_tables
from bot.documents.wording import wording
from bot.errors import TextError

T = TypeVar("T")
FEW_WORDS = 15
MOST_NOTES = 5
VISIBLE = regex.compile(r"[^\s\p{C}\ufffd▁]")  # all else encodes to nothing


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """Made by `Bot.document`. It can be shared between threads, conversations and bots."""

    text: str
    name: str | None = None
    boxes: Boxes | None = None  # of a PDF or a picture
    _kept: dict[Callable, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            kind = type(self.text).__name__
            raise TextError(f"The text must be a str, not {kind}. Use read(path).")
        if not VISIBLE.search(self.text):
            raise TextError("The text is empty. Give it something to read.")

    def keep(self, work: "Callable[[Document], T]") -> T:
        """The result of `work(self)`, which is done only once."""
        if work not in self._kept:
            self._kept[work] = work(self)
        return self._kept[work]

    @cached_property
    def notes(self) -> list[str]:
        """What the file's reader could not read."""
        gaps = [_as_note(block.text) for block in self.blocks if block.kind == "gap"]
        if len(gaps) > MOST_NOTES:
            gaps[MOST_NOTES - 1 :] = [f"Not read: {len(gaps) - MOST_NOTES + 1} more parts."]
        return gaps

    @cached_property
    def blocks(self) -> list[Block]:
        blocks = parse(self.text)
        join_pages(self.text, blocks)
        return blocks

    @cached_property
    def tables(self) -> list[Table]:
        return list(dict.fromkeys(self._table_of.values()))

    @cached_property
    def title(self) -> Block | None:
        """Its own, or a mail's subject."""
        titles = [block for block in self.blocks[:100] if block.kind == "title"]
        headers = (block for block in self.blocks[:10] if block.kind == "header")
        titles += [b for b in headers if b.label and b.label.text.lower() == "subject"]
        return titles[0] if titles else None

    @cached_property
    def sentences(self) -> Sentences:
        """Of all the blocks, as plain prose."""
        return Sentences(self._wording[0])

    @cached_property
    def owners(self) -> list[Block]:
        """The block of each sentence."""
        starts = [start for start, _ in self.sentences.spans]
        return [self.blocks[i] for i in np.searchsorted(self._wording[1], starts, "right") - 1]

    def words(self, block: Block, labelled: bool = True) -> Excerpt:
        """A block as plain prose, with or without its number, speaker or header's name."""
        (prose, starts), at = self._wording, self._numbers[block]
        words = prose[int(starts[at]), int(starts[at + 1]) - 1]
        if block.label and not labelled:
            colon = "" if block.kind == "item" else ":"
            words = words[len(block.label.text + colon), len(words.text)]
        return words.strip()

    def speaker(self, turn: Block) -> Excerpt:
        """What stands before a block's words, such as "Ana: "."""
        words = self.words(turn)
        return words[0, len(words.text) - len(self.words(turn, labelled=False).text)]

    def table(self, row: Block) -> Table:
        """The one that a row, a header or a total belongs to."""
        return self._table_of[row]

    def extent(self, sentences: range) -> Span:
        """The stretch of the user's text that a run of sentences came from."""
        spans = self.sentences.spans
        words = self.sentences.text[spans[sentences[0]][0], spans[sentences[-1]][1]]
        return words.extent() or (0, 0)

    def sentences_at(self, span: Span) -> range:
        """Those that a stretch of the user's text touches, or the last before it."""
        places, indexes = self._sentence_places
        found = np.searchsorted(places, (span[0], span[1] - 1), "right") - 1
        first, last = indexes[np.maximum(found, 0)].tolist()
        return range(first, max(first, last) + 1)

    def page(self, offset: int) -> int | None:
        """Counted from 1. None in a text without pages."""
        return bisect(self._pages, offset) + 1 if len(self._pages) > 1 else None

    def section(self, offset: int) -> str | None:
        """The heading that a place stands under."""
        at = bisect(self.blocks, offset, key=lambda block: block.lines[0].start)
        if at < len(self.blocks) and self.blocks[at].start == offset:  # on its label
            at += 1
        block = self.blocks[at - 1] if at else None
        heading = block if block is None or block.kind == "heading" else block.heading
        if heading and heading.kind == "heading":
            return self.words(heading).spelled(self.text)
        return None

    @cached_property
    def _sentence_places(self) -> tuple[np.ndarray, np.ndarray]:
        """Sorted. A running head comes after the paragraph that it interrupts."""
        starts = [start for start, _ in self.sentences.spans]
        origin = self.sentences.text.origin
        places = [origin[at] if origin[at] >= 0 else origin[at : at + 40].max() for at in starts]
        return np.sort(places), np.argsort(places, kind="stable")

    @cached_property
    def _table_of(self) -> dict[Block, Table]:
        return {row: table for table, rows in find_tables(self.text, self.blocks) for row in rows}

    @cached_property
    def _pages(self) -> list[int]:
        return list(accumulate(len(page) + 1 for page in self.text.split("\f")))

    @cached_property
    def _wording(self) -> tuple[Excerpt, np.ndarray]:
        return wording(self.text, self.blocks)

    @cached_property
    def _numbers(self) -> dict[Block, int]:
        return {block: number for number, block in enumerate(self.blocks)}


def _as_note(remark: str) -> str:
    words = remark.removeprefix(NOTE[1:])
    return words[:1].upper() + words[1:]
