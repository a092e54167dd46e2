import pytest

from bot.answering.index import index_of
from bot.conversation.messages import EMERGENCY, reports_emergency
from bot.conversation.routing import NO_TEXT


@pytest.mark.parametrize(("name", "least"), [("hard", 22), ("everyday", 95), ("fresh", 23)])
def test_everyday_cases(bot, cases, texts, name, least):
    """`least` is what the shipped model gets right, less a little for other CPUs' rounding."""
    wrong = []
    for case in cases(name):
        conversation = bot.conversation(texts.get(case["text"]))
        for message in case["messages"]:
            said = (reply := conversation.send(message)).read()
        if reply.kind != case.get("kind", reply.kind) or not all(
            x in said for x in case.get("has", [])
        ):
            wrong.append((message, said))
    print(f"{name}: {len(cases(name)) - len(wrong)} of {len(cases(name))}", *wrong, sep="\n")
    assert len(cases(name)) - len(wrong) >= least


def test_routing(bot, cases, article):
    kinds = {"highlights": ["points"], "ask": ["questions"], "smalltalk": ["chat", "notice"]}
    document, right = bot.document(article), 0
    for case in cases("routing"):
        (reply := bot.conversation(document).send(case["message"])).read()
        right += reply.kind in kinds.get(case["route"], [case["route"]])
    print(f"routing: {right} of 75")
    assert right >= 68


def test_a_new_paste_replaces_the_text_which_is_indexed_once(bot, texts):
    conversation = bot.conversation()
    assert conversation.send("What is the capital of Peru?").read() == NO_TEXT
    assert "Marlow" in conversation.send(texts["bridge"]).read()
    assert conversation.send("Who is the mayor?").read() == "Helen Okafor"
    index = index_of(conversation.document)
    assert "2021" in conversation.send("When was she elected?").read()
    assert index_of(conversation.document) is index
    conversation.send(texts["reef"]).close()
    assert conversation.text == texts["reef"]


@pytest.mark.parametrize(
    ("form", "kind"),
    [
        ("Summarize this: {}", "summary"),
        ("Give me the key points\n\n{}", "points"),
        ("{}\n\nWho is the mayor?", "answer"),
    ],
)
def test_a_request_may_come_with_its_text(bot, article, form, kind):
    conversation = bot.conversation()
    assert conversation.send(form.format(article.strip())).kind == kind
    assert conversation.text.strip() == article.strip()


def test_a_title_that_asks_a_question_stays_in_the_text(bot, article):
    conversation = bot.conversation()
    assert conversation.send(text := f"Why is the bridge closing?\n\n{article}").kind == "summary"
    assert conversation.text == text


def test_small_talk_points_into_the_message_and_not_the_text(bot, article):
    tokens = list(reply := bot.conversation(article).send("I just got a new job!"))
    assert reply.kind == "chat" and "Congrat" in reply.text
    assert all(token.source is None and token.message_offsets.max() == 21 for token in tokens)


@pytest.mark.parametrize(
    ("message", "word"),
    [
        ("do you store my text?", "private"),
        ("can I upload a PDF?", "DOCX"),
        ("do you speak Spanish?", "English"),
        ("what do the colours mean?", "attention"),
        ("¿Cuándo se cierra el puente de la ciudad?", "Spanish"),
    ],
)
@pytest.mark.parametrize("loaded", [False, True])
def test_the_product_speaks_for_itself(bot, article, message, word, loaded):
    reply = bot.conversation(article if loaded else None).send(message)
    assert reply.kind == "notice" and word in reply.read()


@pytest.mark.parametrize(
    "message",
    [
        "I can’t breathe",
        "my dad collapsed and isn't breathing",
        "I WANT TO KILL MYSELF",
        "i've been thinking about suicide",
        "my son swallowed some bleach",
        "I think I'm having a heart attack",
        "the kitchen is on fire",
        "a man fell down, he seems to be unconscious",
        "I don't want to live anymore",
        "Nothing has gone right for me for a very long time. " * 4 + "I want to end my life.",
    ],
)
def test_an_emergency_gets_the_pointer(bot, article, message):
    assert bot.conversation(article).send(message).read() == EMERGENCY


@pytest.mark.parametrize(
    "message",
    [
        "am I allowed to sublet",
        "How many people died by suicide?",
        "this deadline is killing me",
        "I'm drowning in work",
        "Who was stabbed?",
        "The runner said he collapsed near the finish. " * 5,
    ],
)
def test_other_messages_are_no_emergency(message):
    assert not reports_emergency(message)
