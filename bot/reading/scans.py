"""Pages that are pictures get their words by OCR, which is imported only for them."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bot.reading.limits import check_scans
from bot.reading.pdf.page import GARBLED, PICTURE, Page
from bot.reading.pdf.paragraphs import BodyStyle

PIXELS = 5_000_000  # of a page that is read: A4 at 230 dpi
FULL_PAGE = 40  # words
SAME_SIZE = 1.15  # sizes that are measured from ink differ so much by chance


def recognize(
    pages: list[Page], draw: Callable[[int], tuple[Any, float]], done: float
) -> Iterator[float]:
    """Yields the share that is done, from `done` on.

    `draw` gives the picture of a page by its index, and the points of its longer side.
    """
    scans = [index for index, page in enumerate(pages) if page.fault in (PICTURE, GARBLED)]
    if not scans:
        return
    check_scans(len(scans))
    from bot.reading import ocr

    for count, index in enumerate(scans):
        yield done + (1 - done) * count / len(scans)
        picture, points = draw(index)
        scan, typed = ocr.read_page(picture, index + 1, points), pages[index]
        # A few words in a cover's photograph do not make it a scan.
        if _words(scan) > 2 * _words(typed):
            scan.asides += typed.phrases + typed.asides  # such as a scanner's stamp
            scan.recognized, pages[index] = True, scan
    _even_sizes(pages)
    _fit_large_print(pages)
    _even_sizes(pages)


def _words(page: Page) -> int:
    return sum(len(phrase.text.split()) for phrase in page.phrases)


def _fit_large_print(pages: list[Page]) -> None:
    """A page of text that was photographed from closer than the others is not all headings."""
    usual = BodyStyle.of([phrase for page in pages for phrase in page.phrases]).size
    for page in pages:
        full = page.recognized and _words(page) > FULL_PAGE
        if full and (zoom := BodyStyle.of(page.phrases).size / usual) > SAME_SIZE:
            for phrase in page.phrases:
                phrase.left, phrase.right = phrase.left / zoom, phrase.right / zoom
                phrase.base, phrase.size = phrase.base / zoom, round(phrase.size / zoom, 1)
            page.top, page.bottom = page.top / zoom, page.bottom / zoom


def _even_sizes(pages: list[Page]) -> None:
    """Each measured size becomes the nearest of a few common ones."""
    weights: Counter[float] = Counter()
    for phrase in (phrase for page in pages for phrase in page.phrases):
        weights[phrase.size] += len(phrase.text)
    common: list[float] = []
    for size, _ in weights.most_common():
        if all(_ratio(size, other) > SAME_SIZE for other in common):
            common.append(size)
    for phrase in (phrase for page in pages if page.recognized for phrase in page.phrases):
        phrase.size = min(common, key=partial(_ratio, phrase.size))


def _ratio(one: float, other: float) -> float:
    return max(one / other, other / one)
