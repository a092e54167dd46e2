"""Replies that quote by place: every mention, the files that have one, a part, or what follows."""

from collections.abc import Iterator

from bot.answering.citing import PASSAGES, quoted
from bot.answering.findings import WORDS, Quote
from bot.answering.structure import numbered, section
from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.documents.quotations import laid_out
from bot.documents.terms import sentence_terms
from bot.documents.texts import Texts
from bot.english.terms import terms
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.reply import Passage, Tokens

NO_MORE = "The text says no more there."
MOST_GATHERED = 25
LONGEST_SHOWN = 30  # words of a sentence beside a file's name

Place = tuple[Document, int]  # a sentence


def mentions_of(texts: Texts, words: str) -> list[Place]:
    wanted = set(terms(words))
    return [
        (document, i)
        for document in texts.documents
        for i, held in enumerate(sentence_terms(document))
        if wanted and wanted.issubset(held) and not document.owners[i].copy
    ]


def mentions(request: Request, texts: Texts, places: list[Place]) -> Tokens:
    passages = _cite(request, texts, places)
    for number, ((document, i), passage) in enumerate(zip(places, passages, strict=False)):
        words = quote(laid_out(document, [i]), document.text, "\n- " if number else "- ")
        yield from texts.shifted(document, words)
        if where := passage.place(len(texts.documents) > 1, section=False):
            yield from say(f" ({where})")
    if len(places) > MOST_GATHERED:
        yield from say(f"\nThese are the first {MOST_GATHERED} of {len(places):,}.")


def files(request: Request, texts: Texts, places: list[Place], words: str) -> Tokens:
    """Each with its first mention, where there are few."""
    first = list({document: (document, i) for document, i in reversed(places)}.values())[::-1]
    _cite(request, texts, first)
    verb = "mentions" if len(first) == 1 else "mention"
    yield from say(f'{len(first):,} of {len(texts.documents):,} texts {verb} "{words}":')
    for document, i in first:
        yield from say(f"\n- {texts.name_of(document)}")
        if len(first) <= 6 and document.sentences.words(i) <= LONGEST_SHOWN:
            yield from say(":")
            yield from texts.shifted(document, quote(laid_out(document, [i]), document.text, " "))


def _cite(request: Request, texts: Texts, places: list[Place]) -> list[Passage]:
    passages = [texts.passage(d, d.extent(range(i, i + 1))) for d, i in places[:MOST_GATHERED]]
    request.status.passages = passages[:PASSAGES]
    for passage in passages:
        request.status.rest_on(passage)
    return passages


def part_named(texts: Texts, name: str) -> Quote | None:
    """Such as "clause 4"."""
    found = ((d, numbered(d, name)) for d in (*texts.asked, *texts.others))
    return next((Quote(d, *section(d, block)) for d, block in found if block), None)


def source_of(request: Request, texts: Texts, document: Document, span: Span) -> Tokens:
    """For "where does it say that?": the evidence of an earlier answer, and its place."""
    tokens = quoted(request, texts, [Quote(document, list(document.sentences_at(span)))], gap="\n")
    line = document.text.count("\n", 0, span[0]) + 1
    yield from say(f"It says so here ({texts.passage(document, span).place() or f'line {line}'}):")
    yield from tokens


def more_of(request: Request, texts: Texts, document: Document, span: Span, said: str) -> Tokens:
    """For "tell me more": an earlier answer's evidence if it was not shown, and what follows it."""
    start, spoken = document.sentences_at(span).start, said.lower()
    while start < len(document.owners) and document.sentences[start][-30:].lower() in spoken:
        start += 1
    if sentences := list(_following(document, start, document.sentences_at(span)[-1])):
        return quoted(request, texts, [Quote(document, sentences)])
    return request.notice(NO_MORE)


def _following(document: Document, start: int, last: int) -> Iterator[int]:
    """About a passage's worth, within the section of the last sentence that was given."""
    words, heading = 0, document.owners[max(last, start - 1)].heading
    for i in range(start, len(document.owners)):
        block = document.owners[i]
        if block.furniture:
            continue
        if words >= WORDS or block.is_heading or block.heading is not heading:
            return
        words += document.sentences.words(i)
        yield i
