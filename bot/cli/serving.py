"""`serve`, which is also what `python app.py` runs."""

from pathlib import Path

import click

from bot import SettingError
from bot.cli.common import Command, load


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
    "--allow-host", "hosts", multiple=True, help="A name that a reverse proxy calls this server by."
)
def serve(
    models: tuple[str, ...], host: str, port: int, secret: str | None, hosts: tuple[str, ...]
) -> None:
    """Serve the page, the OpenAI-compatible API and the MCP tools."""
    bots = {}
    for model in models or ["default"]:
        name = "gistbot" if model == "default" else Path(model).resolve().name
        if name in bots:
            raise SettingError(f"Two models would be called {name}. Rename one of the folders.")
        bots[name] = load(model)

    from bot import web

    web.serve(bots, host, port, secret, hosts)
