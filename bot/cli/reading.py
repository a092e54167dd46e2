"""`summarize`, `answer` and `chat`. Standard output gets the reply alone."""

import json
import re
import sys
from pathlib import Path

import click

from bot import Decoding, GistbotError, Reply
from bot.cli.common import Command, decoding_options, load, model_option, read_input
from bot.summarizing.brief import LENGTHS, STYLES

CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")  # a text must not steer the terminal


@click.command(cls=Command)
@click.argument("files", nargs=-1, required=True)
@click.option("--length", type=click.Choice(list(LENGTHS)), default="medium")
@click.option("--style", type=click.Choice(list(STYLES)), default="prose")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON line for each text.")
@click.option("--jobs", type=click.IntRange(1), help="Processes for many texts; default all cores.")
@model_option
@decoding_options
def summarize(
    files: tuple[str, ...],
    length: str,
    style: str,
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
        reply = load(model).summarize(text, length, style, decoding)
        if reply.kind == "notice":
            raise GistbotError(reply.read())
        return _stream(reply)

    from bot.cli.batch import Settings, summarize_all

    failed = False
    for result in summarize_all(files, Settings(model, length, style, decoding), jobs):
        if "error" in result:
            failed = True
            click.echo(_inert(f"Error: {result['error']}"), err=True)
        if as_json:
            click.echo(json.dumps(result, ensure_ascii=False).encode(errors="backslashreplace"))
        elif "summary" in result:
            click.echo(_inert(f"==> {result['file']} <==\n{result['summary']}\n"))
    sys.exit(int(failed))


@click.command(cls=Command)
@click.argument("file")
@click.argument("question")
@click.option("--json", "as_json", is_flag=True, help="Write the answer and its evidence as JSON.")
@model_option
@decoding_options
def answer(file: str, question: str, as_json: bool, model: str, decoding: Decoding) -> None:
    """Answer a question from a file. The evidence goes to standard error."""
    text = read_input(file)
    reply = load(model).answer(text, question, decoding)
    if reply.kind == "notice":
        raise GistbotError(reply.read())
    if not as_json:
        return _stream(reply)
    said = reply.read()
    click.echo(
        json.dumps({"answer": said, "evidence": reply.evidence and reply.evidence._asdict()})
    )


@click.command(cls=Command)
@click.argument("file", required=False)
@model_option
@decoding_options
def chat(file: str | None, model: str, decoding: Decoding) -> None:
    """Chat in the terminal. `/open FILE` changes the text, and Ctrl-D leaves."""
    text = read_input(file) if file else None
    conversation = load(model).conversation(text)
    while True:
        if sys.stdin.isatty():
            click.echo("> ", nl=False, err=True)
        if not (line := sys.stdin.readline()):
            return
        try:
            if line.startswith("/open "):
                conversation.load(read_input(line.removeprefix("/open ").strip()))
                _stream(conversation.summarize(decoding=decoding))
            elif line.strip():
                _stream(conversation.send(line, decoding=decoding))
        except GistbotError as error:
            click.echo(f"Error: {error}", err=True)


def _stream(reply: Reply) -> None:
    # On a terminal the text shows its own progress. In a pipe it does not.
    show_progress, shown = sys.stderr.isatty() and not sys.stdout.isatty(), 0.0
    with reply:
        for token in reply:
            click.echo(_inert(token.text), nl=False)
            if show_progress and reply.progress > shown:
                click.echo(f"{(shown := reply.progress):.0%}\r", nl=False, err=True)
    click.echo()
    if reply.evidence:
        click.echo(_inert(f"Evidence: {' '.join(reply.evidence.text.split())}"), err=True)
    if reply.finish_reason == "length":
        click.echo("The reply was cut at its length limit.", err=True)


def _inert(text: str) -> str:
    return CONTROL.sub("", text)
