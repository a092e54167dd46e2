import asyncio
import base64
import http.client
import json
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import gradio_client
import httpx
import openai
import pytest
from fastapi import FastAPI
from mcp import ClientSession
from mcp.client.streamable_http import streamablehttp_client
from openai.types.chat import ChatCompletion, ChatCompletionChunk

from bot import Reply, Token
from bot.reply import Status
from bot.web import create_app, mount, service
from bot.web.completions import Completion
from bot.web.guard import MAX_BODY_BYTES
from bot.web.workers import Workers

COMPLETIONS = "/v1/chat/completions"
SECRET = {"Authorization": "Bearer s3cret"}


def user(content):
    return {"role": "user", "content": content}


@pytest.fixture
def client(server):
    return openai.OpenAI(base_url=f"{server}/v1", api_key="none", max_retries=0)


@pytest.fixture
def ask(client):
    return lambda *messages, **options: client.chat.completions.create(
        **{"model": "gistbot", "messages": messages, **options}
    )


@pytest.fixture(scope="module")
def mounted(bot, running):
    """Under a path of someone's app, with a secret."""
    app = FastAPI()
    app.get("/own")(lambda: "open")
    with running(mount(app, "/my/bot", bot, secret="s3cret")) as url:
        yield f"{url}/my/bot"


def test_whole_and_streamed_replies_match_the_python_api(bot, client, ask, server, article):
    assert [model.id for model in client.models.list()] == ["gistbot", "format-1"]
    whole = ChatCompletion.model_validate(ask(user(article)).to_dict())
    assert whole.choices[0].message.content == bot.summarize(article).read()

    body = {"messages": [user(article)], "stream": True, "stream_options": {"include_usage": True}}
    *events, done = httpx.post(server + COMPLETIONS, json=body).text.strip().split("\n\n")
    *chunks, usage = [
        ChatCompletionChunk.model_validate_json(e.removeprefix("data: ")) for e in events
    ]
    assert (done, usage.choices, usage.usage) == ("data: [DONE]", [], whole.usage)
    assert [c.choices[0].delta.role for c in chunks].count("assistant") == 1
    assert len(chunks) == whole.usage.completion_tokens + 2
    with client.chat.completions.stream(model="gistbot", messages=[user(article)]) as stream:
        assert (
            stream.get_final_completion().choices[0].message.content
            == whole.choices[0].message.content
        )


def test_the_text_can_stand_anywhere_in_the_messages(ask, article):
    question = {"type": "text", "text": "Who is the mayor?"}
    file = {
        "filename": "a.txt",
        "file_data": "data:text/plain;base64," + base64.b64encode(article.encode()).decode(),
    }
    for messages in (
        [{"role": "system", "content": article}, user([question])],
        [
            {"role": "system", "content": "Be brief."},
            user(article),
            {"role": "assistant", "content": "A bridge."},
            user([question]),
        ],
        [user([{"type": "text", "text": article}, question])],
        [user([question, {"type": "file", "file": file}])],
    ):
        assert ask(*messages).choices[0].message.content == "Helen Okafor"


def test_a_follow_up_needs_no_state(ask, article):
    turns = [
        user(article),
        user("Who is the mayor?"),
        {"role": "assistant", "content": "Helen Okafor"},
    ]
    assert "2021" in ask(*turns, user("When was she elected?")).choices[0].message.content


def test_limits_stops_and_seeds(ask, article):
    for name in "max_tokens", "max_completion_tokens":
        cut = ask(user(article), **{name: 3})
        assert (cut.choices[0].message.content, cut.choices[0].finish_reason) == (
            "The city of",
            "length",
        )
    stopped = ask(user(article), stop=["never", "ow will"], stream=True)
    assert "".join(chunk.choices[0].delta.content or "" for chunk in stopped) == "The city of Marl"
    one, same, other = (
        ask(user(article), temperature=1.5, seed=s).choices[0].message for s in (1, 1, 2)
    )
    assert one == same != other


def test_attention_comes_on_request(ask, article):
    extra = (
        ask(user(article), user("Who is the mayor?"), extra_body={"attention": True})
        .choices[0]
        .gistbot
    )
    assert extra["text"][slice(*extra["tokens"][0]["source"])] == "Helen"
    assert sum(weight for *_, weight in extra["tokens"][0]["attention"]) == pytest.approx(
        1, abs=0.02
    )
    assert extra["evidence"]["text"].startswith("Mayor Helen")


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ({"messages": [user(" ")], "stream": True}, 400, "empty"),
        ({"messages": []}, 400, "messages"),
        ({"messages": [user([{"type": "image_url", "image_url": {"url": "x"}}])]}, 400, "'text'"),
        ({"temperature": 9}, 400, "temperature"),
        ({"n": 2}, 400, "n:"),
        ({"model": "gpt"}, 404, "format-1"),
    ],
)
def test_errors_have_openais_shape(ask, options, status, cause):
    with pytest.raises(openai.APIStatusError) as caught:
        ask(user("hello"), **options)
    assert caught.value.status_code == status and cause in caught.value.body["message"]


