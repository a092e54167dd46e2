"""Files that take long to read, played by a reader that ends when it is told to."""

import base64
import contextlib
import threading
import time
from collections import Counter

import httpx
import pytest

from bot import Document, FileError
from bot.web import create_app, service, workers


class Reader:
    def __init__(self):
        self.begun, self.ended, self.finish = Counter(), Counter(), threading.Event()

    def __call__(self, data, name):
        self.begun[name] += 1
        try:
            yield 0.0
            while name.startswith("scan") and not self.finish.is_set():
                time.sleep(0.02)
                yield 0.5
            if name == "bad":
                raise FileError("bad is damaged.")
            return Document(data.decode(), name)
        finally:
            self.ended[name] += 1


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setattr(service, "read_document", reader := Reader())
    monkeypatch.setattr(workers, "SLOW", 0.2)
    monkeypatch.setattr(workers, "MOST_SLOW", 5)
    monkeypatch.setattr(service, "Workers", lambda: workers.Workers(running=1))
    yield reader
    reader.finish.set()


@pytest.fixture
def client(bot, running, reader):
    with running(create_app(bot)) as url, httpx.Client(base_url=url, timeout=60) as client:
        yield client


def request(name, text, stream=False):
    file = {"filename": name, "file_data": base64.b64encode(text.encode()).decode()}
    messages = [{"role": "user", "content": [{"type": "file", "file": file}]}]
    return {"url": "/v1/chat/completions", "json": {"messages": messages, "stream": stream}}


def test_scans_hold_up_nobody_and_stop_with_their_clients(client, reader, article, eventually):
    with contextlib.ExitStack() as clients:
        scans = [
            clients.enter_context(client.stream("POST", **request(f"scan{n}", article, True)))
            for n in range(workers.MOST_SLOW)
        ]
        assert "Marlow" in client.post(**request("quick", article)).text
        assert client.post(**request("scan too many", article)).status_code == 429
        for scan in scans[1:]:
            scan.close()
        eventually(lambda: len(reader.ended) == len(reader.begun) - 1)
        assert not reader.ended["scan0"]
        reader.finish.set()
        events = scans[0].read().decode()
    assert ": reading 50%" in events and events.endswith("[DONE]\n\n")


def test_a_file_is_read_once_for_all_turns(client, reader, article):
    calls = [("a", article), ("bad", article), ("a", article + " More.")] * 2
    assert [client.post(**request(*call)).status_code for call in calls] == [200, 400, 200] * 2
    assert reader.begun == {"a": 2, "bad": 1}
