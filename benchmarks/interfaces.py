"""Time real files through Python, the command line, HTTP and the page. It needs Linux and Chromium.

uv run benchmarks/interfaces.py "FILE_OR_FOLDER=QUESTION"...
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
    if question:
        command("answer", *files, question)
    else:
        command("summarize", *files, *(["--overview"] if len(files) > 1 else []))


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
    if question and [file.suffix for file in files] == [".pdf"]:
        began = time.perf_counter()
        page.get_by_role("button", name="Original").click()
        page.wait_for_function("document.querySelector('img[alt^=Page]')?.naturalWidth")
        print(f"Original of {files[0].name}: {time.perf_counter() - began:.2f} s")
        page.get_by_role("button", name="Source").click()
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("dialog").get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Clear", disabled=True).wait_for()
    return seconds


asked = {Path(name): question for name, _, question in (a.partition("=") for a in sys.argv[1:])}
bot = Bot.load()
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
    sizes = sorted((path for path in asked if path.is_file()), key=lambda p: -p.stat().st_size)
    for way in ways:  # loads each reader and the ranker
        way(list({path.suffix: path for path in sizes}.values()), QUESTION)
    table = []
    for path, question in asked.items():
        files, began = sorted(path.iterdir()) if path.is_dir() else [path], time.perf_counter()
        words = sum(len(read(file).split()) for file in files)
        row = [path.name, f"{words:,}", f"{time.perf_counter() - began:.2f}"]
        times = ([way(files, task) for task in ("", question or QUESTION)] for way in ways)
        table.append(row + [" / ".join(f"{each:.2f}" for each in pair) for pair in times])
    print_table(
        ["Seconds: summary / answer", "Words", "`read`", "Python", "CLI", "HTTP", "Page"], table
    )
