"""A table's columns, types, totals and doubts."""

from datetime import date
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.documents.document import Document


def drawn(*rows):
    return "\n".join(f"| {row} |" for row in rows)


def ruled(header, *rows):
    return drawn(header, " | ".join("---" for _ in header.split("|")), *rows)


def table(header, *rows):
    (found,) = Document(ruled(header, *rows)).tables
    return found


def column(*cells, name="Value", beside=""):
    return table(f"Row | {name} | Other", *(f"x | {cell} | {beside}" for cell in cells)).columns[1]


def said(found, row):
    cells = found.named_cells(row)
    return "; ".join(f"{name.text}: {cell.text}" if name else cell.text for name, cell in cells)


def test_a_table_has_names_types_values_and_places():
    rows = "**Oak** | $1,200.50 | 2025-02-10", "Elm \\| Ash | | 3 May 2025", "Total | $1,200.50 |"
    text = "## Rooms\n\n" + ruled("Room | Price | Free from", *rows)
    (found,) = Document(text).tables
    room, price, free = found.columns
    assert (found.title, found.is_pairs, len(found.rows)) == ("Rooms", False, 2)
    assert [(c.name, c.type) for c in found.columns] == [
        *(("Room", "text"), ("Price", "money"), ("Free from", "date"))
    ]
    assert room.cells == ["Oak", "Elm | Ash"]
    assert price.amounts == [Decimal("1200.50"), None] and np.isnan(price.values[1])
    assert free.values.tolist() == [date(2025, 2, 10).toordinal(), date(2025, 5, 3).toordinal()]
    assert [text[start:end] for start, end in price.places] == ["$1,200.50", ""]
    assert said(found, found.rows[1]) == "Room: Elm | Ash; Free from: 3 May 2025"
    assert said(found, found.totals[0]) == "Total: $1,200.50"


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "n/a", "—", "?", "3"], "number"),
        (["1st", "2nd", "DNF"], "number"),
        (["2016", "2021"], "number"),
        (["12", "9 €"], "money"),
        (["June 2", "July 6"], "date"),
        (["1999", "2001", "4 May 2003"], "date"),
        (["20250210", "20250301"], "date"),
        (["14:30", "9:05"], "time"),
        (["90210", "02134", "10001"], "text"),
        (["555-0141", "555-0172"], "text"),
        (["12 Elm", "4 Oak", "9 Ash", "1 Yew"], "text"),
        (["", ""], "text"),
    ],
)
def test_most_cells_decide_the_type(cells, kind):
    assert column(*cells).type == kind


def test_a_name_tells_money_and_phone_numbers():
    assert column("120", "95", name="Size (USD)").type == "money"
    assert column("5550141234", "5550172345", name="Phone number").type == "text"


def test_a_spreadsheets_serial_numbers_are_dates_under_that_name():
    assert column("45292", name="Due date").values.tolist() == [date(2024, 1, 1).toordinal()]
    assert column("45292", name="Salary").values.tolist() == [45292]


def test_a_banner_and_a_lone_header_are_no_data():
    found = table("Boat | Seats | Bought", "Rowing | Rowing | Rowing", "Teal | 2 | 2019")
    assert found.columns[0].cells == ["Teal"]
    assert table("Boat | Seats").rows == []


def test_times_are_in_order():
    assert column("2:00:24", "59:10", "1:02:03").values.tolist() == [7224, 3550, 3723]
    assert column("9:05", "2:30 p.m.").values.tolist() == [32700, 52200]
    assert column("37:30", "8:00:00", "7:15").values.tolist() == [135000, 28800, 26100]


@pytest.mark.parametrize(
    ("cells", "beside", "values", "doubt"),
    [
        (["1,234", "950"], "", [1234, 950], None),
        (["1.234", "2.500"], "", [1.234, 2.5], None),
        (["1.234", "12,5"], "", [1234, 12.5], None),
        (["1.234", "950"], "3,5", [1234, 950], None),
        (["1.234", "950"], "3.5", [1.234, 950], None),
        (["1.234", "950"], "", [1.234, 950], '"." of 1.234'),
        (["1,234", "950"], "3,5", [1.234, 950], '"," of 1,234'),
        (["1,234", "2,5", "3.5"], "", [1234, 2.5, 3.5], '"," of 1,234'),
        (["$5", "€7"], "", [5, 7], "currencies are mixed, as in $5 and €7"),
        (["5 kg", "700 g"], "", [5, 700], "units are mixed"),
        (["1 day", "7 days"], "", [1, 7], None),
    ],
)
def test_the_column_and_then_the_table_settle_a_figure(cells, beside, values, doubt):
    found = column(*cells, beside=beside)
    assert found.values.tolist() == values
    assert doubt in found.doubt if doubt else found.doubt is None


