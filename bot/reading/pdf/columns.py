"""Reading order: a page is cut at its gutters into regions, each read from top to bottom."""

from collections import Counter
from itertools import groupby, pairwise

from bot.reading.pdf import phrases
from bot.reading.pdf.phrases import Phrase, Row

LINE_WORDS = 4  # a phrase with fewer may be a table's cell
LEAST_LINES = 3
MOST_GUTTERS = 6


def regions(found: list[Phrase], cuts: int = MOST_GUTTERS) -> list[list[Row]]:
    rows = phrases.rows(found)
    for gutter in _gutters(found) if cuts else ():
        if len(parts := _cut(rows, gutter)) > 1:
            return [region for part in parts for region in regions(part, cuts - 1)]
    return [rows] if rows else []


def _is_line(phrase: Phrase) -> bool:
    return phrase.text.count(" ") + 1 >= LINE_WORDS or phrase.width > 12 * phrase.size


def _gutters(found: list[Phrase]) -> list[float]:
    """Just left of where many lines start."""
    starts = Counter(round(phrase.left / 3) * 3 for phrase in found if _is_line(phrase))
    return [left - 4 for left, lines in starts.most_common(MOST_GUTTERS) if lines > 1]


def _cut(rows: list[Row], gutter: float) -> list[list[Phrase]]:
    """Where the gutter runs between two columns, the left comes before the right."""
    parts: list[list[Phrase]] = [[]]
    for crossed, run in groupby(rows, lambda row: any(s.left < gutter < s.right for s in row)):
        band = [phrase for row in run for phrase in row]
        left = [phrase for phrase in band if phrase.left < gutter]
        right = [phrase for phrase in band if phrase.left >= gutter]
        if not crossed and _are_columns(left, right):
            parts += [left, right, []]
        else:
            parts[-1] += band
    return list(filter(None, parts))


def _are_columns(left: list[Phrase], right: list[Phrase]) -> bool:
    """A table has gutters too, but its cells are short and are drawn from side to side."""
    if min(len(left), len(right)) < 2:
        return False
    drawn = sorted([(phrase.order, 0) for phrase in left] + [(phrase.order, 1) for phrase in right])
    crossings = sum(a != b for (_, a), (_, b) in pairwise(drawn))
    lines = [sum(map(_is_line, side)) for side in (left, right)]
    if crossings <= 2 and min(lines) >= 2:
        return True
    if crossings <= 4 and min(lines) >= LEAST_LINES and max(lines) >= 15:
        return True
    return _is_prose(left) and _is_prose(right)


def _is_prose(side: list[Phrase]) -> bool:
    """Most of its phrases are lines, and a good part of those go on with a sentence."""
    lines = [phrase for phrase in side if _is_line(phrase)]
    going_on = sum(phrase.text[0].islower() for phrase in lines)
    return len(lines) >= max(LEAST_LINES, 0.7 * len(side)) and going_on >= 0.3 * len(lines)
