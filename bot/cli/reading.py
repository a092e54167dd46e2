"""`summarize`, `answer` and `chat`. Standard output gets the reply alone."""

import json
import sys
from collections.abc import Sequence

import click

from bot import Conversation, Decoding, GistbotError, Reply
from bot.answering.ranker.fetching import RankerSource
from bot.cli.common import Command, decoding_options, inert, load, model_option, tell
from bot.cli.inputs import has_rows, read_all
from bot.cli.terminal import show
from bot.reading.folders import is_folder
from bot.reply import facts
from bot.summarizing.brief import LENGTHS, STYLES


@click.command(cls=Command)
@click.argument("files", nargs=-1, required=True)
@click.option("--length", type=click.Choice(list(LENGTHS)), default="medium")
@click.option("--style", type=click.Choice(list(STYLES)), default="prose")
@click.option("--about", metavar="TOPIC", help="Summarize one section or topic.")
@click.option("--overview", is_flag=True, help="Write one summary of all the files together.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON line for each text.")
@click.option("--jobs", type=click.IntRange(1), help="Processes for many texts; default all cores.")
@model_option
@decoding_options
def summarize(
    files: tuple[str, ...],
    length: str,
    style: str,
    about: str | None,
    overview: bool,
    as_json: bool,
    jobs: int | None,
    model: str,
    decoding: Decoding,
) -> None:
    """Summarize files, folders or JSON Lines. "-" is standard input."""
    one = len(files) == 1 and not is_folder(files[0]) and not has_rows(files[0])
    if overview or (one and not as_json):
        conversation, unread = _conversation(files, model)
        reply = conversation.summarize(length=length, style=style, decoding=decoding, about=about)
        return _give(reply, conversation, unread, "summary" if as_json else None)

    from bot.cli.batch import BatchSettings, summarize_all

    failed = False
    for result in summarize_all(files, BatchSettings(model, length, style, decoding, about), jobs):
        if "error" in result:
            failed = True
            tell(f"Error: {result['error']}")
        for note in result.get("notes", ()):
            tell(f"{result['file']}: {note}")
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
    conversation, unread = _conversation(files, model)
    reply = conversation.answer(question, decoding=decoding)
    _give(reply, conversation, unread, "answer" if as_json else None)


@click.command(cls=Command)
@click.argument("files", nargs=-1)
@model_option
@decoding_options
def chat(files: tuple[str, ...], model: str, decoding: Decoding) -> None:
    """Chat in the terminal about files or folders. `/open FILE` adds one, and Ctrl-D leaves."""
    conversation, _ = _conversation(files, model)
    while True:
        if sys.stdin.isatty():
            click.echo("> ", nl=False, err=True)
        if not (line := sys.stdin.readline()):
            return
        try:
            if line.startswith("/open "):
                documents, unread = read_all([line.removeprefix("/open ").strip()])
                for note in unread:
                    tell(note)
                conversation.add_all(documents)
                show(conversation.summarize(decoding=decoding))
            elif line.strip():
                show(conversation.send(line, decoding=decoding), len(conversation.documents) > 1)
        except GistbotError as error:
            tell(f"Error: {error}")


@click.command(cls=Command)
def fetch() -> None:
    """Download the passage ranker now, so that questions need no network later."""
    RankerSource(None, 1).load()
    click.echo("The ranker is ready.")


def _conversation(files: Sequence[str], model: str) -> tuple[Conversation, list[str]]:
    """With the notes on what was not read, which have been told."""
    documents, unread = read_all(files)
    for note in unread:
        tell(note)
    conversation = load(model).conversation()
    conversation.add_all(documents)
    return conversation, unread


def _give(reply: Reply, conversation: Conversation, unread: list[str], key: str | None) -> None:
    """A command's one reply: as it is written, or as JSON with its text under `key`."""
    if reply.kind == "notice":
        raise GistbotError(reply.read())
    if key:
        click.echo(json.dumps({key: reply.read(), **facts(reply), "notes": unread + reply.notes}))
    else:
        show(reply, len(conversation.documents) > 1)
