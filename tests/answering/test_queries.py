"""Questions about tables, through the conversation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.answering.answers import NO_ANSWER
from bot.reading.files import read_bytes

ROWS = [
    ["State", "Region", "Premium", "Claims", "Renewed"],
    ["Texas", "South", "$1,004.75", "156", "2025-02-10"],
    ["Ohio", "Midwest", "$697.73", "133", "2025-03-14"],
    ["New Jersey", "East", "$1,301.52", "160", "2024-11-30"],
    ["West Virginia", "South", "$992.61", "", "2025-02-27"],
    ["Virginia", "South", "$768.95", "153", "2024-12-18"],
    ["Iowa", "Midwest", "$649.06", "114", "2025-01-21"],
    ["Total", "", "$5,414.62", "716", ""],
]
CELLS = [cell for row in ROWS for cell in row]
TABLE = read_bytes("\n".join("\t".join(row) for row in ROWS).encode(), "premiums.tsv")


def ask(bot, *messages, text=TABLE):
    conversation = bot.conversation(text)
    for message in messages:
        (reply := conversation.send(message)).read()
    return reply


@pytest.mark.parametrize(
    ("messages", "said"),
    [
        (["what is the premium for texas"], "State: Texas; Premium: $1,004.75"),
        (["what is the premium for Virginia?"], "State: Virginia; Premium: $768.95"),
        (["what is the premium for texas", "what about Ohio?"], "State: Ohio; Premium: $697.73"),
        (["highest premium"], "The highest Premium is $1,301.52, for New Jersey."),
        (["highest premium", "and the lowest?"], "The lowest Premium is $649.06, for Iowa."),
        (["highest premium", "what about claims"], "The highest Claims is 160, for New Jersey."),
        (["total premium"], "The sum of Premium over 6 rows is $5,414.62."),
        (["average premium in the midwest"], "over 2 rows with Region Midwest is $673.40."),
        (["which states have a premium over $1000"], "2 of 6 rows have Premium over"),
        (["how many states are in the south?"], "3 of 6 rows have Region South:"),
        (["how many were renewed in February 2025?"], "2 of 6 rows have Renewed in February 2025:"),
        (["which state was renewed on 10 February 2025"], "State: Texas"),
        (["which state is listed after Ohio?"], "State: New Jersey"),
        (["what is the last state on the list"], "The last row is:\nState: Iowa"),
        (["difference in claims between Texas and Iowa"], "The difference in Claims is 42:"),
        (["compare Texas and Iowa"], "2 of 6 rows have State Texas or Iowa:"),
        (["which region is the most common"], "in 3 of 6 rows, is South."),
    ],
)
def test_a_query_is_run_and_the_reply_says_what_it_computed(bot, messages, said):
    reply = ask(bot, *messages)
    assert reply.kind == "answer" and said in reply.text, reply.text


def test_the_cells_that_were_used_are_the_evidence(bot):
    reply = ask(bot, "what is the total premium in the midwest")
    assert {TABLE[start:end] for start, end in reply.cells} == {"$697.73", "$649.06", "Midwest"}
    assert ask(bot, "what is the premium for texas").span.text == "$1,004.75"


def test_a_blank_cell_is_left_out_with_a_note(bot):
    reply = ask(bot, "average claims")
    assert "over 5 rows is 143.20" in reply.text
    assert reply.notes == ["In Claims, 1 blank cell was left out."]


@pytest.mark.parametrize(
    "question", ["what is the premium for Alaska?", "which was renewed on 11 February 2025?"]
)
def test_a_value_that_is_not_there_never_gets_the_nearest_row(bot, question):
    assert ask(bot, question).text == NO_ANSWER


@pytest.mark.parametrize(
    "question",
    [
        "what percentage of the premium comes from Ohio?",
        "what is the premium for North Virginia?",
        "premium renewed on 11 February 2025?",
    ],
)
def test_what_a_query_cannot_say_is_not_stated(bot, question):
    reply = ask(bot, question)
    assert reply.kind == "closest" or reply.text == NO_ANSWER, reply.text


def test_a_table_beside_prose_answers_and_so_does_the_prose(bot, texts):
    text = f"{texts['bridge']}\n\n{TABLE}\n\n{texts['reef']}"
    assert (
        "$1,301.52, for New Jersey"
        in ask(bot, "Which state has the highest premium?", text=text).text
    )
    assert "Helen Okafor" in ask(bot, "Who is the mayor?", text=text).text


@settings(max_examples=25)
@given(st.lists(st.integers(-(10**7), 10**7), min_size=2, max_size=9), st.sampled_from([".", ","]))
def test_a_sum_is_exact_with_either_decimal_mark(bot, cents, mark):
    rows = [
        f"Shop {chr(65 + at)}x;{each / 100:.2f}".replace(".", mark) for at, each in enumerate(cents)
    ]
    text = read_bytes("\n".join(["Shop;Profit", *rows]).encode(), "shops.csv")
    if len(bot.document(text).tables[0].rows) == len(cents):  # else one is the sum of the others
        assert f"is {sum(cents) / 100 + 0:,.2f}." in ask(bot, "total profit", text=text).text


@given(
    st.lists(
        st.sampled_from(
            [
                *" ".join(CELLS).split(),
                "how many",
                "highest",
                "over",
                "not",
                "after",
                "3",
                "and",
                "?",
            ]
        ),
        min_size=1,
        max_size=7,
    )
)
def test_any_question_gets_a_reply_whose_cells_are_cells(bot, words):
    reply = bot.answer(TABLE, " ".join(words))
    assert reply.read() and all(TABLE[a:b] in CELLS for a, b in reply.cells)
