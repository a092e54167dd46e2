"""A page's text layer, in runs of words that one font sets side by side."""

import cmath
import ctypes
import functools
import math
import re
from collections.abc import Iterator
from itertools import groupby, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from bot.reading.pdf import pdfium
from bot.reading.pdf.phrases import GAP, SLANT, Phrase, Word

# In fonts' names. The short ones are TeX's, and ".B" is a journal's.
BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx|ecbx|ssbx|cmb1|\.bi?\b")
MONO = re.compile(r"(?i)mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|(cm|sf|ec|tx|sl)tt")
WINGDINGS = re.compile(r"(?i)wingdings(?![ -]?[23])")
# That font's boxes, by their places in it. Word moves those into the private range.
BOXES = str.maketrans("opqr\xa8x\xfd\xfe", "☐☐☐☐☐☒☒☒")
BOXES |= {0xF000 + code: box for code, box in BOXES.items()}
# An old TeX font names no letters for its ligatures, which come as their places in the font.
TEX_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ", strict=True))
TEX_LIGATURE = re.compile("[{}](?:(?<=[a-z].)|(?=[a-z]))".format("".join(TEX_LIGATURES)))
# PDFium writes a hyphen at a line's end as U+0002 or U+FFFE.
WORD = re.compile(r"_+|[^\s_\x02\ufffe]+[\x02\ufffe]?")  # a form's blank is a word of its own
LETTERS = str.maketrans(
    dict.fromkeys("\x02\ufffe\xad\u2010", "-")
    | dict(zip("ﬀﬁﬂﬃﬄ", ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
)
QUARTERS = (1, -1j, -1, 1j)  # the turns of text that is not slanted


class Font(NamedTuple):
    size: float
    bold: bool
    mono: bool
    face: str
    dingbats: bool
    turn: complex  # multiplying a point by it makes the text run from left to right


Piece = tuple[int, int, bytes]  # a span of the page's characters, and the object that draws it


class Measured(NamedTuple):
    """A page's pieces."""

    starts: tuple[int, ...]
    ends: tuple[int, ...]
    owners: tuple[bytes, ...]
    fonts: list[Font]
    corners: np.ndarray  # [pieces, 8]: two of its first character's box, and two of its last's
    lefts: np.ndarray
    rights: np.ndarray


class TextLayer:
    """A call into PDFium is slow, so a word is measured by its two ends where one font sets it."""

    def __init__(self, page: Any, number: int, text: Any) -> None:
        self._page, self._number, self._text = page, number, text.raw
        self._characters = self._indexed(text.get_text_range(errors="replace"))
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix, self._name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
        self._fonts: dict[bytes, Font] = {}

    def runs(self, boxes: bool, singly: bool = False) -> dict[complex, list[Phrase]]:
        """By the way that they run. With `boxes` a run has its words, and `singly` just one."""
        found: dict[complex, list[Phrase]] = {}
        if not (pieces := list(self._pieces())):
            return found
        starts, ends, owners, fonts, corners, lefts, rights = self._measured(pieces)
        gaps = (lefts[1:] - rights[:-1]) / np.array([font.size for font in fonts[1:]])
        other_owner = np.diff(np.frombuffer(b"".join(owners), np.uintp)) != 0
        apart = (gaps <= -1) | (gaps >= GAP) | other_owner | singly
        words = self._words(starts, ends, corners) if boxes else []
        for start, stop in pairwise([0, *(np.flatnonzero(apart) + 1).tolist(), len(starts)]):
            font, at = fonts[start], starts[start]
            spaced = start == 0 or ends[start - 1] < at or self._characters[at - 1] in "\x02\ufffe"
            text = " " * spaced + self._spelled(at, ends[stop - 1])
            if font.dingbats:
                text = text.translate(BOXES)
            origin = self._origin(at) * font.turn
            right, base = max(float(rights[stop - 1]), origin.real), round(-origin.imag, 1)
            run = Phrase(text, origin.real, right, base, *font[:4], words=words[start:stop])
            found.setdefault(font.turn, []).append(run)
        return found

    def _measured(self, pieces: list[Piece]) -> Measured:
        starts, ends, owners = zip(*pieces, strict=True)
        fonts = [self._fonts[owner] for owner in owners]
        first, last = self._boxes(starts), self._boxes([end - 1 for end in ends])
        if unsized := [at for at, font in enumerate(fonts) if font.size == 1]:
            # A font of bitmaps, as in old papers, tells its size only by its tall letters.
            tall = np.quantile(np.abs(first[unsized, 1] - first[unsized, 3]), 0.85)
            for at in unsized:
                fonts[at] = fonts[at]._replace(size=max(round(tall / 0.7), 1))
        turns = np.array([font.turn for font in fonts])[:, None]
        lefts, rights = _along(first, turns).min(1), _along(last, turns).max(1)
        # A table's one-digit cells may be drawn as one word, with its letters spaced out.
        lengths, sizes = np.subtract(ends, starts), np.array([font.size for font in fonts])
        if (spread := (lengths > 1) & (rights - lefts > (lengths + GAP) * sizes)).any():
            return self._measured(list(_letters_apart(pieces, spread)))
        return Measured(starts, ends, owners, fonts, np.hstack([first, last]), lefts, rights)

    def _indexed(self, whole: str) -> str:
        """One for each index. Asking for each takes 25 times as long as for the whole page's text.

        But that may leave some out, and it has U+FFFE for a nameless glyph as for a hyphen.
        """
        count = raw.FPDFText_CountChars(self._text)
        known = whole if len(whole) == count else "\ufffe" * count
        characters = re.sub("\ufffe", lambda unknown: self._character(unknown.start()), known)
        return TEX_LIGATURE.sub(lambda code: TEX_LIGATURES[code[0]], characters)

    def _character(self, index: int) -> str:
        code = raw.FPDFText_GetUnicode(self._text, index)
        return chr(code) if code < 0x110000 else "\ufffd"

    def _spelled(self, start: int, end: int) -> str:
        text = self._characters[start:end]
        if text.isascii() and text.isprintable():
            return text
        return text.translate(LETTERS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _pieces(self) -> Iterator[Piece]:
        """Each word, or each part of one that changes its font."""
        spans = [word.span() for word in WORD.finditer(self._characters)]
        for owner, group in groupby(spans, lambda span: self._owner(span[0])):
            *whole, (start, end) = group
            font = self._font(start, owner)
            yield from [(*span, owner) for span in whole]
            if end - start > 1 and owner != self._owner(end - 1):
                last = owner
                for index in range(start + 1, end):
                    if (other := self._owner(index)) != last:
                        if self._font(index, other) != font or self._leaps(index, font):
                            yield start, index, owner
                            start, owner, font = index, other, self._fonts[other]
                        last = other
            yield start, end, owner

    def _owner(self, index: int) -> bytes:
        return bytes(raw.FPDFText_GetTextObject(self._text, index))

    def _leaps(self, index: int, font: Font) -> bool:
        return abs(self._origin(index) - self._origin(index - 1)) > 2 * font.size

    def _font(self, index: int, owner: bytes) -> Font:
        if owner not in self._fonts:
            raw.FPDFText_GetMatrix(self._text, index, matrix := self._matrix)
            self._name.value = b""  # where a font has no name, the buffer is left as it was
            raw.FPDFText_GetFontInfo(self._text, index, self._name, len(self._name), None)
            size = raw.FPDFText_GetFontSize(self._text, index)
            self._fonts[owner] = _font(
                self._name.value, size, matrix.a, matrix.b, matrix.c, matrix.d
            )
        return self._fonts[owner]

    def _origin(self, index: int) -> complex:
        raw.FPDFText_GetCharOrigin(self._text, index, self._x, self._y)
        return complex(self._x.value, self._y.value)

    def _boxes(self, indexes: Any) -> np.ndarray:
        """[characters, 4]: two opposite corners."""
        boxes = (raw.FS_RECTF * len(indexes))()
        list(map(raw.FPDFText_GetLooseCharBox, repeat(self._text), indexes, boxes))
        return np.nan_to_num(np.frombuffer(boxes, np.float32).reshape(-1, 4))

    def _words(self, starts: Any, ends: Any, corners: np.ndarray) -> list[Word]:
        edges = pdfium.as_shown(self._page, corners).tolist()
        return list(map(Word, map(self._spelled, starts, ends), repeat(self._number), edges))


def _letters_apart(pieces: list[Piece], spread: np.ndarray) -> Iterator[Piece]:
    for (start, end, owner), apart in zip(pieces, spread, strict=True):
        for span in pairwise(range(start, end + 1) if apart else (start, end)):
            yield *span, owner


def _along(boxes: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """Where the corners of each box stand along its line."""
    return ((boxes[:, 0::2] + 1j * boxes[:, 1::2]) * turns).real


@functools.lru_cache(1000)
def _font(name: bytes, size: float, a: float, b: float, c: float, d: float) -> Font:
    """`a` to `d` are the matrix that it is drawn with."""
    face = name.decode("latin-1").rpartition("+")[2]
    degrees = math.degrees(math.atan2(size * b, size * a))
    quarter = round(degrees / 90)
    slanted = abs(degrees - 90 * quarter) > SLANT
    return Font(
        size=max(round(abs(size) * math.hypot(c, d), 1), 1),
        bold=bool(BOLD.search(face)),
        mono=bool(MONO.search(face)),
        face=face,
        dingbats=bool(WINGDINGS.search(face)),
        turn=cmath.rect(1, -math.radians(round(degrees))) if slanted else QUARTERS[quarter % 4],
    )
