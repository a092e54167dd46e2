"""Fit the weights in bot/answering/trust.json, with the ranker and without.

    uv run python benchmarks/fit_trust.py --documents documents.jsonl everyday/cases.jsonl \\
        --passages questions.jsonl unanswerable.jsonl

`--documents` are in the form that answers.py reads. `--passages` are SQuAD-like rows, and each is
also put to an unrelated passage. This is tuning: score the result on other questions.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from answers import holds, load
from tqdm import tqdm

from bot import Bot, Document
from bot.answering.quotations import telling, whole_list
from bot.answering.search import CANDIDATES, READ, Search
from bot.answering.trust import WEIGHTS, Signs, Trust
from bot.conversation.followups import resolve
from bot.conversation.messages import Turn, questions
from bot.documents.texts import Texts
from bot.training.metrics import NAMES, scores

SHAPE = [
    "words",
    "near",
    "early",
    "sentence coverage",
    "heading coverage",
    "size",
    "prose",
    "furniture",
    "figure",
]
READING = ["passage", "pull", "span"]
OVERALL = [
    *(
        "bias",
        "words",
        "near",
        "heading coverage",
        "share",
        "margin",
        "found",
        "sure",
        "agrees",
        "pull",
    ),
    *(
        "span",
        "bearing",
        "focus",
        "echoes",
        "evidence coverage",
        "unknown words",
        "unknown name",
        "unknown subject",
        "headed",
    ),
    *("asked words", "denies", "wants sentences", "lacks figure", "passages"),
]
RANKER = ["ranker"]
CASES = Path(__file__).resolve().parent.parent / "tests" / "cases"
# The probabilities from which an answer is stated, a passage is offered, and a span is enough.
LEAST = {"sure": 0.67, "near": 0.05, "exact": 0.65}
PENALTY = 0.003
# SQuAD's questions were written from their passages, and are far more than people's own.
SHARES = {"squad": 4.0, "unanswerable": 0.2, "unrelated": 0.7, "everyday": 4.0, "short": 4.0}


@dataclass
class Case:
    set: str
    document: Document
    messages: list[str]
    gold: list[str]


@dataclass
class Seen:
    set: str
    passages: list[tuple[Signs, bool]]
    signs: Signs
    right: bool  # of the sentences that would be quoted
    exact: bool  # of the span


def cases(bot: Bot, documents: list[Path], passages: list[Path]) -> Iterator[Case]:
    for row in (row for path in documents for row in load(path)):
        document = bot.document(row["text"])
        for each in row["questions"]:
            yield Case(
                row["set"], document, [*each.get("before", [])[-1:], each["question"]], each["gold"]
            )
    for each in (each for name in ("hard", "everyday") for each in load(CASES / f"{name}.jsonl")):
        if each["text"] and each["messages"][-1].endswith("?") and "kind" not in each:
            text = (CASES / "texts" / f"{each['text']}.txt").read_text("utf-8")
            yield Case("short", bot.document(text), each["messages"], each.get("has", []))
    for path in passages:
        rows = load(path)
        for at, row in enumerate(rows):
            gold = [t for t in np.atleast_1d(row["target"]).tolist() if t != "<none>"]
            yield Case(
                "squad" if gold else "unanswerable",
                bot.document(row["context"]),
                [row["message"]],
                gold,
            )
            if gold and at % 4 == 0:
                other = rows[at - len(rows) // 2]["context"]
                yield Case("unrelated", bot.document(other), [row["message"]], [])


def see(bot: Bot, case: Case, ranker: object, trust: Trust) -> Seen:
    document, history = case.document, []
    for message in case.messages:
        question = resolve(questions(message)[0], history, Texts.of(document))
        found = Search(bot.tasks.request(), question, ranker, trust).find([document])
        history.append(Turn(message, found.reading.answer.text, found.ranked[0].span))

    def has(sentences: range) -> bool:
        return holds(document.text[slice(*document.extent(sentences))], case.gold)

    f1 = scores(found.reading.answer.text, case.gold)[NAMES.index("F1")] if case.gold else 0
    whole = all(each in found.reading.answer.text for each in case.gold)
    exact = {"squad": f1 >= 50, "short": bool(case.gold) and whole}.get(
        case.set, has(found.evidence)
    )
    passages = [(each.signs, has(each.sentences)) for each in found.ranked]
    quoted = has(whole_list(found, question) or telling(found, question))
    return Seen(case.set, passages, found.signs, quoted, exact)


def weights_of(seen: list[Seen]) -> np.ndarray:
    """Each set counts alike, but for SHARES."""
    counts = Counter(each.set for each in seen)
    weights = np.array([SHARES.get(each.set, 1) / counts[each.set] for each in seen])
    return weights / weights.sum()


def fit_choice(seen: list[Seen], names: list[str], among: int) -> Signs:
    """A softmax over each question's passages."""
    lists = [[p for p in each.passages[:among] if set(names) <= set(p[0])] for each in seen]
    kept = [at for at, each in enumerate(lists) if any(right for _, right in each)]
    x = np.zeros((len(kept), among, len(names)))
    there, right = np.zeros((2, len(kept), among))
    for row, at in enumerate(kept):
        for column, (signs, holds_it) in enumerate(lists[at]):
            x[row, column], there[row, column], right[row, column] = (
                [signs[n] for n in names],
                1,
                holds_it,
            )
    scale, weights, w = (
        np.maximum(x[there > 0].std(axis=0), 0.3),
        weights_of([seen[at] for at in kept]),
        np.zeros(len(names)),
    )
    for _ in range(1500):
        odds = np.exp(x / scale @ w) * there
        pull = odds * right / (odds * right).sum(1, keepdims=True) - odds / odds.sum(
            1, keepdims=True
        )
        w += 0.3 * (np.einsum("n,nk,nkf->f", weights, pull, x / scale) - 4 * PENALTY * w)
    return dict(zip(names, (w / scale).round(3).tolist(), strict=True))


