"""The MCP tools `summarize` and `answer`, over HTTP and over standard input and output."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Literal, get_args

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from bot import FileError, GistbotError, Reply, TextError, read
from bot.reading.limits import MAX_CHARACTERS, MAX_WORDS
from bot.reply import facts
from bot.web.bodies import MAX_BODY_BYTES
from bot.web.facts import notes_after
from bot.web.service import Bots, Service
from bot.web.workers import Work

Length = Literal["short", "medium", "long"]
Style = Literal["prose", "points", "headline"]

PATH = "/gradio_api/mcp"  # where clients look for the tools of a Gradio Space
LIMIT = f"up to {MAX_WORDS:,} words and {MAX_CHARACTERS:,} characters"


def tools(folders: Sequence[Path] = ()) -> list[types.Tool]:
    """With `folders`, each tool takes the path of a file in place of the text."""
    source = {"text": _string(f"The whole text itself, not a path or a URL: {LIMIT}.")}
    if folders:
        source["path"] = _string(
            "In place of text, a file such as a PDF, a Word document, a sheet or a mail. It must "
            f"be within: {', '.join(map(str, folders))}."
        )

    def tool(name: str, description: str, required: list[str], **own: dict) -> types.Tool:
        needed = required if folders else ["text", *required]
        return types.Tool(
            name=name,
            description=description,
            inputSchema={"type": "object", "properties": source | own, "required": needed},
            annotations=types.ToolAnnotations(readOnlyHint=True, openWorldHint=False),
        )

    return [
        tool(
            "summarize",
            f"Summarize a text of {LIMIT}, on the server's own CPU.",
            [],
            length=_string("How long.", enum=list(get_args(Length)), default="medium"),
            style=_string("points is a list.", enum=list(get_args(Style)), default="prose"),
            about=_string("One section or topic, to summarize only that."),
        ),
        tool(
            "answer",
            f"Answer a question in the words of a text of {LIMIT}, or say that it does not.",
            ["question"],
            question=_string("One question about the text."),
        ),
    ]


def server(service: Service, folders: Sequence[Path] = ()) -> Server:
    logging.getLogger().addFilter(_is_not_mcps)
    mcp = Server("gistbot", _version())
    offered = tools(folders)

    @mcp.list_tools()
    async def list_tools() -> list[types.Tool]:
        return offered

    @mcp.call_tool()
    async def call_tool(name: str, given: dict[str, Any]) -> tuple[list[types.TextContent], dict]:
        if name not in (tool.name for tool in offered):
            raise GistbotError("There is no such tool. Use summarize or answer.")
        job = service.workers.start(lambda: _call(service, folders, name, given))
        try:
            (reply,) = await job.take()
        finally:
            job.cancel()
        blocks = filter(None, [reply.text, (_places(reply) + notes_after(reply)).strip()])
        content = [types.TextContent(type="text", text=text) for text in blocks]
        return content, {"reply": reply.text, **facts(reply)}

    return mcp


class OverHttp:
    """Streamable HTTP without sessions. The tools read no files here."""

    def __init__(self, service: Service) -> None:
        self._server = server(service)
        places = PATH, f"{PATH}/", f"{PATH}/http", f"{PATH}/http/"
        self.routes = [Route(f"{PATH}/schema", _schema), *(Route(each, self) for each in places)]

    @contextlib.asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        self._sessions = StreamableHTTPSessionManager(
            self._server, stateless=True, max_request_body_size=MAX_BODY_BYTES
        )
        async with self._sessions.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._sessions.handle_request(scope, receive, send)


def over_stdio(bots: Bots, folders: Sequence[Path]) -> None:
    """Run until the client closes standard input."""
    mcp = server(Service(bots), [folder.resolve() for folder in folders])

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await mcp.run(incoming, outgoing, mcp.create_initialization_options())

    asyncio.run(run())


def _call(service: Service, folders: Sequence[Path], name: str, given: dict) -> Work[Reply]:
    conversation = service.conversation()
    if given.get("path") and given.get("text"):
        raise TextError("Give either text or path, not both.")
    if given.get("path"):
        path = _allowed(str(given["path"]), folders)
        conversation.load(read(path), path.name)
    else:
        conversation.load(given.get("text", ""))
    wishes = {key: given[key] for key in ("length", "style", "about") if given.get(key)}
    with (
        conversation.answer(given["question"])
        if name == "answer"
        else conversation.summarize(**wishes)
    ) as reply:
        yield from (None for _ in iter(reply.step, None))
    yield reply


def _allowed(given: str, folders: Sequence[Path]) -> Path:
    """Links are followed first, so that none leads out. A relative path is tried in each folder."""
    for folder in folders:
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            path = (folder / Path(given).expanduser()).resolve()
            if any(map(path.is_relative_to, folders)) and path.is_file():
                return path
    within = ", ".join(map(str, folders))
    raise FileError(
        f"There is no such file within {within}."
        if folders
        else "This server reads no files. Give the text itself."
    )


def _places(reply: Reply) -> str:
    """The passages, for a client that shows its model only text."""
    return "\n\n".join(
        f"Passage{f' ({where})' if (where := passage.place()) else ''}: {passage.text}"
        for passage in reply.passages
    )


async def _schema(_: Request) -> Response:
    """Hugging Face lists a Space's tools from this."""
    return JSONResponse([tool.model_dump(exclude_none=True) for tool in tools()])


def _is_not_mcps(record: logging.LogRecord) -> bool:
    """The SDK quotes a malformed request, and so a user's text, straight to the root logger."""
    return not Path(record.pathname).is_relative_to(Path(types.__file__).parent)


def _version() -> str:
    try:
        return version("gistbot")
    except PackageNotFoundError:  # a Space runs the source without installing it
        return "0"


def _string(description: str, **more: Any) -> dict[str, Any]:
    return {"type": "string", "description": description, **more}
