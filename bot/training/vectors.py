"""Pretrained vectors for a model's embedding."""

from pathlib import Path

import numpy as np

from bot.errors import FileError
from bot.reading.encoding import open_text
from tokenizer import Tokenizer


def load_vectors(path: Path, tokenizer: Tokenizer) -> tuple[np.ndarray, np.ndarray]:
    """The ids that have a vector, and their vectors."""
    if path.suffix.lower() != ".npy":
        return _from_text(path, tokenizer)
    try:
        matrix = np.load(path, allow_pickle=False).astype(np.float32)
    except (OSError, ValueError, EOFError) as error:
        raise FileError(f"{path} is missing, or is not a NumPy matrix of numbers.") from error
    if matrix.ndim != 2 or len(matrix) != len(tokenizer) or not np.isfinite(matrix).all():
        raise FileError(
            f"{path} has the shape {matrix.shape}. It needs one finite row for each of the "
            f"tokenizer's {len(tokenizer)} pieces: name the tokenizer with --tokenizer."
        )
    return np.arange(len(matrix)), matrix


def fit_width(vectors: np.ndarray, width: int) -> np.ndarray:
    """Pad narrower vectors with zeros, and keep the main directions of wider ones."""
    if vectors.shape[1] > width:
        vectors = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:width].T
    return np.pad(vectors, [(0, 0), (0, width - vectors.shape[1])])


def _from_text(path: Path, tokenizer: Tokenizer) -> tuple[np.ndarray, np.ndarray]:
    """word2vec or GloVe lines. A piece takes its word's vector, in its own case if it can."""
    words = [name.lstrip("▁") for name in tokenizer.names]
    wanted = {*words, *map(str.lower, words), *tokenizer.names} - {""}
    found: dict[str, np.ndarray] = {}
    width = 0
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            word, *numbers = line.split(None, 1) or [""]
            if number == 1 and "".join(line.split()).isdigit():  # word2vec's two counts
                continue
            width = width or len("".join(numbers).split())
            # A few of GloVe's entries are phrases, and so have more fields.
            if word in wanted and len(values := "".join(numbers).split()) == width:
                try:
                    found.setdefault(word, np.array(values, np.float32))
                except ValueError as error:
                    raise FileError(
                        f"{path}, line {number}: expected a word and numbers."
                    ) from error
    spellings = (
        (name, word, word.lower()) for name, word in zip(tokenizer.names, words, strict=True)
    )
    chosen = {
        i: found[hits[0]]
        for i, each in enumerate(spellings)
        if (hits := [s for s in each if s in found])
    }
    if not chosen or not width:
        raise FileError(f"No word of {path} is in the vocabulary. Is it word2vec or GloVe text?")
    return np.array(list(chosen)), np.stack(list(chosen.values()))
