"""The title and the headings: short boxes in larger or bold type, ranked by that type."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from bot.documents.marks import section_depth
from bot.english.words import LETTERS
from bot.reading import markdown
from bot.reading.pdf.paragraphs import BodyStyle, Box, is_set_apart

LONGEST_HEADING, TITLE_WORDS = 25, 40
BOLD_WORDS = 14
PROSE_WORDS = 10
CAPTION = re.compile(r"\w+\.? \d")  # "Table 2", "Fig. 3"


def mark(pages: list[list[Box]], body: BodyStyle) -> None:
    for page in pages:
        for box in page:
            if box.kind in ("paragraph", "item") and _stands_out(box, body):
                box.kind = "heading"
        _join_chapter_names(page)
    _mark_by_face([box for page in pages for box in page if box.kind != "footnote"], body)
    first, *rest = [page for page in pages if page] or [[]]
    _mark_front(first, body)
    title = _title(first, _headings(rest), body)
    found = [box for box in _headings(pages) if box is not title]
    for box, depth in zip(found, markdown.depths(map(_rank, found)), strict=True):
        box.level = min(depth + 2, 6)


def _stands_out(box: Box, body: BodyStyle) -> bool:
    text, size = box.text, box.lines[0].size
    if (words := len(text.split())) > LONGEST_HEADING:
        return False
    worded = any(len(word) > (1 if word.isupper() else 2) for word in LETTERS.findall(text))
    if not worded or text.endswith((",", ";")) or not text[0].isalnum():
        return size > 1.5 * body.size and words > 1
    if size > 1.12 * body.size:
        return words <= BOLD_WORDS // 2 or not text.endswith(".")
    if text.endswith(".") or text[0].islower() or words > BOLD_WORDS or size < 0.85 * body.size:
        return False
    return all(line.bold for line in box.lines)


def _mark_by_face(boxes: list[Box], body: BodyStyle) -> None:
    """Journals' fonts have names that do not tell bold from light.

    There a section's name is a short box in a font that is not the body's, above its prose.
    """
    found: list[Box] = []
    for box, following in reversed(list(pairwise(boxes))):
        if box.kind == "paragraph" and _is_name(box, body):
            is_text = _is_prose(following) or following.kind == "item"
            above_text = is_text and following.lines[-1].face != box.lines[0].face
            if above_text or following.kind == "heading" or (found and following is found[-1]):
                found.append(box)
    styles = Counter((box.lines[0].face, box.lines[0].size) for box in found)
    for box in found:
        if styles[box.lines[0].face, box.lines[0].size] > 1:
            box.kind = "heading"


def _is_name(box: Box, body: BodyStyle) -> bool:
    if not is_set_apart(box, body) or len(box.rows[0]) > 1 or box.lines[0].size < 0.75 * body.size:
        return False
    text = box.text
    short = len(text.split()) <= BOLD_WORDS and text.count(",") < 3
    return short and text[0].isupper() and text[-1].isalnum() and not CAPTION.match(text)


def _mark_front(first: list[Box], body: BodyStyle) -> None:
    """A paper's title may be long. Its authors are known by the marks of their addresses."""
    for box in takewhile(lambda box: not _is_body(box, body), first):
        large = box.lines[0].size > 1.6 * body.size
        is_long = BOLD_WORDS // 2 < len(box.text.split()) <= TITLE_WORDS
        if box.kind == "paragraph" and large and is_long:
            box.kind = "heading"
        elif box.kind == "heading" and not large and box.text.count("<sup>") > 1:
            box.kind = "paragraph"


def _is_body(box: Box, body: BodyStyle) -> bool:
    """Prose that is neither a title nor small print."""
    return _is_prose(box) and 0.8 * body.size <= box.lines[0].size <= 1.6 * body.size


def _rank(box: Box) -> tuple[int, int]:
    return -round(box.lines[-1].size), max(_depth(box), 1)


def _depth(box: Box) -> int:
    number, _, name = box.text.partition(" ")
    return section_depth(number) if name else 0


def _join_chapter_names(page: list[Box]) -> None:
    """A line such as "Chapter 4" or "Part II" is set above the name."""
    if len(page) < 2 or not page[0].kind == page[1].kind == "heading":
        return
    word, _, number = page[0].text.partition(" ")
    is_lettered = number.isupper() and (len(number) == 1 or not number.strip("IVX"))
    counts = number.isdecimal() or is_lettered
    if word.isalpha() and counts and page[0].lines[0].size <= page[1].lines[0].size:
        page[0].lines += page.pop(1).lines


def _title(first: list[Box], later: list[Box], body: BodyStyle) -> Box | None:
    """The largest heading above the first prose, if it is on a cover or no other is as large."""
    front = list(takewhile(lambda box: not _is_body(box, body), first))
    title = max(_headings([front]), key=lambda box: box.lines[-1].size, default=None)
    if title is None or _depth(title):
        return None
    cover = later and front == first and all(b.kind in ("heading", "paragraph") for b in first)
    others = [box for box in _headings([first]) + later if box.text != title.text]
    if not cover and any(_rank(box)[0] <= _rank(title)[0] for box in others):
        return None
    if later or front != first:
        _demote_names(first, title, len(front), [] if cover else later)
    return title


def _demote_names(first: list[Box], title: Box, prose: int, later: list[Box]) -> None:
    """Authors' names stand out too, but they head nothing and no section is set like them."""
    last = prose - 1 if prose < len(first) else prose  # this one heads the first prose
    numbered = any(_depth(box) for box in _headings([first]))
    sections = set() if numbered else set(map(_rank, _headings([first[last:]]) + later))
    for box, following in zip(first[:last], [*first[1:], title], strict=False):
        heads = following.kind in ("item", "table", "code") or _depth(box)
        if box.kind == "heading" and not (box is title or heads or _rank(box) in sections):
            box.kind = "paragraph"


def _headings(pages: list[list[Box]]) -> list[Box]:
    return [box for page in pages for box in page if box.kind == "heading"]


def _is_prose(box: Box) -> bool:
    ended = box.text.endswith(".") or len(box.lines) > 3
    return box.kind != "heading" and len(box.text.split()) > PROSE_WORDS and ended
