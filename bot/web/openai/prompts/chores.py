"""Requests that a front end makes for itself, about the chat: a search query, a title, tags."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.conversation.messages import LONGEST_MESSAGE, Turn
from bot.english.prompts import CONDENSE, FOLLOW_UP_LABEL, HISTORY_NAMES, MATERIAL_NAMES, ROLE_LABEL
from bot.web.openai.prompts.attachments import without_listing
from bot.web.openai.prompts.tags import TAG
from bot.web.openai.prompts.wording import LONGEST_FRAME, asks, sentences_of, words

QUESTION = "question"  # the last message, made to stand alone

# A line that holds only a tag, or a few words as a label or a heading.
_HEADING = re.compile(r"(?m)^[ \t]*(?:<[\w ]{1,30}>|#* ?[\w ]{1,30}:|#+ [\w ]{1,30})[ \t]*$")
_CUE = re.compile(r"(?i)\n[ \t]*(?:</\w{1,30}>|<[\w -]{1,30}>|[\w -]{1,30}:)\Z")
_EXAMPLE = re.compile(r'\{\s*"(queries|title|tags|follow_ups)"\s*:')


class Chore(NamedTuple):
    wanted: str  # `QUESTION`, or a key of `_EXAMPLE`
    turns: Sequence[Turn]
    as_json: bool = False


def chore_in(message: str) -> Chore | None:
    """A message that gives an order, and then the chat that the order is about."""
    message = message.replace("\r\n", "\n").strip()
    headings = _HEADING.finditer(message, 0, LONGEST_FRAME)
    for heading in (each for each in headings if words(each[0]) & HISTORY_NAMES):
        order, chat = message[: heading.start()], message[heading.end() :].lstrip()
        if (ROLE_LABEL.match(chat) or FOLLOW_UP_LABEL.match(chat)) and not _has_material(order):
            return _chore(order, _turns(chat))
    return None


def wants_question(order: str) -> bool:
    """Whether it asks to condense the chat to a question, or to what a search needs."""
    if len(order) > LONGEST_MESSAGE or asks(order):
        return False
    return bool(CONDENSE.search(order) and words(order) & HISTORY_NAMES)


def _chore(order: str, turns: list[Turn]) -> Chore | None:
    if not turns:
        return None
    if "json" in words(order) and (example := _EXAMPLE.search(order)):
        return Chore(example[1], turns, as_json=True)
    if wants_question(order):
        return Chore(QUESTION, turns)
    opening = words(" ".join(sentences_of(order)[:1]))
    return Chore("title", turns) if "title" in opening and opening & HISTORY_NAMES else None


def _has_material(order: str) -> bool:
    """Then the chat is only there to help with a question about that material."""
    marks = (*_HEADING.finditer(order), *TAG.finditer(order))
    return any(words(mark[0]) & MATERIAL_NAMES for mark in marks)


def _turns(chat: str) -> list[Turn]:
    if cue := _CUE.search(chat, max(len(chat) - 100, 0)):
        chat = chat[: cue.start()]
    _, *parts = ROLE_LABEL.split(FOLLOW_UP_LABEL.sub("user: ", chat))
    turns: list[Turn] = []
    for is_users, said in zip(parts[::2], parts[1::2], strict=True):
        if is_users:
            turns.append(Turn(without_listing(said).strip()))
        elif turns:
            turns[-1].reply = said.strip()
    return turns
