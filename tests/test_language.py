import pytest

from bot.english.language import language_notice


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Wer ist der Bürgermeister?", "German"),
        ("Combien coûte le loyer par mois ?", "French"),
        ("市政府周二宣布，中央大桥将从四月起关闭六个月。", "Chinese"),
        ("הגשר ייסגר לשישה חודשים החל מחודש אפריל", "Hebrew"),
        (
            "El puente cerrará durante seis meses a partir de abril, dijo el alcalde. " * 99,
            "Spanish",
        ),
    ],
)
def test_another_language_is_named(text, language):
    assert language_notice(text, "en").startswith(f"This looks like {language},")


@pytest.mark.parametrize(
    "text",
    [
        "who is the mayor?",
        "ok cool bye",
        "tl;dr pls",
        "12 34 56",
        "",
        "a\0b \ud800",
        "Who is Zoë Okafor?",
    ],
)
def test_short_english_and_figures_pass(text):
    assert language_notice(text, "en") is None


def test_a_model_of_another_language_turns_away_only_a_text_that_is_surely_foreign(texts):
    assert "only reads French" in language_notice(texts["bridge"], "fr")
    assert (
        language_notice("qui est le maire", "fr") is language_notice(texts["french"], "fr") is None
    )
