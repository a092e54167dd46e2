"""Questions worth asking: the model makes some up, and keeps those it then answers with ease."""

from collections.abc import Iterator

import numpy as np

from bot.answers import Reader
from bot.documents.passages import Index
from bot.documents.terms import terms
from bot.generation.decoding import Decoding
from bot.generation.rules import Rules
from bot.generation.writer import Writer
from bot.reply import Status

TRIES = 10
TRUSTED = 4.5  # far above the 0 that an answer needs
PASSAGE = 60  # pieces; from more, a question mixes sentences up


def suggestions(writer: Writer, index: Index, status: Status) -> Iterator[str]:
    runs = list(index.sentences.runs(min(PASSAGE, writer.room)))
    # Spread over the text, with its opening first.
    order = dict.fromkeys((np.arange(TRIES) * 0.382 % 1 * len(runs)).astype(int).tolist())
    answers = set()
    for at in order:
        window = writer.window("ask", index.sentences.join(runs[at]))
        steps = writer.steps(window, Decoding(), Rules(30, no_repeat=2), status)
        question = "".join(token.text for token in window.tokens(steps))
        asked = terms(question)
        if not question.endswith("?") or len(asked) < 2 or len(set(asked)) < len(asked):
            continue
        if max(index.coverage(asked, [i]) for i in runs[at]) < 0.75:
            continue
        found = Reader(writer, index, question, Decoding(), status).find()
        said = frozenset(terms("".join(token.text for token in found.tokens))) if found else None
        if (
            found
            and said
            and found.trust >= TRUSTED
            and said.isdisjoint(asked)
            and said not in answers
        ):
            answers.add(said)
            yield question
