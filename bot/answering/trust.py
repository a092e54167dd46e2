"""How likely a passage or a span is to be right: logistic fits over the signs that a search gives.

`benchmarks/fit_trust.py` writes the weights, one set with the ranker and one without.
"""

import functools
import json
import math
from dataclasses import dataclass
from pathlib import Path

Signs = dict[str, float]
WEIGHTS = Path(__file__).with_name("trust.json")


@dataclass(frozen=True)
class Trust:
    weights: dict[str, Signs]  # for each thing that is estimated

    @staticmethod
    @functools.cache
    def fitted(ranked: bool) -> "Trust":
        return Trust(json.loads(WEIGHTS.read_bytes())["ranked" if ranked else "unranked"])

    def score(self, name: str, signs: Signs) -> float:
        """Log odds."""
        signs = {"bias": 1, **signs}
        return float(sum(weight * signs[sign] for sign, weight in self.weights[name].items()))

    def probability(self, name: str, signs: Signs) -> float:
        return 1 / (1 + math.exp(-self.score(name, signs)))
