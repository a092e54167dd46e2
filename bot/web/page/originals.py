"""A visitor's file: its text, and for a PDF or a picture the pages that Original shows.

The service shares a document among all who bring its text. A file may hold more than its text, so
the file and its boxes are kept apart from the document, under a key that only its sender is given.
"""

import base64
from dataclasses import dataclass
from typing import Any

from bot.documents.boxes import Boxes
from bot.documents.excerpt import Excerpt
from bot.reading.files import read_document
from bot.web.store import Store
from bot.web.workers import Steps, reading

ORIGINALS_BYTES = 300_000_000  # of all visitors' files
LEAST_BYTES = 100_000  # that one counts for, which bounds their number


@dataclass(frozen=True, eq=False)
class Original:
    data: bytes
    name: str
    boxes: Boxes
    sizes: list[tuple[float, float]]  # of the pages

    def room(self) -> int:
        arrays = self.boxes.spans, self.boxes.pages, self.boxes.edges
        return max(len(self.data) + sum(each.nbytes for each in arrays), LEAST_BYTES)

    def kept_in(self, store: "Store[Original]") -> dict[str, Any]:
        """What the browser needs to ask for its pages."""
        return {"key": store.put(self), "sizes": self.sizes}

    def page(self, number: int, width: int) -> dict[str, Any]:
        """Its picture, and for each word on it the span in the text and then the edges."""
        from bot.reading.pictures import page_picture

        picture = base64.b64encode(page_picture(self.data, self.name, number, width)).decode()
        on_page = self.boxes.pages == number
        spans, edges = self.boxes.spans[on_page], self.boxes.edges[on_page].astype(float).round(4)
        words = [span + box for span, box in zip(spans.tolist(), edges.tolist(), strict=True)]
        return {"picture": f"data:image/jpeg;base64,{picture}", "words": words}


def read_file(data: bytes, name: str) -> Steps[tuple[str, Original | None]]:
    document = yield from reading(read_document(data, name, boxes=True))
    text = Excerpt.of(document.text).text
    if not document.boxes:
        return text, None
    from bot.reading.pictures import page_sizes  # PDFium is loaded only for a file that needs it

    return text, Original(data, name, document.boxes, page_sizes(data, name))
