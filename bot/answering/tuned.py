"""Answers by a model that a user trained. They need not be spans, so they are left as written."""

from bisect import bisect

from bot.answering.answers import NO_ANSWER, in_turn
from bot.answering.citing import cite
from bot.answering.question import Question
from bot.answering.ranker.scoring import Ranker
from bot.answering.search import Candidate, Search
from bot.documents.excerpt import Excerpt
from bot.documents.texts import Texts
from bot.generation.quoting import say
from bot.generation.request import Request
from bot.generation.sized import Sized
from bot.reply import Tokens
from tokenizer import NONE


def answer(request: Request, texts: Texts, question: Question, ranker: Ranker | None) -> Tokens:
    writer = request.writer
    for documents in in_turn(request, texts, question):
        request.status.notes += texts.notes(documents)
        if not (documents := [each for each in documents if each.sentences]):
            continue
        cite(request, texts, ranked := Search(writer, documents, question, ranker).rank())
        document, room = ranked[0].document, writer.room - len(writer.tokenizer.ids(question.text))
        context = _around(writer.as_given(document), ranked[0], room)
        window = writer.window("answer", context, question.text)
        steps = list(request.plain(request.decoding.beams).steps(window, writer.free_rules()))
        if steps[0].controls[NONE] < 0.5:
            tokens, span = list(window.tokens(steps)), ranked[0].span
            if source := tokens and tokens[0].source:
                span = document.extent(document.sentences_at(source))
            request.status.rest_on(texts.passage(document, span))
            yield from texts.shifted(document, (token for token in tokens))
            return
    yield from say(NO_ANSWER)


def _around(raw: Sized, best: Candidate, room: int) -> Excerpt:
    """The text as it was given, as in training: all of it, or a full window around a passage."""
    if raw.fits(room):
        return raw.text
    middle = bisect(raw.spans, sum(best.span) // 2, key=lambda span: span[0])
    kept: list[int] = []
    for at in sorted(
        range(max(middle - room, 0), min(middle + room, len(raw))),
        key=lambda at: abs(at + 0.75 - middle),
    ):
        if kept and (room := room - raw.sizes[at]) < raw.sizes[kept[0]]:
            break
        kept.append(at)
    return raw.join(sorted(kept))
