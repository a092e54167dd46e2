"""Rows as pieces in a temporary file. Memory holds a few numbers a row, however long the rows."""

import hashlib
import tempfile
from array import array
from collections.abc import Iterable

import numpy as np

from bot.checkpoint.config import TASKS
from bot.generation.prompt import OVERHEAD, TUNED_HISTORY, assemble, recent
from bot.training.rows import Row, Troubles
from tokenizer import CONTROLS, EOS, Tokenizer

LONGEST_TARGET = 320  # pieces
CONTROL_TARGETS = {"answer": ["<none>"], "chat": [f"<{task}>" for task in TASKS]}


class Corpus:
    def __init__(
        self, rows: Iterable[Row], tokenizer: Tokenizer, window: int, troubles: Troubles
    ) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the corpus
        self.tasks: set[str] = set()
        lengths, digest = array("i"), hashlib.sha256()
        for row in rows:
            ids, roles, target = encode(row, tokenizer, window, troubles)
            data = np.array([*ids, *roles, *target], np.int32).tobytes()
            self._file.write(data)
            digest.update(data)
            lengths.extend([len(ids), len(target)])
            self.tasks.add(row.task)
        self._file.flush()  # so that a full disk shows here, and not inside TensorFlow
        self.lengths = np.array(lengths, np.int64).reshape(-1, 2)  # of the source and the target
        self.fingerprint = digest.hexdigest()
        self._starts = np.concatenate([[0], np.cumsum(self.lengths @ [2, 1])]) * 4

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, index: int) -> list[np.ndarray]:
        """Ids, roles and target."""
        start, end = self._starts[index : index + 2]
        self._file.seek(start)
        source = self.lengths[index, 0]
        return np.split(np.frombuffer(self._file.read(end - start), np.int32), [source, 2 * source])


def encode(
    row: Row, tokenizer: Tokenizer, window: int, troubles: Troubles
) -> tuple[list[int], list[int], list[int]]:
    message, context = tokenizer.ids(row.message), tokenizer.ids(row.context)
    room = window - OVERHEAD
    if len(message) + (row.task != "chat") * len(context) > room:
        troubles.note(f"cut (the source is over {room} pieces)", row.place)
    message = message[: room if row.task == "chat" else room // 2]
    room -= len(message)
    if row.task == "chat":  # the latest turns, as when it is served
        context = recent(context, min(room, TUNED_HISTORY))
    said = row.targets[0]
    is_control = said in CONTROL_TARGETS.get(row.task, ())
    target = [*([CONTROLS.index(said)] if is_control else tokenizer.ids(said)), EOS]
    if len(target) > LONGEST_TARGET:
        troubles.note(f"cut (the target is over {LONGEST_TARGET} pieces)", row.place)
    return *assemble(tokenizer, row.task, message, context[:room]), target[:LONGEST_TARGET]
