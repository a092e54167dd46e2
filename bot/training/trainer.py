"""One `GradientTape` step for a CPU, a GPU, several GPUs and several machines."""

import functools
import os
from collections.abc import Callable, Iterator

import keras
import numpy as np
import tensorflow as tf

from bot.model.layers import Tensor
from bot.model.loss import summed_loss
from bot.model.seq2seq import Seq2Seq
from bot.training.batches import Batches
from bot.training.start import Start
from tokenizer import PAD


def choose_strategy() -> tf.distribute.Strategy:
    """Call this before TensorFlow has done anything else."""
    if "TF_CONFIG" in os.environ:
        return tf.distribute.MultiWorkerMirroredStrategy()
    several = len(tf.config.list_physical_devices("GPU")) > 1
    return tf.distribute.MirroredStrategy() if several else tf.distribute.get_strategy()


class Trainer:
    def __init__(
        self, strategy: tf.distribute.Strategy, start: Start, frozen: bool, half: bool
    ) -> None:
        """`frozen` keeps the embedding as it starts. `half` is mixed precision, for a GPU."""
        self.strategy = strategy
        self.is_chief = strategy.extended.should_checkpoint if "TF_CONFIG" in os.environ else True
        with strategy.scope():
            keras.config.set_dtype_policy("mixed_float16" if half else "float32")
            self.model = Seq2Seq(start.config)
            keras.config.set_dtype_policy("float32")
            self.model.embedding.trainable = not frozen
            optimizer = _optimizer(start.checkpoint is None, 1 / strategy.num_replicas_in_sync)
            self.optimizer = keras.optimizers.LossScaleOptimizer(optimizer) if half else optimizer
            self.optimizer.build(self.model.trainable_variables)
        if start.checkpoint:
            self.model.assign(start.checkpoint.weights())
        if start.vectors:
            table = self.model.embedding.embeddings.numpy()
            table[start.vectors[0]] = start.vectors[1]
            self.model.embedding.embeddings.assign(table)
        self._steps: dict[bool, Callable] = {}

    @property
    def variables(self) -> list[keras.Variable]:
        """All that a resumed run needs: weights, dropout's seeds and the optimizer's moments."""
        return [*self.model.variables, *self.optimizer.variables]

    def feed(self, batches: Batches, start: int) -> Iterator:
        dataset = functools.partial(batches.dataset, start)
        return iter(self.strategy.distribute_datasets_from_function(dataset))

    def step(self, feed: Iterator, signals: list[float], learning_rate: float | None) -> np.ndarray:
        """Take one batch, and learn from it if there is a rate.

        Returns the sums over all replicas of the loss, the pieces and the rows, and then the mean
        of each signal. That is how workers agree on when to validate and to stop.
        """
        if training := learning_rate is not None:
            self.optimizer.learning_rate = learning_rate
        if training not in self._steps:

            def run(batch: tuple, signals: Tensor) -> Tensor:
                totals = self.strategy.run(self._replica_step, (batch, signals, training))
                return self.strategy.reduce("SUM", totals, axis=None)

            specs = [feed.element_spec, tf.TensorSpec([None])]  # type: ignore[attr-defined]
            self._steps[training] = tf.function(run, input_signature=specs, autograph=False)
        return self._steps[training](next(feed), tf.constant(signals, tf.float32)).numpy()

    def _replica_step(self, batch: tuple, signals: Tensor, training: bool) -> Tensor:
        ids, roles, before, target = batch
        written = tf.cast(target != PAD, tf.float32)
        pieces, rows = tf.reduce_sum(written), tf.reduce_sum(written[:, 0])
        replicas = tf.distribute.get_replica_context()
        everyone = replicas.all_reduce("SUM", pieces)
        with tf.GradientTape() as tape:
            loss = summed_loss(self.model(ids, roles, before, training=training), ids, target)
            scaled = self.optimizer.scale_loss(loss / everyone)
        if training:
            weights = self.model.trainable_variables
            gradients = list(map(tf.convert_to_tensor, tape.gradient(scaled, weights)))
            # Keras looks for overflow and clips on each replica, and only then sums over them. So
            # each is given the same share of the whole gradient, and clips at that share of 1.
            self.optimizer.apply(replicas.all_reduce("MEAN", gradients), weights)
        shared = signals / self.strategy.num_replicas_in_sync
        return tf.concat([[loss, pieces, rows], shared], axis=0)


def _optimizer(from_scratch: bool, clip: float) -> keras.Optimizer:
    """Muon learns to copy in a few hundred steps, where AdamW stalls. AdamW's steps cost less."""
    if from_scratch:
        not_matrices = ["embedding", "logits", "gate", "bias"]
        return keras.optimizers.Muon(
            0.0, exclude_layers=not_matrices, weight_decay=0.05, global_clipnorm=clip
        )
    return keras.optimizers.AdamW(0.0, weight_decay=0.01, beta_2=0.98, global_clipnorm=clip)
