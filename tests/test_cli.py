import json
import socket
import subprocess
import sys

import pytest


def test_summarize_is_light_and_prints_the_reply_alone(bot, article):
    script = """
import sys
from bot.cli import main
main(["summarize", "-"], standalone_mode=False)
assert not {"tensorflow", "keras", "gradio"} & set(sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], input=article, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == (bot.summarize(article).read() + "\n", "")


def test_answer_and_chat(gistbot, root):
    path = root / "tests/cases/texts/bridge.txt"
    done = gistbot("answer", path, "Who is the mayor?")
    assert done.stdout == "Helen Okafor\n"
    assert done.stderr.startswith("Evidence: Mayor Helen Okafor said")
    done = gistbot("chat", path, input="Who is Peter Lind?\n\n/open nowhere\nWhat did he say?\n")
    assert done.stdout.splitlines()[-1] == "he feared losing half of his customers"
    assert "Cannot read nowhere" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summarize", "-"], "no text"),
        (["summarize", "nowhere.txt"], "Cannot read"),
        (["summarize", "README.md", "--model", "nowhere"], "no checkpoint folder"),
        (["summarize", "README.md", "--model", "docs"], "not a checkpoint"),
        (["summarize", "README.md", "--top-p", "7"], "top_p"),
        (["summarize", "tests/cases/texts/chinese.txt"], "only reads English"),
        (["answer", "README.md", " "], "empty"),
        (["train", "pairs.csv", "--out", "docs"], "--overwrite"),
        (["evaluate", "README.md"], "no kind that holds rows"),
    ],
)
def test_a_mistake_gets_one_line(gistbot, root, arguments, cause):
    done = gistbot(*arguments, input="", cwd=root)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_a_port_in_use_gets_one_line(gistbot):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = gistbot("serve", "--port", taken.getsockname()[1])
    assert done.stderr.startswith("Error: Cannot listen") and done.stderr.count("\n") == 1


def test_a_batch_keeps_its_order_and_goes_on_past_bad_input(bot, gistbot, texts, tmp_path):
    (tmp_path / "a.txt").write_text(texts["reef"], "utf-16")
    (tmp_path / "b.pdf").write_text("not a PDF")
    rows = [json.dumps({"id": 7, "Text": texts["bridge"]}), "", "{", json.dumps({"text": "Hi"})]
    (tmp_path / "c.jsonl").write_text("\n".join(rows))
    done = gistbot("summarize", tmp_path, "--json")
    results = list(map(json.loads, done.stdout.splitlines()))
    wanted = [
        bot.summarize(texts["reef"]).read(),
        None,
        bot.summarize(texts["bridge"]).read(),
        None,
        "Hi",
    ]
    assert [result.get("summary") for result in results] == wanted
    assert (results[2]["id"], results[3]["line"], done.returncode) == (7, 3, 1)
    assert "b.pdf: It is damaged" in done.stderr


def test_a_text_cannot_steer_the_terminal(gistbot, tmp_path):
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": "Hi \x1b]0;title\x07 there"}))
    assert "Hi ]0;title there" in gistbot("summarize", path).stdout
