"""Key points. The model can splice two sentences into a false one, so each point is checked."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

import numpy as np

from bot.documents.document import Document
from bot.documents.sentences import Sentences
from bot.documents.terms import terms
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.generation.search import Step
from bot.generation.window import Window
from bot.reply import Token, Tokens
from bot.summarizing.brief import Brief
from bot.summarizing.prose import LENGTHS, Length, windows
from tokenizer import BREAK, EOS

# Words that turn a statement round, or into a mere possibility.
HEDGE = re.compile(
    r"(?i)\b(?:no|not|never|nor|cannot|without|if|unless|may|might|could)\b|n['’]t\b"
)


def key_points(request: Request, document: Document, brief: Brief) -> Tokens:
    """A point that only shortens one sentence is kept. Any other gives way to that sentence."""
    writer, status, length = request.writer, request.status, LENGTHS[brief.length]
    sentences = document.prose
    chosen = windows(sentences, length, writer.room)
    most = length.sentences[1] + 1 if len(chosen) == 1 else 2
    mark = "-"
    for done, indexes in enumerate(chosen):
        points = dict(islice(_points(request, sentences, indexes, length), most))
        # The model often makes two points of one sentence. The opening ones fill the gap.
        statements = [i for i in indexes if _is_statement(sentences[i])] or indexes[:1]
        for index in statements:
            if len(points) < min(most, 3):
                points.setdefault(index, [])
        for index, tokens in sorted(points.items()):
            yield from say(mark)
            mark = "\n-"
            if tokens:
                yield from (replace(tokens[0], text=" " + tokens[0].text), *tokens[1:])
            else:
                whole = sentences.join([index])
                yield from quote(whole[0, len(whole.text.rstrip(".")) or 1], document.text, " ")
        status.progress = (done + 1) / len(chosen)


def _points(
    request: Request,
    sentences: Sentences,
    indexes: list[int],
    length: Length,
) -> Iterator[tuple[int, list[Token]]]:
    """The sentence behind each point, with the point's tokens if they pass the check."""
    writer = request.writer
    window = writer.window("highlights", sentences.join(indexes))
    least = min(length.pieces, len(window.ids) // 3) + 1
    steps = list(request.steps(window, replace(writer.free_rules(), min_pieces=least)))
    runs = groupby(steps, lambda step: step.piece in (BREAK, EOS))
    for point in [list(run) for is_gap, run in runs if not is_gap and len(steps[0].attention)]:
        tokens, index = (
            list(window.tokens(point)),
            _most_attended(window, point, sentences, indexes),
        )
        finished = point[-1] is not steps[-1]
        if finished and shortens("".join(token.text for token in tokens), sentences[index]):
            yield index, tokens
        elif _is_statement(sentences[index]):
            yield index, []


def _is_statement(sentence: str) -> bool:
    return len(terms(sentence)) >= 4 and not sentence.endswith("?")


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
