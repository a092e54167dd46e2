"""OpenAI's chat completion request, and the conversation that its messages stand for."""

import base64
import binascii
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from bot import Conversation, Decoding, FileError, Reply, TextError, Token
from bot.conversation.messages import is_text
from bot.documents.files import read_bytes


class File(BaseModel):
    file_data: str
    filename: str = "The file"

    def text(self) -> str:
        try:
            data = base64.b64decode(self.file_data.rpartition("base64,")[2], validate=True)
        except binascii.Error as error:
            raise FileError("file_data must be the file's own bytes in base64.") from error
        return read_bytes(data, self.filename)


class Part(BaseModel):
    type: Literal["text", "file", "refusal"]
    text: str = ""
    file: File | None = None


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: list[Part] | str | None = None

    @property
    def parts(self) -> list[Part]:
        if isinstance(self.content, list):
            return self.content
        return [Part(type="text", text=self.content or "")]


class StreamOptions(BaseModel):
    include_usage: bool = False


class Completion(BaseModel):
    """Fields that mean nothing to this model, such as penalties, are ignored."""

    messages: list[Message] = Field(min_length=1, max_length=2000)
    model: str | None = None
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    max_tokens: int | None = None
    max_completion_tokens: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    stop: Annotated[list[str], Field(max_length=16)] | str | None = None
    n: Literal[1] | None = None
    # Beyond OpenAI's own:
    length: str = "medium"
    style: str = "prose"
    attention: bool = False

    def reply(self, conversation: Conversation) -> Reply:
        """Replay the earlier messages, and send the last."""
        most = self.max_tokens if self.max_completion_tokens is None else self.max_completion_tokens
        top_p = 1.0 if self.top_p is None else self.top_p
        decoding = Decoding(self.temperature or 0.0, top_p, seed=self.seed, max_tokens=most)
        if self.messages[-1].role != "user":
            raise TextError("The last message must be the user's.")
        for message in self.messages[:-1]:
            said = _said(message, conversation)
            if message.role == "user" and said.strip():
                conversation.recall(said)
            elif message.role == "assistant" and conversation.history:
                conversation.history[-1].reply = said
        before = conversation.document
        said = _said(self.messages[-1], conversation)
        if not said.strip() and conversation.document is not before:
            return conversation.summarize(length=self.length, style=self.style, decoding=decoding)
        return conversation.send(said, length=self.length, style=self.style, decoding=decoding)

    @property
    def stops(self) -> list[str]:
        return [
            stop
            for stop in ([self.stop] if isinstance(self.stop, str) else self.stop or [])
            if stop
        ]


def _said(message: Message, conversation: Conversation) -> str:
    """Load the text that a message brings in parts or as a system message. Returns the rest."""
    texts: list[str] = []
    rest: list[str] = []
    shortest = conversation.skills.shortest_text
    for part in message.parts:
        if part.file:
            texts.append(part.file.text())
        elif message.role in ("user", "assistant"):
            apart = (
                message.role == "user" and len(message.parts) > 1 and is_text(part.text, shortest)
            )
            (texts if apart else rest).append(part.text)
        elif part.text.strip() and (conversation.document is None or is_text(part.text, shortest)):
            texts.append(part.text)
    if texts:
        conversation.load("\n\n".join(texts))
    return "\n".join(rest)


def until(tokens: Iterable[Token], stops: list[str]) -> Generator[Token, None, bool]:
    """End before the first stop string, and return whether one came.

    Tokens that might begin one are held back, since text once sent is never taken back.
    """
    held: list[Token] = []
    for token in tokens:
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
