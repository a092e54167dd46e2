"""Quote the sentences that an answer rests on, and say in the reply's status where they stand."""

from collections.abc import Sequence
from itertools import groupby

from bot.answering.findings import Quote
from bot.answering.search import Candidate
from bot.answering.span import Reading
from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.documents.quotations import laid_out
from bot.documents.texts import Texts
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.reply import Evidence, Tokens

GOES_ON = 'That part goes on. Say "tell me more" for what follows.'
PASSAGES = 3


def cite(request: Request, texts: Texts, ranked: Sequence[Candidate]) -> None:
    request.status.passages = [texts.passage(c.document, c.span) for c in ranked[:PASSAGES]]


def set_span(request: Request, texts: Texts, document: Document, span: Span) -> None:
    """The citation that holds it becomes the evidence."""
    status, found = request.status, texts.passage(document, span)
    status.span = Evidence(*found[:3])
    status.citations.sort(key=lambda each: not each.start <= found.start < each.end)
    status.evidence = Evidence(*status.citations[0][:3])


def quoted(
    request: Request,
    texts: Texts,
    quotes: Sequence[Quote],
    reading: Reading | None = None,
    gap: str = "",
) -> Tokens:
    """The citations are set at once. Where several texts are quoted, each has its name."""
    status = request.status
    for each in quotes:
        for _, run in groupby(enumerate(each.sentences), lambda pair: pair[1] - pair[0]):
            first, *rest = (index for _, index in run)
            span = each.document.extent(range(first, first + len(rest) + 1))
            status.rest_on(texts.passage(each.document, span))
        if each.is_cut:
            status.notes.append(GOES_ON)
    status.passages = status.passages or status.citations[:PASSAGES]
    return _tokens(texts, quotes, reading, gap)


def _tokens(texts: Texts, quotes: Sequence[Quote], reading: Reading | None, gap: str) -> Tokens:
    is_named = len({each.document for each in quotes}) > 1
    for each in quotes:
        document, words = each.document, laid_out(each.document, each.sentences)
        if is_named:
            yield from say(f"{gap}{texts.name_of(document)}:")
            gap = " "
        is_read = reading and reading.document is document
        tokens = (
            reading.quote(words, gap) if reading and is_read else quote(words, document.text, gap)
        )
        yield from texts.shifted(document, tokens)
        gap = "\n"
