import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.documents.parsing import parse
from bot.reading.files import read_bytes

TALK = Path(__file__).parent.parent / "cases" / "talk"
CASES = [json.loads(line) for line in (TALK / "turns.jsonl").read_text("utf-8").splitlines()]
SAID = [
    ("Ana Ruiz", "Can we move it to Friday?"),
    ("bo_7", "fine by me"),
    ("Ana Ruiz", "Note: the hall shuts at 9:30"),
    ("bo_7", "1. I book it"),
    ("Cy", "Done"),
]
LAYOUTS = {
    "whatsapp android": "14/03/2026, 18:0{n} - {name}: {words}",
    "whatsapp android us": "3/14/26, 6:0{n}\u202fPM - {name}: {words}",
    "whatsapp android canada": "2026-03-14, 6:0{n} p.m. - {name}: {words}",
    "whatsapp android finland": "14.3.2026 klo 18.0{n} - {name}: {words}",
    "whatsapp android brazil": "14/03/2026 6:0{n} da tarde - {name}: {words}",
    "whatsapp android taiwan": "2026/3/14 下午6:0{n} - {name}: {words}",
    "whatsapp ios": "[14.03.26, 18:0{n}:17] {name}: {words}",
    "whatsapp ios unsaved": "\u200e[3/14/26, 6:0{n}:17 PM] ~\u202f{name}: {words}",
    "whatsapp web": "[6:0{n} pm, 14/03/2026] {name}: {words}",
    "slack": "{name}  9:0{n} AM\n{words}\n",
    "slack bracket": "{name} [9:0{n} AM]\n{words}",
    "slack one line": "{name} [9:0{n}] {words}",
    "slack browser": "{name}\n  9:0{n} AM\n{words}\n",
    "slack status": "{name}\n:palm_tree:  9:0{n} AM\n{words}\n",
    "slack status beside": "{name}:palm_tree:  9:0{n} AM\n{words}\n",
    "teams chat": "[3/14 9:0{n} AM] {name}\n    {words}\n",
    "teams chat yesterday": "[Yesterday 9:0{n}] {name}\n{words}",
    "teams browser": "{words:.9}... by {name}\n{name}\nMonday 9:0{n} AM\n\n{words}\n",
    "teams transcript": "{name}   0:0{n}\n{words}\n",
    "teams transcript from word": "{name} 0:0{n}\n{words}\n",
    "teams cues": "0:0:{n}.0 --> 0:0:{n}.9\n{name}\n{words}\n",
    "zoom chat": "09:00:1{n} From {name} to Everyone:\n\t{words}",
    "zoom chat dated": "2026-03-14 09:00:1{n} From {name} To Di(Direct Message):\n\t{words}\n",
    "zoom chat old": "09:00:1{n}\t From  {name} : {words}",
    "zoom recording": "00:00:1{n}\t{name}:\t{words}",
    "zoom captions": "[{name}] 09:00:1{n}\n{words}\n",
    "zoom cues": "{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name}: {words}\n",
    "discord": "{name} — Today at 7:2{n} PM\n{words}",
    "discord dated": "{name} — 03/14/2026 19:2{n}\n{words}",
    "discord browser": "{name}\n — \nYesterday at 7:2{n} PM\n{words}",
    "discord export": "[14-Mar-26 07:2{n} PM] {name}\n{words}\n\n",
    "telegram": "{name}, [14.03.2026 18:0{n}]\n{words}\n",
    "telegram mac": "{name}, [14 Mar 2026 at 18:0{n}:17]:\n{words}\n",
    "telegram export": "18:0{n}\n{name}\n{words}",
    "irssi": "20:1{n} <@{name}> {words}",
    "irssi padded": "20:1{n} < {name}> {words}",
    "znc": "[20:1{n}:05] <{name}> {words}",
    "terminal": "\x1b[32m20:1{n} <{name}> {words}\x1b[0m",
    "hexchat": "Mar 14 20:1{n}:05 <{name}>\t{words}",
    "pidgin": "(03:0{n}:40 PM) {name}: {words}",
    "irc": "<{name}> {words}",
    "irc in markdown": "**\\<{name}>** {words}  ",
    "interview": "{name} (00:1{n}):\n{words}\n",
    "plain": "{name}: {words}",
    "bold": "**{name}:** {words}\n",
    "tabbed": "{name}:\t{words}",
    "name above": "{name}:\n{words}\n",
    "bracketed": "* [{name}] {words}",
    "bullets": "* {name}: {words}",
}


def turns(text):
    """Each turn's speaker and its lines, in the order of time."""
    found = {}
    for block in parse(text):
        if block.speaker and not block.furniture:
            found.setdefault(block.turn, [block.speaker.text]).append(block.text)
    return [tuple(found[turn]) for turn in sorted(found)]


def written(layout, said):
    rows = (layout.format(n=n, name=name, words=words) for n, (name, words) in enumerate(said, 1))
    return "\n".join(rows)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_every_turn_has_its_speaker_and_its_words(case):
    found = turns((TALK / case["file"]).read_text("utf-8"))
    assert [[name, " ".join(said)] for name, *said in found] == case["turns"]


