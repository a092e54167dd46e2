"""Key points. The model can splice two sentences into a false one, so each point is checked."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np

from bot.documents.document import Document
from bot.documents.sentences import Sentences, split
from bot.documents.terms import terms
from bot.generation.decoding import Decoding
from bot.generation.search import Step
from bot.generation.window import Window
from bot.generation.writer import Writer
from bot.quoting import quote, say
from bot.reply import Status, Tokens
from bot.summaries import Length, windows
from tokenizer import BREAK, EOS

# Words that turn a statement round, or into a mere possibility.
HEDGE = re.compile(
    r"(?i)\b(?:no|not|never|nor|cannot|without|if|unless|may|might|could)\b|n['’]t\b"
)


def key_points(
    writer: Writer, document: Document, length: Length, decoding: Decoding, status: Status
) -> Tokens:
    """A point that only shortens one sentence is kept. Any other gives way to that sentence."""
    sentences = document.prose
    chosen = windows(sentences, length, writer.room)
    most = length.sentences[1] + 1 if len(chosen) == 1 else 2
    used: set[str] = set()
    for done, indexes in enumerate(chosen):
        window = writer.window("highlights", sentences.join(indexes))
        rules = replace(
            writer.free_rules(), min_pieces=min(length.pieces, len(window.ids) // 3) + 1
        )
        steps = list(writer.steps(window, decoding, rules, status))
        runs = groupby(steps, lambda step: step.piece in (BREAK, EOS))
        for point in [list(run) for is_gap, run in runs if not is_gap][:most]:
            tokens = list(window.tokens(point))
            index = _most_attended(window, point, sentences, indexes)
            if not tokens or sentences[index] in used:
                continue
            yield from say("\n-" if used else "-")
            used.add(sentences[index])
            whole = point[-1] is not steps[-1]
            if whole and shortens("".join(token.text for token in tokens), sentences[index]):
                yield from (replace(tokens[0], text=" " + tokens[0].text), *tokens[1:])
            else:
                yield from quote(sentences.join([index]), document.text, " ")
        status.progress = (done + 1) / len(chosen)


def shortens(point: str, sentence: str) -> bool:
    """Whether the point is one stretch of the sentence, give or take a word or two."""
    said, source = terms(point), terms(sentence)
    if len(said) < 3 or len(HEDGE.findall(point)) != len(HEDGE.findall(sentence)):
        return False
    for start in range(len(source)):
        stretch = iter(source[start : start + len(said) + 2])
        if all(term in stretch for term in said):
            return True
    return False


def _most_attended(
    window: Window, point: list[Step], sentences: Sentences, indexes: list[int]
) -> int:
    attention = np.sum([step.attention for step in point], axis=0)[window.start :]
    return indexes[np.bincount(sentences.owners(indexes, window.spans[:, 0]), attention).argmax()]
