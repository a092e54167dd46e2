import pytest

from bot import Decoding
from bot.answering.answers import NO_ANSWER, NOT_SURE


def test_an_answer_is_a_span_with_its_evidence(bot, article):
    tokens = list(reply := bot.answer(article, "How much will the repairs cost?"))
    assert reply.text == "$4.2 million"
    start, end, sentence = reply.evidence
    assert (
        article[start:end]
        == sentence
        == "The repairs will cost $4.2 million and will be paid for by the state."
    )
    assert article[slice(*tokens[-1].source)] == "million"


def test_a_refusal_is_the_products_own_wording(bot, article):
    tokens = list(reply := bot.answer(article, "How do volcanoes form?"))
    assert (reply.text, reply.evidence) == (NO_ANSWER, None)
    assert all(token.source is None and not len(token.attention) for token in tokens)
    assert reply.passages


def test_a_doubt_is_in_the_text_and_quotes_a_passage(bot, texts):
    reply = bot.answer(text := texts["handbook"], "How much is the bonus for staff?")
    tokens = list(reply)
    assert (
        reply.kind == "closest"
        and reply.text.startswith(NOT_SURE)
        and NOT_SURE.startswith("I'm not sure.")
    )
    assert reply.text.split("\n", 1)[1] == reply.evidence.text == reply.passages[0].text
    assert all(text[slice(*t.source)] == t.text.strip() for t in tokens if t.source)
    assert len(reply.passages) == 3 and all(text[p.start : p.end] == p.text for p in reply.passages)


@pytest.mark.parametrize(
    ("question", "section"),
    [
        ("How much vacation do I get?", "Paid time off"),
        ("What computer will I have?", "Equipment"),
        ("How much goes to my retirement?", "Pension"),
    ],
)
def test_a_passage_is_found_by_its_meaning(bot, texts, question, section):
    reply = bot.answer(texts["handbook"], question)
    reply.read()
    assert reply.passages[0].section == section


def test_a_heading_that_only_starts_alike_is_no_answer(bot):
    reply = bot.answer(
        "# Trip\n\n## Passengers\n\n- Ana Ruiz\n- Bo Lind\n\n## Bus\n\nThe bus leaves at nine.",
        "What is the password?",
    )
    assert reply.read() == NO_ANSWER or reply.kind == "closest"


def test_a_mails_date_is_not_its_events(bot):
    mail = "From: Al <al@example.com>\nDate: 21 Dec 2022\nSubject: Fair\n\nCome to our first fair! There will be games."
    replies = [bot.answer(mail, question) for question in ("When is it?", "When was this sent?")]
    assert all(reply.read() for reply in replies)
    assert replies[0].evidence is None or replies[0].kind == "closest"
    assert replies[1].kind == "answer" and "21 Dec" in replies[1].text


def test_every_mention_is_gathered_and_a_cut_list_says_so(bot, texts, filler):
    lines = bot.answer(texts["handbook"], "List every mention of laptops").read().split("\n")
    assert len(lines) == 3 and all("aptop" in line for line in lines)
    assert (
        bot.answer(filler(2200), "Show all mentions of tiles")
        .read()
        .endswith("the first 25 of 100.")
    )


def test_decisions_are_gathered(bot, texts):
    assert bot.answer(texts["minutes"], "What was decided?").read().count("- ") == 3
    text = "The board met at nine. It agreed to buy a van. Tom read the accounts. The board approved the budget."
    assert (
        bot.answer(text, "what did they decide").read()
        == "- It agreed to buy a van.\n- The board approved the budget."
    )


@pytest.mark.parametrize("words", [280, 300, 320, 470, 5000])
def test_a_fact_in_the_last_sentence_is_found(bot, filler, words):
    text = f"{filler(words)} The spare key is kept by Ingrid Holm."
    assert bot.answer(text, "Who keeps the spare key?").read() == "Ingrid Holm"


def test_an_answer_has_the_users_own_spelling(bot):
    text = "THE SPARE KEY IS KEPT BY INGRID HOLM AT THE FRONT DESK. The tank holds 10⁶ litres."
    assert bot.answer(text, "Who keeps the spare key?").read() == "INGRID HOLM"
    assert "10⁶ litres" in bot.answer(text, "How much does the tank hold?").read()


def test_a_yes_to_another_question_is_not_passed_on(bot, texts):
    said = bot.answer(texts["faq"], "Can I return an item after 60 days?").read()
    assert "Q: Can I return an item?\nA: Yes, you can return unused items within 30 days." in said


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("So I can return sale items?", "Sale items cannot be returned."),
        ("Can I return items which are on sale?", "Sale items cannot be returned."),
        ("You ship abroad?", "No, we only ship within the United States."),
    ],
)
def test_yes_or_no_in_any_form_gets_the_deciding_sentence(bot, texts, question, sentence):
    assert sentence in bot.answer(texts["faq"], question).read()


def test_a_choice_is_made_unless_the_text_denies_it(bot, texts):
    text = "The survey used two boats. The larger boat is blue, and it was built in Oslo in 1998."
    assert bot.answer(text, "Is the larger boat red or blue?").read() == "blue"
    assert "shall not" in bot.answer(texts["lease"], "Can I keep pets or sublet?").read()


def test_temperature_never_changes_an_answer(bot, article):
    hot = (Decoding(temperature=2, seed=seed) for seed in range(5))
    assert {bot.answer(article, "Who is the mayor?", each).read() for each in hot} == {
        "Helen Okafor"
    }


def test_suggested_questions_get_answers(bot, texts):
    questions = bot.suggest(texts["reef"])
    assert questions
    for question in questions:
        reply = bot.answer(texts["reef"], question)
        assert reply.read() != NO_ANSWER and reply.kind == "answer"


@pytest.mark.parametrize("words", [50, 300])
def test_a_numbered_part_that_is_cut_says_so(bot, filler, words):
    text = f"# Terms\n\n## 1. Rent\n\nIt is due monthly.\n\n## 2. Tiles\n\n{filler(words)}"
    reply = bot.answer(text, "What does section 2 say?")
    assert "Depot 0 received" in reply.read()
    assert any("goes on" in note for note in reply.notes) == (words > 120)
