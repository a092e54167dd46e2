import pytest

from bot import TextError
from bot.answering.answers import NO_ANSWER
from bot.answering.index import index_of
from bot.conversation.conversation import MOST_TEXTS
from bot.conversation.responding import NO_TEXT
from bot.reading.files import read


def outcome(bot, text, case):
    """Right, unsure, or wrong where it is stated."""
    conversation = bot.conversation(text)
    for message in case["messages"]:
        said = (reply := conversation.send(message)).read()
    is_refused = reply.kind == "closest" or said == NO_ANSWER
    if case.get("unanswered"):
        return "right" if is_refused else "wrong"
    if is_refused:
        return "unsure"
    has_all = all(each in said for each in case.get("has", []))
    return "right" if has_all and reply.kind == case.get("kind", reply.kind) else "wrong"


@pytest.mark.parametrize(
    ("name", "least_right", "most_wrong"),
    [("hard", 0.8, 0.1), ("everyday", 0.8, 0.08), ("fresh", 0.8, 0.1), ("examples", 1, 0)],
)
def test_each_set_of_cases_keeps_its_floor(bot, texts, cases, root, name, least_right, most_wrong):
    examples = {p.stem: read(p) for p in (root / "bot/web/page/examples").iterdir()}
    found = [(outcome(bot, (texts | examples).get(c["text"]), c), c) for c in cases(name)]
    missed = [(result, case["messages"]) for result, case in found if result != "right"]
    assert 1 - len(missed) / len(found) >= least_right, missed
    assert sum(result == "wrong" for result, _ in missed) / len(found) <= most_wrong, missed


def test_a_new_paste_is_added_and_each_text_is_indexed_once(bot, texts):
    conversation = bot.conversation()
    assert conversation.send("What is the capital of Peru?").read() == NO_TEXT
    assert "Marlow" in conversation.send(texts["bridge"]).read()
    index = index_of(conversation.documents[0])
    assert "Marlow" not in conversation.send(texts["reef"]).read()
    assert conversation.text == f"{texts['bridge']}\n\n{texts['reef']}"
    assert conversation.send("Who is the mayor?").read() == "Helen Okafor"
    assert index_of(conversation.documents[0]) is index
    conversation.load(texts["gym"])
    assert (conversation.text, conversation.history) == (texts["gym"], [])


def test_a_question_goes_first_to_the_newest_text_and_names_its_place(bot, texts):
    conversation = bot.conversation()
    conversation.add(
        "# Old lease\n\nThe rent is $900 a month.\n\f## Keys\n\nThe spare key is kept by Ingrid Holm.",
        "old.pdf",
    )
    conversation.add("The rent is $1,100 a month. The flat has a balcony.", "new.txt")
    assert "$1,100" in conversation.send("How much is the rent?").read()
    assert "$900" in conversation.send("How much is the rent in old.pdf?").read()
    conversation.add(texts["reef"], "reef.txt")
    tokens = list(reply := conversation.send("Who keeps the spare key?"))
    best = reply.passages[0]
    assert (reply.text, best.name, best.page, best.section) == ("Ingrid Holm", "old.pdf", 2, "Keys")
    tokens = list(reply := conversation.send("Who led the survey of the reef?"))
    assert reply.passages[0].name == "reef.txt"
    assert conversation.text[slice(*tokens[-1].source)] == tokens[-1].text.strip()
    assert all(
        conversation.text[each.start : each.end] == each.text
        for each in [*reply.passages, reply.evidence]
    )


def test_a_batch_is_summarized_text_by_text_and_no_window_crosses(bot, texts):
    conversation = bot.conversation()
    conversation.add_all(bot.document(texts[name], f"{name}.txt") for name in ("bridge", "reef"))
    border = len(texts["bridge"])
    for message in "summarize", "When will the work begin?":
        for token in (reply := conversation.send(message)):
            read = token.offsets[token.offsets >= 0]
            assert (read <= border).all() or (read > border).all()
        assert message != "summarize" or [
            line for line in reply.text.split("\n") if ".txt" in line
        ] == ["bridge.txt:", "reef.txt:"]


def test_too_many_texts_are_refused_and_none_is_lost(bot):
    conversation = bot.conversation("The first text.")
    with pytest.raises(TextError, match="1,000 texts"):
        conversation.add_all(f"Text {n}" for n in range(MOST_TEXTS))
    assert conversation.text == "The first text."


def test_each_of_several_questions_is_answered(bot, texts):
    conversation = bot.conversation(texts["handbook"])
    said = conversation.send(
        "How many days of leave do staff get?\nWho manages the pension?\nHow often are laptops replaced?"
    ).read()
    assert all(each in said for each in ("25", "Oakline", "three years"))
    assert len(conversation.documents) == 1


