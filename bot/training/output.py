"""The folder that a run writes to: which files are the run's, and what it may replace."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import safetensors

from bot.checkpoint.folder import not_ours, own_files
from bot.errors import FileError, SettingError

RESUME_FILE, CARD_FILE, PLOT_FILE = "resume.safetensors", "README.md", "loss.png"
UNFINISHED = "unfinished"  # the subfolder for a stopped run's model, where an earlier one stays
CARD_TITLE = "# A gistbot model"


def check_folder(out: Path, resume: bool = False, overwrite: bool = False) -> None:
    """Refuse, before any work is done, to write over a checkpoint unasked."""
    stopped = (out / RESUME_FILE).is_file()
    nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise SettingError(f"Cannot make a folder at {out}. Choose another --out.")
    if resume and not stopped:
        raise SettingError(f"{out} holds no stopped run. Leave out --resume.")
    if out.exists() and any(out.iterdir()) and not (resume or overwrite):
        go_on = "Add --resume to go on with its run. " * stopped
        raise SettingError(
            f"{out} is not empty. {go_on}Add --overwrite to replace its checkpoint, "
            "or choose another --out."
        )


def check_run_files(out: Path) -> None:
    """Refuse a folder in which a file of someone else's has a name that a run writes."""
    has_checkpoint = bool(own_files(out))
    own_files(out / UNFINISHED)
    card, plot, state = out / CARD_FILE, out / PLOT_FILE, out / RESUME_FILE
    if card.exists() and CARD_TITLE.encode() not in card.read_bytes().splitlines():
        raise not_ours(card)
    if plot.exists() and not has_checkpoint:
        raise not_ours(plot)
    if state.exists():
        # One that is damaged is of use to nobody.
        with (
            contextlib.suppress(safetensors.SafetensorError),
            safetensors.safe_open(state, "numpy") as saved,
        ):
            if "progress" not in (saved.metadata() or {}):
                raise not_ours(state)


def remove_unfinished(out: Path) -> None:
    folder = out / UNFINISHED
    if names := own_files(folder):
        for name in "config.json", *names:
            (folder / name).unlink(missing_ok=True)
        if not any(folder.iterdir()):
            folder.rmdir()


@contextlib.contextmanager
def writing(out: Path) -> Iterator[None]:
    """Word a full disk, or any other refusal of the system, for the user."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        place = error.filename or f"{out} or the temporary folder"
        go_on = " with --resume" * (out / RESUME_FILE).is_file()
        raise FileError(
            f"Cannot write to {place}: {error.strerror}. Mend that, and repeat the command{go_on}."
        ) from error
