"""Opening a PDF and drawing its pages. PDFium is not thread-safe, so each use holds `LOCK`."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from bot.errors import FileError
from bot.reading.limits import DRM, LOCKED, MAX_PAGES

LOCK = threading.RLock()  # the collector may close a forgotten reading under it
REFUSALS = {raw.FPDF_ERR_PASSWORD: LOCKED, raw.FPDF_ERR_SECURITY: DRM}


@contextmanager
def opened(data: bytes) -> Iterator[tuple[Any, int]]:
    """The file and its number of pages. The lock is free while it is open."""
    try:
        with LOCK:
            pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in REFUSALS:
            raise FileError(REFUSALS[error.err_code]) from error
        raise
    try:
        with LOCK:
            if (count := len(pdf)) > MAX_PAGES:
                raise FileError(f"It has more than {MAX_PAGES:,} pages. Split it.")
            if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
        yield pdf, count
    finally:
        with LOCK:
            pdf.close()


def size(pdf: Any, index: int) -> tuple[float, float]:
    """In points, as a viewer shows the page. A lost page has the size of a letter."""
    try:
        with LOCK:
            return pdf.get_page_size(index)
    except pypdfium2.PdfiumError:
        return 612, 792


def drawn(pdf: Any, index: int, scale: float, typed: bool = True) -> Any:
    """A page as a Pillow image, at so many pixels to the point, with or without its text layer."""
    with LOCK, closing(pdf[index]) as page:
        if not typed:
            for part in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
                raw.FPDFPageObj_SetIsActive(part, False)
        with closing(page.render(scale)) as bitmap:
            return bitmap.to_pil().convert("RGB")


def as_shown(page: Any, boxes: np.ndarray) -> np.ndarray:
    """From a page's own coordinates [n, 4] to edges as shares of the page that a viewer shows."""
    left, bottom, right, top = page.get_bbox()
    x = (boxes[:, 0::2] - left) / max(right - left, 1)
    y = (top - boxes[:, 1::2]) / max(top - bottom, 1)
    for _ in range(page.get_rotation() // 90):
        x, y = 1 - y, x
    return np.stack([x.min(1), y.min(1), x.max(1), y.max(1)], 1).clip(0, 1)
