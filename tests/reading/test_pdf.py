import io
import textwrap
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from bot.errors import FileError
from bot.reading.files import read, read_bytes

FILES = Path(__file__).parent.parent / "cases/files"
STYLES = getSampleStyleSheet()
PIER = "The town council has agreed to rebuild the ferry pier at Saltmere after a winter storm tore away half of its deck. The work will cost 2.4 million pounds and is expected to take nine months."
FERRY = "Harbour master Edith Crane said that the ferry would keep its usual timetable while passengers use a floating pontoon beside the fish market until the new pier opens."


def drawn(*pages, **options):
    """Each page is a function of the canvas."""
    canvas = Canvas(out := io.BytesIO(), **options)
    for page in pages:
        page(canvas)
        canvas.showPage()
    canvas.save()
    return read_bytes(out.getvalue(), "a.pdf")


def lines(text, left=50, top=700):
    return lambda canvas: [
        canvas.drawString(left, top - 14 * n, line) for n, line in enumerate(text.splitlines())
    ]


def together(*parts):
    return lambda canvas: [part(canvas) for part in parts]


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)


def typeset(*parts):
    SimpleDocTemplate(out := io.BytesIO()).build(list(parts))
    return read_bytes(out.getvalue(), "a.pdf")


def styled(text, style="BodyText", **options):
    return Paragraph(text, STYLES[style], **options)


def test_headings_paragraphs_lists_and_code():
    text = typeset(
        styled("Harbour report", "Title"),
        styled("1. Works", "Heading2"),
        styled(PIER),
        styled(FERRY),
        styled("1.1 Steps", "Heading3"),
        styled("Close the pier.", bulletText="1."),
        styled(PIER, bulletText="2."),
        styled("rows[0] = 1", "Code"),
        styled("2. Costs", "Heading2"),
        styled("The deck has 90 m<super>2</super> of oak."),
    )
    assert text.split("\n\n") == [
        "# Harbour report",
        "## 1. Works",
        PIER,
        FERRY,
        "### 1.1 Steps",
        f"1. Close the pier.\n2. {PIER}",
        "```\nrows[0] = 1\n```",
        "## 2. Costs",
        "The deck has 90 m<sup>2</sup> of oak.",
    ]


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE"])
def test_a_table_keeps_each_wrapped_cell_whole(alignment):
    rows = [["Part", "Plan", "Cost"], ["Pier", PIER, "2,400"], ["Ferry", FERRY, "90"]]
    cells = [[styled(text) for text in row] for row in rows]
    text = typeset(Table(cells, [70, 300, 70], style=[("VALIGN", (0, 0), (-1, -1), alignment)]))
    assert text.splitlines() == [
        "| Part | Plan | Cost |",
        "| --- | --- | --- |",
        f"| Pier | {PIER} | 2,400 |",
        f"| Ferry | {FERRY} | 90 |",
    ]


def test_a_table_drawn_column_by_column_is_read_by_rows():
    text = drawn(together(lines("Room\nOak\nElm"), lines("Seats\n40\n12", left=200)))
    assert text == "| Room | Seats |\n| --- | --- |\n| Oak | 40 |\n| Elm | 12 |"


