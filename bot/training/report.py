"""What a finished run leaves beside its checkpoint: a loss plot and a model card."""

import re
from pathlib import Path

from matplotlib.figure import Figure

from bot.checkpoint.config import TASKS
from bot.checkpoint.folder import Checkpoint, write_atomically
from bot.training.output import CARD_TITLE, PLOT_FILE
from bot.training.progress import Progress
from bot.training.start import Start

TUNED = (
    "It was fine-tuned from another checkpoint, whose terms still apply. The weights that ship "
    "with gistbot are for research and personal use."
)
FROM_SCRATCH = "It was trained from scratch."
# The parts of a card that differ from run to run.
FACTS = [
    f"{re.escape(TUNED)}|{re.escape(FROM_SCRATCH)}",
    r"(?m)^- Design: \w+, [\d,]+ parameters",
    r"(?m)^- Tasks: \w+(?:, (?:" + "|".join(TASKS) + r")\b)*",
    r"(?m)^- Language: \w+",
    r"(?m)^- Training: [\d,]+ rows, [\d,]+ steps, [\d.]+ minutes",
    r"(?m)^\| +\| rows .*(?:\n\|.*)+",
]


def plot(progress: Progress, path: Path) -> None:
    steps, training, validation = zip(*progress.curve, strict=True)
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(steps, training, "--", marker=".", label="training")
    axes.plot(steps, validation, marker="o", label="validation")
    axes.axvline(steps[-1 - progress.since_best], color="grey", linewidth=1, label="saved")
    axes.set(xlabel="step", ylabel="loss per piece")
    axes.legend()
    figure.savefig(path, dpi=120)


def card(saved: Checkpoint, start: Start, progress: Progress, rows: int, scores: str) -> str:
    """It quotes no data and names no file, since a checkpoint may be shared."""
    origin = TUNED if start.checkpoint else FROM_SCRATCH
    return f"""{CARD_TITLE}

Serve this folder with `gistbot serve --model FOLDER`. {origin}

- Design: {saved.config.design}, {sum(w.size for w in progress.best.values()):,} parameters
- Tasks: {", ".join(saved.skills.tasks)}
- Language: {saved.skills.language or "any"}
- Training: {rows:,} rows, {progress.step:,} steps, {progress.seconds / 60:.1f} minutes

## Scores on the validation rows

{scores}

![The loss while training]({PLOT_FILE})
"""


def write_card(card: str, path: Path) -> None:
    """In a card that is there already only the facts change, so what its owner added stays."""
    text = path.read_text("utf-8", "surrogateescape") if path.exists() else card
    for fact in FACTS:
        if (old := re.search(fact, text)) and (new := re.search(fact, card)):
            text = text[: old.start()] + new[0] + text[old.end() :]
    write_atomically(path, text.encode(errors="surrogateescape"))
