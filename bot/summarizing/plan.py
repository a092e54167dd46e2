"""Choose what the model reads of a text that is longer than its window."""

from itertools import pairwise

import numpy as np

from bot.documents.sentences import Sentences

OPENING = 0.6  # the share of a window that goes to its section's first sentences


def sections(sentences: Sentences, count: int, room: int) -> list[list[int]]:
    """Cut the text into `count` even sections, and fill a window of `room` pieces from each."""
    ends = np.cumsum(sentences.sizes)
    if count == 1 and ends[-1] <= room:
        return [list(range(len(sentences)))]
    cuts = np.searchsorted(ends, np.linspace(0, ends[-1], count + 1)[1:-1], "right").tolist()
    bounds = sorted({0, *(_paragraph_near(sentences, cut) for cut in cuts), len(sentences)})
    seen: set[str] = set()
    windows = []
    for start, stop in pairwise(bounds):
        # What a text says twice, as a thread of e-mails does, is offered once.
        fresh = {sentences[i]: i for i in reversed(range(start, stop)) if sentences[i] not in seen}
        if fresh:
            windows.append(_fill(sentences, sorted(fresh.values()), room))
            seen.update(sentences[i] for i in windows[-1])
    return windows


def _paragraph_near(sentences: Sentences, cut: int) -> int:
    """A section that opens in mid-paragraph would start on a "he" or a "but"."""
    before = range(cut, max(cut - 6, 0), -1)
    return next((i for i in before if sentences.starts_line(i)), cut)


def _fill(sentences: Sentences, section: list[int], room: int) -> list[int]:
    sizes = sentences.sizes[section]
    if sizes.sum() <= room:
        return section
    rank = _centrality([sentences.ids[i] for i in section])
    opening = np.cumsum(sizes) <= OPENING * room
    rank[opening] = np.inf
    chosen = []
    for at in np.argsort(-rank, kind="stable").tolist():
        if sizes[at] <= room:
            room -= sizes[at]
            chosen.append(section[at])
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
