"""Run a checkpoint's graphs on LiteRT. An interpreter serves one request at a time."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from bot.checkpoint.config import AHEAD
from bot.checkpoint.folder import Checkpoint
from bot.cores import cores
from tokenizer import PAD

MOST_IDLE = cores() + 2  # each holds its own packed copy of the weights


class Forecast(NamedTuple):
    """What the model expects next, for each beam."""

    probabilities: np.ndarray  # [beams, vocabulary], copying included
    attention: np.ndarray  # [beams, source], or [beams, 0] in a model without attention
    copying: np.ndarray  # [beams, source]: the probability of copying each piece
    source: np.ndarray  # the ids of those pieces; both are empty in a model that cannot copy


# Takes each beam's last piece, and the beam of the step before that it continues.
Advance = Callable[[Sequence[int], Sequence[int]], Forecast]


class Engine:
    def __init__(self, checkpoint: Checkpoint, threads: int | None = None) -> None:
        self._graphs = {
            name: checkpoint.files[name].read_bytes() for name in checkpoint.config.graphs
        }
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
            yield (self._guessing if ahead else self._stepping)(graph, state, source)

    def warm_up(self) -> None:
        """Make the first interpreters now, so that the first request need not."""
        with self.read([PAD], [0], 1):
            pass

    def _stepping(self, graph: "_Graph", state: np.ndarray, source: np.ndarray) -> Advance:
        def advance(pieces: Sequence[int], parents: Sequence[int]) -> Forecast:
            nonlocal state
            out = graph.run(embedded=self.embed(pieces), state=state.take(parents, axis=1))
            state = out["next"]
            return _forecast(out, slice(None), source)

        return advance

    def _guessing(self, graph: "_Graph", state: np.ndarray, source: np.ndarray) -> Advance:
        """One beam, several steps a call. The forecasts are the same, whatever the guesses.

        A step's time goes on fetching weights, so four cost little more than one. A reply mostly
        copies, so the guess is that the source goes on from the piece just written.
        """
        following = [*source.tolist(), *[PAD] * AHEAD]
        out: dict[str, np.ndarray] = {}
        guesses: list[int] = []
        row = 0

        def advance(pieces: Sequence[int], _: Sequence[int]) -> Forecast:
            nonlocal out, guesses, row
            if guesses[row : row + 1] == [pieces[0]]:
                row += 1
            else:
                at = ((source == pieces[0]) * out["attention"][0, row]).argmax() if out else 1
                guesses = following[at + 1 : at + AHEAD]
                before = out["next"][:, row] if out else state
                out, row = graph.run(embedded=self.embed([*pieces, *guesses]), state=before), 0
            return _forecast(out, slice(row, row + 1), source)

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


def _forecast(out: dict[str, np.ndarray], rows: slice, source: np.ndarray) -> Forecast:
    """Mix copying into these rows of a graph's output."""
    probabilities = out["softmax"][0, rows]
    attention = out["attention"][0, rows] if "attention" in out else probabilities[:, :0]
    if "generate" not in out:
        return Forecast(probabilities, attention, attention[:, :0], source[:0])
    generate = out["generate"][0, rows]
    copying = attention * (1 - generate)
    probabilities *= generate
    for beam, weights in enumerate(copying):
        np.add.at(probabilities[beam], source, weights)
    return Forecast(probabilities, attention, copying, source)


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

    def __init__(self, contents: dict[str, bytes], threads: int) -> None:
        self._contents, self.threads = contents, threads

    def __missing__(self, name: str) -> _Graph:
        return self.setdefault(name, _Graph(self._contents[name], self.threads))
