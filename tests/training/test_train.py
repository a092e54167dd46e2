import json
import os
import random
import re
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf

from bot import Bot
from bot.checkpoint.folder import Checkpoint
from bot.model.presets import PRESETS
from bot.training import loop
from bot.training.batches import Batches
from bot.training.corpus import Corpus
from bot.training.options import Options
from bot.training.output import RESUME_FILE
from bot.training.rows import Data, Troubles
from bot.training.start import choose_start
from bot.training.survey import Survey
from bot.training.train import train
from bot.training.trainer import Trainer

ANIMALS = ["cat", "dog", "owl", "fox", "elk", "bee", "ant", "yak"]
TINY = {"embedding": 32, "units": 32, "attention_units": 16, "feed_forward": 32, "heads": 2}
QUICK = [
    "--preset",
    "plain",
    "--units",
    "16",
    "--embedding",
    "8",
    "--batch-pieces",
    "200",
    "--patience",
    "99",
]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The toy task: name the last animal of four, and then the first."""
    chance, path = random.Random(0), tmp_path_factory.mktemp("data") / "toy.jsonl"
    rows = (chance.sample(ANIMALS, 4) for _ in range(1200))
    path.write_text(
        "\n".join(json.dumps({"source": " ".join(r), "target": f"{r[-1]} {r[0]}"}) for r in rows)
    )
    return path


def start(*arguments, **environment):
    command = [Path(sys.executable).with_name("gistbot"), "train", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    )


def wait_for(process, words):
    assert any(words in line for line in process.stdout)


@pytest.fixture(scope="module", params=PRESETS)
def learned(request, data, tmp_path_factory):
    """The folder of each preset, trained on the toy task."""
    preset, out = request.param, tmp_path_factory.mktemp("model")
    sizes = TINY | ({"encoder_blocks": 2} if preset == "base" else {})
    epochs = 60 if preset == "plain" else 15  # it has only its state to go by
    train(Options(Data([data]), out, preset=preset, sizes=sizes, epochs=epochs, patience=99))
    return out


def served_for(task, saved, rows, folder, before=None):
    """A checkpoint's weights, served as a run on these rows would have them served."""
    (path := folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    survey, tokenizer = Survey(Data([path], task), None, 0, Troubles()), saved.tokenizer()
    corpus = Corpus(survey.training_rows(), tokenizer, saved.config.window, Troubles())
    return Bot(replace(saved, skills=survey.skills(corpus.tasks, tokenizer, before)))


def test_every_preset_learns_a_toy_task_and_streams_it(data, learned):
    bot, trained = Bot.load(learned), data.read_text()
    chance = random.Random(1)
    unseen = [r for _ in range(80) if " ".join(r := chance.sample(ANIMALS, 4)) not in trained]
    right = [bot.conversation().send(" ".join(r)).read() == f"{r[-1]} {r[0]}" for r in unseen]
    assert np.mean(right) >= 0.9
    assert (next(bot.summarize("cat dog owl fox")).source is None) == (bot.config.design == "plain")
    names = {path.name for path in learned.iterdir()}
    assert {"loss.png", "README.md"} < names and RESUME_FILE not in names


@pytest.mark.parametrize(
    ("task", "kind"),
    {
        "summary": "summary",
        "highlights": "points",
        "headline": "headline",
        "answer": "answer",
        "ask": "questions",
        "chat": "chat",
    }.items(),
)
def test_every_preset_serves_every_task(learned, tmp_path, task, kind):
    asks = {"question": "who?"} if task == "answer" else {}
    rows = [{"source": " ".join(r), "target": r[0], **asks} for r in combinations(ANIMALS, 4)]
    bot = served_for(task, Checkpoint.open(learned), rows, tmp_path)
    conversation = bot.conversation()
    reply = conversation.send("cat dog owl fox")
    if asks:
        reply.read()
        reply = conversation.send("who?")
    assert any(animal in reply.read() for animal in ANIMALS), reply.text
    assert (reply.kind, bot.skills.tasks) == (kind, (task,))


def test_tuning_on_answers_keeps_suggestions_and_reads_as_much_as_in_training(article, tmp_path):
    shipped = Checkpoint.open()
    rows = [{"context": article, "question": f"Who is {a}?", "answer": a} for a in ANIMALS]
    bot = served_for("answer", shipped, rows, tmp_path, shipped.skills)
    assert bot.skills.tuned == ("answer",) and bot.suggest(article)
    (token, *_) = bot.answer(text := "\n\n".join([article] * 4), "Who is the mayor?")
    assert token.offsets.max() == len(text.rstrip()) and 0 in token.offsets


def test_the_start_follows_the_data(data, tmp_path):
    options = Options(Data([data]), tmp_path)
    english = choose_start(options, ["The bridge will close in April."])
    assert "Fine-tuning the shipped model, because" in english.why and english.checkpoint
    chinese = choose_start(options, ["中央大桥将从四月起关闭六个月。"])
    assert "small preset" in chinese.why and "raw bytes" in chinese.why


def test_fine_tuning_makes_a_chat_bot_of_any_checkpoint(root, tmp_path):
    pairs = [
        (f"paint {n} {colour}", answer)
        for n in range(60)
        for colour, answer in [("red", "GREEN"), ("blue", "RED")]
    ]
    (path := tmp_path / "a.csv").write_text("question,answer\n" + "\n".join(map(",".join, pairs)))
    train(
        Options(
            Data([path]),
            tmp_path / "out",
            start=str(root / "tests/cases/format-1"),
            epochs=100,
            patience=99,
            learning_rate=0.02,
        )
    )
    bot = Bot.load(tmp_path / "out")
    assert bot.skills.tasks == ("summary", "chat")
    assert bot.conversation().send("paint 7 red").read() == "GREEN"


@pytest.mark.parametrize(("frozen", "half"), [(True, False), (False, True)])
def test_pretrained_vectors_and_mixed_precision(data, tmp_path, frozen, half):
    (vectors := tmp_path / "glove.txt").write_text("cat " + " 0.5" * 32)
    options = Options(Data([data]), tmp_path, preset="small", sizes=TINY, embeddings=vectors)
    begun = choose_start(options, ANIMALS * 9)
    corpus = Corpus(options.data.rows(Troubles()), begun.tokenizer, 64, Troubles())
    trainer = Trainer(tf.distribute.get_strategy(), begun, frozen, half)
    feed = trainer.feed(Batches(corpus, 200, 0), 0)
    losses = [np.divide(*trainer.step(feed, [], 0.01)[:2]) for _ in range(30)]
    assert losses[-1] < losses[0]
    cat = trainer.model.arrays()["embedding"][begun.tokenizer.ids("cat")[0]]
    assert (cat == 0.5).all() == frozen and abs(cat - 0.5).max() < 0.4


def test_nan_never_replaces_the_best_weights(data, tmp_path, monkeypatch):
    validate = loop._validate

    def then_poison(trainer, *rest):
        valid = validate(trainer, *rest)
        trainer.model.weights[-1].assign(trainer.model.weights[-1] * np.nan)
        return valid

    monkeypatch.setattr(loop, "_validate", then_poison)
    train(Options(Data([data]), tmp_path, preset="plain", sizes=TINY, epochs=2))
    assert all(np.isfinite(w).all() for w in Checkpoint.open(tmp_path).weights().values())


def test_a_stopped_run_resumes_to_the_very_same_model(data, tmp_path, gistbot):
    command = [data, *QUICK, "--epochs", 20, "--out"]
    with start(*command, tmp_path / "whole") as whole:
        with start(*command, tmp_path / "parts") as killed:
            wait_for(killed, "Step")
            killed.kill()
        assert "--resume" in gistbot("train", *command, tmp_path / "parts").stderr
        with start(*command, tmp_path / "parts", "--resume") as interrupted:
            wait_for(interrupted, "Step")
            interrupted.send_signal(signal.SIGINT)
            assert "Training interrupted" in interrupted.communicate()[0]
        assert Bot.load(tmp_path / "parts").summarize("cat dog owl fox").read()
        with (card := tmp_path / "parts/README.md").open("a") as file:
            file.write("\nMy own words.\n")
        assert (
            "Resuming at step" in gistbot("train", *command, tmp_path / "parts", "--resume").stdout
        )
        whole.communicate()
    cards = (tmp_path / "whole/README.md").read_text() + "\nMy own words.\n", card.read_text()
    assert len({re.sub(r"[\d.]+ minutes", "", each) for each in cards}) == 1
    np.testing.assert_equal(*(Checkpoint.open(tmp_path / n).weights() for n in ("whole", "parts")))


def test_two_workers_train_one_model(data, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        cluster = {"worker": [f"127.0.0.1:{each.getsockname()[1]}" for each in (a, b)]}
    workers = [
        start(
            data,
            *QUICK,
            "--units",
            32,
            "--epochs",
            15,
            "--out",
            tmp_path / str(i),
            TF_CONFIG=json.dumps({"cluster": cluster, "task": {"type": "worker", "index": i}}),
        )
        for i in range(2)
    ]
    try:
        for worker in workers:
            worker.communicate(timeout=240)
    finally:
        for worker in workers:
            worker.kill()
    assert [worker.returncode for worker in workers] == [0, 0]
    assert list(tmp_path.iterdir()) == [tmp_path / "0"]
    assert Bot.load(tmp_path / "0").summarize("cat dog owl fox").read() == "fox cat"
