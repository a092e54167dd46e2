"""The OpenAI-compatible routes. They keep no state, so any replica can take any request."""

import asyncio
import json
import time
import uuid
from collections.abc import AsyncIterator, Generator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from bot import GistbotError, Token
from bot.web.completions import Completion, until
from bot.web.guard import error_body, refusal
from bot.web.service import Service, UnknownModelError
from bot.web.workers import BusyError, Job, ServerError

STATUS: dict[type, int] = {BusyError: 429, ServerError: 500, UnknownModelError: 404}


@dataclass(frozen=True)
class Ending:
    reason: str
    usage: dict[str, int]
    extra: dict[str, Any]


def routes(service: Service) -> list[Route]:
    started = int(time.time())

    async def health(_: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def models(_: Request) -> Response:
        common = {"object": "model", "created": started, "owned_by": "gistbot"}
        return JSONResponse({"object": "list", "data": [{"id": n, **common} for n in service.bots]})

    async def complete(request: Request) -> Response:
        try:
            return await _complete(service, request)
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
            place = ".".join(str(key) for key in first["loc"] if "[" not in str(key)) or "body"
            return refusal(f"{place}: {first['msg']}.", 400)
        except GistbotError as error:
            return refusal(str(error), STATUS.get(type(error), 400))
        except HTTPException as error:
            return refusal(error.detail, error.status_code)
        except (ClientDisconnect, asyncio.CancelledError):  # or it stalled until shutdown
            return Response(status_code=499)

    return [
        Route("/health", health),
        Route("/v1/models", models),
        Route("/v1/chat/completions", complete, methods=["POST"]),
    ]


async def _complete(service: Service, request: Request) -> Response:
    asked = Completion.model_validate_json(await request.body())
    model = service.name(asked.model)
    head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": model}
    job = service.workers.start(lambda: _write(service, asked))

    async def cancel_when_gone() -> None:
        await request.receive()  # with the body read, only a disconnect can come
        job.cancel()

    watcher = asyncio.create_task(cancel_when_gone())
    try:
        # Even a stream waits for its first token, so that bad input gets a real status.
        items = await job.take() if asked.stream else [i async for some in job for i in some]
    finally:
        watcher.cancel()
    if asked.stream:
        unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
        events = _events(asked, head, items, job)
        return StreamingResponse(events, headers=unbuffered, media_type="text/event-stream")
    if not items or not isinstance(ending := items.pop(), Ending):
        raise ClientDisconnect
    tokens = [item for item in items if isinstance(item, Token)]
    message = {"role": "assistant", "content": "".join(token.text for token in tokens)}
    extra = {**ending.extra, **({"tokens": list(map(_numbers, tokens))} if asked.attention else {})}
    choice = {"index": 0, "message": message, "finish_reason": ending.reason, "gistbot": extra}
    whole = {**head, "object": "chat.completion", "choices": [choice], "usage": ending.usage}
    return Response(json.dumps(whole), media_type="application/json")


def _write(service: Service, asked: Completion) -> Generator[Token | Ending, None, None]:
    conversation = service.conversation(asked.model)
    with asked.reply(conversation) as reply:
        stopped = yield from until(reply, asked.stops)
    read, written = reply.usage.prompt_tokens, reply.usage.completion_tokens
    yield Ending(
        "length" if reply.finish_reason == "length" and not stopped else "stop",
        {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
        {
            "kind": reply.kind,
            "evidence": reply.evidence and reply.evidence._asdict(),
            **({"text": conversation.text} if asked.attention else {}),
        },
    )


async def _events(
    asked: Completion, head: dict, first: list[Token | Ending], job: Job[Token | Ending]
) -> AsyncIterator[str]:
    def event(choices: list[dict], **more: Any) -> str:
        chunk = {**head, "object": "chat.completion.chunk", "choices": choices, **more}
        return f"data: {json.dumps(chunk)}\n\n"

    def delta(content: dict, reason: str | None = None, **more: Any) -> str:
        return event([{"index": 0, "delta": content, "finish_reason": reason, **more}])

    def encode(item: Token | Ending) -> str:
        if isinstance(item, Token):
            extra = {"gistbot": {"tokens": [_numbers(item)]}} if asked.attention else {}
            return delta({"content": item.text}, None, **extra)
        counted = asked.stream_options and asked.stream_options.include_usage
        usage = event([], usage=item.usage) if counted else ""
        return delta({}, item.reason, gistbot=item.extra) + usage + "data: [DONE]\n\n"

    try:
        yield delta({"role": "assistant", "content": ""}) + "".join(map(encode, first))
        async for items in job:
            yield "".join(map(encode, items))
    except GistbotError as error:
        yield f"data: {json.dumps(error_body(str(error), STATUS.get(type(error), 400)))}\n\n"
    finally:
        job.cancel()


def _numbers(token: Token) -> dict[str, Any]:
    kept = token.attention >= 1e-4
    weights = zip(token.offsets[kept].tolist(), token.attention[kept].tolist(), strict=True)
    return {
        "text": token.text,
        "source": token.source,
        "copied": round(token.copied, 4),
        "attention": [[*span, round(weight, 4)] for span, weight in weights],
    }
