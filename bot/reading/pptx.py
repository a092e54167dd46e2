"""PowerPoint files, one page a slide, each with the speaker's notes."""

from typing import Any

from lxml import etree

from bot.reading import markdown, office
from bot.reading.package import Package, attribute, beside

# anydoc runs the slides together, so each gets a first shape that holds this private character.
NEW_SLIDE = "\ue001"
SHAPE = (
    '<sp xmlns="{slide}"><nvSpPr><cNvPr id="0" name=""/><cNvSpPr/><nvPr/></nvSpPr><spPr/>'
    '<txBody><p xmlns="{drawing}"><r><t>{text}</t></r></p></txBody></sp>'
)
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
PRESENTATION = "ppt/presentation.xml"


def read(data: bytes) -> str:
    package = Package(data)
    slides = [package.edit(name) for name in _slide_names(package)]
    for slide in slides:
        _prepare(slide)
    pages: list[list[str]] = []
    converter = office.Converter()
    for block in office.parse(package.saved(), "pptx").blocks:
        if block.kind == "block_quote":  # the speaker's notes
            pages[-1] += converter.blocks(block.blocks)
        elif (written := converter.blocks([block])) == [NEW_SLIDE]:
            pages.append([])
        else:
            pages[-1] += [text.removeprefix("#") for text in written]  # slides' titles are `##`
    for number, (slide, page) in enumerate(zip(slides, pages, strict=True), 1):
        if not page and slide.find(".//{*}pic") is not None:
            page.append(markdown.not_read(f"slide {number} is a picture"))
        elif number == 1 and slide.find(".//{*}ph[@type='ctrTitle']") is not None:
            page[:] = markdown.outlined(page)
    return markdown.pages(pages)


def _slide_names(package: Package) -> list[str]:
    links = package.xml("ppt/_rels/presentation.xml.rels")
    targets = {link.get("Id"): link.get("Target") for link in links}
    slides = package.xml(PRESENTATION).iterfind("{*}sldIdLst/{*}sldId")
    ids = (value for slide in slides for key, value in slide.items() if key.endswith("}id"))
    return [beside(PRESENTATION, targets[key]) for key in ids]


def _prepare(slide: Any) -> None:
    for run in slide.iter("{*}rPr"):
        raised = not (attribute(run, "baseline") or "0").startswith(("0", "-"))
        run.set("strike", "sngStrike" if raised else "noStrike")
    shape = SHAPE.format(slide=etree.QName(slide).namespace, drawing=DRAWING, text=NEW_SLIDE)
    slide.find("{*}cSld/{*}spTree").insert(0, etree.fromstring(shape))
