"""How far a run has come, and the one file from which it resumes."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import keras
import numpy as np
import safetensors.numpy

from bot.checkpoint.folder import write_atomically
from bot.errors import CheckpointError
from bot.training.output import RESUME_FILE


@dataclass
class Progress:
    fingerprint: str  # of the data and the model
    replaces: bool = False  # whether the folder held a model when the run began
    step: int = 0
    rows: int = 0
    seconds: float = 0.0  # on the run's clock
    stepping: float = 0.0  # of those, the ones spent on steps after the first
    done: float = 0.0  # the share of the schedule
    curve: list[tuple[int, float, float]] = field(
        default_factory=list
    )  # step, training, validation
    best: dict[str, np.ndarray] = field(default_factory=dict)  # the weights at the lowest loss

    @property
    def since_best(self) -> int:
        """Validations since the lowest."""
        losses = [validation for *_, validation in self.curve]
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0

    def save(self, folder: Path, variables: list[keras.Variable]) -> None:
        arrays = {f"variable/{i}": np.array(each.numpy()) for i, each in enumerate(variables)}
        arrays |= {f"best/{name}": array for name, array in self.best.items()}
        numbers = json.dumps({**vars(self), "best": list(self.best)})
        write_atomically(
            folder / RESUME_FILE, safetensors.numpy.save(arrays, {"progress": numbers})
        )

    def resume(self, folder: Path, variables: list[keras.Variable]) -> None:
        try:
            with safetensors.safe_open(folder / RESUME_FILE, "numpy") as saved:
                numbers = json.loads(saved.metadata()["progress"])
                if numbers["fingerprint"] != self.fingerprint:
                    raise CheckpointError(
                        f"The run in {folder} had other data or another model. Repeat its command "
                        "with --resume, or start afresh with --overwrite."
                    )
                for i, variable in enumerate(variables):
                    variable.assign(saved.get_tensor(f"variable/{i}"))
                best = {name: saved.get_tensor(f"best/{name}") for name in numbers["best"]}
        except safetensors.SafetensorError as error:
            raise CheckpointError(f"{folder / RESUME_FILE} is damaged. Use --overwrite.") from error
        vars(self).update(numbers, best=best)
