"""What may stand in the minutes: a sentence, with what it answers and its later changes."""

import math
from dataclasses import dataclass

from bot.documents.document import Document
from bot.documents.terms import unlabelled
from bot.english.figures import figures
from bot.english.terms import bare, words_of
from bot.summarizing.statements import Statement
from bot.understanding.acts import Act, act_of
from bot.understanding.revisions import in_time, revisions

LIKELY = 0.5
REACH = 4  # sentences within which a reply follows what it answers
# How much a sentence matters for what it does, and then for each other sign.
WORTH = {
    **{"decision": 1, "task": 0.8, "open": 0.6, "fact": 0.3, "no": 0.25, "request": 0.25},
    **{"proposal": 0.15, "question": 0.05, "yes": 0.02, "small": 0},
}
CHANGES, FIGURES = 0.5, 0.3
CHATTER = 0.6
PULL, GAIN = 0.45, 0.5  # powers
LEAST = 0.33  # the weight under which a sentence is left out, even where there is room


@dataclass(eq=False)
class Entry:
    document: Document
    statement: Statement
    act: Act
    part: str  # of the minutes: decisions, tasks, open, or "" for none
    certainty: float  # that it belongs there
    sentences: list[int]  # that are quoted for it
    weight: float = 0

    @property
    def order(self) -> tuple[int, int]:
        return self.statement.block.turn, self.statement.index

    @property
    def is_worth_saying(self) -> bool:
        return self.weight >= LEAST

    def weigh(self, pull: float, gain: float, chatter: float, is_long: bool) -> None:
        """`pull` is the main GRU's attention and `gain` how central its words are. 1 is the mean.

        `chatter` is the probability that the sentences around it are small talk.
        """
        odds, text = self.act.odds, unlabelled(self.document, self.statement.index)
        worth = sum(WORTH[name] * each for name, each in odds.items())
        worth += (1 - odds["small"]) * (
            CHANGES * self.act.changes + FIGURES * bool(figures(text)) * worth
        )
        worth = max(worth, WORTH["decision"] * self.certainty if self.part == "decisions" else 0)
        content = min(len({*self.statement.terms}) + 2 * (len(self.sentences) > 1), 4) / 4
        if is_long:
            worth = math.sqrt(worth) * gain
        self.weight = (
            worth * content * (0.2 + pull) ** PULL * (0.2 + gain) ** GAIN * (1 - CHATTER * chatter)
        )

    def is_of(self, name: str | None) -> bool:
        """Whether this person says it, or is named in it."""
        speaker = self.statement.block.speaker
        said = [*words_of(speaker.text if speaker else ""), *self.statement.words]
        return not name or set(map(bare, words_of(name))) <= set(map(bare, said))


def entries(document: Document, body: list[Statement]) -> list[Entry]:
    """A proposal, a decision or a task that is later overturned has no entry. Its change has."""
    order = in_time(document)
    places = {index: at for at, index in enumerate(order)}
    found = []
    for each in (each for each in body if each.index in places):
        at, act = places[each.index], act_of(document, each.index)
        before, after = order[max(at - REACH, 0) : at][::-1], order[at + 1 : at + 1 + REACH]
        part, certainty, replies = _part(document, each.index, act, after)
        changes = revisions(document, each.index)
        sentences = [*_answered(document, each, act, before), each.index, *replies, *changes]
        if not changes or not _is_overturned(document, act, changes):
            found.append(Entry(document, each, act, part, certainty, sentences))
    return found


def _is_overturned(document: Document, act: Act, changes: list[int]) -> bool:
    later = {act_of(document, i).name for i in changes}
    return act.name == "proposal" or not later.isdisjoint((act.name, "decision", "no"))


def _part(
    document: Document, index: int, act: Act, after: list[int]
) -> tuple[str, float, list[int]]:
    """Its part of the minutes, how surely, and the reply that shows it, if that takes one."""
    odds, block = act.odds, document.owners[index]
    settled = odds["decision"] + odds["task"]
    if settled >= LIKELY:
        return "decisions" if odds["decision"] >= odds["task"] else "tasks", settled, []
    if odds["open"] >= LIKELY:
        return "open", odds["open"], []
    if act.changes >= LIKELY and act.name == "fact" and figures(unlabelled(document, index)):
        return "decisions", act.changes, []
    others = [i for i in after if document.owners[i].turn > block.turn]
    acts = [act_of(document, i).name for i in others[:2]]
    is_agreed = acts[:1] == ["yes"] and {"no", "proposal"}.isdisjoint(acts)
    if is_agreed and act.name in ("proposal", "request"):
        heading = "tasks" if act.name == "request" else "decisions"
        return heading, LIKELY * odds[act.name], others[:1]
    if act.name == "question" and block.speaker and set(acts) <= {"small"}:
        return "open", LIKELY * odds["question"], []
    return "", 0, []


def _answered(document: Document, each: Statement, act: Act, before: list[int]) -> list[int]:
    """What it needs, to say what it is about. `before` has the nearest sentence first."""
    if act.replies < (LIKELY if len(set(each.terms)) < 3 else 0.8) and len(each.terms) > 1:
        return []
    weighty = [i for i in before if act_of(document, i).name not in ("small", "yes")][:1]
    return [i for i in weighty if revisions(document, i)[-1:] in ([], [each.index])]
