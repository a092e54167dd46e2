"""The training loop: the schedule, validation, early stopping and Ctrl-C."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Iterator
from typing import Literal

import numpy as np
from tqdm import tqdm

from bot.training.batches import Batches
from bot.training.options import Options
from bot.training.progress import Progress
from bot.training.start import Start
from bot.training.trainer import Trainer

VALIDATIONS = 12  # in a run, and one more every VALIDATE_EVERY steps
VALIDATE_EVERY = 2000
SAVE_EVERY = 60  # seconds
WARM_UP = 40  # steps

Ending = Literal["finished", "stopped early", "interrupted", "diverged"]


def run(
    trainer: Trainer,
    batches: Batches,
    validation: Batches,
    drills: Batches | None,
    progress: Progress,
    start: Start,
    options: Options,
) -> Ending:
    """The schedule follows the epochs or the clock, whichever runs out first."""
    epochs = options.epochs or (math.inf if options.minutes else start.epochs)
    steps, seconds = epochs * batches.per_epoch, 60 * (options.minutes or math.inf)
    feed = trainer.feed(batches, progress.step)
    began, saved, first = time.monotonic() - progress.seconds, -math.inf, progress.step
    peak = options.learning_rate or start.learning_rate
    recent = np.zeros(2)  # loss and pieces since the last validation
    shape = "{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left{postfix}"
    bar = tqdm(
        total=1.0,
        initial=progress.done,
        bar_format=shape,
        disable=None if trainer.is_chief else True,
    )

    with bar, _interruption() as interrupted:
        if drills and not progress.step:
            _drill(trainer, drills, peak, began + seconds / 3, interrupted)
        while True:
            warm = min(1, (progress.step + 1) / min(WARM_UP, steps / 10 + 1))
            rate = peak * warm * min(1, 0.02 + 1.5 * (1 - progress.done))
            before = time.monotonic()
            signals = [(before - began) / seconds, interrupted.is_set()]
            loss, pieces, rows, clock, stopping = trainer.step(feed, signals, rate).tolist()
            if not math.isfinite(loss):
                return "diverged"

            was, now = progress.done, time.monotonic()
            progress.step += 1
            progress.seconds, progress.done = (
                now - began,
                min(1, max(progress.step / steps, clock, was)),
            )
            if progress.step > first + 1:  # the first one builds the graph
                progress.rows += int(rows)
                progress.stepping += now - before
            recent += loss, pieces
            bar.set_postfix_str(f"loss {recent[0] / recent[1]:.3f}", refresh=False)
            bar.update(progress.done - was)

            due = int(progress.done * VALIDATIONS) > int(was * VALIDATIONS)
            if due or stopping or progress.step % VALIDATE_EVERY == 0:
                if not _validate(trainer, validation, progress, recent[0] / recent[1]):
                    return "diverged"
                recent[:] = 0
            if trainer.is_chief and (stopping or now - saved > SAVE_EVERY):
                progress.save(options.out, trainer.variables)
                saved = now
            if progress.done == 1:
                return "finished"
            if stopping:
                return "interrupted"
            if progress.since_best >= options.patience:
                return "stopped early"


def _drill(
    trainer: Trainer, drills: Batches, rate: float, deadline: float, interrupted: threading.Event
) -> None:
    feed = trainer.feed(drills, 0)
    for step in range(drills.per_epoch):
        enough = interrupted.is_set() or time.monotonic() > deadline
        if trainer.step(feed, [enough], rate * min(1, (step + 1) / WARM_UP))[-1]:
            return


def _validate(trainer: Trainer, batches: Batches, progress: Progress, training: float) -> bool:
    """Keep the weights if they are the best yet. Returns whether the loss is a number."""
    feed = trainer.feed(batches, 0)
    loss, pieces, _ = sum(trainer.step(feed, [], None) for _ in range(batches.per_epoch)).tolist()  # type: ignore[union-attr]
    if not math.isfinite(loss):
        return False
    progress.curve.append((progress.step, training, loss / pieces))
    if progress.since_best == 0:
        progress.best = trainer.model.arrays()
    if trainer.is_chief:
        tqdm.write(
            f"Step {progress.step:,}: loss {training:.3f}, on validation {loss / pieces:.3f}"
        )
    return True


@contextlib.contextmanager
def _interruption() -> Iterator[threading.Event]:
    """Ctrl-C or SIGTERM asks for a clean stop. A second one has its usual effect."""
    asked = threading.Event()
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def ask(*_: object) -> None:
        asked.set()
        restore()

    for number in usual:
        signal.signal(number, ask)
    try:
        yield asked
    finally:
        restore()
