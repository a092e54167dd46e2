import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.documents.parsing import parse

ASK = "Could you send the quote for the roof by Friday?"
ANSWER = "I can, and it will be about nine thousand pounds."
THANKS = "That is within our budget, so please go ahead."
THREAD = [(0, "Ana Ruiz", ASK), (1, "Bo Lind", ANSWER), (2, "Ana Ruiz", THANKS)]


def said(text):
    """In the order of time."""
    own = (block for block in parse(text) if not block.furniture)
    found = [(block.turn, block.speaker and block.speaker.text, block.text) for block in own]
    return sorted(found, key=lambda each: each[0])


def quoted(text):
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def headers(name, day, field="Date"):
    subject = "Re: Roof" if day else "Roof"
    date = f"{field}: {day + 2} March 2026 09:1{day}\n" if field else ""
    return f"From: {name} <{name[:2]}@example.org>\n{date}To: Cy\nSubject: {subject}\n\n"


QUOTINGS = {
    "marks": lambda name, day, body: (
        f"On {day + 2} Mar 2026 at 09:1{day}, {name} <{name[:2]}@example.org> wrote:\n{quoted(body)}"
    ),
    "wrapped": lambda name, day, body: (
        f"On Mon, Mar {day + 2}, 2026 at 9:1{day} AM {name} <\n{name[:2]}@example.org> wrote:\n\n{quoted(body)}"
    ),
    "apple": lambda name, day, body: quoted(
        f"On Mar {day + 2}, 2026, at 09:1{day}, {name} wrote:\n\n{body}"
    ),
    "unmarked": lambda name, day, body: f"On {day + 2}/03/2026 09:1{day}, {name} wrote:\n\n{body}",
    "german": lambda name, day, body: (
        f"Am {day + 2}.03.2026 um 09:1{day} schrieb {name}:\n{quoted(body)}"
    ),
    "original": lambda name, day, body: (
        f"-----Original Message-----\n{headers(name, day, 'Sent')}{body}"
    ),
    "outlook": lambda name, day, body: f"________________\n{headers(name, day, 'Sent')}{body}",
}


def mails(thread, quoting, field="Date"):
    """Each as its reader got it, with all the earlier ones quoted below."""
    earlier = ""
    for day, name, words in thread:
        body = f"Hi Cy,\n\n{words}\n\nBest wishes,\n{name}\nRoofers, since 1988{earlier}"
        yield headers(name, day, field) + body
        earlier = f"\n\n{quoting(name, day, body)}"


