import asyncio
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from fastapi import FastAPI
from mcp import ClientSession, McpError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamablehttp_client
from mcp.shared.memory import create_connected_server_and_client_session

from bot.reading.files import read_document
from bot.reading.limits import MAX_CHARACTERS
from bot.web import create_app, mount, service, workers
from bot.web.mcp.tools import server as tools_server

MAYOR = {"question": "Who is the mayor?"}


def use(transport, *calls):
    """The server's name, its tools, and the result of each call."""

    async def run():
        async with transport as (read, write, *_), ClientSession(read, write) as session:
            name = (await session.initialize()).serverInfo.name
            tools = (await session.list_tools()).tools
            return name, tools, [await session.call_tool(*call) for call in calls]

    with ThreadPoolExecutor(1) as pool:  # the browser tests leave a loop running on this thread
        return pool.submit(asyncio.run, run()).result()


@pytest.fixture(scope="module")
def over_http(bot, running):
    with running(mount(FastAPI(), "/my/bot", bot, secret="s3cret")) as url:
        secret = {"Authorization": "Bearer s3cret"}
        yield lambda *calls: use(
            streamablehttp_client(f"{url}/my/bot/gradio_api/mcp/", secret), *calls
        )


def test_the_tools_over_http(bot, over_http, article):
    name, tools, (summary, topic, answer, error) = over_http(
        ("summarize", {"text": article}),
        ("summarize", {"text": article, "about": "ferry"}),
        ("answer", {"text": f"{article}\n\n[Not read: page 2]", **MAYOR}),
        ("summarize", {"text": " "}),
    )
    assert (name, [tool.name for tool in tools]) == ("gistbot", ["summarize", "answer"])
    assert all(p["description"] for tool in tools for p in tool.inputSchema["properties"].values())
    assert [block.text for block in summary.content] == [bot.summarize(article).read()]
    assert topic.content[0].text == bot.summarize(article, about="ferry").read()
    said, besides = (block.text for block in answer.content)
    assert "Helen Okafor" in said == answer.structuredContent["reply"]
    assert answer.structuredContent["evidence"]["text"] in besides
    assert {"span", "citations", "cells"} < answer.structuredContent.keys()
    assert besides.endswith("Note: Not read: page 2")
    assert error.isError and "empty" in error.content[0].text


def test_the_stated_limit_is_the_true_one(over_http, texts):
    longest = (texts["chinese"] * (MAX_CHARACTERS // 20))[:MAX_CHARACTERS]
    _, (tool, _), (at, past) = over_http(
        ("summarize", {"text": longest}), ("summarize", {"text": longest + "a"})
    )
    assert f"{MAX_CHARACTERS:,} characters" in tool.description
    assert not at.isError and past.isError and "over the limit" in past.content[0].text


def test_a_malformed_call_is_not_logged(bot, running, caplog):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"arguments": "Marlow"}}
    with running(create_app(bot)) as url:
        accept = {"Accept": "application/json, text/event-stream"}
        assert "Invalid" in httpx.post(f"{url}/gradio_api/mcp/", json=call, headers=accept).text
    assert "Marlow" not in caplog.text


def test_no_file_is_read_over_http(over_http, root):
    _, _, (result,) = over_http(("summarize", {"text": "", "path": str(root / "README.md")}))
    assert result.isError and "reads no files" in result.content[0].text


def test_over_stdio_files_are_read_within_the_named_folders_alone(root, tmp_path):
    (inside := tmp_path / "docs").mkdir()
    (beside := tmp_path / "docs-private").mkdir()
    for folder in inside, beside:
        shutil.copy(root / "tests/cases/texts/bridge.txt", folder)
    (inside / "link.txt").symlink_to(beside / "bridge.txt")
    allowed = [inside / "bridge.txt", "bridge.txt", "."]
    refused = [beside / "bridge.txt", "../docs-private/bridge.txt", "link.txt", "none.txt", ".."]
    command = StdioServerParameters(
        command=str(Path(sys.executable).with_name("gistbot")), args=["mcp", str(inside)]
    )
    calls = (("answer", {"path": str(path), **MAYOR}) for path in allowed + refused)
    name, tools, results = use(stdio_client(command, sys.__stderr__), *calls)
    assert (
        name == "gistbot"
        and str(inside) in tools[0].inputSchema["properties"]["path"]["description"]
    )
    assert [result.isError for result in results] == [False] * len(allowed) + [True] * len(refused)
    assert "Helen Okafor" in results[0].content[0].text
    assert " (bridge.txt" in results[0].content[1].text
    assert {each["name"] for each in results[2].structuredContent["passages"]} == {"bridge.txt"}
    assert "link.txt is a link that leads out" in results[2].structuredContent["notes"][0]


def test_a_folder_is_read_once_and_again_where_it_changes(bot, texts, tmp_path, monkeypatch):
    read, progress = [], []
    monkeypatch.setattr(workers, "SLOW", -1)
    monkeypatch.setattr(
        service, "read_document", lambda data, name: read.append(name) or read_document(data, name)
    )
    (tmp_path / "news").mkdir()
    (story := tmp_path / "news/a.txt").write_text(texts["bridge"])
    (tmp_path / os.fsdecode(b"caf\xe9.txt")).write_text(texts["reef"])
    (tmp_path / "b.pdf").write_text("junk")

    async def told(*update):
        progress.append(update[0])

    async def run():
        server = tools_server(service.Service(bot), [tmp_path])
        async with create_connected_server_and_client_session(server) as session:
            first = await session.call_tool("answer", {"path": ".", **MAYOR}, None, told)
            whole = await session.call_tool("summarize", {"path": str(tmp_path)})
            story.write_text(texts["bridge"].replace("Helen", "Greta"))
            with pytest.raises(McpError) as unknown:
                await session.call_tool("translate", {})
            assert unknown.value.error.code == -32602
            return first, whole, await session.call_tool("answer", {"path": ".", **MAYOR})

    with ThreadPoolExecutor(1) as pool:
        first, whole, changed = pool.submit(asyncio.run, run()).result()
    assert read == ["b.pdf", "caf?.txt", "news/a.txt", "news/a.txt"]
    assert "Helen" in first.content[0].text and "Greta" in changed.content[0].text
    assert "news/a.txt" in whole.content[0].text and "b.pdf" in whole.content[1].text
    assert progress and progress == sorted(set(progress))


def halved(article):
    """A call whose text ends with half an emoji, as JavaScript's `slice` leaves it."""
    arguments = {"text": f"{article} \ud83d", "question": "Who is the mayor? \ud83d"}
    params = {"name": "answer", "arguments": arguments}
    return json.dumps({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params})


def test_half_an_emoji_gets_a_reply_over_http(server, article):
    headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    done = httpx.post(
        f"{server}/gradio_api/mcp/", content=halved(article), headers=headers, timeout=60
    )
    assert "Helen Okafor" in done.text


def test_over_stdio_half_an_emoji_gets_a_reply_with_no_log_and_no_gradio(article):
    script = "import sys; sys.modules['gradio'] = None; from bot.cli import main; main(['mcp'])"
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"},
    }
    first = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as process:
        print(first, '{"Marlow', halved(article), sep="\n", file=process.stdin, flush=True)
        reply = next(line for line in process.stdout if json.loads(line).get("id") == 2)
        assert "Helen Okafor" in reply and process.communicate()[1] == ""
