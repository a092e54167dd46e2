"""Score a model on rows, through the same calls that a user makes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from tqdm import tqdm

from bot import Bot, Decoding, TextError
from bot.answering.answers import NO_ANSWER
from bot.conversation.messages import Turn
from bot.english.sentences import split
from bot.summarizing.brief import STYLE_OF, STYLES
from bot.training.metrics import NAMES, scores
from bot.training.rows import Row

SAMPLES = 3
ROUTED = {kind: task for task, kind in STYLES.values()} | {"answer": "answer", "questions": "ask"}


@dataclass
class Tally:
    """One task's running totals."""

    rows: int = 0
    refused: int = 0
    model: np.ndarray = field(default_factory=lambda: np.zeros(len(NAMES)))
    baseline: np.ndarray = field(default_factory=lambda: np.zeros(len(NAMES)))
    samples: list[tuple[Row, str]] = field(default_factory=list)

    def summary(self) -> dict:
        def means(totals: np.ndarray) -> dict[str, float]:
            return dict(zip(NAMES, (totals / self.rows).round(2).tolist(), strict=True))

        refused = round(100 * self.refused / self.rows, 2)
        return {
            "rows": self.rows,
            "refused": refused,
            "model": means(self.model),
            "baseline": means(self.baseline),
        }


def evaluate(bot: Bot, rows: Iterable[Row], decoding: Decoding | None = None) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    for row in tqdm(rows, "Scoring", unit=" rows", disable=None, leave=False):
        try:
            output = respond(bot, row, decoding)
        except TextError:  # a row that the model cannot take scores nothing
            output = ""
        text = row.message if row.task == "chat" else row.context
        tally = tallies[row.task]
        tally.rows += 1
        tally.refused += output == "<none>"
        tally.model += scores(output, row.targets)
        tally.baseline += scores(
            text[: max((end for _, end in islice(split(text), 3)), default=0)], row.targets
        )
        tally.samples += [(row, output)][: SAMPLES - len(tally.samples)]
    return dict(tallies)


def respond(bot: Bot, row: Row, decoding: Decoding | None) -> str:
    if row.task == "answer":
        said = (reply := bot.answer(row.context, row.message, decoding)).read()
        if said == NO_ANSWER or reply.kind == "closest":
            return "<none>"
        return reply.span.text if reply.span else said
    if row.task == "ask":
        return "".join(bot.suggest(row.context, 1))
    if row.task == "chat":
        routed = row.targets[0].strip("<>") in ROUTED.values() and row.targets[0].startswith("<")
        conversation = bot.conversation(row.message if routed else None)
        conversation.history = [Turn(line) for line in row.context.split("\n")]
        reply = conversation.send(row.message, decoding=decoding)
        return f"<{ROUTED.get(reply.kind)}>" if routed else reply.read()
    return bot.summarize(row.context, style=STYLE_OF[row.task], decoding=decoding).read()


def table(tallies: dict[str, Tally]) -> str:
    """As Markdown, which also reads well in a terminal."""
    lines = [["", "rows", *NAMES], ["---"] * (len(NAMES) + 2)]
    for task, tally in tallies.items():
        refused = f", {tally.refused / tally.rows:.1%} refused" if task == "answer" else ""
        for name, totals in (
            (task + refused, tally.model),
            ("first three sentences", tally.baseline),
        ):
            lines.append([name, str(tally.rows), *(f"{x:.1f}" for x in totals / tally.rows)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
