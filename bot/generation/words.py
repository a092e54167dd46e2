"""Pieces merged into words, by one rule for source and reply, in a token and on the page."""

import numpy as np

from bot.documents.excerpt import Span
from bot.english.words import WORD

LONGEST = 200  # characters


def joins(word: str, piece: str) -> bool:
    """Whether a piece goes on with the word before it.

    In a script without spaces each character is a word, so two letters can touch and be apart.
    """
    last, first = word[-1:], piece[:1]
    # "a" stands in for a mark, after which such a character starts a word too.
    seam = (last if last.isalnum() else "a") + first
    apart = (
        last.isspace() or first.isspace() or (not seam.isascii() and len(WORD.findall(seam)) == 2)
    )
    return 0 < len(word) < LONGEST and not apart


def merged(text: str, offsets: np.ndarray) -> tuple[list[Span], np.ndarray]:
    """The words that these pieces make up, and each piece's word: one past the last for none."""
    words: list[Span] = []
    word_of = []
    for start, end in offsets.tolist():
        if start < 0 or not (piece := text[start:end]).strip():
            word_of.append(-1)
            continue
        first, last = words[-1] if words else (0, 0)
        if first <= start < last or (start == last and joins(text[first:last], piece)):
            words[-1] = first, max(last, end)
        else:
            words.append((start, end))
        word_of.append(len(words) - 1)
    return words, np.array(word_of, int) % (len(words) + 1)


def trimmed(text: str, word: Span) -> Span:
    """Without the marks around it. Of marks alone, nothing is left."""
    if text[slice(*word)].isalnum():
        return word
    found = list(WORD.finditer(text, *word))
    return (found[0].start(), found[-1].end()) if found else (0, 0)
