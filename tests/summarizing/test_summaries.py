import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import Decoding, GistbotError, SettingError, TextError
from bot.english.sentences import split
from bot.reply import PULSE


@pytest.fixture(scope="module")
def handbook(texts):
    return texts["handbook"]


def test_a_news_summary_streams_with_its_attention(bot, article):
    text = f"# **Bridge** to close\n\n{article}"
    tokens = list(reply := bot.summarize(text))
    assert "Marlow will close its central bridge" in reply.text
    assert reply.text.startswith("Bridge to close\n\n") and 30 <= len(reply.text.split()) <= 110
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
    assert bridge.offsets[bridge.attention.argmax()].tolist() == list(bridge.source)


@pytest.mark.parametrize("text", ["Hello", "The shop is shut on **Monday**.\nSorry!"])
def test_a_very_short_text_comes_back_as_it_is(bot, text):
    assert bot.summarize(text).read() == text


@pytest.mark.parametrize("least", [40, 100, 400])
def test_a_summary_has_the_least_length_that_is_asked(bot, texts, least):
    text = "\n\n".join(
        texts[name] for name in ("bridge", "reef", "budget", "flood", "outage", "school", "clinic")
    )
    assert len(list(bot.summarize(text, "short", decoding=Decoding(min_tokens=least)))) >= least


def test_bad_input_is_refused_before_any_token(bot, article):
    with pytest.raises(TextError, match="empty"):
        bot.summarize(" \n\u200b")
    with pytest.raises(SettingError, match="short, medium, long"):
        bot.summarize(article, length="huge")


def test_a_long_text_shows_progress_and_can_be_stopped_while_it_plans(bot, filler):
    document = bot.document(filler(30_000))
    with bot.summarize(document) as stopped:
        assert stopped.step() is PULSE
    assert stopped.finish_reason == "closed" and "sentences" not in vars(document)
    reply, progress = bot.summarize(document), []
    while reply.step():
        progress.append(reply.progress)
    assert progress == sorted(progress) and len(set(progress)) > 3
    assert 0 < len(reply.text.split()) <= 250


def test_a_summary_says_what_the_text_is_and_covers_its_sections(bot, handbook):
    summary = bot.summarize(handbook).read()
    assert summary.startswith("Staff handbook\n\nThis handbook describes")
    assert "Copyright" not in summary and "....." not in summary
    assert sum(word in summary for word in ("leave", "laptop", "pension", "expenses")) >= 3


@pytest.mark.parametrize(("length", "style"), [("long", "prose"), ("medium", "points")])
def test_long_and_points_go_section_by_section(bot, handbook, length, style):
    lines = bot.summarize(handbook, length, style).read().split("\n")
    headings = ["Paid time off", "Equipment", "Pension", "Travel"]
    assert [line for line in lines if line in headings] == headings
    assert all(
        lines[lines.index(heading) + 1].startswith("- ") == (style == "points")
        for heading in headings
    )


@pytest.mark.parametrize(
    ("about", "word"),
    [("paid time off", "leave"), ("the pension section", "pension"), ("laptops", "laptop")],
)
def test_one_section_or_topic(bot, handbook, about, word):
    summary = bot.summarize(handbook, about=about).read()
    assert word in summary and "handbook" not in summary and "train" not in summary


def test_a_topic_that_the_text_lacks_is_named(bot, handbook):
    reply = bot.summarize(handbook, about="parking")
    assert (reply.kind, reply.read()) == ("notice", 'The text has nothing about "parking".')


def test_retry_varies_and_free_decoding_is_unconstrained(bot, texts):
    text = texts["reef"]
    sampled = {bot.summarize(text, decoding=Decoding(1.5, seed=seed)).read() for seed in range(6)}
    assert len(sampled) > 1
    free = bot.summarize(text, decoding=Decoding(2, seed=1, free=True)).read()
    assert any(word not in text for word in free.split())


def test_a_dateline_does_not_cost_an_article_its_lead(bot, article):
    assert bot.summarize(f"(NTB) {article}").read().startswith(article[:40])


def test_an_interview_keeps_its_words_and_its_speakers(bot, texts):
    turns = [
        f"Host: Can you tell us more?\nGuest: Well. {' '.join((texts[name] + texts['bridge']).split())}"
        for name in ("reef", "flood")
    ]
    said = bot.summarize("\n".join(turns)).read().removeprefix("Host: Can you tell us more? ")
    assert said.startswith("Guest: ") and said[7:40] in " ".join(turns)


@pytest.mark.parametrize(
    "sentence",
    [
        "It supports the typing.Self protocol.",
        "They opposed the Korea-U.S. drills.",
        "Lee et al. found no effect.",
    ],
)
def test_no_name_is_cut_at_its_full_stop(sentence):
    assert list(split(f"{sentence} It was new.")) == [
        (0, len(sentence)),
        (len(sentence) + 1, len(sentence) + 12),
    ]


def test_lengths_are_in_order(bot, texts):
    text = "\n".join(texts[name] for name in ("bridge", "reef", "kettle", "lease"))
    short, medium, long = (len(bot.summarize(text, n).read()) for n in ("short", "medium", "long"))
    assert short < medium < long


def test_figures_survive_normalization_and_blocking(bot, texts):
    text = "The new telescope will map 10⁶ galaxies in 2015, astronomers said on Monday, and it will weigh 2½ tonnes."
    assert "10⁶ galaxies" in bot.summarize(text).read()
    assert "late fee of $75" in bot.summarize(texts["lease"], "long").read()


def test_a_small_table_is_quoted_with_its_labels(bot, texts):
    assert "Plan: Basic; Price: $5" in bot.summarize(texts["plans"]).read()


def test_key_points_and_headlines_keep_to_the_text(bot, texts):
    points = bot.summarize(texts["reef"], style="points").read().split("\n")
    assert len(points) >= 3
    assert all(point.startswith("- ") and point[2:20] in texts["reef"] for point in points[1:])
    assert "Coral reefs" in bot.summarize(texts["reef"], style="headline").read()
    text = "# Taking Calmex\n\nYour doctor has prescribed Calmex. Never take more than four tablets a day, unless your doctor says so."
    assert bot.summarize(text, style="headline").read() in ("Taking Calmex",)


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
