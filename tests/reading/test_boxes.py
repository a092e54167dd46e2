"""Where each word stands, and the pictures of pages. The oracle is the ink that a page shows."""

import io
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from bot.errors import FileError
from bot.reading.files import drain, read_bytes, read_document
from bot.reading.pictures import MAX_HEIGHT, page_picture, page_sizes

FILES = Path(__file__).parent.parent / "cases/files"


def document_of(data, name="a.pdf"):
    return drain(read_document(data, name, boxes=True))


def shown(data, number=1, width=600, name="a.pdf"):
    return Image.open(io.BytesIO(page_picture(data, name, number, width)))


def reddened(data, document, name="a.pdf"):
    """The words whose boxes hold red ink, with their pages."""
    found = []
    for span, page, edges in zip(*vars(document.boxes).values(), strict=True):
        picture = shown(data, page, name=name)
        left, top, right, bottom = edges * (picture.size * 2)
        pixels = np.asarray(picture.crop((left + 2, top + 2, right - 2, bottom - 2)), int)
        if (pixels[..., 0] - pixels[..., 1] > 90).any():
            found.append((document.text[slice(*span)], page))
    return found


def table(rotation=0, sideways=0, crop=None):
    """Its second page has a table of noughts, of which the last is red."""
    canvas = Canvas(out := io.BytesIO(), pagesize=(600, 600), cropBox=crop)
    canvas.drawString(200, 300, "The counts follow.")
    canvas.showPage()
    canvas.setPageRotation(rotation)
    canvas.translate(300, 300)
    canvas.rotate(sideways)
    for y, row in enumerate([["Room", "Seats", "Desks"], ["Oak", "0", "0"], ["Elm", "0", "0"]]):
        for x, cell in enumerate(row):
            canvas.setFillColor("red" if (x, y) == (2, 2) else "black")
            canvas.drawString(80 * x - 120, 60 - 20 * y, cell)
    canvas.save()
    return out.getvalue()


@pytest.mark.parametrize("crop", [None, (100, 50, 560, 480)])
@pytest.mark.parametrize(("rotation", "sideways"), [(0, 0), (90, 0), (180, 0), (270, 90), (0, 270)])
def test_a_word_is_where_a_viewer_shows_it(rotation, sideways, crop):
    document = document_of(data := table(rotation, sideways, crop))
    assert reddened(data, document) == [("0", 2)]
    assert document.boxes.spans[-1].tolist() == [len(document.text) - 3, len(document.text) - 2]
    boxes = document.boxes
    pixels = np.asarray(picture := shown(data, 2), int)
    y, x = np.argwhere(pixels[..., 0] - pixels[..., 1] > 90).mean(0) / picture.size[::-1]
    assert (
        boxes.edges[-1, 0] < x < boxes.edges[-1, 2] and boxes.edges[-1, 1] < y < boxes.edges[-1, 3]
    )


def test_a_word_broken_by_a_page_has_a_box_on_each():
    canvas = Canvas(out := io.BytesIO())
    for line in "The wall was designed by the Dutch engi-", "neer Anke Visser.":
        canvas.drawString(50, 700, line)
        canvas.showPage()
    canvas.save()
    document = document_of(out.getvalue())
    words = [document.text[slice(*span)] for span in document.boxes.spans]
    assert words[-4:] == ["engi", "neer", "Anke", "Visser."]
    assert document.boxes.pages[-4:].tolist() == [1, 2, 2, 2]


@pytest.mark.parametrize("path", sorted(FILES.glob("pdf-*.pdf")), ids=lambda path: path.name)
def test_every_word_of_the_text_has_one_box(path):
    document = document_of(data := path.read_bytes())
    assert document.text == read_bytes(data, "a.pdf")
    rest = list(document.text)
    for start, end in document.boxes.spans:
        rest[start:end] = " " * (end - start)
    lines = "".join(rest).replace("aside>", "").replace("sup>", "").splitlines()
    assert [line for line in lines if any(map(str.isalnum, line)) and "[Not read" not in line] == []
    assert (np.diff(document.boxes.spans.ravel()) >= 0).all()


