import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

MARKUP = [
    *("\n", "\n\n", "\r\n", "\f", " ", "    ", "- ", "1. ", "2.1 ", "> ", "# ", "**", "_", "`"),
    *("```\n", "|", "\t", ",", "-\n", "[a](b)", "[", "]", "<p>", "&amp;", "<sup>2</sup>", "\\"),
    *("---\n", "===\n", "From: A\nTo: B\nDate: C\n", "Q: ", "A: ", "[10:02] Al: ", "Bo: you? "),
    *("WORD ", "word", "Word", ". ", "?", ":", "Best,\n", "<aside>\n", "</aside>\n"),
    *("[Not read: x.]\n", "00:01 --> 00:02\n"),
]
MESSY = st.lists(st.sampled_from(MARKUP) | st.text(max_size=5), max_size=40).map("".join)

MARKDOWN = """# Club rules

## 1. Members

Anyone who lives in the town may join the club, and members who have paid the yearly fee may bring one guest to each meeting.

- Pay by March.
- Wear the badge at every meeting and on every outing that the club arranges for its members.
  - Spare badges cost $2.

### 1.1 Fees

The fee is $40. To pay it, run:

```
club pay --year 2027
```

## 2. Meetings

> We meet to talk.
"""
PLAIN = """Club rules
==========

1. Members

   Anyone who lives in the town may join the club, and members who
   have paid the yearly fee may bring one guest to each meeting.

    * Pay by March.
    * Wear the badge at every meeting and on every outing that the
      club arranges for its members.
        * Spare badges cost $2.

  1.1 Fees

   The fee is $40. To pay it, run:

       club pay --year 2027

2. Meetings

> We meet to talk.
"""


@pytest.fixture(scope="session")
def shape(bot):
    def blocks(text):
        document = bot.document(text)
        return [
            ("furniture" if block.furniture else block.kind, document.words(block).text)
            for block in document.blocks
        ]

    return blocks


def test_plain_text_has_the_structure_of_its_markdown_twin(bot, shape):
    assert shape(PLAIN) == shape(MARKDOWN) == shape(PLAIN.replace("\n", "\r\n"))
    kinds = "title heading paragraph item item item heading paragraph code heading quote"
    assert [kind for kind, _ in shape(PLAIN)] == kinds.split()
    levels = [[block.level for block in bot.document(text).blocks] for text in (PLAIN, MARKDOWN)]
    assert levels[0] == levels[1] == [0, 2, 0, 0, 0, 1, 3, 0, 0, 2, 0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("See **this** [page](http://x.example/a_(b))![logo](a.png) [1].", "See this page [1]."),
        ("<p>Fish &amp; chips.</p><script>x()</script>", "Fish & chips."),
        (
            "Use a*b*c, rows[0], __init__ or 2 < 3 > 1.",
            "Use a*b*c, rows[0], __init__ or 2 < 3 > 1.",
        ),
        ("Call `a_*b*_c` with \\*care\\*.", "Call a_*b*_c with *care*."),
        ("It took 5,200<sup>3</sup> people.", "It took 5,200 people."),
        (
            "It holds 10<sup>6</sup> m<sup>3</sup> on the 3<sup>rd</sup>.",
            "It holds 10⁶ m³ on the 3rd.",
        ),
        ("DO NOT OPEN THE DOOR. CALL US FIRST.", "Do not open the door. Call us first."),
        ("NASA and the EU agree.", "NASA and the EU agree."),
        (
            "The council voted to close the *old har-\nbour* for a year.",
            "The council voted to close the old harbour for a year.",
        ),
        (
            "The council has made it a twenty-\nminute walk to the shore.",
            "The council has made it a twenty-minute walk to the shore.",
        ),
        (
            "It is known well that this is a well-\nknown fact.",
            "It is known well that this is a well-known fact.",
        ),
    ],
)
def test_markup_goes_and_wording_stays(shape, text, words):
    assert shape(text) == [("paragraph", words)]


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        (
            "[1/2/25, 18:02] Al: hi\n[1/2/25, 18:03] Bo: <Media omitted>\n[1/2/25, 18:04] Al: bye",
            ["Al: hi", "Al: bye"],
        ),
        (
            "3/4/26, 8:10 PM - Al added you\n3/4/26, 8:11 PM - Al: hi\nall\n3/4/26, 8:12 PM - Bo: hey",
            ["Al: hi", "Bo: hey"],
        ),
        ("Ana Ruiz  10:02 AM\nShip it\nBo  10:03 AM\nDone", ["Ana Ruiz: Ship it", "Bo: Done"]),
        (
            "0:0:0.0 --> 0:0:1.5\nAna Ruiz\nShip it.\n\n0:0:2.0 --> 0:0:3.5\nBo\nDone.",
            ["Ana Ruiz: Ship it.", "Bo: Done."],
        ),
        (
            "WEBVTT\n\nid-1\n00:01.000 --> 00:02.000\n<v Al>We go\n\nid-2\n00:02.000 --> 00:03.000\n<v Al>at six.</v>",
            ["Al: We go at six."],
        ),
        ("Al: Are you home?\nBo: Yes.", ["Al: Are you home?", "Bo: Yes."]),
        ("Rent: $1,200\nDeposit: $2,400\nTotal due: $3,600", []),
        ("Q: Do you ship?\nA: We do.\nQ: Can I pay later?\nA: You can.", []),
    ],
)
def test_turns_are_told_from_labels(shape, text, turns):
    assert [words for kind, words in shape(text) if kind == "turn"] == turns


