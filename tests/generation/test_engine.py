import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

import numpy as np
import pytest

from bot import Decoding
from bot.generation.engine import Forecast
from tokenizer import BOS


def trace(tokens):
    return [(token.text, token.attention.tobytes()) for token in tokens if token]


@pytest.mark.parametrize("beams", [1, 2])  # one beam guesses ahead, and more go step by step
def test_the_int8_graphs_reproduce_the_golden_cases(bot, cases, beams):
    for case in cases("golden"):
        wanted = case["output_ids"]
        with bot.writer.engine.read(case["ids"], case["roles"], beams) as advance:
            steps = zip([BOS, *wanted], wanted, strict=False)
            got = [
                advance([before] * beams, [0] * beams).probabilities[0, piece]
                for before, piece in steps
            ]
        np.testing.assert_allclose(got, case["probability"], atol=0.05)


def test_a_quoted_summary_never_scores_the_vocabulary(bot, article, monkeypatch):
    scored, odds = [], Forecast.odds
    monkeypatch.setattr(Forecast, "odds", lambda *given: scored.append(1) or odds(*given))
    fixed = "The council closed the old stone bridge over the river to all traffic on Monday, police said."
    assert bot.summarize(fixed).read() == fixed and not scored
    assert bot.summarize(fixed, decoding=Decoding(free=True)).read() and scored


def test_interleaved_and_threaded_replies_equal_their_solo_runs(bot, texts):
    sources = [texts[name] for name in ("bridge", "reef", "trip")]
    solo = [trace(bot.summarize(text)) for text in sources]
    turns = zip_longest(*map(bot.summarize, sources))
    assert [trace(tokens) for tokens in zip(*turns, strict=True)] == solo
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda text: trace(bot.summarize(text)), sources * 3)) == solo * 3


def test_closing_or_dropping_a_reply_frees_its_interpreter_at_once(bot, article):
    closed, dropped = bot.summarize(article), bot.conversation().send(article)
    next(closed), next(dropped)
    assert bot.writer.engine.busy == 2
    assert "Marlow" in bot.summarize(article).read()
    closed.close()
    del dropped
    assert (bot.writer.engine.busy, closed.finish_reason, list(closed)) == (0, "closed", [])


def test_a_reply_streams_to_asyncio(bot, article):
    async def collect():
        return [token.text async for token in bot.summarize(article)]

    assert "".join(asyncio.run(collect())) == bot.summarize(article).read()


def test_max_tokens_is_reported_and_never_splits_a_character(bot):
    text = "The café on the corner is called “Zöe’s 好 Place” and it opens at 7:30 on every day but Monday."
    whole = bot.summarize(text).read()
    assert "好" in whole
    for most in range(1, 18):
        reply = bot.summarize(text, decoding=Decoding(max_tokens=most))
        assert whole.startswith(reply.read())
        assert (reply.finish_reason, reply.usage.completion_tokens) == ("length", most)
