"""Reading order: a page is cut at its gutters into regions, each read from top to bottom."""

from collections import Counter
from itertools import groupby, pairwise

from bot.reading.pdf import phrases
from bot.reading.pdf.phrases import Phrase, Row

LEAST_LINES, MANY_LINES = 3, 15
MOST_GUTTERS = 6


def regions(found: list[Phrase], cuts: int = MOST_GUTTERS) -> list[list[Row]]:
    rows = phrases.rows(found)
    for gutter in _gutters(found) if cuts else ():
        if len(parts := _cut(rows, gutter)) > 1:
            return [region for part in parts for region in regions(part, cuts - 1)]
    return [rows] if rows else []


def _gutters(found: list[Phrase]) -> list[float]:
    """Just left of where many lines start, and first where the fewest lines cross."""
    starts = Counter(round(phrase.left / 3) * 3 for phrase in found if phrase.is_line)
    gutters = [left - 4 for left, lines in starts.most_common(MOST_GUTTERS) if lines > 1]
    return sorted(gutters, key=lambda gutter: sum(s.left < gutter < s.right for s in found))


def _cut(rows: list[Row], gutter: float) -> list[list[Phrase]]:
    """Where the gutter runs between two columns, the left comes before the right."""
    parts: list[list[Phrase]] = [[]]
    for crossed, run in groupby(rows, lambda row: any(s.left < gutter < s.right for s in row)):
        left: list[Phrase] = []
        right: list[Phrase] = []
        for row in run:
            at = sum(phrase.left < gutter for phrase in row)
            if 0 < at < len(row) and _hangs(row[at - 1], row[at]):
                at -= 1
            left += row[:at]
            right += row[at:]
        if not crossed and _are_columns(left, right):
            parts += [left, right, []]
        else:
            parts[-1] += left + right
    return list(filter(None, parts))


def _hangs(label: Phrase, line: Phrase) -> bool:
    """Whether it is the number of an item or a reference, which belongs with its line."""
    is_number = phrases.is_marker(label.text) or label.text.strip("[]").isdecimal()
    return is_number and line.left - label.right < 2.5 * line.size


def _are_columns(left: list[Phrase], right: list[Phrase]) -> bool:
    """A table has gutters too, but its cells are short and are drawn from side to side."""
    if min(len(left), len(right)) < 2:
        return False
    drawn = sorted([(phrase.order, 0) for phrase in left] + [(phrase.order, 1) for phrase in right])
    crossings = sum(a != b for (_, a), (_, b) in pairwise(drawn))
    lines = [sum(phrase.is_line for phrase in side) for side in (left, right)]
    if crossings <= 2 and min(lines) >= 2:
        return True
    if crossings <= 4 and min(lines) >= LEAST_LINES and max(lines) >= MANY_LINES:
        return True
    if is_prose(left) and is_prose(right):
        return True
    return _wraps(left, right) or _wraps(right, left)


def _wraps(side: list[Phrase], other: list[Phrase]) -> bool:
    """Whether it is prose beside a chart, whose many labels keep to no line of it."""
    going_on = sum(phrase.is_line and phrase.text[0].islower() for phrase in side)
    if going_on < max(8, 0.6 * len(side)):
        return False
    bases = {round(phrase.base) + off for phrase in side for off in (-1, 0, 1)}
    astray = sum(round(row[0].base) not in bases for row in phrases.rows(other))
    return astray > 0.4 * len(side)


def is_prose(side: list[Phrase]) -> bool:
    """Most of its phrases are lines, and a good part of those go on with a sentence."""
    lines = [phrase for phrase in side if phrase.is_line]
    going_on = sum(phrase.text[0].islower() for phrase in lines)
    in_lines, in_all = (sum(len(phrase.text) for phrase in each) for each in (lines, side))
    is_long = len(lines) >= MANY_LINES and in_lines > 0.85 * in_all
    mostly = is_long or len(lines) >= 0.7 * len(side)
    return len(lines) >= LEAST_LINES and mostly and going_on >= 0.3 * len(lines)
