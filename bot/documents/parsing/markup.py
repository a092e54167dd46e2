"""Lines to blocks. Markdown and plain text go through the same rules.

A CommonMark parser would take a plain text's indents for code and its separate lines for one
paragraph, and gives no offsets within a line.
"""

import re
from collections.abc import Callable

from bot.documents.blocks import Block
from bot.documents.lines import Line, runs_on
from bot.documents.marks import ASIDE, ITEM, REMARKS, hashes, is_definition
from bot.documents.parsing.layouts import LEADING_DOTS
from bot.documents.parsing.rows import table_at
from bot.english.sentences import ends_sentence

LABELLED = re.compile(r"\**[^\W\d][\w.'’-]{0,24}(?: [\w.'’-]{1,24}){0,3}\** ?:\**\s+\S")
UNSEEN_ELEMENTS = {"<!--": "-->", "<script": "</script>", "<style": "</style>"}
DEEPEST = 8  # quotations within quotations

Found = tuple[list[Block], int] | None  # blocks, and the number of the line after them


def blocks_of(lines: list[Line], depth: int = 0) -> list[Block]:
    """Of lines that are all by one writer. `depth` is how many quotations they stand within."""
    found: list[Block] = []
    at, aside, margin = 0, False, 0
    indents: list[int] = []  # of the open lists
    while at < len(lines):
        text = lines[at].text
        if not text or _is_rule(text) or text in ASIDE:
            aside = text == ASIDE[0] or (aside and text != ASIDE[1])
            at += 1
            continue
        if text[0] == ">" and depth < DEEPEST:
            blocks, stop = _quotation(lines, at, depth)
        else:
            blocks, stop = next(filter(None, (rule(lines, at) for rule in BLOCK_RULES)))
        for block in blocks:
            block.furniture |= aside
            if block.kind == "paragraph" and _is_set_off(block, margin):
                block.kind = "code"
            elif block.kind in ("paragraph", "item"):
                margin = block.lines[-1].indent
        if blocks and blocks[0].kind == "item" and text[0] != ">":
            indents = [*(i for i in indents if i < lines[at].indent - 1), lines[at].indent]
            blocks[0].level = len(indents) - 1
        elif indents and lines[at].indent <= indents[0]:
            indents = []
        elif indents and found and blocks and lines[at].indent > indents[-1]:
            blocks[0].parent = blocks[0].parent or _entry(found[-1], blocks[0])
        found += blocks
        at = stop
    return found


def _entry(before: Block, block: Block) -> Block | None:
    """The item that a paragraph is indented under, if that only names it, as a talk's time does."""
    if block.kind != "paragraph":
        return None
    if before.kind == "item" and not before.label and not ends_sentence(before.text, ".!?:"):
        return before
    return before.entry


def _is_set_off(block: Block, margin: int) -> bool:
    """Whether a paragraph is code by its indent. Prose is indented too, but reads as sentences."""
    indented = all(line.indent >= margin + 4 for line in block.lines)
    return indented and not block.text[0].isupper() and not ends_sentence(block.text)


def _quotation(lines: list[Line], at: int, depth: int) -> tuple[list[Block], int]:
    stop = _until(lines, at, lambda text: text[:1] != ">")
    inner = [line.cut(1) for line in lines[at:stop]]
    blocks = blocks_of(inner, depth + 1)
    for block in blocks:
        if block.kind != "row":
            block.kind, block.level = "quote", 0
    return blocks, stop


def _code(lines: list[Line], at: int) -> Found:
    text = lines[at].text
    if (fence := _fence(text)) and fence[0] not in text.lstrip(fence[0]):
        stop = _until(lines, at + 1, lambda text: text.startswith(fence) and not text.strip(fence))
        code = [line for line in lines[at + 1 : stop] if line.text]
        return [Block("code", code)] if code else [], stop + 1
    for opening, closing in UNSEEN_ELEMENTS.items():
        if text.startswith(opening) and (closing not in text or text.endswith(closing)):
            stop = _until(lines, at, lambda text: not text or closing in text)  # noqa: B023
            code = [line for line in lines[at : stop + 1] if line.text]
            return [Block("code", code, furniture=True)], stop + 1
    return None


