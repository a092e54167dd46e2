"""PowerPoint files, one page a slide, each with the speaker's notes."""

from itertools import islice, pairwise
from typing import Any

from lxml import etree

from bot.reading import markdown, office
from bot.reading.frames import Frame, reading_order
from bot.reading.package import Package, attribute, beside

# anydoc runs the slides together, so each gets a first shape that holds this private character.
NEW_SLIDE = "\ue001"
SHAPE = (
    '<sp xmlns="{slide}"><nvSpPr><cNvPr id="0" name=""/><cNvSpPr/><nvPr/></nvSpPr><spPr/>'
    '<txBody><p xmlns="{drawing}"><r><t>{text}</t></r></p></txBody></sp>'
)
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
NOTES = "Speaker's notes:"
SUBHEADING = "\ue004"  # opens the text of a box that heads the next
TITLES = ("title", "ctrTitle")
LABEL_WORDS = 6
PRESENTATION = "ppt/presentation.xml"


def read(data: bytes) -> str:
    package = Package(data)
    slides = [_prepared(package, name) for name in _slide_names(package)]
    pages: list[list[str]] = []
    notes: list[list[str]] = []
    converter = office.Converter()
    for block in office.parse(package.saved(), "pptx").blocks:
        if block.kind == "block_quote":
            notes[-1] += converter.blocks(block.blocks)
        elif (written := converter.blocks([block])) == [NEW_SLIDE]:
            pages.append([])
            notes.append([])
        else:
            pages[-1] += map(_leveled, written)
    for number, (slide, page) in enumerate(zip(slides, pages, strict=True), 1):
        if not page and slide.find(".//{*}pic") is not None:
            page.append(markdown.not_read(f"slide {number} is a picture"))
        elif number == 1 and slide.find(".//{*}ph[@type='ctrTitle']") is not None:
            page[:] = markdown.outlined(page)
    return markdown.pages(page + _aside(own) for page, own in zip(pages, notes, strict=True))


def _leveled(block: str) -> str:
    """A slide's title is `##`, and the label of one of its lists is `###`."""
    if block.startswith(SUBHEADING) and not block.endswith((".", "!", ",")):
        return markdown.heading(3, block[1:])
    return block.replace(SUBHEADING, "").removeprefix("#")


def _aside(notes: list[str]) -> list[str]:
    first, *rest = markdown.flat(notes) or [""]
    return markdown.aside([f"{NOTES} {first}", *rest]) if first else []


def _slide_names(package: Package) -> list[str]:
    links = package.xml("ppt/_rels/presentation.xml.rels")
    targets = {link.get("Id"): link.get("Target") for link in links}
    slides = package.xml(PRESENTATION).iterfind("{*}sldIdLst/{*}sldId")
    ids = (value for slide in slides for key, value in slide.items() if key.endswith("}id"))
    return [beside(PRESENTATION, targets[key]) for key in ids]


def _prepared(package: Package, name: str) -> Any:
    slide = package.edit(name)
    for run in slide.iter("{*}r"):
        height, text = attribute(run.find("{*}rPr"), "baseline") or "0", run.find("{*}t")
        if text is not None and not height.startswith(("0", "-")):
            text.text = markdown.raised(text.text or "")
    shapes = slide.find("{*}cSld/{*}spTree")
    _arrange(shapes, _templates(package, name))
    shape = SHAPE.format(slide=etree.QName(slide).namespace, drawing=DRAWING, text=NEW_SLIDE)
    shapes.insert(0, etree.fromstring(shape))
    return slide


def _templates(package: Package, name: str) -> list[Any]:
    """A slide's layout and then its master, which place what the slide itself does not."""
    found = []
    for kind in "/slideLayout", "/slideMaster":
        folder, _, file = name.rpartition("/")
        links = f"{folder}/_rels/{file}.rels"
        for link in package.xml(links) if links in package.names else ():
            if not link.get("Type").endswith(kind):
                continue
            if (target := beside(name, link.get("Target"))) in package.names:
                found.append(package.edit(name := target))
    return found


def _arrange(group: Any, templates: list[Any]) -> None:
    """Put its shapes in reading order. They are stored in the order in which they were made."""
    for inner in group.iterchildren("{*}grpSp"):
        _arrange(inner, templates)
    shapes = [each for each in group if _is_content(each)]
    frames = [frame for shape in shapes if (frame := _frame(shape, templates))]
    if len(frames) < len(shapes):
        return
    order = sorted(reading_order(frames), key=lambda at: _role(shapes[at]) not in TITLES)
    group.extend(shapes[at] for at in order)
    for at, following in pairwise(order):
        listed = len(shapes[following].findall("{*}txBody/{*}p")) > 1
        if listed and frames[at].heads(frames[following]) and _role(shapes[at]) in (None, "body"):
            for text in islice(shapes[at].iterfind("{*}txBody//{*}t"), 1):
                text.text = SUBHEADING + (text.text or "")


def _is_content(shape: Any) -> bool:
    has_text = any((text.text or "").strip() for text in shape.iter("{*}t"))
    return has_text or next(shape.iter("{*}graphicFrame"), None) is not None


def _role(shape: Any) -> str | None:
    return attribute(shape.find("*/*/{*}ph"), "type")


def _frame(shape: Any, templates: list[Any]) -> Frame | None:
    owners = [shape]
    if (own := shape.find("*/*/{*}ph")) is not None:
        # A layout's placeholder is known by its number, and a master's by its type.
        keys = ("idx", "0"), ("type", "body")
        for template, (key, default) in zip(templates, keys, strict=False):
            wanted = own.get(key, default)
            same = (each for each in template.iter("{*}ph") if each.get(key, default) == wanted)
            owners += [placeholder.getparent().getparent().getparent() for placeholder in same]
    for place in (place for owner in owners for place in owner.iter("{*}xfrm")):
        corner, size = place.find("{*}off"), place.find("{*}ext")
        if corner is not None and size is not None:
            left, top = float(corner.get("x")), float(corner.get("y"))
            lines = ["".join(line.itertext()).split() for line in shape.iter("{*}p")]
            is_label = sum(map(bool, lines)) == 1 and sum(map(len, lines)) <= LABEL_WORDS
            right, bottom = left + float(size.get("cx")), top + float(size.get("cy"))
            return Frame(left, top, right, bottom, is_label)
    return None
