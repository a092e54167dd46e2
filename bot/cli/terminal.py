"""A reply on standard output, and what it rests on and its notes on standard error."""

import sys

import click

from bot import Passage, Reply, Token
from bot.cli.common import inert, tell
from bot.english.words import WORD


def show(reply: Reply, named: bool = False) -> None:
    """`named` says that there are several files, so that each place needs its file's name."""
    # On a terminal the text shows its own progress. In a pipe it does not.
    show_progress, shown = sys.stderr.isatty() and not sys.stdout.isatty(), 0.0
    with reply:
        while token := reply.step():
            text = inert(token.text)
            # click leaves out the style where the output is no terminal.
            click.echo(click.style(text, bold=True) if _answers(token, reply) else text, nl=False)
            if show_progress and reply.progress > shown:
                click.echo(f"{(shown := reply.progress):.0%}\r", nl=False, err=True)
    click.echo()
    cited = _cited(reply)
    for passage in cited:
        tell(_citation(passage, reply, named))
    places = dict.fromkeys(passage.place(named) for passage in reply.passages)
    given = {"", *(passage.place(named) for passage in cited)}
    if others := [place for place in places if place not in given]:
        tell(f"Also near: {'; '.join(others)}")
    for note in reply.notes:
        tell(note)
    if reply.finish_reason == "length":
        tell("The reply was cut at its length limit.")


def _answers(token: Token, reply: Reply) -> bool:
    span, source = reply.span, token.source
    return bool(span and source and span.start <= source[0] and source[1] <= span.end)


def _cited(reply: Reply) -> list[Passage]:
    if reply.citations or not reply.evidence:
        return reply.citations
    return [passage._replace(**reply.evidence._asdict()) for passage in reply.passages[:1]]


def _citation(passage: Passage, reply: Reply, named: bool) -> str:
    """Words that the reply has just given are not given again."""
    if _wording(passage.text) in _wording(reply.text):
        return f"From: {passage.place(named) or passage.name or 'the pasted text'}"
    label = "Evidence" if reply.kind == "answer" else "Passage"
    where = f" ({place})" if (place := passage.place(named)) else ""
    return f"{label}: {' '.join(passage.text.split())}{where}"


def _wording(text: str) -> str:
    """Without marks and spaces, which a reply may set otherwise."""
    return "".join(WORD.findall(text.lower()))
