"""Spreadsheets."""

import io
import zipfile

import openpyxl
import pytest

from bot.documents.document import Document
from bot.reading.files import read_bytes


def saved(workbook):
    workbook.save(out := io.BytesIO())
    return out.getvalue()


def test_a_sheet_reads_as_it_is_shown():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Costs"
    for cells in ["Budget"], [], ["Part", "Cost", "Share"], ["Pier", 1200.5, 0.25], [None, 3, 1]:
        sheet.append(cells)
    sheet["B4"].number_format, sheet["C4"].number_format = '"$"#,##0.00', "0%"
    sheet.merge_cells("A4:A5")
    workbook.create_sheet("Old").sheet_state = "hidden"
    assert read_bytes(saved(workbook), "a.xlsx").split("\n\n") == [
        "## Costs",
        "Budget",
        "| Part | Cost | Share |\n| --- | --- | --- |\n| Pier | $1,200.50 | 25% |\n| Pier | 3 | 1 |",
        "[Not read: the hidden sheet Old.]",
    ]


def profits(*values, form="General"):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Branch", "Staff", "Profit"])
    for name, value in zip(("Hull", "York", "Bath"), values, strict=False):
        workbook.active.append([name, 4, value])
        workbook.active.cell(workbook.active.max_row, 3).number_format = form
    return workbook


def zipped(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def test_hidden_rows_and_columns_are_read_with_their_formats():
    workbook = profits(0.1, 0.25, form="0%")
    whole = read_bytes(saved(workbook), "a.xlsx")
    workbook.active.row_dimensions[3].hidden = workbook.active.column_dimensions["B"].hidden = True
    assert read_bytes(saved(workbook), "a.xlsx") == whole
    assert "| York | 4 | 25% |" in whole


@pytest.mark.parametrize(
    "form", ["0.00;[Red]0.00", '"$"#,##0;[Red]"$"#,##0', "0;(0)", "0;[Red]-0", "[Red][<0]0;0"]
)
def test_a_loss_has_its_sign_in_any_format(form):
    (table,) = Document(read_bytes(saved(profits(1200, -3000, form=form)), "a.xlsx")).tables
    assert table.columns[2].amounts == [1200, -3000]


def test_a_column_that_its_format_hides_is_read_as_stored():
    workbook = profits(0.1, 0.25, form=";;;")
    workbook.active["C1"].number_format = ";;;"
    document = Document(read_bytes(saved(workbook), "a.xlsx"))
    assert document.tables[0].columns[2].cells == ["0.1", "0.25"]
    assert "as stored" in document.notes[0]


@pytest.mark.parametrize(
    ("value", "cell", "is_noted"), [(b"", "", True), (b"0", "", True), (b"12", "12", False)]
)
def test_a_formula_with_no_saved_value_is_noted(value, cell, is_noted):
    archive = zipfile.ZipFile(io.BytesIO(saved(profits(5, 7, "=C2*2+2"))))
    parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b"<v></v>", b"<v>%s</v>" % value)
    document = Document(read_bytes(zipped(parts), "a.xlsx"))
    assert f"| Bath | 4 | {cell} |" in document.text
    assert ["1 formula" in note for note in document.notes] == [True] * is_noted


def test_an_ods_has_its_signs_hidden_rows_and_notes():
    def row(name, cell, more=""):
        text = f'office:value-type="string"><text:p>{name}</text:p>'
        cells = f"<table:table-cell {text}</table:table-cell><table:table-cell {cell}</table:table-cell>"
        return f"<table:table-row {more}>{cells}</table:table-row>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table")
    )
    loss = 'office:value-type="float" office:value="-3000"><text:p>3,000.00</text:p>'
    rows = [
        row("Branch", 'office:value-type="string"><text:p>Profit</text:p>'),
        row("York", loss, 'table:visibility="filter"'),
        row("Bath", 'table:formula="of:=1+1">'),
    ]
    content = f"""<office:document-content {spaces}><office:body><office:spreadsheet>
        <table:table table:name="Year">{"".join(rows)}</table:table>
        </office:spreadsheet></office:body></office:document-content>"""
    parts = {"content.xml": content, "META-INF/manifest.xml": "<manifest/>"}
    data = zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", **parts})
    document = Document(read_bytes(data, "a.ods"))
    assert "| York | -3,000.00 |" in document.text
    assert "1 formula" in document.notes[0]
