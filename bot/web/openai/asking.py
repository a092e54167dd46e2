"""What a chat completion and a response have in common: messages and settings in, a reply out."""

import base64
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from bot import Bot, Conversation, Decoding, FileError, Reply, TextError, Token
from bot.conversation.messages import Turn, is_text
from bot.reading.files import read_bytes
from bot.reply import PULSE, Usage, facts
from bot.web.facts import NOTE, notes_after
from bot.web.openai import prompts
from bot.web.openai.prompts import Material
from bot.web.service import Service
from bot.web.workers import Work


class File(BaseModel):
    file_data: str
    filename: str | None = None

    def read(self) -> Material:
        encoded = "".join(self.file_data.rpartition("base64,")[2].split())
        try:
            data = base64.b64decode(encoded, validate=True)
        except ValueError as error:
            raise FileError("file_data must be the file's own bytes in base64.") from error
        return Material(read_bytes(data, self.filename or "The file"), self.filename)


@dataclass(frozen=True)
class Said:
    role: str
    texts: Sequence[str]
    files: Sequence[File] = ()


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


def write(service: Service, asked: Asked) -> Work[Token | Ending]:
    settings = asked.settings
    bot, conversation = (
        service.bots[service.name(settings.model)],
        service.conversation(settings.model),
    )
    with reply_to(asked, bot, conversation) as reply:
        stopped = yield from _until(iter(reply.step, None), asked.stops)
    yield Ending(
        notes_after(reply) if settings.notes else "",
        reply.finish_reason == "length" and not stopped,
        reply.usage,
        facts(reply) | ({"text": conversation.text} if settings.attention else {}),
    )


def reply_to(asked: Asked, bot: Bot, conversation: Conversation) -> Reply:
    """Replay the earlier messages, and send the last."""
    settings, (*earlier, last) = asked.settings, asked.messages
    decoding = Decoding(
        settings.temperature or 0.0,
        1.0 if settings.top_p is None else settings.top_p,
        seed=settings.seed,
        max_tokens=asked.max_tokens,
        free=settings.free,
    )
    if last.role != "user":
        raise TextError("The last message must be the user's.")
    for message in earlier:
        if message.role == "assistant":
            if conversation.history:
                conversation.history[-1].reply = "\n".join(message.texts).partition(NOTE)[0]
            continue
        said, _ = _take(message, bot, conversation)
        if said.strip():
            conversation.recall(said)
        elif message.role == "user":
            conversation.history.append(Turn(""))
    said, brought = _take(last, bot, conversation)
    wishes = settings.model_dump(include={"length", "style", "about"})
    if brought and not said.strip():
        return conversation.summarize(**wishes, decoding=decoding)
    return conversation.send(said, **wishes, decoding=decoding, pasted="" if brought else None)


def _take(message: Said, bot: Bot, conversation: Conversation) -> tuple[str, bool]:
    """Add a message's texts as one batch. Returns what it says besides, and whether it had any."""
    materials, said = [file.read() for file in message.files], "\n".join(message.texts)
    skills = bot.skills
    # A model that was tuned on whole messages gets them as they are.
    unwraps = not skills.tuned or "answer" in skills.tuned
    if message.role != "user":
        found = (each for text in message.texts for each in prompts.from_system(text))
        has_text = bool(conversation.documents)
        materials += [m for m in found if not has_text or is_text(m.text, skills.shortest_text)]
        said = ""
    elif unwraps and (prompt := prompts.from_user(said)) and (prompt.materials or prompt.question):
        materials, said = materials + prompt.materials, prompt.question
    elif len(message.texts) + len(message.files) > 1:
        long = [text for text in message.texts if is_text(text, skills.shortest_text)]
        materials += map(Material, long)
        said = "\n".join(text for text in message.texts if text not in long)
    conversation.add_all([bot.document(*material) for material in materials])
    return said, bool(materials)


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
