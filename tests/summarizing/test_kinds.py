"""Each kind of text gets its own kind of summary, and none states what the text does not."""

import pytest

from bot import Decoding, read
from bot.summarizing.retelling import OWN_WORDS

CHAT = """Helen: morning all, my cat brought in another frog
Marcus: haha not again
Helen: We need to decide today whether to move the offsite.
Priya: How about holding the offsite on 3 May?
Marcus: The hall is taken that day.
Helen: OK, the offsite moves to 17 May instead.
Helen: Marcus, could you book the hall?
Marcus: Yes, I'll do that on Monday.
Priya: We still haven't heard whether the budget covers lunch.
Helen: thanks everyone, have a lovely weekend"""
INVOICE = """# Invoice

Greetings from all of us at Alder Joinery

Invoice number: 2041

Due date: 14 June 2025

| Item | Amount |
| --- | --- |
| Oak shelf | £180.00 |
| Fitting | £60.00 |
| Total | £240.00 |
"""


def test_minutes_are_the_speakers_own_words(bot):
    lines = bot.summarize(CHAT).read().split("\n")
    assert all(line in CHAT.split("\n") for line in lines if line and not line.endswith(":"))
    assert lines[lines.index("Decided:") + 1] == "Helen: OK, the offsite moves to 17 May instead."
    assert lines[lines.index("To do:") + 1 :][:2] == CHAT.split("\n")[6:8]
    assert "budget covers lunch" in lines[lines.index("Still open:") + 1]
    assert not [line for line in lines if "frog" in line or "weekend" in line or "3 May" in line]


@pytest.mark.parametrize(
    ("question", "has", "lacks"),
    [
        ("What was decided?", "17 May", "need to decide"),
        ("action items?", "Marcus: Yes, I'll do that on Monday.", "17 May"),
        ("who is doing what?", "could you book the hall?", "lunch"),
        ("what is still open?", "covers lunch", "Monday"),
    ],
)
def test_a_part_of_the_minutes_can_be_asked_for(bot, question, has, lacks):
    said = (reply := bot.answer(CHAT, question)).read()
    assert has in said and lacks not in said and reply.evidence.text in CHAT


def test_one_speakers_words(bot):
    said = bot.conversation(CHAT).send("summarize what Priya says").read()
    assert "Priya: We still haven't heard" in said and "Marcus:" not in said


def test_a_long_meeting_goes_by_topic(bot):
    said = {
        "The roof has {} cracked slates, and the builder wants scaffolding before winter.",
        "The newsletter printer charged us for {} copies with smudged photographs.",
        "The playground swings failed {} safety checks, so the council fenced them off.",
    }
    turns = [
        f"{name}: {each.format(n + 2)}"
        for each in sorted(said)
        for n, name in enumerate(["Ana", "Bo", "Cy"] * 16)
    ]
    lines = bot.summarize("\n".join(turns)).read().split("\n")
    named = [line for line in lines if line.startswith("On ")]
    assert len(named) > 1 and all(line in turns for line in lines if line and line not in named)


def test_the_models_own_words_come_only_on_request_and_say_so(bot):
    tokens = list(reply := bot.summarize(CHAT, decoding=Decoding(free=True)))
    assert reply.notes == [OWN_WORDS] and "Marcus" in reply.text
    assert not any(token.quoted for token in tokens)
    assert bot.conversation(CHAT).send("say it in your own words").read() == reply.text


def test_a_sentence_keeps_the_tail_that_reverses_it(bot, root):
    said = bot.summarize(read(root / "tests/cases/misread/denial.txt")).read()
    assert "two builders, a charge he denies." in said


@pytest.mark.parametrize("length", ["short", "medium"])
def test_a_value_that_is_later_changed_never_stands_alone(bot, length):
    text = (
        "The office move was planned for 12 March, and the removal firm was booked for that day. "
        "Every desk will get two crates. The new building has a canteen and a bicycle shed. "
        "The office move has now been put back to 9 April."
    )
    assert "9 April" in bot.summarize(text, length).read()


def test_a_sentence_comes_with_what_it_leans_on(bot, root):
    text = (root / "bot/web/page/examples/1-a-news-story.txt").read_text("utf-8")
    for length in "short", "medium", "long":
        said = bot.summarize(text, length).read()
        assert "most of it" not in said or "$9.5 million. A national" in said


@pytest.mark.parametrize(
    "text",
    [
        "You may take two tablets every day with a doctor's approval, but never for more than a week. Keep the tablets in a dry place.",
        "The senator has taken bribes from two builders, according to a rival, a charge he denies. An inquiry opens in May.",
    ],
)
def test_a_headline_is_short_and_asserts_nothing(bot, text):
    words = bot.summarize(text, style="headline").read().lower().replace(",", "").split()
    assert 0 < len(words) <= 12 and not {"take", "taken", "has", "may"} & set(words[:-1])
    assert {"tablets", "senator", "bribes"} & set(words)


def test_a_table_is_described(bot):
    rows = [f"| Site {n} | {'North' if n % 3 else 'South'} | ${100 + 7 * n} |" for n in range(30)]
    said = bot.summarize("\n".join(["| Site | Area | Rent |", "| --- | --- | --- |", *rows])).read()
    assert said.startswith(
        "The table has 30 rows, one for each Site. Its columns are Site, Area, Rent."
    )
    assert "North (20), South (10)" in said
    assert "from $100 (Site 0) to $303 (Site 29), and $6,045 added up" in said


def test_an_invoice_gives_its_labelled_values(bot):
    said = bot.summarize(INVOICE).read()
    assert all(each in said for each in ("Invoice number: 2041", "14 June 2025", "Total: £240.00"))


def test_a_slides_point_comes_with_the_items_that_finish_it(bot):
    aim = "## Aim\n\n- The garden is a new project of the school for growing\n  - Beans\n  - Soft fruit"
    said = bot.summarize(f"# Garden plan\n\f{aim}\n\f## Timeline\n\n- Dig in March").read()
    assert (
        "- Aim: The garden is a new project of the school for growing - Beans - Soft fruit" in said
    )


def test_slides_give_their_titles_and_no_notes(bot):
    slides = [
        "# Garden plan\n\nSpring 2026",
        "## Budget\n\nThe beds and the shed will cost £4,000 in all.\n\n<aside>\n\nSpeaker's notes: Do not mention the overrun.\n\n</aside>",
        "## Timeline\n\n- Dig in March\n- Plant in April",
    ]
    text = "\n\f".join(slides)
    assert bot.summarize(text).read().split("\n") == [
        "- Garden plan: Spring 2026",
        "- Budget: The beds and the shed will cost £4,000 in all.",
        "- Timeline: Dig in March",
    ]
    assert (
        bot.summarize(text, about="slide 3").read() == "Timeline\n- Dig in March\n- Plant in April"
    )
    assert bot.summarize(text, about="page 19").read() == "The text has only 3 pages."


def test_a_lease_leads_with_its_amounts(bot, texts):
    assert "late fee of $75" in bot.summarize(texts["lease"]).read()


def test_a_quoted_word_points_at_itself_and_keeps_the_models_attention(bot, article):
    tokens = list(bot.summarize(article))
    assert all(article[slice(*t.source)].lower() == t.text.strip().lower() for t in tokens)
    assert all(token.quoted and 0 < token.attention.max() < 1 for token in tokens[:1])
    assert len({token.attention.tobytes() for token in tokens}) == len(tokens)
