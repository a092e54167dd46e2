"""`summarize`, `answer` and `chat`. Standard output gets the reply alone."""

import json
import sys
from pathlib import Path

import click

from bot import Bot, Decoding, Document, GistbotError, Reply
from bot.answering.ranker.fetching import RankerSource
from bot.cli.common import (
    Command,
    decoding_options,
    inert,
    load,
    model_option,
    read_all,
    read_input,
)
from bot.reply import facts
from bot.summarizing.brief import LENGTHS, STYLES


@click.command(cls=Command)
@click.argument("files", nargs=-1, required=True)
@click.option("--length", type=click.Choice(list(LENGTHS)), default="medium")
@click.option("--style", type=click.Choice(list(STYLES)), default="prose")
@click.option("--about", metavar="TOPIC", help="Summarize one section or topic.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON line for each text.")
@click.option("--jobs", type=click.IntRange(1), help="Processes for many texts; default all cores.")
@model_option
@decoding_options
def summarize(
    files: tuple[str, ...],
    length: str,
    style: str,
    about: str | None,
    as_json: bool,
    jobs: int | None,
    model: str,
    decoding: Decoding,
) -> None:
    """Summarize files, folders or JSON Lines. "-" is standard input."""
    one = (
        len(files) == 1 and not Path(files[0]).is_dir() and not files[0].lower().endswith(".jsonl")
    )
    if one and not as_json:
        text = read_input(files[0])
        reply = load(model).summarize(text, length, style, decoding, about=about)
        if reply.kind == "notice":
            raise GistbotError(reply.read())
        return _stream(reply)

    from bot.cli.batch import Settings, summarize_all

    failed = False
    for result in summarize_all(files, Settings(model, length, style, decoding, about), jobs):
        if "error" in result:
            failed = True
            click.echo(inert(f"Error: {result['error']}"), err=True)
        for note in result.get("notes", ()):
            click.echo(inert(f"{result['file']}: {note}"), err=True)
        if as_json:
            click.echo(json.dumps(result, ensure_ascii=False).encode(errors="backslashreplace"))
        elif "summary" in result:
            click.echo(inert(f"==> {result['file']} <==\n{result['summary']}\n"))
    sys.exit(int(failed))


@click.command(cls=Command)
@click.argument("files", nargs=-1, required=True)
@click.argument("question")
@click.option("--json", "as_json", is_flag=True, help="Write the answer and its places as JSON.")
@model_option
@decoding_options
def answer(
    files: tuple[str, ...], question: str, as_json: bool, model: str, decoding: Decoding
) -> None:
    """Answer a question from files or folders. The evidence goes to standard error."""
    named = read_all(files)
    conversation = (bot := load(model)).conversation()
    conversation.add_all(_documents(bot, named))
    reply = conversation.answer(question, decoding=decoding)
    if reply.kind == "notice":
        raise GistbotError(reply.read())
    if not as_json:
        return _stream(reply, len(named) > 1)
    click.echo(json.dumps({"answer": reply.read(), **facts(reply)}))


@click.command(cls=Command)
@click.argument("files", nargs=-1)
@model_option
@decoding_options
def chat(files: tuple[str, ...], model: str, decoding: Decoding) -> None:
    """Chat in the terminal about files or folders. `/open FILE` adds one, and Ctrl-D leaves."""
    named = read_all(files)
    conversation = (bot := load(model)).conversation()
    conversation.add_all(_documents(bot, named))
    while True:
        if sys.stdin.isatty():
            click.echo("> ", nl=False, err=True)
        if not (line := sys.stdin.readline()):
            return
        try:
            if line.startswith("/open "):
                named = read_all([line.removeprefix("/open ").strip()])
                conversation.add_all(_documents(bot, named))
                _stream(conversation.summarize(decoding=decoding))
            elif line.strip():
                _stream(conversation.send(line, decoding=decoding), len(conversation.documents) > 1)
        except GistbotError as error:
            click.echo(inert(f"Error: {error}"), err=True)


@click.command(cls=Command)
def fetch() -> None:
    """Download the passage ranker now, so that questions need no network later."""
    try:
        RankerSource(None, 1).load()
    except ConnectionError as error:
        raise GistbotError(
            f"{error} Check the network, and that HF_HUB_OFFLINE is unset."
        ) from error
    click.echo("The ranker is ready.")


def _documents(bot: Bot, named: dict[str, str]) -> list[Document]:
    return [bot.document(text, name) for name, text in named.items()]


def _stream(reply: Reply, named: bool = False) -> None:
    # On a terminal the text shows its own progress. In a pipe it does not.
    show_progress, shown = sys.stderr.isatty() and not sys.stdout.isatty(), 0.0
    with reply:
        while token := reply.step():
            click.echo(inert(token.text), nl=False)
            if show_progress and reply.progress > shown:
                click.echo(f"{(shown := reply.progress):.0%}\r", nl=False, err=True)
    click.echo()
    places = [passage.place(named) for passage in reply.passages]
    if reply.evidence:
        words = " ".join(reply.evidence.text.split())
        where = f" ({places[0]})" if places[0] else ""
        label = "Evidence" if reply.kind == "answer" else "Passage"
        click.echo(inert(f"{label}: {words}{where}"), err=True)
    if others := dict.fromkeys(
        p for p in places[bool(reply.evidence) :] if p and (not reply.evidence or p != places[0])
    ):
        click.echo(inert(f"Also near: {'; '.join(others)}"), err=True)
    for note in reply.notes:
        click.echo(inert(note), err=True)
    if reply.finish_reason == "length":
        click.echo("The reply was cut at its length limit.", err=True)
