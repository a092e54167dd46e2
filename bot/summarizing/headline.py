"""A headline of at most 12 words: the text's title, its whole first sentence, or its subjects."""

from dataclasses import replace

import numpy as np

from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.generation.quoting import capitalized, quote
from bot.generation.request import Request
from bot.generation.rules import UNWRITTEN, Rules
from bot.reply import Tokens
from bot.summarizing.brief import Brief
from bot.summarizing.retelling import OWN_WORDS
from bot.summarizing.scope import scope
from bot.summarizing.statements import statements
from bot.summarizing.subjects import subjects
from bot.understanding.revisions import revisions
from tokenizer import BREAK

LONGEST = 12  # words
SOURCE = 174  # pieces, as in training
RULES = Rules(40, min_pieces=3, no_repeat=2, banned=(*UNWRITTEN, BREAK))


def headline(request: Request, document: Document, brief: Brief) -> Tokens:
    free, body = request.decoding.free, scope(document, brief.about) or document.keep(statements)
    if not free and not brief.about and (own := own_headline(document)):
        yield from quote(own, document.text)
        return
    body = [each for each in body if each.quality] or body
    opening = document.sentences.join([each.index for each in body[:20]])
    writer = request.writer
    window = writer.window("headline", writer.clipped(opening, min(SOURCE, writer.room)))
    if free:
        request.status.notes.append(OWN_WORDS)
        yield from request.with_beams().write(window, RULES)
        return
    attention = np.mean(
        [step.attention for step in request.steps(window, replace(RULES, max_pieces=16))], axis=0
    )
    named = subjects(document, body, pull=lambda span: attention[window.within(span)].sum())
    yield from capitalized(quote(named or _first_words(opening), document.text))


def own_headline(document: Document) -> Excerpt | None:
    """Its title, or a first sentence that nothing after it qualifies, where that is short."""
    if document.title:
        words = document.words(document.title, labelled=False)
        return words if len(words.text.split()) <= LONGEST else None
    body = scope(document, None)
    if not body or not body[0].quality or body[0].needs or body[0].block.kind != "paragraph":
        return None
    words = document.sentences.join([body[0].index])
    is_qualified = any(each.needs is body[0] for each in body[1:2])
    if is_qualified or len(words.text.split()) > LONGEST or revisions(document, body[0].index):
        return None
    return words


def _first_words(text: Excerpt) -> Excerpt:
    """Of a text that names nothing, such as one of figures alone."""
    return text[0, len(" ".join(text.text.partition("\n")[0].split(" ")[:2]))]
