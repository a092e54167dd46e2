"""What was added to a page: a form's values, typed text, strokes through words, and comments."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from pypdfium2 import raw

from bot.reading import markdown
from bot.reading.pdf.forms import Field, field_at
from bot.reading.pdf.phrases import Rect


def read(page: Any, turn: complex) -> tuple[list[Field], list[Rect], list[str]]:
    fields: list[Field] = []
    strokes: list[Rect] = []
    comments: list[str] = []
    for annotation in _shown(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            continue
        text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if kind == raw.FPDF_ANNOT_WIDGET and page.formenv:
            text = _value(page.formenv, annotation)
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            strokes += _strokes(annotation, turn)
        if text and kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
            raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
            corners = complex(box.left, box.top), complex(box.right, box.bottom)
            fields.append(field_at(page, corners, turn, text))
        elif text:
            comments.append(text)
    return fields, strokes, comments


def _shown(page: Any) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            yield annotation
        raw.FPDFPage_CloseAnnot(annotation)


def _value(form: Any, annotation: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return markdown.tick(raw.FPDFAnnot_IsChecked(form, annotation))
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _strokes(annotation: Any, turn: complex) -> Iterator[Rect]:
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
        x, y = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        box = Rect.upright(complex(min(x), min(y)), complex(max(x), max(y)), turn)
        middle = (box.top + box.bottom) / 2
        yield box._replace(top=middle, bottom=middle)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return markdown.line(bytes(buffer).decode("utf-16-le", "replace"))
