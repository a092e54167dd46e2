"""What `gistbot train` can be told."""

from dataclasses import dataclass, field
from pathlib import Path

from bot.training.rows import Data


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
