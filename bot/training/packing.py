"""`gistbot pack`: a checkpoint in the form in which the default one is shipped."""

from pathlib import Path

import safetensors.numpy

from bot.checkpoint.folder import Checkpoint, save, to_eight_bits
from bot.errors import FileError
from bot.model.export import export


def pack(model: str, out: Path, weights: Path | None = None) -> None:
    """The graphs are made from the weights before they are rounded, so they lose nothing twice."""
    start = Checkpoint.open(model)
    try:
        arrays = safetensors.numpy.load_file(weights) if weights else start.weights()
    except (OSError, safetensors.SafetensorError) as error:
        raise FileError(f"{weights} is missing, or is not a safetensors file.") from error
    graphs = export(start.config, arrays)
    save(out, start.config, start.skills, start.tokenizer(), to_eight_bits(arrays), graphs)
