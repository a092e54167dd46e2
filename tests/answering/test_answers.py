import pytest

from bot import Decoding
from bot.answering.answers import NO_ANSWER, NOT_SURE


def test_an_answer_is_a_sentence_with_its_span(bot, article):
    tokens = list(reply := bot.answer(article, "How much will the repairs cost?"))
    sentence = "The repairs will cost $4.2 million and will be paid for by the state."
    assert reply.text == reply.evidence.text == article[slice(*reply.evidence[:2])] == sentence
    assert reply.span.text == article[slice(*reply.span[:2])] == "$4.2 million"
    assert all(article[slice(*token.source)] == token.text.strip() for token in tokens)
    looked_at = tokens[0].offsets[tokens[0].attention.argmax()]
    assert reply.span.start <= looked_at[0] < reply.span.end


PROGRAMME = """# Village fair

- 10:00 - 10:40

  Keeping Bees

  Main Tent

  Ola Brandt

  Ola has kept hives for twenty years. She shows how to start one.
- 11:00 - 11:30

  Bread Without Yeast

  The Barn

  Yusuf Demir

  Yusuf runs the bakery on Mill Lane. He bakes three loaves.
"""


def test_an_entry_of_a_programme_is_quoted_with_its_own_particulars(bot):
    assert bot.document(PROGRAMME).section(PROGRAMME.index("Yusuf runs")) is None
    said = bot.answer(PROGRAMME, "What time is Bread Without Yeast?").read()
    assert "11:00" in said and "The Barn" in said and "10:40" not in said and "Tent" not in said


def test_a_sentence_that_the_text_repeats_is_quoted_once(bot):
    said = "Members who are over eighteen may vote at the meeting."
    text = f"The club meets in June. {said}\n\nTea is served at four. {said}"
    assert bot.answer(text, "Who may vote?").read().count("may vote") == 1


def test_the_sender_of_a_mail_comes_without_its_recipient(bot):
    mail = "From: Ida Rask\nTo: Joe Pell\nSubject: Keys\n\nThe spare keys are in the top drawer."
    said = bot.answer(mail, "Who sent this e-mail?").read()
    assert "Ida Rask" in said and "Joe" not in said


def test_a_few_words_come_alone_only_where_nothing_competes(bot, article):
    assert bot.answer(article, "Who is the mayor?").read() == "Helen Okafor"
    two = f"{article}\n\nThe former mayor is Owen Tate."
    assert bot.answer(two, "Who is the mayor?").read() not in ("Helen Okafor", "Owen Tate")


@pytest.mark.parametrize(
    ("text", "question", "right"),
    [
        (
            "Rent is due on the 1st. A late fee of $50 is payable immediately after the 5th. No pets are allowed.",
            "What is the late fee?",
            "$50",
        ),
        (
            "Ana: The move is on 12 March.\nBo: I'll order the crates.\nCy: nice\nAna: Change of plan, the move is now on 9 April.\nBo: ok",
            "When is the move?",
            "9 April",
        ),
        (
            "The club met on Monday. An entry fee of £12 was proposed and voted down. The members settled on £8.",
            "What is the entry fee?",
            "£8",
        ),
        (
            "Ana: Who has the key to the shed?\nBo: Dev has it, I think.\nAna: thanks\nBo: no problem",
            "Who has the key to the shed?",
            "Bo: Dev has it",
        ),
    ],
)
def test_a_stated_answer_never_lacks_the_value_that_holds(bot, text, question, right):
    assert right in bot.answer(text, question).read()


def test_two_files_that_differ_are_both_given_unless_one_is_named(bot):
    conversation = bot.conversation()
    conversation.add_all(
        bot.document(
            f"# Travel policy {year}\n\nThe meal allowance is £{n} a day. Book trains early.",
            f"policy-{year}.md",
        )
        for year, n in ((2022, 25), (2025, 34))
    )
    said = (reply := conversation.send("What is the meal allowance?")).read()
    assert sorted(line[:14] + line[-11:] for line in said.split("\n")) == [
        "policy-2022.md £25 a day.",
        "policy-2025.md £34 a day.",
    ]
    assert len(reply.citations) == 2
    said = conversation.send("What is the meal allowance in the 2025 policy?").read()
    assert "£34" in said and "£25" not in said
    assert conversation.send("Which files mention trains?").read().startswith("2 of 2 texts")


@pytest.mark.parametrize("question", ["what are the steps?", "steps?"])
def test_a_list_comes_whole(bot, question):
    steps = [
        f"{n}. Fold the {side} flap over the middle and press it flat."
        for n, side in enumerate(
            ["left", "right", "top", "bottom", "inner", "outer", "first", "last"], 1
        )
    ]
    text = "# Paper box\n\nThis box holds small gifts.\n\n## Steps\n\n" + "\n".join(steps)
    assert bot.answer(text, question).read().endswith("\n".join(steps))


def test_a_comparison_quotes_both(bot, texts):
    said = (reply := bot.answer(texts["handbook"], "Compare the pension and laptops")).read()
    assert "pension" in said and "aptop" in said and len(reply.citations) > 1


def test_a_text_is_not_said_to_be_silent_on_what_it_has_in_other_words(bot):
    cv = "# Tobias Kern\n\n## Education\n\nBSc in Nursing, Leeds, 2014\n\n## Work\n\nWard manager at Westfield since 2019"
    assert bot.answer(cv, "where did he go to school").read() != NO_ANSWER


def test_a_refusal_is_the_products_own_wording(bot, article):
    tokens = list(reply := bot.answer(article, "Which films did Kurosawa direct?"))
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
        == "Decided:\nIt agreed to buy a van.\nThe board approved the budget."
    )


@pytest.mark.parametrize("words", [280, 300, 320, 470, 5000])
def test_a_fact_in_the_last_sentence_is_found(bot, filler, words):
    text = f"{filler(words)} The spare key is kept by Ingrid Holm."
    assert "Ingrid Holm" in bot.answer(text, "Who keeps the spare key?").read()


def test_an_answer_has_the_users_own_spelling(bot):
    text = "THE SPARE KEY IS KEPT BY INGRID HOLM AT THE FRONT DESK. The tank holds 10⁶ litres."
    assert "KEPT BY INGRID HOLM" in bot.answer(text, "Who keeps the spare key?").read()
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
