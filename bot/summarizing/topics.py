"""The topics of a long conversation: its own headings, or else stretches whose words differ."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from bot.documents.document import Document
from bot.documents.names import speakers_of
from bot.english.terms import terms
from bot.summarizing.entries import Entry
from bot.summarizing.statements import Statement
from bot.summarizing.subjects import noun_phrases

TOPIC = 1200  # words, about
MOST_TOPICS = 6
NAMED_BY = 2  # phrases


def topics(
    document: Document, body: list[Statement], chosen: list[Entry]
) -> list[tuple[str, list[Entry]]]:
    """The chosen entries in their order, under a line that names each topic."""
    chosen = sorted(chosen, key=lambda each: each.order)
    if len({each.statement.block.heading for each in chosen}) > 1:
        runs = groupby(chosen, lambda each: each.statement.block.heading)
        return [(f"{document.words(name).text}:" if name else "", list(run)) for name, run in runs]
    body = sorted(body, key=lambda each: (each.block.turn, each.index))
    counts = Counter(stem for each in body for stem in each.terms)
    found = []
    for start, stop in pairwise(_bounds(body, counts)):
        stretch = set(body[start:stop])
        if held := [each for each in chosen if each.statement in stretch]:
            found.append((_name(document, body[start:stop], counts), held))
    return found


def _bounds(body: Sequence[Statement], counts: Counter[str]) -> list[int]:
    """Near each even cut, the place across which the fewest rare terms run."""
    count = min(max(round(sum(len(each.words) for each in body) / TOPIC), 2), MOST_TOPICS)
    reach = max(len(body) // count // 3, 1)

    def cohesion(at: int) -> float:
        sides = (body[max(at - reach, 0) : at], body[at : at + reach])
        before, after = ({stem for each in side for stem in each.terms} for side in sides)
        return sum(counts[stem] ** -0.5 for stem in before & after) / (len(before | after) + 1)

    cuts = (len(body) * number // count for number in range(1, count))
    step = max(reach // 10, 1)
    return [
        0,
        *(min(range(max(at - reach, 0), at + reach, step), key=cohesion) for at in cuts),
        len(body),
    ]


def _name(document: Document, stretch: Sequence[Statement], counts: Counter[str]) -> str:
    """By the phrases that this stretch has often, and the others seldom."""
    own, named = (
        Counter(s for each in stretch for s in each.terms),
        set(terms(" ".join(speakers_of(document)))),
    )
    said = (document.sentences.join([each.index]) for each in stretch[:400] if each.quality)
    phrases = Counter(phrase.text for sentence in said for phrase in noun_phrases(sentence))

    def score(phrase: str) -> float:
        stems = terms(phrase)
        return (
            phrases[phrase]
            * len(stems)
            * min((own[stem] / (counts[stem] + 3) for stem in stems), default=0)
        )

    kept: list[str] = []
    for phrase in sorted(phrases, key=score, reverse=True):
        if len(kept) < NAMED_BY and len(phrase.split()) < 3 and named.isdisjoint(terms(phrase)):
            kept.append(phrase)
            named.update(terms(phrase))
    return f"On {', '.join(kept)}:" if kept else "Then:"
