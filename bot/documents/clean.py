"""Turn everyday text into the plain prose that the model was trained on, keeping its offsets.

A summary and a question want different things: table rows and headers help answers, and spoil
summaries.
"""

import re
from itertools import pairwise

import numpy as np

from bot.documents import mail, tables
from bot.documents.excerpt import Excerpt, Part
from bot.documents.markup import CODE, SPEAKER, drop, plain_lines, without_markup

BULLET = re.compile(
    r"(?m)^[ \t]*+(?:[-*+•◦▪‣·–\uf0b7]|\(?\d{1,2}[.)]|\(?[a-z]\))[ \t]+(?:\[[ xX]\] )?"
)
OPENER = re.compile(rf"{BULLET.pattern}|\d+(?:\.\d+)+ [A-Z]|{SPEAKER}|\|")
LINE = re.compile(r"(?m)^.*")
TURN = re.compile(rf"(?m)^{SPEAKER}")
FAQ = re.compile(r"(?m)^Q: .*\n+A: ")  # not two speakers
UNFINISHED = re.compile(r"(?m)(?<=[\w)%])[ \t]*+$")
SHOUTING = re.compile(r"\b[A-Z][A-Z'’]++(?:[^\w\n]{1,3}[A-Z\d][A-Z\d'’]*+\b){4,}")
SPACES = re.compile(r"(?m)^[^\S\n]+|([^\S\n]{2,})")
SENTENCE_START = re.compile(r"(?:^|[.!?] )([a-z])|\b(i)\b")


def for_summary(text: Excerpt) -> Excerpt:
    text = without_markup(mail.body(plain_lines(text).sub(CODE, drop)))
    return _punctuated(_prose(tables.without_tables(text)))


def for_questions(text: Excerpt) -> Excerpt:
    """Leaves bullets and unfinished lines as they are, since lists are found by them."""
    text = mail.in_full(plain_lines(text)).sub(CODE, lambda code: ["\n", code.span(1), "\n"])
    return _prose(tables.as_sentences(without_markup(text)))


def is_dialogue(text: str) -> bool:
    """Whether most lines are turns of speakers, some of whom speak again."""
    turns = TURN.findall(text)
    lines = sum(1 for line in text.split("\n") if line.strip())
    return len(turns) > max(1, 0.7 * lines) and (len(set(turns)) < len(turns) or lines < 4)


def _prose(text: Excerpt) -> Excerpt:
    text = _unwrapped(text).sub(SPACES, lambda spaces: " " if spaces[1] else "")
    return Excerpt(SHOUTING.sub(_lowered, text.text), text.origin)


def _lowered(shout: re.Match) -> str:
    if sum(map(str.isalpha, shout[0])) < 16:  # figures and codes, not words
        return shout[0]
    lower = re.sub("[A-Z]+", lambda letters: letters[0].lower(), shout[0])
    return SENTENCE_START.sub(lambda start: start[0].upper(), lower)


def _punctuated(text: Excerpt) -> Excerpt:
    """Make each bullet and heading a sentence, or the model runs it into the next."""
    text = text.sub(BULLET, drop).sub(FAQ, drop)
    return text if is_dialogue(text.text) else text.sub(UNFINISHED, lambda _: ".")


def _unwrapped(text: Excerpt) -> Excerpt:
    """Join the lines that a page's width broke, and the words broken with them."""
    lines = list(LINE.finditer(text.text))
    widths = [len(line[0].rstrip()) for line in lines]
    # A line is full if the next word would hardly have fitted where its neighbours end.
    padded = np.pad(widths, 3)
    nearby = np.lib.stride_tricks.sliding_window_view(padded, 7).max(axis=1).tolist()
    words: set[str] = set()
    parts: list[Part] = []
    at = 0
    for (line, after), width, widest in zip(pairwise(lines), widths, nearby, strict=False):
        ending, opening = line[0].rstrip(), after[0].lstrip()
        if not (ending and opening) or OPENER.match(opening):
            continue
        full = 40 <= widest <= 140 and width + len(opening.split(None, 1)[0]) > 0.88 * widest
        runs_on = opening[0].islower() and width > 25
        if ending[-1] in '.!?:"”' or not (full or runs_on):
            continue
        end, joint = line.start() + width, " "
        if broken := re.search(r"([^\W\d]+)-$", ending[-40:]):
            words = words or set(re.findall(r"[^\W\d]+", text.text.lower().replace("-\n", "")))
            rest = re.match(r"[a-z]*", opening)[0]  # type: ignore[index]
            # Keep the hyphen where both halves are words of this text in their own right.
            end, joint = end - bool(rest and not {broken[1].lower(), rest} <= words), ""
        parts += [(at, end), joint]
        at = after.end() - len(opening)
    return text.select([*parts, (at, len(text.text))]) if parts else text
