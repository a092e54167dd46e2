"""What `gistbot train` can be told."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from bot.errors import SettingError
from bot.training.rows import Data

RESUME_FILE = "resume.safetensors"


@dataclass(frozen=True)
class Options:
    data: Data
    out: Path
    validation: Data | None = None
    preset: str | None = None
    start: str | None = None  # --from
    tokenizer: str | None = None
    sizes: dict[str, float] = field(default_factory=dict)  # fields of ModelConfig
    embeddings: Path | None = None
    freeze_embeddings: bool = False
    epochs: int | None = None
    minutes: float | None = None
    learning_rate: float | None = None
    batch_pieces: int | None = None
    patience: int = 4
    seed: int = 0
    resume: bool = False
    overwrite: bool = False

    def check_folder(self) -> None:
        """Refuse, before any work is done, to write over anything unasked."""
        stopped = (self.out / RESUME_FILE).is_file()
        nearest = next(path for path in (self.out, *self.out.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise SettingError(f"Cannot make a folder at {self.out}. Choose another --out.")
        if self.resume and not stopped:
            raise SettingError(f"{self.out} holds no stopped run. Leave out --resume.")
        if self.out.exists() and any(self.out.iterdir()) and not (self.resume or self.overwrite):
            go_on = "Add --resume to go on with its run. " * stopped
            raise SettingError(
                f"{self.out} is not empty. {go_on}Add --overwrite to replace its checkpoint, "
                "or choose another --out."
            )
