import errno
import os
import shutil

import huggingface_hub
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
    assert "Helen Okafor" in done.stdout and "ranker" not in done.stderr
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
    assert "Helen Okafor" in done.stdout and list(home.rglob("*")) == []


def test_a_file_that_is_not_the_pinned_one_is_refused(folder, article):
    (folder / fetching.VOCABULARY).unlink()
    (folder / fetching.VOCABULARY).write_text("{}")
    with pytest.raises(CheckpointError, match="is damaged"):
        Bot.load(ranker=folder).answer(article, "Who is the mayor?").read()


def test_without_a_network_it_answers_and_says_each_time_how_to_get_the_ranker(
    gistbot, root, tmp_path
):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    done = gistbot(
        "chat",
        root / "tests/cases/texts/bridge.txt",
        input="Who is the mayor?\nHow much will the repairs cost?\n",
        env=offline,
    )
    assert "Helen Okafor" in done.stdout and "$4.2 million" in done.stdout
    assert done.stderr.count("gistbot fetch") == 2
    failed = gistbot("fetch", env=offline)
    assert failed.returncode == 1 and "HF_HUB_OFFLINE" in failed.stderr


def test_start_up_and_summaries_never_ask_for_it(monkeypatch, article):
    monkeypatch.setattr(fetching.RankerSource, "load", lambda _: pytest.fail("It was asked for."))
    conversation = Bot.load().conversation()
    assert "Marlow" in conversation.send(article).read()
    assert "Marlow" in conversation.send("key points").read()


@pytest.mark.parametrize("kept", [1000, None], ids=["cut short", "partly zeroed"])
def test_a_damaged_graph_is_built_again(folder, monkeypatch, kept):
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", folder)
    source = fetching.RankerSource(folder, 1)
    scores = source.load().scores(QUESTION, PASSAGES)
    (graph,) = folder.rglob("*.onnx")
    whole = graph.read_bytes()
    graph.write_bytes((whole[:-200_000] + bytes(50_000) + whole[-150_000:])[:kept])
    assert (source.load().scores(QUESTION, PASSAGES) == scores).all()
    assert graph.read_bytes() == whole


def test_a_damaged_download_is_made_again(folder, monkeypatch):
    (cached := folder / "cached").write_text("{")

    def download(_, name, force_download, **__):
        return shutil.copy(folder / name, cached) if force_download else cached

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert fetching.RankerSource(None, 1).load().scores(QUESTION, PASSAGES)[0] > 0


@pytest.mark.parametrize("number", [errno.EROFS, errno.ENOSPC, errno.ECONNREFUSED])
def test_every_answer_without_the_ranker_names_the_cause(article, monkeypatch, number):
    def download(*_, **__):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    (bot := Bot.load()).suggest(article)
    for _ in range(2):
        (reply := bot.answer(article, "Who is the mayor?")).read()
        (note,) = reply.notes
        assert (
            ("network" in note) == (number == errno.ECONNREFUSED) != (os.strerror(number) in note)
        )
