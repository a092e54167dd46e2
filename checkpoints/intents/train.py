"""Make the intent model's weights again, from the examples."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from examples import HERE
from rows import Rows

from bot.checkpoint.folder import Checkpoint
from bot.understanding.forms import LONGEST, TASK

UNITS = 176  # with more, the files are over 15 MB
OPTIONS = (
    f"--preset small --units {UNITS} --encoder-blocks 2 --heads 4 --feed-forward 384 "
    f"--attention-units 64 --window {2 * LONGEST + 2} --dropout 0.15 --learning-rate 0.003 "
    "--batch-pieces 2560 --tokenizer default --freeze-embeddings --patience 99"
)


def write_rows(path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for message, context, form in Rows(seed=0):
            row = {"task": TASK, "message": " ".join(message), "context": context, "target": form}
            file.write(json.dumps(row) + "\n")


def write_embedding(path: Path) -> None:
    """The default model's own, without what all its pieces have in common."""
    table = Checkpoint.open().weights()["embedding"]
    np.save(path, table - table.mean(axis=0))


def gistbot(*arguments: object) -> None:
    command = [sys.executable, "-c", "from bot.cli import main; main()", *map(str, arguments)]
    subprocess.run(command, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=48)
    parser.add_argument("--out", type=Path, default=HERE)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows, embedding, model = (Path(folder, n) for n in ("rows.jsonl", "table.npy", "model"))
        write_rows(rows)
        write_embedding(embedding)
        options = [*OPTIONS.split(), "--embeddings", embedding, "--minutes", given.minutes]
        gistbot("train", rows, "--out", model, *options)
        gistbot("pack", model, "--out", given.out, "--overwrite")
