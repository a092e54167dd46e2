"""Rich Text files."""

import re

from bot.reading import markdown, office

# An escaped backslash is matched too, so that the letters after it are not taken for a word.
CONTROL = re.compile(rb"\\\\|\\(super|nosupersub|striked?\d*)(?![a-z\d])")
HIDDEN_GROUP = re.compile(
    rb"(?<!\\)\{(?:\\[a-z]+-?\d*\s?)*?\\v1?(?![a-z\d])(?:(?!\\v0|\\plain)(?:[^{}\\]|\\.))*+\}"
)
INSTEAD = {b"super": rb"\strike", b"nosupersub": rb"\strike0"}


def read(data: bytes) -> str:
    return markdown.join(office.blocks(CONTROL.sub(_struck, HIDDEN_GROUP.sub(b"{}", data)), "rtf"))


def _struck(found: re.Match[bytes]) -> bytes:
    return INSTEAD.get(found[1], rb"\strike0") if found[1] else found[0]