def test_many_clients_each_get_their_solo_reply(bot, ask, texts):
    sources = [texts[name] for name in ("bridge", "reef", "kettle", "job")]
    with ThreadPoolExecutor(32) as pool:
        replies = pool.map(lambda text: ask(user(text)).choices[0].message.content, sources * 8)
    assert list(replies) == [bot.summarize(text).read() for text in sources] * 8


@pytest.mark.parametrize("stream", [True, False])
def test_a_full_server_refuses_and_a_vanished_client_stops_the_work(
    bot, running, eventually, monkeypatch, stream
):
    started, closed = threading.Event(), threading.Event()

    def endless():
        started.set()
        try:
            while not closed.wait(0.01):
                yield Token("x")
        finally:
            closed.set()

    monkeypatch.setattr(Completion, "reply", lambda *_: Reply(endless(), Status("chat")))
    monkeypatch.setattr(service, "Workers", lambda: Workers(running=1, waiting=0))
    body = json.dumps({"messages": [user("hi")], "stream": stream})
    with running(create_app(bot)) as url:
        first = http.client.HTTPConnection(url.removeprefix("http://"))
        first.request("POST", COMPLETIONS, body)
        eventually(started.is_set)
        assert httpx.post(url + COMPLETIONS, content=body).status_code == 429
        first.close()
        eventually(closed.is_set)


def test_a_large_body_is_refused_with_or_without_a_length(server):
    for content in bytes(MAX_BODY_BYTES + 1), (bytes(10**6) for _ in range(65)):
        assert httpx.post(server + COMPLETIONS, content=content, timeout=30).status_code == 413


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "other.example"},
    ],
)
def test_other_origins_are_refused(server, headers):
    for route in COMPLETIONS, "/gradio_api/component_server", "/gradio_api/mcp/":
        assert httpx.post(server + route, json={}, headers=headers).status_code == 403


def test_no_route_reads_a_path_or_fetches_a_url(server, root):
    for route in (
        f"file={root}/README.md",
        f"file={server}/health",
        f"proxy={server}/health",
        "upload",
    ):
        assert "no such route" in httpx.get(f"{server}/gradio_api/{route}").text


def test_the_secret_guards_every_route_under_the_mount(mounted):
    for route in (
        "/",
        "/health",
        "/config",
        "/v1/models",
        "/theme.css",
        "/gradio_api/info",
        "/gradio_api/mcp/schema",
    ):
        assert httpx.get(mounted + route).status_code == 401
        assert httpx.get(mounted + route, auth=("s3cret", "wrong")).status_code == 401
        assert httpx.get(mounted + route, auth=("anyone", "s3cret")).status_code == 200
        assert httpx.get(mounted + route, headers=SECRET).status_code == 200
    assert httpx.get(mounted.replace("/my/bot", "/own")).json() == "open"


def test_gradio_endpoints_stream(bot, mounted, article):
    client = gradio_client.Client(mounted, headers=SECRET, verbose=False, analytics_enabled=False)
    steps = list(client.submit(article, api_name="/summarize"))
    assert steps[-1] == bot.summarize(article).read() and len(steps) > 1
    assert client.predict(article, "Who is the mayor?", api_name="/answer") == "Helen Okafor"
    client.close()


def test_mcp_tools(bot, mounted, article):
    async def use():
        async with (
            streamablehttp_client(f"{mounted}/gradio_api/mcp/", SECRET) as (read, write, _),
            ClientSession(read, write) as session,
        ):
            await session.initialize()
            calls = [
                ("summarize", {"text": article}),
                ("answer", {"text": article, "question": "Who is the mayor?"}),
                ("summarize", {"text": " "}),
            ]
            return (await session.list_tools()).tools, [await session.call_tool(*c) for c in calls]

    with ThreadPoolExecutor(1) as pool:
        tools, (summary, answer, error) = pool.submit(asyncio.run, use()).result()
    assert [tool.name for tool in tools] == ["summarize", "answer"]
    assert all(p["description"] for tool in tools for p in tool.inputSchema["properties"].values())
    assert (summary.content[0].text, answer.content[0].text) == (
        bot.summarize(article).read(),
        "Helen Okafor",
    )
    assert error.isError and "empty" in error.content[0].text


def test_the_examples_in_the_docs_run(root, server, tmp_path, monkeypatch, capsys):
    shutil.copy(root / "tests/cases/texts/bridge.txt", tmp_path / "article.txt")
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"(?s)```python\n(.*?)```", (root / "docs/http.md").read_text("utf-8"))
    assert examples
    for code in examples:
        exec(code.replace("http://127.0.0.1:7860", server), {})
        assert "Marlow" in capsys.readouterr().out