def fit_logistic(seen: list[Seen], names: list[str], label: str) -> Signs:
    x = np.array([[{"bias": 1, **each.signs}[name] for name in names] for each in seen], float)
    y, weights, w = (
        np.array([getattr(each, label) for each in seen]),
        weights_of(seen),
        np.zeros(len(names)),
    )
    penalty = np.diag(PENALTY * x.var(axis=0) + 1e-6)
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ w))
        w += np.linalg.solve(
            x.T * (weights * p * (1 - p)) @ x + penalty, x.T @ (weights * (y - p)) - penalty @ w
        )
    return dict(zip(names, w.round(3).tolist(), strict=True))


def fit(bot: Bot, found: list[Case], ranked: bool) -> dict[str, Signs]:
    """The passages' order decides what the GRU reads, so that is fitted first."""
    ranker, extra = (bot.tasks.ranker.load(), RANKER) if ranked else (None, [])
    weights = dict(Trust.fitted(ranked).weights)
    own = [
        case
        for case in found
        if case.set not in ("squad", "unanswerable", "unrelated") and case.gold
    ]
    seen = [see(bot, case, ranker, Trust(weights)) for case in tqdm(own, disable=None)]
    weights["passage"] = fit_choice(seen, SHAPE + extra, CANDIDATES)
    weights["read passage"] = fit_choice(seen, READING, READ)
    seen = [see(bot, case, ranker, Trust(weights)) for case in tqdm(found, disable=None)]
    weights["least"] = LEAST
    weights["right"] = fit_logistic(seen, OVERALL + extra, "right")
    weights["exact"] = fit_logistic([each for each in seen if each.right], OVERALL + extra, "exact")
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", nargs="+", type=Path, required=True)
    parser.add_argument("--passages", nargs="+", type=Path, required=True)
    arguments, bot = parser.parse_args(), Bot.load(threads=1)
    found = list(cases(bot, arguments.documents, arguments.passages))
    fitted = {name: fit(bot, found, name == "ranked") for name in ("ranked", "unranked")}
    WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n")
