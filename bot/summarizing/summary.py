"""Each kind of text gets its own kind of summary."""

import re

from bot.documents.document import FEW_WORDS, Document
from bot.documents.excerpt import Excerpt
from bot.documents.quotations import laid_out
from bot.english.words import count_words
from bot.generation.quoting import led_by, quote, say
from bot.generation.request import Request
from bot.reply import PULSE, Tokens
from bot.summarizing import minutes, prose, retelling, slides, tables
from bot.summarizing.brief import Brief
from bot.summarizing.scope import pages_named, said_by, scope
from bot.summarizing.statements import Statement, statements

NO_PROSE = "This text has no sentences to sum up, so it is best to ask about it. It begins:"
OPENING = 60  # words that are quoted of such a text
SHORT_PAGE = 90  # words; such a page or slide is quoted whole
PLANNING = 0.4  # the share of the progress that is done when the text is parsed


def summarize(request: Request, document: Document, brief: Brief) -> Tokens:
    text = document.text
    if count_words(text, FEW_WORDS) < FEW_WORDS and len(text) < 200 and not brief.about:
        yield from quote(Excerpt.of(text).strip(), text)
        return
    yield from _parsing(request, document)
    body, free = scope(document, brief.about), request.decoding.free
    is_page = brief.about and pages_named(document, brief.about)
    if is_page and not free and sum(len(each.words) for each in body) <= SHORT_PAGE:
        yield from quote(laid_out(document, [each.index for each in body]), text)
    elif body and minutes.is_conversation(scope(document, None)):
        yield from (retelling.retell_talk if free else minutes.summarize)(
            request, document, body, brief
        )
    elif not free and not brief.about and (deck := slides.slides_of(document)):
        yield from slides.summarize(request, document, deck, brief)
    elif tables.is_tabular(document, body):
        yield from _titled(document, brief, tables.summarize(request, document, body, brief))
    elif not any(each.quality for each in body):
        yield from _opening(document, body or document.keep(statements))
    elif free:
        yield from retelling.retell_prose(request, document, body, brief)
    else:
        if writer := minutes.writer_of(body):  # what it quotes would pass for the writer's words
            body = said_by(body, writer)
        yield from _titled(document, brief, prose.summarize(request, document, body, brief))


def _parsing(request: Request, document: Document) -> Tokens:
    """In stages, so that a long text shows its progress and can be stopped."""
    stages = (
        lambda: document.blocks,
        lambda: document.sentences,
        lambda: document.keep(statements),
    )
    for done, stage in enumerate(stages):
        request.status.progress = PLANNING * (done + 0.1) / len(stages)
        yield PULSE
        stage()
    request.status.progress = PLANNING
    yield PULSE


def _titled(document: Document, brief: Brief, tokens: Tokens) -> Tokens:
    has_room = not brief.sentences and (brief.length != "short" or not brief.words)
    is_named = document.title and not re.fullmatch(r"Sheet ?\d*", document.title.text)
    if document.title and is_named and has_room and not brief.about:
        yield from quote(document.words(document.title, labelled=False), document.text)
        tokens = led_by("\n\n", tokens)
    yield from tokens


def _opening(document: Document, body: list[Statement]) -> Tokens:
    """Of a list of names, or of code."""
    shown, words = [], 0
    for each in body:
        if words < OPENING:
            shown.append(each.index)
            words += len(each.words) + 1
    if is_cut := len(shown) < len(body):
        yield from say(NO_PROSE)
    if shown:
        yield from quote(document.sentences.join(shown), document.text, "\n" if is_cut else "")
