"""From pages of phrases to Markdown, and to the place of each of its words.

margins: running heads; columns: reading order; tables and paragraphs: boxes; headings: the outline.
"""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from bot.documents.boxes import Boxes, Paged
from bot.documents.marks import ASIDE
from bot.english.hyphens import Hyphens
from bot.reading import markdown
from bot.reading.pdf import columns, headings, margins, paragraphs
from bot.reading.pdf.page import NO_LETTER, Page
from bot.reading.pdf.paragraphs import Written
from bot.reading.pdf.phrases import Phrase, Word

MARK_TAG = re.compile(r"</?(?:sup|aside)>")
LETTER = re.compile(r"[^\W_]")
DISPLACED = 500  # characters


def written(pages: list[Page], boxes: bool) -> Paged:
    body = paragraphs.BodyStyle.of([phrase for page in pages for phrase in page.phrases])
    edges = margins.take(pages, body.size)
    regions = [columns.regions(page.phrases) for page in pages]
    body = body.with_leading(region for page in regions for region in page)
    found = [paragraphs.boxes(page, body) for page in regions]
    paragraphs.continue_tables(found)
    headings.mark(found, body)
    paragraphs.mend_page_breaks(found)
    words = " ".join(phrase.text for page in pages for phrase in page.phrases).split()
    hyphens = Hyphens(" ".join(set(words)))
    scans = [number for number, page in enumerate(pages, 1) if page.recognized]
    parts = [
        [
            _aside(head),
            Written([markdown.not_read(f"page {number} {page.fault}")] if page.fault else [], []),
            Written([_recognized(scans)] if [number] == scans[:1] else [], []),
            *paragraphs.written(own, hyphens),
            _aside(page.asides + foot),
        ]
        for number, (page, own, (head, foot)) in enumerate(zip(pages, found, edges, strict=True), 1)
    ]
    text = markdown.pages([block for part in page for block in part.blocks] for page in parts)
    return text, _boxes(text, parts) if boxes else None


def _recognized(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    named = ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)
    pages = f"pages {named} were" if numbers[1:] else f"page {named} was"
    return markdown.note(f"{pages} recognized by OCR, so words and figures there may be wrong")


def _aside(lines: list[Phrase]) -> Written:
    return Written(markdown.aside(markdown.paragraph(line.text) for line in lines), lines)


def _boxes(text: str, pages: list[list[Written]]) -> Boxes:
    found: list[tuple[int, int, Word]] = []
    at = 0
    for part in (part for page in pages for part in page):
        if blocks := [block for block in part.blocks if block and block not in ASIDE]:
            start = text.index(blocks[0], at)
            for block in blocks:
                at = text.index(block, at) + len(block)
            words = [word for line in part.lines for word in line.words]
            found += sorted((start + a, start + b, w) for a, b, w in _find(words, text[start:at]))
    return Boxes(
        spans=np.array([row[:2] for row in found], np.int32).reshape(-1, 2),
        pages=np.array([word.page for *_, word in found], np.int32),
        edges=np.array([word.edges for *_, word in found], np.float32).reshape(-1, 4),
    )


def _find(words: list[Word], text: str) -> Iterator[tuple[int, int, Word]]:
    """Each word's span. A bullet, a leader's dots or the hyphen of a broken word may be gone."""
    text = MARK_TAG.sub(lambda tag: " " * len(tag[0]), text)
    at, taken = 0, bytearray(len(text))
    for word in words:
        whole = markdown.line(NO_LETTER.sub("", word.text))
        for start, end in _places(whole, text, at) if whole else ():
            if not any(taken[start:end]):
                taken[start:end], at = b"\1" * (end - start), end
                yield start, end, word
                break


def _places(word: str, text: str, at: int) -> Iterator[tuple[int, int]]:
    """Next in the text, or else nearby: a header of two rows is written column by column."""
    last = letter.start() if (letter := LETTER.search(text, at)) else len(text)
    for form in filter(None, (word, word.rstrip(".-"))):
        if (start := text.find(form, at, last + len(form))) >= 0:
            yield start, start + len(form)
    if LETTER.search(word):
        nearby = re.compile(re.escape(word)).finditer(text, at - DISPLACED, at + DISPLACED)
        yield from (found.span() for found in nearby)
