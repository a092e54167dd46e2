"""What PDFium knows about one page: its words, form values, comments and pictures."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from bot.reading import markdown
from bot.reading.pdf import phrases
from bot.reading.pdf.phrases import Phrase

PICTURE, DAMAGED, GARBLED = "is a picture", "is damaged", "is in a font that names no letters"
CAPTION_WORDS = 12  # on a page that a picture fills, so few are a stamp or a caption
DRAWING_PARTS = 50
# Parts of fonts' names. The short ones are TeX's.
BOLD = ("bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx", "ecbx", "ssbx", "cmb1")
MONO = (
    "mono",
    "courier",
    "consol",
    "menlo",
    "typewriter",
    "nimbusmon",
    "cmtt",
    "sftt",
    "ectt",
    "txtt",
    "sltt",
)
NO_LETTER = re.compile("[\x00-\x1f\x7f-\x9f\ufffd\uffff]")
# An old TeX font names no letters for its ligatures, which come as their places in the font.
TEX_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ", strict=True))
TEX_LIGATURE = re.compile("(?<=[a-z])[{0}]|[{0}](?=[a-z])".format("".join(TEX_LIGATURES)))
# PDFium writes a hyphen at a line's end as U+0002 or U+FFFE.
LETTERS = str.maketrans(
    dict.fromkeys("\x02\ufffe\xad\u2010", "-")
    | dict(zip("ﬀﬁﬂﬃﬄ", ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
)


@dataclass
class Page:
    phrases: list[Phrase] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)  # comments, and text that runs another way
    fault: str = ""  # why some of it was not read
    top: float = 0
    bottom: float = 0


class Font(NamedTuple):
    size: float
    bold: bool
    mono: bool
    turn: complex  # multiplying a point by it makes the text run from left to right


def read_page(pdf: Any, index: int) -> Page:
    try:
        with closing(pdf[index]) as source, closing(source.get_textpage()) as text:
            return _read(pdf, source, _Words(text))
    except pypdfium2.PdfiumError:
        return Page(fault=DAMAGED)


def _read(pdf: Any, source: Any, words: "_Words") -> Page:
    by_turn = words.by_turn()
    turn = max(by_turn, key=lambda turn: len(by_turn[turn]), default=1)
    page = Page(phrases.from_words(by_turn.pop(turn, [])))
    left, bottom, right, top = source.get_bbox()
    corners = complex(left, bottom), complex(right, top)
    page.top, page.bottom = sorted(-(corner * turn).imag for corner in corners)
    page.asides = [
        " ".join(s.text for s in phrases.from_words(other)) for other in by_turn.values()
    ]
    _add_annotations(pdf, source, page)
    text = " ".join(phrase.text for phrase in page.phrases)
    if len(NO_LETTER.findall(text)) > max(10, len(text) / 4):
        return Page(fault=GARBLED)
    for phrase in page.phrases:
        phrase.text = markdown.line(NO_LETTER.sub(_unknown, phrase.text))
    page.phrases = [phrase for phrase in page.phrases if phrase.text]
    page.asides = [NO_LETTER.sub(" ", text) for text in page.asides]
    if len(text.split()) <= CAPTION_WORDS and _is_picture(source, any(map(str.isalpha, text))):
        page.fault = PICTURE
    return page


def _unknown(found: re.Match[str]) -> str:
    """A nameless glyph inside a word leaves a mark. Elsewhere it is an ornament."""
    around = found.string[max(0, found.start() - 1) : found.end() + 1]
    return "\ufffd" if sum(map(str.isalnum, around)) == 2 else ""


class _Words:
    """A call into PDFium is slow, so a word is measured by its two ends where one font sets it."""

    def __init__(self, text: Any) -> None:
        self._text, self._whole = text.raw, text.get_text_range(errors="replace")
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        self._fonts: dict[bytes, Font] = {}

    def by_turn(self) -> dict[complex, list[Phrase]]:
        characters = TEX_LIGATURE.sub(lambda code: TEX_LIGATURES[code[0]], self._characters())
        found: dict[complex, list[Phrase]] = {}
        for word in re.finditer(r"[^\s\x02\ufffe]+[\x02\ufffe]?", characters):
            space = " "
            for start, end, font in self._runs(*word.span()):
                text, space = space + characters[start:end], ""
                if not (text.isascii() and text.isprintable()):
                    text = (
                        text.translate(LETTERS)
                        .encode("utf-16", "surrogatepass")
                        .decode("utf-16", "replace")
                    )
                found.setdefault(font.turn, []).append(self._phrase(text, start, end - 1, font))
        return found

    def _characters(self) -> str:
        """One for each index. Asking for each takes 25 times as long as for the whole page's text.

        But that may leave some out, and it has U+FFFE for a nameless glyph as for a hyphen.
        """
        count = raw.FPDFText_CountChars(self._text)
        known = self._whole if len(self._whole) == count else "\ufffe" * count
        return "".join([c if c != "\ufffe" else self._character(i) for i, c in enumerate(known)])

    def _character(self, index: int) -> str:
        code = raw.FPDFText_GetUnicode(self._text, index)
        return chr(code) if code < 0x110000 else "\ufffd"

    def _owner(self, index: int) -> bytes:
        """The address of the text object that draws a character."""
        return bytes(raw.FPDFText_GetTextObject(self._text, index))

    def _runs(self, start: int, end: int) -> Iterator[tuple[int, int, Font]]:
        font = self._font(start, owner := self._owner(start))
        if end - start > 1 and owner != self._owner(end - 1):
            for index in range(start + 1, end):
                if (other := self._font(index, self._owner(index))) != font or self._leaps(
                    index, font
                ):
                    yield start, index, font
                    start, font = index, other
        yield start, end, font

    def _leaps(self, index: int, font: Font) -> bool:
        return abs(self._origin(index) - self._origin(index - 1)) > 2 * font.size

    def _font(self, index: int, owner: bytes) -> Font:
        if owner not in self._fonts:
            raw.FPDFText_GetMatrix(self._text, index, matrix := raw.FS_MATRIX())
            buffer, flags = ctypes.create_string_buffer(256), ctypes.c_int()
            raw.FPDFText_GetFontInfo(self._text, index, buffer, len(buffer), flags)
            name = buffer.value.decode("latin-1").rpartition("+")[2].lower()
            size = raw.FPDFText_GetFontSize(self._text, index)
            quarter = round(math.atan2(size * matrix.b, size * matrix.a) / (math.pi / 2))
            self._fonts[owner] = Font(
                size=max(round(abs(size) * math.hypot(matrix.c, matrix.d), 1), 1),
                bold=any(map(name.replace("-medium", "").__contains__, BOLD)),
                mono=any(map(name.replace("monotype", "").__contains__, MONO)),
                turn=(1, -1j, -1, 1j)[quarter % 4],
            )
        return self._fonts[owner]

    def _origin(self, index: int) -> complex:
        raw.FPDFText_GetCharOrigin(self._text, index, self._x, self._y)
        return complex(self._x.value, self._y.value)

    def _phrase(self, text: str, first: int, last: int, font: Font) -> Phrase:
        start = self._origin(first) * font.turn
        raw.FPDFText_GetLooseCharBox(self._text, last, box := self._box)
        corner = (
            complex(box.left, box.bottom) if font.turn in (-1, 1j) else complex(box.right, box.top)
        )
        right = max((corner * font.turn).real, start.real)
        return Phrase(
            text, start.real, right, round(-start.imag, 1), font.size, font.bold, font.mono
        )


def _add_annotations(pdf: Any, source: Any, page: Page) -> None:
    for index in range(raw.FPDFPage_GetAnnotCount(source)):
        annotation = raw.FPDFPage_GetAnnot(source, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        contents = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            pass
        elif kind == raw.FPDF_ANNOT_WIDGET and pdf.formenv:
            _place(_field_value(pdf.formenv, annotation), annotation, page)
        elif kind == raw.FPDF_ANNOT_FREETEXT:
            _place(contents, annotation, page)
        elif contents and kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            page.asides.append(f"Comment: {contents}")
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


def _place(text: str, annotation: Any, page: Page) -> None:
    """Put what was typed into a box on the line of the nearest text beside it, its label."""
    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    top, bottom = sorted((-box.top, -box.bottom))
    beside = (phrase for phrase in page.phrases if top < phrase.base < bottom + 3)
    label = min(beside, key=lambda phrase: abs(box.left - phrase.right), default=None)
    base, size = (label.base, label.size) if label else (top + 10, 10)
    if text:
        page.phrases.append(Phrase(text, box.left, box.right, base, size, order=len(page.phrases)))


def _is_picture(source: Any, has_words: bool) -> bool:
    parts = list(source.get_objects())
    images = [part for part in parts if part.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not has_words:
        return bool(images) or len(parts) > DRAWING_PARTS
    boxes = (image.get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > math.prod(source.get_size()) / 2
