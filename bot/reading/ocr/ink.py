"""What the recognizer does not tell of a line: its baseline, its type, and its words' edges."""

import re
from itertools import pairwise

import cv2
import numpy as np

from bot.reading.ocr.models import Transcript

TALL = re.compile(r"[A-Z\dbdfhkl]")
TALL_HEIGHT, SHORT_HEIGHT = 0.7, 0.5  # of letters above the baseline, as shares of the font size
ZOOMED = 96  # a letter is few pixels high, so it is measured in a strip of this height


class Ink:
    """The letters in the strip of one line. Lengths are shares of the strip's height."""

    def __init__(self, strip: np.ndarray) -> None:
        width = min(round(ZOOMED * strip.shape[1] / len(strip)), 100 * ZOOMED)
        zoomed = cv2.resize(strip, (max(width, 2), ZOOMED))
        ink = cv2.threshold(zoomed, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
        if ink.mean() > 0.5:  # light letters on a dark ground
            ink = 1 - ink
        _, labels, blots, _ = cv2.connectedComponentsWithStats(ink)
        tops, bottoms = blots[:, 1] / ZOOMED, (blots[:, 1] + blots[:, 3]) / ZOOMED
        # Rules, dots and the ends of other lines' letters do not cross the middle, or cross it all.
        letters = (tops < 0.55) & (bottoms > 0.5) & (bottoms - tops < 1)
        letters[0] = False  # the ground
        self.base = float(np.quantile(bottoms[letters], 0.4)) if letters.any() else 0.75
        self._heights = self.base - tops[letters] if letters.any() else np.array([0.5])
        self.tallest = max(float(np.quantile(self._heights, 0.95)), 0.25)
        self.letters = int(letters.sum())
        own = letters[np.asarray(labels, int)]
        outline = np.count_nonzero(np.diff(own)) + np.count_nonzero(np.diff(own, axis=0))
        self.stroke = 2 * np.count_nonzero(own) / max(int(outline), 1) / ZOOMED
        top = max(round(ZOOMED * (self.base - self.tallest)), 0)
        self._columns = np.flatnonzero(ink[top : round(ZOOMED * self.base) + 1].any(0)) / width

    def size(self, text: str) -> float:
        """Of the font, from the height of the letters that the text shows to be tall."""
        tall = len(TALL.findall(text)) / max(sum(map(str.isalnum, text)), 1)
        height = float(np.quantile(self._heights, 1 - (tall or 1) / 2))
        return max(height / (TALL_HEIGHT if tall else SHORT_HEIGHT), 0.3)

    def words(self, transcript: Transcript) -> list[tuple[str, float, float]]:
        """Each with its edges, as shares of the width. Two part at the widest gap between them."""
        found = list(re.finditer(r"\S+", transcript.text))
        columns = self._columns if len(self._columns) else np.array([0, 1])
        edges = [columns[0]]
        for word, following in pairwise(found):
            last, first = transcript.places[word.end() - 1], transcript.places[following.start()]
            between = np.array([last, *columns[(columns > last) & (columns < first)], first])
            widest = np.diff(between).argmax()
            edges += [between[widest], between[widest + 1]]
        edges = np.maximum.accumulate([*edges, columns[-1]]).tolist()
        return list(zip([word[0] for word in found], edges[0::2], edges[1::2], strict=False))
