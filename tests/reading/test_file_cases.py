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


def test_the_questions_on_files_that_are_easily_misread(bot):
    """None may get a wrong value, and nearly all get the right one."""
    folder, unanswered = FOLDER.with_name("misread"), []
    cases = map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines())
    for case in (each for each in cases if each["call"] == "send"):
        conversation = bot.conversation()
        conversation.add_all(bot.document(read(folder / name), name) for name in case["files"])
        said = " ".join((reply := conversation.send(case["question"])).read().split())
        assert reply.kind == "closest" or not [each for each in case["must_not"] if each in said], (
            said
        )
        if not all(each in said for each in case["must"]):
            unanswered.append((case["question"], said))
    assert len(unanswered) <= 2, unanswered