@pytest.mark.parametrize("end", ["\n", "\r\n", " \n"])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_each_programs_layout_gives_the_same_turns(layout, end):
    assert turns(written(layout, SAID).replace("\n", end)) == SAID


@pytest.mark.parametrize(
    "name",
    [
        *("kwame 🚣", "+44 7700 900123", "Zoë (she/her)", "R2D2", "李明", "Ruiz, Ana", "x[away]"),
        "Dr. Maria de la Cruz y Ortega",
    ],
)
@pytest.mark.parametrize("layout", ["whatsapp ios", "slack", "zoom chat", "zoom cues", "plain"])
def test_a_name_may_be_almost_anything(layout, name):
    said = [(name if who == "bo_7" else who, words) for who, words in SAID]
    assert turns(written(LAYOUTS[layout], said)) == said


def test_a_message_keeps_all_its_lines_and_only_its_first_has_the_label():
    text = "3/4/26, 8:11 PM - Al: Plan\n10:30 Coffee: in the hall\n\n- bring cups\nFriday\n3/4/26, 8:12 PM - Bo: ok"
    blocks = parse(text)
    assert [(b.kind, b.speaker.text, b.turn, bool(b.label), b.furniture) for b in blocks] == [
        ("turn", "Al", 0, True, False),
        ("paragraph", "Al", 0, False, False),
        ("item", "Al", 0, False, False),
        ("paragraph", "Al", 0, False, False),
        ("turn", "Bo", 1, True, False),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '3/4/26, 8:10 PM - Al changed the subject to "Trip: May"\n3/4/26, 8:11 PM - Al: at six <This message was edited>\n3/4/26, 8:12 PM - Bo: <Media omitted>\n3/4/26, 8:13 PM - Bo: This message was deleted\n3/4/26, 8:14 PM - Bo: Image quality is poor',
            [("Al", "at six"), ("Bo", "Image quality is poor")],
        ),
        (
            "Al\n  9:04 AM\nWhen do we ship? (edited)\n:eyes:\n2\n3 replies\nLast reply 2 days agoView thread\n9:05\nOr not?\nMonday, March 16th\n\nBo\n  9:06 AM\nFriday\nCy\n  9:07 AM\njoined #ship.\nAl\n  9:08 AM\n👍",
            [("Al", "When do we ship?", "Or not?"), ("Bo", "Friday"), ("Al", "👍")],
        ),
        (
            "2026-03-14 20:11:05\t-->\tal (a@b) has joined #x\n2026-03-14 20:11:09\t@al\twho has the key?\n2026-03-14 20:12:00\tbo\tal: I do\n2026-03-14 20:12:30\t *\tbo looks for it",
            [("al", "who has the key?"), ("bo", "al: I do"), ("bo", "looks for it")],
        ),
        (
            "--- Log opened Sat Mar 14 20:11:05 2026\n20:11 -!- al has joined #x\n20:12 <al> we can move\n           Tuesday: if Bo agrees\n--- Day changed Sun Mar 15 2026\n00:01 <bo> no",
            [("al", "we can move Tuesday: if Bo agrees"), ("bo", "no")],
        ),
        (
            '09:00:11 From Al to Everyone:\n\tIs it at six?\n09:00:12 From Bo to Everyone:\n\tReacted to "Is it at six?" with 👍\n09:00:13 From Cy to Everyone:\n\tReplying to "Is it at six?"\n\t\n\tseven',
            [("Al", "Is it at six?"), ("Cy", "seven")],
        ),
    ],
)
def test_what_the_program_added_is_furniture(text, expected):
    assert turns(text) == expected
    assert all(block.speaker or block.furniture for block in parse(text))


def test_scribed_turns_stand_among_headings_and_lists():
    text = """# Weekly call

* Date: 8 May
* Room: 12

## Budget
URL: https://example.org/1

* AB: Can we afford the roof?
* CD: Not this year.
  * The quote was £9,000.
* AB: Then I will ask again.
* The treasurer left at this point.

ACTION: AB to ask again.

## Fete

* CD: We need a tent.
* AB: I have one.
* EF: It leaks.
* CD: Then we hire one.
"""
    assert turns(text)[:3] == [
        ("AB", "Can we afford the roof?"),
        ("CD", "Not this year.", "The quote was £9,000."),
        ("AB", "Then I will ask again."),
    ]
    assert [name for name, *_ in turns(text)[3:]] == ["CD", "AB", "EF", "CD"]
    assert [block.heading.text for block in parse(text) if block.turn == 6] == ["Fete"]


def test_dots_go_on_with_the_scribed_speaker_past_a_typed_remark():
    text = "Topic: Dates\nana: I propose May\n... or June\n<bo> +1\n... but not July\ncy: why not?\nana: we are away\nRESOLUTION: May"
    assert turns(text) == [
        ("ana", "I propose May", "or June", "but not July"),
        ("bo", "+1"),
        ("cy", "why not?"),
        ("ana", "we are away"),
    ]


