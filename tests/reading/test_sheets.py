"""Spreadsheets."""

import io

import openpyxl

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
