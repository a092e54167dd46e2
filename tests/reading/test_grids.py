"""The tables, headers and text that a grid of cells holds. "/" parts the rows, and "|" the cells."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.documents.document import Document
from bot.reading import grids, markdown


def written(grid):
    return markdown.join(grids.table(row.strip().split("|") for row in grid.split("/")))


def found(grid):
    """Each table's names and its number of data rows."""
    tables = Document(written(grid)).tables
    return [("|".join(column.name for column in t.columns), len(t.rows)) for t in tables]


@pytest.mark.parametrize(
    "header",
    [
        "Shop|2023|2023|2024|2024 / Shop|Sales|Returns|Sales|Returns",
        "Shop|2023||2024| / |Sales|Returns|Sales|Returns",
        "|2023|2023|2024|2024 / Shop|Sales|Returns|Sales|Returns",
        "Shops / / |2023||2024| / Shop|Sales|Returns|Sales|Returns",
    ],
)
def test_a_column_has_the_names_of_both_header_rows(header):
    names = "Shop|2023 Sales|2023 Returns|2024 Sales|2024 Returns"
    assert found(f"{header} / Quay|4100|37|4650|52 / Mill|980|64|3310|81") == [(names, 2)]


@pytest.mark.parametrize(
    ("grid", "names"),
    [
        ("|Sales|Sales / Shop|2023|2024 / Quay|5|6 / Mill|7|8", "Shop|Sales 2023|Sales 2024"),
        ("Name|Round|Round / Name|1|2 / Al|70|68 / Bo|71|75", "Name|Round 1|Round 2"),
        ("Name|At| / |Town|Street / Al|Hull|Quay / Bo|York|Mill", "Name|At Town|At Street"),
        ("Name|Mass / |kg / Al|70 / Bo|81", "Name|Mass kg"),
        ("Name|Mass / (first)|(kg) / Al|70 / Bo|81", "Name (first)|Mass (kg)"),
        ("|Name|Team / 0|Al|Red / 1|Bo|Blue", "|Name|Team"),
        ("Name|Age| / Al|30|late / Bo|41|", "Name|Age|"),
        ("Name|Town| / Al|Hull|late / Bo|York|", "Name|Town|"),
        ("Name|Role / Al|Cook / Bo|Clerk", "Name|Role"),
        ("Region|2024 / North|310 / South|95", "Region|2024"),
        ("Region|2023|2024 / North|1950|1990 / South|2010|1875", "Region|2023|2024"),
        ("Team|1|2|3 / Red|0|4|1 / Blue|2|0|0", "Team|1|2|3"),
        ("Item|Value / Rate|6.25% / Bank|Hull Mutual", "Item|Value"),
        (
            "Stock list|||3 May / Item|Shelf|Count|Price / Ink|A|4|2.5 / Pen|B|7|1",
            "Item|Shelf|Count|Price",
        ),
        ("Amount / 12 / 30", "Amount"),
        ("Option 1|Option 2 / Cheap|Fast / Near|Far", "Option 1|Option 2"),
        ("Sort code|20-45-77 / Account|31190022", "|"),
        ("Rent|2000 / Food|310", "|"),
        ("Tax|$4.11 / Shipping|$0.00", "|"),
        ("2018–2020|Lead animator / 2020–2024|Director", "|"),
        ("Name:|Ana|Town:|Hull", "|"),
        ("Al|30|Hull / Bo|41|York", "||"),
    ],
)
def test_what_is_a_header(grid, names):
    assert found(grid) == [(names, 2)]


def test_a_footnote_mark_leaves_a_year_a_name():
    (text,) = grids.table([["Region", "2024<sup>1</sup>"], ["North", "310"], ["South", "95"]])
    assert text.startswith("| Region | 2024")


def test_unlike_values_have_labels_and_no_header():
    assert found("Name|Ana Ruiz / Born|3 May 1990 / Mail|ana@example.com / Town|Hull") == [("|", 4)]


REVENUE, STAFF = "Region|Revenue / North|120 / South|95", "Office|Staff / Lisbon|17 / Porto|9"


@pytest.mark.parametrize(
    "grid",
    [
        f"{REVENUE} / / {STAFF}",
        f"Money / {REVENUE} / Total|215 / / / People / {STAFF} / / Source: the office",
        "Region|Revenue||Office|Staff / North|120||Lisbon|17 / South|95||Porto|9",
        "Money|||People / Region|Revenue / North|120||Office|Staff / South|95||Lisbon|17 / |||Porto|9",
    ],
)
def test_two_tables_are_apart(grid):
    assert found(grid) == [("Region|Revenue", 2), ("Office|Staff", 2)]


@pytest.mark.parametrize(
    ("second", "tables"),
    [("Room|Key", 2), ("Name|Diet", 2), ("Cy Holt|late", 1), ("Nights / Cy Holt|late", 1)],
)
def test_words_alone_are_a_new_header_if_they_look_like_one(second, tables):
    assert (
        len(found(f"Name|Shift / Al Ray|early / Bo Lee|late / / {second} / Di Fox|off")) == tables
    )


def test_a_table_has_the_title_above_it():
    tables = Document(written(f"May / {REVENUE} / / June / {REVENUE}")).tables
    assert [(table.title, len(table.rows)) for table in tables] == [("May", 2), ("June", 2)]


@pytest.mark.parametrize(
    ("more", "rows"),
    [
        ("/ East|70 / West|12", 4),
        ("/ East|pending / West|12", 4),
        ("/ Region|Revenue / West|12", 3),
        ("/ Abroad / East|70 / West|12", 5),
        ("/ Total:|215", 2),
        ("East", 3),
    ],
)
def test_a_blank_row_alone_parts_no_table(more, rows):
    assert found(f"{REVENUE} / {more}") == [("Region|Revenue", rows)]


def test_a_blank_column_alone_parts_no_table():
    assert found("Item|May||June|July / Ink|4||5|6 / Pen|7||8|9") == [("Item|May|June|July", 2)]


@pytest.mark.parametrize("gap", ["/", "/ /", "/ / Items /"])
@pytest.mark.parametrize(
    "labels", ["Invoice|2041 / Customer|Fenwick", "To|Fenwick / Date|3 May", "No:|7||To:|Fenwick"]
)
def test_label_rows_are_pairs_above_the_table(labels, gap):
    grid = f"{labels} {gap} Item|Quantity|Price / Paper|10|4.75 / Toner|2|60"
    assert found(grid) == [("|", 2), ("Item|Quantity|Price", 2)]


CELLS = st.sampled_from(
    ["", "", "", "Ash", "Elm", "Due:", "Total", "7", "12.5", "2024", "3 May", "-"]
)


@given(st.lists(st.lists(CELLS, max_size=7), max_size=12), st.randoms(use_true_random=False))
def test_no_cell_of_any_grid_is_lost(rows, random):
    marks = [f"w{n}q" for n in range(len(rows))]
    for row, mark in zip(rows, marks, strict=True):
        if any(row):
            row[random.randrange(len(row))] = mark
    text = markdown.join(grids.table(rows))
    assert [cell for row in rows for cell in row if cell not in text] == []
