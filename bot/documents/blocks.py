"""The parts of a document. Each knows where its words stand in the user's string."""

from dataclasses import dataclass, field
from typing import Literal

from bot.documents.lines import Line

Kind = Literal[
    "title",
    "heading",
    "paragraph",
    "item",  # of a list
    "row",  # of a table
    "code",
    "quote",
    "turn",  # of a speaker
    "header",  # of a mail
    "gap",  # a reader's mark for what it could not read
]


@dataclass(slots=True, eq=False)
class Block:
    kind: Kind
    lines: list[Line]  # its words, without the marks that gave it its kind. A row has its cells
    level: int = 0  # of a heading from 1, or of an item from 0
    label: Line | None = None  # an item's number, a turn's speaker or a header's name
    # Front matter, contents, running heads, references, signatures and the like. A summary leaves
    # it out, and a question still reaches it.
    furniture: bool = False
    # Furniture that repeats a mail which the text holds elsewhere. A question need not reach it.
    copy: bool = False
    speaker: Line | None = None  # the name of who said or wrote it, on every block of a turn
    turn: int = -1  # the turn or the mail that it is part of, from 0 in the order of time
    # What it means nothing without: a row's header, the item or line that opens an item's list, or
    # the item that names a paragraph.
    parent: "Block | None" = field(default=None, repr=False)
    # The heading that it stands under. A heading's is the one a level up.
    heading: "Block | None" = field(default=None, repr=False)

    @property
    def start(self) -> int:
        return (self.label or self.lines[0]).start

    @property
    def end(self) -> int:
        return self.lines[-1].end

    @property
    def text(self) -> str:
        """As it is typed, on one line."""
        return " ".join([line.text for line in self.lines])

    @property
    def is_heading(self) -> bool:
        return self.kind in ("title", "heading")

    @property
    def entry(self) -> "Block | None":
        """The item of a programme or a catalogue that this paragraph is a part of."""
        return self.parent if self.kind == "paragraph" else None

    @property
    def headings(self) -> "list[Block]":
        """All that it stands under, from the outermost."""
        return [*self.heading.headings, self.heading] if self.heading else []
