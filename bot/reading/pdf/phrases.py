"""Text at a place on a page. Lengths are in points, and `base` grows downwards."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from bot.documents.marks import ITEM
from bot.reading import markdown

GAP = 0.9  # of the font size: wider than a space, narrower than a gutter
MARKERS = set(markdown.BULLETS + "*–-")
LINE_WORDS = 4
SLANT = 12  # degrees by which a line may be askew and still run with the others


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def upright(cls, one: complex, other: complex, turn: complex) -> "Rect":
        """From two opposite corners in a PDF's own coordinates, in which y grows upwards."""
        left, right = sorted(((one * turn).real, (other * turn).real))
        top, bottom = sorted((-(one * turn).imag, -(other * turn).imag))
        return cls(left, top, right, bottom)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Word(NamedTuple):
    text: str
    page: int
    edges: list[float]  # as `Boxes` has them


@dataclass(slots=True)
class Phrase:
    """A word, or words that follow one another on a line with no wide gap."""

    text: str
    left: float
    right: float
    base: float
    size: float
    bold: bool = False
    mono: bool = False
    face: str = ""  # the name of its font, if one sets all of it
    order: int = 0  # in which the file draws them
    words: list[Word] = field(default_factory=list)  # only if their boxes are wanted

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def is_line(self) -> bool:
        """A shorter phrase may be a table's cell."""
        return self.text.count(" ") + 1 >= LINE_WORDS or self.width > 12 * self.size

    def overlap(self, other: "Rect | Phrase") -> float:
        """The width that the two share."""
        return min(self.right, other.right) - max(self.left, other.left)


Row = list[Phrase]  # on one line, from left to right


def from_words(words: list[Phrase], gap: float = GAP) -> list[Phrase]:
    """Each word's text starts with a space if one comes before it."""
    groups: list[list[Phrase]] = []
    for word in words:
        if groups and _is_drop_cap(last := groups[-1][-1], word):
            last.base, last.size, word.text = word.base, word.size, word.text.lstrip()
        if groups and _follows(last := groups[-1][-1], word, gap):
            attached = word.base != last.base or word.text[1:2] in ",.;:)]"
            if attached and word.left - last.right < 0.1 * word.size:
                word.text = word.text.lstrip()  # a space that PDFium only guessed
            groups[-1].append(word)
        else:
            groups.append([word])
    return [_fused(group, order) for order, group in enumerate(groups)]


def _is_drop_cap(last: Phrase, word: Phrase) -> bool:
    large = len(last.text.strip()) == 1 and last.text.isupper() and last.size > 2 * word.size
    return large and abs(word.left - last.right) < word.size and word.base < last.base


def _follows(last: Phrase, word: Phrase, gap: float) -> bool:
    size = max(last.size, word.size)
    if size > 3 * min(last.size, word.size):  # such as a watermark
        return False
    return abs(word.base - last.base) < 0.7 * size and -size < word.left - last.right < gap * size


def _fused(words: list[Phrase], order: int) -> Phrase:
    if len(words) == 1:  # as most lines are
        words[0].text, words[0].order = markdown.line(words[0].text), order
        return words[0]
    size = commonest((word.size, len(word.text) * word.size) for word in words)
    base = commonest((word.base, len(word.text)) for word in words if word.size == size)
    text = "".join(
        markdown.raised(w.text) if w.size < 0.9 * size and w.base < base - 0.2 * size else w.text
        for w in words
    )
    worded = [word for word in words if any(map(str.isalnum, word.text))] or words
    nearly_all = 0.95 * sum(len(word.text) for word in worded)
    bold = sum(len(word.text) for word in worded if word.bold) > nearly_all
    mono = sum(len(word.text) for word in worded if word.mono) > nearly_all
    left, right = words[0].left, max(word.right for word in words)
    style = size, bold, mono, _face(worded)
    return Phrase(markdown.line(text), left, right, base, *style, order, _words(words))


def _face(phrases: list[Phrase]) -> str:
    """A ligature or a Greek letter may come from another font."""
    faces = {phrase.face for phrase in phrases if len(phrase.text) > 2}
    return faces.pop() if len(faces) == 1 else ""


def _words(phrases: list[Phrase]) -> list[Word]:
    return [word for phrase in phrases for word in phrase.words]


def is_marker(word: str) -> bool:
    """Whether it can open a list's item."""
    return word in MARKERS or bool((item := ITEM.fullmatch(word)) and item["number"])


def commonest(weighted: Iterable[tuple[Any, float]]) -> Any:
    totals: dict[Any, float] = {}
    for value, weight in weighted:
        totals[value] = totals.get(value, 0) + weight
    return max(totals, key=totals.__getitem__, default=0)


def rows(phrases: list[Phrase]) -> list[Row]:
    found: list[Row] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.base):
        if found and phrase.base - found[-1][0].base < 0.45 * min(phrase.size, found[-1][0].size):
            found[-1].append(phrase)
        else:
            found.append([phrase])
    return [sorted(row, key=lambda phrase: phrase.left) for row in found]


def joined(row: Row) -> Phrase:
    """A whole row as one phrase, in the style of its longest."""
    if len(row) == 1:
        return row[0]
    return replace(
        max(row, key=lambda phrase: len(phrase.text)),
        text=" ".join(phrase.text for phrase in row),
        left=row[0].left,
        right=max(phrase.right for phrase in row),
        bold=all(phrase.bold for phrase in row if any(map(str.isalpha, phrase.text))),
        mono=all(phrase.mono for phrase in row),
        face=_face(row),
        order=min(phrase.order for phrase in row),
        words=_words(row),
    )
