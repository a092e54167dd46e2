import asyncio
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from fastapi import FastAPI
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamablehttp_client

from bot.reading.limits import MAX_CHARACTERS
from bot.web import create_app, mount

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
    assert said == answer.structuredContent["reply"] == "Helen Okafor"
    assert answer.structuredContent["passages"][0]["text"] in besides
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
    allowed = [inside / "bridge.txt", "bridge.txt"]
    refused = [beside / "bridge.txt", "../docs-private/bridge.txt", "link.txt", "none.txt", "."]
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
    assert results[0].content[0].text == "Helen Okafor"
    assert results[0].content[1].text.startswith("Passage (bridge.txt")
