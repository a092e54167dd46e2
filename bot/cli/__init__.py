"""The `gistbot` command. Each subcommand imports what it needs only when it runs."""

import click

from bot.cli.reading import answer, chat, fetch, summarize
from bot.cli.serving import mcp, serve
from bot.cli.training import evaluate, pack, train

__all__ = ["main", "serve"]


@click.group(commands=[summarize, answer, chat, fetch, serve, mcp, train, evaluate, pack])
@click.version_option(package_name="gistbot")
def main() -> None:
    """Chat with a text on your own CPU."""
