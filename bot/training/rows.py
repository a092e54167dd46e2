"""Training rows, from the forms that people already have."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from bot.checkpoint.config import TASKS
from bot.documents.excerpt import encodable
from bot.errors import FileError
from bot.training.records import Record, column_name, records
from bot.training.workbook import Unformatted

# Column names, in order of preference.
TEXTS = (
    "context",
    "source",
    "input",
    "article",
    "document",
    "dialogue",
    "text",
    "passage",
    "abstract",
    "content",
    "body",
    "src",
    "input_text",
    "source_text",
)
MESSAGES = ("message", "question", "instruction", "prompt", "query", "user")
TARGETS = (
    "target",
    "output",
    "answer",
    "answers",
    "summary",
    "response",
    "reply",
    "completion",
    "highlights",
    "headline",
    "title",
    "assistant",
    "tgt",
    "output_text",
    "target_text",
)
TURNS = ("messages", "conversations")
NAMED = 10  # places that are shown for each kind of trouble


class Row(NamedTuple):
    task: str
    message: str
    context: str
    targets: tuple[str, ...]  # all that count as right; a model is trained on the first
    place: str = ""


@dataclass
class Troubles:
    """Rows that were skipped or changed: how many for each reason, and where the first stand."""

    counts: Counter[str] = field(default_factory=Counter)
    places: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def note(self, reason: str, place: str) -> None:
        self.counts[reason] += 1
        if self.counts[reason] <= NAMED:
            self.places[reason].append(place)

    def __iter__(self) -> Iterator[str]:
        for reason, count in self.counts.items():
            more = f" and {count - NAMED:,} more" if count > NAMED else ""
            yield f"{count:,} {reason}: {', '.join(self.places[reason])}{more}"


@dataclass(frozen=True)
class Data:
    """Files of rows, and how to read their columns."""

    paths: Sequence[Path]
    task: str | None = None
    source_column: str | None = None
    target_column: str | None = None

    def rows(self, troubles: Troubles) -> Iterator[Row]:
        for path in self.paths:
            found, odd = False, None
            for line, record in records(path, self._is_header):
                place = f"{path.name} {line}"
                if isinstance(record, str):
                    troubles.note(f"skipped ({record})", place)
                elif not self._is_header(record):
                    odd = odd or record
                    troubles.note("skipped (a column is missing)", place)
                else:
                    try:
                        for row in self._rows(record):
                            found = True
                            yield row._replace(place=place)
                    except _Unusable as reason:
                        troubles.note(f"skipped ({reason})", place)
            if not found and odd:
                raise FileError(
                    f"{path} has no columns that gistbot knows, only: {', '.join(odd)[:200]}. "
                    "Call them source and target, or name them with --source-column and "
                    "--target-column."
                )
            if not found:
                raise FileError(" ".join([f"{path} holds no usable rows.", *troubles]))

    def _columns(self, names: Iterable[str]) -> tuple[list[str], list[str], list[str]]:
        """Those present for the text, the message and the target, the preferred ones first."""
        present = set(names)
        source = [column_name(self.source_column)] if self.source_column else []
        targets = [column_name(self.target_column)] if self.target_column else TARGETS
        target = [name for name in targets if name in present and name not in source][:1]
        present -= set(target)
        texts = [name for name in source or TEXTS if name in present]
        asks = not source or (texts and self.task == "answer")
        return texts, [n for n in MESSAGES if asks and n in present and n not in source], target

    def _is_header(self, names: Iterable[str]) -> bool:
        names = list(names)
        texts, messages, target = self._columns(names)
        return bool((target and (texts or messages)) or set(TURNS) & set(names))

    def _rows(self, record: Record) -> Iterator[Row]:
        texts, messages, target = self._columns(record)
        if not target:
            yield from _turns(next(record[name] for name in TURNS if name in record))
            return
        context, message = (_text(record[names[0]]) if names else "" for names in (texts, messages))
        if messages == ["instruction"]:
            context, message = "", f"{message}\n{context}".strip()
        # A "task" column may be a user's own, about something else.
        own = (
            _text(record.get("task")).lower() if "message" in record or "context" in record else ""
        )
        task = own or self.task or ("summary" if not message else "answer" if context else "chat")
        if task not in TASKS:
            raise _Unusable(f"the task is none of {', '.join(TASKS)}")
        if task == "chat" and not message:
            context, message = "", context
        elif task not in ("chat", "answer"):
            context, message = "\n".join(filter(None, [message, context])), ""
        targets = _targets(record[target[0]], task)
        if not (message if task == "chat" else context) or (task == "answer" and not message):
            raise _Unusable(
                "an answer needs a question and a context" if task == "answer" else "empty source"
            )
        yield Row(task, message, context, targets)


class _Unusable(Exception):
    """Why one row is skipped."""


def _text(value: Any) -> str:
    if isinstance(value, list):  # content parts, or sentences
        return "\n".join(
            _text(part.get("text") if isinstance(part, dict) else part) for part in value
        )
    if isinstance(value, dict):
        raise _Unusable("a cell is not text")
    if isinstance(value, Unformatted):
        raise _Unusable("a number's format cannot be read; unhide all rows, columns and sheets")
    text = "" if value is None or value != value else str(value)  # NaN is pandas's empty cell
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return encodable(text.strip())


def _targets(value: Any, task: str) -> tuple[str, ...]:
    value = value.get("text") if isinstance(value, dict) else value  # as SQuAD has it
    if task == "answer" and value == []:
        return ("<none>",)
    several = value if task == "answer" and isinstance(value, list) else [value]
    if not (targets := tuple(filter(None, map(_text, several)))):
        raise _Unusable("empty target")
    return targets


def _turns(messages: Any) -> Iterator[Row]:
    """A row for each reply of the assistant, with the turns before its message as the context."""
    try:
        messages = json.loads(messages) if isinstance(messages, str) else messages
        turns = [
            (
                str(turn.get("role") or turn["from"]).lower(),
                _text(turn.get("content", turn.get("value"))),
            )
            for turn in messages
        ]
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise _Unusable("messages is not a list of roles and contents") from error
    spoken = [
        (role in ("assistant", "gpt"), said)
        for role, said in turns
        if said and role in ("user", "human", "assistant", "gpt")
    ]
    replies = [i for i in range(1, len(spoken)) if spoken[i][0] and not spoken[i - 1][0]]
    if not replies:
        raise _Unusable("no reply follows a user's message")
    for i in replies:
        earlier = "\n".join(said for _, said in spoken[max(i - 41, 0) : i - 1])
        yield Row("chat", spoken[i - 1][1], earlier, (spoken[i][1],))
