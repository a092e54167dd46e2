"""How much each sentence, and each of its terms, matters to the whole text."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import pairwise

from bot.documents.blocks import Block
from bot.documents.outline import Role, role
from bot.english.terms import AUXILIARIES, term, terms, word_set
from bot.summarizing.statements import Statement, names_itself

# How many times more a sentence counts for each of these.
ROLES: dict[Role | None, float] = {"summary": 3, "ending": 1.6, "opening": 1.4, "aside": 0.1}
SUBSECTION = 0.85
OPENS_SECTION, OPENS_PARAGRAPH = 1.5, 1.15
NAMES_ITSELF = 1.5  # "This report shows ..."
VERDICT = 1.6  # "We found ..."
ON_TOPIC = 1.25  # it has a term of its section's heading
POINTS_ELSEWHERE = 0.4  # "See figure 2"
EARLY, REACH = 2, 150  # the first words count so much more, and half as much after so many

# And each of its terms.
IN_TITLE, PAIR = 2, 0.5
REPEATS = 0.7  # the power of a term's count

# Verbs by which authors say what they did, and meetings what they settled.
VERDICTS = frozenset(
    terms("propose present introduce show find conclude demonstrate agree decide aim")
)
POINTERS = word_set(
    "figure fig figs table section appendix see equation eq theorem lemma click below above"
)

Feature = Hashable  # a term, or two in a row


def features(statement: Statement) -> set[Feature]:
    return {*statement.terms, *pairwise(statement.terms)}


def standing(said: list[Statement]) -> dict[Statement, float]:
    """What the text's structure and its author's own signals say of each sentence."""
    sections: dict[Block | None, float] = {None: 1}
    topics: dict[Block | None, set[str]] = {}
    found, before = {}, 0
    for each in said:
        heading = each.block.heading
        opens_section = heading not in sections
        if opens_section:
            above = [block for block in each.block.headings if block.kind == "heading"]
            topics[heading] = {stem for block in above for stem in terms(block.text)}
            named = next(filter(None, map(role, above)), None)
            sections[heading] = ROLES.get(named, 1) * SUBSECTION ** max(len(above) - 1, 0)
        weight = sections[heading] * (1 + EARLY / (1 + before / REACH))
        weight *= OPENS_SECTION if opens_section else OPENS_PARAGRAPH if each.opens else 1
        weight *= NAMES_ITSELF if names_itself(each.words) else 1
        weight *= VERDICT if _gives_verdict(each.words) else 1
        weight *= ON_TOPIC if topics.get(heading, set()).intersection(each.terms) else 1
        weight *= 1 if POINTERS.isdisjoint(each.words) else POINTS_ELSEWHERE
        found[each] = weight * each.quality
        before += len(each.words)
    return found


def importance(weights: dict[Statement, float], title: list[str]) -> dict[Feature, float]:
    """How likely a summary is to hold each term and pair: by how often, and where, they stand."""
    held: dict[Feature, list[float]] = defaultdict(list)
    for each, weight in weights.items():
        for feature in features(each):
            held[feature].append(weight)
    titled = {*title, *pairwise(title)}
    return {
        feature: sum(each) ** REPEATS
        * (PAIR if isinstance(feature, tuple) else 1)
        * (IN_TITLE if feature in titled else 1)
        for feature, each in held.items()
        if len(each) > 1 or not isinstance(feature, tuple)
    }


def _gives_verdict(words: list[str]) -> bool:
    said = [word for word in words if word not in AUXILIARIES] if "we" in words else []
    return any(a == "we" and term(b) in VERDICTS for a, b in pairwise(said))
