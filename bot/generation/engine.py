"""Run a checkpoint's graphs on LiteRT. An interpreter serves one request at a time."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from bot.checkpoint.config import AHEAD
from bot.checkpoint.folder import Checkpoint
from bot.cores import cores
from tokenizer import PAD

MOST_IDLE = cores() + 2  # each holds its own packed copy of the weights


@dataclass
class Forecast:
    """What the model expects next, for each beam."""

    softmax: Callable[[], np.ndarray]  # [beams, vocabulary]. It is 40% of a step, so only on demand
    attention: np.ndarray  # [beams, source], or [beams, 0] in a model without attention
    generate: np.ndarray | None  # [beams, 1]; None in a model that cannot copy
    source: np.ndarray  # its ids

    @cached_property
    def probabilities(self) -> np.ndarray:
        """[beams, vocabulary], copying included."""
        if self.generate is None:
            return self.softmax()
        mixed = self.softmax() * self.generate
        for beam, weights in enumerate(self.attention * (1 - self.generate)):
            np.add.at(mixed[beam], self.source, weights)
        return mixed

    def odds(self, beam: int) -> np.ndarray:
        return self.probabilities[beam]

    def copying(self, beam: int, piece: int) -> float:
        """The part of a piece's probability that comes from the source."""
        if self.generate is None:
            return 0
        return float((1 - self.generate[beam, 0]) * self.attention[beam].dot(self.source == piece))


class Advance(Protocol):
    def __call__(
        self, pieces: Sequence[int], parents: Sequence[int], coming: Sequence[int] | None = None
    ) -> Forecast:
        """Takes each beam's last piece, and the beam of the step before that it continues.

        `coming` are the pieces that will follow, where the caller knows them.
        """


class Engine:
    def __init__(self, checkpoint: Checkpoint, threads: int | None = None) -> None:
        self._graphs = checkpoint.graphs()
        self._table, self._scales = checkpoint.embedding()
        self.threads = threads or min(2, cores())
        self._idle: list[_Interpreters] = []
        self._lock = threading.RLock()  # the collector may close a forgotten reply under it
        self.busy = 0  # requests that hold interpreters now

    @contextlib.contextmanager
    def read(self, ids: Sequence[int], roles: Sequence[int], beams: int) -> Iterator[Advance]:
        """Encode a prompt, and lend the function that steps the decoder over it."""
        source = np.array(ids)
        with self._borrow() as graphs:
            graphs["encoder"].load(embedded=self.embed(source), roles=np.array([roles], np.int32))
            encoded = graphs["encoder"].run()
            state = encoded.pop("state")
            ahead = beams == 1 and "ahead" in self._graphs
            graph = graphs["ahead" if ahead else "step"]
            state = state[0] if ahead else state.repeat(beams, axis=1)
            graph.load(
                embedded=self.embed([PAD] * (AHEAD if ahead else beams)), state=state, **encoded
            )
            del encoded
            yield (self._guessing if ahead else self._stepping)(graphs, state, source)

    def warm_up(self) -> None:
        """Make the first interpreters now, so that the first request need not."""
        with self.read([PAD], [0], 1):
            pass

    def _stepping(self, graphs: "_Interpreters", state: np.ndarray, source: np.ndarray) -> Advance:
        def advance(
            pieces: Sequence[int], parents: Sequence[int], coming: Sequence[int] | None = None
        ) -> Forecast:
            nonlocal state
            out = graphs["step"].run(embedded=self.embed(pieces), state=state.take(parents, axis=1))
            state = out["next"]
            return _forecast(graphs, out, slice(None), source)

        return advance

    def _guessing(self, graphs: "_Interpreters", state: np.ndarray, source: np.ndarray) -> Advance:
        """One beam, several steps a call. The forecasts are the same, whatever the guesses.

        Much of a step's time goes on fetching weights, which four can share. A reply mostly
        copies, so the guess is that the source goes on from the piece just written.
        """
        following = [*source.tolist(), *[PAD] * AHEAD]
        out: dict[str, np.ndarray] = {}
        guesses: list[int] = []
        row = 0

        def advance(
            pieces: Sequence[int], parents: Sequence[int], coming: Sequence[int] | None = None
        ) -> Forecast:
            nonlocal out, guesses, row
            if guesses[row : row + 1] == [pieces[0]]:
                row += 1
            else:
                if coming is None:
                    at = ((source == pieces[0]) * out["attention"][0, row]).argmax() if out else 1
                    coming = following[at + 1 : at + AHEAD]
                guesses = [*coming[: AHEAD - 1], *[PAD] * AHEAD][: AHEAD - 1]
                before = out["next"][:, row] if out else state
                out, row = (
                    graphs["ahead"].run(embedded=self.embed([*pieces, *guesses]), state=before),
                    0,
                )
            return _forecast(graphs, out, slice(row, row + 1), source)

        return advance

    def embed(self, ids: Sequence[int] | np.ndarray) -> np.ndarray:
        """[1, pieces, width]"""
        return (self._table.take(ids, axis=0) * self._scales.take(ids, axis=0))[None]

    @contextlib.contextmanager
    def _borrow(self) -> Iterator["_Interpreters"]:
        """Take idle interpreters or make more. Nobody waits for another request."""
        with self._lock:
            # Threads that spin beside another request are slower than one thread alone.
            threads = 1 if self.busy else self.threads
            fitting = [i for i, idle in enumerate(self._idle) if idle.threads == threads]
            graphs = (
                self._idle.pop(fitting[-1]) if fitting else _Interpreters(self._graphs, threads)
            )
            self.busy += 1
        try:
            yield graphs
        finally:
            with self._lock:
                self.busy -= 1
                self._idle = [*self._idle, graphs][-MOST_IDLE:]


