"""Telling a file's kind, decoding text, and refusals."""

import gzip
import io
import json
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import FileError, GistbotError, TextError
from bot.reading.files import read, read_bytes
from bot.reading.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_TAGS, MAX_WORDS, MAX_XML_BYTES

FILES = Path(__file__).parent.parent / "cases/files"
CASES = [json.loads(line) for line in (FILES / "cases.jsonl").read_text("utf-8").splitlines()]
MISREAD = FILES.with_name("misread")
READABLE = sorted({case["file"] for case in CASES} - {"scan-stamped.pdf"})  # that one is slow
PRICES = "Zoë’s naïve “café” costs €5 – or £4.\nSeñor Müller pays."
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def zipped(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def reads(folder):
    cases = map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines())
    return [pytest.param(folder / c["file"], c, id=c["file"]) for c in cases if c["call"] == "read"]


@pytest.mark.parametrize(("path", "case"), reads(FILES) + reads(MISREAD))
def test_the_sample_files_read_right(path, case):
    text = " ".join(read(path).split())
    assert [part for part in case["must"] if part not in text] == []
    assert [part for part in case["must_not"] if part in text] == []


@pytest.mark.parametrize("kind", ["docx", "html", "pdf"])
def test_a_footnote_mark_stays_apart_from_its_number(kind):
    assert "5,200<sup>3</sup>, according" in read(FILES / f"{kind}-footnote-mark.{kind}")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("lead", [0, 20_000])
def test_encodings_read_alike(tmp_path, encoding, lead):
    text = "Plain words come first.\r\n" * lead + PRICES
    (path := tmp_path / "NOTE.TXT").write_bytes(text.encode(encoding))
    assert read(path) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The rent is £400 a month.", "cp1252"),
        ("It’s 20°C in the café… and ½ price.", "cp1252"),
        ("The crème brûlée at São João costs €5 – we’re told.", "cp1252"),
        ("Date,Shop,Paid\n" + "01/03/2025,CORNER SHOP,£12.50\n" * 40, "cp1252"),
        ("Shop,Paid\nCafé Crème,£3.00\nKiosk,£9\n", "cp1252"),
        ("Item,Size\n" + "Bolt,½\nTank,4 m³\nFee,¥400\n" * 9, "cp1252"),
        ("id;miasto\n1;Łódź\n2;Wrocław\n3;Gdańsk\n", "cp1250"),
        ("Привет, это отчёт о работе за год.", "cp1251"),
        ("これは日本語の報告書です。", "shift_jis"),
        ("这是今年的工作报告，请大家认真阅读。", "gb18030"),
    ],
)
def test_short_texts_in_older_encodings(text, encoding):
    assert read_bytes(text.encode(encoding), "a.txt") == text


@given(st.integers(0, len(PRICES) - 1), st.sampled_from("’£é–"), st.sampled_from([1, 300]))
def test_a_stray_byte_leaves_the_rest_of_a_utf8_file_alone(at, stray, copies):
    before, after = PRICES[:at], PRICES[at:] * copies
    data = before.encode() + stray.encode("cp1252") + after.encode()
    assert read_bytes(data, "a.txt") == before + stray + after


def test_a_text_cut_inside_a_character_is_read():
    assert read_bytes(f"{PRICES}’".encode()[:-1], "a.txt") == f"{PRICES}\ufffd"


@pytest.mark.parametrize(
    "text",
    [
        "Rent: $1,200\nDeposit: $2,400\nTotal due: $3,600\n",
        "Received: three boxes\nDate: Monday\n\nAll were dry.",
        "BMW sales rose.",
        "From now on the gate\ncloses: at nine.",
    ],
)
def test_text_that_opens_like_another_format_comes_back_as_it_is(text):
    assert read_bytes(text.encode(), "notes") == text


