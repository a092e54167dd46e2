"""Summaries by a model that a user trained: it reads the text as it is, and writes freely."""

import math
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bot.documents.document import Document
from bot.documents.sentences import Sentences
from bot.generation.request import Request
from bot.reply import Tokens
from bot.summarizing.brief import STYLES, Brief
from bot.summarizing.topics import matter

OPENING = 0.6  # the share of a window that goes to its stretch's first sentences
ONE_WINDOW = 2800  # pieces: a long news article
WINDOWS = {"short": (1, 3), "medium": (1, 6), "long": (3, 14)}  # for that, and for the longest text


def summarize(request: Request, document: Document, brief: Brief) -> Tokens:
    writer = request.writer
    if brief.about:
        sentences, among = (
            document.sentences,
            [each.index for each in matter(document, brief.about)],
        )
    else:
        sentences, among = document.raw, list(range(len(document.raw)))
    if not brief.about and (whole := document.whole(writer.room)):
        contexts = [whole]
    else:
        contexts = list(map(sentences.join, windows(sentences, among, brief.length, writer.room)))
    request = request.shared_among(len(contexts))
    for done, context in enumerate(contexts):
        window = writer.window(STYLES[brief.style].task, context)
        with closing(request.write(window, writer.free_rules())) as tokens:
            for at, token in enumerate(tokens):
                yield (
                    token if at else replace(token, text="\n\n" * bool(done) + token.text.lstrip())
                )
        request.status.progress = (done + 1) / len(contexts)


def windows(sentences: Sentences, among: list[int], length: str, room: int) -> list[list[int]]:
    """One from each of a few even stretches. Each doubling of a long text adds one or two."""
    ends = np.cumsum(sentences.sizes[among])
    fewest, most = WINDOWS[length]
    doublings = max(0, math.ceil(math.log2(ends[-1] / ONE_WINDOW)))
    count = min(fewest + math.ceil(doublings * (most - fewest) / 5), most, max(1, ends[-1] // 200))
    cuts = np.searchsorted(ends, np.linspace(0, ends[-1], count + 1)[1:-1], "right").tolist()
    bounds = sorted({0, *cuts, len(among)})
    return [_fill(sentences, among[start:stop], room) for start, stop in pairwise(bounds)]


def _fill(sentences: Sentences, stretch: list[int], room: int) -> list[int]:
    sizes = sentences.sizes[stretch]
    if sizes.sum() <= room:
        return stretch
    rank = _centrality([sentences.ids[i] for i in stretch])
    opening = np.cumsum(sizes) <= OPENING * room
    rank[opening] = np.inf
    chosen = []
    for at in np.argsort(-rank, kind="stable").tolist():
        if sizes[at] <= room:
            room -= sizes[at]
            chosen.append(stretch[at])
    return sorted(chosen)


def _centrality(sentences: list[np.ndarray]) -> np.ndarray:
    """Each sentence's cosine with the sum of all, over pieces weighted by their rarity."""
    ids = np.concatenate(sentences)
    owner = np.repeat(np.arange(len(sentences)), [len(each) for each in sentences])
    owner, ids = np.divmod(np.unique(owner * (span := ids.max() + 1) + ids), span)
    counts = np.bincount(ids)[ids]
    rarity = np.log(1 + len(sentences) / counts)
    shared = np.bincount(owner, rarity**2 * np.log(counts))
    return shared / np.sqrt(np.bincount(owner, rarity**2))
