"""The ways to shorten a sentence that leave it true. Only whole parts between marks can go.

A part can go if its opening shows that it only adds to the rest, and it holds nothing that limits
the rest or says whose claim that is. Whatever is in doubt stays.
"""

import re
from itertools import combinations
from typing import NamedTuple

from bot.documents.excerpt import Excerpt, Span, Splice
from bot.english.sentences import ends_sentence
from bot.english.terms import (
    AUXILIARIES,
    PREPOSITIONS,
    STOPWORDS,
    bare,
    is_negation,
    word_set,
    words_of,
)

CONDITIONS = word_set(
    "if unless except excepting excluding provided providing assuming only until when whenever "
    "whether once but however although though yet whereas otherwise instead rather subject "
    "depending pending barring save apart aside besides regardless notwithstanding least less "
    "long before optional optionally unable false falsely wrongly mistakenly possibly perhaps "
    "probably maybe either case extent limited up approximately"
)
ATTRIBUTIONS = word_set(
    "say says said saying according tell tells told claim claims claimed claiming allege alleges "
    "alleged allegedly report reports reported reportedly believe believes believed argue argues "
    "argued write writes wrote think thinks thought suggest suggests suggested insist insists "
    "insisted warn warns warned add adds added announced stated states explained explains "
    "estimate estimates estimated predicts predicted testified recalled opinion view citing"
)
# Openings of a part that adds to what came before.
ADDITIONS = word_set("which who whose including especially particularly notably such e.g i.e")
AFTERTHOUGHTS = word_set("so because with")
SUBORDINATE = PREPOSITIONS | word_set(
    "if when while although though because unless once whereas given"
)
# These only link a sentence to the one before, and it says the same without them.
LINKS = (
    *("Also, ", "Additionally, ", "In addition, ", "Moreover, ", "Furthermore, ", "Further, "),
    *("Meanwhile, ", "Finally, ", "Lastly, ", "Indeed, ", "In fact, ", "Well, ", "So, ", "And "),
)
MONTHS = word_set("jan feb mar apr may jun jul aug sep oct nov dec")
DATELINE = re.compile(r"(?:[A-Z][\w.,]* ){0,4}\([A-Z]{2}[\w. ]{0,20}\) ?(?:--|—|–)? ?(?=[A-Z\"“])")
MARK = re.compile(r"[()\[\]\"“”]|[,;] |,(?=[\"”] )| (?:--?|–|—) |—")
SHORTEST = 6  # words that a cut keeps
MOST_ASIDES = 3


class _Part(NamedTuple):
    mark: Span  # the punctuation before it
    span: Span
    words: list[str]
    joint: str  # the first character of that punctuation


def cuts(sentence: Excerpt) -> list[Excerpt]:
    """The fullest comes first. All start alike."""
    sentence = _without_brackets(_opened(sentence))
    text, parts = sentence.text, _parts(sentence.text)
    asides = [i for i in range(1, len(parts) - 1) if _is_aside(parts, i, text)][:MOST_ASIDES]
    stops = [i for i in range(1, len(parts)) if _may_stop(parts, i, text)]
    found = []
    for stop in len(parts), *stops:
        among = [i for i in asides if i < stop - 1]
        for size in range(len(among) + 1):
            for gone in combinations(among, size):
                kept = [i for i in range(stop) if i not in gone]
                enough = sum(len(parts[i].words) for i in kept) >= SHORTEST
                if len(kept) == len(parts) or (enough and not any(i + 1 in gone for i in gone)):
                    found.append(sentence.select(_spliced(parts, kept)))
    return found


def is_guarded(words: list[str]) -> bool:
    """Whether these words negate, limit or attribute."""
    return any(is_negation(w) or w in CONDITIONS or w in ATTRIBUTIONS for w in words)


def unlinked(sentence: str) -> int:
    """Where a sentence starts once its dateline or its link to the one before is left out."""
    if dateline := DATELINE.match(sentence):
        return dateline.end()
    return next((len(link) for link in LINKS if sentence.startswith(link)), 0)


def _opened(sentence: Excerpt) -> Excerpt:
    if not (start := unlinked(sentence.text)) or not words_of(sentence.text[start:]):
        return sentence
    first = sentence.text[start:].split()[0]
    if not (first.isascii() and first.rstrip(",").replace("'", "").isalpha() and first.islower()):
        return sentence[start, len(sentence.text)]  # a name such as iPhone keeps its spelling
    return sentence.select([first[0].upper(), (start + 1, len(sentence.text))])


def _without_brackets(sentence: Excerpt) -> Excerpt:
    """Leave out citations and remarks. Figures, abbreviations and limits stay."""
    text, kept, at, opened = sentence.text, [], 0, []
    for mark in MARK.finditer(text):
        if mark[0] == "(":
            opened.append(mark.start())
        elif mark[0] == ")" and opened and (start := opened.pop()) and not opened:
            words = words_of(text[start : mark.end()])
            numbers = [word.rstrip("abc") for word in words if word[0].isdigit()]
            cites = len(words) > 1 and any(len(n) == 4 and n[:2] in ("19", "20") for n in numbers)
            cites &= MONTHS.isdisjoint(word[:3] for word in words)
            remark = words[:1] == ["see"] or (len(words) > 2 and not numbers)
            # Within a condition, a remark says what meets it.
            remark &= {"if", "unless"}.isdisjoint(words_of(text[:start]))
            if text[start - 1] == " " and (cites or remark) and not is_guarded(words):
                kept.append((at, start - 1))
                at = mark.end()
    return sentence.select([*kept, (at, len(text))]) if kept else sentence


