import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import Decoding
from bot.documents.excerpt import Excerpt
from bot.english.sentences import split
from bot.summarizing.cuts import cuts
from bot.summarizing.headline import keeps_to
from bot.summarizing.speakers import Talk
from bot.summarizing.statements import statements


def shortened(sentence):
    return [cut.text for cut in cuts(Excerpt.of(sentence))]


@pytest.mark.parametrize(
    ("sentence", "shortest"),
    [
        (
            "The old mill, which opened in 1850, was sold to a brewer last week.",
            "The old mill was sold to a brewer last week.",
        ),
        (
            "Ana Ruiz, 34, has won the race for a third time.",
            "Ana Ruiz has won the race for a third time.",
        ),
        (
            "The council has approved the new bridge, ending years of dispute.",
            "The council has approved the new bridge.",
        ),
        (
            "The fund will pay for several repairs, including roofs, doors and pipes.",
            "The fund will pay for several repairs.",
        ),
        (
            "OSLO (NTB) -- The ferry will stop running in May.",
            "The ferry will stop running in May.",
        ),
        ("In addition, the method (Lee et al., 2019) is fast.", "The method is fast."),
    ],
)
def test_what_only_adds_may_go(sentence, shortest):
    assert min(shortened(sentence), key=len) == shortest


@pytest.mark.parametrize(
    "sentence",
    [
        "Members may cancel a booking at any time, unless less than 24 hours are left.",
        "The tenant may keep a pet in the flat, but not a dog.",
        "If the outage was long (several hours in one day), we will refund the fee.",
        "If you were just charged, we will refund the whole of the fee.",
        "The minister has taken bribes from two builders, police said.",
        "According to his rivals, the minister has taken bribes from two builders.",
        "The drug, which has not been tested on children, is sold in every pharmacy.",
        "All members (except those under 18) may vote in the yearly election.",
        "Applicants must send us a letter, a passport, and two recent photographs of themselves.",
        "Python 3.11 is 25% faster than Python 3.10, at 1,200 calls on May 5, 2020.",
        "You will get a refund if you have cancelled in time, and the goods have been returned.",
        "On Monday, a man was arrested, police said.",
        "The old farm by the river, a ruin, burned.",
        'She wrote that the plan was "cheap, which is good, and quick".',
    ],
)
def test_what_limits_or_attributes_stays(sentence):
    assert shortened(sentence) == [sentence]


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("The old pump is broken. It must be replaced by June.", 2),
        ("The old pump is cheap. However, the new pump lasts much longer.", 2),
        ("The pump failed in May. During this time the town had no water.", 2),
        ("The pump failed in May. This report explains the causes of the failure.", 1),
        ("Guests may not:\n- bring dogs into the dining room.", 2),
        ("# Policy\n\n## Not covered\n\n- Damage from floods in the cellar.", 2),
        ('Ana is the head of the school. "The roof is safe," she said.', 2),
        ("The old pump is broken. The town has ordered a new one.", 1),
    ],
)
def test_a_sentence_comes_with_what_it_leans_on(bot, text, chain):
    assert len(statements(bot.document(text))[-1].chain) == chain


PARTS = [
    *("The mill was sold in 1850", "which is not far", "which is very old", "a large red building"),
    *(
        "unless it rains",
        "police said",
        "Py_SAFE_END was removed from 3.10",
        "and the town was glad of it",
    ),
    *(
        "It cost $1,200",
        "However",
        "(see the map)",
        "leaving two farms",
        "10⁶ stars 😀 were counted",
    ),
]
SENTENCE = st.lists(st.sampled_from(PARTS), min_size=1, max_size=4).map(
    lambda parts: ", ".join(parts) + "."
)


@settings(max_examples=30)
@given(
    st.lists(SENTENCE, min_size=4, max_size=9),
    st.sampled_from(["prose", "points"]),
    st.integers(0, 99),
)
def test_even_a_hot_sample_says_only_true_cuts(bot, sentences, style, seed):
    text = "\n\n".join(
        [
            "The town has had a long and busy year of change.",
            *(s[0].upper() + s[1:] for s in sentences),
        ]
    )
    true = {cut for line in text.split("\n\n") for cut in shortened(line)}
    summary = bot.summarize(text, style=style, decoding=Decoding(temperature=2, seed=seed)).read()
    said = [summary[start:end].removeprefix("- ") for start, end in split(summary)]
    assert said and set(said) <= true


@given(SENTENCE)
def test_a_cut_keeps_every_guard_and_changes_no_word(sentence):
    for cut in shortened(sentence):
        assert all(
            cut.count(guard) == sentence.count(guard) for guard in (" not ", "unless", "said")
        )
        words = iter(re.findall(r"[\w$.,]*\w", sentence))
        assert all(word in words for word in re.findall(r"[\w$.,]*\w", cut))


@pytest.mark.parametrize(
    ("headline", "kept"),
    [
        ("Patients should not take more than four tablets a day", True),
        ("Doctors should never take four tablets a day", False),
        ("Patients should take more than four tablets a day", False),
        ("Patients should not take four tablets a day", False),
        ("Patients should not take more than five tablets", False),
    ],
)
def test_a_headline_keeps_subject_negation_and_figures(headline, kept):
    assert keeps_to(headline, "Patients should not take more than four tablets a day.") == kept


@pytest.mark.parametrize(
    ("sentence", "sound"),
    [
        ("Nora Blake will pick Ivan up at 9.", True),
        ("Ivan booked the cabin.", True),
        ("Nora Blake will pick Nora Blake up.", False),
        ("Ivan will pick Nora up at 9.", False),
        ("Nora booked the cabin.", False),
        ("Nora will pick Ivan up at 10.", False),
        ("Nora will pick Ivan up in Oslo.", False),
        ("Nora will bring the tent.", False),
    ],
)
def test_names_and_figures_sit_with_the_right_speaker(sentence, sound):
    turns = [
        ("Ivan Petrov", "I booked the cabin. Can you pick me up at 9?"),
        ("Nora Blake", "Sure. I will pick you up. I can't bring the tent."),
    ]
    assert (Talk(turns).fault(sentence) is None) == sound
