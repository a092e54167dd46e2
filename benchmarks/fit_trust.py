"""Fit the weights in bot/answering/trust.json, with the ranker and without.

    uv run benchmarks/fit_trust.py --documents documents.jsonl everyday/cases.jsonl \\
        kinds/cases.jsonl talk/cases.jsonl --passages questions.jsonl unanswerable.jsonl

`--documents` are in the form that answers.py reads. `--passages` are SQuAD-like rows, and some are
also put to an unrelated passage. short-texts.jsonl, which is model-written, is always added.
This is tuning. `--halves` writes nothing: it fits twice, and scores each half of the documents
with the weights that never saw it.
"""

import argparse
import functools
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import answers
import numpy as np
from answers import documents, holds, is_right, load, within, words
from tqdm import tqdm

from bot import Bot, Document
from bot.answering.findings import WEIGHED, find
from bot.answering.question import Question
from bot.answering.search import CANDIDATES, Search
from bot.answering.tables.asking import ask_tables
from bot.answering.trust import WEIGHTS, Signs, Trust
from bot.conversation.followups import resolve
from bot.conversation.messages import questions
from bot.documents.quotations import laid_out

PASSAGE = """
    ranker, ranker alone, words, near, early, coverage, heading coverage, size, prose, title,
    furniture, header, header asked, field, newly named"""
SENTENCE = """
    passage, own ranker, own ranker alone, own coverage, coverage before, topic coverage, pull,
    own size, news, opens, asks, figure, any figure, said, after said, settles, tentative, small,
    changes, answers, unrelated, own field"""
RIGHT = """
    bias, passage share, found in passages, found in quote, sure, quoted pull, elsewhere, matched,
    matched in paragraph, unknown name, commonest word, wants reason, wants figure, passages,
    heading coverage, early, unrelated, ranker, lead in long, own coverage, figure, own field, said,
    answers, changes, header, header asked, newly named"""
# The probabilities from which an answer is stated, and under which there may be said to be none.
LEAST = {"sure": 0.64, "near": 0.08}
PENALTY = 0.004
# How many questions each of these sets counts as. SQuAD's were written from their passages.
SIZES = {
    "squad": 400,
    "unanswerable": 15,
    "unrelated": 40,
    "everyday": 220,
    "short": 400,
    "mails": 80,
}


@dataclass
class Case:
    set: str
    half: int
    documents: list[Document]
    question: Question
    truth: dict  # its gold quotes, and its answer's parts


@dataclass
class Seen:
    case: Case
    passages: list[tuple[Signs, bool]]
    sentences: list[tuple[Signs, bool]]
    signs: Signs
    right: bool


def asked_of_documents(bot: Bot, path: Path) -> Iterator[Case]:
    """Those questions that go to the search for passages."""
    for number, row in enumerate(load(path)):
        texts = documents(bot, row)
        for each in row["questions"]:
            (conversation := bot.conversation()).add_all(texts)
            for earlier in each.get("before", []):
                conversation.send(earlier).read()
            message = questions(each["question"])[0]
            intent = bot.router.intent(message, conversation.texts)
            question = resolve(message, intent, conversation.history, conversation.texts)
            if intent.kind == "question" and not ask_tables(bot.writer, texts, question):
                yield Case(row["set"], number % 2, texts, question, {"gold": [], **each})


