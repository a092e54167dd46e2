"""Running heads, page numbers and watermarks: what recurs in one place, apart from the body."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, pairwise

from bot.documents.lines import as_counting
from bot.reading.pdf import phrases, tables
from bot.reading.pdf.columns import is_prose
from bot.reading.pdf.page import Page
from bot.reading.pdf.phrases import Phrase, Row

MARGIN_ROWS, MOST_SIDE_HEADS = 3, 6
MARGIN = 0.19  # of a page's height
PAGE_NUMBER = re.compile(r"(?i)\W*(page )?(\d{1,4}|[ivx]{1,6})( ?(of|/) ?\d+)?\W*")

Key = tuple[int, str, int]


def take(pages: list[Page], body_size: float) -> list[tuple[list[Phrase], list[Phrase]]]:
    """Remove them from each page's phrases, and give the lines of its head and of its foot."""
    _set_aside(pages, [_watermarks(page, body_size) for page in pages])
    _set_aside(pages, _side_heads(pages))
    edges = [_edges(page, body_size) for page in pages]
    seen = Counter(
        key
        for number, (head, foot) in enumerate(edges)
        for key in {key for row in head + foot for key in _keys(row, number)}
    )
    least = 2 if len(pages) < 6 else 3
    taken = []
    for number, (page, pair) in enumerate(zip(pages, edges, strict=True)):
        head, foot = (rows[: _running(rows, number, seen, least)] for rows in pair)
        _remove(page, [phrase for row in head + foot for phrase in row])
        taken.append((list(map(phrases.joined, head)), list(map(phrases.joined, foot[::-1]))))
    return taken


def _remove(page: Page, found: list[Phrase]) -> None:
    gone = set(map(id, found))
    page.phrases = [phrase for phrase in page.phrases if id(phrase) not in gone]


def _set_aside(pages: list[Page], found: list[list[Phrase]]) -> None:
    for page, own in zip(pages, found, strict=True):
        if own:
            _remove(page, own)
            page.asides.append(phrases.joined(own))


def _watermarks(page: Page, body_size: float) -> list[Phrase]:
    """Large words across the lines of the text. Slanted ones are set aside already."""

    def covers(mark: Phrase, phrase: Phrase) -> bool:
        level = mark.base - 0.6 * mark.size < phrase.base < mark.base + phrase.size / 2
        return level and 2 * phrase.size < mark.size and mark.overlap(phrase) > mark.size

    large = [phrase for phrase in page.phrases if phrase.size > 2 * body_size]
    return [mark for mark in large if any(covers(mark, phrase) for phrase in page.phrases)]


def _side_heads(pages: list[Page]) -> list[list[Phrase]]:
    """Beside a page's prose: the numbers of its lines, or a few words that most pages have."""
    beside = list(map(_beside_prose, pages))
    keys = [[set(_keys([phrase], n)) for phrase in own] for n, own in enumerate(beside)]
    seen = Counter(key for own in keys for key in set().union(*own))
    least = max(2, len(pages) / 4)  # left and right pages may differ
    found = []
    for own, forms in zip(beside, keys, strict=True):
        numbers = [phrase for phrase in own if phrase.text.isdecimal() and len(phrase.text) < 6]
        steps = {int(b.text) - int(a.text) for a, b in pairwise(numbers)}
        if len(numbers) > MOST_SIDE_HEADS and steps in ({1}, {5}):
            found.append(numbers)
        else:
            recurring = [any(seen[key] >= least for key in each) for each in forms]
            found.append(list(compress(own, recurring)) if len(own) <= MOST_SIDE_HEADS else [])
    return found


def _beside_prose(page: Page) -> list[Phrase]:
    longest = max((phrase.width for phrase in page.phrases), default=0)
    lines = [phrase for phrase in page.phrases if phrase.is_line and phrase.width > longest / 2]
    if not is_prose(lines) or not any(". " in line.text for line in lines):
        return []
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    top, bottom = min(line.base for line in lines), max(line.base for line in lines)

    def is_beside(phrase: Phrase) -> bool:
        if phrase.right >= left and phrase.left <= right:
            return False
        is_level = top - 2 * phrase.size < phrase.base < bottom + 2 * phrase.size
        is_label = phrase.text.endswith(":") or phrases.is_marker(phrase.text)
        return (is_level or phrase.text.isdecimal()) and not is_label

    return sorted(filter(is_beside, page.phrases), key=lambda phrase: phrase.base)


def _edges(page: Page, body_size: float) -> tuple[list[Row], list[Row]]:
    """The rows in the top and the bottom margin, each from the outside in."""
    rows = phrases.rows(page.phrases)
    reach = MARGIN * (page.bottom - page.top)
    head = _outermost(rows, page.top, reach, body_size)
    return head, _outermost(rows[len(head) :][::-1], page.bottom, reach, body_size)


def _outermost(rows: list[Row], edge: float, reach: float, body_size: float) -> list[Row]:
    count = 0
    for n, row in enumerate(rows[:MARGIN_ROWS], 1):
        line = phrases.joined(row)
        if abs(line.base - edge) > reach or line.size > 1.15 * body_size:
            break
        if n < len(rows) and tables.line_up(row, rows[n]):
            break
        alone = n == len(rows) and edge > line.base  # a foot with no body above it
        if alone or (n < len(rows) and abs(rows[n][0].base - line.base) > 1.7 * line.size):
            count = n
    return rows[:count]


def _keys(row: Row, page: int) -> Iterator[Key]:
    """Each phrase as it is, and with each of its numbers taken as counting the pages."""
    height = round(row[0].base / 4)
    for phrase in row:
        if len(phrase.text) > 2 and (len(row) == 1 or not phrase.text.endswith(":")):
            yield height, phrase.text, 0
        yield from ((height, *form) for form in as_counting(phrase.text, page))


def _running(rows: list[Row], page: int, seen: Counter[Key], least: int) -> int:
    for count, row in enumerate(rows):
        ends = row[0].text, row[-1].text
        counted = page > 0 and len(row) < 4 and str(page + 1) in ends and not row[0].bold
        numbered = count == 0 and (counted or PAGE_NUMBER.fullmatch(phrases.joined(row).text))
        if not numbered and all(seen[key] < least for key in _keys(row, page)):
            return count
    return len(rows)
