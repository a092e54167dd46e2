"""What the subcommands share: errors without tracebacks, and the options for a model."""

import errno
import functools
import io
import os
import sys
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from bot import Bot, Decoding, GistbotError
from bot.quiet import quiet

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
        except OSError as error:
            if error.errno == errno.EPIPE:  # whoever read the output has had enough
                raise
            try:
                sys.stdout.flush()
            except OSError:  # Python would try again as it exits, and print the exception
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            place = error.filename or "The output is incomplete"
            raise click.ClickException(inert(f"{place}: {error.strerror or error}.")) from error


def decoding_options(command: Callable) -> Callable:
    """Add the decoding options, and hand them to the command as one `decoding`."""

    @functools.wraps(command)
    def gathered(**options: Any) -> Any:
        decoding = Decoding(**{field.name: options.pop(field.name) for field in fields(Decoding)})
        return command(decoding=decoding, **options)

    for option in reversed(_DECODING):
        gathered = option(gathered)
    return gathered


def load(model: str, threads: int | None = None) -> Bot:
    bot = Bot.load(model, threads)
    with quiet():
        bot.writer.engine.warm_up()
    return bot


def inert(text: str) -> str:
    return text.translate(CONTROLS)


def tell(line: str) -> None:
    """For the person at the terminal, and never in the command's output."""
    click.echo(inert(line), err=True)
