"""Dense and normalizing layers, spelled so that an exported graph needs no shape arithmetic.

Keras's own export to several times as many operations, many of which LiteRT cannot hand to its
fast kernels.
"""

from typing import Any

import keras
from keras import ops

Tensor = Any  # whatever the Keras back end uses


def affine(x: Tensor, kernel: Tensor, bias: Tensor | None = None) -> Tensor:
    """x @ kernel + bias, for x [batch, width] or [batch, time, width]."""
    y = ops.matmul(ops.reshape(x, (-1, kernel.shape[0])), ops.cast(kernel, x.dtype))
    if bias is not None:
        y += ops.cast(bias, x.dtype)
    return y if len(x.shape) == 2 else ops.reshape(y, (ops.shape(x)[0], -1, kernel.shape[1]))


class Dense(keras.layers.Dense):
    def __init__(
        self, width: int, units: int, name: str, bias: bool = True, **initializers: Any
    ) -> None:
        super().__init__(units, use_bias=bias, name=name, **initializers)
        self.build((None, width))

    def call(self, x: Tensor) -> Tensor:
        return affine(x, self.kernel, self.bias)


class Norm(keras.layers.LayerNormalization):
    def __init__(self, width: int, name: str) -> None:
        super().__init__(epsilon=1e-5, name=name)
        self.build((None, None, width))

    def call(self, x: Tensor) -> Tensor:
        x = ops.cast(x, "float32")
        x -= ops.mean(x, axis=-1, keepdims=True)
        x *= ops.rsqrt(ops.mean(ops.square(x), axis=-1, keepdims=True) + self.epsilon)
        return ops.cast(x * self.gamma + self.beta, self.compute_dtype)
