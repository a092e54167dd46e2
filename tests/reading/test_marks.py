"""Marks that carry meaning: notes, struck text, powers and references."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.documents.document import Document
from bot.documents.wording import verbatim
from bot.reading import markdown


def test_a_readers_note_comes_with_the_document_and_a_writers_does_not():
    blocks = [markdown.note("page 1 is a scan"), "# Rents", "[Note: all are monthly.]", "Pay."]
    document = Document(markdown.join(blocks))
    assert document.notes == ["Page 1 is a scan."]
    assert document.title.text == "Rents"


def quoted(text):
    document = Document(text)
    return document.words(document.blocks[0]).text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It has 26<sup>4</sup> codes.", "It has 26⁴ codes."),
        ("It is (a+b)<sup>2</sup> or 1.05<sup>12</sup>.", "It is (a+b)² or 1.05¹²."),
        (
            "It is 2<sup>n-1</sup>, 10<sup>1.5</sup> or e<sup>x</sup>.",
            "It is 2ⁿ⁻¹, 10^(1.5) or e^x.",
        ),
        (
            "Add Ca<sup>2+</sup> and <sup>14</sup>C at 3 s<sup>−1</sup>.",
            "Add Ca²⁺ and ¹⁴C at 3 s⁻¹.",
        ),
        ("Acme<sup>®</sup> paves 40 metres<sup>2</sup>.", "Acme® paves 40 metres²."),
        (
            "Prices<sup>4</sup> rose in 2019<sup>5</sup>, by 3%<sup>*</sup>.<sup>6,7</sup>",
            "Prices rose in 2019, by 3%.",
        ),
        ("It had 26<sup>4</sup> rooms.\n\n[^4]: In May.", "It had 26 rooms."),
        ("Try 26<sup>4</sup> codes.<sup>4</sup>\n\n[^4]: Slowly.", "Try 26⁴ codes."),
        (
            "Write it in box [7] of the form, or box [8].",
            "Write it in box [7] of the form, or box [8].",
        ),
        (
            "See Hart v Roe [2019] on rents.[3][4] They rose.[citation needed]",
            "See Hart v Roe [2019] on rents. They rose.",
        ),
        (
            "Rents rose [1], as shown in [2] and box [7] of it.\n\n## References\n\n[1] Roe.",
            "Rents rose, as shown in [2] and box [7] of it.",
        ),
        ("1. ~~Pets are allowed.~~\n2. Keys go back.", ""),
        ("It costs ~~£300~~ £450 <del>a week</del>.", "It costs £450."),
        (f"~~{'Pets are allowed. ' * 99}Really.~~ Keys go back.", "Keys go back."),
        (
            "It is ~5 m or ~~ 6 m, and <s> a token </s>.",
            "It is ~5 m or ~~ 6 m, and <s> a token </s>.",
        ),
    ],
)
def test_only_struck_text_and_sure_reference_marks_are_left_out(text, words):
    assert quoted(text) == words


def test_the_source_keeps_all_and_knows_what_is_struck():
    text = "# Terms\n\nIt costs ~~**£300**~~ £450.<sup>2</sup>[3] DO NOT LEAVE THE DOOR OPEN.[^a]"
    prose, starts, struck = verbatim(text, Document(text).blocks)
    assert (
        prose.text[starts[1] : starts[2]]
        == "It costs £300 £450.²[3] DO NOT LEAVE THE DOOR OPEN.[^a]\n"
    )
    assert "".join(text[at] for at in prose.origin[struck]) == "£300"


@given(
    st.lists(st.sampled_from(["~~", "a", "7", " ", "<sup>", "</sup>", "[", "]", "*", "`", "\n"]))
)
def test_the_source_loses_no_word_whatever_its_marks(parts):
    text = "Start " + "".join(parts).replace("\n", "\nOn ")
    prose, starts, struck = verbatim(text, blocks := Document(text).blocks)
    assert prose.text.count("7") + prose.text.count("⁷") == text.count("7")
    assert len(struck) == len(prose.text) == starts[len(blocks)]
    assert not struck[np.subtract(starts[1:], 1)].any()


def test_a_heading_may_be_two_capitals():
    text = "1. Pay\n\nIt is monthly.\n\n2. Leave\n\nAsk first.\n\n3. IT\n\nLock the screen."
    assert Document(text).section(len(text) - 2) == "3. IT"
