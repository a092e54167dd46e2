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
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

from bot import Decoding, Reply, Token
from bot.reply import PULSE, Status, facts
from bot.web import create_app, mount, service
from bot.web.bodies import MAX_BODY_BYTES
from bot.web.openai.replay import Replay
from bot.web.workers import Workers

COMPLETIONS = "/v1/chat/completions"
GAP, NOTE = "\n\n[Not read: page 2]", "Not read: page 2"
SECRET = {"Authorization": "Bearer s3cret"}


def user(content):
    return {"role": "user", "content": content}


def file_part(name, data):
    return {"type": "file", "file": {"filename": name, "file_data": data}}


def encoded(text):
    return base64.b64encode(text.encode()).decode()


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
        assert "Helen Okafor" in ask(*messages).choices[0].message.content


def test_a_follow_up_needs_no_state(ask, article):
    turns = [
        user(article),
        user("Who is the mayor?"),
        {"role": "assistant", "content": "Helen Okafor"},
    ]
    assert "2021" in ask(*turns, user("When was she elected?")).choices[0].message.content


def test_limits_stops_and_seeds(bot, ask, article):
    tokens = [token.text for token in bot.summarize(article)]
    for name in "max_tokens", "max_completion_tokens":
        (cut,) = ask(user(article), **{name: 3}).choices
        assert (cut.message.content, cut.finish_reason) == ("".join(tokens[:3]), "length")
    stop = "".join(tokens[:6])[-1] + "".join(tokens[6:9])
    stopped = ask(user(article), stop=["never", stop], stream=True)
    before = "".join(tokens).partition(stop)[0]
    assert "".join(chunk.choices[0].delta.content or "" for chunk in stopped) == before
    one, same, other = (
        ask(user(article), temperature=1.5, seed=s, extra_body={"free": True}).choices[0].message
        for s in (1, 1, 2)
    )
    assert one == same != other


def test_attention_comes_on_request(bot, ask, article):
    extra = (
        ask(user(article), user("Who is the mayor?"), extra_body={"attention": True})
        .choices[0]
        .gistbot
    )
    (token,) = (each for each in extra["tokens"] if each["text"].strip() == "Helen")
    assert extra["text"][slice(*token["source"])] == "Helen"
    assert sum(weight for *_, weight in token["attention"]) == pytest.approx(1, abs=0.02)
    assert extra["evidence"]["text"].startswith("Mayor Helen")
    reply = bot.answer(article, "Who is the mayor?")
    assert [each["quoted"] for each in extra["tokens"]] == [token.quoted for token in reply]
    assert json.loads(json.dumps(facts(reply))).items() <= extra.items()


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ({"messages": [user(" ")], "stream": True}, 400, "empty"),
        ({"messages": []}, 400, "messages"),
        ({"messages": [user([{"type": "image_url", "image_url": {"url": "x"}}])]}, 400, "data URL"),
        ({"messages": [user([{"type": "input_audio"}])]}, 400, "'text'"),
        ({"temperature": 9}, 400, "temperature"),
        ({"messages": [user([file_part("a.txt", "données")])]}, 400, "base64"),
        ({"messages": [user([file_part("a.txt", "%%%")])]}, 400, "base64"),
        ({"messages": [user([{"type": "file", "file": {"file_id": "1"}}])]}, 400, "file_data"),
        ({"n": 2}, 400, "n:"),
        ({"model": "gpt"}, 404, "format-1"),
    ],
)
def test_errors_have_openais_shape(ask, options, status, cause):
    with pytest.raises(openai.APIStatusError) as caught:
        ask(user("hello"), **options)
    assert caught.value.status_code == status and cause in caught.value.body["message"]


@pytest.mark.parametrize(
    ("method", "route", "content", "status"),
    [
        ("GET", "/v1/embeddings", "", 404),
        ("POST", "/v1/embeddings", "{}", 404),
        ("GET", "/v1/models/gpt", "", 404),
        ("GET", COMPLETIONS, "", 405),
        ("DELETE", "/v1/models/gistbot", "", 405),
        ("POST", COMPLETIONS, "{", 400),
        ("POST", COMPLETIONS, json.dumps({"messages": [user("a \ud83d b")]}), 400),
        ("POST", COMPLETIONS, b'{"messages": "\xed\xa0\xbd"}', 400),
        ("POST", "/v1/responses", json.dumps({"input": "a \ud83d b"}), 400),
        ("POST", "/v1/responses", '{"input": []}', 400),
        ("POST", "/v1/responses", '{"input": "hi", "previous_response_id": "resp_1"}', 400),
    ],
)
def test_every_error_under_v1_has_that_shape(server, method, route, content, status):
    refused = httpx.request(method, server + route, content=content)
    assert refused.status_code == status
    assert set(refused.json()["error"]) == {"message", "type", "param", "code"}


