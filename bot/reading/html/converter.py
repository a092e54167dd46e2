"""From a tree of elements to Markdown blocks."""

import re

from bot.reading import grids, markdown
from bot.reading.html.tree import BLOCKS, HEADINGS, Element
from bot.reading.limits import check_length

MAX_SPAN = 1000  # as in browsers
LONGEST_TERM, LONG_CELL = 40, 400  # characters


class Converter:
    def __init__(self, body: Element, title: Element | None = None) -> None:
        self._title = title
        self._marks = _footnote_marks(body)
        # Many a page works its menus with boxes that are never shown.
        self._is_filled_in = any("checked" in each.attributes for each in body.descendants())

    def blocks(self, parent: Element) -> list[str]:
        """The blocks inside an element."""
        blocks: list[str] = []
        words: list[str] = []
        self._gather(parent, blocks, words)
        _end_paragraph(blocks, words)
        return blocks

    def _gather(self, parent: Element, blocks: list[str], words: list[str]) -> None:
        for child in parent.children:
            if isinstance(child, str):
                words.append(child.replace("\n", " "))
            elif child.tag in BLOCKS or (child.furniture and not parent.furniture):
                _end_paragraph(blocks, words)
                inner = list(filter(None, self._block(child)))
                blocks += markdown.aside(inner) if child.furniture else inner
            elif child.tag == "br":
                words.append("\n")
            elif _is_raised(child):
                words.append(markdown.raised(child.text().replace("\n", " ")))
            elif child.tag == "math":
                words.append(child.get("alttext") or child.text().replace("\n", " "))
            elif child.tag == "input":
                words.append(_input(child, self._is_filled_in))
            else:
                self._gather(child, blocks, words)

    def _block(self, element: Element) -> list[str]:
        if mark := self._marks.get(element.get("id")):
            note = _without_mark(markdown.cell(self.blocks(element)), mark)
            return [markdown.footnote(mark, [note])]
        if element.tag in HEADINGS:
            level = 1 if element is self._title else int(element.tag[1]) + 1
            return [markdown.heading(level, markdown.cell(self.blocks(element)))]
        match element.tag:
            case "ul" | "ol" | "menu":
                return self._list(element)
            case "li":
                return [markdown.item("-", self.blocks(element))]
            case "dl":
                return _with_values(self.blocks(element))
            case "pre":
                return [markdown.code(_verbatim(element))]
            case "blockquote":
                return [markdown.quotation(self.blocks(element))]
            case "table" if _holds_data(element):
                return self._table(element)
        return self.blocks(element)

    def _list(self, element: Element) -> list[str]:
        entries = [child for child in element.elements() if child.tag == "li"]
        if not entries or any(entry.get("id") in self._marks for entry in entries):
            return self.blocks(element)
        number = _number(element.get("start"), 1)
        found = []
        for child in element.children:
            if isinstance(child, Element) and child.tag == "li":
                number = _number(child.get("value"), number)
                marker = f"{number}." if element.tag == "ol" else "-"
                found.append(markdown.item(marker, self.blocks(child)))
                number += 1
            elif stray := self.blocks(Element("div", children=[child])):
                text = markdown.join(markdown.flat(stray))
                found.append(markdown.indented(text, 3) if any(found) else text)
        return [markdown.items(found)]

    def _table(self, table: Element) -> list[str]:
        rows = _rows(table)
        grid: list[dict[int, str]] = [{} for _ in rows]
        length = 0
        for top, cells in enumerate(rows):
            left = 0
            for cell in cells:
                while left in grid[top]:
                    left += 1
                text = markdown.cell(self.blocks(cell))
                width, height = (_span(cell, name) for name in ("colspan", "rowspan"))
                for row in grid[top : top + height]:
                    check_length(length := length + width * (len(text) + 1))
                    row.update(dict.fromkeys(range(left, left + width), text))
        captions = [b for e in table.elements() if e.tag == "caption" for b in self.blocks(e)]
        filled = ([row.get(i, "") for i in range(max(row, default=0) + 1)] for row in grid)
        return captions + grids.table(filled)


def _end_paragraph(blocks: list[str], words: list[str]) -> None:
    if text := markdown.paragraph("".join(words)):
        blocks.append(text)
    words.clear()


def _with_values(blocks: list[str]) -> list[str]:
    """A short label such as "Editor:" goes on one line with its value."""
    found: list[str] = []
    for block in blocks:
        is_term = found and len(found[-1]) < LONGEST_TERM and found[-1].endswith(":")
        if is_term and block[0].isalnum():
            found[-1] += f" {block}"
        else:
            found.append(block)
    return found


def _is_raised(element: Element) -> bool:
    if element.tag == "sup" or "noteref" in element.get("role") + element.get("epub:type"):
        return True
    return element.has_style("vertical-align:super")


def _footnote_marks(body: Element) -> dict[str, str]:
    """The mark of each raised link within the page, by the id that it points to."""
    marks = {}
    for element in body.descendants():
        inner = element.elements()
        if _is_raised(element) or (element.tag == "a" and any(map(_is_raised, inner))):
            mark = element.text().strip().strip("[]()")
            for link in (element, *inner):
                if link.get("href").startswith("#") and mark.isdigit():
                    marks[link.get("href")[1:]] = mark
    marks.pop("", None)
    return marks


def _without_mark(note: str, mark: str) -> str:
    """A footnote often opens with its own number."""
    return re.sub(rf"^(<sup>|\[)*{mark}(</sup>|[].])+", "", note)


def _input(element: Element, is_filled_in: bool) -> str:
    match element.get("type").lower():
        case "checkbox" | "radio" if is_filled_in:
            return markdown.tick("checked" in element.attributes) + " "
        case "" | "text" | "number" | "date" | "email":
            return f" {element.get('value')} "
    return ""


def _verbatim(element: Element) -> str:
    text = "".join(c if isinstance(c, str) else _verbatim(c) for c in element.children)
    ends_line = element.tag == "br" or (element.tag in BLOCKS and not text.endswith("\n"))
    return f"{text}\n" if ends_line else text


def _number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default


def _span(cell: Element, name: str) -> int:
    return min(max(_number(cell.get(name), 1), 1), MAX_SPAN)


def _rows(table: Element) -> list[list[Element]]:
    groups = sorted(table.elements(), key=lambda group: group.tag == "tfoot")
    return [row.elements() for group in groups for row in group.elements() if row.tag == "tr"]


def _holds_data(table: Element) -> bool:
    """Otherwise it only lays out the page, and its cells are read as paragraphs."""
    rows = _rows(table)
    if table.get("role") in ("presentation", "none") or len(rows) < 2:
        return False
    inner = {element.tag for element in table.descendants()}
    if "table" in inner or not any(sum(bool(c.text().strip()) for c in row) > 1 for row in rows):
        return False
    if "th" in inner:
        return True
    longest = max(len(markdown.line(cell.text())) for row in rows for cell in row)
    return longest < LONG_CELL and inner.isdisjoint(HEADINGS)
