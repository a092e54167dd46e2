"""A summary in prose or in points: the plan's parts, written one after another."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from bot.documents.document import FEW_WORDS, Document
from bot.documents.excerpt import Excerpt
from bot.english.words import count_words
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.generation.rules import Rules
from bot.reply import PULSE, Token, Tokens
from bot.summarizing import dialogue
from bot.summarizing.brief import STYLES, Brief
from bot.summarizing.guide import Guide
from bot.summarizing.plan import Part, Planner, is_conversation
from bot.summarizing.statements import Statement, statements
from bot.summarizing.topics import matter

TABLE = "This is a table, so it is best to ask about a row. It begins:"
NO_PROSE = "This text has no sentences to sum up, so it is best to ask about it. It begins:"
OPENING = 60  # words that are quoted of such a text
PLANNING = 0.4  # the share of the progress that is done when the plan is


def summarize(request: Request, document: Document, brief: Brief) -> Tokens:
    text = document.text
    if count_words(text, FEW_WORDS) < FEW_WORDS and len(text) < 200:
        yield from quote(Excerpt.of(text).strip(), text)
        return
    stages = (
        lambda: document.blocks,
        lambda: document.sentences,
        lambda: document.keep(statements),
    )
    for done, stage in enumerate(stages):
        request.status.progress = PLANNING * (done + 0.1) / (len(stages) + 1)
        yield PULSE
        stage()
    body = matter(document, brief.about)
    if not any(each.quality for each in body) and not is_conversation(body):
        yield from _opening(document, body or document.keep(statements))
        return
    yield PULSE
    parts = Planner(request.writer, document, body, brief, request.decoding.min_tokens or 0).plan()
    gap = ""
    if (
        document.title
        and not brief.about
        and not brief.sentences
        and (brief.length != "short" or not brief.words)
    ):
        yield from quote(document.words(document.title, labelled=False), text)
        gap = "\n\n"
    request = request.shared_among(len(parts))
    for done, part in enumerate(parts):
        request.status.progress = PLANNING + (1 - PLANNING) * done / len(parts)
        if part.heading:
            yield from quote(document.words(part.heading), text, gap and "\n\n")
            gap = "\n"
        bullet = "- " * (brief.style == "points")
        with closing(_write(request, document, part, STYLES[brief.style].task)) as written:
            for token, opens in written:
                yield replace(token, text=gap + bullet + token.text) if opens else token
                gap = "\n" if bullet else " "
        gap = gap and ("\n" if bullet else "\n\n")


def one_sentence(request: Request, document: Document, about: str | None) -> Tokens:
    return summarize(request, document, Brief("short", about=about, sentences=1))


def _write(
    request: Request, document: Document, part: Part, task: str
) -> Generator[tuple[Token, bool], None, None]:
    """Each token, and whether it opens a sentence."""
    if part.spoken:
        for first, *rest in dialogue.retell(request, document, part):
            yield first, True
            yield from ((token, False) for token in rest)
        return
    writer = request.writer
    window = writer.window(task, document.sentences.join([each.index for each in part.read]))
    if request.decoding.free:
        rules = Rules(
            writer.skills.longest_reply,
            min(part.words, len(window.ids) // 4) + 1,
            3,
            writer.sentence_ends,
        )
        with closing(request.write(window, rules)) as tokens:
            for at, token in enumerate(tokens):
                opens = not at or token.text[0] == "\n"
                yield replace(token, text=token.text.lstrip()) if opens else token, opens
        return
    guide = Guide(document, part, window, request.decoding.min_tokens or 0)
    with closing(request.search(window, guide)) as steps:
        opens = True
        for step in (step for step in steps if step.state):
            # An item stays on the line of what opens its list.
            opens |= step.state.at == 1 and not step.state.follows
            if text := " " * (step.state.at == 1 and step.state.follows) + step.state.text:
                yield window.token(text, step), opens
                opens = False


def _opening(document: Document, body: list[Statement]) -> Tokens:
    """The model would mix up a table's cells, or make sentences of a list of names."""
    rows = sum(each.block.kind == "row" for each in body)
    shown, words = [], 0
    for each in body:
        if words < OPENING:
            shown.append(each.index)
            words += len(each.words) + 1
    whole = len(shown) == len(body)
    if not whole:
        yield from say(TABLE if rows > len(body) / 2 else NO_PROSE)
    if shown:
        yield from quote(document.sentences.join(shown), document.text, "\n" * (not whole))
