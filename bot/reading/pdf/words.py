"""A page's text layer, in runs of words that one font sets side by side."""

import cmath
import ctypes
import functools
import math
import re
from collections.abc import Iterator
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from bot.reading.pdf import pdfium
from bot.reading.pdf.phrases import GAP, SLANT, Phrase, Word

# In fonts' names. The short ones are TeX's, and ".B" is a journal's.
BOLD_FONT = re.compile(r"(?i)bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx|ecbx|ssbx|cmb1|\.bi?\b")
MONO = re.compile(r"(?i)mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|(cm|sf|ec|tx|sl)tt")
WINGDINGS = re.compile(r"(?i)wingdings(?![ -]?[23])")
# That font's boxes, by their places in it. Word moves those into the private range.
BOXES = str.maketrans("opqr\xa8x\xfd\xfe", "☐☐☐☐☐☒☒☒")
BOXES |= {0xF000 + code: box for code, box in BOXES.items()}
# An old TeX font names no letters for its ligatures, which come as their places in the font.
TEX_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ", strict=True))
TEX_LIGATURE = re.compile("[{}](?:(?<=[a-z].)|(?=[a-z]))".format("".join(TEX_LIGATURES)))
# PDFium writes a hyphen at a line's end as U+0002 or U+FFFE.
PIECE = re.compile(r"_+|[^\s_\x02\ufffe]+[\x02\ufffe]?")  # a form's blank is a word of its own
SPELLED_OUT = str.maketrans(
    dict.fromkeys("\x02\ufffe\xad\u2010", "-")
    | dict(zip("ﬀﬁﬂﬃﬄ", ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
)
QUARTERS = (1, -1j, -1, 1j)  # the turns of text that is not slanted

# The two calls that are made for every word. With plain addresses, ctypes takes half the time.
_ON_CHARACTER = ctypes.c_void_p, ctypes.c_int
_OWNER: Any = ctypes.cast(
    raw.FPDFText_GetTextObject, ctypes.PYFUNCTYPE(ctypes.c_size_t, *_ON_CHARACTER)
)
_BOX: Any = ctypes.cast(
    raw.FPDFText_GetLooseCharBox, ctypes.PYFUNCTYPE(ctypes.c_int, *_ON_CHARACTER, ctypes.c_void_p)
)


class Font(NamedTuple):
    """Its first four fields are a `Phrase`'s."""

    size: float
    bold: bool
    mono: bool
    face: str
    dingbats: bool
    turn: complex  # multiplying a point by it makes the text run from left to right


class Pieces(NamedTuple):
    """A page's words, cut where one changes its font. Each array has a row for each."""

    starts: np.ndarray
    ends: np.ndarray
    objects: np.ndarray  # the index in `fonts` of the object that draws it
    fonts: list[Font]
    corners: np.ndarray  # [pieces, 8]: two of its first character's box, and two of its last's
    lefts: np.ndarray
    rights: np.ndarray
    sizes: np.ndarray


class TextLayer:
    """A call into PDFium is slow, so a word is measured by its two ends where one font sets it."""

    def __init__(self, page: Any, number: int, text: Any) -> None:
        self._page, self._number, self._text = page, number, text.raw
        self._address = ctypes.addressof(text.raw.contents)
        self._characters = self._indexed(text.get_text_range(errors="replace"))
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix, self._name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
        self._fonts: dict[int, Font] = {}
        self._pieces = self._find_pieces() if PIECE.search(self._characters) else None

    def runs(self, boxes: bool, singly: bool = False) -> dict[complex, list[Phrase]]:
        """By the way that they run. With `boxes` a run has its words, and `singly` just one."""
        found: dict[complex, list[Phrase]] = {}
        if self._pieces is None:
            return found
        starts, ends, objects, fonts, corners, lefts, rights, sizes = self._pieces
        gaps = (lefts[1:] - rights[:-1]) / sizes[1:]
        apart = (gaps <= -1) | (gaps >= GAP) | (np.diff(objects) != 0) | singly
        firsts = np.flatnonzero(np.append(True, apart))
        lasts = np.append(firsts[1:], len(starts)) - 1
        words = self._words(starts.tolist(), ends.tolist(), corners) if boxes else []
        columns = firsts, lasts, starts[firsts], ends[lasts], objects[firsts], rights[lasts]
        reached = -1
        for first, last, start, end, own, right in zip(*(c.tolist() for c in columns), strict=True):
            font = fonts[own]
            spaced = reached < start or self._characters[start - 1] in "\x02\ufffe"
            text, reached = (" " if spaced else "") + self._spelled(start, end), end
            if font.dingbats:
                text = text.translate(BOXES)
            origin = self._origin(start) * font.turn
            left, base = origin.real, round(-origin.imag, 1)
            run = Phrase(text, left, max(right, left), base, *font[:4])
            run.words = words[first : last + 1]
            found.setdefault(font.turn, []).append(run)
        return found

    def _find_pieces(self) -> Pieces:
        spans = chain.from_iterable(map(re.Match.span, PIECE.finditer(self._characters)))
        starts, ends = np.fromiter(spans, int).reshape(-1, 2).T
        owners = self._owners(starts)
        lasts = np.flatnonzero(np.append(owners[1:] != owners[:-1], True))  # of each object
        mixed = lasts[self._owners(ends[lasts] - 1) != owners[lasts]]
        cuts = [cut for at in mixed for cut in self._changes(int(starts[at]), int(ends[at]))]
        pieces = self._measured(*self._cut(starts, ends, owners, cuts))
        # A table's one-digit cells may be drawn as one word, with its letters spaced out.
        starts, ends = pieces.starts, pieces.ends
        spread = np.flatnonzero(pieces.rights - pieces.lefts > (ends - starts + GAP) * pieces.sizes)
        if cuts := [cut for at in spread for cut in range(starts[at] + 1, ends[at])]:
            return self._measured(*self._cut(starts, ends, self._owners(starts), cuts))
        return pieces

    def _changes(self, start: int, end: int) -> Iterator[int]:
        """Where a word changes its font or leaps elsewhere."""
        owners = self._owners(np.arange(start, end)).tolist()
        for index, (last, owner) in enumerate(pairwise(owners), start + 1):
            if owner != last:
                font = self._font(index - 1, last)
                leap = abs(self._origin(index) - self._origin(index - 1))
                if self._font(index, owner) != font or leap > 2 * font.size:
                    yield index

    def _cut(self, starts: Any, ends: Any, owners: Any, cuts: list[int]) -> tuple[Any, Any, Any]:
        if not cuts:
            return starts, ends, owners
        at = np.searchsorted(starts, cuts)
        owners = np.insert(owners, at, self._owners(np.array(cuts)))
        return np.insert(starts, at, cuts), np.insert(ends, at - 1, cuts), owners

    def _measured(self, starts: np.ndarray, ends: np.ndarray, owners: np.ndarray) -> Pieces:
        opens = np.append(True, owners[1:] != owners[:-1])
        fonts = list(map(self._font, starts[opens].tolist(), owners[opens].tolist()))
        objects = np.cumsum(opens) - 1
        first, last = self._boxes(starts), self._boxes(ends - 1)
        if (unsized := np.array([font.size == 1 for font in fonts])[objects]).any():
            # A font of bitmaps, as in old papers, tells its size only by its tall letters.
            tall = np.quantile(np.abs(first[unsized, 1] - first[unsized, 3]), 0.85)
            size = max(round(tall / 0.7), 1)
            fonts = [font._replace(size=size) if font.size == 1 else font for font in fonts]
        turns = np.array([font.turn for font in fonts])[objects, None]
        sizes = np.array([font.size for font in fonts])[objects]
        edges = _along(first, turns).min(1), _along(last, turns).max(1)
        return Pieces(starts, ends, objects, fonts, np.hstack([first, last]), *edges, sizes)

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
        pairs = text.translate(SPELLED_OUT).encode("utf-16", "surrogatepass")
        return pairs.decode("utf-16", "replace")

    def _owners(self, indexes: np.ndarray) -> np.ndarray:
        """The addresses of the text objects that draw these characters."""
        return np.fromiter(map(_OWNER, repeat(self._address), indexes.tolist()), np.uintp)

    def _font(self, index: int, owner: int) -> Font:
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

    def _boxes(self, indexes: np.ndarray) -> np.ndarray:
        """[characters, 4]: two opposite corners."""
        boxes = np.zeros((len(indexes), 4), np.float32)
        start = boxes.ctypes.data
        rows = range(start, start + boxes.nbytes, ctypes.sizeof(raw.FS_RECTF))
        list(map(_BOX, repeat(self._address), indexes.tolist(), rows))
        return boxes

    def _words(self, starts: list[int], ends: list[int], corners: np.ndarray) -> list[Word]:
        edges = pdfium.as_shown(self._page, np.nan_to_num(corners)).tolist()
        return list(map(Word, map(self._spelled, starts, ends), repeat(self._number), edges))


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
        bold=bool(BOLD_FONT.search(face)),
        mono=bool(MONO.search(face)),
        face=face,
        dingbats=bool(WINGDINGS.search(face)),
        turn=cmath.rect(1, -math.radians(round(degrees))) if slanted else QUARTERS[quarter % 4],
    )
