"""Running heads, footers and page numbers: what recurs at one height, apart from the body."""

import re
from collections import Counter
from collections.abc import Iterator

from bot.documents.lines import as_counting
from bot.reading.pdf import phrases
from bot.reading.pdf.page import Page
from bot.reading.pdf.phrases import Phrase, Row

MOST_ROWS = 3
MARGIN = 0.19  # of a page's height
PAGE_NUMBER = re.compile(r"(?i)\W*(page )?(\d{1,4}|[ivx]{1,6})( ?(of|/) ?\d+)?\W*")

Key = tuple[int, str, int]


def take(pages: list[Page], body_size: float) -> list[tuple[list[Phrase], list[Phrase]]]:
    """Remove them from each page's phrases, and give the lines of its head and of its foot."""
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
        gone = {id(phrase) for row in head + foot for phrase in row}
        page.phrases = [phrase for phrase in page.phrases if id(phrase) not in gone]
        taken.append((list(map(phrases.joined, head)), list(map(phrases.joined, foot[::-1]))))
    return taken


def _edges(page: Page, body_size: float) -> tuple[list[Row], list[Row]]:
    """The rows in the top and the bottom margin, each from the outside in."""
    rows = phrases.rows(page.phrases)
    reach = MARGIN * (page.bottom - page.top)
    head = _outermost(rows, page.top, reach, body_size)
    return head, _outermost(rows[len(head) :][::-1], page.bottom, reach, body_size)


def _outermost(rows: list[Row], edge: float, reach: float, body_size: float) -> list[Row]:
    count = 0
    for n, row in enumerate(rows[:MOST_ROWS], 1):
        line = phrases.joined(row)
        if abs(line.base - edge) > reach or line.size > 1.15 * body_size:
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
