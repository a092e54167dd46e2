"""Web pages, and the HTML of mail and books."""

import re

from bot.documents.marks import hashes
from bot.reading import markdown
from bot.reading.encoding import decode
from bot.reading.html import furniture, tree
from bot.reading.html.converter import Converter

CHARSET = re.compile(rb"""(?i)<(?:meta|\?xml)\b[^<>]*?(?:charset|encoding)=["' ]*([\w-]+)""")
HEAD = 16_384


def read(data: bytes) -> str:
    return page(source(data))


def source(data: bytes, label: str | None = None) -> str:
    found = CHARSET.search(data[:HEAD])
    declared = found[1].decode().lower() if found else ""
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    return decode(data, label or (None if declared.startswith(("utf-16", "uni")) else declared))


def page(html: str) -> str:
    """A web page, with all but its main content set aside."""
    body, name = tree.parse(html)
    furniture.mark(body)
    title = furniture.find_title(body, name)
    furniture.mark_surroundings(body, title)
    found = Converter(body, title).blocks(body)
    if title is None and found:
        found.insert(0, markdown.heading(1, name))
    start = next((i for i, block in enumerate(found) if block.startswith("# ")), 0)
    if start and hashes(above := found[start - 1]):
        found[start - 1] = markdown.cell([above])  # a date or a department
    return markdown.join(markdown.outlined(found))


def blocks(html: str) -> list[str]:
    """HTML that has no site around it. Its headings start at level 2."""
    body, _ = tree.parse(html)
    furniture.mark(body)
    return Converter(body).blocks(body)
