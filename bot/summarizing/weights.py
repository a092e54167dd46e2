"""How much each sentence, and each of its terms, matters to the whole text."""

import math
from collections import Counter
from collections.abc import Hashable
from itertools import pairwise

from bot.documents.blocks import Block
from bot.documents.outline import role
from bot.documents.terms import AUXILIARIES, term, word_set
from bot.summarizing.statements import Statement, names_itself

# How many times more a sentence counts for each of these.
W = dict(
    summary=3.0,
    ending=1.6,
    opening=1.4,
    aside=0.1,
    early=2.0,
    reach=150.0,
    section=1.5,
    paragraph=1.15,
    itself=2.0,
    verdict=1.6,
    item=0.8,
    pointer=0.4,
    deep=0.85,
    title=2.0,
    heading=1.0,
    pair=0.5,
    power=0.7,
    fade=0.3,
    cost=0.8,
    prior=1.0,
    spread=0.8,
    chain=0.8,
    first=0.7,
    person=1.0,
    rare=0.0,
    open=1.0,
    flat=0.0,
)
# Verbs by which authors say what they did, and meetings what they settled.
VERDICTS = frozenset(
    map(term, word_set("propose present introduce show find conclude demonstrate agree decide aim"))
)
POINTERS = word_set(
    "figure fig figs table section appendix see equation eq theorem lemma click below above following"
)

Feature = Hashable  # a term, or two in a row


def features(statement: Statement) -> set[Feature]:
    return {*statement.terms, *pairwise(statement.terms)}


def standing(said: list[Statement]) -> dict[Statement, float]:
    """What the text's structure and its author's own signals say of each sentence."""
    roles: dict[Block | None, float] = {None: 1}
    found, before = {}, 0
    for each in said:
        heading = each.block.heading
        opens_section = heading not in roles
        if heading and opens_section:
            above = [h for h in [*heading.headings, heading] if h.kind == "heading"]
            named = [W.get(found_role, 1) for h in above if (found_role := role(h))]
            roles[heading] = (named[0] if named else 1) * W["deep"] ** max(len(above) - 1, 0)
        weight = roles[heading] * (1 + W["early"] / (1 + before / W["reach"]))
        weight *= W["section"] if opens_section else W["paragraph"] if each.opens else 1
        weight *= W["itself"] if names_itself(each.words, each.opens) else 1
        weight *= W["verdict"] if _gives_verdict(each.words) else 1
        weight *= W["item"] if each.block.kind == "item" else 1
        weight *= 1 if POINTERS.isdisjoint(each.words) else W["pointer"]
        found[each] = weight * each.quality
        before += len(each.words)
    return found


def importance(weights: dict[Statement, float], headings: list[Statement]) -> dict[Feature, float]:
    """How likely a summary is to hold each term and pair: by how often, and where, they stand."""
    counts: Counter[Feature] = Counter()
    seen: Counter[Feature] = Counter()
    for each, weight in weights.items():
        for feature in features(each):
            counts[feature] += weight
            seen[feature] += 1
    worth = {
        feature: count ** W["power"]
        * (W["pair"] if isinstance(feature, tuple) else 1)
        * math.log(2 + len(weights) / seen[feature]) ** W["rare"]
        for feature, count in counts.items()
        if seen[feature] > 1 or not isinstance(feature, tuple)
    }
    for kind in "title", "heading":
        for feature in {
            f for each in headings if each.block.kind == kind for f in features(each)
        } & worth.keys():
            worth[feature] *= W[kind]
    return worth


def _gives_verdict(words: list[str]) -> bool:
    said = [word for word in words if word not in AUXILIARIES]
    return any(a == "we" and term(b) in VERDICTS for a, b in pairwise(said))
