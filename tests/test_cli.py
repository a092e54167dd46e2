import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import click
import psutil
import pytest
from click.testing import CliRunner

from bot import Evidence, Passage, Reply, Token
from bot.cli import main, terminal
from bot.reply import Status

COMMAND = Path(sys.executable).with_name("gistbot")
MAYOR = "Who is the mayor?"


@pytest.fixture
def folder(texts, tmp_path):
    for name in "bridge", "reef":
        (tmp_path / f"{name}.txt").write_text(texts[name])
    return tmp_path


def run(*arguments):
    """In this process, which is quicker."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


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
    assert "Helen Okafor" in done.stdout and done.stderr.startswith(("Evidence: ", "From: "))
    done = gistbot("chat", path, input="Who is Peter Lind?\n\n/open nowhere\nWhat did he say?\n")
    assert "he feared losing half of his customers" in done.stdout.splitlines()[-1]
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
        (["serve", "--port", "0", "--secret", ""], "secret is empty"),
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


def test_an_empty_secret_in_the_environment_is_refused(monkeypatch):
    monkeypatch.setenv("GISTBOT_SECRET", "")
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It listened."))
    assert "secret is empty" in run("serve").stderr


def test_the_answering_words_are_bold_and_each_citation_has_its_line(capsys):
    text = "Ice costs **$4** today. Salt is free."
    first, second = (
        Passage(0, 23, text[:23], "a.md", 2, None),
        Passage(24, 37, text[24:], "b.md", None, "Salt"),
    )
    status = Status("answer", Evidence(*first[:3]), Evidence(12, 14, "$4"), [first, second])
    words = {"Ice": (0, 3), " costs": (4, 9), " $4": (12, 14), " today.": (17, 23)}
    for is_terminal, shown in (True, click.style(" $4", bold=True)), (False, " $4"):
        with click.Context(main, color=is_terminal or None):
            terminal.show(
                Reply((Token(word, source=at) for word, at in words.items()), status), True
            )
        assert capsys.readouterr() == (
            f"Ice costs{shown} today.\n",
            "From: a.md, page 2\nEvidence: Salt is free. (b.md, Salt)\n",
        )


def test_an_overview_is_one_reply_for_all_the_files(bot, texts, folder, monkeypatch):
    monkeypatch.chdir(folder)
    conversation = bot.conversation()
    conversation.add_all(bot.document(texts[name], f"{name}.txt") for name in ("bridge", "reef"))
    wanted = conversation.summarize().read()
    assert run("summarize", ".", "--overview").stdout == wanted + "\n"
    assert json.loads(run("summarize", ".", "--overview", "--json").stdout)["summary"] == wanted


def test_all_that_a_folder_holds_and_that_is_not_read_is_named(folder, monkeypatch):
    def iterdir(path, usual=Path.iterdir):
        if path.name == "locked":  # root could enter any real one
            raise PermissionError(13, "Permission denied")
        return usual(path)

    (folder / "locked").mkdir()
    (folder / "linked").symlink_to(folder)
    (folder / "dangling").symlink_to("nowhere")
    (folder / "looping").symlink_to("looping")
    os.mkfifo(folder / "pipe.jsonl")
    monkeypatch.setattr(Path, "iterdir", iterdir)
    names = ["dangling", "linked", "locked", "looping", "pipe.jsonl"]
    done = run("answer", folder, MAYOR, "--json")
    notes = json.loads(done.stdout)["notes"]
    assert all(
        name in note and note in done.stderr for name, note in zip(names, notes, strict=True)
    )
    lines = map(json.loads, run("summarize", folder, "--json", "--jobs", 1).stdout.splitlines())
    assert [Path(line["file"]).name for line in lines if "error" in line] == names
    assert "Permission denied" in run("answer", folder / "locked", MAYOR).stderr


@pytest.mark.parametrize("into", ["> z.jsonl", "| tee z.jsonl"])
def test_a_batch_does_not_read_its_own_output(folder, into):
    (folder / "rows.jsonl").write_text('{"text": "Hi"}\n' * 9)
    line = f"ulimit -f 100; '{COMMAND}' summarize . --json --jobs 1 {into}"
    subprocess.run(line, shell=True, cwd=folder, capture_output=True, check=True, timeout=200)
    assert len((folder / "z.jsonl").read_text().splitlines()) == 11


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full.")
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_full_disk_gets_one_line(folder, options):
    with Path("/dev/full").open("w") as full:
        command = [COMMAND, "summarize", folder / "reef.txt", *options]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "No space" in done.stderr


@pytest.fixture
def batch(article, tmp_path):
    """One that is under way, and its worker."""
    (path := tmp_path / "a.jsonl").write_text((json.dumps({"text": article}) + "\n") * 12)
    command = [COMMAND, "summarize", path, "--json", "--jobs", "1"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
    ) as process:
        process.stdout.readline()
        children = psutil.Process(process.pid).children()
        yield process, max(children, key=lambda child: child.memory_info().rss)


def test_a_batch_outlives_a_killed_worker(batch):
    process, worker = batch
    worker.kill()
    out, errors = process.communicate()
    assert [json.loads(line)["line"] for line in out.splitlines()] == list(range(2, 13))
    assert (process.returncode, errors) == (0, b"")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_no_worker_outlives_its_batch(batch, number):
    process, worker = batch
    process.send_signal(number)
    assert b"Traceback" not in process.communicate(timeout=20)[1]  # the worker shares these pipes
    time.sleep(0.2)
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE


def test_an_item_that_kills_every_worker_fails_alone(tmp_path):
    (script := tmp_path / "a.py").write_text("""
import os
from bot.cli.processes import Killed, in_order

def work(item, report):
    report(0.5)
    return 10 // item if item else os._exit(9)

if __name__ == "__main__":
    done = []
    assert list(in_order(work, [1, 0, 2], 1, done.append)) == [10, Killed(0), 5]
    assert (done[0], done[-1]) == (0.5, 3)
""")
    subprocess.run([sys.executable, script], check=True, timeout=100)
