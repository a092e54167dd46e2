"""How much each sentence, and each of its terms, matters to the whole text."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import pairwise

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.outline import Role, role
from bot.documents.terms import unlabelled
from bot.english.cues import CROSS_REFERENCES, VERDICTS
from bot.english.figures import figures
from bot.english.terms import AUXILIARIES, term, terms
from bot.summarizing.statements import Statement, names_itself
from bot.understanding.acts import act_of

# How many times more a sentence counts for each of these.
ROLES: dict[Role | None, float] = {"summary": 3, "ending": 1.6, "opening": 1.4, "aside": 0.1}
SUBSECTION = 0.85
OPENS_SECTION, OPENS_PARAGRAPH = 1.5, 1.15
NAMES_ITSELF = 1.5  # "This report shows ..."
VERDICT = 1.6  # "We found ..."
ON_TOPIC = 1.25  # it has a term of its section's heading
POINTS_ELSEWHERE = 0.4  # "See figure 2"
EARLY, REACH = 2, 150  # the first words count so much more, and half as much after so many

AMOUNT, DEADLINE, DUTY = 4, 2, 1.3  # in a contract
# In a short text, by what the sentence does. There its place counts only to this power.
ACT_WEIGHTS = {
    "decision": 3.5,
    "task": 2,
    "open": 1.3,
    "proposal": 0.5,
    "question": 0.2,
    "yes": 0.2,
    "small": 0,
}
CHANGES, FIGURE, NOTE_PLACE = 2.5, 1.5, 0.5
PLEASANTRY = 10  # terms; a longer sentence says something, however friendly it sounds
# And each of its terms.
IN_TITLE, PAIR = 2, 0.5
REPEATS = 0.7  # the power of a term's count


Feature = Hashable  # a term, or two in a row


def features(statement: Statement) -> set[Feature]:
    return {*statement.terms, *pairwise(statement.terms)}


def weights_of(said: list[Statement]) -> dict[Statement, float]:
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
        weight *= 1 if CROSS_REFERENCES.isdisjoint(each.words) else POINTS_ELSEWHERE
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


def with_acts(document: Document, weights: dict[Statement, float]) -> dict[Statement, float]:
    """In a note or a letter, what is settled or changed counts, wherever it stands."""
    weighed = {}
    for each, weight in weights.items():
        act = act_of(document, each.index)
        has_figure = bool(figures(document.sentences[each.index]))
        worth = sum(ACT_WEIGHTS.get(name, 1) * odds for name, odds in act.odds.items())
        worth += CHANGES * act.changes
        worth += act.odds["small"] * (len(each.terms) > PLEASANTRY)
        weighed[each] = weight**NOTE_PLACE * worth * (FIGURE if has_figure else 1)
    return weighed


def with_terms(document: Document, weights: dict[Statement, float]) -> dict[Statement, float]:
    """In a contract, the amounts, the dates and the duties come first."""
    weighed = {}
    for each, weight in weights.items():
        kinds = {kind for kind, _ in figures(unlabelled(document, each.index))}
        weight *= AMOUNT if "money" in kinds else DEADLINE if kinds else 1
        weighed[each] = weight * (DUTY if has_duty(each) else 1)
    return weighed


def has_duty(each: Statement) -> bool:
    return "shall" in each.words or "must" in each.words or "agrees" in each.words
