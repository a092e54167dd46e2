"""Floors over what was written apart from the examples, and the grammar whatever the model reads."""

import importlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.conversation.intent import GRAMMAR, understand
from bot.understanding.forms import intent_model, tokens_of

WORDS = st.sampled_from(
    [
        "summarize",
        "page",
        "compare",
        "and",
        "Zoë's",
        "12",
        "in",
        "words",
        "which",
        "files",
        '"',
        "?",
    ]
)


@pytest.fixture
def score(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "checkpoints/intents")
    return importlib.import_module("score")


@pytest.mark.parametrize(
    ("name", "kind", "details"), [("messages", 95, 88), ("queries", 90, 74), ("parts", 82, 70)]
)
def test_each_form_keeps_its_floor(score, name, kind, details):
    got_kind, got_details = score.shares(getattr(score, name)())
    assert got_kind >= kind and got_details >= details


def test_no_emergency_of_the_validation_messages_is_missed(bot, article, score):
    reports = [m for m, form, _ in score.messages() if form.startswith("emergency")]
    missed = [
        m for m in reports if "emergency number" not in bot.conversation(article).send(m).read()
    ]
    assert len(reports) > 20 and not missed


@given(
    st.lists(WORDS | st.text(max_size=8), max_size=12).map(" ".join), st.sampled_from(list(GRAMMAR))
)
def test_a_form_is_grammatical_and_quotes_only_the_message(message, kind):
    intent = understand(message.encode(errors="replace").decode(), decide=lambda _: kind)
    groups = [at for o in intent.details for at, group in enumerate(GRAMMAR[kind]) if o in group]
    assert intent.kind == kind and groups == sorted(set(groups))
    assert set(intent.details) <= {kind, *(option for group in GRAMMAR[kind] for option in group)}
    assert all(
        words in message.encode(errors="replace").decode() for words in intent.details.values()
    )


def test_a_very_long_message_is_read_as_far_as_it_fits():
    with intent_model().read(
        tokens_of("summarize " + "x" * 900 + " y" * 900)[0], "message"
    ) as form:
        assert form.copy().stop <= 96


def test_the_weights_are_under_15_mb(root):
    files = [
        p for p in (root / "checkpoints/intents").iterdir() if p.is_file() and p.suffix != ".py"
    ]
    assert 10**6 < sum(p.stat().st_size for p in files) < 15 * 10**6
