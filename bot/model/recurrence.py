"""GRUs (Cho et al. 2014), in Keras's `reset_after` form, which cuDNN also computes."""

import keras
from keras import ops

from bot.checkpoint.config import AHEAD
from bot.model.layers import Tensor, affine


def gru_update(projected: Tensor, recurrent: Tensor, state: Tensor) -> Tensor:
    """The next state [..., units], from the input's and the state's projections [..., 3 units]."""
    x_update, x_reset, x_candidate = ops.split(projected, 3, axis=-1)
    h_update, h_reset, h_candidate = ops.split(recurrent, 3, axis=-1)
    update, reset = ops.sigmoid(x_update + h_update), ops.sigmoid(x_reset + h_reset)
    candidate = ops.tanh(x_candidate + reset * h_candidate)
    return candidate + update * (state - candidate)


class GRU(keras.layers.GRU):
    """Keras's GRU over a whole sequence, which can also take a single step."""

    def __init__(self, width: int, units: int, name: str) -> None:
        super().__init__(units, return_sequences=True, name=name)
        self.build((None, None, width))

    def project(self, x: Tensor) -> Tensor:
        return affine(x, self.cell.kernel, self.cell.bias[0])

    def project_state(self, state: Tensor) -> Tensor:
        return affine(state, self.cell.recurrent_kernel, self.cell.bias[1])

    def advance(self, x: Tensor, state: Tensor) -> Tensor:
        """One step of each row: [..., width] and [..., units] give the next state."""
        return gru_update(self.project(x), self.project_state(state), state)

    def run(self, x: Tensor, state: Tensor) -> Tensor:
        """All states for x [batch, time, width], from a first state [batch, units].

        A state of [1, rows, units] instead makes x [1, rows, width] one step of as many beams.
        """
        if len(state.shape) == 3:
            return self.advance(x, state)
        if not isinstance(x.shape[1], int) or x.shape[1] > AHEAD:
            return self(x, initial_state=state)
        pieces = ops.split(
            self.project(x), x.shape[1], axis=1
        )  # so few that a loop would cost more
        state = state[:, None]
        states = [state := gru_update(piece, self.project_state(state), state) for piece in pieces]
        return ops.concatenate(states, axis=1)


class Recurrence(keras.Layer):
    """An encoder's GRU: one that reads forwards, or two with half the units, one each way."""

    def __init__(self, width: int, units: int, both_ways: bool, name: str) -> None:
        super().__init__(name=f"{name}.recurrence")
        ways = ["forward", "backward"][: 1 + both_ways]
        self.grus = [GRU(width, units // len(ways), f"{name}.{way}") for way in ways]
        self.built = True

    def call(self, x: Tensor, lengths: Tensor) -> Tensor:
        """[batch, source, width] -> [batch, source, units]. Padding must follow each row's text."""
        states = [self.grus[0](x)]
        if len(self.grus) == 2:
            # Reversing a row within its own length keeps its padding last. No GRU then needs a
            # mask, which would rule out cuDNN on some back ends.
            places = ops.arange(ops.shape(x)[1])[None]
            order = ops.where(places < lengths[:, None], lengths[:, None] - 1 - places, places)
            states.append(_reorder(self.grus[1](_reorder(x, order)), order))
        return ops.concatenate(states, axis=-1)

    def last(self, states: Tensor, lengths: Tensor | None) -> Tensor:
        """Each direction's state once it has read the whole row: [batch, units]."""
        end = states[:, -1] if lengths is None else _reorder(states, lengths[:, None] - 1)[:, 0]
        if len(self.grus) == 1:
            return end
        half = self.grus[0].units
        return ops.concatenate([end[:, :half], states[:, 0, half:]], axis=-1)


def _reorder(x: Tensor, order: Tensor) -> Tensor:
    """Pick places order [batch, n] from each row of x [batch, source, width]."""
    batch, length, width = ops.shape(x)
    flat = order + ops.arange(batch)[:, None] * length
    return ops.take(ops.reshape(x, (-1, width)), flat, axis=0)
