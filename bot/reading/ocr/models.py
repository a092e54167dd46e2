"""PaddleOCR's two models, from RapidOCR's wheel: one finds lines of text, and one reads a line.

RapidOCR's own pipeline takes twice as long, and would download a file that it found changed.
"""

import functools
import math
import os
from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np

DETECTOR, RECOGNIZER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
HEIGHT, STRIDE = 48, 8  # pixels of a line as the recognizer takes it, and of each of its steps
SPACE = 0.03  # a space is written at this chance, for the recognizer is slow to write one
MOST_LINES = 3000
# The detector marks a line's core. These are its authors' values.
INK, LEAST_SCORE, GROWTH = 0.3, 0.5, 1.6


class LineBox(NamedTuple):
    """A rectangle in a picture. A point is x + yj, in pixels from the top left."""

    centre: complex
    direction: complex  # of length 1, along its width
    width: float
    height: float

    def at(self, x: Any, y: Any) -> Any:
        """The point at these shares of its width and height."""
        offset = (x - 0.5) * self.width + (y - 0.5) * self.height * 1j
        return self.centre + self.direction * offset

    def turned(self, quarters: int) -> "LineBox":
        sides = (self.height, self.width) if quarters % 2 else (self.width, self.height)
        return LineBox(self.centre, self.direction * 1j**quarters, *sides)


class Transcript(NamedTuple):
    text: str
    places: np.ndarray  # [characters]: where each stands, as a share of the line's width
    confidence: float


def detect(picture: np.ndarray, pixels: float) -> list[LineBox]:
    """The lines of a grey picture, which is looked at in about so many pixels."""
    scale = min(math.sqrt(pixels / picture.size), 2)
    size = [max(round(side * scale / 32), 1) * 32 for side in picture.shape[::-1]]
    scores = _run(DETECTOR, cv2.resize(picture, size, interpolation=cv2.INTER_AREA))[0]
    cores = cv2.dilate((scores > INK).astype(np.uint8), np.ones((2, 2), np.uint8))
    outlines, _ = cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    back = np.divide(picture.shape[::-1], size)
    lines = []
    for outline in sorted(outlines, key=cv2.contourArea)[-MOST_LINES:]:
        x, y, width, height = cv2.boundingRect(outline)
        if min(width, height) < 3 or scores[y : y + height, x : x + width].max() < LEAST_SCORE:
            continue
        centre, (a, b), degrees = cv2.minAreaRect((outline * back).astype(np.float32))
        margin = GROWTH * a * b / (a + b)
        direction = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
        line = LineBox(complex(*centre), direction, a + margin, b + margin)
        lines.append(line if a >= b else line.turned(1))
    return lines


def recognize(strip: np.ndarray) -> Transcript:
    """Of one line, upright and `HEIGHT` high."""
    chances = _run(RECOGNIZER, strip)  # [steps, characters]; the first is CTC's blank
    best = chances.argmax(1)
    best[(best == 0) & (chances[:, -1] > SPACE)] = len(_alphabet()) - 1
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    text = "".join(_alphabet()[index] for index in best[steps])
    letters = steps[best[steps] != len(_alphabet()) - 1]
    confidence = float(chances[letters, best[letters]].mean()) if len(letters) else 0
    return Transcript(text, (steps + 0.5) * STRIDE / strip.shape[1], confidence)


def _run(model: str, picture: np.ndarray) -> np.ndarray:
    shades = picture.astype(np.float32) / 127.5 - 1
    return _session(model).run(None, {"x": np.stack([shades] * 3)[None]})[0][0]


@functools.cache
def _alphabet() -> list[str]:
    characters = _session(RECOGNIZER).get_modelmeta().custom_metadata_map["character"]
    return ["", *characters.split("\n"), " "]


@functools.cache
def _session(model: str) -> Any:
    # Its telemetry starts when it is imported, before any call could turn it off.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False  # keep nothing when idle
    path = files(rapidocr) / "models" / model
    if not path.is_file():
        raise ImportError(f"RapidOCR's {model} is missing. Install gistbot again.")
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
