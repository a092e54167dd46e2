"""Several documents, seen from outside as one string."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.reply import PULSE, Passage, Tokens

BETWEEN = "\n\n"


@dataclass(frozen=True)
class Texts:
    documents: tuple[Document, ...] = ()
    asked: tuple[Document, ...] = ()  # those that a message goes to first

    @classmethod
    def of(cls, document: Document) -> "Texts":
        return cls((document,), (document,))

    @property
    def others(self) -> tuple[Document, ...]:
        return tuple(each for each in self.documents if each not in self.asked)

    @cached_property
    def text(self) -> str:
        return BETWEEN.join(document.text for document in self.documents)

    @cached_property
    def starts(self) -> dict[Document, int]:
        """Where each stands in `text`."""
        sizes = (len(document.text) + len(BETWEEN) for document in self.documents)
        return dict(zip(self.documents, accumulate(sizes, initial=0), strict=False))

    def name_of(self, document: Document) -> str:
        return document.name or f"Text {self.documents.index(document) + 1}"

    def locate(self, offset: int) -> tuple[Document, int]:
        """The document that holds a place of `text`, and the place in that document."""
        document = next(d for d in reversed(self.documents) if self.starts[d] <= max(offset, 0))
        return document, offset - self.starts[document]

    def passage(self, document: Document, span: Span) -> Passage:
        start, end = (self.starts[document] + at for at in span)
        place = document.name, document.page(span[0]), document.section(span[0])
        return Passage(start, end, document.text[slice(*span)], *place)

    def notes(self, documents: Iterable[Document]) -> list[str]:
        """Each behind its file's name, where there are several."""
        return [
            f"{each.name}: {note}" if each.name and len(self.documents) > 1 else note
            for each in documents
            for note in each.notes
        ]

    def shifted(self, document: Document, tokens: Tokens) -> Tokens:
        """Tokens that point into one document, made to point into `text`."""
        by, known, moved = self.starts[document], None, np.empty(0)
        with closing(tokens):
            for token in tokens:
                if by and token is not PULSE:
                    if token.offsets is not known:  # a window's tokens share theirs
                        known, moved = (
                            token.offsets,
                            token.offsets + by * (token.offsets >= 0).astype(np.int32),
                        )
                    source = token.source and (token.source[0] + by, token.source[1] + by)
                    token = replace(token, offsets=moved, source=source)
                yield token
