"""What the server works out for the page to draw."""

import weakref
from itertools import pairwise

import numpy as np
import pytest

from bot.generation.words import joins, merged
from bot.web import store
from bot.web.page.layout import LONGEST, layout


def drawn(bot, text):
    def words(parts):
        spelled = (text[slice(*part)] if isinstance(part, tuple) else part for part in parts)
        return "".join("¬" if part is None else part for part in spelled)

    return [(block["kind"], *map(words, block["cells"])) for block in layout(bot.document(text))]


def test_each_kind_of_block_is_drawn_without_its_marks(bot):
    text = "# Rules\n\nKeep **the [gate](http://a.b)** shut &amp; locked.\n\n1. Dig\n2. Sow\n\f| A | B |\n| - | - |\n| 😀 | |\n\n```\nif x:\n    y()\n```\n\n[Not read: page 3 is a picture.]"
    assert drawn(bot, text) == [
        ("page", "Page 1"),
        ("title", "Rules"),
        ("paragraph", "Keep the gate shut & locked."),
        ("item", "1.", "Dig"),
        ("item", "2.", "Sow"),
        ("page", "Page 2"),
        ("row", "A", "B"),
        ("row", "😀", ""),
        ("code", "if x:\n    y()"),
        ("gap", "Not read: page 3 is a picture."),
    ]


def test_struck_text_and_reference_marks_stay(bot):
    text = "The fee is ~~$5 &amp; tax~~ $7.[1]\n\n| Fee | Due |\n| - | - |\n| ~~$5~~ $7 | ~~May~~ |\n\n[1] The rules of 2020."
    assert drawn(bot, text)[:3] == [
        ("paragraph", "The fee is ¬$5 & tax¬ $7.[1]"),
        ("row", "Fee", "Due"),
        ("row", "¬$5¬ $7", "¬May"),
    ]


@pytest.mark.parametrize("word", ["stone ", "石"])
def test_an_endless_paragraph_is_cut_and_loses_nothing(bot, word):
    text = (word * 9000).strip()
    parts = [words for _, words in drawn(bot, text)]
    assert "".join(parts) == text and max(map(len, parts)) <= LONGEST


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        (["Mar", "low", "'s", " $", "9", ".", "5", "."], ["Marlow's", "$9.5."]),
        (["🇳", "🇴", " flag"], ["🇳🇴", "flag"]),
        (["東", "京", "。", " ok"], ["東", "京。", "ok"]),
        (["晴", "。", "東", "京"], ["晴。", "東", "京"]),
    ],
)
def test_source_and_reply_have_the_same_words(pieces, words):
    text, ends = "".join(pieces), np.cumsum([len(piece) for piece in pieces])
    spans, word_of = merged(text, np.stack([ends - [len(p.strip()) for p in pieces], ends], 1))
    assert [text[start:end] for start, end in spans] == words
    assert [joins(a, b) for a, b in pairwise(pieces)] == (np.diff(word_of) == 0).tolist()


def test_a_store_keeps_within_its_room_and_lets_go_while_idle(monkeypatch, eventually):
    monkeypatch.setattr(store, "SWEEP_SECONDS", 0.01)
    files = store.Store(10, 0.5, len)
    used, unused = files.put(np.zeros(4)), files.put(np.zeros(4))
    held = weakref.ref(files.get(used))
    files.put(np.zeros(4))
    assert files.get(unused) is None and held() is not None
    eventually(lambda: held() is None)
