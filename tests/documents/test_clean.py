import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.documents import clean
from bot.documents.excerpt import Excerpt
from bot.summarizing.plan import sections

MARKUP = [
    "\n",
    "\n\n",
    "\r\n",
    "\f",
    " ",
    "- ",
    "> ",
    "# ",
    "**",
    "`",
    "```\n",
    "|",
    "\t",
    ",",
    "-\n",
    "[a](b)",
    "<p>",
    "&amp;",
    "From: A\nTo: B\n",
    "Q: ",
    "A: ",
    "[10:02] Al: ",
    "WORD ",
    "word",
    ". ",
    "Best,\n",
]
MESSY = st.lists(st.sampled_from(MARKUP) | st.text(max_size=5), max_size=40).map("".join)


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        (
            "# Title\nSee **this** [page](http://x.example)![logo](a.png)[1]",
            "Title.\nSee this page.",
        ),
        ("<p>Fish &amp; chips</p><script>x()</script>", "Fish & chips."),
        ("- one thing\n2) another", "one thing.\nanother."),
        (
            "[1/2/25, 18:02] Al: hi\n[1/2/25, 18:03] Bo: <Media omitted>\n[1/2/25, 18:04] Al: bye",
            "Al: hi\nAl: bye",
        ),
        ("Ana Ruiz  10:02 AM\nShip it\nBo  10:03 AM\nDone", "Ana Ruiz: Ship it\nBo: Done"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello there.", "Hello there."),
        ("09:00 Doors open", "09:00 Doors open."),
        ("From: A\nTo: B\n\nHi Bo,\nIt is done.\n\nBest,\nAl\n\n> Is it done?", "It is done."),
        ("> A quotation in an essay.", "A quotation in an essay."),
        ("DO NOT OPEN THE DOOR. CALL US FIRST.", "Do not open the door. Call us first."),
        ("NASA and the EU agree.", "NASA and the EU agree."),
        (
            "The council voted to close the old har-\nbour for a year.",
            "The council voted to close the old harbour for a year.",
        ),
        (
            "It is known well that this is a well-\nknown fact.",
            "It is known well that this is a well-known fact.",
        ),
        ("Before.\n| a | b |\n|---|---|\n| 1 | 2 |\nAfter.", "Before.\nAfter."),
        ("Use a*b*c or 2 < 3 > 1.", "Use a*b*c or 2 < 3 > 1."),
    ],
)
def test_everyday_formats_become_prose(text, prose):
    lines = clean.for_summary(Excerpt.of(text)).text.split("\n")
    assert "\n".join(filter(None, lines)) == prose


@pytest.mark.parametrize("mark", [",", ";", "\t", " | "])
def test_table_rows_become_sentences_for_questions(mark):
    table = "Plan,Price,Users\nBasic,$5,1\nPro,$15,".replace(",", mark)
    said = " ".join(clean.for_questions(Excerpt.of(table)).text.split())
    assert said == "The Price of Basic is $5. The Users of Basic is 1. The Price of Pro is $15."


@given(MESSY, st.sampled_from([clean.for_summary, clean.for_questions]))
def test_every_kept_character_points_at_itself(text, cleaner):
    cleaned = cleaner(Excerpt.of(text))
    for character, at in zip(cleaned.text, cleaned.origin, strict=True):
        assert at == -1 or text[at].lower().replace("\xa0", " ") == character.lower()


@given(MESSY, st.integers(1, 4))
def test_a_window_never_overflows(bot, tokenizer, text, count):
    sentences = bot.document("Word " + text * 30).prose
    for window in sections(sentences, count, 200) if sentences else []:
        assert len(tokenizer.ids(sentences.join(window).text)) <= 200