CELLS = st.tuples(
    st.sampled_from(
        ["pier", "Ferry deck is shut. It", "in-", "1.", "40", "-", "Cost:", "____", "|"]
    ),
    st.sampled_from([6, 10, 10, 30]),
    st.sampled_from(["plain", "plain", "plain", "struck", "boxed", "field"]),
)
PAGES = st.dictionaries(st.tuples(st.integers(0, 2), st.integers(0, 5)), CELLS)


@given(st.lists(PAGES, min_size=1, max_size=3))
def test_any_layout_gives_boxes_in_order_and_on_their_pages(pages):
    canvas = Canvas(out := io.BytesIO(), pagesize=(1100, 800))
    for page in pages:
        for (column, row), (text, size, kind) in page.items():
            x, y = 30 + 340 * column, 500 - 14 * row
            canvas.setFontSize(size)
            canvas.drawString(x, y, text)
            if kind == "struck":
                canvas.line(x, y + size / 3, x + canvas.stringWidth(text), y + size / 3)
            elif kind == "boxed":
                canvas.rect(x - 14, y - 1, 9, 9)
            elif kind == "field":
                canvas.acroForm.textfield("Iris", x=x, y=y - 3, width=30, height=12)
        canvas.showPage()
    canvas.drawString(30, 300, "The end.")
    canvas.save()
    document = document_of(out.getvalue())
    spans, numbers, edges = vars(document.boxes).values()
    assert "end." in [document.text[start:end] for start, end in spans]
    assert (np.diff(spans.ravel()) >= 0).all()
    assert (edges[:, :2] <= edges[:, 2:]).all()
    written_on = [document.text.count("\f", 0, start) + 1 for start, _ in spans]
    assert set(numbers - written_on) <= {0, 1}  # the end of a broken word is on the next


def test_a_reading_that_waits_or_is_closed_holds_up_no_other():
    steps = read_document(data := table(), "a.pdf")
    assert [next(steps) for _ in range(3)] == [0, 0, 0.5]
    (other := threading.Thread(target=read_bytes, args=(data, "a.pdf"), daemon=True)).start()
    other.join(30)
    assert not other.is_alive()
    steps.close()


def saved(picture, kind, **options):
    picture.save(out := io.BytesIO(), kind, **options)
    return out.getvalue()


def test_pages_have_the_sizes_that_a_viewer_shows():
    assert page_sizes(table(90, crop=(0, 0, 500, 400)), "a.pdf") == [(500, 400), (400, 500)]
    assert shown(table(90, crop=(0, 0, 500, 400)), 2, 200).size == (200, 250)
    pages = saved(Image.new("1", (30, 20)), "TIFF", append_images=[Image.new("L", (8, 9))])
    assert page_sizes(pages, "a.tif") == [(30, 20), (8, 9)]
    assert page_sizes(b"Words.", "a.txt") == []


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_a_photo_is_turned_as_its_camera_says(kind):
    (exif := Image.Exif())[0x0112] = 6
    (picture := Image.new("RGB", (80, 40), "white")).paste("black", (0, 0, 20, 20))
    assert page_sizes(data := saved(picture, kind, exif=exif), "photo") == [(40, 80)]
    assert shown(data, 1, 40, "photo").convert("L").getpixel((32, 8)) < 50


def test_a_huge_page_is_drawn_small_and_a_missing_one_is_refused():
    canvas = Canvas(out := io.BytesIO(), pagesize=(100, 14_000))
    canvas.showPage()
    canvas.save()
    assert shown(out.getvalue(), 1, 10**6).height == MAX_HEIGHT
    with pytest.raises(FileError, match=r"a\.pdf.*no page 2"):
        page_picture(out.getvalue(), "a.pdf", 2, 100)