@pytest.mark.parametrize(
    ("other", "beside", "month", "doubt"),
    [
        ("25/02/2024", "", 2, None),
        ("02/25/2024", "", 1, None),
        ("03/04/2024", "12/31/2024", 1, None),
        ("03/04/2024", "", 2, "01/02/2024 could have the day or the month first"),
        ("03/04/2024", "$5", 1, "read with the month first"),
    ],
)
def test_the_column_and_then_the_table_settle_a_date(other, beside, month, doubt):
    found = column("01/02/2024", other, beside=beside)
    assert date.fromordinal(int(found.values[0])).month == month
    assert doubt in found.doubt if doubt else found.doubt is None


@pytest.mark.parametrize(
    "rows",
    [
        ["A | 12", "B | 30", "* Total | 42"],
        ["* Total | 42", "A | 12", "B | 30"],
        ["A | 12", "B | 30", "* **TOTAL:** | 45"],
        ["A | 12", "B | 30", "* | 42"],
        ["A | 12", "B | 30", "C | 5", "* All three | 47"],
        ["* World | 4,712", "A | 1,200", "B | 3,000", "C | 512"],
        ["A | 1", "B | 2", "* North total | 3", "C | 4", "* South total | 4", "* Total Sales | 7"],
        ["A | 12", "B | 30", "* Total | 42", "* Average | 21"],
        ["A | 12", "B | 30", "* Mean | 21"],
        ["Shell | 300", "BP | 250", "Total Energies | 310"],
        ["Shell | 300", "Total | 200", "BP | 250"],
        ["Poor | 10", "Average | 20", "Good | 30"],
        ["A | 1", "B | 2", "C | 3"],
        ["A | 100", "B | 200", "C | 300", "D | 600"],
        ["A | UK | 3", "B | US | 2", "Total | France | 4"],
        ["3/1/25 | Shop | 9", "14/1/25 | TOTAL GARAGE 2 | 40", "16/1/25 | Total | 95"],
        ["1 | Shell | 300", "2 | Total | 200", "3 | BP | 150"],
        ["A | UK | 3", "B | US | 2", "* Total | Both | 5"],
        ["Ink | 2 | $6", "Pen | 1 | $4", "* Subtotal | | $10", "* Tax | | $2", "* Due | | $12"],
    ],
)
def test_totals_stand_apart(rows):
    header = "Name | Value" + " | More" * (rows[0].count("|") - 1)
    found = table(header, *(row.removeprefix("*") for row in rows))
    every = sorted(found.rows + found.totals, key=lambda row: row.start)
    assert [row in found.totals for row in every] == [row[0] == "*" for row in rows]
    assert len(found.columns[1].cells) == len(found.rows)


def test_pairs_are_named_by_their_labels():
    found = table(" | ", "Subtotal: | $10", "Tax | $2", "Total | $12")
    assert found.is_pairs and found.header is None
    assert {said(found, row) for row in found.rows + found.totals} == {
        *("Subtotal: $10", "Tax: $2", "Total: $12")
    }


@pytest.mark.parametrize("again", [drawn, lambda *rows: ruled("Site | Flats | Trees", *rows)])
@pytest.mark.parametrize("head", ["", "<aside>\n\nSurvey\n\n</aside>\n\n"])
def test_a_table_runs_over_a_page(again, head):
    first = ruled("Site | Flats | Trees", "Ash | 1 | 20")
    document = Document(f"{first}\n\f{head}{again('Elm | 3 | 40', 'Oak | 5 | 70')}")
    (found,) = document.tables
    assert found.columns[2].amounts == [20, 40, 70]
    assert all(row.parent is found.header and document.table(row) is found for row in found.rows)


@pytest.mark.parametrize("gap", ["\n\n", "\n\f", "\n\nBoats\n\n"])
@pytest.mark.parametrize("header", ["Boat | Seats", " | "])
def test_another_table_is_apart(gap, header):
    text = ruled("Coach | Age", "Ines | 40") + gap + ruled(header, "Teal | 2", "Heron | 4")
    assert [found.columns[1].amounts for found in Document(text).tables] == [[40], [2, 4]]


PARTS = [
    *("|", "| ", " | ", "\n", "\n| ", "\n| --- | --- |\n", "\n\n", "\f", "\t", ",", "\\", "**"),
    *('"', "Total", "Average", "a", "1", "2", "3", "1,234", "0,5", "$", "-", "01/02/2024", "May"),
    "4:59",
]


@given(st.lists(st.sampled_from(PARTS), max_size=60).map("".join))
def test_any_rows_make_tables_whose_cells_are_in_their_places(text):
    document = Document(text := f"| a | b |\n{text}")
    for row in (block for block in document.blocks if block.kind == "row"):
        for _, cell in document.table(row).named_cells(row):
            assert all(at < 0 or row.start <= at < row.end for at in cell.origin)
    for found in document.tables:
        for each in found.columns:
            assert len(each.cells) == len(each.values) == len(each.amounts) == len(found.rows)
            assert each.doubt is None or each.type != "text"
            for cell, (start, end) in zip(each.cells, each.places, strict=True):
                assert set(cell) <= set(text[start:end] + " ")
