"""The tools over HTTP, and over standard input and output."""

import asyncio
import contextlib
import json
import re
import sys
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from bot.web.bodies import MAX_BODY_BYTES
from bot.web.mcp.tools import server, tools
from bot.web.service import Bots, Service

MCP_PATH = "/gradio_api/mcp"  # where clients look for the tools of a Gradio Space
SURROGATE = re.compile(rb"(?i)\\ud[89a-f]")


class OverHttp:
    """Streamable HTTP without sessions. The tools read no files here."""

    def __init__(self, service: Service) -> None:
        self._server = server(service)
        places = (Route(MCP_PATH + end, self) for end in ("", "/", "/http", "/http/"))
        self.routes = [Route(f"{MCP_PATH}/schema", _schema), *places]

    @contextlib.asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        self._sessions = StreamableHTTPSessionManager(
            self._server, stateless=True, max_request_body_size=MAX_BODY_BYTES
        )
        async with self._sessions.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        messages = [{"type": "http.request", "body": _mended(await Request(scope, receive).body())}]

        async def replay() -> Message:
            return messages.pop() if messages else await receive()

        await self._sessions.handle_request(scope, replay, send)


def over_stdio(bots: Bots, folders: Sequence[Path]) -> None:
    """Run until the client closes standard input."""
    mcp = server(Service(bots), [folder.resolve() for folder in folders])

    async def lines() -> AsyncIterator[str]:
        while line := await asyncio.to_thread(sys.stdin.buffer.readline):
            yield _mended(line).decode(errors="replace")

    async def run() -> None:
        async with stdio_server(lines()) as (incoming, outgoing):  # type: ignore[arg-type]
            await mcp.run(incoming, outgoing, mcp.create_initialization_options())

    asyncio.run(run())


def _mended(message: bytes) -> bytes:
    """JSON allows half a surrogate pair, as where an emoji was cut. The SDK would never reply."""
    if SURROGATE.search(message):
        with contextlib.suppress(ValueError, RecursionError):
            return json.dumps(json.loads(message), ensure_ascii=False).encode(errors="replace")
    return message


async def _schema(_: Request) -> Response:
    """Hugging Face lists a Space's tools from this."""
    return JSONResponse([tool.model_dump(exclude_none=True) for tool in tools()])
