import pytest

from bot import Decoding
from bot.answering.answers import NO_ANSWER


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
    tokens = list(reply := bot.answer(article, "Who is the governor?"))
    assert (reply.text, reply.evidence) == (NO_ANSWER, None)
    assert all(token.source is None and not len(token.attention) for token in tokens)


@pytest.mark.parametrize("words", [280, 300, 320, 470, 5000])
def test_a_fact_in_the_last_sentence_is_found(bot, filler, words):
    text = f"{filler(words)} The spare key is kept by Ingrid Holm."
    assert bot.answer(text, "Who keeps the spare key?").read() == "Ingrid Holm"


def test_an_answer_has_the_users_own_spelling(bot):
    text = "THE SPARE KEY IS KEPT BY INGRID HOLM AT THE FRONT DESK. The tank holds 10⁶ litres."
    assert bot.answer(text, "Who keeps the spare key?").read() == "INGRID HOLM"
    assert bot.answer(text, "How much does the tank hold?").read() == "10⁶ litres"


def test_a_yes_to_another_question_is_not_passed_on(bot, texts):
    said = bot.answer(texts["faq"], "Can I return an item after 60 days?").read()
    assert said == "you can return unused items within 30 days."


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("So I can return sale items?", "Sale items cannot be returned."),
        ("Can I return items which are on sale?", "Sale items cannot be returned."),
        ("You ship abroad?", "No, we only ship within the United States."),
    ],
)
def test_yes_or_no_in_any_form_gets_the_deciding_sentence(bot, texts, question, sentence):
    assert bot.answer(texts["faq"], question).read() == sentence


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
    assert all(bot.answer(texts["reef"], question).read() != NO_ANSWER for question in questions)
