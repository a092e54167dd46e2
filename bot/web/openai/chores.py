"""Carry out what a front end asks for itself. A program reads these replies, and no person."""

import json
import re
import textwrap
from collections.abc import Generator, Sequence

from bot import Bot, Reply, Token
from bot.conversation.intent import understand
from bot.conversation.messages import LONGEST_MESSAGE, Turn, is_text
from bot.english.terms import THIRD_PERSON, terms
from bot.reply import PULSE, Status, Tokens
from bot.web.facts import BEFORE_NOTE
from bot.web.openai.messages import Said
from bot.web.openai.prompts.chores import QUESTION, Chore, chore_in, wants_question
from bot.web.openai.prompts.wording import words

LONGEST_TITLE = 50  # characters
LONGEST_QUESTION = 200  # characters of one that follows, or is followed
MOST_EARLIER = 3  # questions that a condensed one carries

_CONDENSED = re.compile(r"After ((?:“[^“”]+”, )+)(.+)", re.DOTALL)


def chore_of(messages: Sequence[Said]) -> Chore | None:
    """The chat may stand inside the order, or come as messages before it or after it."""
    first, last = messages[0], messages[-1]
    if any(message.files for message in messages):
        return None
    turns = [Turn(message.text.strip()) for message in messages if message.role == "user"]
    if chore := chore_in(last.text):
        return chore
    if first.role in ("system", "developer") and wants_question(first.text):
        return Chore(QUESTION, turns)
    if len(turns) > 1 and wants_question(last.text):
        return Chore(QUESTION, turns[:-1])
    return None


def carry_out(chore: Chore, bot: Bot) -> Reply:
    def tokens() -> Tokens:
        value: list[str] | str = []  # it has no tags or follow-ups to offer
        if chore.wanted == "title":
            value = yield from _title(chore.turns, bot)
        elif chore.wanted == QUESTION:
            value = condensed(chore.turns)
        elif chore.wanted == "queries":
            wordings = dict.fromkeys([chore.turns[-1].message, condensed(chore.turns)])
            value = [wording for wording in wordings if wording]
        as_json = json.dumps({chore.wanted: value}, ensure_ascii=False)
        yield Token(as_json if chore.as_json else str(value))

    return Reply(tokens(), Status("headline" if chore.wanted == "title" else "questions"))


def condensed(turns: Sequence[Turn]) -> str:
    """The last message, behind the questions that it may follow up. `expanded` parts them again."""
    asked = [turns[-1].message]
    for turn in reversed(turns[:-1][-MOST_EARLIER:]):
        if not _may_follow(asked[0]) or not 0 < len(turn.message) <= LONGEST_QUESTION:
            break
        asked.insert(0, " ".join(re.sub("[“”]", '"', turn.message).split()))
    earlier = "".join(f"“{question}”, " for question in asked[:-1])
    return f"After {earlier}{asked[-1]}" if earlier else asked[-1]


def expanded(message: str) -> list[str]:
    found = _CONDENSED.fullmatch(message.strip()) if len(message) <= 2 * LONGEST_MESSAGE else None
    earlier = re.findall("“(.+?)”", found[1]) if found else []
    return [*earlier, found[2]] if found and 0 < len(earlier) <= MOST_EARLIER else [message]


def _may_follow(message: str) -> bool:
    """It errs towards yes, since the conversation decides again when the question comes back."""
    if len(message) > LONGEST_QUESTION:
        return False
    if len(terms(message)) < 2 or words(message) & THIRD_PERSON:
        return True
    return bool(understand(message).details.keys() & {"follows", "else"})


def _title(turns: Sequence[Turn], bot: Bot) -> Generator[Token, None, str]:
    """The first question, or else a headline for the text that was pasted or for its summary."""
    title, reply = turns[0].message, turns[0].reply.partition(BEFORE_NOTE)[0]
    texts = [each for each in (title, reply) if is_text(each, bot.skills.shortest_text)]
    is_question = title.endswith("?") and title not in texts
    if texts and not is_question and "headline" in bot.skills.tasks:
        with bot.summarize(texts[0], style="headline") as headline:
            yield from (PULSE for _ in iter(headline.step, None))
        title = texts[0] if headline.kind == "notice" else headline.text
    lines = textwrap.wrap((title or reply)[:LONGEST_MESSAGE], LONGEST_TITLE - 1)
    return "".join(lines[:1]) + ("…" if len(lines) > 1 else "")
