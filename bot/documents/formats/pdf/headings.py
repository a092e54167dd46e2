"""The title and the headings: short blocks in larger or bold type, ranked by that type."""

import re

from bot.documents.formats import markdown
from bot.documents.formats.pdf.paragraphs import Block, Body

MOST_WORDS = 25
BOLD_WORDS = 14
PROSE_WORDS = 25
NUMBER = re.compile(r"(?:\d+|[A-Z])((?:\.\d+)*)\.? ")
CHAPTER = re.compile(r"\w+ (\d+|[A-Z]|[IVX]+)")  # set on a line above the chapter's name


def mark(pages: list[list[Block]], body: Body) -> None:
    for page in pages:
        for block in page:
            if block.kind in ("paragraph", "item") and _stands_out(block, body):
                block.kind = "heading"
        _join_chapter_names(page)
    title = _title(pages)
    found = [b for page in pages for b in page if b.kind == "heading" and b is not title]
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


def _rank(block: Block) -> tuple[int, int, bool]:
    line = block.lines[-1]
    number = NUMBER.match(block.text)
    return -round(line.size), number[1].count(".") if number else 0, not line.bold


def _join_chapter_names(page: list[Block]) -> None:
    if len(page) > 1 and page[0].kind == page[1].kind == "heading":
        if CHAPTER.fullmatch(page[0].text) and page[0].lines[0].size <= page[1].lines[0].size:
            page[0].lines += page.pop(1).lines


def _title(pages: list[list[Block]]) -> Block | None:
    """The largest heading of the first page, if that is a cover or no other is as large.

    The names and addresses around a title stand out too, but no prose follows them.
    """
    first, *rest = [page for page in pages if page] or [[]]
    opening = [block for block in first if block.kind == "heading"]
    later = [_rank(block) for page in rest for block in page if block.kind == "heading"]
    title = max(opening, key=lambda block: block.lines[-1].size, default=None)
    if title is None:
        return None
    others = later + [_rank(block) for block in opening if block is not title]
    prose = [i for i, block in enumerate(first) if len(block.text.split()) > PROSE_WORDS]
    cover = rest and all(block.kind in ("heading", "paragraph") for block in first) and not prose
    if not cover and any(rank[0] <= _rank(title)[0] for rank in others):
        return None
    front = first[: prose[0] if prose else None] if rest else []
    numbered = any(block.kind == "heading" and NUMBER.match(block.text) for block in first)
    for block in front[:-1] if prose else front:
        if block.kind == "heading" and block is not title and not NUMBER.match(block.text):
            if cover or numbered or _rank(block) not in later:
                block.kind = "paragraph"
    return title
