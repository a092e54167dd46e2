"""DOCX, ODT, RTF, PPTX and EPUB."""

import io
import zipfile
from pathlib import Path

import docx
import pptx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pptx.util import Inches

from bot.errors import FileError
from bot.reading.files import read, read_bytes

FILES = Path(__file__).parent.parent / "cases/files"
ROOMS = "| Room | Price |\n| --- | --- |\n| Oak | 12,5 |\n| Elm | 80 |"


def saved(document):
    document.save(out := io.BytesIO())
    return out.getvalue()


def zipped(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def edited(data, changes):
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes.items():
        parts = {name: part.replace(old.encode(), new.encode()) for name, part in parts.items()}
    return zipped(parts)


def word(body):
    return edited(saved(docx.Document()), {"<w:body>": f"<w:body>{body}"})


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def row(*texts):
    return f"<w:tr>{''.join(f'<w:tc><w:p>{run(text)}</w:p></w:tc>' for text in texts)}</w:tr>"


def test_docx_structure_and_margins():
    document = docx.Document()
    document.add_heading("Hall hire", 0)
    document.add_heading("Fees", 1)
    fee = document.add_paragraph("The fee is $90.")
    document.add_paragraph().add_run("Action items").bold = True
    document.add_paragraph("Book the hall", "List Bullet")
    document.add_comment(fee.runs[0], "Too much?", author="Ada")
    document.sections[0].header.paragraphs[0].text = "Draft"
    assert read_bytes(saved(document), "a.docx").split("\n\n") == [
        *("# Hall hire", "## Fees", "The fee is $90.", "### Action items", "- Book the hall"),
        *("<aside>", "Draft", "Comment by Ada: Too much?", "</aside>"),
    ]


@pytest.mark.parametrize(
    ("body", "markdown"),
    [
        (f"<w:p>{run('Shown')}{run(' hidden', '<w:vanish/>')}</w:p>", "Shown"),
        (f"<w:p>{run('Was ')}{run('80', '<w:strike/>')}</w:p>", "Was ~~80~~"),
        (
            f"<w:p>{run('Was ', '<w:i/>')}{run('8', '<w:dstrike/>')}{run('0', '<w:strike/><w:b/>')}</w:p>",
            "Was ~~80~~",
        ),
        (
            f"<w:p>{run('Fee ')}<w:del><w:r><w:delText>80</w:delText></w:r></w:del><w:ins>{run('90')}</w:ins></w:p>",
            "Fee 90",
        ),
        (
            f"<w:tbl>{row('Room', 'Price')}<w:sdt><w:sdtContent>{row('Oak', '12,5')}</w:sdtContent></w:sdt>{row('Elm', '80')}</w:tbl>",
            ROOMS,
        ),
        (
            f"<w:p>{run('Dear Ada')}</w:p><w:altChunk/>",
            "Dear Ada\n\n[Not read: an embedded document.]",
        ),
    ],
)
def test_docx_shows_what_word_shows(body, markdown):
    assert read_bytes(word(body), "a.docx") == markdown


def test_a_docx_table_of_contents_is_set_aside():
    document = docx.Document()
    style = document.styles.add_style("toc 1", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
    for text in "Fees\t2", "Rules\t3":
        document.add_paragraph(text, style)
    assert read_bytes(saved(document), "a.docx") == "<aside>\n\nFees 2\n\nRules 3\n\n</aside>"


def test_docx_merged_cells_and_line_breaks():
    assert "| Saturday | Tickets | Dev Patel |" in read(FILES / "docx-merged-cells.docx")
    assert "\nIvan Petrov\nYes, I booked" in read(FILES / "teams-docx.docx")


@pytest.mark.parametrize(
    "changes",
    [
        {
            "vnd.openxmlformats-officedocument.wordprocessingml.document.main": "vnd.ms-word.document.macroEnabled.main"
        },
        {
            "schemas.openxmlformats.org/wordprocessingml/2006/main": "purl.oclc.org/ooxml/wordprocessingml/main",
            "schemas.openxmlformats.org/officeDocument/2006/relationships": "purl.oclc.org/ooxml/officeDocument/relationships",
        },
    ],
    ids=["macros", "strict"],
)
def test_other_kinds_of_word_file_read_alike(changes):
    path = FILES / "docx-footnote-mark.docx"
    assert read_bytes(edited(path.read_bytes(), changes), "a.docm") == read(path)


def test_an_external_entity_is_not_loaded(tmp_path):
    (other := tmp_path / "other.txt").write_text("elsewhere")
    doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]><w:document '
    text = read_bytes(
        edited(word(f"<w:p>{run('Here &e;')}</w:p>"), {"<w:document ": doctype}), "a.docx"
    )
    assert text.startswith("Here")
    assert "elsewhere" not in text


def test_odt():
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "style")
    )
    content = f"""<office:document-content {spaces}><office:automatic-styles>
        <style:style style:name="up" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>
        <style:style style:name="old" style:family="text"><style:text-properties style:text-line-through-style="solid"/></style:style>
        <style:style style:name="off" style:family="text"><style:text-properties text:display="none"/></style:style>
        </office:automatic-styles><office:body><office:text>
        <text:p text:style-name="Title">Pier</text:p><text:h text:outline-level="1">Deck<office:annotation><text:p>Why?</text:p></office:annotation></text:h>
        <text:p><text:span text:style-name="old">80</text:span> 90 m<text:span text:style-name="up">2</text:span><text:span text:style-name="off">x</text:span>.<text:note text:id="n" text:note-class="footnote"><text:note-body><text:p>Oak.</text:p></text:note-body></text:note></text:p>
        </office:text></office:body></office:document-content>"""
    data = zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
    assert (
        read_bytes(data, "a.odt")
        == "# Pier\n\n## Deck\n\n~~80~~ 90 m<sup>2</sup>.<sup>1</sup>\n\n[^1]: Oak.\n\n<aside>\n\nWhy?\n\n</aside>"
    )


