"""The Markdown that every reader writes. A block is a string, and a document a list of them."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from bot.documents.marks import ASIDE, NOT_READ, NOTE, hashes

BULLETS = "•◦▪▫■□●○‣⁃∙·➢➤►✓❖\uf0a7\uf0b7\uf0d8\uf0fc"  # the last are Word's symbol fonts'
RESERVED = (">", "```", "~~~", "|", "[^", NOT_READ, NOTE, *ASIDE)  # no paragraph opens with these
UNTICKED, TICKED = "☐", "☒"
INVISIBLE = re.compile("[\0\xad\u200b\u2060\ufeff\u034f]")
STRUCK_TWICE = re.compile(r"(?<=[^\s~])~~( ?)~~(?=[^\s~])")  # where two struck runs meet


def join(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)).replace(f"\n\n{ASIDE[1]}\n\n{ASIDE[0]}\n\n", "\n\n")


def pages(blocks_by_page: Iterable[Iterable[str]]) -> str:
    return "\n\f".join(map(join, blocks_by_page))


def line(text: str) -> str:
    """The text on one line, with single spaces."""
    text = " ".join(INVISIBLE.sub("", text).replace("</sup><sup>", "").split())
    return STRUCK_TWICE.sub(r"\1", text) if "~~" in text else text


def paragraph(text: str) -> str:
    """Line breaks stay, and two or more leave one blank line."""
    lines = "\n".join(_escaped(line(part)) for part in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines.strip("\n"))


def _escaped(text: str) -> str:
    if text[1:] and text[0] in BULLETS:
        return f"- {text[1:].lstrip()}"
    return f"\\{text}" if hashes(text) or text.startswith(RESERVED) else text


def heading(level: int, text: str) -> str:
    return f"{'#' * level} {text}" if (text := line(text)) else ""


def outlined(blocks: list[str]) -> list[str]:
    """Close the gaps between heading levels, and keep `#` for a first heading that has no peer."""
    ranks = {i: rank for i, block in enumerate(blocks) if (rank := hashes(block))}
    first, *later = [*ranks.values()] or [0]
    top = 1 if all(rank > first for rank in later) else 2
    blocks = list(blocks)
    for (i, rank), depth in zip(ranks.items(), depths(ranks.values()), strict=True):
        blocks[i] = "#" * min(top + depth, 6) + blocks[i][rank:]
    return blocks


def depths(ranks: Iterable[Any]) -> Iterator[int]:
    """How many headings each stands under. A lower rank is a greater heading."""
    above: list[Any] = []
    for rank in ranks:
        above = [*(other for other in above if other < rank), rank]
        yield len(above) - 1


def flat(blocks: Iterable[str]) -> list[str]:
    """Blocks fit to stand inside another: headings become paragraphs, and asides are opened."""
    return [
        block[rank + 1 :] if (rank := hashes(block)) else block
        for block in blocks
        if block not in ("", *ASIDE)
    ]


def item(marker: str, blocks: Iterable[str]) -> str:
    """A list item, such as "2." with its paragraphs and inner lists."""
    body = indented(join(flat(blocks)), len(marker.split()[0]) + 1).lstrip()
    return f"{marker} {body}" if body else ""


def indented(text: str, spaces: int) -> str:
    return textwrap.indent(text, " " * spaces)


def items(entries: Iterable[str]) -> str:
    return "\n".join(filter(None, entries))


def row(cells: Iterable[str]) -> str:
    """Of cells that are each on one line."""
    return "| " + " | ".join(text.replace("|", "\\|") for text in cells) + " |"


def quotation(blocks: Iterable[str]) -> str:
    return "\n".join(f"> {part}".rstrip() for part in join(flat(blocks)).splitlines())


def code(text: str) -> str:
    text = "\n".join(part.rstrip() for part in text.splitlines()).strip("\n")
    fence = "`" + max(re.findall("`{3,}", text), key=len, default="``")
    return f"{fence}\n{text}\n{fence}" if text else ""


def tick(ticked: bool) -> str:
    return TICKED if ticked else UNTICKED


def raised(text: str) -> str:
    return text.replace(mark, f"<sup>{mark}</sup>", 1) if (mark := text.strip()) else text


def struck(text: str) -> str:
    """Each of its lines is marked, for a mark does not reach past a paragraph's end."""
    return re.sub(r"[^\s~](?:.*[^\s~])?", r"~~\g<0>~~", text.replace("~~", ""))


def footnote(mark: str, blocks: Iterable[str]) -> str:
    return f"[^{mark}]: {text}" if (text := cell(blocks)) else ""


def aside(blocks: Iterable[str]) -> list[str]:
    """What stays searchable, but is not the document's own content."""
    return [ASIDE[0], *inner, ASIDE[1]] if (inner := flat(blocks)) else []


def not_read(what: str) -> str:
    return f"{NOT_READ}{line(what)}.]"


def note(what: str) -> str:
    """A warning about what was read. Like `not_read`, it comes with every reply."""
    return f"{NOTE}{line(what)}.]"


def cell(blocks: Iterable[str]) -> str:
    """Blocks on one line."""
    return line(" ".join(block.removeprefix("\\") for block in flat(blocks)))
