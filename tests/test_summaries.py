import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import GistbotError, SettingError, TextError
from bot.documents.sentences import split
from bot.summarizing.points import shortens


def test_a_news_summary_streams_with_its_attention(bot, article):
    text = f"# **Bridge** to close\n\n{article}"
    tokens = list(reply := bot.summarize(text))
    assert "Marlow will close its central bridge" in reply.text
    assert 2 <= len(list(split(reply.text))) <= 4
    assert (reply.finish_reason, reply.progress, reply.usage.completion_tokens) == (
        "stop",
        1,
        len(tokens),
    )
    for token in tokens:
        assert token.offsets.shape == (len(token.attention), 2)
        assert np.isclose(token.attention.sum(), 1, atol=1e-3)
    bridge = next(token for token in tokens if token.text == " bridge")
    assert bridge.source == (text.index("bridge for"), text.index(" for six"))
    assert bridge.copied > 0.5


@pytest.mark.parametrize("text", ["Hello", "The shop is shut on **Monday**.\nSorry!"])
def test_a_very_short_text_comes_back_as_it_is(bot, text):
    assert bot.summarize(text).read() == text


def test_bad_input_is_refused_before_any_token(bot, article):
    with pytest.raises(TextError, match="empty"):
        bot.summarize(" \n\u200b")
    with pytest.raises(SettingError, match="short, medium, long"):
        bot.summarize(article, length="huge")


def test_a_long_text_is_drawn_on_to_its_end_with_progress(bot, filler):
    text = filler(30_000)
    reply = bot.summarize(text)
    seen = [(token.source[0] / len(text), reply.progress) for token in reply if token.source]
    places, progress = zip(*seen, strict=True)
    assert {int(4 * place) for place in places} == {0, 1, 2, 3}
    assert list(progress) == sorted(progress) and len(set(progress)) > 3
    assert len(reply.text.split()) <= 400


def test_lengths_are_in_order(bot, texts):
    text = "\n".join(texts[name] for name in ("bridge", "reef", "kettle", "lease"))
    short, medium, long = (len(bot.summarize(text, n).read()) for n in ("short", "medium", "long"))
    assert short < medium < long


def test_figures_survive_normalization_and_blocking(bot, texts):
    text = "The new telescope will map 10⁶ galaxies in 2015, astronomers said on Monday, and it will weigh 2½ tonnes."
    assert "10⁶ galaxies" in bot.summarize(text).read()
    assert "late fee of $75" in bot.summarize(texts["lease"]).read()


def test_a_bare_table_is_quoted_and_not_retold(bot, texts):
    assert "The Storage of Basic is 10 GB." in bot.summarize(texts["plans"]).read()


def test_key_points_and_headlines_keep_to_the_text(bot, texts):
    sentences = [texts["reef"][start:end] for start, end in split(texts["reef"])]
    points = bot.summarize(texts["reef"], style="points").read().split("\n")
    assert len(points) >= 3
    assert all(any(shortens(point, sentence) for sentence in sentences) for point in points)
    assert "faster than expected" in bot.summarize(texts["reef"], style="headline").read()


@pytest.mark.parametrize(
    ("point", "kept"),
    [
        ("Ana will not sell the old farm", True),
        ("Ana will sell the old farm", False),
        ("Ben will not sell the farm", False),
        ("The farm will not sell Ana", False),
    ],
)
def test_a_point_may_only_shorten_its_sentence(point, kept):
    assert shortens(point, "Ana will not sell the old farm, her son Ben said.") == kept


@settings(max_examples=40)
@given(
    st.lists(st.text(st.characters(), max_size=12), max_size=40).map(" ".join),
    st.text(max_size=20),
    st.sampled_from(["prose", "points", "headline"]),
)
def test_any_unicode_gives_offsets_in_range_or_our_own_error(bot, text, message, style):
    for ask in (
        lambda: bot.summarize(text, style=style),
        lambda: bot.answer(text, message),
        lambda: bot.conversation(text).send(message),
    ):
        try:
            tokens = list(ask())
        except GistbotError:
            continue
        for token in tokens:
            token.text.encode()
            assert ((token.offsets >= -1) & (token.offsets <= len(text))).all()
            assert token.source is None or 0 <= token.source[0] < token.source[1] <= len(text)
