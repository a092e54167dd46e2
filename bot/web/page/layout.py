"""A document's blocks, for the browser to draw. It has the text, so they are mostly offsets."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from bot import Document
from bot.documents.blocks import Block
from bot.documents.excerpt import Excerpt, Splice

LONGEST = 4000  # characters of a paragraph; the browser lays each out whole


def layout(document: Document) -> Iterator[dict[str, Any]]:
    """Each has `cells`: a row's own, or a label and the words, or the words alone."""
    page = None
    heads = {block.parent for block in document.blocks if block.kind == "row"}
    for block in document.blocks:
        if (number := document.page(block.start)) != page:
            page = number
            yield {"kind": "page", "cells": [[f"Page {page}"]]}
        drawn = {"kind": block.kind, "level": block.level, "aside": block.furniture}
        if block.kind == "row":
            cells = [_parts(cell) for cell in document.cells(block)]
            yield {**drawn, "head": block in heads, "cells": cells}
            continue
        label = [[(block.label.start, block.label.end)]] if block.label else []
        words = _code(block) if block.kind == "code" else document.words(block, labelled=False)
        for stretch in _stretches(words):
            yield {**drawn, "cells": [*label, _parts(stretch)]}
            label = []


def _code(block: Block) -> Excerpt:
    """With the line breaks and the indents that its wording lacks."""
    margin = min(line.indent for line in block.lines)
    parts: list[Excerpt | str] = []
    for line in block.lines:
        parts.append("\n" * bool(parts) + " " * (line.indent - margin))
        parts.append(Excerpt(line.text, np.arange(line.start, line.end)))
    return Excerpt.join(parts)


def _stretches(words: Excerpt) -> Iterator[Excerpt]:
    text, start = words.text, 0
    while len(text) - start > LONGEST:
        spaces = (text.rfind(space, start + LONGEST // 2, start + LONGEST) for space in "\n ")
        end = next((at + 1 for at in spaces if at > 0), start + LONGEST)
        yield words[start, end]
        start = end
    yield words[start, len(text)]


def _parts(words: Excerpt) -> list[Splice]:
    """Spans of the user's text, and between them what the wording added."""
    origin = words.origin
    shift = np.where(origin < 0, np.inf, origin - np.arange(len(origin)))
    cuts = (np.flatnonzero(shift[1:] != shift[:-1]) + 1).tolist()
    return [
        words.text[start:end]
        if origin[start] < 0
        else (int(origin[start]), int(origin[end - 1]) + 1)
        for start, end in pairwise([0, *cuts, len(origin)])
        if start < end
    ]
