"""The OpenAI-compatible routes. They keep no state, so any replica can take any request."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from http import HTTPMethod

from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from bot import GistbotError, Token
from bot.web.errors import error_body, refusal
from bot.web.openai import completions, responses
from bot.web.openai.asking import Ending, write
from bot.web.service import Service, UnknownModelError
from bot.web.workers import BusyError, Job, Reading, ServerError

STATUS: dict[type, int] = {BusyError: 429, ServerError: 500, UnknownModelError: 404}
UNBUFFERED = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}

Exchange = completions.Completion | responses.Response
Event = Token | Ending | Reading
Handler = Callable[[Request], Awaitable[Response]]


def routes(service: Service) -> list[Route]:
    common = {"object": "model", "created": int(time.time()), "owned_by": "gistbot"}

    async def health(_: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def models(_: Request) -> Response:
        return JSONResponse({"object": "list", "data": [{"id": n, **common} for n in service.bots]})

    async def model(request: Request) -> Response:
        return JSONResponse({"id": service.name(request.path_params["name"]), **common})

    async def unknown(_: Request) -> Response:
        return refusal("This server has no such route.", 404)

    return [
        Route("/health", health),
        _route("/v1/models", "GET", models),
        _route("/v1/models/{name:path}", "GET", model),
        _route("/v1/chat/completions", "POST", partial(_reply, service, completions.Completion)),
        _route("/v1/responses", "POST", partial(_reply, service, responses.Response)),
        *(Route(path, unknown, methods=list(HTTPMethod)) for path in ("/v1", "/v1/{rest:path}")),
    ]


def _route(path: str, method: str, handler: Handler) -> Route:
    """One whose every error has OpenAI's shape."""

    async def handle(request: Request) -> Response:
        if request.method.replace("HEAD", "GET") != method:
            refused = refusal(f"This route takes {method}.", 405)
            refused.headers["Allow"] = method
            return refused
        try:
            return await handler(request)
        except ValidationError as error:
            # Of a field's several forms, the one that was read furthest names the real fault.
            fault = max(error.errors(include_input=False), key=lambda each: len(each["loc"]))
            place = ".".join(str(key) for key in fault["loc"] if "[" not in str(key)) or "body"
            return refusal(f"{place}: {fault['msg']}.", 400)
        except GistbotError as error:
            return refusal(str(error), STATUS.get(type(error), 400))
        except (ClientDisconnect, asyncio.CancelledError):  # or it ran until shutdown
            return Response(status_code=499)

    return Route(path, handle, methods=list(HTTPMethod))


async def _reply(service: Service, kind: type[Exchange], request: Request) -> Response:
    exchange = kind(await request.body())
    asked = exchange.asked
    exchange.head["model"] = service.name(asked.settings.model)
    job: Job[Event] = service.workers.start(lambda: write(service, asked))

    async def cancel_when_gone() -> None:
        await request.receive()  # with the body read, only a disconnect can come
        job.cancel()

    watcher = asyncio.create_task(cancel_when_gone())
    try:
        if asked.settings.stream:
            # It waits for a first token or a slow file, so that bad input gets a real status.
            events = _events(exchange, await job.take(), job)
            return StreamingResponse(events, headers=UNBUFFERED, media_type="text/event-stream")
        items = [item async for some in job for item in some]
    finally:
        watcher.cancel()
    if not items or not isinstance(ending := items.pop(), Ending):
        raise ClientDisconnect
    whole = exchange.whole([item for item in items if isinstance(item, Token)], ending)
    return Response(json.dumps(whole), media_type="application/json")


async def _events(exchange: Exchange, first: list[Event], job: Job[Event]) -> AsyncIterator[str]:
    def encode(item: Event) -> str:
        if isinstance(item, Reading):  # a comment, which keeps clients and proxies waiting
            return f": reading {item.share:.0%}\n\n"
        return exchange.token(item) if isinstance(item, Token) else exchange.closing(item)

    try:
        yield exchange.opening() + "".join(map(encode, first))
        async for items in job:
            yield "".join(map(encode, items))
    except GistbotError as error:
        yield exchange.failure(error_body(str(error), STATUS.get(type(error), 400)))
    finally:
        job.cancel()
