"""The decoding rules, on scripted models whose pieces are letters."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import Decoding, SettingError
from bot.generation.engine import Forecast
from bot.generation.rules import Rules
from bot.generation.search import search
from tokenizer import BOS, EOS

MODES = [Decoding(), Decoding(beams=3), Decoding(temperature=1.0, seed=1)]


class Scripted:
    """`script` gives the next letters' probabilities for the letters so far. "$" is the end."""

    def __init__(self, script):
        self.script, self.beams, self.calls = script, [""], 0

    def __call__(self, pieces, parents):
        self.calls += 1
        grown = zip(pieces, parents, strict=True)
        self.beams = [self.beams[parent] + chr(piece) * (piece != BOS) for piece, parent in grown]
        rows = np.zeros((len(pieces), 128), np.float32)
        for row, said in zip(rows, self.beams, strict=True):
            for letter, probability in self.script(said).items():
                row[EOS if letter == "$" else ord(letter)] = probability
        return Forecast(lambda: rows, rows[:, :0], None, rows[0, :0])


def write(script, decoding, **rules):
    steps = search(Scripted(script), decoding, Rules(**{"max_pieces": 50, **rules}))
    return "".join("$" if step.piece == EOS else chr(step.piece) for step in steps)


def fork(said):
    script = {
        "": {"c": 1},
        "c": {"a": 0.6, "o": 0.4},
        "ca": {"t": 0.4, "b": 0.3, "p": 0.3},
        "co": {"w": 1},
    }
    return script.get(said, {"$": 1})


def test_beams_find_what_greedy_misses():
    assert write(fork, Decoding()) == "cat$"
    assert write(fork, Decoding(beams=2)) == "cow$"


@pytest.mark.parametrize("decoding", MODES)
def test_a_step_is_yielded_as_soon_as_it_is_certain(decoding):
    model = Scripted(fork)
    assert next(search(model, decoding, Rules(50))).piece == ord("c")
    assert model.calls == 1


@pytest.mark.parametrize("decoding", MODES)
def test_a_cycle_stops_cleanly_when_all_is_blocked(decoding):
    assert write(lambda said: {"abc"[len(said) % 3]: 1}, decoding, no_repeat=3) == "abcab$"


@pytest.mark.parametrize("decoding", MODES)
def test_length_limits(decoding):
    assert write(lambda _: {"a": 1}, decoding, max_pieces=4) == "aaaa"
    assert write(lambda _: {"$": 1, "a": 1e-6}, decoding, min_pieces=3) == "aaa$"


@pytest.mark.parametrize(
    ("limit", "letters"),
    [({}, "abc"), ({"top_k": 2}, "ab"), ({"top_p": 0.4}, "a"), ({"top_p": 0.7}, "ab")],
)
def test_sampling_keeps_to_its_limits_and_its_seed(limit, letters):
    def draw(seed):
        return write(lambda _: {"a": 0.5, "b": 0.3, "c": 0.2}, Decoding(1.0, seed=seed, **limit))

    assert set(draw(7)) == set(letters)
    assert draw(7) == draw(7)
    assert (draw(7) == draw(8)) == (letters == "a")


@given(st.integers(0, 10_000), st.sampled_from(MODES), st.integers(1, 4))
def test_no_run_comes_twice_from_any_model(seed, decoding, size):
    def script(said):
        odds = np.random.default_rng([seed, *said.encode()]).dirichlet([1, 1, 1, 0.1])
        return dict(zip("abc$", odds, strict=True))

    said = write(script, decoding, no_repeat=size, max_pieces=20)
    runs = [said[i : i + size] for i in range(len(said) - size + 1)]
    assert len(runs) == len(set(runs))


@pytest.mark.parametrize(
    "settings",
    [
        {"temperature": -1},
        {"temperature": float("nan")},
        {"top_p": 1.5},
        {"beams": 0},
        {"max_tokens": 0},
        {"top_k": 2.5},
        {"seed": "x"},
        {"beams": 2, "temperature": 1},
        {"min_tokens": 9, "max_tokens": 3},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(SettingError, match=next(iter(settings))):
        Decoding(**settings)
