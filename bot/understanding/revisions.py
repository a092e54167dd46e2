"""Which later sentences change what a sentence says, as "Make that 6pm." does."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bot.documents.document import Document
from bot.documents.terms import PROSE, sentence_terms, sentence_words, unlabelled
from bot.english.figures import figures
from bot.english.terms import THIRD_PERSON
from bot.understanding.acts import act_of

NEAR, NEAR_IN_TALK = 2, 4  # sentences within which a change need not name its subject again
CANDIDATES = 5  # that the model reads, for each sentence
LIKELY, LIKELY_IN_TALK = 0.75, 0.5  # that a sentence is a change
MOST = 3


class _Candidate(NamedTuple):
    closeness: float
    sentence: int
    differs: bool  # whether it has another figure of the same kind


def revisions(document: Document, index: int) -> list[int]:
    """In the order of time. Each changes the one before it."""
    known, found = document.keep(_known), [index]
    while len(found) <= MOST:
        if found[-1] not in known:
            known[found[-1]] = _revision(document, found[-1])
        if (later := known[found[-1]]) is None:
            break
        found.append(later)
    return found[1:]


def _known(document: Document) -> dict[int, int | None]:
    return {}


def _revision(document: Document, index: int) -> int | None:
    """One that the model takes for a change, or for a decision on what was only put forward."""
    least = LIKELY_IN_TALK if document.owners[index].speaker else LIKELY
    for each in sorted(_candidates(document, index), reverse=True)[:CANDIDATES]:
        act = act_of(document, each.sentence)
        settles = (
            each.differs and act.name == "decision" and act_of(document, index).name != "decision"
        )
        if act.changes > least or settles or _takes_over(document, index, each.sentence):
            return each.sentence
    return None


def _takes_over(document: Document, index: int, later: int) -> bool:
    """Whether another person takes on the same task, after the first has spoken again."""
    first, other = document.owners[index].speaker, document.owners[later].speaker
    if not (first and other) or first.text == other.text:
        return False
    is_same = not _subject(document, index).isdisjoint(sentence_terms(document)[later])
    if not is_same or not act_of(document, index).name == act_of(document, later).name == "task":
        return False
    between = (document.owners[i] for i in range(max(index + 1, later - NEAR_IN_TALK), later))
    return any(
        b.speaker and b.speaker.text == first.text and b.turn != document.owners[index].turn
        for b in between
    )


def _candidates(document: Document, index: int) -> Iterator[_Candidate]:
    """Later sentences that may be about the same thing."""
    terms, order = sentence_terms(document), in_time(document)
    subject, own = _subject(document, index), figures(unlabelled(document, index))
    in_talk = bool(document.owners[index].speaker)
    near = NEAR_IN_TALK if in_talk else NEAR
    if in_talk and own and act_of(document, index).name == "proposal":
        near *= 2  # it is talked over before it is settled
    later = order[order.index(index) + 1 :] if index in order else []
    for distance, i in enumerate(later if own or in_talk else later[:1]):
        shared = len(subject.intersection(terms[i]))
        is_near = distance < near and (in_talk or document.owners[i] is document.owners[index])
        if not is_near and shared < (1 if in_talk or len(order) < 50 else 3):
            continue
        theirs = figures(unlabelled(document, i))
        differs = not {kind for kind, _ in theirs - own}.isdisjoint(
            kind for kind, _ in own - theirs
        )
        points_back = not distance and not THIRD_PERSON.isdisjoint(sentence_words(document)[i][:3])
        if differs or points_back or (in_talk and shared and not (own and theirs)):
            yield _Candidate(shared + differs + 1 / (1 + distance), i, differs)


def _subject(document: Document, index: int) -> set[str]:
    """Its terms, less its figures and what much of the text has."""
    counts, most = document.keep(_counts), max(len(document.sentences) / 8, 4)
    return {s for s in sentence_terms(document)[index] if counts[s] <= most and not figures(s)}


def _counts(document: Document) -> Counter[str]:
    return Counter(stem for terms in sentence_terms(document) for stem in set(terms))


def in_time(document: Document) -> list[int]:
    """The sentences of the text's own matter, with the oldest turn or mail first."""
    return document.keep(_in_time)


def _in_time(document: Document) -> list[int]:
    owners = document.owners
    said = (i for i, b in enumerate(owners) if not b.furniture and b.kind in PROSE)
    return sorted(said, key=lambda i: owners[i].turn)
