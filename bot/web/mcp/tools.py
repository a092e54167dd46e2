"""The MCP tools `summarize` and `answer`."""

import contextlib
import logging
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Literal, get_args

from mcp import McpError, types
from mcp.server import Server

from bot import Document, FileError, Reply, TextError
from bot.documents.excerpt import encodable
from bot.reading.files import bytes_of
from bot.reading.folders import files_in, read_entries
from bot.reading.limits import MAX_CHARACTERS, MAX_WORDS
from bot.reply import facts
from bot.web.facts import notes_after
from bot.web.service import Service
from bot.web.workers import Reading, Steps, Work, finish

Length = Literal["short", "medium", "long"]
Style = Literal["prose", "points", "headline"]

LIMIT = f"up to {MAX_WORDS:,} words and {MAX_CHARACTERS:,} characters"


def tools(folders: Sequence[Path] = ()) -> list[types.Tool]:
    """With `folders`, each tool takes the path of a file or a folder in place of the text."""
    source = {"text": _string(f"The whole text itself, not a path or a URL: {LIMIT}.")}
    if folders:
        source["path"] = _string(
            "In place of text, a file such as a PDF, a Word document, a sheet or a mail, or a "
            "folder of them. What was read is kept, so further calls are quick. It must be within: "
            f"{', '.join(map(str, folders))}."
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
    # The SDK quotes a malformed request, and so a user's text, to both of these.
    logging.getLogger("mcp.server").setLevel(logging.CRITICAL)
    logging.getLogger().addFilter(_is_not_mcps)
    mcp = Server("gistbot", _version())
    offered = tools(folders)

    @mcp.list_tools()
    async def list_tools() -> list[types.Tool]:
        return offered

    @mcp.call_tool()
    async def call_tool(name: str, given: dict[str, Any]) -> types.CallToolResult:
        job = service.workers.start(lambda: _call(service, folders, name, given))
        request, steps = mcp.request_context, 0
        token = request.meta.progressToken if request.meta else None
        try:
            while isinstance(last := (await job.take())[-1], Reading):
                if token is not None:  # the protocol wants it to grow, and a share starts anew
                    steps += 1
                    await request.session.send_progress_notification(
                        token, steps, message=f"Reading a file: {last.share:.0%}"
                    )
        except FileError as error:
            raise FileError(encodable(str(error))) from None
        finally:
            job.cancel()
        return last

    call = mcp.request_handlers[types.CallToolRequest]

    async def call_known(request: types.CallToolRequest) -> types.ServerResult:
        """The SDK's own handler makes every error a result, and this one is the protocol's."""
        if request.params.name not in (tool.name for tool in offered):
            message = "There is no such tool. Use summarize or answer."
            raise McpError(types.ErrorData(code=types.INVALID_PARAMS, message=message))
        return await call(request)

    mcp.request_handlers[types.CallToolRequest] = call_known
    return mcp


def _call(
    service: Service, folders: Sequence[Path], name: str, given: dict
) -> Work[Reading | types.CallToolResult]:
    conversation, unread = service.conversation(), list[str]()
    if given.get("path") and given.get("text"):
        raise TextError("Give either text or path, not both.")
    if given.get("path"):
        documents, unread = yield from _read(service, str(given["path"]), folders)
        conversation.add_all(documents)
    else:
        conversation.load(given.get("text", ""))
    if name == "answer":
        reply = conversation.answer(given["question"])
    else:
        wishes = {key: given[key] for key in ("length", "style", "about") if given.get(key)}
        reply = conversation.summarize(**wishes)
    yield from finish(reply)
    blocks = filter(None, [reply.text, (_places(reply) + notes_after(reply, unread)).strip()])
    yield types.CallToolResult(
        content=[types.TextContent(type="text", text=text) for text in blocks],
        structuredContent={"reply": reply.text, **facts(reply), "notes": unread + reply.notes},
    )


def _read(
    service: Service, given: str, folders: Sequence[Path]
) -> Steps[tuple[list[Document], list[str]]]:
    """A folder's files are named by their paths from it."""
    path = _allowed(given, folders)
    if path.is_file():
        return [(yield from service.read(bytes_of(path), encodable(path.name)))], []

    def read(file: str) -> Steps[Document]:
        name, target = encodable(Path(file).relative_to(path).as_posix()), Path(file).resolve()
        if not any(map(target.is_relative_to, folders)):
            raise FileError(f"{name} is a link that leads out of the allowed folders.")
        return service.read(bytes_of(target), name)

    documents, unread = yield from read_entries(files_in(path), read)
    if not documents:
        raise FileError("That folder holds no files.")
    return documents, list(map(encodable, unread))


def _allowed(given: str, folders: Sequence[Path]) -> Path:
    """Links are followed first, so that none leads out. A relative path is tried in each folder."""
    for folder in folders:
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            path = (folder / Path(given).expanduser()).resolve()
            if any(map(path.is_relative_to, folders)) and (path.is_file() or path.is_dir()):
                return path
    if not folders:
        raise FileError("This server reads no files. Give the text itself.")
    raise FileError(f"There is no such file or folder within {', '.join(map(str, folders))}.")


def _places(reply: Reply) -> str:
    """For a client that shows its model only text."""
    others = [
        passage
        for passage in reply.passages
        if not any(passage.start <= cited.start < passage.end for cited in reply.citations)
    ]
    lines = [f"Answering words: {reply.span.text}"] if reply.span else []
    for label, passages in ("Citation", reply.citations), ("Passage", others):
        for passage in passages:
            where = f" ({place})" if (place := passage.place()) else ""
            lines.append(f"{label}{where}: {passage.text}")
    return "\n\n".join(lines)


def _is_not_mcps(record: logging.LogRecord) -> bool:
    return not Path(record.pathname).is_relative_to(Path(types.__file__).parent)


def _version() -> str:
    try:
        return version("gistbot")
    except PackageNotFoundError:  # a Space runs the source without installing it
        return "0"


def _string(description: str, **more: Any) -> dict[str, Any]:
    return {"type": "string", "description": description, **more}
