"""From a picture of a page to the phrases that a PDF's text layer would give."""

import cmath
import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np

from bot.cores import cores
from bot.reading.ocr import models
from bot.reading.ocr.ink import Ink
from bot.reading.ocr.models import HEIGHT, STRIDE, LineBox
from bot.reading.pdf import phrases
from bot.reading.pdf.page import Page
from bot.reading.pdf.phrases import Phrase, Word
from bot.reading.scans import PIXELS

DETECTED = 900_000  # pixels in which its lines are sought, and four times as many for small print
LEAST_HEIGHT = 11  # pixels of a line among those
STRIP = 2.1  # the height of a line's strip, in heights of its tall letters
# The recognizer drops letters that have fewer steps than this, and its time grows with the steps.
LETTER_STEPS, MOST_SQUEEZE, MOST_STRETCH = 2, 0.7, 1.3
MOST_WIDTH = 4000  # pixels of a line that it is given
LEAST_CONFIDENCE, SURE = 0.6, 0.95
BOLD_STROKE = 1.33  # times the width of the page's usual stroke


class Recognized(NamedTuple):
    line: LineBox
    transcript: models.Transcript
    ink: Ink


def read_page(image: Any, number: int, points: float) -> Page:
    """Of a Pillow image, whose longer side is so many points."""
    picture = np.asarray(image.convert("L"))
    if (scale := math.sqrt(PIXELS / picture.size)) < 0.9:
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if not (lines := _lines(picture)):
        return Page()
    with ThreadPoolExecutor(cores(), "gistbot-ocr") as threads:
        direction = _direction(picture, lines, threads)
        found = threads.map(partial(_recognize_along, picture, direction), lines)
    kept = [each for each in found if each.transcript.confidence >= LEAST_CONFIDENCE]
    return _page(kept, picture.shape, number, points / max(picture.shape) / direction)


def _lines(picture: np.ndarray) -> list[LineBox]:
    lines = models.detect(picture, DETECTED)
    least = LEAST_HEIGHT * math.sqrt(picture.size / DETECTED)
    if lines and np.quantile([line.height for line in lines], 0.3) < least:
        return models.detect(picture, 4 * DETECTED)
    return lines


def _direction(picture: np.ndarray, lines: list[LineBox], threads: ThreadPoolExecutor) -> complex:
    """In which the text runs. A page may be askew, on its side or upside down."""
    # Squaring makes a direction and its opposite the same.
    axis = cmath.sqrt(sum(line.direction**2 * (line.width - line.height) for line in lines) or 1)
    along = [_facing(line, axis) for line in lines if _is_along(line, axis)]
    longest = sorted(along, key=lambda line: line.width / line.height)[-9:]
    if not longest:
        return 1
    direction = axis * cmath.rect(1, np.median([cmath.phase(s.direction / axis) for s in longest]))
    direction /= abs(direction)
    starts = [line._replace(width=min(line.width, 10 * line.height)) for line in longest[-4:]]

    def confidence(quarters: int) -> float:
        found = threads.map(partial(_recognize, picture), [s.turned(quarters) for s in starts])
        return float(np.mean([each.transcript.confidence for each in found]))

    upright = confidence(0)
    return direction if upright > SURE or upright >= confidence(2) else -direction


def _is_along(line: LineBox, direction: complex) -> bool:
    return abs(cmath.phase((line.direction / direction) ** 2)) < math.radians(2 * phrases.SLANT)


def _facing(line: LineBox, direction: complex) -> LineBox:
    return line.turned(round(cmath.phase(direction / line.direction) / (math.pi / 2)) % 4)


def _recognize_along(picture: np.ndarray, direction: complex, line: LineBox) -> Recognized:
    if line.width < 3 * line.height:  # too short to show a direction of its own
        return _recognize(picture, _facing(line, direction)._replace(direction=direction))
    if _is_along(line, direction):
        return _recognize(picture, _facing(line, direction))
    both = _recognize(picture, line), _recognize(picture, line.turned(2))
    return max(both, key=lambda each: each.transcript.confidence)


def _recognize(picture: np.ndarray, line: LineBox) -> Recognized:
    ink = Ink(_strip(picture, line))
    # The detector's margins are wide around small print, which would leave its letters few steps.
    height = line.height * min(STRIP * ink.tallest, 1)
    close = line._replace(centre=line.at(0.5, ink.base - 0.4 * ink.tallest), height=height)
    natural = HEIGHT * line.width / height
    needed = LETTER_STEPS * STRIDE * (ink.letters + 8)
    wanted = np.clip(needed, MOST_SQUEEZE * natural, MOST_STRETCH * natural)
    steps = round(min(wanted, MOST_WIDTH) / STRIDE)
    strip = cv2.resize(_strip(picture, close), (max(steps, 2) * STRIDE, HEIGHT))
    return Recognized(line, models.recognize(strip), ink)


def _strip(picture: np.ndarray, line: LineBox) -> np.ndarray:
    size = max(round(line.width), 2), max(round(line.height), 2)
    corner, x, y = line.at(0, 0), line.direction, line.direction * 1j
    matrix = np.array([[x.real, y.real, corner.real], [x.imag, y.imag, corner.imag]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, matrix, size, None, flags, cv2.BORDER_REPLICATE)


def _page(found: list[Recognized], shape: tuple[int, ...], number: int, turn: complex) -> Page:
    """Multiplying a pixel's place by `turn` gives its place on the upright page, in points."""
    height, width = shape
    corners = np.array([0, width, height * 1j, width + height * 1j]) * turn
    page = Page(top=corners.imag.min(), bottom=corners.imag.max())
    strokes = [ink.stroke / ink.size(transcript.text) for _, transcript, ink in found]
    letters = [len(each.transcript.text) for each in found]
    usual = np.median(np.repeat(strokes, letters)) if found else 0
    for (line, transcript, ink), stroke in zip(found, strokes, strict=True):
        base = round((line.at(0.5, ink.base) * turn).imag, 1)
        size = max(round(ink.size(transcript.text) * line.height * abs(turn), 1), 1)
        bold = bool(stroke > BOLD_STROKE * usual)
        words = []
        for text, left, right in ink.words(transcript):
            rows = ink.base - 1.25 * ink.tallest, ink.base + 0.35 * ink.tallest
            box = line.at(np.array([left, right] * 2), np.repeat(rows, 2))
            x, y = (box.real / width).clip(0, 1), (box.imag / height).clip(0, 1)
            word = Word(text, number, [x.min(), y.min(), x.max(), y.max()])
            start, end = ((line.at(side, 0.5) * turn).real for side in (left, right))
            words.append(Phrase(f" {text}", start, end, base, size, bold, words=[word]))
        if words and _is_along(line, 1 / turn):
            page.phrases += phrases.from_words(words, _widest_space(words))
        elif words:
            page.asides.append(phrases.joined(words))
    for order, phrase in enumerate(phrase for row in phrases.rows(page.phrases) for phrase in row):
        phrase.order = order
    return page


def _widest_space(words: list[Phrase]) -> float:
    """In font sizes. A justified line of prose has wide spaces, but all of them are wide."""
    if len(words) < 3 or 2 * sum(word.text[1].islower() for word in words) < len(words):
        return phrases.GAP
    usual = float(np.median([after.left - word.right for word, after in pairwise(words)]))
    return max(phrases.GAP, 1.6 * usual / words[0].size)
