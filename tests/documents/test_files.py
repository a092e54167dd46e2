import io
import zipfile
from email.message import EmailMessage

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from bot import FileError, TextError, read
from bot.documents.files import read_bytes
from bot.documents.limits import MAX_FILE_BYTES, MAX_WORDS, MAX_XML_BYTES

PRICES = "Zoë’s naïve “café” costs €5 – or £4.\nSeñor Müller pays."


def pdf(*pages, password=None):
    canvas = Canvas(out := io.BytesIO(), encrypt=password)
    for page in pages:
        canvas.rect(10, 10, 20, 20)
        for number, line in enumerate(page.splitlines()):
            canvas.drawString(50, 800 - 15 * number, line)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def zipped(name, size):
    with zipfile.ZipFile(
        out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr(name, bytes(size))
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("lead", [0, 20_000])
def test_encodings_read_alike(tmp_path, encoding, lead):
    text = "Plain words come first.\n" * lead + PRICES
    (path := tmp_path / "NOTE.TXT").write_bytes(text.encode(encoding))
    assert read(path) == text


def test_html_gives_the_article_alone(article):
    page = f"<html><body><nav><a href='/'>Home</a></nav><script>track()</script><article><p>{article}</p></article><footer>Cookie policy</footer></body></html>"
    assert read_bytes(page.encode(), "page.HTML").strip() == article.strip()


def test_a_pdf_reads_across_lines_pages_and_running_heads(bot):
    bodies = [
        "The new harbour wall was designed by the Dutch engi-\nneer Anke Visser, and it will cost the town about",
        "seven million euros.\nWork starts in May.",
        "The ferry will not stop.\nIt runs daily.",
    ]
    text = read_bytes(
        pdf(*(f"Harbour report\n{body}\nPage {n}" for n, body in enumerate(bodies))), "a.pdf"
    )
    assert (
        bot.document(text)
        .prose[0]
        .endswith("engineer Anke Visser, and it will cost the town about seven million euros.")
    )


def test_docx_keeps_lists_tables_and_tracked_insertions(bot):
    word = docx.Document()
    paragraph = word.add_paragraph("The fee is ")
    run = paragraph.add_run("$90.")._r
    run.addprevious(inserted := run.makeelement(docx.oxml.ns.qn("w:ins")))
    inserted.append(run)
    word.add_heading("Action items")
    for item in "Book the hall", "Print the menus":
        word.add_paragraph(item, "List Bullet")
    table = word.add_table(2, 3)
    for cell, value in zip(table._cells, ["Room", "Seats", "Floor", "Oak", "40", "2"], strict=True):
        cell.text = value
    word.save(out := io.BytesIO())
    text = read_bytes(out.getvalue(), "a.docx")
    assert text.startswith("The fee is $90.")
    assert (
        bot.answer(text, "What are the action items?").read()
        == "- Book the hall\n- Print the menus"
    )
    assert bot.answer(text, "How many seats does Oak have?").read() == "40"


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_mail_is_decoded_and_names_what_it_left_unread(subtype):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Zoë <z@example.com>", "Café"
    body = "The café opens on Friday."
    mail.set_content(
        body if subtype == "plain" else f"<div>{body}</div>", subtype, "iso-8859-1", "base64"
    )
    mail.add_attachment(b"x", "application", "pdf", filename="menu.pdf")
    lines = read_bytes(mail.as_bytes(), "a.eml").strip().split("\n")
    assert lines == [
        "From: Zoë <z@example.com>",
        "Subject: Café",
        "Attachments (not read): menu.pdf",
        "",
        body,
    ]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("scan.pdf", lambda: pdf("", ""), "OCR"),
        ("cover.pdf", lambda: pdf("Scanned by a copier", "", ""), "OCR"),
        ("locked.pdf", lambda: pdf("Secret", password="x"), "password"),
        ("cut.pdf", lambda: pdf("Words")[:200], "damaged"),
        ("cut.docx", lambda: b"PK\x03\x04 and no more", "damaged"),
        ("locked.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "locked"),
        ("sheet.xlsx", lambda: zipped("xl/workbook.xml", 9), "not text, Markdown"),
        ("bomb.docx", lambda: zipped("word/document.xml", MAX_XML_BYTES + 1), "unpacks"),
        ("photo.png", lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither text"),
        ("empty.txt", lambda: b"", "no text"),
        ("huge.txt", lambda: bytes(MAX_FILE_BYTES + 1), "100 MB"),
        ("wordy.txt", lambda: b"a " * (MAX_WORDS + 1), "1,000,000 words"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(name, make, cause):
    with pytest.raises((FileError, TextError), match=f"{name}.*{cause}"):
        read_bytes(make(), name)