def test_a_lower_case_name_in_a_file_of_subtitles_has_its_own_words():
    said = [("Mara Quill", "The budget is late."), ("dev_k", "I will send it on Friday.")]
    text = read_bytes(f"WEBVTT\n\n{written(LAYOUTS['zoom cues'], said)}".encode(), "a.vtt")
    assert turns(text) == said


@pytest.mark.parametrize(
    "text",
    [
        "Rent: $900\nDeposit: $1,800\nPets: no\nNote: Pay by the 1st!",
        "Name: Jo Lee\nReason: I am moving house.\nDate: 3 May\nComments: Can I keep my desk?",
        "Q: Can I pay later?\nA: Yes, we allow it.\nQ: How?\nA: Ask us.",
        "Pros: I love the screen!\nCons: My battery died.\nPros: It is light.\nCons: I miss the jack.",
        "Premium: what you pay each month.\nExcess: what you pay of a claim.\nTerm: how long we cover you.",
        "Prep: 10 minutes\nCook: 1 hour\nServes: 4\nTip: I use cold butter!",
        "[10:00:01] web: started\n[10:00:02] db: OK\n[10:00:03] web: GET /a?b=1\n[10:00:04] db: ready",
        "2026-03-14 10:00:01,120 - INFO: started\n2026-03-14 10:00:02,007 - ERROR: failed!\n2026-03-14 10:00:03,000 - INFO: stopped",
        "03/14/2026 10:00:01 sshd: session opened\n03/14/2026 10:00:07 cron: job ran\n03/14/2026 10:01:02 sshd: session closed",
        "Mar 14 10:00:01 host sshd[12]: Accepted key\nMar 14 10:00:02 host sshd[12]: Session opened",
        "09:00 Registration: coffee in the hall\n09:30 Keynote: Why do bees dance?\n11:00 Workshop: hives",
        "Breakfast  8:00 AM\nIn the hall\nKeynote  9:30 AM\nRoom 2",
        "Blue Train 10:43\nMoment's Notice 9:10\nLocomotion 7:14",
        "Monday: gym\nTuesday: Can I swim?\nWednesday: my day off",
        "<p> Is it me?\n<p> It is!\n<br> I think so.",
        "From: Oslo\nTo: Bergen\nDate: 3 May\n\nEnjoy your trip!",
        "In 1851, Melville wrote:\n\n> Call me Ishmael.",
    ],
)
def test_an_ordinary_text_has_no_speakers(text):
    assert [(block.speaker, block.turn) for block in parse(text) if block.turn >= 0] == []


WORDS = st.lists(st.sampled_from(["we", "Friday", "£5,", "ok.", "9:30", "😀", "(a)"]), max_size=9)


@given(
    st.sampled_from(sorted(LAYOUTS.values())),
    st.lists(st.tuples(st.sampled_from(["Ana Ruiz", "bo_7"]), WORDS), max_size=4),
)
def test_any_words_stay_with_who_said_them(layout, more):
    said = [
        *SAID,
        *((name, " ".join([f"Say{n}", *words, "now?"])) for n, (name, words) in enumerate(more)),
    ]
    assert turns(written(layout, said)) == said


PARTS = [
    *(part for layout in LAYOUTS.values() for part in written(layout, SAID[:2]).splitlines(True)),
    *("From: Al <a@b.example>\n", "Sent: 3/4/2026 25:61 +9999\n", "Subject: Re: x\n", "To:\n"),
    *("On 2 Mar 2026 at 08:14, Bo wrote:\n", "-----Original Message-----\n", "Al <a@b.example>\n"),
    *("\n", "\n\n", "> ", "... ", "* ", "# ", "```\n", "--\n", "Best,\n", "(edited)"),
    *("|", "\f", ":"),
]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=30).map("".join))
def test_speakers_and_words_point_into_any_text(text):
    blocks = parse(text)
    for block in blocks:
        for line in filter(None, [*block.lines, block.speaker]):
            assert text[line.start : line.end] == line.text
        assert block.speaker is None or (block.speaker.text and block.turn >= 0)
        assert block.kind != "turn" or block.label == block.speaker
        assert block.furniture or not block.copy
    lines = sorted(line for block in blocks for line in block.lines)
    assert all(one.end <= other.start for one, other in pairwise(lines))


def test_a_figure_or_a_day_within_a_message_is_no_reaction_or_divider():
    text = "Al  9:04 AM\nThe code is\n4471\nMonday\nor later\n\nBo  9:06 AM\nok"
    assert turns(text) == [("Al", "The code is", "4471", "Monday", "or later"), ("Bo", "ok")]


def test_an_article_that_shows_a_chat_is_not_its_last_speakers():
    prose = "The hall was booked for the whole of that week. " * 30
    assert turns(f"{prose}\n\n{written(LAYOUTS['whatsapp ios'], SAID)}\n\n{prose}") == SAID


def test_a_transcripts_notices_are_furniture_and_a_message_like_one_is_not():
    said = [*SAID, ("bo_7", "changed the date to Friday")]
    body = written(LAYOUTS["teams transcript"], said)
    text = f"Ana Ruiz started transcription\n\n{body}\nAna Ruiz stopped transcription"
    assert [block.text for block in parse(text) if not block.furniture] == [w for _, w in said]
