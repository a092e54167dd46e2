"""What PDFium knows about one page: its words, form values, comments and pictures."""

import ctypes
import math
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from bot.reading import markdown
from bot.reading.pdf import pdfium, phrases
from bot.reading.pdf.phrases import Phrase, Word
from bot.reading.pdf.words import TextLayer

PICTURE, DAMAGED, GARBLED = "is a picture", "is damaged", "is in a font that names no letters"
CAPTION_WORDS = 12  # on a page that a picture fills, so few are a stamp or a caption
DRAWING_PARTS = 50
NO_LETTER = re.compile("[\x00-\x1f\x7f-\x9f\ufffd\uffff]")


@dataclass
class Page:
    phrases: list[Phrase] = field(default_factory=list)
    asides: list[Phrase] = field(default_factory=list)  # comments, and text that runs another way
    fault: str = ""  # why some of it was not read
    top: float = 0
    bottom: float = 0


def read_page(pdf: Any, index: int, boxes: bool) -> Page:
    try:
        with pdfium.LOCK, closing(pdf[index]) as source, closing(source.get_textpage()) as text:
            return _read(pdf, source, index + 1, TextLayer(source, index + 1, text).runs(boxes))
    except pypdfium2.PdfiumError:
        return Page(fault=DAMAGED)


def _read(pdf: Any, source: Any, number: int, by_turn: dict[complex, list[Phrase]]) -> Page:
    turn = max(by_turn, key=lambda turn: sum(len(r.text) for r in by_turn[turn]), default=1)
    page = Page(phrases.from_words(by_turn.pop(turn, [])))
    left, bottom, right, top = source.get_bbox()
    corners = complex(left, bottom), complex(right, top)
    page.top, page.bottom = sorted(-(corner * turn).imag for corner in corners)
    page.asides = [phrases.joined(phrases.from_words(other)) for other in by_turn.values()]
    _add_annotations(pdf, source, number, page)
    text = " ".join(phrase.text for phrase in page.phrases)
    if len(NO_LETTER.findall(text)) > max(10, len(text) / 4):
        return Page(fault=GARBLED)
    for phrase in page.phrases:
        phrase.text = markdown.line(NO_LETTER.sub(_unknown, phrase.text))
    page.phrases = [phrase for phrase in page.phrases if phrase.text]
    for aside in page.asides:
        aside.text = NO_LETTER.sub(" ", aside.text)
    if len(text.split()) <= CAPTION_WORDS and _is_picture(source, any(map(str.isalpha, text))):
        page.fault = PICTURE
    return page


def _unknown(found: re.Match[str]) -> str:
    """A nameless glyph inside a word leaves a mark. Elsewhere it is an ornament."""
    around = found.string[max(0, found.start() - 1) : found.end() + 1]
    return "\ufffd" if sum(map(str.isalnum, around)) == 2 else ""


def _add_annotations(pdf: Any, source: Any, number: int, page: Page) -> None:
    for index in range(raw.FPDFPage_GetAnnotCount(source)):
        annotation = raw.FPDFPage_GetAnnot(source, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        contents = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            pass
        elif kind == raw.FPDF_ANNOT_WIDGET and pdf.formenv:
            _place(_field_value(pdf.formenv, annotation), annotation, source, number, page)
        elif kind == raw.FPDF_ANNOT_FREETEXT:
            _place(contents, annotation, source, number, page)
        elif contents and kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            page.asides.append(Phrase(f"Comment: {contents}", 0, 0, 0, 10))
        raw.FPDFPage_CloseAnnot(annotation)


def _field_value(form: Any, annotation: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return markdown.line(bytes(buffer).decode("utf-16-le", "replace"))


def _place(text: str, annotation: Any, source: Any, number: int, page: Page) -> None:
    """Put what was typed into a box on the line of the nearest text beside it, its label."""
    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    top, bottom = sorted((-box.top, -box.bottom))
    beside = (phrase for phrase in page.phrases if top < phrase.base < bottom + 3)
    label = min(beside, key=lambda phrase: abs(box.left - phrase.right), default=None)
    base, size = (label.base, label.size) if label else (top + 10, 10)
    if text:
        edges = pdfium.as_shown(source, np.frombuffer(box, np.float32)[None])[0].tolist()
        words = [Word(word, number, edges) for word in text.split()]
        order = len(page.phrases)
        page.phrases.append(Phrase(text, box.left, box.right, base, size, order=order, words=words))


def _is_picture(source: Any, has_words: bool) -> bool:
    parts = list(source.get_objects())
    images = [part for part in parts if part.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not has_words:
        return bool(images) or len(parts) > DRAWING_PARTS
    boxes = (image.get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > math.prod(source.get_size()) / 2
