"""Turn a model's weights into the LiteRT graphs that serve it.

The graphs take embedded pieces, not ids. The engine looks those up in the checkpoint's own
table, so that no graph stores it again.
"""

import math
from collections.abc import Callable

import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.python.xla import dynamic_update_slice

from bot.checkpoint.config import AHEAD, ModelConfig
from bot.model.layers import Tensor
from bot.model.recurrence import Recurrence, gru_update
from bot.model.seq2seq import Seq2Seq
from bot.quiet import quiet

# Every turn of a LiteRT loop copies the loop's whole output, and every unrolled step keeps its own
# copy of the weights. Nested loops keep both small: these are the inner ones' turns, and last the
# steps that are unrolled.
NEST = (16, 4)


def export(
    config: ModelConfig, weights: dict[str, np.ndarray], int8: bool = True
) -> dict[str, bytes]:
    """The graphs that `config.graphs` names, for any source length."""
    model = Seq2Seq(config, LoopedRecurrence)
    model.assign(weights)

    def encode(embedded: Tensor, roles: Tensor) -> dict[str, Tensor]:
        source, state = model.encode(embedded, roles)
        return {"state": state, **{f"source{i}": part for i, part in enumerate(source)}}

    def ahead(embedded: Tensor, state: Tensor, **source: Tensor) -> dict[str, Tensor]:
        return model.step(embedded, state, [source[f"source{i}"] for i in range(len(source))])

    def vocabulary(hidden: Tensor) -> dict[str, Tensor]:
        return {"softmax": tf.nn.softmax(model.design.logits(hidden))}

    def step(embedded: Tensor, state: Tensor, **source: Tensor) -> dict[str, Tensor]:
        out = ahead(embedded, state, **source)
        return vocabulary(out.pop("hidden")) | out

    embedded = tf.TensorSpec([1, None, config.embedding])
    encoder = _trace(encode, embedded=embedded, roles=tf.TensorSpec([1, None], tf.int32))
    specs = {name: tf.TensorSpec(x.shape) for name, x in encoder.structured_outputs.items()}
    width = specs.pop("state").shape[-1]
    beams = {"embedded": embedded, "state": tf.TensorSpec([1, None, width])}
    graphs = {"encoder": encoder, "step": _trace(step, **beams, **specs)}
    if "ahead" in config.graphs:
        run = tf.TensorSpec([1, AHEAD, config.embedding])
        graphs["ahead"] = _trace(ahead, embedded=run, state=tf.TensorSpec([1, width]), **specs)
        graphs["vocabulary"] = _trace(vocabulary, hidden=tf.TensorSpec([1, AHEAD, config.units]))
    return {name: _convert(graph, model, int8) for name, graph in graphs.items()}


class LoopedRecurrence(Recurrence):
    """The same GRUs in the form that LiteRT runs fastest, for one row without padding.

    The inputs are projected before the loop, and both directions share one loop.
    """

    def call(self, x: Tensor, lengths: Tensor) -> Tensor:
        ways, units, length = len(self.grus), self.grus[0].units, tf.shape(x)[1]
        padding = [[0, -length % math.prod(NEST)], [0, 0]]
        rows = [tf.pad(row, padding) for row in [x[0], tf.reverse(x[0], [0])][:ways]]
        projected = tf.concat([g.project(row) for g, row in zip(self.grus, rows, strict=True)], 1)

        def run(state: Tensor, pieces: Tensor) -> tuple[Tensor, Tensor]:
            if len(pieces.shape) > 3:
                return _scan(run, state, pieces)
            states = []
            for piece in tf.split(pieces, NEST[-1]):
                halves = zip(self.grus, tf.split(state, ways, axis=1), strict=True)
                recurrent = tf.concat([gru.project_state(half) for gru, half in halves], axis=1)
                states.append(state := gru_update(piece, recurrent, state))
            return state, tf.concat(states, axis=0)

        nested = tf.reshape(projected, [-1, *NEST, ways, 3 * units])
        _, states = run(tf.zeros([1, ways, units]), nested)
        forward, *back = tf.split(tf.reshape(states, [-1, ways * units])[:length], ways, axis=1)
        return tf.concat([forward, *(tf.reverse(row, [0]) for row in back)], axis=1)[None]


def _scan(step: Callable, state: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
    """Like `tf.scan`, but into a plain tensor: LiteRT's form of a TensorArray is far slower."""
    turns = inputs.shape[0] or tf.shape(inputs)[0]
    shape = [*inputs.shape[1:-1], state.shape[-1]]

    def body(turn: Tensor, state: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        state, output = step(state, tf.gather(inputs, turn))
        place = [turn] + [0] * len(shape)
        return turn + 1, state, dynamic_update_slice(outputs, output[None], place)

    start = (0, state, tf.zeros([turns, *shape]))
    return tf.while_loop(lambda turn, *_: turn < turns, body, start)[1:]


def _trace(function: Callable, **specs: tf.TensorSpec) -> tf.types.experimental.ConcreteFunction:
    return tf.function(function, autograph=False).get_concrete_function(**specs)


def _convert(graph: tf.types.experimental.ConcreteFunction, model: Seq2Seq, int8: bool) -> bytes:
    owner = tf.Module()
    owner.weights = [weight.value for weight in model.weights]
    converter = tf.lite.TFLiteConverter.from_concrete_functions([graph], owner)
    converter.optimizations = [tf.lite.Optimize.DEFAULT] if int8 else []
    with quiet():
        return converter.convert()
