"""Markup that only a front end writes. It counts whatever words stand around it."""

import re

from bot.web.openai.prompts.materials import Material, joined, materials_in
from bot.web.openai.prompts.tags import elements_of, leaves

# Open WebUI lists the files in empty tags, for a model that could call a tool to read them.
_LISTING = re.compile(r"<(attached_\w{1,20})>(?:\s*<\w[^\n]{0,2000}?/>)*+\s*</\1>")
# AnythingLLM's chunks.
_CHUNK = re.compile(r"(?m)^\[CONTEXT \d+\]:?")
_CHUNK_END = re.compile(r"\[END CONTEXT \d+\]")
# LibreChat's fence, with a heading for each file.
_FENCE = re.compile(r"(?im)^Attached [a-z()]{1,20}:\s{1,4}```[a-z]*")
_FILE = re.compile(r'(?:\A\s*|\n-{3}\n+)# "([^\n]{1,300})"\n')


def without_listing(message: str) -> str:
    return _LISTING.sub("", message)


def take_attachments(message: str) -> tuple[list[Material], str]:
    """The texts, and the message without them."""
    found = []
    for take in _fenced, _numbered, _tagged:
        materials, message = take(message)
        found += materials
    return joined(found), message.strip()


def _fenced(message: str) -> tuple[list[Material], str]:
    """A file or the question may hold fences too, but this one closes after a blank line."""
    if not (opening := _FENCE.search(message)):
        return [], message
    rest = message[opening.end() :] + "\n"
    inside, closing, after = rest.rpartition("\n\n```\n" if "\n\n```\n" in rest else "```")
    if not closing:
        return [], message
    first, *parts = _FILE.split(inside)
    files = [Material(first), *map(Material, parts[1::2], parts[::2])]
    return files, message[: opening.start()] + after


def _numbered(message: str) -> tuple[list[Material], str]:
    before, *chunks = _CHUNK.split(message)
    parts = [_CHUNK_END.split(chunk, maxsplit=1) for chunk in chunks]
    if not parts or len(parts[-1]) < 2:
        return [], message
    materials = [material for text, *_ in parts for material in materials_in(text)]
    return materials, before.rstrip().removesuffix("Context:") + parts[-1][1]


def _tagged(message: str) -> tuple[list[Material], str]:
    """An element that says it is attached, or that holds the items of a search."""
    if "<attached_" not in message and "<contextItem>" not in message:
        return [], message
    chosen = [
        each
        for each in elements_of(message)
        if each.tag.startswith("attached_") or "</contextItem>" in message[each.start : each.end]
    ]
    if not chosen:
        return [], message
    materials = [leaf for each in chosen for leaf in leaves(each)]
    return materials, message[: chosen[0].start] + message[chosen[-1].end :]
