"""Rich Text files."""

import re

from bot.reading import markdown, office

# An escaped backslash is matched too, so that the letters after it are not taken for a word.
CONTROL = re.compile(rb"\\\\|\\(super|nosupersub|sub|i\d*)(?![a-z\d])")
HIDDEN_GROUP = re.compile(
    rb"(?<!\\)\{(?:\\[a-z]+-?\d*\s?)*?\\v1?(?![a-z\d])(?:(?!\\v0|\\plain)(?:[^{}\\]|\\.))*+\}"
)
INSTEAD = {b"super": rb"\i", b"nosupersub": rb"\i0", b"sub": rb"\i0"}
NOTHING = rb"\noproof"  # a word that changes no text


def read(data: bytes) -> str:
    prepared = CONTROL.sub(_slant_raised, HIDDEN_GROUP.sub(b"{}", data))
    return markdown.join(office.blocks(prepared, "rtf"))


def _slant_raised(found: re.Match[bytes]) -> bytes:
    return INSTEAD.get(found[1], NOTHING) if found[1] else found[0]
