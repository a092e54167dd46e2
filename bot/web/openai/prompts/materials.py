"""A prompt's material as named texts, without the headers that retrievers put on each chunk."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bot.english.words import LETTERS

# Fields in a tag, as AnythingLLM has them, or in lines of their own, as LlamaIndex has.
_HEADER = re.compile(
    r"(?m)^[ \t]*(?:<(\w*metadata)>[^<]{0,2000}</\1>|(?:(?:file_\w+|page_label): .*\n){1,9}$)"
)
_NAME_FIELD = re.compile(r"(?m)^\s*(?:sourceDocument|file_name|file_path): (?:.*[/\\])?(.+)")


class Material(NamedTuple):
    text: str
    name: str | None = None


def materials_in(text: str, name: str | None = None) -> list[Material]:
    text = text.strip()
    text = text[1:-1] if text[:1] == text[-1:] == '"' else text
    chunks, start = [], 0
    for header in _HEADER.finditer(text):
        chunks.append(Material(text[start : header.start()], name))
        start = header.end()
        name = field[1].strip() if (field := _NAME_FIELD.search(header[0])) else name
    return joined([*chunks, Material(text[start:], name)])


def joined(chunks: Iterable[Material]) -> list[Material]:
    """The chunks of one file make one text."""
    by_name: dict[str | None, list[str]] = {}
    for text, name in chunks:
        if LETTERS.search(text):
            by_name.setdefault(name, []).append(text.strip())
    return [Material("\n\n".join(parts), name) for name, parts in by_name.items()]
