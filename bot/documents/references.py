"""Which raised or bracketed numbers only point to a note, and how the others are written.

"26⁴" and "box [7]" mean nothing without theirs, so a number that may be either is kept.
"""

import re
from collections import Counter
from functools import cached_property

from bot.documents.blocks import Block
from bot.documents.excerpt import Splice
from bot.documents.outline import role
from bot.english.terms import STOPWORDS

SUPERSCRIPTS = str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
SIGNS = re.compile(r"[*∗†‡§¶,\s]+|\[.*\]|~~.*")  # which are never part of a value
NUMBERS = re.compile(r"\d{1,3}(?:[,\s–-]+\d{1,3})*[*∗†‡,]*|[a-z](?:,\s?[a-z])*")
PUNCTUATION = tuple('.,;:!?"”’')
NO_BASE = re.compile(r"(?:\d,\d{3}(?:\.\d+)?|\b(?:19|20)\d\d|%)$")  # such figures have no powers
DECIMAL = re.compile(r"\d\.\d+$|\d{3}$")  # nor have these a letter for one
LAST_WORDS = re.compile(r"(?P<count>\d\W*)?(?P<word>[^\W\d_]+)$")
SENTENCE_END = re.compile(r"[a-z]{4}[.!?][\"”]? $")
CONTEXT = 30  # characters


class References:
    def __init__(self, text: str, blocks: list[Block]) -> None:
        self._text, self._blocks = text, blocks

    def is_mark(self, found: re.Match) -> bool:
        """Of a match whose group is `raised` or `cited`."""
        before = found.string[max(found.start() - CONTEXT, found.pos) : found.start()]
        if found.lastgroup == "raised":
            return self._is_raised_mark(found["raised"].strip(), before)
        after = found.string[found.end() : min(found.end() + 2, found.endpos)]
        return self._is_citation(found["cited"], before, after)

    def _is_raised_mark(self, mark: str, before: str) -> bool:
        if SIGNS.fullmatch(mark):
            return True
        if not NUMBERS.fullmatch(mark):
            return False
        if before.endswith(PUNCTUATION) or self._is_footnote(mark):
            return True
        if NO_BASE.search(before) or (mark in "abcdef" and DECIMAL.search(before)):
            return True
        if not (last := LAST_WORDS.search(before)):
            return False
        # After a word it is a power only as in "m²", "sin²" and "40 metres²".
        word = last["word"]
        is_power = mark in ("2", "3") and (last["count"] or len(word) == 3)
        return not is_power and (len(word) > 2 or word in STOPWORDS - {"in", "a", "i"})

    def _is_footnote(self, mark: str) -> bool:
        """If the text has such notes, and nothing else that could point to them."""
        return self._raised[mark] == 1 and self._footnotes.issuperset(mark.split(","))

    def _is_citation(self, number: str, before: str, after: str) -> bool:
        if not number.isdecimal() or (len(number) == 4 and number[0] == "0"):
            return True  # a wiki's own links, or the number of a patent's paragraph
        if len(number) == 4:  # a year
            return False
        chain = re.sub(r"(?:\[\d+\][,–-]? ?)+$", "", before)
        if chain.endswith(PUNCTUATION) or (SENTENCE_END.search(chain) and not after.islower()):
            return True
        # "As shown in [7]" needs its number all the same.
        words = chain.split()
        is_object = not words or words[-1].lower() in STOPWORDS
        ends_clause = chain.endswith(" ") and after[:1] in ("", "[", ")", *PUNCTUATION)
        return self._has_references and ends_clause and not is_object

    @cached_property
    def _raised(self) -> Counter[str]:
        return Counter(re.findall(r"<sup>([^<]*+)</sup>", self._text))

    @cached_property
    def _footnotes(self) -> set[str]:
        return set(re.findall(r"\[\^(\w+)\]:", self._text))

    @cached_property
    def _has_references(self) -> bool:
        return any(block.is_heading and role(block) == "references" for block in self._blocks)


def raised(found: re.Match) -> list[Splice]:
    """Raised text, in characters that do not run into the number before it."""
    text = found["raised"]
    if (written := text.translate(SUPERSCRIPTS)) != text and not any(map(_is_level, written)):
        return [written]
    is_formula = re.fullmatch(r"[^\W\d_]|[\w.,/+−=*() -]*[\d+−=][\w.,/+−=*() -]*", text)
    if not is_formula:  # an ordinal's ending, a sign or words
        return [found.span("raised")]
    return ["^", found.span("raised")] if len(text) == 1 else ["^(", found.span("raised"), ")"]


def _is_level(character: str) -> bool:
    return ord(character) not in SUPERSCRIPTS.values()