def asked_of_passages(bot: Bot, path: Path) -> Iterator[Case]:
    rows, document = load(path), functools.cache(bot.document)
    for at, row in enumerate(rows):
        gold = [each for each in np.atleast_1d(row["target"]).tolist() if each != "<none>"]
        question, half = Question.of(row["message"]), 2 * at // len(rows)
        truth = {"gold": gold, "answer": gold and [gold]}
        if at % 2 == 0:
            yield Case(
                "squad" if gold else "unanswerable",
                half,
                [document(row["context"])],
                question,
                truth,
            )
        if gold and at % 8 == 0:
            other = document(rows[at - len(rows) // 2]["context"])
            yield Case("unrelated", half, [other], question, {"gold": []})


def see(bot: Bot, case: Case, ranker: object, trust: Trust) -> Seen:
    search = Search(bot.writer, case.documents, case.question, ranker, trust)
    found, gold = find(bot.tasks.request(), search), case.truth["gold"]

    def labelled(candidates: list) -> list[tuple[Signs, bool]]:
        texts = (each.document.sentences.join(each.sentences).text for each in candidates)
        is_part = lambda text: len(words(text)) > 3 and any(within(text, g) for g in gold)  # noqa: E731
        return [
            (c.signs, holds(t, gold) or is_part(t)) for c, t in zip(candidates, texts, strict=True)
        ]

    said = "\n".join(laid_out(each.document, each.sentences).text for each in found.quotes)
    right = bool(gold or case.truth.get("answer")) and is_right(said, case.truth)
    return Seen(case, labelled(found.passages), labelled(found.sentences), found.signs, right)


def named(listed: str, signs: Signs) -> list[str]:
    """Without the ranker, there are none of its signs."""
    return [name for name in map(str.strip, listed.split(",")) if name in signs]


def shares(seen: list[Seen]) -> np.ndarray:
    counts = Counter(each.case.set for each in seen)
    weights = np.array(
        [SIZES.get(s, counts[s]) / counts[s] for s in (each.case.set for each in seen)]
    )
    return weights / weights.sum()


def fit_choice(seen: list[Seen], among: str, signs: str) -> Signs:
    """A softmax over each question's passages or sentences."""
    seen = [each for each in seen if any(right for _, right in getattr(each, among))]
    names = named(signs, getattr(seen[0], among)[0][0])
    x = np.zeros((len(seen), max(CANDIDATES, WEIGHED), len(names)))
    there, right = np.zeros((2, *x.shape[:2]))
    for row, each in enumerate(seen):
        for column, (own, is_it) in enumerate(getattr(each, among)):
            x[row, column] = [own[name] for name in names]
            there[row, column], right[row, column] = 1, is_it
    scale = np.maximum(x[there > 0].std(axis=0), 0.3)
    x, weights, w = x / scale, shares(seen), np.zeros(len(names))
    for _ in range(800):
        odds = np.exp(x @ w) * there
        pull = odds * right / (odds * right).sum(1, keepdims=True) - odds / odds.sum(
            1, keepdims=True
        )
        w += 0.4 * (np.einsum("n,nk,nkf->f", weights, pull, x) - 2 * PENALTY * w)
    return dict(zip(names, (w / scale).round(3).tolist(), strict=True))


def fit_logistic(seen: list[Seen]) -> Signs:
    names = named(RIGHT, {"bias": 1, **seen[0].signs})
    x = np.array([[{"bias": 1, **each.signs}[name] for name in names] for each in seen], float)
    y, weights, w = np.array([each.right for each in seen]), shares(seen), np.zeros(len(names))
    penalty = np.diag(
        2 * PENALTY * np.maximum(x.var(axis=0), 0.03) * (np.array(names) != "bias") + 1e-6
    )
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ w))
        w += np.linalg.solve(
            x.T * (weights * p * (1 - p)) @ x + penalty, x.T @ (weights * (y - p)) - penalty @ w
        )
    return dict(zip(names, w.round(3).tolist(), strict=True))


def fit(bot: Bot, cases: list[Case], ranker: object) -> dict[str, Signs]:
    """Each choice decides what the next one sees, so they are fitted in turn, from plain ones."""
    first = {"ranker" if ranker else "words": 1}
    weights = {"least": LEAST, "passage": first, "sentence": {"passage": 1}, "right": {}}

    def look(some: list[Case]) -> list[Seen]:
        return [see(bot, each, ranker, Trust(weights)) for each in tqdm(some, disable=None)]

    answerable = [each for each in cases if each.truth["gold"]]
    weights["passage"] = fit_choice(
        look([c for c in answerable if c.set != "squad"]), "passages", PASSAGE
    )
    weights["sentence"] = fit_choice(look(answerable), "sentences", SENTENCE)
    weights["right"] = fit_logistic(look(cases))
    return weights


class Remembering:
    """A ranker that scores each pair once."""

    def __init__(self, ranker: object) -> None:
        self._ranker, self.known = ranker, {}

    def scores(self, question: str, passages: list[str]) -> np.ndarray:
        new = [each for each in passages if (question, each) not in self.known]
        scores = self._ranker.scores(question, new)
        self.known.update(zip([(question, each) for each in new], scores, strict=True))
        return np.array([self.known[question, each] for each in passages])


def score_halves(bot: Bot, cases: list[Case], ranker: object, paths: list[Path]) -> None:
    results: dict[Path, list[dict]] = {path: [] for path in paths}
    for half in 0, 1:
        trust = Trust(fit(bot, [each for each in cases if each.half != half], ranker))
        with patch.object(Trust, "fitted", return_value=trust):
            for path in paths:
                results[path] += answers.ask_all(load(path)[half::2])
    for path, found in results.items():
        figures = answers.shares(found)["all"].items()
        print(path, "  ".join(f"{column} {share:.1f}" for column, share in figures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", nargs="+", type=Path, required=True)
    parser.add_argument("--passages", nargs="+", type=Path, required=True)
    parser.add_argument("--halves", action="store_true")
    given, bot = parser.parse_args(), Bot.load()
    paths = [*given.documents, Path(__file__).with_name("short-texts.jsonl")]
    found = [each for path in paths for each in asked_of_documents(bot, path)]
    found += [each for path in given.passages for each in asked_of_passages(bot, path)]
    ranker = Remembering(bot.tasks.ranker.load())
    if given.halves:
        score_halves(bot, found, ranker, paths)
    else:
        fitted = {"ranked": fit(bot, found, ranker), "unranked": fit(bot, found, None)}
        WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n")
