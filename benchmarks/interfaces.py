"""Time real files through Python, the command line, HTTP and the page. It needs Linux and Chromium.

uv run benchmarks/interfaces.py FILE...
"""

import base64
import shutil
import sys
import time
from functools import partial
from pathlib import Path

from common import command, over_http, print_table, server, timed
from playwright.sync_api import Page, sync_playwright

from bot import Bot, read

QUESTION = "How do I get started?"


def in_python(bot: Bot, files: list[Path], question: str) -> None:
    conversation = bot.conversation()
    conversation.add_all(bot.document(read(file), file.name) for file in files)
    (conversation.send(question) if question else conversation.summarize()).read()


def in_terminal(files: list[Path], question: str) -> None:
    command("answer", *files, question) if question else command("summarize", *files)


def by_http(url: str, files: list[Path], question: str) -> None:
    # A name of its own keeps the server from finding a file in its cache.
    parts = [
        {
            "type": "file",
            "file": {
                "filename": f"{time.time_ns()}{file.name}",
                "file_data": base64.b64encode(file.read_bytes()).decode(),
            },
        }
        for file in files
    ]
    over_http(url, [*parts, {"type": "text", "text": question}])


def on_page(page: Page, files: list[Path], question: str) -> float:
    """From choosing the files to the end of the reply."""
    page.locator("textarea").fill(question)
    began = time.perf_counter()
    named = [{"name": f"{began}{f.name}", "mimeType": "", "buffer": f.read_bytes()} for f in files]
    page.locator("[type=file]").set_input_files(named)
    if question:
        page.locator("textarea").press("Enter")
    # A locator would look only every half second.
    page.wait_for_function("document.querySelector('.turn:last-child .actions')", timeout=120_000)
    seconds = time.perf_counter() - began
    page.wait_for_timeout(2500)  # the suggested questions are being written
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("dialog").get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Clear", disabled=True).wait_for()
    return seconds


paths, bot = [Path(each) for each in sys.argv[1:]], Bot.load()
with server() as (address, _), sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    tab = browser.new_page(reduced_motion="reduce")  # which shows replies instantly
    tab.goto(address)
    ways = [
        partial(timed, in_python, bot),
        partial(timed, in_terminal),
        partial(timed, by_http, address),
        partial(on_page, tab),
    ]
    smallest = list(
        {path.suffix: path for path in sorted(paths, key=lambda p: -p.stat().st_size)}.values()
    )
    for way in ways:  # loads each reader and the ranker
        way(smallest, QUESTION)
    table = []
    for files in [*([path] for path in paths), paths]:
        began = time.perf_counter()
        words = sum(len(read(file).split()) for file in files)
        row = [
            files[0].name if len(files) == 1 else "All together",
            f"{words:,}",
            f"{time.perf_counter() - began:.2f}",
        ]
        tasks = ["", QUESTION] if len(files) == 1 else [QUESTION]
        table.append(
            row + [" / ".join(f"{way(files, task):.2f}" for task in tasks) for way in ways]
        )
    print_table(
        ["Seconds: summary / answer", "Words", "`read`", "Python", "CLI", "HTTP", "Page"], table
    )
