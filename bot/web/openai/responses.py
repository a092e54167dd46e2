"""OpenAI's Responses API: the request, and the reply whole or as events."""

import itertools
import json
import time
import uuid
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

from bot import SettingError, TextError, Token
from bot.web.facts import attention
from bot.web.openai.asking import Asked, Ending, Settings
from bot.web.openai.messages import File, Said


class Part(BaseModel):
    type: Literal["input_text", "output_text", "input_file", "input_image", "refusal"]
    text: str = ""
    file_data: str | None = None
    filename: str | None = None
    image_url: str | None = None

    def file(self) -> File | None:
        if self.type == "input_image":
            return File.of_image(self.image_url)
        if self.type != "input_file":
            return None
        if self.file_data is None:
            raise TextError("Send the file itself as file_data. No other is stored or fetched.")
        return File(file_data=self.file_data, filename=self.filename)


class Item(BaseModel):
    """One with no role, such as reasoning or a tool's call, is passed over."""

    type: str | None = None
    id: str | None = None
    role: Literal["system", "developer", "user", "assistant"] | None = None
    content: list[Part] | str | None = None

    @model_validator(mode="before")
    @classmethod
    def _only_messages_have_content(cls, item: Any) -> Any:
        return item | {"content": None} if isinstance(item, dict) and not item.get("role") else item

    def said(self) -> Said | None:
        if not self.role:
            return Said("reference") if self.type in ("item_reference", None) and self.id else None
        if not isinstance(parts := self.content, list):
            return Said(self.role, [parts or ""])
        return Said.of_parts(self.role, [part.file() or part.text for part in parts])


class Body(Settings):
    input: Annotated[list[Item], Field(max_length=2000)] | str
    instructions: str | None = None
    max_output_tokens: int | None = None
    previous_response_id: str | None = None
    conversation: Any = None


class Response:
    """One request, and how its reply is written."""

    def __init__(self, content: bytes) -> None:
        self._body = body = Body.model_validate_json(content)
        if body.previous_response_id or body.conversation:
            raise SettingError(
                "This server keeps no conversation. Send the earlier turns as input."
            )
        if isinstance(items := body.input, str):
            items = [Item(role="user", content=items)]
        said = [Said("system", [body.instructions or ""]), *filter(None, map(Item.said, items))]
        self.asked = Asked(said, body, body.max_output_tokens)
        self.head = {"id": f"resp_{uuid.uuid4().hex}", "created_at": int(time.time())}
        self._place = {"item_id": f"msg_{uuid.uuid4().hex}", "output_index": 0, "content_index": 0}
        self._numbers, self._text = itertools.count(), ""

    def whole(self, tokens: list[Token], ending: Ending) -> dict[str, Any]:
        self._text = "".join(token.text for token in tokens) + ending.notes
        extra = ending.facts | (attention(tokens) if self._body.attention else {})
        return self._finished(ending) | {"gistbot": extra}

    def opening(self) -> str:
        begun, item = self._response("in_progress"), self._item("in_progress", [])
        return (
            self._event("response.created", response=begun)
            + self._event("response.in_progress", response=begun)
            + self._event("response.output_item.added", output_index=0, item=item)
            + self._event("response.content_part.added", **self._place, part=self._part())
        )

    def token(self, token: Token) -> str:
        extra = {"gistbot": attention([token])} if self._body.attention else {}
        return self._delta(token.text, **extra)

    def closing(self, ending: Ending) -> str:
        notes = self._delta(ending.notes) if ending.notes else ""
        done: dict[str, Any] = self._finished(ending) | {"gistbot": ending.facts}
        return (
            notes
            + self._event("response.output_text.done", **self._place, text=self._text, logprobs=[])
            + self._event("response.content_part.done", **self._place, part=self._part())
            + self._event("response.output_item.done", output_index=0, item=done["output"][0])
            + self._event(f"response.{done['status']}", response=done)
        )

    def failure(self, body: dict) -> str:
        error = {"code": "server_error", "message": body["error"]["message"]}
        # OpenAI's types have the fields at the top, and its clients look for them under "error".
        first = self._event("error", **error, param=None, error=body["error"] | error)
        failed = self._response("failed") | {"error": error}
        return first + self._event("response.failed", response=failed)

    def _delta(self, text: str, **more: Any) -> str:
        self._text += text
        return self._event(
            "response.output_text.delta", **self._place, delta=text, logprobs=[], **more
        )

    def _event(self, kind: str, **fields: Any) -> str:
        event = {"type": kind, "sequence_number": next(self._numbers), **fields}
        return f"event: {kind}\ndata: {json.dumps(event)}\n\n"

    def _part(self) -> dict[str, Any]:
        return {"type": "output_text", "text": self._text, "annotations": []}

    def _item(self, status: str, content: list[dict]) -> dict[str, Any]:
        own = {"id": self._place["item_id"], "type": "message", "role": "assistant"}
        return {**own, "status": status, "content": content}

    def _response(self, status: str) -> dict[str, Any]:
        return {
            **self.head,
            "object": "response",
            "status": status,
            "error": None,
            "incomplete_details": None,
            "output": [],
            "store": False,
            "parallel_tool_calls": False,
            "tool_choice": "none",
            "tools": [],
        }

    def _finished(self, ending: Ending) -> dict[str, Any]:
        status = "incomplete" if ending.cut_short else "completed"
        read, written = ending.usage.prompt_tokens, ending.usage.completion_tokens
        return self._response(status) | {
            "incomplete_details": {"reason": "max_output_tokens"} if ending.cut_short else None,
            "output": [self._item(status, [self._part()])],
            "usage": {
                "input_tokens": read,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": written,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": read + written,
            },
        }
