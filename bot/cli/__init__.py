"""The `gistbot` command. Each subcommand imports what it needs only when it runs."""

import click

from bot.cli.reading import answer, chat, summarize
from bot.cli.serving import serve
from bot.cli.training import evaluate, train

__all__ = ["main", "serve"]


@click.group(commands=[summarize, answer, chat, serve, train, evaluate])
@click.version_option(package_name="gistbot")
def main() -> None:
    """Chat with a text on your own CPU."""
