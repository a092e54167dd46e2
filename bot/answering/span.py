"""Put a question to the GRU, and pin what it says to a true span of the text."""

import math
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from bot.documents.document import Document
from bot.documents.excerpt import Excerpt, Span
from bot.english.words import WORD
from bot.generation.quoting import quote
from bot.generation.request import Request
from bot.generation.rules import Rules
from bot.generation.search import Step
from bot.generation.window import Window
from bot.reply import Tokens
from tokenizer import EOS, NONE

LONGEST_ANSWER = 60  # pieces
EXPONENT = re.compile(r"<sup>[^<]*</sup>")


@dataclass(frozen=True)
class Reading:
    document: Document
    window: Window
    steps: list[Step]
    answer: Excerpt
    none: float  # the model's probability that what it read holds no answer
    sure: float  # its probability of this answer, were there one

    @property
    def found(self) -> float:
        """The log odds that what it read holds an answer."""
        return math.log((1 - self.none + 1e-4) / (self.none + 1e-4))

    @property
    def place(self) -> Span | None:
        """Of the answer in the user's text, with an exponent that ends it."""
        if not (span := self.answer.extent()):
            return None
        raised = self.answer.origin[-1] < 0 and EXPONENT.match(self.document.text, span[1])
        return (span[0], raised.end()) if raised else span

    def pull(self, span: Span) -> float:
        """The share of its attention that a stretch of the user's text had as it began."""
        return float(self.steps[0].attention[self.window.within(span)].sum())

    def quote(self, words: Excerpt, before: str = "") -> Tokens:
        """An answering word has the attention that wrote it, and others the one that found it."""
        start, end = self.place or (0, 0)

        def attention_at(at: int) -> tuple[Window, np.ndarray]:
            if not start <= (place := int(words.origin[at])) < end:
                return self.window, self.steps[0].attention
            pieces = self.window.within((place, place + 1))
            return self.window, max(
                (step.attention for step in self.steps), key=lambda each: each[pieces].sum()
            )

        return quote(words, self.document.text, before, attention_at)


def read_span(request: Request, document: Document, context: Excerpt, question: str) -> Reading:
    window = request.writer.window("answer", context, question)
    steps = list(request.steps(window, Rules(LONGEST_ANSWER)))
    none = float(steps[0].controls[NONE])
    sure = math.prod(step.probability for step in steps) / max(1 - none, 1e-6)
    steps = [step for step in steps if step.piece != EOS] or steps
    said = window.tokenizer.decode([step.piece for step in steps]).strip()
    answer = context[_snap(window, steps, said)]
    return Reading(document, window, steps, answer, none, min(sure, 1.0))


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
