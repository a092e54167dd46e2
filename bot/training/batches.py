"""Batches of rows of like length, in an order that the seed fixes, so that a run can resume."""

import functools

import numpy as np
import tensorflow as tf

from bot.training.corpus import Corpus
from bot.training.drills import Drills
from tokenizer import BOS, PAD, SEP

MOST_ROWS = 64


class Batches:
    def __init__(self, corpus: Corpus | Drills, pieces: int, seed: int) -> None:
        """A batch holds about `pieces` pieces. Each bucket's rows are within a fifth in length."""
        self._corpus, self._seed = corpus, seed
        sizes = corpus.lengths.sum(axis=1)
        bucket_of = np.ceil(np.log(np.maximum(sizes, 16)) / np.log(1.2))
        self._buckets = []
        for bucket in np.unique(bucket_of):
            rows = np.flatnonzero(bucket_of == bucket)
            together = np.clip(pieces // sizes[rows].max(), 1, MOST_ROWS)
            self._buckets.append((rows, -(-len(rows) // together)))
        self.per_epoch = int(sum(batches for _, batches in self._buckets))
        self._epoch = functools.lru_cache(2)(self._shuffle)

    def __getitem__(self, step: int) -> np.ndarray:
        """The rows of one step, in whichever epoch it falls."""
        return self._epoch(step // self.per_epoch)[step % self.per_epoch]

    def dataset(self, start: int, context: tf.distribute.InputContext) -> tf.data.Dataset:
        """This worker's share of every batch from `start` on, one element for each replica."""
        replicas = context.num_replicas_in_sync
        local = replicas // context.num_input_pipelines

        def share(number: int) -> tuple[np.ndarray, ...]:
            step, replica = divmod(int(number), local)
            return self.padded(self[step][context.input_pipeline_id * local + replica :: replicas])

        def load(number: tf.Tensor) -> tuple[tf.Tensor, ...]:
            parts = tf.numpy_function(share, [number], [tf.int32] * 4)
            return tuple(tf.ensure_shape(part, [None, None]) for part in parts)

        # Not from_generator, which retunes malloc in a way that slows every later step.
        return tf.data.Dataset.counter(start * local).map(load).prefetch(2 * local)

    def _shuffle(self, epoch: int) -> list[np.ndarray]:
        chance = np.random.default_rng([self._seed, epoch])
        batches = [
            b for rows, n in self._buckets for b in np.array_split(chance.permutation(rows), n)
        ]
        return [batches[i] for i in chance.permutation(len(batches))]

    def padded(self, rows: np.ndarray) -> tuple[np.ndarray, ...]:
        """Ids and roles [batch, source], and the decoder's input and target [batch, time].

        With no rows it is a batch that counts for nothing, since every replica must take a step.
        """
        examples = [self._corpus[row] for row in rows] or [list(np.array([[SEP], [0], [PAD]]))]
        ids, roles, target = (_stack(column) for column in zip(*examples, strict=True))
        return ids, roles, np.pad(target[:, :-1], [(0, 0), (1, 0)], constant_values=BOS), target


def _stack(rows: tuple[np.ndarray, ...]) -> np.ndarray:
    stacked = np.full((len(rows), max(map(len, rows))), PAD, np.int32)
    for into, row in zip(stacked, rows, strict=True):
        into[: len(row)] = row
    return stacked
