"""The title and the headings: short blocks in larger or bold type, ranked by that type."""

import re
from itertools import takewhile

from bot.documents.formats import markdown
from bot.documents.formats.pdf.paragraphs import Block, Body

MOST_WORDS = 25
BOLD_WORDS = 14
PROSE_WORDS = 10
NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.))((?:\.\d+)*)\.? ")
CHAPTER = re.compile(r"\w+ (\d+|[A-Z]|[IVX]+)")  # set on a line above the chapter's name


def mark(pages: list[list[Block]], body: Body) -> None:
    for page in pages:
        for block in page:
            if block.kind in ("paragraph", "item") and _stands_out(block, body):
                block.kind = "heading"
        _join_chapter_names(page)
    first, *rest = [page for page in pages if page] or [[]]
    title = _title(first, _headings(rest))
    found = [block for block in _headings(pages) if block is not title]
    for block, depth in zip(found, markdown.depths(map(_rank, found)), strict=True):
        block.level = min(depth + 2, 6)


def _stands_out(block: Block, body: Body) -> bool:
    text, size = block.text, block.lines[0].size
    words = len(text.split())
    if not re.search(r"[^\W\d_]{3}", text) or text.endswith((",", ";")) or not text[0].isalnum():
        return size > 1.5 * body.size and 1 < words <= MOST_WORDS
    if size > 1.12 * body.size:
        return words <= (BOLD_WORDS // 2 if text.endswith(".") else MOST_WORDS)
    if text.endswith(".") or text[0].islower() or words > BOLD_WORDS or size < 0.85 * body.size:
        return False
    return all(line.bold for line in block.lines)


def _rank(block: Block) -> tuple[int, int]:
    number = NUMBER.match(block.text)
    return -round(block.lines[-1].size), number[1].count(".") if number else 0


def _join_chapter_names(page: list[Block]) -> None:
    if len(page) < 2 or not page[0].kind == page[1].kind == "heading":
        return
    if CHAPTER.fullmatch(page[0].text) and page[0].lines[0].size <= page[1].lines[0].size:
        page[0].lines += page.pop(1).lines


def _title(first: list[Block], later: list[Block]) -> Block | None:
    """The largest heading above the first prose, if it is on a cover or no other is as large."""
    front = list(takewhile(lambda block: not _is_prose(block), first))
    title = max(_headings([front]), key=lambda block: block.lines[-1].size, default=None)
    if title is None or NUMBER.match(title.text):
        return None
    cover = later and front == first and all(b.kind in ("heading", "paragraph") for b in first)
    others = [block for block in _headings([first]) + later if block is not title]
    if not cover and any(_rank(block)[0] <= _rank(title)[0] for block in others):
        return None
    if later or front != first:
        _demote_names(first, title, len(front), [] if cover else later)
    return title


def _demote_names(first: list[Block], title: Block, prose: int, later: list[Block]) -> None:
    """Authors' names stand out too, but they head nothing and no section is set like them."""
    last = prose - 1 if prose < len(first) else prose  # this one heads the first prose
    numbered = any(NUMBER.match(block.text) for block in _headings([first]))
    sections = set() if numbered else set(map(_rank, _headings([first[last:]]) + later))
    for block, following in zip(first[:last], [*first[1:], title], strict=False):
        heads = following.kind in ("item", "table", "code") or NUMBER.match(block.text)
        if block.kind == "heading" and not (block is title or heads or _rank(block) in sections):
            block.kind = "paragraph"


def _headings(pages: list[list[Block]]) -> list[Block]:
    return [block for page in pages for block in page if block.kind == "heading"]


def _is_prose(block: Block) -> bool:
    ended = block.text.endswith(".") or len(block.lines) > 3
    return block.kind != "heading" and len(block.text.split()) > PROSE_WORDS and ended
