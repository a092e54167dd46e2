"""Scans and pictures, made by drawing a typeset page whose words are known."""

import io
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from bot.errors import GistbotError
from bot.reading.files import drain, read_bytes, read_document
from bot.reading.limits import MAX_SCANS
from bot.reading.pictures import page_picture

CASES = Path(__file__).parent.parent / "cases"
STYLES = getSampleStyleSheet()
WATER = "The water will be shut off on 14 March, and each tenant pays £38.50 for the new valve."
NOTE = "[Reading note: {} recognized by OCR, so words and figures there may be wrong.]"


def scanned(*parts, size=(420, 200)):
    margins = dict.fromkeys(["leftMargin", "rightMargin", "topMargin", "bottomMargin"], 20)
    SimpleDocTemplate(out := io.BytesIO(), pagesize=size, **margins).build(list(parts))
    with pypdfium2.PdfDocument(out.getvalue()) as pdf:
        return pdf[0].render(200 / 72).to_pil().convert("RGB")


def saved(picture, kind, **options):
    picture.save(out := io.BytesIO(), kind, **options)
    return out.getvalue()


@pytest.fixture(scope="module")
def notice():
    red = WATER.replace("March,", '<font color="#d00000">March,</font>')
    return scanned(Paragraph("Notice", STYLES["Title"]), Paragraph(red, STYLES["BodyText"]))


def test_a_clean_page_is_read_nearly_word_for_word():
    text = (CASES / "texts/bridge.txt").read_text("utf-8")
    page = scanned(Paragraph(text, STYLES["BodyText"]), size=(595, 842))
    lost = Counter(text.split()) - Counter(read_bytes(saved(page, "PDF"), "a.pdf").split())
    assert lost.total() <= 0.03 * len(text.split()), lost


def test_a_scan_is_laid_out_as_a_pdf_is():
    rows = [["Flat", "Tenant", "Rent"], ["3", "Iris Pen", "950"], ["8", "Owen Pask", "1,200"]]
    page = scanned(Paragraph("Rents", STYLES["Title"]), Table(rows, [90] * 3))
    assert read_bytes(saved(page, "PNG"), "a.png").split("\n\n")[1:] == [
        "# Rents",
        "| Flat | Tenant | Rent |\n| --- | --- | --- |\n| 3 | Iris Pen | 950 |\n| 8 | Owen Pask | 1,200 |",
    ]


@pytest.mark.parametrize(
    ("kind", "degrees", "orientation"),
    [("PNG", 3, 1), ("TIFF", 180, 1), ("PDF", 270, 1), ("JPEG", 90, 6)],
)
def test_a_page_is_read_whichever_way_it_lies(notice, kind, degrees, orientation):
    (exif := Image.Exif())[0x0112] = orientation
    data = saved(notice.rotate(degrees, Image.BICUBIC, True, fillcolor="white"), kind, exif=exif)
    document = drain(read_document(data, "scan", boxes=True))
    assert document.text == f"{NOTE.format('page 1 was')}\n\n# Notice\n\n{WATER}"
    assert document.notes == [NOTE.format("Page 1 was")[15:-1]]
    shown = np.asarray(Image.open(io.BytesIO(page_picture(data, "scan", 1, 900))), int)
    y, x = np.argwhere(shown[..., 0] - shown[..., 1] > 90).mean(0) / shown.shape[:2]
    left, top, right, bottom = document.boxes.edges.T
    (span,) = document.boxes.spans[(left < x) & (x < right) & (top < y) & (y < bottom)]
    assert document.text[slice(*span)] == "March,"


def test_transparent_deep_and_light_on_dark_pictures_read_alike(notice):
    grey = np.asarray(notice.convert("L"))
    clear = Image.fromarray(np.dstack([0 * grey, 255 - grey]))
    for picture in clear, Image.fromarray(grey.astype(np.uint16) * 257), Image.fromarray(~grey):
        assert read_bytes(saved(picture, "PNG"), "a.png").endswith(WATER)


def mixed(picture):
    canvas = Canvas(out := io.BytesIO(), pagesize=(420, 200))
    for scan in False, True, True:
        canvas.setFontSize(10)
        canvas.drawString(20, 100 - 95 * scan, "Scanned by a copier" if scan else "A typed page.")
        if scan:
            canvas.drawImage(ImageReader(picture), 0, 20, 420, 180)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def test_scans_among_typed_pages_are_named_and_show_progress(notice):
    shares = []
    document = drain(read_document(mixed(notice), "a.pdf"), shares.append)
    first, second, _ = document.text.split("\n\f")
    assert first == "A typed page."
    assert second.endswith(f"{WATER}\n\n<aside>\n\nScanned by a copier\n\n</aside>")
    assert document.notes == [NOTE.format("Pages 2 to 3 were")[15:-1]]
    assert shares == sorted(shares) and shares[-1] == 0.5


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_too_many_scans_or_pixels_are_refused_at_once():
    blank = Image.new("1", (8, 8))
    for kind in "TIFF", "PDF":
        many = saved(blank, kind, save_all=True, append_images=[blank] * MAX_SCANS)
        with pytest.raises(GistbotError, match=f"{MAX_SCANS} scanned pages"):
            read_bytes(many, "scan")
    with pytest.raises(GistbotError, match="pixels"):
        read_bytes(saved(Image.new("1", (10_000, 10_000)), "PNG"), "scan")


@pytest.mark.parametrize("size", [(1, 1), (30_000, 2), (300, 200)])
def test_a_picture_with_no_words_is_refused(size):
    noise = np.random.default_rng(0).integers(0, 256, size[::-1], np.uint8)
    with pytest.raises(GistbotError, match="no words"):
        read_bytes(saved(Image.fromarray(noise), "PNG"), "a.png")


def test_a_pdf_with_no_scan_loads_no_ocr():
    script = "import sys, bot; bot.read(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, CASES / "files/pdf-blank-pages.pdf"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "pypdfium2" in loaded
    assert loaded.isdisjoint(["bot.reading.ocr", "cv2", "rapidocr", "onnxruntime"])
