"""Put a question to one passage, and pin what the model says to a true span of it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from bot.documents.excerpt import Excerpt, Span
from bot.documents.sentences import Sentences
from bot.generation.quoting import words
from bot.generation.request import Request
from bot.generation.rules import Rules
from bot.generation.search import Step
from bot.generation.window import Window
from bot.reply import Tokens
from tokenizer import EOS, NONE

LONGEST_ANSWER = 60  # pieces
MEASURE = re.compile(r"(?i)how (?:much|long|far|big|heavy)\b")
WITH_UNIT = re.compile(r"(?<!\S)\d\S{0,12}(?<![.,]) [a-z]+")


@dataclass(frozen=True)
class Reading:
    window: Window
    steps: list[Step]
    span: Span  # in the window's context
    sentence: int  # where the span starts, among the document's sentences
    evidence: Excerpt  # all the sentences that it touches
    none: float  # the model's probability that the passage holds no answer
    sure: float  # its probability of this answer, were there one

    @property
    def text(self) -> str:
        return self.window.context.text[slice(*self.span)]

    @property
    def is_verdict(self) -> bool:
        said = self.window.tokenizer.decode([step.piece for step in self.steps])
        return said.strip(" .").lower() in ("yes", "no")

    def tokens(self, text: str) -> Tokens:
        """The span in the user's own spelling, each word with the attention that found it."""
        for word, part in words(self.window.context[self.span], text):
            start, end = part.extent() or (0, 0)
            pieces = (self.window.offsets[:, 0] < end) & (self.window.offsets[:, 1] > start)
            step = max(self.steps, key=lambda step: step.attention[pieces].sum())
            yield self.window.token(word, step)


def read_passage(
    request: Request,
    sentences: Sentences,
    passage: Sequence[int],
    question: str,
) -> Reading:
    writer = request.writer
    window = writer.window("answer", sentences.join(passage), question)
    tuned = "answer" in writer.skills.tuned
    rules = writer.free_rules() if tuned else Rules(LONGEST_ANSWER)
    steps = list(request.steps(window, rules))
    none = float(steps[0].controls[NONE])
    sure = math.prod(step.probability for step in steps) / max(1 - none, 1e-6)
    steps = [step for step in steps if step.piece != EOS] or steps
    span = _snap(window, steps)
    if MEASURE.match(question):  # neither "250" nor "g" answers "How much flour?"
        for start, end in (figure.span() for figure in WITH_UNIT.finditer(window.context.text)):
            if start <= span[0] and span[1] <= end:
                span = start, end
    first, last = sentences.owners(passage, np.array([span[0], span[1] - 1]))
    evidence = sentences.join(passage[first : last + 1])
    return Reading(window, steps, span, passage[first], evidence, none, min(sure, 1.0))


def _snap(window: Window, steps: list[Step]) -> Span:
    """Where the answer stands in the passage: whole words, nearest to where the model looked."""
    context = window.context.text
    said = window.tokenizer.decode([step.piece for step in steps]).strip()
    attention = np.sum([step.attention for step in steps], axis=0)[window.start :]

    def looked_at(span: Span) -> float:
        return attention[(window.spans[:, 0] < span[1]) & (window.spans[:, 1] > span[0])].sum()

    places = [m.span() for m in re.finditer(re.escape(said), context, re.IGNORECASE) if m[0]]
    if not places:
        places = [
            _resemblance(
                said, context, int(window.spans[steps[0].attention[window.start :].argmax(), 0])
            )
        ]
    start, end = max(places, key=looked_at)
    for word in re.finditer(r"[^\W_]+(?:[.,]\d+)*", context):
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
