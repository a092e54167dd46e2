"""Summaries of any length: a few sections, one window from each, streamed in order."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice

from bot.documents.clean import is_dialogue
from bot.documents.document import FEW_WORDS, Document
from bot.documents.excerpt import Excerpt, count_words
from bot.documents.sentences import Sentences, split
from bot.documents.terms import terms
from bot.generation.decoding import Decoding
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.generation.rules import UNWRITTEN, Rules
from bot.generation.window import Window
from bot.reply import Token, Tokens
from bot.summarizing.brief import STYLES, Brief
from bot.summarizing.plan import sections
from tokenizer import BREAK

TABLE = "This is a table, so it is best to ask about a row. It begins:"
ONE_SECTION = 2800  # pieces: a long news article
HEADLINE_SOURCE = 174  # pieces, as in training


@dataclass(frozen=True)
class Length:
    sentences: tuple[int, int]  # the least and the most of each section
    pieces: int  # the least for a full window
    sections: tuple[int, int]  # for an article, and for the longest text
    words: int  # the most in all


LENGTHS = {
    "short": Length((1, 1), 0, (1, 3), 120),
    "medium": Length((2, 3), 39, (1, 6), 400),
    "long": Length((2, 4), 50, (3, 14), 1000),
}
ONE_SENTENCE = Length((1, 1), 0, (1, 1), 120)


def windows(sentences: Sentences, length: Length, room: int) -> list[list[int]]:
    """The sentences that are read. Each doubling of a long text adds a section or two."""
    size = int(sentences.sizes.sum())
    fewest, most = length.sections
    doublings = max(0, math.ceil(math.log2(size / ONE_SECTION)))
    count = min(fewest + math.ceil(doublings * (most - fewest) / 5), most, max(1, size // 200))
    return sections(sentences, count, room)


def summarize(request: Request, document: Document, brief: Brief) -> Tokens:
    return _summarize(request, document, LENGTHS[brief.length])


def _summarize(request: Request, document: Document, length: Length) -> Tokens:
    writer, decoding, status = request.writer, request.decoding, request.status
    if count_words(document.text, FEW_WORDS) < FEW_WORDS and len(document.text) < 200:
        text = document.text
        yield from quote(Excerpt.of(text)[len(text) - len(text.lstrip()), len(text)], text)
        return
    if document.is_table:  # the model mixes up cells
        lead = range(min(length.sentences[1], len(document.prose)))
        yield from say(TABLE)
        yield from quote(document.prose.join(lead), document.text, " ")
        return
    chosen = windows(document.prose, length, writer.room)
    decoding = _shared_out(decoding, len(chosen))
    words = length.words
    for done, indexes in enumerate(chosen):
        window = writer.window("summary", document.prose.join(indexes))
        asked, rules = _settings(replace(request, decoding=decoding), window, length)
        share = words // (len(chosen) - done)
        with closing(asked.write(window, rules)) as tokens:
            written = ""
            for token in _paragraph(tokens, done):
                if not decoding.min_tokens and _is_enough(written, token.text, length, share):
                    break
                if token.text[0].isspace() and len(written.split()) >= words:
                    status.cut_short = True
                    break
                written += token.text
                yield token
        words -= len(written.split())
        status.progress = (done + 1) / len(chosen)


def as_tuned(request: Request, document: Document, brief: Brief) -> Tokens:
    """For a model trained on a user's pairs: the text as it is, and no rules on the reply."""
    writer, decoding, status = request.writer, request.decoding, request.status
    task, length = STYLES[brief.style].task, LENGTHS[brief.length]
    if len(writer.tokenizer.ids((whole := Excerpt.of(document.text)).text)) <= writer.room:
        contexts = [whole]
    else:
        contexts = list(map(document.raw.join, windows(document.raw, length, writer.room)))
    decoding = _shared_out(decoding, len(contexts))
    for done, context in enumerate(contexts):
        window = writer.window(task, context)
        with closing(
            replace(request, decoding=decoding).write(window, writer.free_rules())
        ) as tokens:
            yield from _paragraph(tokens, done)
        status.progress = (done + 1) / len(contexts)


def headline(request: Request, document: Document, brief: Brief) -> Tokens:
    """A headline with a word that the text lacks gives way to a summary of one sentence."""
    writer = request.writer
    opening = document.prose.join(next(document.prose.runs(min(HEADLINE_SOURCE, writer.room))))
    window = writer.window("headline", opening)
    rules = Rules(40, min_pieces=3, no_repeat=2, banned=(*UNWRITTEN, BREAK))
    tokens = list(window.tokens(request.with_beams().steps(window, rules)))
    said = terms("".join(token.text for token in tokens))
    if said and len(said) == len(set(said) & set(terms(opening.text))):
        yield from tokens
    else:
        yield from _summarize(request, document, ONE_SENTENCE)


def _settings(request: Request, window: Window, length: Length) -> tuple[Request, Rules]:
    """A least length would pad a short text with inventions, so it shrinks with the text."""
    writer = request.writer
    if is_dialogue(window.context.text):
        least = min(length.pieces, len(window.ids) // 8)
        return request.with_beams(), replace(writer.free_rules(), min_pieces=least + 1)
    least = min(length.pieces, len(window.ids) // 5)
    sentences = length.sentences[0] if least >= 24 else 1

    def may_end(pieces: Sequence[int]) -> bool:
        return _count(writer.tokenizer.decode(pieces), sentences) >= sentences

    longest = writer.skills.longest_reply
    return request, Rules(longest, least + 1, 3, writer.sentence_ends, may_end=may_end)


def _is_enough(written: str, coming: str, length: Length, words: int) -> bool:
    """Whether `coming` starts a sentence that there is no room for."""
    if not (coming[0].isspace() and written.rstrip("\"'”’)").endswith((".", "!", "?"))):
        return False
    count = _count(written)
    if _count(written + coming) == count:  # that full stop was an abbreviation's
        return False
    return count >= length.sentences[1] or len(written.split()) + 30 > words


def _count(text: str, most: int | None = None) -> int:
    return sum(1 for _ in islice(split(text), most))


def _shared_out(decoding: Decoding, sections: int) -> Decoding:
    least = decoding.min_tokens and math.ceil(decoding.min_tokens / sections)
    return replace(decoding, min_tokens=least)


def _paragraph(tokens: Tokens, before: int) -> Iterator[Token]:
    for first in islice(tokens, 1):
        yield replace(first, text="\n\n" * bool(before) + first.text.lstrip())
    yield from tokens
