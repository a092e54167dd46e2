"""Summaries by a model that a user trained: it reads the text as it is, and writes freely."""

import math
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bot.documents.document import Document
from bot.generation.request import Request
from bot.generation.sized import Sized
from bot.reply import Tokens
from bot.summarizing.brief import STYLES, Brief
from bot.summarizing.scope import scope

OPENING = 0.6  # the share of a window that goes to its stretch's first sentences
ONE_WINDOW = 2800  # pieces: a long news article
WINDOWS = {"short": (1, 3), "medium": (1, 6), "long": (3, 14)}  # for that, and for the longest text


def summarize(request: Request, document: Document, brief: Brief) -> Tokens:
    writer = request.writer
    text = writer.as_given(document)
    if brief.about:
        topic = document.sentences.join([each.index for each in scope(document, brief.about)])
        text = Sized(topic, writer.tokenizer, writer.room)
    if text.fits(writer.room):
        contexts = [text.text]
    else:
        contexts = list(map(text.join, windows(text, brief.length, writer.room)))
    request = request.shared_among(len(contexts))
    for done, context in enumerate(contexts):
        window = writer.window(STYLES[brief.style].task, context)
        with closing(request.write(window, writer.free_rules())) as tokens:
            for at, token in enumerate(tokens):
                yield (
                    token if at else replace(token, text="\n\n" * bool(done) + token.text.lstrip())
                )
        request.status.progress = (done + 1) / len(contexts)


def windows(sentences: Sized, length: str, room: int) -> list[list[int]]:
    """One from each of a few even stretches. Each doubling of a long text adds one or two."""
    ends = np.cumsum(sentences.sizes)
    fewest, most = WINDOWS[length]
    doublings = max(0, math.ceil(math.log2(ends[-1] / ONE_WINDOW)))
    count = min(fewest + math.ceil(doublings * (most - fewest) / 5), most, max(1, ends[-1] // 200))
    cuts = np.searchsorted(ends, np.linspace(0, ends[-1], count + 1)[1:-1], "right").tolist()
    bounds = sorted({0, *cuts, len(sentences)})
    return [_fill(sentences, list(range(start, stop)), room) for start, stop in pairwise(bounds)]


def _fill(sentences: Sized, stretch: list[int], room: int) -> list[int]:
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
