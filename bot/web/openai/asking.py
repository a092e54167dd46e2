"""What a chat completion and a response have in common: messages and settings in, a reply out."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from bot import Decoding, Reply, TextError, Token
from bot.reply import PULSE, Usage, facts
from bot.web.facts import notes_after
from bot.web.openai.chores import carry_out, chore_of
from bot.web.openai.messages import Said
from bot.web.openai.replay import Replay
from bot.web.service import Service
from bot.web.workers import Reading, Steps, Work


class Settings(BaseModel):
    """Fields that mean nothing to this model, such as penalties, are ignored."""

    model: str | None = None
    stream: bool | None = None
    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    # Beyond OpenAI's own:
    length: str = "medium"
    style: str = "prose"
    about: str | None = None
    free: bool = False
    attention: bool = False
    notes: bool = True


@dataclass(frozen=True)
class Asked:
    messages: Sequence[Said]
    settings: Settings
    max_tokens: int | None = None
    stops: Sequence[str] = ()


@dataclass(frozen=True)
class Ending:
    notes: str  # to be shown after the reply
    cut_short: bool
    usage: Usage
    facts: dict[str, Any]


def write(service: Service, asked: Asked) -> Work[Token | Ending | Reading]:
    settings = asked.settings
    wishes = settings.model_dump(include={"length", "style", "about"})
    replay = Replay(service, settings.model, wishes)
    with (yield from reply_to(asked, replay)) as reply:
        stopped = yield from _until(iter(reply.step, None), asked.stops)
    more = {"text": replay.conversation.text} if settings.attention else {}
    yield Ending(
        notes_after(reply, replay.unread) if settings.notes else "",
        reply.finish_reason == "length" and not stopped,
        reply.usage,
        facts(reply) | {"notes": replay.unread + reply.notes} | more,
    )


def reply_to(asked: Asked, replay: Replay) -> Steps[Reply]:
    settings = asked.settings
    decoding = Decoding(
        settings.temperature or 0.0,
        1.0 if settings.top_p is None else settings.top_p,
        seed=settings.seed,
        max_tokens=asked.max_tokens,
        free=settings.free,
    )
    if asked.messages[-1].role != "user":
        raise TextError("The last message must be the user's.")
    if replay.unwraps and (chore := chore_of(asked.messages)):
        return carry_out(chore, replay.bot)
    return (yield from replay.reply(asked.messages, decoding))


def _until(steps: Iterable[Token], stops: Sequence[str]) -> Generator[Token | None, None, bool]:
    """End before the first stop string, and return whether one came.

    Tokens that might begin one are held back, since text once sent is never taken back.
    """
    held: list[Token] = []
    for token in steps:
        if token is PULSE:
            yield None
            continue
        held.append(token)
        text = "".join(each.text for each in held)
        if found := [text.index(stop) for stop in stops if stop in text]:
            yield from _first(held, min(found))
            return True
        if not any(stop.startswith(text[i:]) for stop in stops for i in range(len(text))):
            yield from held
            held = []
    yield from held
    return False


def _first(tokens: list[Token], characters: int) -> Iterator[Token]:
    for token in tokens:
        if characters > 0:
            yield replace(token, text=token.text[:characters])
        characters -= len(token.text)
