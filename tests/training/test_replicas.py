"""Two logical CPUs stand for two GPUs. They must be set up before TensorFlow starts, so this file
also runs as a script."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest


def measure():
    import tensorflow as tf

    (cpu,) = tf.config.list_physical_devices("CPU")
    tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)

    import keras

    from bot.checkpoint.folder import Checkpoint
    from bot.training import trainer as training
    from bot.training.batches import Batches
    from bot.training.corpus import Corpus
    from bot.training.rows import Row, Troubles
    from bot.training.start import Start

    saved = Checkpoint.open("tests/cases/format-1")
    start = Start(replace(saved.config, dropout=0), saved.tokenizer(), "", 0, 0, saved)
    rows = [Row("summary", "", "paint it red", (target,)) for target in ("BLUE", "GREEN")]
    batches = Batches(Corpus(rows, start.tokenizer, 64, Troubles()), 1000, 0)
    two = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
    # Unlike Adam's, the length of a plain step shows the clipping.
    training._optimizer = lambda _, clip: keras.optimizers.SGD(0.0, global_clipnorm=clip)

    def moved(strategy, half):
        trainer = training.Trainer(strategy, start, frozen=False, half=half)
        before = trainer.model.arrays()
        trainer.step(trainer.feed(batches, 0), [], 1.0)
        return np.concatenate([(w - before[n]).ravel() for n, w in trainer.model.arrays().items()])

    alone, together = moved(tf.distribute.get_strategy(), False), moved(two, False)
    loss = training.summed_loss

    def overflowing_on_the_second(*arguments):
        replica = tf.distribute.get_replica_context().replica_id_in_sync_group
        return loss(*arguments) * tf.where(tf.equal(replica, 1), 1e30, 1e-6)

    training.summed_loss = overflowing_on_the_second
    steps = {"together": together, "apart": together - alone, "overflowed": moved(two, True)}
    return {name: float(np.linalg.norm(step)) for name, step in steps.items()}


def test_replicas_clip_as_one_and_skip_a_step_that_overflows_on_any(root):
    done = subprocess.run([sys.executable, __file__], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    wanted = {"together": 1, "apart": 0, "overflowed": 0}
    assert json.loads(done.stdout) == pytest.approx(wanted, abs=1e-4)


if __name__ == "__main__":
    print(json.dumps(measure()))