def _forecast(
    graphs: "_Interpreters", out: dict[str, np.ndarray], rows: slice, source: np.ndarray
) -> Forecast:
    """From these rows of a graph's output."""

    def softmax() -> np.ndarray:
        if "softmax" not in out:
            graphs["vocabulary"].load(hidden=out["hidden"])
            out.update(graphs["vocabulary"].run())
        return out["softmax"][0, rows]

    attention = out["attention"][0, rows] if "attention" in out else out["next"][0, rows, :0]
    return Forecast(
        softmax, attention, out["generate"][0, rows] if "generate" in out else None, source
    )


class _Graph:
    """An interpreter whose tensors go by name. A signature runner would copy them all each time."""

    def __init__(self, content: bytes, threads: int) -> None:
        self._interpreter = Interpreter(model_content=content, num_threads=threads)
        runner = self._interpreter.get_signature_runner()
        self._inputs = {name: d["index"] for name, d in runner.get_input_details().items()}
        self._outputs = {name: d["index"] for name, d in runner.get_output_details().items()}

    def load(self, **inputs: np.ndarray) -> None:
        """Take inputs of new shapes. They stay until `run` replaces them."""
        for name, value in inputs.items():
            self._interpreter.resize_tensor_input(self._inputs[name], value.shape)
        self._interpreter.allocate_tensors()
        self._set(inputs)

    def run(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        self._set(inputs)
        self._interpreter.invoke()
        return {name: self._interpreter.get_tensor(i) for name, i in self._outputs.items()}

    def _set(self, inputs: dict[str, np.ndarray]) -> None:
        for name, value in inputs.items():
            self._interpreter.set_tensor(self._inputs[name], value)


class _Interpreters(dict[str, _Graph]):
    """One for each graph, made when it is first needed."""

    def __init__(self, contents: dict[str, Callable[[], bytes]], threads: int) -> None:
        self._contents, self.threads = contents, threads

    def __missing__(self, name: str) -> _Graph:
        return self.setdefault(name, _Graph(self._contents[name](), self.threads))
