"""What a message asks for, by its likeness to the messages in examples.txt: a ridge regression."""

import functools
import math
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from bot.english.terms import term, words_of

RIDGE = 0.25
ANY = "*"


@functools.cache
def classifier() -> "Classifier":
    examples, label = [], ""
    for line in Path(__file__).with_name("examples.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            examples += [(label, message) for message in line.split(" | ")]
    return Classifier(examples)


class Classifier:
    def __init__(self, examples: list[tuple[str, str]]) -> None:
        self.labels = list(dict.fromkeys(label for label, _ in examples))
        # The terms of each label's examples.
        self.vocabulary: dict[str, set[str]] = defaultdict(set)
        for label, message in examples:
            self.vocabulary[label].update(map(stem, words_of(message)))
        self._known = set().union(*self.vocabulary.values())
        held = [self._features(message.replace(ANY, "xx")) for _, message in examples]
        counts = Counter(feature for each in held for feature in each)
        self._columns = {feature: column for column, feature in enumerate(counts)}
        self._rarity = np.log(1 + len(held) / np.array(list(counts.values()), np.float32)) ** 0.5
        rows = np.stack([self._vector(each) for each in held])
        wanted = np.array(
            [[label == each for each in self.labels] for label, _ in examples], np.float32
        )
        self._weights = rows.T @ np.linalg.solve(
            rows @ rows.T + RIDGE * np.eye(len(rows), dtype=np.float32), wanted
        )

    def scores(self, message: str) -> dict[str, float]:
        """Near 1 for a label whose examples it is like, and near 0 for the others."""
        scores = self._vector(self._features(message)) @ self._weights
        return dict(zip(self.labels, scores.tolist(), strict=True))

    def _features(self, message: str) -> set[str]:
        stems = [each if each in self._known else ANY for each in map(stem, words_of(message))]
        return {*stems, *map(" ".join, pairwise(["^", *stems, "$"]))}

    def _vector(self, features: set[str]) -> np.ndarray:
        vector = np.zeros(len(self._columns), np.float32)
        columns = [self._columns[each] for each in features if each in self._columns]
        vector[columns] = self._rarity[columns]
        # Pairs that no example has make a message less like any of them.
        return vector / math.sqrt((vector**2).sum() + len(features) - len(columns) + 1e-9)


def stem(word: str) -> str:
    return "0" if word.isdigit() else (term(word) or word.replace("'", ""))[:7]