def test_rtf():
    source = rb"{\rtf1\ansi\ansicpg1252 {\i Caf\'e9} 5,200{\super 3}{\v hidden} and 9\super 2\nosupersub .\par {\strike C:\\super}{\footnote One.}{\footnote Two.}\par}"
    assert read_bytes(source, "a.doc").split("\n\n") == [
        "Café 5,200<sup>3</sup> and 9<sup>2</sup>.",
        "~~C:\\super~~<sup>1,2</sup>",
        "[^1]: One.",
        "[^2]: Two.",
    ]


def test_each_slide_is_a_page():
    deck = pptx.Presentation()
    cover, points, _, photo = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (0, 1, 6, 6))
    cover.shapes.title.text, points.shapes.title.text = "Pier", "Costs"
    points.element.set("show", "0")  # a skipped slide keeps its number
    points.placeholders[1].text = "Nails\nPlanks"
    points.notes_slide.notes_text_frame.text = "Speak slowly."
    Image.new("L", (8, 8)).save(image := io.BytesIO(), "png")
    photo.shapes.add_picture(image, 0, 0)
    assert read_bytes(saved(deck), "a.pptx").split("\n\f") == [
        "# Pier",
        "## Costs\n\n- Nails\n- Planks\n\n<aside>\n\nSpeaker's notes: Speak slowly.\n\n</aside>",
        "",
        "[Not read: slide 4 is a picture.]",
    ]


LAYOUTS = {
    "columns": [("Gains", 0, 0, 4), ("Light\nAir", 0, 1, 4), ("Losses", 5, 0, 4), ("Rent\nNoise", 5, 1, 4), ("We vote in May", 0, 4, 9)],
    "rows": [("Gains", 0, 0, 2), ("Light\nAir", 3, 0, 4), ("Losses", 0, 2, 2), ("Rent\nNoise", 3, 2, 4)],
}  # fmt: skip


@pytest.mark.parametrize("name", LAYOUTS)
@given(data=st.data())
@settings(max_examples=8)
def test_a_slides_boxes_are_read_by_their_places(name, data):
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Moving"
    for text, left, top, width in data.draw(st.permutations(LAYOUTS[name])):
        slide.shapes.add_textbox(*map(Inches, (left, top + 2, width, 0.9))).text = text
    words = (
        " ".join(text for text, *_ in LAYOUTS[name])
        .replace("Gains", "### Gains")
        .replace("Losses", "### Losses")
        .split()
    )
    assert read_bytes(saved(deck), "a.pptx").split() == ["##", "Moving", *words]


def test_a_placeholder_stands_where_its_layout_puts_it():
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[4])
    texts = ["Moving", "Gains", "Light", "Losses", "90 m"]
    for shape, text in zip(list(slide.placeholders), texts, strict=True):
        shape.text = text
        slide.shapes.element.insert(2, shape.element)  # so that they are stored backwards
    (power := shape.text_frame.paragraphs[0].add_run()).text = "2"
    power.font._element.set("baseline", "30000")
    assert read_bytes(saved(deck), "a.pptx").split("\n\n") == [
        "## Moving",
        "Gains",
        "- Light",
        "Losses",
        "- 90 m<sup>2</sup>",
    ]


def book(extra):
    chapter = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body><h1>{}</h1><p>Text.</p></body></html>'
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="b/index.opf"/></container>',
        "b/index.opf": '<package><metadata><title>Tides</title></metadata><item id="2" href="2.xhtml"/><item id="1" href="a%201.xhtml"/><item id="3" href="3.xhtml"/><itemref idref="1"/><itemref idref="2"/><itemref idref="3"/></package>',
        "b/2.xhtml": chapter.format("Flow"),
        "b/a 1.xhtml": chapter.format("Ebb"),
    }
    return read_bytes(zipped(parts | extra), "a.epub")


def test_a_book_is_read_in_order_unless_it_is_locked():
    assert book({}).split("\n\n") == [
        "# Tides",
        "## Ebb",
        "Text.",
        "## Flow",
        "Text.",
        "[Not read: the chapter b/3.xhtml is missing.]",
    ]
    with pytest.raises(FileError, match="DRM"):
        book({"META-INF/encryption.xml": '<e><CipherReference URI="b/2.xhtml"/></e>'})
