"""The shipped design: blocks of GRU, attention and feed-forward, under a Bahdanau copy head."""

import keras
from keras import ops

from bot.checkpoint.config import ModelConfig
from bot.model.attention import Bahdanau, MultiHead
from bot.model.layers import Dense, Norm, Tensor, affine
from bot.model.recurrence import GRU, Recurrence


class Block(keras.Layer):
    """What follows the GRU in a block, in the encoder and the decoder alike."""

    def __init__(self, config: ModelConfig, gru: keras.Layer, name: str) -> None:
        super().__init__(name=name)
        width = config.units
        self.gru_norm, self.gru = Norm(width, f"{name}.gru_norm"), gru
        self.attention_norm = Norm(width, f"{name}.attention_norm")
        self.attention = MultiHead(width, config.heads, f"{name}.attention")
        self.ffn_norm = Norm(width, f"{name}.ffn_norm")
        self.up = Dense(width, config.feed_forward, f"{name}.ffn.up")
        self.down = Dense(
            config.feed_forward, width, f"{name}.ffn.down", kernel_initializer="zeros"
        )
        self.dropout = keras.layers.Dropout(config.dropout)

    def mix(
        self,
        x: Tensor,
        states: Tensor,
        index: tuple[Tensor, Tensor] | None,
        mask: Tensor | None,
        training: bool,
    ) -> Tensor:
        """Add the GRU's states, attention and feed-forward to x. With no index, x attends to x."""
        x += self.dropout(states, training=training)
        y = self.attention_norm(x)
        attended = self.attention.attend(y, *(index or self.attention.index(y)), mask)
        x += self.dropout(attended, training=training)
        return x + self.dropout(self.down(ops.relu(self.up(self.ffn_norm(x)))), training=training)


class Blocks(keras.Layer):
    """The encoder and decoder. `bot.model.seq2seq` documents the methods."""

    def __init__(
        self, config: ModelConfig, embedding: keras.Layer, recurrence: type[Recurrence]
    ) -> None:
        super().__init__(name="head")
        width = self.width = config.units
        self.embedding = embedding
        self.roles = keras.layers.Embedding(4, width, name="role_embedding")
        self.roles.build()
        self.encoder = [
            Block(config, recurrence(width, width, True, f"encoder.{i}"), f"encoder.{i}")
            for i in range(config.encoder_blocks)
        ]
        self.encoder_norm = Norm(width, "encoder.norm")
        self.bridge = Dense(width, width, "bridge")
        self.decoder = [
            Block(config, GRU(width, width, f"decoder.{i}.gru"), f"decoder.{i}")
            for i in range(config.decoder_blocks)
        ]
        self.decoder_norm = Norm(width, "decoder.norm")
        self.bahdanau = Bahdanau(width, config.attention_units)
        self.gru = GRU(2 * width, width, "head.gru")
        self.project = Dense(3 * width, width, "head.project")
        self.head_norm = Norm(width, "head.norm")
        self.gate = Dense(3 * width, 1, "head.gate")
        with keras.name_scope(self.name):
            self.bias = self.add_weight((config.vocabulary,), "zeros", name="vocabulary_bias")

    def encode(
        self, x: Tensor, roles: Tensor, mask: Tensor | None, lengths: Tensor | None, training: bool
    ) -> tuple[list[Tensor], list[Tensor]]:
        x += affine(ops.one_hot(roles, 4, dtype=x.dtype), self.roles.embeddings)
        for block in self.encoder:
            x = block.mix(x, block.gru(block.gru_norm(x), lengths), None, mask, training)
        memory = self.encoder_norm(x)
        source = [*self.bahdanau.index(memory)]
        for block in self.decoder:
            source += block.attention.index(memory)
        return source, [ops.tanh(self.bridge(memory[:, 0]))] * (len(self.decoder) + 1)

    def decode(
        self,
        x: Tensor,
        states: list[Tensor],
        source: list[Tensor],
        mask: Tensor | None,
        training: bool,
    ) -> tuple[Tensor, Tensor, Tensor, list[Tensor]]:
        # No attention result feeds an earlier GRU, so each GRU takes the whole target in one call.
        keys, values, *indexes = source
        after = []
        for i, block in enumerate(self.decoder):
            after.append(block.gru.run(block.gru_norm(x), states[i]))
            x = block.mix(x, after[-1], (indexes[2 * i], indexes[2 * i + 1]), mask, training)
        x = self.decoder_norm(x)

        context, attention = self.bahdanau.attend(x, keys, values, mask)
        read = ops.concatenate([context, x], axis=-1)
        after.append(self.gru.run(read, states[-1]))
        features = ops.concatenate([after[-1], read], axis=-1)

        hidden = self.head_norm(self.project(features)) * self.width**-0.5
        return hidden, attention, ops.sigmoid(ops.cast(self.gate(features), "float32")), after

    def logits(self, hidden: Tensor) -> Tensor:
        return affine(hidden, ops.transpose(self.embedding.embeddings), self.bias)
