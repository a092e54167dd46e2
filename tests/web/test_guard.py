"""Origins, hosts, uploads and what the server keeps."""

import asyncio
import gc
import json
import socket
import tempfile
import threading
import tracemalloc
import weakref

import httpx
import pytest

from bot import SettingError
from bot.web import bodies, create_app, serve
from bot.web.service import Service, weight
from bot.web.workers import Workers

COMPLETIONS, UPLOAD = "/v1/chat/completions", "/gradio_api/component_server"
HELLO = {"messages": [{"role": "user", "content": "hello"}]}
FORM = (
    b'--b\r\nContent-Disposition: form-data; name="f"; filename="a.txt"\r\n\r\n' + b"mine " * 40_000
)
APP = "app://obsidian.md"


@pytest.fixture(scope="module")
def url(bot, running):
    app = create_app(bot, "s3cret", ["Chat.example.com"], [APP, "https://notes.example.com:443/"])
    with running(app) as url:
        yield url


def send(url, body, length):
    """Start an upload, and leave its connection open."""
    connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=20)
    head = (
        f"POST {UPLOAD} HTTP/1.1\r\nHost: localhost\r\nX-API-Key: s3cret\r\n"
        f"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: {length}\r\n\r\n"
    )
    connection.sendall(head.encode() + body)
    return connection


def post(url, headers=None, **content):
    headers = {"X-API-Key": "s3cret", **(headers or {})}
    return httpx.post(url + COMPLETIONS, headers=headers, **(content or {"json": HELLO}))


def preflight(url, origin):
    asks = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    return httpx.options(url + COMPLETIONS, headers={"Origin": origin, **asks})


@pytest.mark.parametrize("origin", [APP, "https://notes.example.com"])
def test_an_allowed_origin_can_read_replies_and_refusals(url, origin):
    answers = preflight(url, origin), post(url, {"Origin": origin})
    answers += (post(url, {"Origin": origin, "X-API-Key": "wrong"}),)
    assert [each.status_code for each in answers] == [200, 200, 401]
    assert {each.headers["Access-Control-Allow-Origin"] for each in answers} == {origin}


@pytest.mark.parametrize("origin", ["https://other.example", "http://localhost:1", "null"])
def test_any_other_origin_gets_no_preflight(url, origin):
    for answer in preflight(url, origin), post(url, {"Origin": origin}):
        assert answer.status_code == 403 and "Access-Control-Allow-Origin" not in answer.headers


def test_an_origin_without_a_scheme_is_refused_at_the_start(bot):
    with pytest.raises(SettingError, match="not an origin"):
        create_app(bot, origins=["notes.example.com"])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "chat.example.com"}, 200),
        ({"X-Forwarded-Host": "chat.example.com:8443, inner:80"}, 200),
        ({"X-Forwarded-Host": "inner, chat.example.com"}, 200),
        ({"Host": "chat.example.com:1"}, 403),
        ({}, 403),
    ],
)
def test_a_proxy_may_drop_the_port_or_list_several_hosts(url, headers, status):
    assert post(url, {"Origin": "https://chat.example.com:8443", **headers}).status_code == status


def test_an_upload_that_never_ends_is_dropped_and_leaves_no_file(url, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(bodies, "PATIENCE", 0.5)
    send(url, FORM, 10**6).close()
    with send(url, FORM, 10**6) as stalled, send(url, FORM, len(FORM)) as cut_short:
        assert b" 400 " in cut_short.recv(100) and b" 408 " in stalled.recv(100)
    assert not list(tmp_path.iterdir())


def test_an_upload_needs_no_temporary_folder(url, article, monkeypatch):
    with httpx.Client(base_url=url, headers={"X-API-Key": "s3cret"}) as client:
        components = client.get("/config").json()["components"]
        (panel,) = (each["id"] for each in components if each["type"] == "html")
        monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
        call = {"component_id": panel, "session_hash": "a", "ask": json.dumps({})}
        files = {"0": ("a.txt", article + " " * 2_000_000)}
        started = client.post(UPLOAD + "/", data=call | {"fn_name": "start"}, files=files)
        other = client.post(UPLOAD, data=call | {"fn_name": "get_config"}, files=files)
    assert "job" in started.json() and other.status_code == 404


@pytest.mark.parametrize("given", [{"secret": ""}, {"secret": " "}, {"host": ""}])
def test_an_empty_setting_opens_no_server(bot, given):
    with pytest.raises(SettingError, match="is empty"):
        serve(bot, port=0, **given)


def test_bodies_under_way_have_a_bound_in_all(url, monkeypatch, eventually):
    monkeypatch.setattr(bodies, "ALL_BYTES", 300_000)
    large = {"json": HELLO | {"user": "x" * 150_000}}
    eventually(lambda: post(url, **large).status_code == 200)  # an earlier test's work has ended
    with send(url, FORM, 10**6):
        # After this the upload is in, and cannot be the one that is refused.
        assert post(url).status_code == 200
        eventually(lambda: post(url, **large).status_code == 429)
        assert post(url).status_code == 200
    eventually(lambda: post(url, **large).status_code == 200)


def test_a_body_counts_until_the_work_that_it_started_is_done(eventually):
    body, go_on = bodies.Body(), threading.Event()

    async def start():
        bodies.current.set(body)
        Workers().start(lambda: (go_on.wait(20) for _ in "x"))

    (thread := threading.Thread(target=asyncio.run, args=(start(),))).start()
    thread.join()
    assert body.holders
    go_on.set()
    eventually(lambda: not body.holders)


def test_an_idle_server_lets_go_of_a_text(bot, article, monkeypatch, eventually):
    monkeypatch.setattr("bot.web.service.KEPT_SECONDS", 0.2)
    monkeypatch.setattr("bot.web.store.SWEEP_SECONDS", 0.05)
    conversation = (service := Service(bot)).conversation()
    kept = weakref.ref(conversation.load(article))
    conversation.send("Who is the mayor?").read()
    key = service.key("gistbot", kept())
    del conversation
    eventually(lambda: kept() is None)
    assert service.kept(key) is None


def test_a_text_is_kept_under_its_name(bot, article):
    service = Service(bot)
    first, again, other = (service.conversation().add(article, n) for n in ("a", "a", "b"))
    assert first is again and other.name == "b"


@pytest.mark.parametrize(
    "row", ["Depot {0} got {0} crates of tiles and signed for them. ", "{0}\tx\t7\tok\n"]
)
def test_the_weight_of_a_text_is_near_what_it_holds(bot, row):
    def used(text):
        bot.summarize(document := bot.document(text)).read()
        bot.answer(document, "What did depot 7 get?").read()
        return document

    text = "".join(map(row.format, range(600)))
    used(text)  # what is cached for all documents does not count
    tracemalloc.start()
    document = used(text)
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.7 < weight(document) / held < 3


def test_a_space_gets_no_header_from_other_hosts(bot, running, monkeypatch):
    for name, value in {"SYSTEM": "spaces", "SPACE_ID": "you/gistbot"}.items():
        monkeypatch.setenv(name, value)
    with running(create_app(bot)) as url:
        assert httpx.get(f"{url}/config").json()["space_id"] is None
