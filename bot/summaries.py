"""Summaries of any length: a few sections, one window from each, streamed in order."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice

from bot.documents.clean import is_dialogue
from bot.documents.document import FEW_WORDS, Document
from bot.documents.sentences import Sentences, split
from bot.documents.windows import sections
from bot.excerpt import Excerpt, count_words
from bot.generation.decoding import Decoding
from bot.generation.rules import UNWRITTEN, Rules
from bot.generation.writer import Writer
from bot.quoting import quote
from bot.reply import Status, Token, Tokens
from tokenizer import BREAK

ONE_SECTION = 2800  # pieces: a long news article


@dataclass(frozen=True)
class Length:
    sentences: tuple[int, int]  # the least and the most of each section
    pieces: int  # the least for a full window
    sections: tuple[int, int]  # for an article, and for the longest text
    words: int  # the most in all


LENGTHS = {
    "short": Length((1, 1), 0, (1, 3), 120),
    "medium": Length((2, 4), 55, (1, 6), 400),
    "long": Length((2, 5), 55, (3, 14), 1000),
}


def windows(sentences: Sentences, length: Length, room: int) -> list[list[int]]:
    """The sentences that are read. Each doubling of a long text adds a section or two."""
    size = int(sentences.sizes.sum())
    fewest, most = length.sections
    doublings = max(0, math.ceil(math.log2(size / ONE_SECTION)))
    count = min(fewest + math.ceil(doublings * (most - fewest) / 5), most, max(1, size // 200))
    return sections(sentences, count, room)


def summarize(
    writer: Writer, document: Document, length: Length, decoding: Decoding, status: Status
) -> Tokens:
    if count_words(document.text, FEW_WORDS) < FEW_WORDS and len(document.text) < 200:
        text = document.text
        yield from quote(Excerpt.of(text)[len(text) - len(text.lstrip()), len(text)], text)
        return
    chosen = windows(document.prose, length, writer.room)
    decoding = _shared_out(decoding, len(chosen))
    words = length.words
    for done, indexes in enumerate(chosen):
        window = writer.window("summary", document.prose.join(indexes))
        rules = _rules(writer, length, len(window.ids), window.context.text, len(chosen))
        share = words // (len(chosen) - done)
        with closing(writer.write(window, decoding, rules, status)) as tokens:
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


def as_tuned(
    task: str,
    writer: Writer,
    document: Document,
    length: Length,
    decoding: Decoding,
    status: Status,
) -> Tokens:
    """For a model trained on a user's pairs: the text as it is, and no rules on the reply."""
    if len(writer.tokenizer.ids((whole := Excerpt.of(document.text)).text)) <= writer.room:
        contexts = [whole]
    else:
        contexts = list(map(document.raw.join, windows(document.raw, length, writer.room)))
    decoding = _shared_out(decoding, len(contexts))
    for done, context in enumerate(contexts):
        window = writer.window(task, context)
        with closing(writer.write(window, decoding, writer.free_rules(), status)) as tokens:
            yield from _paragraph(tokens, done)
        status.progress = (done + 1) / len(contexts)


def headline(
    writer: Writer, document: Document, length: Length, decoding: Decoding, status: Status
) -> Tokens:
    opening = document.prose.join(next(document.prose.runs(min(174, writer.room))))
    rules = Rules(
        40, min_pieces=min(5, len(opening.text) // 20 + 1), no_repeat=2, banned=(*UNWRITTEN, BREAK)
    )
    yield from writer.write(writer.window("headline", opening), decoding, rules, status)


def _rules(writer: Writer, length: Length, size: int, text: str, sections: int) -> Rules:
    # A least length would pad a short text with inventions, so it shrinks with the text.
    least = min(length.pieces, int(size * SHARE[is_dialogue(text)]))
    least = least if sections == 1 else least * 2 // 3
    sentences = length.sentences[0] if least >= 30 else 1

    def may_end(pieces: Sequence[int]) -> bool:
        return sentences == 1 or _count(writer.tokenizer.decode(pieces), sentences) == sentences

    return replace(writer.free_rules(), min_pieces=max(least, 1), may_end=may_end)


SHARE = [0.2, 0.13]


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