def test_running_heads_are_furniture_and_totals_are_not(bot, shape):
    pages = [
        "Harbour report\nThe wall was designed by a Dutch engineer, and it will cost the town about\nPage 1",
        "Harbour report\nseven million euros.\nTotal: $120\nPage 2",
        "Harbour report\nThe ferry runs daily.\nTotal: $450\nPage 3",
    ]
    text = "\n\f".join(pages)
    assert [words for kind, words in shape(text) if kind != "furniture"] == [
        "The wall was designed by a Dutch engineer, and it will cost the town about seven million euros.",
        "Total: $120",
        "The ferry runs daily.",
        "Total: $450",
    ]
    document = bot.document(text)
    assert [document.page(text.index(word)) for word in ("wall", "seven", "$450")] == [1, 2, 3]


def test_a_numbered_heading_on_every_page_is_no_running_head(shape):
    text = "\n\f".join(
        f"## Chapter {n}\n\nIt rained for {word} days."
        for n, word in enumerate(("two", "six", "ten"), 1)
    )
    assert [kind for kind, _ in shape(text)][2:] == ["heading", "paragraph"] * 2


def test_a_sentence_runs_on_past_footnotes_and_margins(shape):
    text = "The wall will cost the town about\n\n[^1]: In 2020.\n\f<aside>\n\nA report\n\n</aside>\n\nseven million euros."
    assert shape(text)[0] == ("paragraph", "The wall will cost the town about seven million euros.")


def test_a_mail_keeps_its_postscript(bot, shape):
    text = "From: Al <al@example.com>\nTo: Bo\n\nHi Bo,\nIt is done.\n\nThanks,\nAl\nPS The gate code is 4471.\n\nOn Monday, Bo wrote:\n> Is it done?"
    assert [words for kind, words in shape(text) if kind != "furniture"] == [
        "It is done.",
        "PS The gate code is 4471.",
        "Is it done?",
    ]
    assert "4471" in bot.answer(text, "What is the gate code?").read()


def test_a_signature_may_be_a_table_with_an_empty_cell(bot):
    document = bot.document(
        "See you on Monday.\n\nBest,\n\n| | Ana Ruiz |\n| - | - |\n| Tel | 555 |"
    )
    assert document.sentences[0] == "See you on Monday."
    assert [(block.kind, block.furniture) for block in document.blocks[2:]] == [("row", True)] * 2


def test_furniture_is_out_of_a_summary_but_within_a_questions_reach(bot, article):
    text = f"---\ntitle: Bridge news\nslug: x1\n---\n\n{article}\n\n## References\n\nThe standard work on old bridges was written by Edda Marsh in 1961.\n"
    summary = bot.summarize(text, "long").read()
    assert summary.startswith("Bridge news\n") and "Marsh" not in summary and "slug" not in summary
    reply = bot.answer(text, "Who wrote the standard work on old bridges?")
    assert reply.read() == "Edda Marsh" and reply.kind == "answer"


def test_a_place_knows_its_section(bot):
    document = bot.document(MARKDOWN)
    sections = [document.section(MARKDOWN.index(word)) for word in ("Club", "badge", "$40", "talk")]
    assert sections == [None, "1. Members", "1.1 Fees", "2. Meetings"]
    assert document.page(5) is None


def test_what_was_not_read_is_in_the_notes(bot, article):
    text = f"{article}\n\f[Not read: page 2 is a picture.]"
    for reply in bot.summarize(text), bot.answer(text, "Who is the mayor?"):
        assert "Not read" not in reply.read()
        assert reply.notes == ["Not read: page 2 is a picture."]


@given(MESSY, st.sampled_from(["prose", "points", "headline"]))
@settings(max_examples=40)
def test_any_markup_can_be_summarized_and_asked(bot, text, style):
    conversation = bot.conversation(f"The old mill was sold to a brewer in May.\n\n{text}")
    for reply in conversation.summarize(style=style), conversation.answer("Who bought the mill?"):
        tokens = list(reply)
        assert tokens and max(token.offsets.max(initial=0) for token in tokens) <= len(
            conversation.text
        )


@given(MESSY)
@example("\n\n# # \n")
@example("of note: **")
def test_every_kept_character_points_at_itself(bot, text):
    document = bot.document(text := f"Word {text}")
    prose = document.sentences.text
    for character, at in zip(prose.text, prose.origin, strict=True):
        assert (
            at == -1
            or text[at].lower() == character.lower()
            or (character, text[at].isspace()) == (" ", True)
        )
    assert len(document.owners) == len(document.sentences)


MARKS = ["\n", "\n\n", "\f", "  ", "- ", "> ", "# ", "| ", "Best,\n", "Al: ", "\n---\n", ". ", "X"]


@given(st.lists(st.sampled_from(MARKS), max_size=40))
def test_no_word_is_lost(bot, parts):
    words = [f"w{n}q" for n in range(len(parts) + 1)]
    text = "".join(f"{word} {part}" for word, part in zip(words, [*parts, ""], strict=True))
    prose = bot.document(text).sentences.text.text
    assert [word for word in words if word not in prose] == []
