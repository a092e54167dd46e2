"""PDF files. PDFium gives words and their places, and `layout` infers the rest from those."""

import math
from collections.abc import Generator
from functools import partial
from typing import Any

from bot.documents.boxes import Paged
from bot.errors import FileError
from bot.reading import scans
from bot.reading.limits import check_length
from bot.reading.pdf import damage, layout, pdfium
from bot.reading.pdf.page import DAMAGED, GARBLED, PICTURE, Page, read_page

STAMP_WORDS = 20


def read_pages(data: bytes, boxes: bool) -> Generator[float, None, Paged]:
    pages: list[Page] = []
    length, done, scanned = 0, 0.0, False
    with pdfium.opened(data) as (pdf, count):
        for index in range(count):
            pages.append(page := read_page(pdf, index, boxes))
            check_length(length := length + sum(len(phrase.text) for phrase in page.phrases))
            scanned |= bool(page.fault)
            done = done if scanned else index / count  # a scan's work is still to come
            yield done
        yield from scans.recognize(pages, partial(_draw, pdf, pages), done)
    blank = [i for i, page in enumerate(pages) if not page.phrases and not page.fault]
    for index in damage.lost(data, blank):
        pages[index].fault = DAMAGED
    _refuse_unreadable(pages)
    return layout.written(pages, boxes)


def _draw(pdf: Any, pages: list[Page], index: int) -> tuple[Any, float]:
    width, height = pdfium.size(pdf, index)
    scale = math.sqrt(scans.PIXELS / (width * height))
    return pdfium.drawn(pdf, index, scale, pages[index].fault == GARBLED), max(width, height)


def _refuse_unreadable(pages: list[Page]) -> None:
    """A scanner's stamp or typed page numbers must not pass for the whole file."""
    faults = {page.fault for page in pages if page.fault or page.phrases}
    if not faults or "" in faults:
        return
    words = {word for page in pages for phrase in page.phrases for word in phrase.text.split()}
    if sum(map(str.isalpha, words)) > STAMP_WORDS:
        return
    if PICTURE in faults:
        raise FileError("Its pages are pictures, in which no words were found.")
    raise FileError(f"Every page {min(faults)}. Save or download it again.")
