from dataclasses import replace

import keras
import numpy as np
import pytest

from bot import CheckpointError
from bot.checkpoint.folder import Checkpoint
from bot.generation.prompt import assemble
from bot.model.loss import summed_loss
from bot.model.presets import PRESETS
from bot.model.seq2seq import Prediction, Seq2Seq
from tokenizer import BOS

IDS = np.array([[7, 5, 20, 21, 22, 0, 0, 0], [7, 5, 30, 31, 32, 33, 34, 35]], np.int32)
BEFORE = np.array([[2, 20, 21, 22], [2, 35, 34, 0]], np.int32)


@pytest.fixture(scope="module", params=["plain", "bahdanau", "bigru", "small"])
def model(request):
    model = Seq2Seq(replace(PRESETS[request.param], vocabulary=50, embedding=16, units=16))
    chance = np.random.default_rng(0)
    model.assign({name: chance.normal(0, 0.4, w.shape) for name, w in model.arrays().items()})
    return model


def test_the_shipped_weights_reproduce_the_golden_cases(cases, tokenizer):
    checkpoint = Checkpoint.open()
    model = Seq2Seq(checkpoint.config)
    model.assign(checkpoint.weights())
    golden = cases("golden")
    for case in golden:
        parts = tokenizer.ids(case["message"]), tokenizer.ids(case["context"])
        assert assemble(tokenizer, case["task"], *parts) == (case["ids"], case["roles"])
    rows = [(case["ids"], case["roles"], [BOS, *case["output_ids"]]) for case in golden]
    batch = [keras.utils.pad_sequences(each, padding="post") for each in zip(*rows, strict=True)]
    for case, ids, *predicted in zip(golden, batch[0], *map(np.array, model(*batch)), strict=True):
        wanted = np.array(case["output_ids"])
        logits, attention, generate = (x[: len(wanted)] for x in predicted)
        written = keras.ops.softmax(logits).numpy()[np.arange(len(wanted)), wanted]
        copied = (attention * (wanted[:, None] == ids)).sum(axis=1)
        mixed = generate[:, 0] * written + (1 - generate[:, 0]) * copied
        np.testing.assert_allclose(mixed, case["probability"], atol=0.05)


def test_padding_changes_nothing_and_gets_no_attention(model):
    padded = model(IDS, IDS * 0, BEFORE)
    alone = model(IDS[:1, :5], IDS[:1, :5] * 0, BEFORE[:1])
    np.testing.assert_allclose(padded.logits[:1], alone.logits, atol=1e-5)
    if model.config.attends:
        assert not padded.attention.numpy()[0, :, 5:].any()


def test_steps_equal_teacher_forcing_and_depend_on_the_state(model):
    whole = model(IDS[1:], IDS[1:] * 0, BEFORE[:1])
    source, state = model.encode(model.embedding(IDS[1:]), IDS[1:] * 0)
    for time in range(BEFORE.shape[1]):
        piece = model.embedding(BEFORE[:1, time : time + 1])
        other, step = model.step(piece, state + 0.5, source), model.step(piece, state, source)
        logits, state = model.design.logits(step["hidden"]), step["next"]
        np.testing.assert_allclose(logits[0, 0], whole.logits[0, time], atol=1e-4)
        assert not np.allclose(model.design.logits(other["hidden"]), logits, atol=1e-3)


@pytest.mark.parametrize("gate", [0.0, 1.0])
def test_the_loss_is_finite_when_the_gate_saturates(gate):
    logits = np.tile(np.arange(50, dtype=np.float32) * 100, (2, 4, 1))
    saturated = Prediction(
        logits, np.full((2, 4, 8), 1 / 8, np.float32), np.full((2, 4, 1), gate, np.float32)
    )
    assert 0 < summed_loss(saturated, IDS, BEFORE) < np.inf


def test_an_empty_source_and_target_cost_nothing(model):
    nothing = np.zeros((1, 1), np.int32)
    assert (
        summed_loss(model(IDS[:1, :2], IDS[:1, :2] * 0, nothing + BOS), IDS[:1, :2], nothing) == 0
    )


def test_a_missing_tensor_is_an_error(model):
    arrays = model.arrays()
    del arrays["embedding"]
    with pytest.raises(CheckpointError, match="'embedding'"):
        model.assign(arrays)


def test_the_textbook_model_builds_at_its_usual_size():
    model = Seq2Seq(replace(PRESETS["bahdanau"], embedding=500, units=1024, window=250))
    ids = np.full((1, 250), 20, np.int32)
    assert model(ids, ids * 0, BEFORE[:1]).attention.shape == (1, 4, 250)
    assert model.named_weights()["decoder.gru.kernel"].shape == (1024 + 500, 3 * 1024)
