"""The tags of a prompt. It is no XML: nothing in it is escaped, and a tag may be only mentioned."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.web.openai.prompts.materials import Material, materials_in

MOST_TAGS = 10_000
DEEPEST = 4

TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,40})(\s[^<>]{0,1000})?>")
_NAME = re.compile(r"""\b(?:name|title|source|filename)=(["'])(.+?)\1""")


class Tagged(NamedTuple):
    start: int
    end: int
    tag: str
    attributes: str
    inside: str


def elements_of(text: str) -> list[Tagged]:
    """The outermost ones."""
    opened: dict[str, list[re.Match]] = {}
    spans: list[tuple[re.Match, re.Match]] = []
    for count, tag in enumerate(TAG.finditer(text)):
        if count == MOST_TAGS:
            return []
        if not tag[1]:
            opened.setdefault(tag[2], []).append(tag)
        elif opened.get(tag[2]):
            first = opened[tag[2]].pop()
            while spans and spans[-1][0].start() > first.start():
                spans.pop()
            spans.append((first, tag))
    return [
        Tagged(a.start(), b.end(), a[2], a[3] or "", text[a.end() : b.start()]) for a, b in spans
    ]


def leaves(element: Tagged, name: str | None = None, depth: int = DEEPEST) -> Iterator[Material]:
    """The texts in an element that holds only elements, or else its own."""
    name = html.unescape(found[2]) if (found := _NAME.search(element.attributes)) else name
    inside = element.inside.strip()
    if inside.startswith("<![CDATA[") and inside.endswith("]]>"):
        yield from materials_in(inside.removeprefix("<![CDATA[").removesuffix("]]>"), name)
        return
    children = elements_of(inside) if depth else []
    edges = [0, *(edge for child in children for edge in child[:2]), len(inside)]
    if any(inside[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True)):
        yield from materials_in(inside, name)
        return
    if len({child.tag for child in children}) > 1:  # the fields of one record, such as its id
        names = [child for child in children if child.tag.endswith("name")]
        name = names[0].inside.strip() if names else name
        others = [child for child in children if child not in names[:1]]
        longest = max(others, key=lambda child: len(child.inside))
        children = [child for child in others if child.tag == longest.tag]
    for child in children:
        yield from leaves(child, name, depth - 1)
