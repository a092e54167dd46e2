"""Attention over the source. Keys are returned to the caller, never kept on a layer.

`mask` is [batch, source], true where there is text; None means that there is no padding.
"""

from functools import partial

import keras
from keras import ops

from bot.model.layers import Dense, Tensor


def _dot(a: Tensor, b: Tensor) -> Tensor:
    """a @ bᵀ. LiteRT repacks b at every step, and does so much faster from this layout."""
    return ops.matmul(a, ops.swapaxes(b, -1, -2))


def _softmax(scores: Tensor, mask: Tensor | None) -> Tensor:
    """Weights in float32 from scores [batch, ..., source], with exactly none on padding."""
    scores = ops.cast(scores, "float32")
    if mask is not None:
        shape = (ops.shape(mask)[0], *[1] * (len(scores.shape) - 2), -1)
        scores += ops.reshape(ops.where(mask, 0.0, -1e9), shape)
    return ops.softmax(scores)


class Bahdanau(keras.Layer):
    """Additive attention, v · tanh(W1 memory + W2 query) (Bahdanau et al. 2015)."""

    def __init__(self, width: int, units: int) -> None:
        super().__init__(name="bahdanau")
        # Where tanh is straight, the query shifts all scores alike and the softmax ignores it.
        # So each unit starts on one of its bends.
        small = partial(keras.initializers.VarianceScaling, 0.2)
        bends = keras.initializers.Constant(0.8)
        self.key = Dense(width, units, "bahdanau.key", bias=False, kernel_initializer=small())
        self.query = Dense(
            width, units, "bahdanau.query", kernel_initializer=small(), bias_initializer=bends
        )
        with keras.name_scope(self.name):
            self.v = self.add_weight(
                (units,), keras.initializers.Constant(2 / units**0.5), name="v"
            )

    def index(self, memory: Tensor) -> tuple[Tensor, Tensor]:
        """Keys [batch, source, units] and values [batch, width, source]."""
        return self.key(memory), ops.swapaxes(memory, 1, 2)

    def attend(
        self, x: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """The context [batch, time, width] and its weights [batch, time, source]."""
        hidden = ops.tanh(ops.expand_dims(keys, 1) + ops.expand_dims(self.query(x), 2))
        weights = _softmax(ops.sum(hidden * ops.cast(self.v, hidden.dtype), axis=-1), mask)
        return _dot(ops.cast(weights, values.dtype), values), weights


class MultiHead(keras.Layer):
    """Scaled dot-product attention with several heads (Vaswani et al. 2017)."""

    def __init__(self, width: int, heads: int, name: str) -> None:
        super().__init__(name=name)
        self.heads, self.depth = heads, width // heads
        self.query, self.key, self.value = (
            Dense(width, width, f"{name}.{part}", bias=False) for part in ("query", "key", "value")
        )
        self.merge = Dense(width, width, f"{name}.output", bias=False, kernel_initializer="zeros")

    def index(self, memory: Tensor) -> tuple[Tensor, Tensor]:
        """Keys [batch, heads, source, depth] and values [batch, heads, depth, source]."""
        keys = ops.transpose(self._split(self.key(memory) * self.depth**-0.5), (0, 2, 1, 3))
        return keys, ops.transpose(self._split(self.value(memory)), (0, 2, 3, 1))

    def attend(self, x: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
        queries = ops.transpose(self._split(self.query(x)), (0, 2, 1, 3))
        weights = ops.cast(_softmax(_dot(queries, keys), mask), values.dtype)
        mixed = ops.transpose(_dot(weights, values), (0, 2, 1, 3))
        return self.merge(ops.reshape(mixed, (ops.shape(x)[0], -1, self.heads * self.depth)))

    def _split(self, x: Tensor) -> Tensor:
        return ops.reshape(x, (ops.shape(x)[0], -1, self.heads, self.depth))
