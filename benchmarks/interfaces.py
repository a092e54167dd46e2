"""Time each task through Python, the command line, HTTP and the page. It needs Linux and Chromium.

uv run benchmarks/interfaces.py news.jsonl
"""

import http.client
import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import numpy as np
from common import COMMAND, articles, body, filling_a_window, of_length, print_table, server
from playwright.sync_api import Page, sync_playwright

from bot import Bot

TASKS = {"summary": "summarize", "answer": "Who spoke to the police?", "small talk": "How are you?"}
# From Enter to the frame that shows the first word, and to the end of the reply.
PAGE = """message => new Promise(done => {
    const [box, log] = ["textarea", ".turns"].map(name => document.querySelector(name));
    box.value = message;
    box.offsetHeight;
    const began = performance.now();
    box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
    let first;
    (function look() {
        const now = (performance.now() - began) / 1000;
        if (log.lastChild.querySelector(".words span")) first ??= now;
        if (log.lastChild.querySelector(".actions")) done([first, now]);
        else requestAnimationFrame(look);
    })();
})"""

rows, bot, fresh = articles(Path(sys.argv[1])), Bot.load(), count()


def python(text: str, task: str) -> tuple[float, float]:
    began = time.perf_counter()
    reply = bot.summarize(text) if task == "summary" else bot.conversation(text).send(TASKS[task])
    next(reply)
    first = time.perf_counter() - began
    reply.read()
    return first, time.perf_counter() - began


def command(text: str, task: str) -> tuple[float, float, float]:
    """The whole process, with its peak memory as GNU time reports it."""
    words = {"summary": ["summarize", "-"], "answer": ["answer", "-", TASKS[task]]}.get(task)
    began = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M", COMMAND, *(words or ["chat"])],
        input=text if words else TASKS[task],
        capture_output=True,
        text=True,
        check=True,
    )
    return np.nan, time.perf_counter() - began, int(done.stderr.split()[-1]) * 1024 / 1e6


def over_http(url: str, text: str, task: str = "summary") -> tuple[float, float, str]:
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    began = time.perf_counter()
    connection.request(
        "POST", "/v1/chat/completions", body(text, *[TASKS[task]] * (task != "summary"))
    )
    response = connection.getresponse()
    events = response.readline()
    first = time.perf_counter() - began
    events += response.read()
    total = time.perf_counter() - began
    chunks = [json.loads(event[6:]) for event in events.split(b"\n\n")[:-2]]
    return first, total, "".join(c["choices"][0]["delta"].get("content", "") for c in chunks)


def in_page(page: Page, text: str, task: str) -> tuple[float, float]:
    times = page.evaluate(PAGE, text)
    page.wait_for_timeout(1000)  # the suggested questions are being written
    if task != "summary":
        times = page.evaluate(PAGE, TASKS[task])
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("dialog").get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Clear", disabled=True).wait_for()
    return times


def shown(runs: list[tuple]) -> str:
    return " / ".join(f"{1000 * x:.0f}" for x in np.median([run[:2] for run in runs], 0) if x > 0)


def every_interface(url: str, page: Page) -> None:
    # The space keeps the page from finding the text in the server's cache.
    ways = (
        python,
        command,
        lambda *a: over_http(url, *a),
        lambda t, task: in_page(page, t + " ", task),
    )
    table = []
    for task in TASKS:
        for words in 50, 500, 5000, 50_000:
            texts = [of_length(rows, words, next(fresh)) for _ in range(3)]
            table.append([task, words, *(shown([way(t, task) for t in texts]) for way in ways)])
    print_table(["ms to first / last token", "Words", "Python", "CLI", "HTTP", "Page"], table)


def one_window(url: str) -> None:
    texts = [row.context for row in islice(filling_a_window(rows), 64)]
    direct, served = np.median([(python(t, "summary")[1], over_http(url, t)[1]) for t in texts], 0)
    _, seconds, megabytes = np.median([command(text, "summary") for text in texts[:5]], 0)
    rates, replies = [], []
    for clients in 1, 32:
        began = time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            replies.append(
                list(pool.map(lambda t, n=clients: over_http(url, t + " " * n)[2], texts))
            )
        rates.append(len(texts) / (time.perf_counter() - began))
    print_table(
        ["An article that fills one window", ""],
        [
            ["HTTP ÷ Python", f"{served / direct:.2f}"],
            ["`gistbot summarize`", f"{seconds:.2f} s, {megabytes:.0f} MB"],
            ["32 clients' throughput ÷ one client's", f"{rates[1] / rates[0]:.2f}"],
            ["Replies equal to the solo ones", f"{sum(map(str.__eq__, *replies))} of {len(texts)}"],
        ],
    )


def long_texts() -> None:
    table = []
    for words in 50_000, 500_000:
        text = " ".join(of_length(rows * 2, words).split(" ")[:words])
        _, seconds, megabytes = command(text, "summary")
        _, first, more = command(text, "answer")
        python(document := bot.document(text), "answer")
        indexed = python(document, "answer")[1]
        table.append(
            [
                words,
                f"{seconds:.1f} s, {megabytes:.0f} MB",
                f"{first:.1f} s, {more:.0f} MB",
                f"{indexed:.2f} s",
            ]
        )
    print_table(
        ["Words", "`gistbot summarize`", "`gistbot answer`", "An answer once indexed"], table
    )


with server() as (address, _):
    python(rows[0].context, "answer")
    over_http(address, rows[0].context, "answer")
    one_window(address)
    long_texts()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(reduced_motion="reduce")  # which shows replies instantly
        tab.goto(address)
        tab.get_by_role("button", name="A news story").wait_for()
        every_interface(address, tab)
