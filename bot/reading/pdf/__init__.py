"""PDF files. PDFium gives words and their places, and the rest is inferred from those.

page: words to phrases; margins: running heads; columns: reading order; tables and paragraphs:
boxes; headings: the outline.
"""

import threading

import pypdfium2

from bot.english.hyphens import Hyphens
from bot.errors import FileError
from bot.reading import markdown
from bot.reading.limits import LOCKED, MAX_PAGES, check_length
from bot.reading.pdf import columns, damage, headings, margins, paragraphs
from bot.reading.pdf.page import DAMAGED, PICTURE, Page, read_page

STAMP_WORDS = 20
_PDFIUM = threading.Lock()  # PDFium is not thread-safe


def read(data: bytes) -> str:
    pages = _load(data)
    blank = [i for i, page in enumerate(pages) if not page.phrases and not page.fault]
    for index in damage.lost(data, blank):
        pages[index].fault = DAMAGED
    _refuse_unreadable(pages)
    body = paragraphs.Body.of([phrase for page in pages for phrase in page.phrases])
    edges = margins.take(pages, body.size)
    regions = [columns.regions(page.phrases) for page in pages]
    body = body.with_leading(region for page in regions for region in page)
    boxes = [paragraphs.boxes(page, body) for page in regions]
    headings.mark(boxes, body)
    paragraphs.mend_page_breaks(boxes)
    hyphens = Hyphens(" ".join(phrase.text for page in pages for phrase in page.phrases))
    return markdown.pages(
        [
            *markdown.aside(map(markdown.paragraph, head)),
            *([markdown.not_read(f"page {number} {page.fault}")] if page.fault else []),
            *paragraphs.written(found, hyphens),
            *markdown.aside(map(markdown.paragraph, page.asides + foot)),
        ]
        for number, (page, found, (head, foot)) in enumerate(
            zip(pages, boxes, edges, strict=True), 1
        )
    )


def _load(data: bytes) -> list[Page]:
    pages = []
    length = 0
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            if len(pdf) > MAX_PAGES:
                raise FileError(f"It has more than {MAX_PAGES:,} pages. Split it.")
            if pdf.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
            for index in range(len(pdf)):
                pages.append(page := read_page(pdf, index))
                check_length(length := length + sum(len(phrase.text) for phrase in page.phrases))
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise FileError(LOCKED) from error
        raise
    return pages


def _refuse_unreadable(pages: list[Page]) -> None:
    """A scanner's stamp or typed page numbers must not pass for the whole file."""
    faults = {page.fault for page in pages if page.fault or page.phrases}
    if not faults or "" in faults:
        return
    words = {word for page in pages for phrase in page.phrases for word in phrase.text.split()}
    if sum(map(str.isalpha, words)) > STAMP_WORDS:
        return
    if PICTURE in faults:
        raise FileError("Its pages are scans, with no text to read. Run OCR on it first.")
    raise FileError(f"Every page {min(faults)}. Save or download it again, or run OCR on it.")
