"""A document's blocks, for the browser to draw. It has the text, so they are mostly offsets."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bot import Document
from bot.documents.blocks import Block
from bot.documents.excerpt import Excerpt, Splice
from bot.documents.wording import verbatim
from bot.reply import page_word

LONGEST = 4000  # characters of a paragraph; the browser lays each out whole


class Words(NamedTuple):
    excerpt: Excerpt
    struck: np.ndarray  # [characters]

    def cut(self, start: int, end: int) -> "Words":
        return Words(self.excerpt[start, end], self.struck[start:end])


def layout(document: Document) -> Iterator[dict[str, Any]]:
    """Each has `cells`: a row's own, or a label and the words, or the words alone."""
    page, word = None, page_word(document.name).capitalize()
    numbers = {table: number for number, table in enumerate(document.tables)}
    body = {row for table in document.tables for row in table.rows + table.totals}
    worded = _worded(document)
    for block in document.blocks:
        if (number := document.page(block.start)) != page:
            page = number
            yield {"kind": "page", "word": word, "number": page, "cells": [[f"{word} {page}"]]}
        drawn = {"kind": block.kind, "level": block.level, "aside": block.furniture}
        if block.kind == "row":
            cells = [_parts(next(worded)) for _ in block.lines]
            table = numbers[document.table(block)]
            yield {**drawn, "table": table, "head": block not in body, "cells": cells}
            continue
        label = [[(block.label.start, block.label.end)]] if block.label else []
        for stretch in _stretches(_code(block) if block.kind == "code" else next(worded)):
            yield {**drawn, "cells": [*label, _parts(stretch)]}
            label = []


def _worded(document: Document) -> Iterator[Words]:
    """Each cell, and each other block but code without its label. Only markup is left out."""
    pieces: list[Block] = []
    for block in document.blocks:
        if block.kind == "row":
            pieces += [Block("row", [cell]) for cell in block.lines]
        elif block.kind != "code":
            pieces.append(replace(block, label=None))
    prose, starts, struck = verbatim(document.text, pieces)
    for start, following in pairwise(starts.tolist()):
        yield Words(prose, struck).cut(start, following - 1)


def _code(block: Block) -> Words:
    """With the line breaks and the indents that its wording lacks."""
    margin = min(line.indent for line in block.lines)
    parts: list[Excerpt | str] = []
    for line in block.lines:
        words = Excerpt(line.text, np.arange(line.start, line.end))
        parts += ["\n", " " * (line.indent - margin), words]
    code = Excerpt.join(parts[1:])
    return Words(code, np.zeros(len(code.text), bool))


def _stretches(words: Words) -> Iterator[Words]:
    text, start = words.excerpt.text, 0
    while len(text) - start > LONGEST:
        spaces = (text.rfind(space, start + LONGEST // 2, start + LONGEST) for space in "\n ")
        end = next((at + 1 for at in spaces if at > 0), start + LONGEST)
        yield words.cut(start, end)
        start = end
    yield words.cut(start, len(text))


def _parts(words: Words) -> list[Splice | None]:
    """Spans of the user's text, and what the wording added. None starts or ends struck text."""
    text, origin, struck = words.excerpt.text, words.excerpt.origin, words.struck
    shift = np.where(origin < 0, np.inf, origin - np.arange(len(origin)))
    cuts = (np.flatnonzero((shift[1:] != shift[:-1]) | (struck[1:] != struck[:-1])) + 1).tolist()
    parts: list[Splice | None] = []
    for start, end in pairwise([0, *cuts, len(text)] if text else []):
        if struck[start] != (start > 0 and struck[start - 1]):
            parts.append(None)
        span = int(origin[start]), int(origin[end - 1]) + 1
        parts.append(text[start:end] if origin[start] < 0 else span)
    return parts
