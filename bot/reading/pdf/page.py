"""What PDFium knows about one page: its words, form values, comments and pictures."""

import math
import re
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
from pypdfium2 import raw

from bot.reading import markdown
from bot.reading.pdf import annotations, drawings, forms, pdfium, phrases
from bot.reading.pdf.phrases import Phrase, Rect
from bot.reading.pdf.words import QUARTERS, TextLayer

PICTURE, DAMAGED, GARBLED = "is a picture", "is damaged", "is in a font that names no letters"
CAPTION_WORDS = 12  # on a page that a picture fills, so few are a stamp or a caption
STAMP_MARGIN = 0.1  # of its height. Any number of words there are a stamp too
DRAWING_PARTS = 50
NO_LETTER = re.compile("[\x00-\x1f\x7f-\x9f\ufffd\uffff]")


@dataclass
class Page:
    phrases: list[Phrase] = field(default_factory=list)
    asides: list[Phrase] = field(default_factory=list)  # comments, and text that runs another way
    fault: str = ""  # why some of it was not read
    recognized: bool = False  # by OCR
    top: float = 0
    bottom: float = 0


def read_page(pdf: Any, index: int, boxes: bool) -> Page:
    try:
        with pdfium.LOCK, closing(pdf[index]) as source, closing(source.get_textpage()) as text:
            return _read(source, index + 1, TextLayer(source, index + 1, text), boxes)
    except pypdfium2.PdfiumError:
        return Page(fault=DAMAGED)


def _read(source: Any, number: int, layer: TextLayer, boxes: bool) -> Page:
    by_turn = layer.runs(boxes)
    turn = max(QUARTERS, key=lambda turn: sum(len(run.text) for run in by_turn.get(turn, ())))
    runs = by_turn.pop(turn, [])
    text = "".join(run.text for run in runs)
    if len(NO_LETTER.findall(text)) > max(10, len(text) / 4):
        return Page(fault=GARBLED)
    left, bottom, right, top = source.get_bbox()
    sheet = Rect.upright(complex(left, bottom), complex(right, top), turn)
    page = Page(top=sheet.top, bottom=sheet.bottom)
    if _is_picture(source, runs, sheet):
        page.fault = PICTURE
    fields, strokes, comments = annotations.read(source, turn)
    shapes = drawings.shapes(source, turn) if runs else []
    if not any(each.text in (markdown.UNTICKED, markdown.TICKED) for each in fields):
        fields += drawings.tick_boxes(source, turn, shapes, runs)
    strokes = drawings.through_text(strokes + shapes, runs)
    if fields or strokes:
        runs = layer.runs(boxes, singly=True).get(turn, [])
        drawings.strike(runs, strokes)
        runs = forms.filled(runs, fields, number)
    page.phrases = _cleaned(phrases.from_words(runs))
    others = [phrases.joined(phrases.from_words(other)) for other in by_turn.values()]
    page.asides = _cleaned(others + [Phrase(f"Comment: {each}", 0, 0, 0, 1) for each in comments])
    return page


def _cleaned(found: list[Phrase]) -> list[Phrase]:
    for phrase in found:
        if NO_LETTER.search(phrase.text):
            phrase.text = markdown.line(NO_LETTER.sub(_unknown, phrase.text))
    return [phrase for phrase in found if phrase.text]


def _unknown(found: re.Match[str]) -> str:
    """A nameless glyph inside a word leaves a mark. Elsewhere it is an ornament."""
    around = found.string[max(0, found.start() - 1) : found.end() + 1]
    return "\ufffd" if sum(map(str.isalnum, around)) == 2 else ""


def _is_picture(source: Any, runs: list[Phrase], sheet: Rect) -> bool:
    margin = STAMP_MARGIN * sheet.height
    top, bottom = sheet.top + margin, sheet.bottom - margin
    text = "".join([run.text for run in runs if top < run.base < bottom])
    if len(text.split(maxsplit=CAPTION_WORDS)) > CAPTION_WORDS:
        return False
    parts = list(source.get_objects())
    images = [part for part in parts if part.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not any(character.isalpha() for run in runs for character in run.text):
        drawn = sum(part.type != raw.FPDF_PAGEOBJ_TEXT for part in parts)
        return bool(images) or (drawn > DRAWING_PARTS and len(text.split()) < 3)
    area = sum(map(drawings.area, images))
    return area > math.prod(source.get_size()) / 2
