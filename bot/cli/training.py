"""`train` and `evaluate`."""

import contextlib
import importlib.util
import json
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click

from bot import Decoding, SettingError
from bot.checkpoint.config import TASKS
from bot.cli.common import Command, decoding_options, load, model_option
from bot.model.presets import PRESETS
from bot.quiet import quiet

PATH = click.Path(path_type=Path)
POSITIVE = click.FloatRange(0, min_open=True)
SIZES = {
    "vocabulary": (click.IntRange(300, 200_000), "The most pieces of a new tokenizer."),
    "window": (click.IntRange(16, 4096), "Source pieces read at once."),
    "embedding": (click.IntRange(2, 4096), "The embedding's width."),
    "units": (click.IntRange(2, 4096), "The GRUs' width."),
    "attention_units": (click.IntRange(2, 4096), "Bahdanau attention's width."),
    "encoder_blocks": (click.IntRange(1, 24), "For small and base."),
    "decoder_blocks": (click.IntRange(1, 24), "For small and base."),
    "heads": (click.IntRange(1, 64), "For small and base."),
    "feed_forward": (click.IntRange(2, 16384), "For small and base."),
    "dropout": (click.FloatRange(0, 0.9), "The share dropped while training."),
}


def data_options(command: Callable) -> Callable:
    for option in (
        click.option("--target-column", help="The column that holds the replies."),
        click.option("--source-column", help="The column that holds the inputs."),
        click.option("--task", type=click.Choice(TASKS), help="For rows that name none."),
        click.argument("data", nargs=-1, required=True, type=PATH),
    ):
        command = option(command)
    return command


def size_options(command: Callable) -> Callable:
    for name, (kind, words) in reversed(SIZES.items()):
        command = click.option(f"--{name.replace('_', '-')}", type=kind, help=words)(command)
    return command


@click.command(cls=Command)
@data_options
@click.option("--out", required=True, type=PATH, help="The folder for the checkpoint.")
@click.option(
    "--validation", multiple=True, type=PATH, help="Rows to validate on; else some are split off."
)
@click.option("--preset", type=click.Choice(list(PRESETS)), help="Train this model from scratch.")
@click.option("--from", "start", metavar="MODEL", help='Fine-tune this checkpoint, or "default".')
@click.option("--minutes", type=POSITIVE, help="Train for at most this long.")
@click.option("--epochs", type=click.IntRange(1), help="Pass over the data at most this often.")
@click.option("--learning-rate", type=POSITIVE)
@click.option("--batch-pieces", type=click.IntRange(16), help="A batch's size on each device.")
@click.option(
    "--patience",
    type=click.IntRange(1),
    default=4,
    help="Stop after this many validations without gain.",
)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
@click.option("--resume", is_flag=True, help="Go on with the stopped run in --out.")
@click.option("--overwrite", is_flag=True, help="Replace the checkpoint in --out.")
@click.option("--tokenizer", metavar="MODEL", help="Use this checkpoint's tokenizer with a preset.")
@click.option("--embeddings", type=PATH, help="Pretrained vectors: .npy, word2vec or GloVe text.")
@click.option("--freeze-embeddings", is_flag=True, help="Keep the embedding as it starts.")
@size_options
def train(data: tuple[Path, ...], validation: tuple[Path, ...], **given: Any) -> None:
    """Train a model on files of pairs."""
    _need("tensorflow", "Training")

    from bot.training import output
    from bot.training.options import Options
    from bot.training.rows import Data

    columns = [given.pop(name) for name in ("task", "source_column", "target_column")]
    sizes = {name: size for name in SIZES if (size := given.pop(name)) is not None}
    held_out = Data(validation, *columns) if validation else None
    options = Options(Data(data, *columns), validation=held_out, sizes=sizes, **given)
    with output.writing(options.out):
        output.check_folder(options.out, options.resume, options.overwrite)
        output.check_run_files(options.out)
        with _loading_tensorflow():
            from bot.training import train as training

        training.train(options)


@click.command(cls=Command)
@click.argument("model")
@click.option("--out", required=True, type=PATH, help="The folder for the checkpoint.")
@click.option("--weights", type=PATH, help="A safetensors file to take in place of the model's.")
@click.option("--overwrite", is_flag=True, help="Replace the checkpoint in --out.")
def pack(model: str, out: Path, weights: Path | None, overwrite: bool) -> None:
    """Store a checkpoint's matrices in 8 bits, as the shipped one has them."""
    _need("tensorflow", "Packing")

    from bot.training import output

    with output.writing(out):
        output.check_folder(out, overwrite=overwrite)
        with _loading_tensorflow():
            from bot.training import packing

        packing.pack(model, out, weights)
    click.echo(f"The packed checkpoint is in {out}.")


@click.command(cls=Command)
@data_options
@click.option("--limit", type=click.IntRange(1), help="Score only the first rows.")
@click.option("--json", "as_json", is_flag=True, help="Write the scores as JSON.")
@model_option
@decoding_options
def evaluate(
    data: tuple[Path, ...],
    limit: int | None,
    as_json: bool,
    model: str,
    decoding: Decoding,
    **columns: str | None,
) -> None:
    """Score a model on files of pairs, beside the first three sentences of each source."""
    _need("rouge_score", "Scoring")

    from bot.training import evaluation
    from bot.training.rows import Data, Troubles

    troubles = Troubles()
    rows = islice(Data(data, **columns).rows(troubles), limit)
    tallies = evaluation.evaluate(load(model), rows, decoding)
    for trouble in troubles:
        click.echo(trouble, err=True)
    summaries = {task: tally.summary() for task, tally in tallies.items()}
    click.echo(json.dumps(summaries) if as_json else evaluation.table(tallies))


def _need(module: str, job: str) -> None:
    if not importlib.util.find_spec(module):
        extra = "train" if module == "tensorflow" else "evaluate"
        raise SettingError(
            f"{job} needs more packages. In the gistbot folder, run `uv sync` "
            f'or `pip install ".[{extra}]"`.'
        )


@contextlib.contextmanager
def _loading_tensorflow() -> Iterator[None]:
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    with quiet():
        yield