def test_one_model_can_be_looked_up(client):
    assert client.models.retrieve("format-1") == client.models.list().data[1]


def test_files_are_added_by_name_and_none_replaces_another(ask, texts):
    files = [file_part(f"{name}.txt", encoded(texts[name])) for name in ("bridge", "reef", "job")]
    both = ask(user(files[:2])).choices[0].message.content
    assert "bridge.txt" in both and "reef.txt" in both
    (choice,) = ask(
        user(files[:2]), user(files[2:]), user("How many cars cross the bridge?")
    ).choices
    assert "18,000" in choice.message.content
    assert choice.gistbot["passages"][0]["name"] == "bridge.txt"


def test_notes_follow_the_reply_unless_they_are_declined(bot, ask, article):
    plain = bot.summarize(article + GAP).read()
    (choice,) = ask(user(article + GAP)).choices
    assert (choice.message.content, choice.gistbot["notes"]) == (f"{plain}\n\nNote: {NOTE}", [NOTE])
    chunks = ask(user(article + GAP), stream=True)
    assert "".join(c.choices[0].delta.content or "" for c in chunks) == choice.message.content
    assert ask(user(article + GAP), extra_body={"notes": False}).choices[0].message.content == plain


def test_about_and_free_reach_the_bot(bot, ask, texts):
    for extra, wanted in [
        ({"about": "ferry"}, bot.summarize(texts["bridge"], about="ferry")),
        ({"free": True}, bot.summarize(texts["bridge"], decoding=Decoding(free=True))),
    ]:
        assert (
            ask(user(texts["bridge"]), extra_body=extra | {"notes": False})
            .choices[0]
            .message.content
            == wanted.read()
        )


def test_responses_whole_and_streamed(bot, client, server, article):
    whole = Response.model_validate(
        client.responses.create(model="gistbot", input=article).to_dict()
    )
    assert (whole.output_text, whole.status) == (bot.summarize(article).read(), "completed")
    with client.responses.stream(model="gistbot", input=article) as stream:
        assert stream.get_final_response().output_text == whole.output_text
    lines = httpx.post(
        f"{server}/v1/responses", json={"input": article, "stream": True}
    ).iter_lines()
    parse = TypeAdapter(ResponseStreamEvent).validate_json
    events = [parse(line.removeprefix("data: ")) for line in lines if line.startswith("data: ")]
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert "".join(getattr(event, "delta", "") for event in events) == whole.output_text
    assert (events[-1].type, events[-1].response.usage) == ("response.completed", whole.usage)
    cut = client.responses.create(model="gistbot", input=article, max_output_tokens=3)
    assert (cut.status, cut.incomplete_details.reason) == ("incomplete", "max_output_tokens")


def test_responses_take_files_instructions_and_earlier_output(client, article):
    file = {"type": "input_file", "filename": "a.txt", "file_data": encoded(article)}
    turns = [user([file, {"type": "input_text", "text": "Who is the mayor?"}])]
    first = client.responses.create(model="gistbot", input=turns, instructions="Be brief.")
    assert "Helen Okafor" in first.output_text and first.gistbot["passages"][0]["name"] == "a.txt"
    turns += [
        *first.output,
        {
            "type": "reasoning",
            "summary": [],
            "content": [{"type": "reasoning_text", "text": "Hm."}],
        },
        user("When was she elected?"),
    ]
    assert "2021" in client.responses.create(model="gistbot", input=turns).output_text


def test_a_reply_that_is_only_named_is_still_followed(client, article):
    def last(*turns):
        return client.responses.create(model="gistbot", input=turns).output_text

    asked, named = (
        [user(article), user("Who is Peter Lind?")],
        {"type": "item_reference", "id": "m"},
    )
    given = {"role": "assistant", "content": last(*asked)}
    for follow_up in map(user, ["What did he say?", "Where does it say that?"]):
        assert last(*asked, named, follow_up) == last(*asked, given, follow_up)
    assert last(*asked, named, follow_up) != last(*asked, follow_up)


