"""Files whose right reading shows only in a summary or an answer."""

import json
from pathlib import Path

import pytest

from bot import read

FOLDER = Path(__file__).parent.parent / "cases" / "files"
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", [c for c in CASES if c["call"] != "read"], ids=lambda c: c["file"])
def test_the_reply_has_the_right_value(bot, case):
    text = read(FOLDER / case["file"])
    reply = bot.answer(text, case["question"]) if case["call"] == "answer" else bot.summarize(text)
    said = " ".join(reply.read().split())
    assert reply.kind in ("answer", "summary")
    assert [each for each in case["must"] if each not in said] == [], said
    assert [each for each in case["must_not"] if each in said] == [], said
