"""Lines and shapes that say something of the words: a stroke through them, or a ticked box."""

import ctypes
from bisect import bisect
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
from pypdfium2 import PdfMatrix, raw

from bot.reading import markdown
from bot.reading.markdown import TICKED, UNTICKED
from bot.reading.pdf.forms import LABEL_REACH, Field, field_at
from bot.reading.pdf.phrases import Phrase, Rect

DEEPEST = 4  # groups of objects within groups
THIN, LEAST_BOX, MOST_BOX = 2.5, 6.5, 22  # points
ZOOM = 2  # pixels to the point, where a box is looked into
MOST_SIDE = 2000  # points of a page that is drawn for that


def shapes(page: Any, turn: complex) -> list[Rect]:
    """The bounds of the page's paths."""
    count = raw.FPDFPage_CountObjects(page)
    parts = map(partial(raw.FPDFPage_GetObject, page.raw), range(count))
    return [Rect.upright(one, other, turn) for one, other in _paths(parts, PdfMatrix(), DEEPEST)]


def _paths(parts: Iterator[Any], matrix: PdfMatrix, depth: int) -> Iterator[list[complex]]:
    bounds = [ctypes.c_float() for _ in range(4)]
    for part in parts:
        kind = raw.FPDFPageObj_GetType(part)
        if kind == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetBounds(part, *bounds):
            yield [complex(*matrix.on_point(x.value, y.value)) for x, y in (bounds[:2], bounds[2:])]
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth:
            raw.FPDFPageObj_GetMatrix(part, own := raw.FS_MATRIX())
            count = raw.FPDFFormObj_CountObjects(part)
            inner = map(partial(raw.FPDFFormObj_GetObject, part), range(count))
            yield from _paths(inner, PdfMatrix.from_raw(own).multiply(matrix), depth - 1)


def area(part: Any) -> float:
    """Of an object on its page, whatever the groups that it is in do to it."""
    left, bottom, right, top = part.get_bounds()
    size = (right - left) * (top - bottom)
    while part := part.container:
        matrix = part.get_matrix()
        size *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
    return size


class _Lines:
    """Words by their height on the page."""

    def __init__(self, words: list[Phrase]) -> None:
        self._words = sorted(words, key=lambda word: word.base)
        self._bases = [word.base for word in self._words]

    def at(self, shape: Rect) -> list[Phrase]:
        """Those whose small letters are level with the shape's middle half."""
        middle, reach = (shape.top + shape.bottom) / 2, shape.height / 4
        start, stop = (bisect(self._bases, middle + y) for y in (-reach, MOST_BOX))
        return [
            word
            for word in self._words[start:stop]
            if abs(word.base - 0.34 * word.size - middle) < 0.2 * word.size + reach
        ]


def through_text(found: list[Rect], runs: list[Phrase]) -> list[Rect]:
    """The strokes among the shapes that lie on text from end to end, as no rule or graph does."""
    lines = _Lines(runs)
    return [shape for shape in found if _is_thin(shape) and _lies_on(shape, lines.at(shape))]


def _is_thin(shape: Rect) -> bool:
    return shape.height < min(THIN, shape.width / 2)


def _lies_on(stroke: Rect, level: list[Phrase]) -> bool:
    def is_on_text(x: float) -> bool:
        return any(run.left - run.size / 2 < x < run.right + run.size / 2 for run in level)

    under = [run for run in level if run.overlap(stroke) > 0]
    is_worded = any(character.isalnum() for run in under for character in run.text)
    is_covered = sum(run.overlap(stroke) for run in under) > 0.6 * stroke.width
    return is_worded and is_covered and is_on_text(stroke.left) and is_on_text(stroke.right)


def strike(words: list[Phrase], strokes: list[Rect]) -> None:
    lines = _Lines(words)
    for stroke in strokes:
        for word in lines.at(stroke):
            if word.overlap(stroke) > 0.6 * word.width:
                word.text = markdown.struck(word.text)


def tick_boxes(page: Any, turn: complex, found: list[Rect], runs: list[Phrase]) -> list[Field]:
    """The boxes of a form that was printed to PDF. Only their ink tells which are ticked."""
    lines = _Lines(runs)
    boxes: list[Rect] = []
    for shape in sorted(filter(_is_square, found), key=lambda shape: -shape.width):
        level = (run for run in lines.at(shape) if any(map(str.isalpha, run.text)))
        labelled = any(-LABEL_REACH * run.size < run.overlap(shape) < 1 for run in level)
        if labelled and not any(_holds(box, shape) for box in boxes):
            boxes.append(shape)
    if len(boxes) < 2 or max(page.get_size()) > MOST_SIDE:
        return []
    with closing(page.render(ZOOM, grayscale=True, draw_annots=False, may_draw_forms=False)) as ink:
        picture = ink.to_numpy().copy()
    fields = [field_at(page, _corners(box, turn), turn, "") for box in boxes]
    fields = [field._replace(text=_state(picture, field.edges)) for field in fields]
    # Icons have ink in them too, but no empty box is of their size.
    widths = [round(box.width) for box in boxes]
    empty = {width for width, field in zip(widths, fields, strict=True) if field.text == UNTICKED}
    return [
        field
        for width, field in zip(widths, fields, strict=True)
        if field.text and empty & {width - 1, width, width + 1}
    ]


def _is_square(shape: Rect) -> bool:
    is_small = LEAST_BOX < shape.width < MOST_BOX
    return is_small and abs(shape.width - shape.height) < 0.15 * shape.width


def _holds(box: Rect, shape: Rect) -> bool:
    x, y = (shape.left + shape.right) / 2, (shape.top + shape.bottom) / 2
    return box.left < x < box.right and box.top < y < box.bottom


def _corners(box: Rect, turn: complex) -> tuple[complex, complex]:
    return complex(box.left, -box.top) / turn, complex(box.right, -box.bottom) / turn


def _state(picture: np.ndarray, edges: list[float]) -> str:
    """Nothing for a patch of colour, as a chart's legend has."""
    left, top, right, bottom = np.multiply(edges, picture.shape[1::-1] * 2)
    inset = 0.24 * (right - left)
    whole = picture[round(top) : round(bottom), round(left) : round(right)]
    rows = picture[round(top + inset) : round(bottom - inset)]
    inside = rows[:, round(left + inset) : round(right - inset)]
    if not inside.size:
        return ""
    if np.ptp(inside) > 90:
        return TICKED
    return UNTICKED if inside.min() > 200 and whole.min() < inside.min() - 40 else ""
