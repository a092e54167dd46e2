"""Run a checkpoint's graphs on LiteRT. An interpreter serves one request at a time."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from bot.checkpoint import Checkpoint

MOST_IDLE = (os.cpu_count() or 1) + 2  # each holds its own packed copy of the weights


class Forecast(NamedTuple):
    """What the model expects next, for each beam."""

    probabilities: np.ndarray  # [beams, vocabulary], copying included
    attention: np.ndarray  # [beams, source], or [beams, 0] in a model without attention
    copying: np.ndarray  # [beams, vocabulary]: the part of each probability that is copying


# Takes each beam's last piece, and the beam of the step before that it continues.
Advance = Callable[[Sequence[int], Sequence[int]], Forecast]


class Engine:
    def __init__(self, checkpoint: Checkpoint, threads: int | None = None) -> None:
        self._graphs = [checkpoint.files[name].read_bytes() for name in ("encoder", "step")]
        self._table, self._scales = checkpoint.embedding()
        self._threads = threads or min(2, os.cpu_count() or 1)
        self._idle: list[_Interpreters] = []
        self._lock = threading.RLock()  # the collector may close a forgotten reply under it
        self.busy = 0  # requests that hold interpreters now

    @contextlib.contextmanager
    def read(self, ids: Sequence[int], roles: Sequence[int], beams: int) -> Iterator[Advance]:
        """Encode a prompt, and lend the function that steps the decoder over it."""
        source = np.array(ids)
        with self._borrow() as pair:
            state = pair.start(self._embed(source), np.array([roles], np.int32), beams)

            def advance(pieces: Sequence[int], parents: Sequence[int]) -> Forecast:
                nonlocal state
                out = pair.step(self._embed(pieces), state.take(parents, axis=1))
                state, probabilities = out["next"], out["softmax"][0]
                attention = out["attention"][0] if "attention" in out else probabilities[:, :0]
                copying = np.zeros_like(probabilities)
                if "generate" in out:
                    generate = out["generate"][0]
                    for row, weights in zip(copying, attention * (1 - generate), strict=True):
                        np.add.at(row, source, weights)
                    probabilities = probabilities * generate + copying
                return Forecast(probabilities, attention, copying)

            yield advance

    def warm_up(self) -> None:
        """Make the first interpreters now, so that the first request need not."""
        with self.read([0], [0], 1):
            pass

    def _embed(self, ids: Sequence[int] | np.ndarray) -> np.ndarray:
        return (self._table.take(ids, axis=0) * self._scales.take(ids, axis=0))[None]

    @contextlib.contextmanager
    def _borrow(self) -> Iterator["_Interpreters"]:
        """Take idle interpreters or make more. Nobody waits for another request."""
        with self._lock:
            # Threads that spin beside another request are slower than one thread alone.
            threads = 1 if self.busy else self._threads
            pair = next((idle for idle in reversed(self._idle) if idle.threads == threads), None)
            if pair:
                self._idle.remove(pair)
            self.busy += 1
        try:
            pair = pair or _Interpreters(self._graphs, threads)
            yield pair
        finally:
            with self._lock:
                self.busy -= 1
                self._idle = [*self._idle, pair][-MOST_IDLE:] if pair else self._idle


class _Interpreters:
    """An encoder and a decoder step."""

    def __init__(self, graphs: list[bytes], threads: int) -> None:
        self.threads = threads
        encoder, self._step = (Interpreter(model_content=g, num_threads=threads) for g in graphs)
        self._encode = encoder.get_signature_runner()
        runner = self._step.get_signature_runner()
        self._inputs = {name: d["index"] for name, d in runner.get_input_details().items()}
        self._outputs = {name: d["index"] for name, d in runner.get_output_details().items()}

    def start(self, embedded: np.ndarray, roles: np.ndarray, beams: int) -> np.ndarray:
        """Encode, hand the step its keys and values once, and return the first state."""
        inputs = self._encode(embedded=embedded, roles=roles)
        inputs["state"] = inputs["state"].repeat(beams, axis=1)
        inputs["embedded"] = embedded[:, :1].repeat(beams, axis=1)
        for name, value in inputs.items():
            self._step.resize_tensor_input(self._inputs[name], value.shape)
        self._step.allocate_tensors()
        for name, value in inputs.items():
            self._step.set_tensor(self._inputs[name], value)
        return inputs["state"]

    def step(self, embedded: np.ndarray, state: np.ndarray) -> dict[str, np.ndarray]:
        self._step.set_tensor(self._inputs["embedded"], embedded)
        self._step.set_tensor(self._inputs["state"], state)
        self._step.invoke()
        return {name: self._step.get_tensor(index) for name, index in self._outputs.items()}