def test_a_sentence_runs_on_into_the_next_column():
    wrapped = textwrap.wrap(f"{PIER} {FERRY}", 38)
    left, right = "\n".join(wrapped[:6]), "\n".join(wrapped[6:])
    assert drawn(together(lines(right, left=310), lines(left))) == f"{PIER} {FERRY}"


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("engi-\nneer", "engineer"),
        ("in-\ncome", "income"),
        ("hetero-\nskedasticity", "heteroskedasticity"),
        ("forty-\neight", "forty-eight"),
        ("non-\nEnglish", "non-English"),
        ("14-\nmile", "14-mile"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("short-\nand long-term", "short- and long-term"),
        ("co-operate or co-\noperate", "co-operate or co-operate"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(broken, whole):
    sentence = "The report of the harbour board speaks of {} more than once."
    assert drawn(lines(sentence.format(broken))) == sentence.format(whole)


def test_a_word_broken_by_a_page_is_whole():
    text = drawn(lines("The wall was designed by the Dutch engi-"), lines("neer Anke Visser."))
    assert text == "The wall was designed by the Dutch engineer\n\fAnke Visser."


def test_running_heads_are_set_aside_and_totals_are_not():
    pages = [
        together(
            lines("Harbour report", top=800),
            lines(body),
            lines(f"Total: ${total}", top=90),
            lines(f"Page {n}", top=30),
        )
        for n, (body, total) in enumerate([("Nails.", 120), ("Planks.", 450)], 1)
    ]
    assert (
        drawn(*pages).split("\n\f")[1]
        == "<aside>\n\nHarbour report\n\n</aside>\n\nPlanks.\n\nTotal: $450\n\n<aside>\n\nPage 2\n\n</aside>"
    )


def test_a_table_of_contents_is_set_aside():
    text = drawn(
        lines(
            "\n".join(
                f"{name} {'. ' * 30}{n}" for n, name in enumerate(["Pier", "Ferry", "Costs"], 2)
            )
        )
    )
    assert text.split("\n\n") == ["<aside>", "Pier ... 2", "Ferry ... 3", "Costs ... 4", "</aside>"]


def test_blank_and_picture_pages_keep_their_numbers():
    text = drawn(lines("First."), lines(""), picture, lines("Last."))
    assert text == "First.\n\f\n\f[Not read: page 3 is a picture.]\n\fLast."


def test_lost_pages_are_marked():
    pages = read(FILES / "pdf-hole.pdf").split("\f")
    assert len(pages) == 20
    assert pages[15:18] == [f"[Not read: page {n} is damaged.]\n" for n in (16, 17, 18)]


def test_form_values_stand_by_their_labels():
    assert "Applicant name: Iris Penhallow\n\nPlot number: 27\n\n" in read(FILES / "pdf-form.pdf")


def test_a_footnote_is_known_by_its_mark():
    assert read(FILES / "pdf-footnote-mark.pdf").endswith(
        "\n\n[^3]: Figures from the annual report."
    )


def test_a_comment_is_set_aside():
    text = drawn(
        together(lines("Signed."), lambda c: c.textAnnotation("Check this", (9, 9, 30, 30)))
    )
    assert text == "Signed.\n\n<aside>\n\nComment: Check this\n\n</aside>"


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_set_sideways(degrees):
    turn = together(lambda c: c.translate(300, 400), lambda c: c.rotate(degrees))
    assert drawn(together(turn, lines(textwrap.fill(PIER, 45), -150, 0))) == PIER


def test_a_long_file_is_read_to_its_end():
    pages = drawn(*(lines(f"Depot {n} is open.", top=400) for n in range(2000))).split("\n\f")
    assert pages == [f"Depot {n} is open." for n in range(2000)]


def test_blank_pictures_and_locked_files_are_refused():
    with pytest.raises(FileError, match="no words"):
        drawn(*[together(picture, lines("Scanned by a copier"))] * 2)
    with pytest.raises(FileError, match="password"):
        drawn(lines("Secret"), encrypt="x")


def test_a_file_with_drm_is_not_called_damaged():
    (canvas := Canvas(out := io.BytesIO(), encrypt="x")).showPage()
    canvas.save()
    with pytest.raises(FileError, match="DRM"):
        read_bytes(out.getvalue().replace(b"/Filter /Standard", b"/Filter /FOPN_fow"), "a.pdf")


STOCK = [["Shop", "Tins", "Jars"], *([f"Shop {n}", str(7 * n), str(n + 3)] for n in range(1, 78))]


@pytest.mark.parametrize("repeats", [0, 1])
@pytest.mark.parametrize("rows", [39, 78], ids=["one row over", "three pages"])
def test_a_table_that_runs_over_a_page_has_one_header(repeats, rows):
    text = typeset(Table(STOCK[:rows], [90] * 3, repeatRows=repeats))
    written = [f"| {' | '.join(row)} |" for row in STOCK[:rows]]
    assert "\f" in text
    assert text.replace("\f", "").split("\n") == [written[0], "| --- | --- | --- |", *written[1:]]


def test_another_table_at_the_top_of_a_page_keeps_its_header():
    staff = [["Town", "Cooks", "Clerks"], ["Ely", "4", "2"], ["Rye", "5", "1"]]
    text = typeset(Table(STOCK[:4], [90] * 3), PageBreak(), Table(staff, [90] * 3))
    assert text.split("\f")[1].startswith("| Town | Cooks | Clerks |\n| --- |")


def test_digits_that_are_spaced_out_are_cells_of_their_own():
    def page(canvas):
        for row, (name, digits) in enumerate([("Room", "AB"), ("Oak", "00"), ("Elm", "12")]):
            canvas.drawString(50, 700 - 14 * row, name)
            canvas.drawString(150, 700 - 14 * row, digits, charSpace=40)

    assert drawn(page).endswith("| Oak | 0 | 0 |\n| Elm | 1 | 2 |")


def form(canvas):
    lines("Fee: $________ paid by ____________ today.")(canvas)
    for value, left, width in ("40", 84, 50), ("Iris Pen", 182, 76):
        canvas.acroForm.textfield(value, x=left, y=697, width=width, height=14, borderWidth=0)
    lines("Gender:", top=660)(canvas)
    for left, label in (120, "Female"), (220, "Male"):
        canvas.acroForm.radio(label, name="g", selected=label == "Male", x=left, y=658, size=14)
        canvas.drawString(left + 18, 660, label)


def test_a_forms_values_fill_its_blanks_and_its_ticks_stand_by_their_labels():
    assert drawn(form) == "Fee: $40 paid by Iris Pen today.\n\nGender: ☐ Female ☒ Male"


def test_ticks_that_are_only_drawn_are_read_and_a_legend_is_not():
    def page(canvas):
        for left, label in (120, "Female"), (220, "Male"):
            canvas.rect(left, 699, 10, 10)
            canvas.drawString(left + 14, 700, label)
            canvas.rect(left, 599, 10, 10, fill=1)
            canvas.drawString(left + 14, 600, "Sales")
        canvas.lines([(220, 699, 230, 709), (220, 709, 230, 699)])

    assert drawn(page) == "☐ Female ☒ Male\n\nSales Sales"


def test_struck_words_are_marked_and_underlined_ones_are_not():
    text = typeset(styled(f"It <u>costs</u> <strike>£300</strike> £450. <strike>{FERRY}</strike>"))
    assert text == f"It costs ~~£300~~ £450. ~~{FERRY}~~"


def test_a_rule_across_the_page_strikes_nothing():
    assert (
        drawn(together(lines("Sales rose."), lambda c: c.line(9, 704, 500, 704))) == "Sales rose."
    )


PROSE = lines(textwrap.fill(f"{PIER} {FERRY}", 60), left=130, top=500)


@pytest.mark.parametrize(("degrees", "size"), [(0, 70), (30, 12), (45, 70), (-60, 30)])
def test_a_watermark_is_set_aside(degrees, size):
    def mark(canvas):
        canvas.translate(160, 440)
        canvas.rotate(degrees)
        canvas.setFont("Helvetica-Bold", size)
        canvas.drawString(0, 0, "DRAFT")

    assert drawn(together(PROSE, mark)) == f"{PIER} {FERRY}\n\n<aside>\n\nDRAFT\n\n</aside>"


@pytest.mark.parametrize("margin", ["Harbour\nReview\n{}", "1\n2\n3\n4\n5\n6\n7"])
def test_a_head_or_line_numbers_in_the_side_margin_are_set_aside(margin):
    pages = drawn(*(together(lines(margin.format(n), 40, 500), PROSE) for n in (41, 42)))
    aside = " ".join(margin.format(42).split())
    assert pages.split("\f")[1] == f"{PIER} {FERRY}\n\n<aside>\n\n{aside}\n\n</aside>"


def test_a_papers_sections_are_known_by_their_font_and_its_authors_head_nothing():
    def set_in(font, size, text):
        return Paragraph(text, ParagraphStyle("", fontName=font, fontSize=size, spaceAfter=12))

    text = typeset(
        set_in("Helvetica", 20, "Piers in storms"),
        set_in("Helvetica", 13, "Ann Roe<super>1</super>, Bo Lind<super>2</super>"),
        *(set_in("Helvetica", 10, "Background"), set_in("Times-Roman", 10, PIER)),
        *(set_in("Helvetica", 10, "Methods"), set_in("Times-Roman", 10, FERRY)),
    )
    headings = [line for line in text.splitlines() if line.startswith("#")]
    assert headings == ["# Piers in storms", "## Background", "## Methods"]


WORDS = st.lists(
    st.sampled_from(["pier", "Ferry", "deck.", "in-", "1.", "40", "-", "=", "Cost:", "(2)"]),
    min_size=1,
    max_size=6,
)
FONTS = st.tuples(
    st.sampled_from(["Helvetica", "Times-Bold", "Courier"]), st.sampled_from([6, 10, 10, 18])
)


@given(
    st.dictionaries(
        st.tuples(st.integers(0, 2), st.integers(0, 12)), st.tuples(WORDS, FONTS), min_size=1
    )
)
def test_no_layout_loses_a_letter(places):
    def page(canvas):
        for (column, row), (words, font) in places.items():
            canvas.setFont(*font)
            canvas.drawString(20 + 420 * column, 700 - 13 * row, " ".join(words))

    letters = Counter(c for words, _ in places.values() for c in "".join(words) if c.isalpha())
    assert letters <= Counter(drawn(page, pagesize=(1400, 842)))
