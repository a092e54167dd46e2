"""A summary in the model's own words, on request. Nothing holds it to the text."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from bot.documents.document import Document
from bot.documents.quotations import laid_out
from bot.generation.quoting import led_by
from bot.generation.request import Request
from bot.generation.rules import Rules
from bot.reply import Tokens
from bot.summarizing.brief import STYLES, Brief
from bot.summarizing.choosing import Chooser
from bot.summarizing.plan import Planner
from bot.summarizing.statements import Statement
from bot.summarizing.weights import weights_of

OWN_WORDS = "This is the model's own wording, which may be wrong."
LEAST = {"short": 0, "medium": 39, "long": 60}  # pieces that it writes of a conversation
HEARD = 350  # words of a conversation that one window holds
WINDOWS = {"short": 1, "medium": 3, "long": 8}


def retell_prose(
    request: Request, document: Document, body: list[Statement], brief: Brief
) -> Tokens:
    request.status.notes.append(OWN_WORDS)
    writer, parts = request.writer, Planner(document, body, brief).plan()
    bullet = "- " if brief.style == "points" else ""
    for number, part in enumerate(request.in_turn(parts)):
        read = document.sentences.join([each.index for each in part.read])
        window = writer.opening(STYLES[brief.style].task, read)
        least = min(part.words, len(window.ids) // 4) + 1
        rules = Rules(writer.skills.longest_reply, least, 3, writer.sentence_ends)
        written = request.shared_among(len(parts)).write(window, rules)
        with closing(led_by("\n" * bool(number) + "\n", written)) as tokens:
            for at, token in enumerate(tokens):
                gap, line_break, words = token.text.rpartition("\n")
                gap = gap + line_break if at or number else ""
                yield replace(token, text=gap + bullet + words.lstrip()) if line_break else token


def retell_talk(
    request: Request, document: Document, body: list[Statement], brief: Brief
) -> Tokens:
    """All of a short conversation. Of a long one, stretches of what weighs most."""
    request.status.notes.append(OWN_WORDS)
    writer, words = request.writer, sum(len(each.words) for each in body)
    count = min(-(-words // HEARD), WINDOWS[brief.length]) or 1
    if words > count * HEARD:
        chosen = Chooser(weights_of(body), []).choose({None: body}, count * HEARD)
        body = sorted(chosen, key=lambda each: each.index) or body
    stretches = np.array_split([each.index for each in body], min(count, len(body)))
    for number, indexes in enumerate(request.in_turn(stretches)):
        window = writer.opening("summary", laid_out(document, indexes.tolist()))
        least = min(LEAST[brief.length], len(window.ids) // 8) + 1
        rules = replace(writer.free_rules(), min_pieces=least)
        written = request.shared_among(count).with_beams().write(window, rules)
        yield from led_by("\n\n" * bool(number), written)