def test_a_picture_is_read_as_a_file(ask, client, article):
    url = f"data:image/png;base64,{encoded(article)}"  # a file's contents tell its kind
    chat = ask(user([{"type": "image_url", "image_url": {"url": url}}]))
    response = client.responses.create(
        model="gistbot", input=[user([{"type": "input_image", "image_url": url}])]
    )
    assert "Marlow" in response.output_text == chat.choices[0].message.content


def test_a_file_that_was_refused_does_not_end_the_chat(ask, article):
    bad, good = (
        user([file_part("a.pdf", encoded("junk"))]),
        user([file_part("b", encoded(article))]),
    )
    for turns in [good, bad], [bad, user("Who is the mayor?")]:
        with pytest.raises(openai.BadRequestError, match=r"a\.pdf"):
            ask(*turns)
    (choice,) = ask(bad, good, user("Who is the mayor?")).choices
    assert "Helen Okafor" in choice.message.content and "a.pdf" in choice.message.content
    assert "a.pdf" in choice.gistbot["notes"][0]


def test_many_clients_each_get_their_solo_reply(bot, ask, texts):
    sources = [texts[name] for name in ("bridge", "reef", "kettle", "job")]
    with ThreadPoolExecutor(32) as pool:
        replies = pool.map(lambda text: ask(user(text)).choices[0].message.content, sources * 8)
    assert list(replies) == [bot.summarize(text).read() for text in sources] * 8


@pytest.mark.parametrize("token", [Token("x"), PULSE], ids=["writing", "planning"])
@pytest.mark.parametrize("stream", [True, False])
def test_a_full_server_refuses_and_a_vanished_client_stops_the_work(
    bot, running, eventually, monkeypatch, stream, token
):
    started, closed = threading.Event(), threading.Event()

    def endless():
        started.set()
        try:
            while not closed.wait(0.01):
                yield token
        finally:
            closed.set()

    monkeypatch.setattr(Replay, "_send", lambda *_: Reply(endless(), Status("chat")))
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
        private_space = {"Authorization": "Bearer hf_token", "X-API-Key": "s3cret"}
        assert httpx.get(mounted + route, headers=private_space).status_code == 200
    assert httpx.get(mounted.replace("/my/bot", "/own")).json() == "open"


def test_gradio_endpoints_stream(bot, mounted, article):
    client = gradio_client.Client(mounted, headers=SECRET, verbose=False, analytics_enabled=False)
    steps = list(client.submit(article, api_name="/summarize"))
    assert steps[-1] == bot.summarize(article).read() and len(steps) > 1
    assert "Helen Okafor" in client.predict(article, "Who is the mayor?", api_name="/answer")
    whole = client.predict(article + GAP, "Who is the mayor?", api_name="/answer_in_full")
    assert "Helen Okafor" in whole["passages"][0]["text"] and whole["notes"] == [NOTE]
    assert client.predict(article + GAP, api_name="/summarize").endswith(f"Note: {NOTE}")
    topic = client.predict(article, about="ferry", api_name="/summarize_in_full")
    assert topic["reply"] == bot.summarize(article, about="ferry").read()
    client.close()


def test_a_raw_call_with_too_few_values_is_refused_and_not_logged(mounted, article, capfd):
    route = f"{mounted}/gradio_api/call/answer"
    event = httpx.post(route, json={"data": [article]}, headers=SECRET).json()["event_id"]
    assert "event: error" in httpx.get(f"{route}/{event}", headers=SECRET).text
    assert "Marlow" not in "".join(capfd.readouterr())


def test_the_examples_in_the_docs_run(root, server, tmp_path, monkeypatch, capsys):
    shutil.copy(root / "tests/cases/texts/bridge.txt", tmp_path / "article.txt")
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"(?s)```python\n(.*?)```", (root / "docs/http.md").read_text("utf-8"))
    assert examples
    for code in examples:
        exec(code.replace("http://127.0.0.1:7860", server), {})
        assert "Marlow" in capsys.readouterr().out
