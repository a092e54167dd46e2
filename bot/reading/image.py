"""Pictures of pages: PNG, JPEG and TIFF. A TIFF may have many."""

import io
from collections.abc import Generator
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps

from bot.documents.boxes import Paged
from bot.errors import FileError
from bot.reading import scans
from bot.reading.limits import MAX_PIXELS, check_scans
from bot.reading.pdf import layout
from bot.reading.pdf.page import PICTURE, Page

A4_POINTS = 842  # a picture is taken to be as long as a sheet of A4
TOO_LARGE = f"It has over {MAX_PIXELS:,} pixels on a page. Save it smaller."


def read_pages(data: bytes, boxes: bool) -> Generator[float, None, Paged]:
    pages = [Page(fault=PICTURE) for _ in sizes(data)]
    yield from scans.recognize(pages, lambda index: (page(data, index), A4_POINTS), 0)
    if not any(each.recognized for each in pages):
        raise FileError("It is a picture in which no words were found.")
    return layout.written(pages, boxes)


def sizes(data: bytes) -> list[tuple[float, float]]:
    """Each page's width and height, when it is turned as its camera says."""
    found: list[tuple[float, float]] = []
    with _open(data) as picture:
        # The later frames of a PNG or a JPEG are an animation or previews.
        check_scans(count := picture.n_frames if picture.format == "TIFF" else 1)
        for index in range(count):
            _seek(picture, index)
            # Pillow turns a TIFF by itself.
            turned = picture.format != "TIFF" and _orientation(picture) in (5, 6, 7, 8)
            found.append(picture.size[::-1] if turned else picture.size)
    return found


def page(data: bytes, index: int) -> Image.Image:
    """Upright, in RGB, and on white where it is transparent."""
    with _open(data) as file:
        _seek(file, index)
        picture = ImageOps.exif_transpose(file)
    if picture.mode.startswith(("I", "F")):  # Pillow would clip these deep greys to 8 bits
        shades = np.asarray(picture, np.float32)
        picture = Image.fromarray((shades * (255 / max(shades.max(), 1))).astype(np.uint8))
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    return picture.convert("RGB")


def _open(data: bytes) -> Any:
    try:
        return Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF"])
    except Image.DecompressionBombError as error:
        raise FileError(TOO_LARGE) from error


def _seek(picture: Any, index: int) -> None:
    picture.seek(index)
    if picture.width * picture.height > MAX_PIXELS:
        raise FileError(TOO_LARGE)


def _orientation(picture: Any) -> int | None:
    return picture.getexif().get(ExifTags.Base.Orientation)
