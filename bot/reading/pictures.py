"""The pages of a PDF or of a picture, as a viewer shows them."""

import io
from pathlib import Path
from typing import Any

from PIL import Image

from bot.errors import FileError
from bot.reading import image
from bot.reading.files import blaming
from bot.reading.kinds import format_of
from bot.reading.pdf import pdfium

MAX_WIDTH, MAX_HEIGHT = 3000, 6000  # pixels


def page_sizes(data: bytes, name: str) -> list[tuple[float, float]]:
    """Each page's width and height: points for a PDF, and pixels for a picture.

    A file of any other kind has none.
    """
    with blaming(name):
        kind = format_of(data, Path(name).suffix.lower())
        if kind == "pdf":
            with pdfium.opened(data) as (pdf, count):
                return [pdfium.size(pdf, index) for index in range(count)]
        return image.sizes(data) if kind == "image" else []


def page_picture(data: bytes, name: str, number: int, width: int) -> bytes:
    """A page, counted from 1, as a JPEG. It is narrower than `width` only to fit the limits."""
    with blaming(name):
        kind = format_of(data, Path(name).suffix.lower())
        if kind == "pdf":
            with pdfium.opened(data) as (pdf, count):
                _check_page(number, count)
                size = pdfium.size(pdf, number - 1)
                picture = pdfium.drawn(pdf, number - 1, _scale(size, width))
        else:
            _check_page(number, len(image.sizes(data)) if kind == "image" else 0)
            picture = image.page(data, number - 1)
            size = picture.size
        return _jpeg(picture, [max(round(side * _scale(size, width)), 1) for side in size])


def _check_page(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise FileError(f"It has no page {number} to show.")


def _scale(size: tuple[float, float], width: int) -> float:
    return min(max(width, 1) / size[0], MAX_WIDTH / size[0], MAX_HEIGHT / size[1])


def _jpeg(picture: Any, size: list[int]) -> bytes:
    if abs(picture.width - size[0]) > 1:  # else PDFium only rounded up
        picture = picture.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
    picture.crop((0, 0, *size)).save(out := io.BytesIO(), "JPEG", quality=85)
    return out.getvalue()
