"""What the subcommands share: errors without tracebacks, and the options for a model."""

import functools
import io
import sys
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from bot import Bot, Decoding, FileError, GistbotError, read
from bot.quiet import quiet
from bot.reading.files import read_bytes
from bot.reading.limits import MAX_FILE_BYTES

# A text must not steer the terminal.
CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)])

model_option = click.option(
    "--model",
    default="default",
    metavar="DIR",
    help="A checkpoint folder or Hugging Face repository.",
)
_DECODING = [
    click.option("--temperature", type=float, default=0.0, help="Above 0, sample."),
    click.option("--top-p", type=float, default=1.0, help="Sample from this much probability."),
    click.option("--top-k", type=int, help="Sample from this many pieces."),
    click.option("--seed", type=int, help="Make sampling repeatable."),
    click.option("--beams", type=int, help="Search with this many beams."),
    click.option("--min-tokens", type=int, help="Write at least this many tokens."),
    click.option("--max-tokens", type=int, help="Write at most this many tokens."),
    click.option("--no-repeat", type=int, help="Never repeat this many pieces; 0 allows any."),
    click.option("--free", is_flag=True, help="Let a summary say anything, true or not."),
]


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a character
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except GistbotError as error:
            raise click.ClickException(inert(str(error))) from error


def decoding_options(command: Callable) -> Callable:
    """Add the decoding options, and hand them to the command as one `decoding`."""

    @functools.wraps(command)
    def gathered(**options: Any) -> Any:
        decoding = Decoding(**{field.name: options.pop(field.name) for field in fields(Decoding)})
        return command(decoding=decoding, **options)

    return functools.reduce(lambda so_far, option: option(so_far), reversed(_DECODING), gathered)


def load(model: str, threads: int | None = None) -> Bot:
    bot = Bot.load(model, threads)
    with quiet():
        bot.writer.engine.warm_up()
    return bot


def read_input(path: str) -> str:
    if path == "-":
        return read_bytes(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input")
    return read(path)


def read_all(paths: Iterable[str]) -> dict[str, str]:
    """The text of each file by its path. What a folder holds that cannot be read is named."""
    texts = {}
    for path in paths:
        for file in files_in(path):
            try:
                texts["Standard input" if file == "-" else file] = read_input(file)
            except GistbotError as error:
                if file == path:
                    raise
                click.echo(inert(f"Not read: {error}"), err=True)
        if not texts:
            raise FileError(f"{path} holds no file that can be read.")
    return texts


def files_in(path: str) -> list[str]:
    """A file itself, or all that a folder holds but hidden ones."""
    if not (folder := Path(path)).is_dir():
        return [path]
    found = (file for file in sorted(folder.rglob("*")) if file.is_file())
    shown = [str(f) for f in found if not any(p[0] == "." for p in f.relative_to(folder).parts)]
    if not shown:
        raise FileError(f"{path} holds no files.")
    return shown


def inert(text: str) -> str:
    return text.translate(CONTROLS)