@pytest.mark.parametrize(
    "name",
    [
        "pdf-form.pdf",
        "docx-numbering.docx",
        "mailbox.mbox",
        "saved-page.mhtml",
        "mail-sender.eml",
        "teams-vtt-meeting.vtt",
    ],
)
def test_contents_tell_the_kind_of_a_file_with_no_suffix(name):
    assert read_bytes((FILES / name).read_bytes(), "download") == read(FILES / name)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("cut.pdf", lambda: (FILES / "pdf-form.pdf").read_bytes()[:200], "damaged"),
        ("cut.docx", lambda: b"PK\x03\x04 and no more", "damaged"),
        ("words.docx", lambda: b"Only words.", "no DOCX file"),
        ("locked.docx", lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("old.doc", lambda: OLD_OFFICE, "old Office"),
        ("note.msg", lambda: OLD_OFFICE + "__substg1.0_".encode("utf-16-le"), "damaged"),
        ("notes.zip", lambda: zipped({"a.txt": "Words"}), "ZIP archive"),
        ("essay.pages", lambda: zipped({"Index/Document.iwa": "x"}), "PAGES"),
        ("notes.gz", lambda: gzip.compress(b"Words " * 99), "GZ"),
        ("photo.txt", lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "damaged"),
        ("photo.gif", lambda: b"GIF89a" + bytes(99), "GIF"),
        ("song", lambda: b"ID3\x03" + bytes(99), "MP3"),
        ("logo.svg", lambda: b"<svg><text>Words</text></svg>", "SVG"),
        ("print", lambda: b"%!PS-Adobe-3.0\n(Words) show", "PostScript"),
        ("data.json", lambda: b'{"a": 1}', "JSON"),
        ("noise.bin", lambda: bytes(range(256)) * 9, "neither text"),
        ("bomb.docx", lambda: zipped({"word/document.xml": bytes(MAX_XML_BYTES + 1)}), "200 MB"),
        ("bomb.epub", lambda: zipped({"a.xhtml": b"<i>" * (MAX_TAGS + 1)}), "tags"),
        (
            "bomb.xlsx",
            lambda: zipped(
                {"xl/workbook.xml": "<workbook/>", "xl/s.xml": "<c></c>" * (MAX_CELLS + 1)}
            ),
            "cells",
        ),
        ("deep.html", lambda: b"<div>" * 30_000, "tags open"),
        ("empty.txt", lambda: b"", "no text"),
        ("empty.html", lambda: b"<title>Name</title><script>run()</script>", "no text"),
        ("huge.txt", lambda: bytes(MAX_FILE_BYTES + 1), "100 MB"),
        ("wordy.txt", lambda: b"a " * (MAX_WORDS + 1), "1,000,000 words"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(name, make, cause):
    with pytest.raises((FileError, TextError), match=f"{name}.*{cause}"):
        read_bytes(make(), name)


@given(st.sampled_from(READABLE), st.floats(0, 1), st.binary(max_size=40))
def test_a_spoiled_file_gives_text_or_a_refusal_that_names_it(name, place, junk):
    data = (FILES / name).read_bytes()
    at = int(place * len(data))
    try:
        assert read_bytes(data[:at] + junk + data[at + 40 :], name).strip()
    except GistbotError as error:
        assert name in str(error)


def test_threads_read_alike_and_open_no_socket(monkeypatch):
    monkeypatch.setattr(socket.socket, "__init__", lambda *_: pytest.fail("opened a socket"))
    paths = [FILES / name for name in READABLE]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, paths * 2)) == list(map(read, paths)) * 2


def test_plain_text_imports_no_file_library():
    script = (
        "import sys, bot.reading.files as f; f.read_bytes(b'Words.', 'a.txt'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    libraries = (
        "anydoc cv2 filetype lxml PIL pypdf pypdfium2 python_calamine selectolax spellchecker"
    )
    assert "bot.reading.plain" in loaded
    assert set(loaded).isdisjoint(libraries.split())
