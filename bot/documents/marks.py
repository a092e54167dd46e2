"""The marks that give a text its structure. The readers write them, and the parser finds them."""

import re

ASIDE = ("<aside>", "</aside>")  # around what a file's format shows to be furniture
NOT_READ = "[Not read: "
NOTE = "[Reading note: "  # a bare "[Note: " is often the writer's own
REMARKS = (NOT_READ, NOTE)  # a reader's own lines
ITEM = re.compile(
    r"(?:[-*+•◦▪‣·–\uf0b7]|(?P<number>\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|(?:\d{1,3}|[a-z])\."
    r"|\d{1,2}(?:\.\d{1,2})+\.?(?=\s+[A-Z])))(?:\s+(?:\[[ xX]\] )?|$)"
)


def hashes(text: str) -> int:
    """The level of a Markdown heading, or 0 for any other line."""
    count = len(text) - len(text.lstrip("#"))
    return count if text[count : count + 1] == " " else 0


def section_depth(number: str) -> int:
    """1 for "3" or "B.", 2 for "3.1", and 0 for a word that numbers no section."""
    first, *rest = number.removesuffix(".").split(".")
    lettered = len(first) == 1 and first.isupper() and "." in number
    counts = lettered or (first.isdecimal() and len(first) < 3)
    return 1 + len(rest) if counts and all(map(str.isdecimal, rest)) else 0


def is_definition(text: str) -> bool:
    """Of a link or a footnote: "[name]: address"."""
    return text[:1] == "[" and text.partition("]")[2].startswith(": ")
