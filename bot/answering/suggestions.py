"""Questions worth asking: the model makes some up, and keeps those it then answers with ease."""

from collections.abc import Iterator

from bot.answering.answers import Reader
from bot.answering.index import index_of
from bot.documents.document import Document
from bot.documents.terms import terms
from bot.generation.request import Request
from bot.generation.rules import Rules

TRIES = 14
TRUSTED = 4  # far above the 0 that an answer needs
GOLDEN = 0.382  # steps of this share of a text spread out evenly, however many are taken


def suggestions(request: Request, document: Document) -> Iterator[str]:
    """Each is asked of one sentence. From more, the model splices their subjects together."""
    writer, index = request.writer, index_of(document)
    sentences = index.sentences
    rich = [i for i, held in enumerate(index.terms) if len(held) >= 5 and sentences[i][-1] != "?"]
    places = dict.fromkeys(int(turn * GOLDEN % 1 * len(rich)) for turn in range(TRIES) if rich)
    for sentence in (rich[place] for place in places):
        window = writer.window("ask", sentences.join([sentence]))
        steps = request.plain(beams=3).steps(window, Rules(24, no_repeat=2))
        question = "".join(token.text for token in window.tokens(steps))
        asked = terms(question)
        if not (question.endswith("?") and 2 <= len(asked) == len(set(asked))):
            continue
        if index.coverage(asked, [sentence]) < 0.7:
            continue
        found = Reader(request.plain(), index, question).find()
        if found and found.trust >= TRUSTED and found.evidence.text == sentences[sentence]:
            said = set(terms("".join(token.text for token in found.tokens)))
            if said and said.isdisjoint(asked):
                yield question
