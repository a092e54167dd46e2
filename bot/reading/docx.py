"""Word files: DOCX, DOCM, templates and Strict OOXML."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from lxml import etree

from bot.reading import markdown, office
from bot.reading.limits import check_size
from bot.reading.package import Package, attribute

TEXT_PART = re.compile(r"word/(document|footnotes|endnotes|styles|header|footer|comments)\d*\.xml")


def read(data: bytes) -> str:
    package = Package(data)
    parts = [(m[1], package.edit(m[0])) for m in map(TEXT_PART.fullmatch, package.names) if m]
    styles = [s for kind, root in parts if kind == "styles" for s in root.iter("{*}style")]
    hidden = {attribute(style, "styleId") for style in styles if _is_on(style, "vanish")}
    titles = {attribute(s, "styleId") for s in styles if _value(s, "{*}name") == "title"}
    contents = {attribute(s, "styleId") for s in styles if _value(s, "{*}name").startswith("toc ")}
    margins: dict[str, list[str]] = {"header": [], "footer": [], "comments": []}
    for kind, root in parts:
        _drop_hidden(root, hidden)
        if kind in margins:
            margins[kind] += _margin(root)
        else:
            check_size("".join(root.itertext()))
            _slant_raised(root)
            _open_controls(root)
            _mark(islice(_styled(root, titles), 1), office.TITLE)
            _mark(_styled(root, contents), office.CONTENTS)
            _mark_embedded(root)
    del parts, styles  # so that one parser's tree is freed before the other's is built
    body = office.blocks(package.saved(), "docx")
    after = [*dict.fromkeys(margins["header"] + margins["footer"]), *margins["comments"]]
    return markdown.join(body + markdown.aside(after))


def _value(element: Any, path: str) -> str:
    return (attribute(element.find(path), "val") or "").lower()


def _is_on(owner: Any, switch: str) -> bool:
    found = owner.find(f"{{*}}rPr/{{*}}{switch}")
    return found is not None and attribute(found, "val") not in ("0", "false", "off")


def _drop_hidden(root: Any, styles: set[str | None]) -> None:
    owners = [found.getparent().getparent() for found in root.iter("{*}vanish")]
    hidden = [run for run in owners if run.tag.endswith("}r") and _is_on(run, "vanish")]
    for style in root.iter("{*}rStyle", "{*}pStyle") if styles else ():
        if attribute(style, "val") in styles:
            runs = style.getparent().getparent().iter("{*}r")
            hidden += [run for run in runs if run.find("{*}rPr/{*}vanish") is None]
    for run in hidden:
        for text in run.iter("{*}t"):
            text.text = ""


def _slant_raised(root: Any) -> None:
    etree.strip_elements(root, "{*}i", "{*}iCs", with_tail=False)
    for position in root.iter("{*}vertAlign"):
        if attribute(position, "val") == "superscript":
            position.tag = position.tag.replace("vertAlign", "i")
            position.attrib.clear()


def _open_controls(root: Any) -> None:
    """anydoc skips a table's row or cell that stands in a content control."""
    etree.strip_elements(root, "{*}sdtPr", "{*}sdtEndPr", "{*}customXmlPr")
    etree.strip_tags(root, "{*}sdt", "{*}sdtContent", "{*}customXml")


def _styled(root: Any, styles: set[str | None]) -> Iterator[Any]:
    """The first text of each paragraph in one of these styles."""
    for style in root.iter("{*}pStyle"):
        text = style.getparent().getparent().find(".//{*}t")
        if attribute(style, "val") in styles and text is not None and text.text:
            yield text


def _mark(texts: Iterable[Any], mark: str) -> None:
    for text in texts:
        text.text = mark + text.text


def _mark_embedded(root: Any) -> None:
    """Word unpacks such a part, in HTML or RTF, only when it opens the file."""
    for chunk in list(root.iter("{*}altChunk")):
        prefix = chunk.tag.removesuffix("altChunk")
        chunk.clear()
        chunk.tag = f"{prefix}p"
        run = etree.SubElement(chunk, f"{prefix}r")
        etree.SubElement(run, f"{prefix}t").text = f"{office.UNREAD}an embedded document"


def _margin(root: Any) -> list[str]:
    """The paragraphs of a page header, a page footer or the comments, which anydoc leaves out."""
    found = []
    for paragraph in root.iter("{*}p"):
        if paragraph.find(".//{*}p") is None:  # else it holds a text box, whose own come next
            text = "".join(part.text or " " for part in paragraph.iter("{*}t", "{*}tab", "{*}br"))
            author = attribute(paragraph.getparent(), "author")
            if text.strip():
                found.append(markdown.paragraph(f"Comment by {author}: {text}" if author else text))
    return found
