"""Load a server of its own on loopback, and fail if anything breaks. It needs Linux.

uv run benchmarks/stress.py news.jsonl [REQUESTS]
"""

import base64
import contextlib
import io
import os
import random
import resource
import socket
import sys
import tempfile
import textwrap
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from common import articles, body, of_length, peak_megabytes, server, timed
from PIL import Image, ImageDraw

from bot.reading.limits import MAX_CHARACTERS, MAX_WORDS
from bot.web.bodies import ALL_BYTES, MAX_BODY_BYTES, PATIENCE

MEMORY_CAP = 3 * 10**9
ROUTE = "/v1/chat/completions"

rows = articles(Path(sys.argv[1]))
requests = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000


def attached(name: str, data: bytes) -> list[dict]:
    file = {"filename": name, "file_data": base64.b64encode(data).decode()}
    return [{"type": "file", "file": file}]


def scan(number: int, pages: int, kind: str = "pdf") -> list[dict]:
    """Pictures of text, at 150 dots an inch."""
    images, data = [Image.new("L", (1240, 1754), "white") for _ in range(pages)], io.BytesIO()
    for page, image in enumerate(images):
        text = of_length(rows, 120, (number + page) % (len(rows) - 20))
        ImageDraw.Draw(image).text((100, 100), textwrap.fill(text, 75), font_size=26, spacing=14)
    images[0].save(data, kind, save_all=True, append_images=images[1:], resolution=150)
    return attached(f"scan-{number}.{kind}", data.getvalue())


def table(chance: random.Random) -> list[dict]:
    lines = (
        f"{n},{chance.choice(['North', 'South', 'West'])},{chance.randrange(10**5) / 100}"
        for n in range(5 + int(chance.expovariate(1 / 200)))
    )
    return attached("orders.csv", "\n".join(["Order,Region,Amount", *lines]).encode())


def mixed(number: int) -> tuple[bytes, int]:
    """A request, and the status that it should get."""
    chance = random.Random(number)
    text = of_length(rows, 40 + int(chance.expovariate(1 / 100)), chance.randrange(len(rows) - 20))
    messages = chance.choice([[text], [text, "Who said so?"], ["hello"], ["thanks!"], [" "]])
    if number % 97 == 0:
        messages = [scan(number, 1, chance.choice(["pdf", "png"]))]
    elif number % 7 == 0:
        questions = ["Summarize this", "What is the total amount?", "How many orders are West?"]
        messages = [table(chance), chance.choice(questions)]
    return body(*messages, stream=chance.random() < 0.5), 400 if messages == [" "] else 200


def post(content: bytes) -> int:
    return client.post(ROUTE, content=content).status_code


def served(content: bytes) -> None:
    assert post(content) == 200


def walk_away(number: int, message: list[dict] | None = None) -> socket.socket:
    """Send all of a request, or half of it for an odd number, and never read the reply."""
    content = body(message or of_length(rows, 3000, number))
    head = f"POST {ROUTE} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content)}\r\n\r\n"
    connection = socket.create_connection(("127.0.0.1", client.base_url.port))
    connection.sendall(head.encode() + content[: len(content) // (1 + number % 2)])
    return connection


def upload(megabytes: int) -> socket.socket:
    """Send so much of a larger file from the page, and no more."""
    head = (
        "POST /gradio_api/component_server HTTP/1.1\r\nHost: localhost\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 100000000\r\n\r\n"
        '--b\r\nContent-Disposition: form-data; name="f"; filename="a.txt"\r\n\r\n'
    )
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), 2 * PATIENCE)
    with contextlib.suppress(ConnectionError):
        connection.sendall(head.encode() + bytes(megabytes * 10**6))
    return connection


scratch = tempfile.TemporaryDirectory()
os.environ["TMPDIR"] = scratch.name  # the server's
with scratch, server() as (url, process), httpx.Client(base_url=url, timeout=180) as client:
    process.rlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    pool, memory = ThreadPoolExecutor(8), []
    for tenth in range(10):
        contents, wanted = zip(*map(mixed, range(tenth, requests, 10)), strict=True)
        assert tuple(pool.map(post, contents)) == wanted
        memory.append(process.memory_info().rss // 10**6)
    print(f"MB after each tenth of {requests:,} mixed requests: {memory}", flush=True)
    assert memory[-1] < 1.1 * memory[4]

    stalled = list(map(walk_away, range(40)))
    for number in range(40, 80):
        walk_away(number).close()
    assert Counter(post(body("hello")) for _ in range(20)) == {200: 20}
    print("With 40 clients stalled and 40 gone, others are served.", flush=True)

    scans = [walk_away(2 * number, scan(number, 60)) for number in range(6)]
    for each in scans:
        assert each.recv(12).endswith(b"200")  # its stream has begun, with the reading's progress
    others = [body("hello"), *(body(table(random.Random(-n))) for n in range(9))]
    waits = [timed(served, content) for content in others]
    for each in scans:
        each.close()
    deadline = time.monotonic() + 60
    while process.cpu_percent(1) > 5:
        assert time.monotonic() < deadline, "A scan went on without its client."
    print(
        f"Beside 6 long scans, others took {max(waits):.1f} s at most. All 6 stopped.", flush=True
    )

    for _ in range(40):
        upload(20).close()
    began, uploads = time.perf_counter(), [upload(40) for _ in range(20)]
    held = process.memory_info().rss // 10**6
    assert post(body("hello")) == 200
    statuses = Counter(int(each.recv(100).split()[1]) for each in uploads)
    assert statuses.keys() == {408, 429} and statuses[408] * 40 * 10**6 <= ALL_BYTES
    assert not [path for path in Path(scratch.name).rglob("*") if path.is_file()]
    print(
        f"40 uploads cancelled and 20 stalled at 40 MB: {dict(statuses)} within "
        f"{time.perf_counter() - began:.0f} s, at {held} MB. No file was left.",
        flush=True,
    )

    longest = " ".join(" ".join(row.context for row in rows * 4).split()[:MAX_WORDS])
    for name, content, status in [
        ("A summary at the word limit", body(longest), 200),
        ("An answer at the word limit", body(longest, "Who spoke to the police?"), 200),
        ("One word more", body(longest + " more"), 400),
        (
            "At the character limit",
            body(("telecommunications infrastructure " * MAX_WORDS)[:MAX_CHARACTERS]),
            200,
        ),
        ("One character more", body("a" * (MAX_CHARACTERS + 1)), 400),
        ("Past the body limit", bytes(MAX_BODY_BYTES + 1), 413),
    ]:
        began = time.perf_counter()
        assert post(content) == status, name
        print(f"{name}: {status} in {time.perf_counter() - began:.1f} s", flush=True)
    print(f"Peak memory: {peak_megabytes(process.pid):.0f} MB under a cap of {MEMORY_CAP // 10**6}")

    running = [pool.submit(post, body(of_length(rows, 3000, number))) for number in range(8)]
    time.sleep(0.3)
    began = time.perf_counter()
    process.terminate()
    process.wait(30)
    assert [each.result() for each in running] == [200] * 8
    print(f"SIGTERM: 8 replies under way finished; exit in {time.perf_counter() - began:.1f} s.")
