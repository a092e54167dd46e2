import errno
import os
import shutil
import signal

import numpy as np
import pytest
import safetensors.numpy
from click.testing import CliRunner

from bot import Bot
from bot.checkpoint.folder import Checkpoint
from bot.cli import main
from bot.training import loop


@pytest.fixture
def old(root, tmp_path):
    return shutil.copytree(root / "tests/cases/format-1", tmp_path / "old")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("config.json", b'{"model": "bert", "files": {"a": "notes.txt"}}'),
        ("config.json", b"port = 80"),
        ("README.md", b"# My project"),
        ("loss.png", b"my plot"),
        ("resume.safetensors", safetensors.numpy.save({"mine": np.ones(1)})),
    ],
)
def test_overwrite_spares_files_that_are_not_gistbots(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    done = run("train", "a.csv", "--out", tmp_path, "--overwrite")
    assert f"{name} is not gistbot's" in done.output
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


def test_a_full_disk_is_named_and_leaves_the_folder_as_it_was(old, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (data := tmp_path / "a.csv").write_text("source,target\nred,RED\nblue,BLUE\n")
    before = set(old.iterdir())
    monkeypatch.setattr(os, "fsync", full)
    done = run("train", data, "--from", old, "--out", old, "--overwrite", "--epochs", 1)
    assert done.exit_code == 1 and "No space left on device" in done.output
    assert set(old.iterdir()) == before


def test_a_packed_checkpoint_is_smaller_and_replies_the_same(old, tmp_path):
    assert run("pack", old, "--out", tmp_path / "new").exit_code == 0
    before, after = Checkpoint.open(old), Checkpoint.open(tmp_path / "new")
    assert after.files["weights"].stat().st_size < before.files["weights"].stat().st_size
    assert Bot(after).summarize("paint it blue").read() == "BLUE"


def test_a_model_and_its_owners_words_outlive_a_stopped_run(old, tmp_path, monkeypatch):
    def ctrl_c(*given):
        monkeypatch.undo()
        signal.raise_signal(signal.SIGINT)
        return loop._validate(*given)

    (data := tmp_path / "a.csv").write_text("source,target\nred,RED\nblue,BLUE\n")
    command = "train", data, "--from", old, "--out", old, "--epochs", 30, "--patience", 99
    before = Checkpoint.open(old)
    (card := old / "README.md").write_text(
        "---\nlicense: mit\n---\n# A gistbot model\n\n- Language: any, I hope\n"
        "- Training: 1 rows, 1 steps, 0.1 minutes\n- Owner: Ana\n\n## Thanks\n"
    )
    for option in "--overwrite", "--resume":
        monkeypatch.setattr(loop, "_validate", ctrl_c)
        assert "Training interrupted" in run(*command, option).output
        assert Checkpoint.open(old) == before != Checkpoint.open(old / "unfinished")
    assert run(*command, "--resume").exit_code == 0
    assert Checkpoint.open(old) != before and not (old / "unfinished").exists()
    assert all(
        words in card.read_text() for words in ("mit", "I hope", "Ana", "Thanks", "30 steps")
    )
