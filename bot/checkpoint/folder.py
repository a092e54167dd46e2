"""A checkpoint is one folder: a config, a tokenizer, weights, graphs and a model card.

Each data file has its own hash in its name, and config.json lists the names. So loading notices
any damage, and saving over an older checkpoint takes effect at once, when config.json is replaced.
"""

import functools
import hashlib
import json
import os
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy

from bot.checkpoint.config import ModelConfig, Skills
from bot.errors import CheckpointError
from tokenizer import Tokenizer

FORMAT = 2
# Each format that opens, and the graphs that it lacks. In format 1, "ahead" holds the vocabulary.
FORMATS = {1: {"vocabulary"}, FORMAT: set()}
SUFFIXES = {"tokenizer": "model", "weights": "safetensors"}  # any other role is a graph
SCALE = ":scale"
ABANDONED = 600  # seconds after which a partly written file has no writer

_PACKAGE = Path(__file__).parent.parent
_SHIPPED = _PACKAGE if (_PACKAGE / "default").is_dir() else _PACKAGE.parent / "checkpoints"
DEFAULT, INTENTS = _SHIPPED / "default", _SHIPPED / "intents"
_shared_tokenizer = functools.lru_cache(2)(Tokenizer)  # the two shipped models have the same


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: ModelConfig
    skills: Skills
    files: dict[str, Path]

    @classmethod
    def open(cls, name: str | os.PathLike[str] = "default") -> "Checkpoint":
        """Open a folder, a Hugging Face repository id or "default", and check every file."""
        folder = _locate(name)
        try:
            saved = json.loads((folder / "config.json").read_bytes())
            if (version := saved["format"]) in FORMATS:
                skills = saved["skills"] | {
                    k: tuple(saved["skills"][k]) for k in ("tasks", "tuned")
                }
                config = ModelConfig(**saved["model"])
                roles = *SUFFIXES, *(r for r in config.graphs if r not in FORMATS[version])
                files = {role: folder / Path(saved["files"][role]).name for role in roles}
                found = cls(folder, config, Skills(**skills), files)
                if asdict(config) != saved["model"]:
                    raise KeyError("a size is missing")
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise CheckpointError(
                f"{folder} is not a checkpoint: its config.json is missing or damaged. "
                "Name a folder that `gistbot train` wrote."
            ) from error
        if version not in FORMATS:
            raise CheckpointError(f"{folder} has checkpoint format {version}. Upgrade gistbot.")
        for role, path in files.items():
            _verify(role, path)
        return found

    def graphs(self) -> dict[str, Callable[[], bytes]]:
        """A shipped graph is read on first need. A user's may be replaced while it is served."""
        paths = {role: path for role, path in self.files.items() if role not in SUFFIXES}
        readers = {role: functools.cache(path.read_bytes) for role, path in paths.items()}
        if self.folder not in (DEFAULT, INTENTS):
            for read in readers.values():
                read()
        return dict(readers)

    def tokenizer(self) -> Tokenizer:
        return _shared_tokenizer(self.files["tokenizer"].read_bytes())

    def weights(self) -> dict[str, np.ndarray]:
        stored = safetensors.numpy.load_file(self.files["weights"])
        return {
            name: array * stored.get(name + SCALE, np.float32(1))
            for name, array in stored.items()
            if not name.endswith(SCALE)
        }

    def embedding(self) -> tuple[np.ndarray, np.ndarray]:
        """The table as it is stored, and the scale [vocabulary, 1] of each of its rows."""
        with safetensors.safe_open(self.files["weights"], "numpy") as stored:
            table = stored.get_tensor("embedding")
            if table.dtype == np.int8:
                return table, stored.get_tensor("embedding" + SCALE)
            return table, np.ones((len(table), 1), np.float32)


def save(
    folder: Path,
    config: ModelConfig,
    skills: Skills,
    tokenizer: Tokenizer,
    weights: dict[str, np.ndarray],
    graphs: dict[str, bytes],
) -> None:
    """Write a checkpoint. One that is there already stays whole until the new one is.

    Only the files that the old config.json names are removed.
    """
    folder.mkdir(parents=True, exist_ok=True)
    old = own_files(folder)
    contents = {"tokenizer": tokenizer.model, "weights": safetensors.numpy.save(weights), **graphs}
    files = {role: _name(role, hashlib.sha256(data).hexdigest()) for role, data in contents.items()}
    saved = {"format": FORMAT, "model": asdict(config), "skills": asdict(skills), "files": files}
    added = {name for name in files.values() if not (folder / name).exists()}
    try:
        for role, data in contents.items():
            write_atomically(folder / files[role], data)
        write_atomically(folder / "config.json", (json.dumps(saved, indent=2) + "\n").encode())
    finally:
        for name in (old | added) - own_files(folder):
            (folder / name).unlink(missing_ok=True)


def own_files(folder: Path) -> set[str]:
    """The data files of the folder's checkpoint. Another program's config.json is an error."""
    config = folder / "config.json"
    if not config.exists():
        return set()
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        saved = json.loads(config.read_bytes())
        if {"format", "model", "skills"} <= saved.keys():
            return {Path(name).name for name in saved["files"].values()}
    raise not_ours(config)


def not_ours(path: Path) -> CheckpointError:
    return CheckpointError(
        f"{path} is not gistbot's, and would be replaced. Move it, or choose another --out."
    )


def to_eight_bits(weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Store each matrix as int8, with a scale for each output: a quarter of the size."""
    stored = {}
    for name, array in weights.items():
        stored[name] = array = array.astype(np.float32)
        if array.ndim == 2 and min(array.shape) > 16:
            scale = np.abs(array).max(axis=int(name == "embedding"), keepdims=True) / 127
            scale[scale == 0] = 1
            stored[name], stored[name + SCALE] = np.round(array / scale).astype(np.int8), scale
    return stored


def write_atomically(path: Path, data: bytes) -> None:
    """Processes may write one path at once. What a killed one left is removed later."""
    for left in path.parent.glob(f".{path.name}.*partial"):
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > ABANDONED:
                left.unlink()
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _name(role: str, digest: str) -> str:
    return f"{role}-{digest[:12]}.{SUFFIXES.get(role, 'tflite')}"


def _verify(role: str, path: Path) -> None:
    if not path.is_file():
        raise CheckpointError(f"{path} is missing. Copy or download the whole checkpoint again.")
    with path.open("rb") as file:
        if file.read(23) == b"version https://git-lfs":
            raise CheckpointError(f"{path} is only a Git LFS pointer. Run `git lfs pull`.")
        file.seek(0)
        if path.name != _name(role, hashlib.file_digest(file, "sha256").hexdigest()):
            raise CheckpointError(
                f"{path} is damaged, or belongs to another model. Copy or download it again."
            )


def _locate(name: str | os.PathLike[str]) -> Path:
    if name == "default":
        return DEFAULT
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    missing = f"There is no checkpoint folder at {folder}"
    # A name under a folder that exists is a mistyped path, and is never sent to the Hub.
    is_id = isinstance(name, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name)
    if not is_id or folder.parent.exists():
        raise CheckpointError(f"{missing}. Check the path.")

    import huggingface_hub

    wanted = ["config.json", *(_name(role, "*") for role in [*SUFFIXES, "*"])]
    try:
        return Path(huggingface_hub.snapshot_download(str(name), allow_patterns=wanted))
    except Exception as error:  # the Hub's client raises its own, httpx's and the system's errors
        raise CheckpointError(
            f"{missing}, and no Hugging Face repository of that name could be fetched. "
            "Check the path, or the name and your access to it."
        ) from error
