import json
import os
import shutil

import huggingface_hub
import pytest

from bot import Bot, CheckpointError, Decoding, SettingError
from bot.checkpoint import folder as checkpoint
from bot.checkpoint.folder import DEFAULT, Checkpoint


@pytest.fixture
def folder(root, tmp_path):
    return shutil.copytree(root / "tests/cases/format-1", tmp_path / "model")


def test_a_checkpoint_of_format_1_opens_whole(folder):
    from bot.model.seq2seq import Seq2Seq

    bot, saved = Bot.load(folder), Checkpoint.open(folder)
    (token, *_), reply = bot.summarize("paint it red"), bot.conversation().send("paint it blue")
    assert (token.source, len(token.attention), reply.read()) == (None, 0, "BLUE")
    Seq2Seq(saved.config).assign(saved.weights())
    with pytest.raises(SettingError, match="not trained for the answer task"):
        bot.answer("paint it red", "What colour?")


@pytest.mark.parametrize("beams", [1, 2])
def test_a_copying_checkpoint_of_format_1_opens_whole(root, beams):
    from bot.model.seq2seq import Seq2Seq

    saved = Checkpoint.open(root / "tests/cases/format-1-blocks")
    reply = Bot(saved).summarize("paint it red and grey please", decoding=Decoding(beams=beams))
    assert (next(reply).source, reply.read()) == ((9, 12), "red and grey")
    Seq2Seq(saved.config).assign(saved.weights())


def test_the_shipped_checkpoint_is_under_60_mb():
    assert sum(path.stat().st_size for path in DEFAULT.iterdir()) < 60e6


@pytest.mark.parametrize("role", ["tokenizer", "weights", "encoder", "step"])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "damaged"),
        (
            lambda path: path.write_text("version https://git-lfs.github.com/spec/v1\n"),
            "git lfs pull",
        ),
        (lambda path: shutil.copy(next(DEFAULT.glob("tokenizer*")), path), "another model"),
    ],
)
def test_damage_is_named(folder, role, damage, cause):
    damage(next(folder.glob(f"{role}-*")))
    with pytest.raises(CheckpointError, match=f"{role}-.*{cause}"):
        Bot.load(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "Upgrade"),
        ({"model": {"depth": 1}}, "config.json"),
        ({"model": {}}, "config.json"),
        ({"files": None}, "config.json"),
    ],
)
def test_a_bad_config_is_named(folder, change, cause):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(CheckpointError, match=cause):
        Bot.load(folder)


def test_a_save_that_dies_leaves_the_old_checkpoint(folder, monkeypatch):
    old, write = Checkpoint.open(folder), checkpoint.write_atomically
    new = (
        old.config,
        old.skills,
        old.tokenizer(),
        {"embedding": old.weights()["embedding"] + 1},
        {"encoder": b"e", "step": b"s"},
    )
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(
            checkpoint,
            "write_atomically",
            lambda p, data: 1 / 0 if p.suffix == ".json" else write(p, data),
        )
        checkpoint.save(folder, *new)
    assert Checkpoint.open(folder) == old
    checkpoint.save(folder, *new)
    assert list(folder.glob("weights*")) == [Checkpoint.open(folder).files["weights"]]


def test_only_a_repository_id_goes_to_the_hub(folder, monkeypatch):
    asked = []
    monkeypatch.setattr(
        huggingface_hub, "snapshot_download", lambda name, **_: asked.append(name) or folder
    )
    monkeypatch.chdir(folder.parent)
    for mistyped in "model/typo", "./owner/repo", "typo", "/no/such", "my models/first try":
        with pytest.raises(CheckpointError, match="no checkpoint folder"):
            Bot.load(mistyped)
    assert Bot.load("owner/repo").config.design == "plain"
    assert asked == ["owner/repo"]


def test_saving_removes_only_what_the_old_checkpoint_names(folder):
    old = Checkpoint.open(folder)
    theirs = [folder / "weights-epoch_000010.safetensors", folder / "tokenizer-multilingual.model"]
    theirs.append(folder / "weights-0123456789ab.safetensors")
    for path in theirs:
        path.write_text("mine")
    graphs = {"encoder": b"e", "step": b"s"}
    checkpoint.save(folder, old.config, old.skills, old.tokenizer(), {}, graphs)
    kept = {folder / "config.json", *theirs, *Checkpoint.open(folder).files.values()}
    assert set(folder.iterdir()) == kept and not old.files["weights"].exists()


def test_two_may_write_one_file_at_once(tmp_path, monkeypatch):
    def meanwhile(_):
        monkeypatch.undo()
        checkpoint.write_atomically(path, b"the second, which is longer")

    path, abandoned = tmp_path / "a", tmp_path / ".a.0.partial"
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    monkeypatch.setattr(os, "fsync", meanwhile)
    checkpoint.write_atomically(path, b"the first")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"the first", [path])
