"""Questions worth asking: the model makes some up, and only those that hold up are kept."""

import math
from collections.abc import Iterator

from bot.answering.answers import is_sure
from bot.answering.findings import find
from bot.answering.index import index_of
from bot.answering.question import Question
from bot.answering.ranker.scoring import Ranker
from bot.answering.search import Search
from bot.documents.document import Document
from bot.english.figures import figures
from bot.english.terms import PRONOUNS, terms, words_of
from bot.generation.request import Request
from bot.generation.rules import Rules

TRIES = 16
GOLDEN = 0.382  # steps of this share of a text spread out evenly, however many are taken
FLUENT = 0.55  # the least mean probability of a question's pieces
SURE = 0.8
# The model's other questions are clumsy too often.
PLAIN = ("person", "day", "place", "amount")


def suggestions(request: Request, document: Document, ranker: Ranker | None) -> Iterator[str]:
    """The text's own questions, as a FAQ has them, and then the model's."""
    own = [b for b in document.blocks if b.kind == "heading" and b.text.endswith("?")]
    for block in own[:TRIES]:
        question = Question.of(document.words(block).text.removeprefix("Q: ").removeprefix("Q. "))
        search = Search(request.writer, [document], question, ranker)
        is_plain = question.wants and 1 < len(question.terms) < 9
        if is_plain and is_sure(search, find(request, search)):
            yield question.text
    for sentence, text in _made_up(request, document):
        finding = find(request, Search(request.writer, [document], Question.of(text), ranker))
        is_found = finding.right >= SURE and finding.sentences[0].sentences.start == sentence
        if is_found and _suits(Question.of(text), finding.reading.answer.text):
            yield text


def _suits(question: Question, answer: str) -> bool:
    """Whether the answer is the figure or the name that was asked for."""
    if not answer or not set(terms(answer)).isdisjoint(question.terms):
        return False
    return bool(figures(answer)) if question.wants in ("day", "amount") else answer[0].isupper()


def _made_up(request: Request, document: Document) -> Iterator[tuple[int, str]]:
    """Each is asked of one sentence. From more, the model splices their subjects together."""
    sentences, index = document.sentences, index_of(document)
    rich = [
        i
        for i, block in enumerate(document.owners)
        if 4 <= len(index.terms[i]) <= 24
        and block.kind in ("paragraph", "item")
        and not block.furniture
        and sentences[i][-1] == "."
    ]
    places = dict.fromkeys(int(turn * GOLDEN % 1 * len(rich)) for turn in range(TRIES) if rich)
    for sentence in (rich[place] for place in places):
        window = request.writer.window("ask", sentences.join([sentence]))
        steps = list(request.plain(beams=3).steps(window, Rules(20, no_repeat=2)))
        question = "".join(token.text for token in window.tokens(steps))
        fluency = math.exp(sum(math.log(step.probability) for step in steps) / len(steps))
        is_plain = question.endswith("?") and Question.of(question).wants in PLAIN
        if is_plain and fluency >= FLUENT and _follows(question, index.terms[sentence]):
            yield sentence, question


def _follows(question: str, held: list[str]) -> bool:
    """Whether it names its own subject, and asks of words that stand together in the sentence."""
    asked = terms(question)
    if not 2 <= len(asked) == len(set(asked)) or not PRONOUNS.isdisjoint(words_of(question)):
        return False
    places = [held.index(stem) for stem in asked if stem in held]
    in_order = places == sorted(places)
    return len(places) == len(asked) and in_order and places[-1] - places[0] <= len(asked)
