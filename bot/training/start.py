"""Where a run starts from: a checkpoint to fine-tune, or a preset and a new tokenizer."""

from dataclasses import dataclass, replace

import numpy as np

from bot.checkpoint.config import ModelConfig
from bot.checkpoint.folder import Checkpoint
from bot.errors import SettingError
from bot.model.presets import PRESETS
from bot.training.options import Options
from bot.training.vectors import fit_width, load_vectors
from tokenizer import Tokenizer
from tokenizer.train import train_tokenizer

MOST_BYTES = 0.02  # the share of pieces that may be raw bytes in data that a tokenizer covers


@dataclass(frozen=True)
class Start:
    config: ModelConfig
    tokenizer: Tokenizer
    why: str
    learning_rate: float
    epochs: int
    checkpoint: Checkpoint | None = None
    vectors: tuple[np.ndarray, np.ndarray] | None = None  # ids, and their embeddings


def choose_start(options: Options, texts: list[str]) -> Start:
    own_shape = (
        options.preset
        or options.tokenizer
        or options.embeddings
        or set(options.sizes) - {"dropout", "window"}
    )
    if options.start and own_shape:
        raise SettingError(
            "--from takes the sizes, tokenizer and embeddings of its checkpoint. Leave those out."
        )
    if options.freeze_embeddings and own_shape and not options.embeddings:
        raise SettingError("--freeze-embeddings would freeze random vectors. Add --embeddings.")
    if own_shape:
        return _from_preset(options, texts, "")
    checkpoint = Checkpoint.open(options.start or "default")
    tokenizer = checkpoint.tokenizer()
    pieces = [piece for text in texts[:3000] for piece in tokenizer.ids(text)]
    share = sum(map(tokenizer.is_byte, pieces)) / max(len(pieces), 1)
    if share > MOST_BYTES and not options.start:
        why = f", because the shipped tokenizer spells {share:.0%} of this data in raw bytes"
        return _from_preset(options, texts, why)
    why = options.start or "the shipped model, because its tokenizer covers this data"
    config = replace(checkpoint.config, **options.sizes)  # type: ignore[arg-type]
    return Start(config, tokenizer, f"Fine-tuning {why}.", 3e-4, 4, checkpoint)


def _from_preset(options: Options, texts: list[str], because: str) -> Start:
    name, sizes = options.preset or "small", options.sizes
    config = replace(PRESETS[name], **sizes)  # type: ignore[arg-type]
    if options.tokenizer:
        tokenizer, source = Checkpoint.open(options.tokenizer).tokenizer(), "the given"
    else:
        tokenizer, source = train_tokenizer(texts, config.vocabulary), "a new"
    why = (
        f"Training the {name} preset with {source} tokenizer of {len(tokenizer):,} pieces{because}."
    )

    vectors = load_vectors(options.embeddings, tokenizer) if options.embeddings else None
    width = config.embedding if "embedding" in sizes or not vectors else vectors[1].shape[1]
    if config.design == "blocks":
        width = config.units
        if sizes.get("embedding", width) != width or width % config.heads or width % 2:
            raise SettingError(
                f"In {name}, --units is also the embedding's width. "
                "It must be even, and a multiple of --heads."
            )
    elif config.design == "bigru" and config.units % 2:
        raise SettingError("bigru gives half of --units to each direction, so it must be even.")
    if vectors:
        why += f" {len(vectors[0]):,} of them start from pretrained vectors."
        vectors = vectors[0], fit_width(vectors[1], width)
    config = replace(config, vocabulary=len(tokenizer), embedding=width)
    return Start(config, tokenizer, why, min(1e-2, 1 / config.units), 20, vectors=vectors)