@pytest.mark.parametrize(
    ("messages", "right", "wrong"),
    [
        (["How often are laptops replaced?", "why?"], "warranty", "rota"),
        (["How far ahead must leave be booked?", "why?"], "rota", "warranty"),
        (["Who approves claims for expenses?", "who else?"], "Paul Okoro", "Imran"),
        (
            ["How much does Larkfield pay into the pension?", "and who manages it?"],
            "Oakline",
            "Mei",
        ),
        (["How much does Larkfield pay into the pension?", "tell me more"], "10% more", "train"),
        (
            ["Who manages the pension?", "thanks", "where does it say that?"],
            "(Pension):\nThe pension is managed by Oakline",
            "6%",
        ),
        (
            ["Who manages the pension?", "Who do I report a lost laptop to?"],
            "Imran Shah",
            "Oakline",
        ),
    ],
)
@pytest.mark.parametrize("stateless", [False, True])
def test_a_follow_up_uses_the_turn_before_it(bot, texts, messages, right, wrong, stateless):
    conversation, rebuilt = bot.conversation(texts["handbook"]), bot.conversation(texts["handbook"])
    for message in messages[:-1]:
        rebuilt.recall(message, conversation.send(message).read())
    said = (rebuilt if stateless else conversation).send(messages[-1]).read()
    assert right in said and wrong not in said, said


def test_shorter_is_shorter_and_longer_is_longer(bot, texts):
    conversation = bot.conversation()
    sizes = [
        len(conversation.send(m).read().split())
        for m in (texts["handbook"], "too long", "more detail please")
    ]
    assert sizes[1] < min(sizes[0], sizes[2])
    assert conversation.send("5 bullet points").read().count("\n- ") == 4
    assert conversation.send("in one sentence").read().count(".") == 1


def test_small_talk_points_into_the_message_and_not_the_text(bot, article):
    tokens = list(reply := bot.conversation(article).send("I just got a new job!"))
    assert reply.kind == "chat" and "Congrat" in reply.text
    assert all(token.source is None and token.message_offsets.max() == 21 for token in tokens)


def test_continue_gives_the_rest_of_a_stopped_reply(bot, texts):
    whole = bot.summarize(texts["handbook"]).read()
    conversation, parts = bot.conversation(), []
    for message in texts["handbook"], "continue":
        with conversation.send(message) as reply:
            parts.append("".join(next(reply).text for _ in range(12)))
    parts.append(conversation.send("go on").read())
    assert " ".join(parts).split() == whole.split()


def test_doubt_gets_an_honest_reply(bot, texts):
    conversation = bot.conversation(texts["handbook"])
    conversation.send("Who manages the pension?").read()
    assert "Oakline" in conversation.send("are you sure?").read()
    assert conversation.send("How much is the bonus for staff?").read().startswith("I'm not sure")
    assert conversation.send("are you sure?").read().startswith("No, I'm not sure")


def test_half_an_emoji_stops_neither_a_paste_nor_a_question(bot, article):
    conversation = bot.conversation()
    assert "bridge" in conversation.send(f"{article} I saw it \ud83d").read()
    assert "Okafor" in conversation.send("Who is the mayor? \ud83d").read()


def test_a_follow_up_does_not_make_a_wrong_answer_sure(bot):
    text = "The flat is on the second floor. The rent is $900 a month. Bins go out on Tuesdays."
    conversation = bot.conversation(text)
    assert "$900" in conversation.send("How much is the rent?").read()
    said = (reply := conversation.send("How much is the deposit?")).read()
    assert reply.kind == "closest" or said == NO_ANSWER


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ("summarize the handbook", ["handbook"]),
        ("summarize the first text", ["handbook"]),
        ("the pdf", ["handbook"]),
        ("what is reef.txt about?", ["reef"]),
        ("both", ["handbook", "reef"]),
    ],
)
def test_a_message_names_its_texts(bot, texts, message, named):
    conversation = bot.conversation()
    conversation.add(texts["handbook"], "staff-handbook.pdf")
    conversation.add(texts["reef"], "reef.txt")
    said = conversation.send(message).read().lower()
    assert [name for name in ("handbook", "reef") if name in said] == named


@pytest.mark.parametrize("words", ["FYI", "Read this", "I got this email today"])
@pytest.mark.parametrize("knows_the_paste", [False, True])
def test_words_that_hand_a_text_over_get_its_summary(bot, article, words, knows_the_paste):
    pasted = article if knows_the_paste else None
    reply = bot.conversation().send(f"{words}\n{article}", pasted=pasted)
    assert reply.read() == bot.summarize(article).read()


def test_a_folder_gets_one_overview_of_the_length_asked(bot, filler):
    conversation = bot.conversation()
    conversation.add_all(bot.document(f"# Depot {n}\n\n{filler(90)}", f"{n}.md") for n in range(80))
    said = conversation.send("what is this folder about?").read()
    listed = said.count("\n- ")
    assert said.startswith("There are 80 texts.") and len(said.split()) < 400
    assert f"{80 - listed} more are not listed" in said
    assert 50 < len(conversation.send("all of these in 100 words").read().split()) < 130