def _single_line(lines: list[Line], at: int) -> Found:
    line = lines[at]
    if 0 < (level := hashes(line.text)) <= 6:
        words = line.cut(level, len(line.text.removesuffix(" " + "#" * level)))
        return [Block("heading", [words], level)] if words.text else [], at + 1
    if line.text.startswith(REMARKS) and line.text.endswith("]"):
        return [Block("gap", [line.cut(1, -1)], furniture=True)], at + 1
    if is_definition(line.text):
        return [Block("paragraph", [line], furniture=True)], at + 1
    return None


def _underlined(lines: list[Line], at: int) -> Found:
    line, under = lines[at], lines[at + 1].text if at + 1 < len(lines) else ""
    if len(under) < 3 or under[0] not in "=-~^" or under.strip(under[0]) or len(line.text) > 120:
        return None
    # A rule far longer than the line above it divides the text, and underlines nothing.
    divides = len(under) > len(line.text) + 12 and not (line.text.istitle() or line.text.isupper())
    if divides or ends_sentence(line.text, ".:") or line.text[0] in "-*$":
        return None
    return [Block("heading", [line], min("=-~^".index(under[0]), 2) + 1)], at + 2


def _item(lines: list[Line], at: int) -> Found:
    line = lines[at]
    if not (mark := ITEM.match(line.text)):
        return None
    stop = _paragraph_end(lines, at, hanging=True)
    words = [each for each in (line.cut(mark.end()), *lines[at + 1 : stop]) if each.text]
    label = line.cut(0, mark.end()) if mark["number"] else None
    if not words:  # a number alone on its line is still something that the text says
        return [Block("paragraph", [label])] if label else [], stop
    return [Block("item", words, label=label)], stop


def _paragraph(lines: list[Line], at: int) -> Found:
    stop = _paragraph_end(lines, at, hanging=False)
    return [Block("paragraph", lines[at:stop])], stop


def _paragraph_end(lines: list[Line], first: int, hanging: bool) -> int:
    label = LABELLED.match(lines[first].text)
    at = first + 1
    while at < len(lines) and (text := lines[at].text):
        before = lines[at - 1]
        if text[0] in ">|" or hashes(text) or _fence(text) or _is_rule(text):
            break
        if text.startswith((*REMARKS, *ASIDE)) or is_definition(text):
            break
        wrapped = runs_on(lines, at)
        mid_sentence = wrapped and not ends_sentence(before.text, ".!?:;")
        # A wrapped sentence can bring "12." or "Note:" to the start of a line.
        if (mark := ITEM.match(text)) and (hanging or not mid_sentence or not mark["number"]):
            break
        if LEADING_DOTS.match(text) or (LABELLED.match(text) and (label or not mid_sentence)):
            break
        if not (wrapped or (hanging and lines[at].indent > lines[first].indent)):
            break
        at += 1
    return at


BLOCK_RULES = (_code, _single_line, _underlined, _item, table_at, _paragraph)  # the first wins


def _until(lines: list[Line], at: int, stops: Callable[[str], bool]) -> int:
    return next((i for i in range(at, len(lines)) if stops(lines[i].text)), len(lines))


def _fence(text: str) -> str:
    """Three or more backticks, or just three tildes. More of those underline a heading."""
    if text.startswith("```"):
        return text[: len(text) - len(text.lstrip("`"))]
    return "~~~" if text.startswith("~~~") and text[3:4] != "~" else ""


def _is_rule(text: str) -> bool:
    return len(text) >= 3 and text[0] in "-=*_~" and not text.strip(text[0] + " ") and text != "~~~"
