import os

import pytest

from bot import Bot, CheckpointError
from bot.answering.ranker import fetching

QUESTION = "How many people live in Berlin?"
PASSAGES = [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
    "Berlin is well known for its museums.",
]


@pytest.fixture
def folder(tmp_path, bot):
    bot.tasks.ranker.load()
    for name in fetching.HASHES:
        (tmp_path / name).symlink_to(fetching._download(name))
    return tmp_path


def test_the_int8_graph_gives_the_scores_on_the_models_card(bot):
    scores = bot.tasks.ranker.load().scores(QUESTION, PASSAGES)
    assert scores == pytest.approx([8.607, -4.320], abs=0.4)


def test_a_folder_serves_with_no_network_and_an_empty_cache(gistbot, root, folder):
    offline = {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(folder / "cache"),
        "GISTBOT_RANKER": str(folder),
    }
    done = gistbot(
        "answer",
        root / "tests/cases/texts/bridge.txt",
        "Who is the mayor?",
        env=os.environ | offline,
    )
    assert done.stdout == "Helen Okafor\n" and "ranker" not in done.stderr
    assert len(list(folder.rglob("*.onnx"))) == 1


def test_the_runtime_keeps_no_telemetry(gistbot, root, folder):
    (home := folder / "home").mkdir()
    places = {name: str(home) for name in ("HOME", "TMPDIR", "XDG_CACHE_HOME")}
    environment = {
        **os.environ,
        **places,
        "GISTBOT_RANKER": str(folder),
        "HF_HOME": str(folder / "cache"),
    }
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    done = gistbot(
        "answer", root / "tests/cases/texts/bridge.txt", "Who is the mayor?", env=environment
    )
    assert done.stdout == "Helen Okafor\n" and list(home.rglob("*")) == []


def test_a_file_that_is_not_the_pinned_one_is_refused(folder, article):
    (folder / fetching.VOCABULARY).unlink()
    (folder / fetching.VOCABULARY).write_text("{}")
    with pytest.raises(CheckpointError, match="is damaged"):
        Bot.load(ranker=folder).answer(article, "Who is the mayor?").read()


def test_without_a_network_it_answers_and_says_once_how_to_get_the_ranker(gistbot, root, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    done = gistbot(
        "chat",
        root / "tests/cases/texts/bridge.txt",
        input="Who is the mayor?\nHow much will the repairs cost?\n",
        env=offline,
    )
    assert done.stdout == "Helen Okafor\n$4.2 million\n"
    assert done.stderr.count("gistbot fetch") == 1
    failed = gistbot("fetch", env=offline)
    assert failed.returncode == 1 and "HF_HUB_OFFLINE" in failed.stderr


def test_start_up_and_summaries_never_ask_for_it(monkeypatch, article):
    monkeypatch.setattr(fetching.RankerSource, "load", lambda _: pytest.fail("It was asked for."))
    conversation = Bot.load().conversation()
    assert "Marlow" in conversation.send(article).read()
    assert "Marlow" in conversation.send("key points").read()
