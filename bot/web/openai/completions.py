"""OpenAI's chat completions: the request, and the reply whole or in chunks."""

import json
import time
import uuid
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from bot import Token
from bot.web.facts import attention
from bot.web.openai.asking import Asked, Ending, Settings
from bot.web.openai.messages import File, Said


class Image(BaseModel):
    url: str


class Part(BaseModel):
    type: Literal["text", "file", "image_url", "refusal"]
    text: str = ""
    file: File | None = None
    image_url: Image | str | None = None

    def attached(self) -> File | None:
        if self.type != "image_url":
            return self.file
        image = self.image_url
        return File.of_image(image.url if isinstance(image, Image) else image)


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: list[Part] | str | None = None

    def said(self) -> Said:
        if not isinstance(parts := self.content, list):
            return Said(self.role, [parts or ""])
        return Said.of_parts(self.role, [part.attached() or part.text for part in parts])


class StreamOptions(BaseModel):
    include_usage: bool = False


class Body(Settings):
    messages: list[Message] = Field(min_length=1, max_length=2000)
    stream_options: StreamOptions | None = None
    max_tokens: int | None = None
    max_completion_tokens: int | None = None
    stop: Annotated[list[str], Field(max_length=16)] | str | None = None
    n: Literal[1] | None = None


class Completion:
    """One request, and how its reply is written."""

    def __init__(self, content: bytes) -> None:
        self._body = body = Body.model_validate_json(content)
        most = body.max_tokens if body.max_completion_tokens is None else body.max_completion_tokens
        stops = [body.stop] if isinstance(body.stop, str) else body.stop or []
        said = [message.said() for message in body.messages]
        self.asked = Asked(said, body, most, list(filter(None, stops)))
        self.head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time())}

    def whole(self, tokens: list[Token], ending: Ending) -> dict[str, Any]:
        text = "".join(token.text for token in tokens) + ending.notes
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": text},
            "finish_reason": _reason(ending),
            "gistbot": ending.facts | (attention(tokens) if self._body.attention else {}),
        }
        return {
            **self.head,
            "object": "chat.completion",
            "choices": [choice],
            "usage": _usage(ending),
        }

    def opening(self) -> str:
        return self._delta({"role": "assistant", "content": ""})

    def token(self, token: Token) -> str:
        extra = {"gistbot": attention([token])} if self._body.attention else {}
        return self._delta({"content": token.text}, **extra)

    def closing(self, ending: Ending) -> str:
        chunks = [self._delta({"content": ending.notes})] if ending.notes else []
        chunks.append(self._delta({}, finish_reason=_reason(ending), gistbot=ending.facts))
        if self._body.stream_options and self._body.stream_options.include_usage:
            chunks.append(self._chunk([], usage=_usage(ending)))
        return "".join(chunks) + "data: [DONE]\n\n"

    def failure(self, body: dict) -> str:
        return f"data: {json.dumps(body)}\n\n"

    def _delta(self, delta: dict, **more: Any) -> str:
        return self._chunk([{"index": 0, "delta": delta, "finish_reason": None, **more}])

    def _chunk(self, choices: list[dict], **more: Any) -> str:
        chunk = {**self.head, "object": "chat.completion.chunk", "choices": choices, **more}
        return f"data: {json.dumps(chunk)}\n\n"


def _reason(ending: Ending) -> str:
    return "length" if ending.cut_short else "stop"


def _usage(ending: Ending) -> dict[str, int]:
    read, written = ending.usage.prompt_tokens, ending.usage.completion_tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
