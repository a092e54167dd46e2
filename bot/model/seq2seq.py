"""One model class for every design: a teacher-forced call, and `encode` and `step`."""

from typing import NamedTuple

import keras
import numpy as np
from keras import ops

from bot.checkpoint.config import ModelConfig
from bot.errors import CheckpointError
from bot.model.blocks import Blocks
from bot.model.layers import Tensor
from bot.model.recurrence import Recurrence
from bot.model.textbook import Textbook
from tokenizer import PAD


class Prediction(NamedTuple):
    """P(piece) = generate * softmax(logits)[piece] + (1 - generate) * attention on that piece."""

    logits: Tensor  # [batch, time, vocabulary]
    attention: Tensor | None  # [batch, time, source]; None in a design without attention
    generate: Tensor | None  # [batch, time, 1]; None in a design that cannot copy


class Seq2Seq(keras.Model):
    def __init__(self, config: ModelConfig, recurrence: type[Recurrence] = Recurrence) -> None:
        super().__init__(name="gistbot")
        self.config = config
        spread = keras.initializers.RandomNormal(stddev=0.5)
        self.embedding = keras.layers.Embedding(
            config.vocabulary, config.embedding, spread, name="embedding"
        )
        self.embedding.build()
        self.design = (
            Blocks(config, self.embedding, recurrence)
            if config.design == "blocks"
            else Textbook(config, recurrence)
        )
        self.built = True

    def call(
        self, ids: Tensor, roles: Tensor, before: Tensor, training: bool = False
    ) -> Prediction:
        """Predict what follows each piece of `before` [batch, time], given ids [batch, source]."""
        mask = ops.not_equal(ids, PAD)
        lengths = ops.sum(ops.cast(mask, "int32"), axis=1)
        source, states = self.design.encode(self.embedding(ids), roles, mask, lengths, training)
        hidden, attention, generate, _ = self.design.decode(
            self.embedding(before), states, source, mask, training
        )
        return Prediction(self.design.logits(hidden), attention, generate)

    def encode(self, embedded: Tensor, roles: Tensor) -> tuple[list[Tensor], Tensor]:
        """Read one prompt [1, source, embedding].

        Returns all that the steps need of the source, and the first state [1, 1, GRUs * units].
        """
        lengths = ops.sum(ops.ones_like(roles), axis=1)
        source, states = self.design.encode(embedded, roles, None, lengths, False)
        return source, ops.concatenate(states, axis=-1)[:, None]

    def step(self, embedded: Tensor, state: Tensor, source: list[Tensor]) -> dict[str, Tensor]:
        """Advance beams that share a source: [1, beams, embedding] and [1, beams, GRUs * units].

        With a state of [1, GRUs * units], the rows are pieces in a row instead. Returns the `next`
        state, the `hidden` vectors that `design.logits` takes, and what else a `Prediction` has.
        """
        states = ops.split(state, state.shape[-1] // self.config.units, axis=-1)
        hidden, attention, generate, after = self.design.decode(
            embedded, list(states), source, None, False
        )
        out = {"hidden": hidden, "attention": attention, "generate": generate}
        return {"next": ops.concatenate(after, axis=-1)} | {
            name: x for name, x in out.items() if x is not None
        }

    def named_weights(self) -> dict[str, keras.Variable]:
        """Every weight, by the name that it has in a checkpoint."""
        paths = (weight.path.replace("/gru_cell", "").split("/")[-2:] for weight in self.weights)
        names = (".".join(path).removesuffix(".embeddings") for path in paths)
        return dict(zip(names, self.weights, strict=True))

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: ops.convert_to_numpy(w) for name, w in self.named_weights().items()}

    def assign(self, arrays: dict[str, np.ndarray]) -> None:
        """Set every weight. A missing, extra or misshapen one is an error."""
        weights = self.named_weights()
        expected = {(name, tuple(weight.shape)) for name, weight in weights.items()}
        if odd := expected ^ {(name, array.shape) for name, array in arrays.items()}:
            raise CheckpointError(
                f"The weights do not fit the model's config, starting with '{min(odd)[0]}'. "
                "Use the weights and the config of one checkpoint."
            )
        for name, weight in weights.items():
            weight.assign(arrays[name].astype(np.float32))
