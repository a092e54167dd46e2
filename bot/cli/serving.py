"""`serve`, which is also what `python app.py` runs, and `mcp`."""

import os
from pathlib import Path

import click

from bot import SettingError
from bot.cli.common import Command, load, model_option


@click.command(cls=Command)
@click.option(
    "--model",
    "models",
    multiple=True,
    envvar="GISTBOT_MODEL",
    type=click.Path(),
    metavar="DIR",
    help="A checkpoint folder or Hugging Face repository. Repeat it to offer several.",
)
@click.option("--host", default="127.0.0.1", envvar="GRADIO_SERVER_NAME", show_default=True)
@click.option(
    "--port",
    default=7860,
    envvar="GRADIO_SERVER_PORT",
    type=click.IntRange(0, 65535),
    show_default=True,
)
@click.option(
    "--secret", envvar="GISTBOT_SECRET", show_envvar=True, help="Require this API key or password."
)
@click.option(
    "--allow-host",
    "hosts",
    multiple=True,
    envvar="GISTBOT_ALLOW_HOST",
    help="A name that a reverse proxy calls this server by.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    envvar="GISTBOT_ALLOW_ORIGIN",
    help="A site or app whose scripts may call this server.",
)
def serve(
    models: tuple[str, ...],
    host: str,
    port: int,
    secret: str | None,
    hosts: tuple[str, ...],
    origins: tuple[str, ...],
) -> None:
    """Serve the page, the OpenAI-compatible API and the MCP tools."""
    if secret is None:
        secret = os.environ.get("GISTBOT_SECRET")  # click takes an empty variable for an unset one
    bots = {}
    for model in models or ["default"]:
        name = "gistbot" if model == "default" else Path(model).resolve().name
        if name in bots:
            raise SettingError(f"Two models would be called {name}. Rename one of the folders.")
        bots[name] = load(model)

    from bot import web

    web.serve(bots, host, port, secret, hosts, origins)


@click.command(cls=Command)
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@model_option
def mcp(folders: tuple[Path, ...], model: str) -> None:
    """Serve the MCP tools on standard input and output. They may read files within FOLDERS."""
    from bot.web.mcp.transports import over_stdio

    over_stdio(load(model), folders)
