"""Put a question to the GRU, and pin what it says to a true span of the text."""

import math
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from bot.documents.excerpt import Excerpt, Span
from bot.english.words import WORD
from bot.generation.quoting import words
from bot.generation.request import Request
from bot.generation.rules import Rules
from bot.generation.search import Step
from bot.generation.window import Window
from bot.reply import Tokens
from tokenizer import EOS, NONE

LONGEST_ANSWER = 60  # pieces


@dataclass(frozen=True)
class Reading:
    window: Window
    steps: list[Step]
    answer: Excerpt
    none: float  # the model's probability that what it read holds no answer
    sure: float  # its probability of this answer, were there one

    def pull(self, span: Span) -> float:
        """The share of its attention that a stretch of the user's text had as it began."""
        return float(self.steps[0].attention[self._within(span)].sum())

    def tokens(self, text: str) -> Tokens:
        """The answer in the user's own spelling, each word with the attention that found it."""
        for word, part in words(self.answer, text):
            pieces = self._within(part.extent() or (0, 0))
            step = max(self.steps, key=lambda step: step.attention[pieces].sum())
            yield self.window.token(word, step)

    def _within(self, span: Span) -> np.ndarray:
        offsets = self.window.offsets
        return (offsets[:, 0] < span[1]) & (offsets[:, 1] > span[0])


def read_span(request: Request, context: Excerpt, question: str) -> Reading:
    window = request.writer.window("answer", context, question)
    steps = list(request.steps(window, Rules(LONGEST_ANSWER)))
    none = float(steps[0].controls[NONE])
    sure = math.prod(step.probability for step in steps) / max(1 - none, 1e-6)
    steps = [step for step in steps if step.piece != EOS] or steps
    said = window.tokenizer.decode([step.piece for step in steps]).strip()
    answer = context[_snap(window, steps, said)]
    return Reading(window, steps, answer, none, min(sure, 1.0))


def _snap(window: Window, steps: list[Step], said: str) -> Span:
    """Where the answer stands in the passage: whole words, nearest to where the model looked."""
    context = window.context.text
    attention = np.sum([step.attention for step in steps], axis=0)[window.start :]

    def looked_at(span: Span) -> float:
        return attention[(window.spans[:, 0] < span[1]) & (window.spans[:, 1] > span[0])].sum()

    places = [m.span() for m in re.finditer(re.escape(said), context, re.IGNORECASE) if m[0]]
    if not places:
        first = int(window.spans[steps[0].attention[window.start :].argmax(), 0])
        places = [_resemblance(said, context, first)]
    start, end = max(places, key=looked_at)
    for word in WORD.finditer(context.replace("-", " ").replace("'", " ").replace("’", " ")):
        start = word.start() if word.start() < start < word.end() else start
        end = word.end() if word.start() < end < word.end() else end
    return start, end


def _resemblance(said: str, context: str, first: int) -> Span:
    """The stretch from about `first` that shares most with what the model said."""
    low = max(first - 15, 0)
    near = context[low : first + 2 * len(said) + 20]
    blocks = [
        b
        for b in SequenceMatcher(None, near, said, autojunk=False).get_matching_blocks()
        if b.size >= min(3, len(said)) and near[b.a : b.a + b.size].strip()
    ]
    if not blocks:
        return first, first + 1
    start, end = low + blocks[0].a, low + blocks[-1].a + blocks[-1].size
    found = context[start:end]
    return start + len(found) - len(found.lstrip()), start + len(found.rstrip())
