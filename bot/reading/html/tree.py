"""HTML as a tree of what a reader would see, shallow enough to walk by recursion."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from bot.english.terms import word_set
from bot.errors import FileError
from bot.reading import markdown
from bot.reading.limits import MAX_OPEN_TAGS, MAX_TAGS, check_length

HEADINGS = word_set("h1 h2 h3 h4 h5 h6")
CONTAINERS = word_set("div section article main center form header footer aside figure body")
BLOCKS = (
    HEADINGS
    | CONTAINERS
    | word_set("p pre blockquote ul ol menu li dl dt dd hr address nav figcaption details summary")
    | word_set("table caption thead tbody tfoot tr td th fieldset legend hgroup dialog")
)
UNSEEN_TAGS = word_set("script style template svg canvas iframe object video audio select title rp")
NESTING_TAG = re.compile(
    r"(?i)<(/?)(?:div|span|font|[biu]|em|strong|center|section|blockquote|table|[oud]l)[\s>]"
)
# XHTML may close any element so. To an HTML parser, `<title/>` would swallow the page.
SELF_CLOSED = re.compile(r"(?i)<(title|script|style|a|span|div|iframe|textarea)(\s[^<>]*)?/>")
STRIKES = re.compile(r"(?i)text-decoration(?:-line)?\s*:[^;]{0,40}line-through")
PLAIN_SELECTOR = re.compile(r"(?:[.#]?[A-Za-z][\w-]*+(?: > | )?)++")
MOST_SELECTORS = 100
DEEP, DEEPEST = 60, 90  # unclosed tags nest without end: past these, wrappers and then all go


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    attributes: dict[str, Any] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)
    prose: int = 0  # characters in its passages of running text
    furniture: bool = False

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    def has_style(self, *declarations: str) -> bool:
        own = "".join(self.get("style").lower().split()).split(";")
        return any(each.startswith(declarations) for each in own)

    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    def descendants(self) -> Iterator["Element"]:
        waiting = self.elements()[::-1]
        while waiting:
            yield (element := waiting.pop())
            waiting += element.elements()[::-1]

    def text(self) -> str:
        return "".join(c if isinstance(c, str) else c.text() for c in self.children)


def parse(html: str) -> tuple[Element, str]:
    """The page's body, and the name in its `<title>`."""
    _check_tags(html)
    if "http://www.w3.org/1999/xhtml" in html[:2000]:
        html = SELF_CLOSED.sub(r"<\1\2></\1>", html)
    parser = LexborHTMLParser(html)
    title = parser.css_first("head > title")
    return _copy(parser.body, _struck_by_sheets(parser)), title.text() if title else ""


def _check_tags(html: str) -> None:
    if html.count("<") > MAX_TAGS:
        raise FileError(f"It has over {MAX_TAGS:,} tags. Split it.")
    depth = 0
    for tag in NESTING_TAG.finditer(html):
        if (depth := max(0, depth - 1) if tag[1] else depth + 1) > MAX_OPEN_TAGS:
            raise FileError(f"It leaves over {MAX_OPEN_TAGS:,} tags open. Save it from a browser.")


def _struck_by_sheets(parser: Any) -> set[int]:
    """The nodes that a plain rule of the page's own style sheets strikes out."""
    sheets = (sheet.text() for sheet in parser.css("style") if "line-through" in sheet.text())
    rules = (rule.rpartition("{") for sheet in sheets for rule in sheet.split("}"))
    lists = (names.rpartition("*/")[2] for names, _, style in rules if STRIKES.search(style))
    selectors = [each.strip() for names in lists for each in names.split(",")]
    plain = list(filter(PLAIN_SELECTOR.fullmatch, selectors))[:MOST_SELECTORS]
    return {node.mem_id for node in parser.css(",".join(plain))} if plain else set()


def _is_struck(element: Element) -> bool:
    if element.tag in ("s", "strike", "del") or "line-through" in element.get("class").split():
        return True
    return bool(STRIKES.search(element.get("style")))


def _copy(source: Any, struck_nodes: set[int]) -> Element:
    body = Element("body")
    waiting = [(source.first_child if source else None, body, 0, False)]
    length = 0
    while waiting:
        node, parent, depth, struck = waiting.pop()
        if node is None:
            continue
        waiting.append((node.next, parent, depth, struck))
        if node.is_text_node:
            text = node.text_content
            parent.children.append(markdown.struck(text) if struck else text)
            check_length(length := length + len(text.strip()))
        elif node.is_element_node and not _is_unseen(element := Element(node.tag, node.attributes)):
            struck = struck or _is_struck(element) or node.mem_id in struck_nodes
            wrapper = element.tag in CONTAINERS or element.tag not in BLOCKS | {"sup"}
            if depth < (DEEP if wrapper else DEEPEST):
                parent.children.append(element)
                waiting.append((node.first_child, element, depth + 1, struck))
            else:
                if element.tag in BLOCKS or element.tag == "br":
                    parent.children.append(Element("br" if element.tag == "br" else "hr"))
                waiting.append((node.first_child, parent, depth, struck))
    return body


def _is_unseen(element: Element) -> bool:
    if element.tag in UNSEEN_TAGS or element.has_style("display:none", "visibility:hidden"):
        return True
    return "hidden" in element.attributes and element.get("hidden") != "until-found"