def _parts(text: str) -> list[_Part]:
    """Split at commas, semicolons and dashes, but never within brackets or a quotation."""
    marks: list[Span] = [(0, 0)]
    depth, quoted = 0, False
    for mark in MARK.finditer(text):
        if mark[0] in '"“”':
            quoted = mark[0] == "“" or (mark[0] == '"' and not quoted)
        elif mark[0] in "([)]":
            depth = max(depth + (1 if mark[0] in "([" else -1), 0)
        elif not depth and not quoted and mark[0] != ",":
            around = text[mark.start() - 1 : mark.start()] + text[mark.end() : mark.end() + 1]
            if not around.isdigit():  # "May 5, 2020" and "3 - 5" are each one thing
                marks.append(mark.span())
    ends = [start for start, _ in marks[1:]] + [len(text)]
    return [
        _Part(
            mark,
            (mark[1], end),
            words_of(text[mark[1] : end]) or [""],
            text[slice(*mark)].strip()[:1],
        )
        for mark, end in zip(marks, ends, strict=True)
    ]


def _is_aside(parts: list[_Part], at: int, text: str) -> bool:
    """Whether a part stands between two like marks, and the sentence goes on after it."""
    before, part, after = parts[at - 1 : at + 2]
    if part.joint != after.joint or part.joint == ";" or is_guarded(part.words):
        return False
    if part.joint != ",":
        return True
    # What follows must be the verb, or this might be one of a list or the main clause.
    resumes = _is_verb(after.words[0]) and text[after.span[0]].islower()
    if not resumes or before.words[0] in SUBORDINATE or text[slice(*after.span)].isdigit():
        return False
    named = text[slice(*before.span)].split()[-1][0].isupper()
    is_age = len(part.words) == 1 and part.words[0].isdigit() and len(part.words[0]) < 3
    describes = named and (is_age or part.words[0] in ("a", "an"))
    return describes or part.words[0] in ("which", "who", "whose")


def _may_stop(parts: list[_Part], at: int, text: str) -> bool:
    """Whether a sentence is whole before this part, and all the rest only adds to it."""
    head, tail = parts[:at], parts[at:]
    if not ends_sentence(text, ".") or text[head[-1].span[1] - 1] in ".:?!":
        return False
    clauses = [part for part in head if part.words[0] not in SUBORDINATE | ADDITIONS]
    if not any(_is_verb(word) for part in clauses for word in part.words[1:]):
        return False
    # "and on 1 May," opens a clause that is still to come.
    opening = [word for word in head[-1].words[:2] if word not in ("and", "but", "or")][:1]
    if any(is_guarded(part.words) for part in tail) or not SUBORDINATE.isdisjoint(opening):
        return False
    lists = tail[0].words[0] in ("including", "such") and not any(
        _is_verb(p.words[0]) for p in tail
    )
    return lists or all(_adds(parts, i, text) for i in range(at, len(parts)))


def _adds(parts: list[_Part], at: int, text: str) -> bool:
    before, part = parts[at - 1], parts[at]
    first = part.words[0]
    if first in ADDITIONS or first in AFTERTHOUGHTS:
        return part.words[:2] != ["such", "that"]
    # The parts of a list, or of a condition, count only together.
    if any(is_negation(w) or w in CONDITIONS for p in parts[:at] for w in p.words) or ":" in text:
        return False
    alone = at == len(parts) - 1 and all(each.joint != part.joint for each in parts[1:at])
    if first == "or" or first in SUBORDINATE:
        return False
    if part.joint != ",":
        return alone and len(part.words) > 2
    if first == "and":
        return alone and min(len(before.words), len(part.words)) >= SHORTEST - 1
    if at < len(parts) - 1 or not AUXILIARIES.isdisjoint(part.words):
        return False
    is_participle = first.endswith("ing") and text[part.span[0]].islower()
    return is_participle or (first in ("a", "an") and not any(map(_is_verb, part.words)))


def _is_verb(word: str) -> bool:
    """As far as its form shows."""
    if word in AUXILIARIES or word in ("said", "says", "told") or word.endswith("n't"):
        return True
    contracted = bare(word) != word and bare(word) in STOPWORDS
    return contracted or (len(word) > 4 and word.endswith("ed"))


def _spliced(parts: list[_Part], kept: list[int]) -> list[Splice]:
    pieces: list[Splice] = [parts[0].span]
    for i in kept[1:]:
        pieces += [parts[i].mark if i - 1 in kept else " ", parts[i].span]
    return pieces if kept[-1] == len(parts) - 1 else [*pieces, "."]
