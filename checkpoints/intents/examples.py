"""Read the examples, and make each into what the model reads and the form that it should write."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import regex

from bot import Document
from bot.answering.tables.links import Linked
from bot.answering.tables.matching import Matcher, matchers
from bot.understanding.acts import ACTS, MARKS
from bot.understanding.forms import spaced

HERE = Path(__file__).parent
COPIED = re.compile(r"\[(?:(\d):(?!\d\d\]))?([^\]]*)\]")
LETTERS = dict(zip("DTRQOPYNFS", ACTS, strict=True))
LABELLED = re.compile(r"([A-Z])([!^]*) (?:((?:[^\s:]+ ){0,3}[^\s:]+): )?(.*)")
CONDITION = re.compile(r"(?:where|and) \{([^}]*)\} (\w+)(?: \[([^\]]*)\])?")


def lines_of(path: Path) -> list[str]:
    return [
        line.strip() for line in path.read_text("utf-8").split("\n") if not line.startswith("# ")
    ]


def groups(path: Path) -> Iterator[tuple[str, str]]:
    """Each wording, with the line "== ..." that it stands under."""
    heading = ""
    for line in filter(None, lines_of(path)):
        if line.startswith("== "):
            heading = line[3:]
        else:
            yield heading, line


def message_and_form(form: str, wording: str) -> tuple[str, str]:
    """A wording without its brackets, and its form with their words."""
    copied = sorted(COPIED.finditer(wording), key=lambda each: each[1] or "")
    words = iter(f'" {spaced(each[2])} "' for each in copied)
    return COPIED.sub(r"\2", wording), re.sub(r"\[\]", lambda _: next(words), form)


@dataclass(frozen=True)
class Sentence:
    text: str
    before: str
    opens_turn: bool
    form: str


def sentences(path: Path) -> Iterator[Sentence]:
    before = ""
    for line in lines_of(path):
        if not (found := LABELLED.fullmatch(line)):
            before = ""
            continue
        letter, marks, speaker, text = found.groups()
        if speaker and path.stem.startswith("prose"):  # a label such as "ACTION"
            speaker, text = None, f"{speaker}: {text}"
        flags = (pair[mark not in marks] for mark, pair in zip("!^", MARKS, strict=True))
        yield Sentence(text, before, bool(speaker), " ".join([LETTERS[letter], *flags]))
        before = text


@dataclass(frozen=True)
class Sheet:
    columns: list[list[str]]  # each with its name first
    questions: list[tuple[str, str]]  # with their queries

    def matchers(self, columns: list[list[str]] | None = None) -> list[Matcher]:
        rows = [f"| {' | '.join(row)} |" for row in zip(*columns or self.columns, strict=True)]
        document = Document("\n".join([rows[0], "| --- | --- |", *rows[1:]]))
        return matchers(document, document.tables[0])

    def widened(self, other: "Sheet", chance: random.Random) -> list[Matcher]:
        """With its columns in another order, and some of another table's among them."""
        names, height = {column[0].lower() for column in self.columns}, len(self.columns[0])
        extra = [(c + c[1:] * height)[:height] for c in other.columns if c[0].lower() not in names]
        columns = self.columns[1:] + extra[: chance.choice([0, 0, 1, 2, 7])]
        chance.shuffle(columns)
        columns.insert(chance.choice([0, 0, 1]), self.columns[0])
        return self.matchers(columns)


def sheets(path: Path) -> Iterator[Sheet]:
    rows: list[list[str]] = []
    questions: list[tuple[str, str]] = []
    for line in [*lines_of(path), "|"]:
        if line.startswith("|") and questions:
            yield Sheet([list(column) for column in zip(*rows, strict=True)], questions)
            rows, questions = [], []
        if line.startswith("|") and line.strip("|-: "):
            rows.append([cell.strip() for cell in line[1:-1].split("|")])
        elif " => " in line:
            question, _, query = line.partition(" => ")
            questions.append((question, query))


def query_form(query: str, linked: Linked) -> str | None:
    """With letters for columns, and each condition's value before its column.

    None if the table lacks one of the columns, as the model is shown it.
    """
    letters = {linked.matchers[at].column.name: x for at, x in linked.letters.items()}
    if not {name.rstrip(": ") for name in re.findall(r"\{([^}]*)\}", query)} <= letters.keys():
        return None
    query = CONDITION.sub(lambda c: f"{c[2]} {f'[{c[3]}] ' if c[3] else ''}{{{c[1]}}}", query)
    query = regex.sub(r"\p{Sc}(?=[^\[{}]*\])", "", query)  # the model is shown no currency signs
    query = re.sub(r"\[([^\]]*)\]", lambda value: f'" {spaced(value[1])} "', query)
    return re.sub(r"\{([^}]*)\}", lambda name: letters[name[1].rstrip(": ")], query)