@given(
    st.sampled_from(sorted(QUOTINGS)),
    st.lists(st.sampled_from(["Ana Ruiz", "Bo Lind", "Di"]), min_size=1, max_size=5),
    st.sampled_from(["oldest first", "newest first", "the last alone"]),
    st.sampled_from(["Date", "Sent"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_each_mail_stands_once_with_its_writer_in_the_order_of_time(
    quoting, names, shown, field, end
):
    thread = [
        (day, name, f"The roof of house {day} is to cost {day}00 pounds.")
        for day, name in enumerate(names)
    ]
    texts = list(mails(thread, QUOTINGS[quoting], field))
    texts = {"oldest first": texts, "newest first": texts[::-1], "the last alone": texts[-1:]}[
        shown
    ]
    assert said("\n\n".join(texts).replace("\n", end)) == thread


def test_a_copy_is_marked_and_belongs_to_who_first_wrote_it():
    blocks = parse("\n\n".join(mails(THREAD, QUOTINGS["marks"])))
    asked = [(b.speaker.text, b.turn, b.furniture, b.copy) for b in blocks if b.text == ASK]
    assert asked == [("Ana Ruiz", 0, False, False), *[("Ana Ruiz", 0, True, True)] * 2]
    assert [b.turn for b in blocks if b.kind == "header"] == [0] * 4 + [1] * 4 + [2] * 4


@pytest.mark.parametrize("step", [1, -1])
def test_without_dates_the_subjects_give_the_order(step):
    texts = [headers(name, day, None) + words for day, name, words in THREAD]
    assert said("\n\n".join(texts[::step])) == THREAD


def test_a_reply_between_quoted_lines_is_the_repliers():
    reply = f"On Monday, Ana Ruiz wrote:\n> {ASK}\n\n{ANSWER}\n\n> Is Cy coming?\nNo"
    assert said(headers("Bo Lind", 1) + reply) == [
        *(THREAD[0], (0, "Ana Ruiz", "Is Cy coming?")),
        *(THREAD[1], (1, "Bo Lind", "No")),
    ]


def test_a_reply_typed_into_an_unmarked_copy_is_the_repliers():
    copy = QUOTINGS["outlook"]("Ana Ruiz", 0, f"{ASK}\n\n{ANSWER}")
    text = f"{headers('Ana Ruiz', 0)}{ASK}\n\n{headers('Bo Lind', 1)}See below.\n\n{copy}"
    assert said(text) == [THREAD[0], (1, "Bo Lind", "See below."), THREAD[1]]


def test_a_mail_that_is_sent_again_with_a_change_is_no_copy():
    thread = [(0, "Ana Ruiz", ASK), (1, "Ana Ruiz", ASK.replace("Friday", "Monday"))]
    assert said(list(mails(thread, QUOTINGS["outlook"]))[-1]) == thread


def test_a_quotation_that_names_no_writer_is_not_the_senders():
    assert said(f"{headers('Bo Lind', 1)}> {ASK}\n\n{ANSWER}") == [(0, None, ASK), THREAD[1]]


def test_a_reply_without_headers_is_by_whoever_signed_it():
    text = f"{ANSWER}\n\nThanks,\nBo Lind\n\n{QUOTINGS['marks']('Ana Ruiz', 0, ASK)}"
    assert said(text) == THREAD[:2]


def test_a_thread_may_be_copied_from_a_browser():
    text = "\n\n".join(
        f"{name} <{name[:2]}@example.org>\nMon, Mar 2, 9:1{day} AM (2 days ago)\nto me\n\n{words}"
        for day, name, words in THREAD
    )
    assert said(text) == THREAD


@pytest.mark.parametrize(
    ("sender", "name"),
    [
        ('"Ruiz, Ana" <ana@example.org>', "Ruiz, Ana"),
        ("Ana Ruiz [mailto:ana@example.org]", "Ana Ruiz"),
        ("ana at example.org (Ana Ruiz)", "Ana Ruiz"),
        ("'Ana Ruiz' via Roofers <list@example.org>", "Ana Ruiz"),
        ("Roofers <list@example.org> On Behalf Of\n Ana Ruiz", "Ana Ruiz"),
        ("<ana@example.org>", "ana@example.org"),
    ],
)
def test_the_speaker_is_the_senders_name_alone(sender, name):
    assert said(f"From: {sender}\nSubject: Roof\n\n{ASK}") == [(0, name, ASK)]


@pytest.mark.parametrize(
    "head",
    [
        "From: Ana Ruiz\nTo: Bo\nTo: Cy\nSubject: Roof\n\n",
        "To: Bo\nTo: Cy\nFrom: Ana Ruiz\nSubject: Roof\n",
        "From: Ana Ruiz\n\nTo: Bo\n\nSubject: Roof\n\n",
        "**From:** Ana Ruiz\n**To:** Bo;\nCy\n**Subject:** Roof\n\n",
    ],
)
def test_headers_may_be_repeated_spaced_or_wrapped(head):
    assert said(f"{head}Note: {ASK}") == [(0, "Ana Ruiz", f"Note: {ASK}")]


def test_disclaimers_and_a_lists_footer_are_furniture_and_a_question_is_no_heading():
    foot = "\n\nThis email is confidential. If it is not for you, delete it.\n\n____\nRoofers mailing list\nhttps://example.org/listinfo/roofers"
    text = "\n\n".join(
        f"{headers(name, day)}{ASK}\n\n{words}{foot}" for day, name, words in THREAD[1:]
    )
    assert [(b.kind, b.text) for b in parse(text) if not b.furniture] == [
        ("paragraph", words) for words in (ASK, ANSWER, ASK, THANKS)
    ]


@pytest.mark.parametrize(
    "body",
    [
        "Good idea!\n\nhey it is cancelled",
        "Yes,\nit is fine.",
        "Here is the rota.\n\nOn duty,\nCy\nDi",
        "The team:\nCy\nAna\nDi is away until Monday.",
        "This message is to say that the confidential report is late.",
        "I would like to unsubscribe from the catalogue.",
    ],
)
def test_what_only_looks_like_a_greeting_or_a_signature_is_kept(body):
    kept = " ".join(words for _, _, words in said(headers("Ana Ruiz", 0) + body))
    assert kept.split() == body.split()


def test_the_end_of_a_quoted_line_that_was_wrapped_again_is_not_the_repliers():
    line = "We could have the roof done in slate, or in tin if that is much"
    text = f"{headers('Bo Lind', 1)}On Monday, Ana Ruiz wrote:\n> {line}\ncheaper.\n\n{ANSWER}"
    assert said(text) == [(0, "Ana Ruiz", f"{line} cheaper."), THREAD[1]]
