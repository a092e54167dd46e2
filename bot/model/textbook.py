"""The textbook designs: one GRU encoder, one GRU decoder, and Bahdanau attention or none."""

import keras
from keras import ops

from bot.checkpoint.config import ModelConfig
from bot.model.attention import Bahdanau
from bot.model.layers import Dense, Tensor
from bot.model.recurrence import GRU, Recurrence


class Textbook(keras.Layer):
    """`plain`, `bahdanau` and `bigru`. `bot.model.seq2seq` documents the methods."""

    def __init__(self, config: ModelConfig, recurrence: type[Recurrence]) -> None:
        super().__init__(name="textbook")
        units = config.units
        self.encoder = recurrence(config.embedding, units, config.design == "bigru", "encoder")
        self.bahdanau = Bahdanau(units, config.attention_units) if config.attends else None
        self.gru = GRU(units + config.embedding, units, "decoder.gru")
        self.logits = Dense(units, config.vocabulary, "decoder.logits")
        self.dropout = keras.layers.Dropout(config.dropout)

    def encode(
        self, x: Tensor, roles: Tensor, mask: Tensor | None, lengths: Tensor | None, training: bool
    ) -> tuple[list[Tensor], list[Tensor]]:
        memory = self.encoder(self.dropout(x, training=training), lengths)
        last = self.encoder.last(memory, lengths)
        return [*self.bahdanau.index(memory)] if self.bahdanau else [last[:, None]], [last]

    def decode(
        self,
        x: Tensor,
        states: list[Tensor],
        source: list[Tensor],
        mask: Tensor | None,
        training: bool,
    ) -> tuple[Tensor, Tensor | None, None, list[Tensor]]:
        x, (state,), attention = self.dropout(x, training=training), states, None
        if self.bahdanau is None:
            context = source[0] + ops.zeros_like(x[..., :1])  # the same at every step
            after = self.gru.run(ops.concatenate([context, x], axis=-1), state)
        elif len(state.shape) == 3:
            after, attention = self._step(x, state, source, mask)
        else:
            # Attention looks from the previous state, so teacher forcing must go step by step.
            def step(before: tuple[Tensor, Tensor], piece: Tensor) -> tuple[Tensor, Tensor]:
                now = self._step(piece[:, None], before[0], source, mask)
                return now, now

            first = (state[:, None], ops.zeros_like(mask, "float32")[:, None])
            _, steps = ops.scan(step, first, ops.transpose(x, (1, 0, 2)))
            after, attention = (ops.transpose(each[:, :, 0], (1, 0, 2)) for each in steps)
        return self.dropout(after, training=training), attention, None, [after]

    def _step(
        self, x: Tensor, state: Tensor, source: list[Tensor], mask: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        assert self.bahdanau is not None
        context, attention = self.bahdanau.attend(state, source[0], source[1], mask)
        return self.gru.advance(ops.concatenate([context, x], axis=-1), state), attention
