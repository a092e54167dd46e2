"""Time articles and long texts, alone and under load. It needs Linux and GNU time.

uv run benchmarks/speed.py news.jsonl
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
from common import (
    articles,
    command,
    filling_a_window,
    of_length,
    over_http,
    print_table,
    server,
    timed,
)

from bot import Bot

QUESTIONS = ["Who spoke to the police?", "Why was the match stopped?", "How much does it cost?"]
rows, bot = articles(Path(sys.argv[1])), Bot.load()


def one_window(url: str) -> None:
    texts = [row.context for row in islice(filling_a_window(rows), 64)]
    pairs = [(timed(bot.summarize(t).read), timed(over_http, url, t)) for t in texts]
    direct, served = np.median(pairs, 0)
    seconds, megabytes = np.median([command("summarize", "-", text=text) for text in texts[:7]], 0)
    rates, replies = [], []
    for clients in 1, 32:
        began = time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:  # the spaces keep a text out of the cache
            replies.append(list(pool.map(lambda t, n=clients: over_http(url, t + " " * n), texts)))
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
    for words in 10_000, 50_000, 500_000:
        text = " ".join(of_length(rows * 2, words).split(" ")[:words])
        document = bot.document(text)
        first, *later = (
            timed(bot.answer(document, each).read) for each in [QUESTIONS[0], *QUESTIONS]
        )
        runs = command("summarize", "-", text=text), command("answer", "-", QUESTIONS[0], text=text)
        whole = [f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in runs]
        table.append([f"{words:,}", *whole, f"{first:.2f} s", f"{max(later):.2f} s"])
    columns = ["`gistbot summarize`", "`gistbot answer`", "First question", "Slowest of three more"]
    print_table(["Words", *columns], table)


with server() as (address, _):
    bot.answer(rows[0].context, QUESTIONS[0]).read()
    over_http(address, rows[0].context)
    one_window(address)
long_texts()
