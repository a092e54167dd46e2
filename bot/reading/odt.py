"""OpenDocument text files."""

from typing import Any

from lxml import etree

from bot.errors import FileError
from bot.reading import markdown, office
from bot.reading.limits import LOCKED, check_size
from bot.reading.package import Package, attribute

STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
FONT_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}font-style"
MANIFEST = "META-INF/manifest.xml"


def read(data: bytes) -> str:
    package = Package(data)
    if MANIFEST in package.names and b"encryption-data" in package.part(MANIFEST):
        raise FileError(LOCKED)
    roots = [package.edit(name) for name in ("content.xml", "styles.xml") if name in package.names]
    check_size("".join(roots[0].itertext()))
    styles = [style for root in roots for style in root.iter(f"{STYLE}style")]
    hidden = {_name(s) for s in styles if attribute(_properties(s), "display") == "none"}
    titles = {"Title", *(_name(s) for s in styles if attribute(s, "parent-style-name") == "Title")}
    for properties in (each for root in roots for each in root.iter(f"{STYLE}text-properties")):
        _slant_raised(properties)
    for element in list(roots[0].iter("{*}p", "{*}h", "{*}span")):
        if (name := attribute(element, "style-name") or "") in hidden:
            element.clear(keep_tail=True)
        elif name in titles and any(element.itertext()):
            element.text, titles = office.TITLE + (element.text or ""), set()
    margins = [
        markdown.paragraph("".join(paragraph.itertext()))
        for root in roots
        for margin in root.iter(f"{STYLE}header", f"{STYLE}footer", "{*}annotation")
        for paragraph in margin.iter("{*}p")
    ]
    etree.strip_elements(roots[0], "{*}annotation", with_tail=False)
    body = office.blocks(package.saved(), "odt")
    return markdown.join(body + markdown.aside(dict.fromkeys(margins)))


def _name(style: Any) -> str | None:
    return style.get(f"{STYLE}name")


def _properties(style: Any) -> Any:
    return style.find(f"{STYLE}text-properties")


def _slant_raised(properties: Any) -> None:
    properties.attrib.pop(FONT_STYLE, None)
    if height := properties.get(f"{STYLE}text-position"):  # "super 58%", "33% 58%" or "sub"
        properties.set(FONT_STYLE, "normal" if height.startswith(("sub", "-", "0")) else "italic")
