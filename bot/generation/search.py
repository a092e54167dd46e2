"""The one decoding loop. Greedy search and sampling are its case of a single beam."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from bot.generation.decoding import Decoding
from bot.generation.engine import Advance, Forecast
from bot.generation.rules import Rules
from tokenizer import BOS, CONTROLS, EOS


class Step(NamedTuple):
    piece: int
    attention: np.ndarray  # [source]
    probability: float  # as the model gave it, before any rule
    copied: float
    controls: np.ndarray  # the probability of each, such as <none>


class Beam(NamedTuple):
    pieces: tuple[int, ...] = ()
    steps: tuple[Step, ...] = ()
    log_probability: float = 0.0
    parent: int = 0

    @property
    def score(self) -> float:
        return self.log_probability / max(len(self.pieces), 1)


def search(advance: Advance, decoding: Decoding, rules: Rules) -> Generator[Step, None, list[Beam]]:
    """Yield each step as soon as it is certain, which is when all beams share it.

    The last step is </s>, unless the reply reached `rules.max_pieces`. Returns all the beams
    that ended, the best first.
    """
    width, chance = decoding.beams or 1, lottery(decoding)
    live, best, ended, yielded = [Beam()], None, [], 0

    for _ in range(rules.max_pieces):
        rows = live + live[:1] * (width - len(live))
        forecast = advance([(b.pieces or [BOS])[-1] for b in rows], [b.parent for b in rows])
        grown = []
        for row, beam in enumerate(live):
            odds = forecast.odds(row)
            allowed = rules.allowed(beam.pieces, odds)
            chosen = choose(allowed, decoding, chance, width)
            for piece, weight in chosen or [(EOS, max(float(odds[EOS]), 1e-30))]:
                step = _step(piece, forecast, row)
                total = beam.log_probability + math.log(weight)
                grown.append(Beam((*beam.pieces, piece), (*beam.steps, step), total, row))

        live = []
        for beam in sorted(grown, key=lambda b: -b.log_probability)[:width]:
            if beam.pieces[-1] != EOS:
                live.append(beam)
            else:
                ended.append(beam)
                best = beam if best is None or beam.score > best.score else best
        if not live or (best and len(ended) >= width and best.score >= live[0].score):
            break

        rivals = [*live, best] if best else live
        while yielded < len(live[0].pieces) and len({b.pieces[yielded] for b in rivals}) == 1:
            yield live[0].steps[yielded]
            yielded += 1
    yield from (best or live[0]).steps[yielded:]
    return sorted(ended, key=lambda beam: -beam.score)


def lottery(decoding: Decoding) -> "np.random.Generator | None":
    """None where nothing is drawn by lot."""
    seed = None if decoding.seed is None else decoding.seed % 2**64
    return np.random.default_rng(seed) if decoding.temperature else None


def choose(
    weights: np.ndarray, decoding: Decoding, chance: "np.random.Generator | None", count: int = 1
) -> list[tuple[int, float]]:
    """The likeliest options, or one that is drawn, each with its weight."""
    return _draw(weights, decoding, chance) if chance else _likeliest(weights, count)


def _step(piece: int, forecast: Forecast, beam: int) -> Step:
    odds = forecast.odds(beam)
    probability = max(float(odds[piece]), 1e-30)
    copied = min(forecast.copying(beam, piece) / probability, 1.0)
    return Step(piece, forecast.attention[beam], probability, copied, odds[: len(CONTROLS)].copy())


def _likeliest(allowed: np.ndarray, count: int) -> list[tuple[int, float]]:
    chosen = []
    for _ in range(count):  # for so few, quicker than a partial sort
        if allowed[piece := int(allowed.argmax())] > 0:
            chosen.append((piece, float(allowed[piece])))
            allowed[piece] = 0
    return chosen


def _draw(
    allowed: np.ndarray, decoding: Decoding, chance: "np.random.Generator"
) -> list[tuple[int, float]]:
    if not allowed.max() > 0:
        return []
    weights = (allowed.astype(np.float64) / allowed.max()) ** (1 / decoding.temperature)
    order = np.flatnonzero(weights > 1e-9)
    order = order[np.argsort(-weights[order], kind="stable")][: decoding.top_k]
    totals = np.cumsum(weights[order])
    kept = totals[np.searchsorted(totals, decoding.top_p * totals[-1])]
    piece = int(order[np.searchsorted(totals, chance.random() * kept)])
    return [(piece, float(allowed[piece]))]
