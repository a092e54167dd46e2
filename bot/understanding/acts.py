"""What a sentence does in its text, by the intent model."""

from dataclasses import dataclass

from bot.documents.document import Document
from bot.documents.terms import opens_block, unlabelled
from bot.understanding.forms import intent_model, spaced, tokens_of

ACTS = ("decision", "task", "request", "question", "open", "proposal", "yes", "no", "fact", "small")
MARKS = (("changes", "keeps"), ("replies", "alone"))
CONTEXT = 30  # tokens of the sentence before


@dataclass(frozen=True)
class Act:
    odds: dict[str, float]  # of each of ACTS
    changes: float  # the probability that it corrects or cancels something earlier
    replies: float  # and that it makes no sense without the sentence before

    @property
    def name(self) -> str:
        return max(self.odds, key=self.odds.__getitem__)


def prompt(sentence: str, before: str, opens_turn: bool) -> tuple[list[str], str]:
    """Speakers' names are left out, since they say nothing of what a sentence does."""
    context = " ".join(spaced(before).split()[-CONTEXT:])
    return tokens_of(sentence)[0], f"{'turn' if opens_turn else 'sentence'} after : {context}"


def act(sentence: str, before: str, opens_turn: bool) -> Act:
    with intent_model().read(*prompt(sentence, before, opens_turn)) as form:
        odds, marks = form.odds(*ACTS), []
        form.choose(*ACTS)
        for marked, unmarked in MARKS:
            marks.append(form.odds(marked)[marked])
            form.choose(marked, unmarked)
    return Act(odds, *marks)


def act_of(document: Document, index: int) -> Act:
    """Of one sentence of a text. It is kept with the text."""
    known = document.keep(_known)
    if index not in known:
        block, opens = document.owners[index], opens_block(document, index)
        before = document.owners[index - 1] if index else block
        opens_turn = opens and bool(block.speaker) and (not index or block.turn != before.turn)
        said = unlabelled(document, index - 1) if index else ""
        known[index] = act(unlabelled(document, index), said, opens_turn)
    return known[index]


def _known(document: Document) -> dict[int, Act]:
    return {}
