"""A first pass over the data: drop duplicates, set validation rows aside and keep a sample."""

import hashlib
import random
from array import array
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bot.checkpoint.config import TASKS, Skills
from bot.english.language import language_notice, languages
from bot.english.words import count_words
from bot.errors import FileError
from bot.training.corpus import LONGEST_TARGET
from bot.training.rows import Data, Row, Troubles
from tokenizer import Tokenizer

SAMPLE = 20_000  # rows that a tokenizer is learned from
SAMPLE_CHARACTERS = 2000  # of each
MOST_HELD_OUT = 500


class Survey:
    def __init__(self, data: Data, validation: Data | None, seed: int, troubles: Troubles) -> None:
        self._data, self._troubles = data, troubles
        self.sample: list[Row] = []
        chance, keys = random.Random(seed), array("Q")
        for count, row in enumerate(data.rows(troubles), 1):
            keys.extend([_hash(seed, *row[:3]), _hash(seed, *row[:4])])
            if (at := count - 1 if count <= SAMPLE else chance.randrange(count)) < SAMPLE:
                self.sample[at : at + 1] = [row._replace(context=row.context[:SAMPLE_CHARACTERS])]
        inputs, wholes = np.array(keys).reshape(-1, 2).T
        self._first = np.zeros(len(wholes), bool)
        self._first[np.unique(wholes, return_index=True)[1]] = True

        self._held = np.zeros(len(wholes), bool)
        self.validation = list(validation.rows(troubles)) if validation else []
        if not validation:
            # By input, so that no source stands on both sides.
            distinct = np.unique(inputs)
            if len(distinct) < 2:
                raise FileError("Training needs at least two rows with different sources.")
            self._held = np.isin(inputs, distinct[: np.clip(len(distinct) // 20, 1, MOST_HELD_OUT)])

    def training_rows(self) -> Iterator[Row]:
        """The second pass. It also fills `validation`, where none was given."""
        for row, first, held in zip(
            self._data.rows(Troubles()), self._first, self._held, strict=True
        ):
            if not first:
                self._troubles.note("skipped (a duplicate)", row.place)
            elif not held:
                yield row
            elif len(self.validation) < 4 * MOST_HELD_OUT:
                self.validation.append(row)
            else:
                self._troubles.note("skipped (its source is held out)", row.place)

    def texts(self) -> list[str]:
        return [text for row in self.sample for text in (row.message, row.context, row.targets[0])]

    def skills(self, tasks: set[str], tokenizer: Tokenizer, before: Skills | None) -> Skills:
        """How the model is to be served, read off its data. `before` is that of its start."""
        rows = self.sample[:: len(self.sample) // 2000 + 1]
        targets = [tokenizer.ids(row.targets[0]) for row in rows]
        sizes = [count_words(row.context, 99) for row in rows if row.task == "summary"]
        longest_chat = max(
            (count_words(r.message, 999) for r in rows if r.task == "chat"), default=0
        )
        start = before or Skills(tasks=())
        # Rows for every task are the shipped model's kind of data, and make another general reader.
        general = tasks == set(TASKS)
        skills = Skills(
            tasks=tuple(task for task in TASKS if task in {*tasks, *start.tasks}),
            language=_language([row.context or row.message for row in rows]),
            tuned=tuple(task for task in TASKS if task in {*tasks, *start.tuned}),
            shortest_text=max(
                min(start.shortest_text, int(np.percentile(sizes or [99], 1))), longest_chat + 1
            ),
            longest_reply=max(
                min(2 * max(map(len, targets)) + 8, LONGEST_TARGET),
                before.longest_reply if before else 0,
            ),
            no_repeat=_no_repeat(targets),
        )
        return replace(Skills(), language=skills.language) if general else skills


def _hash(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest())


def _no_repeat(targets: list[list[int]]) -> int:
    """Forbid short repeats only if the targets do without them, and long ones if most do."""
    for size, share in (3, 0.002), (4, 0.002), (6, 0.002), (8, 0.2), (16, 0.2):
        if np.mean([_repeats(target, size) for target in targets]) < share:
            return size
    return 32


def _repeats(ids: list[int], size: int) -> bool:
    runs = [tuple(ids[i : i + size]) for i in range(len(ids) - size + 1)]
    return len(set(runs)) < len(runs)


def _language(texts: list[str]) -> str | None:
    """The data's language, unless naming it would turn some of the data itself away."""
    code = next((code for code, _ in languages(" ".join(texts)).most_common(1)), None)
    return code if np.mean([bool(language_notice(text, code)) for text in texts]) < 0.005 else None
