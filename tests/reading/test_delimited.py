"""CSV and TSV files."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.documents.document import Document
from bot.reading.delimited import numbered_rows
from bot.reading.files import read_bytes

ROOMS = "| Room | Price |\n| --- | --- |\n| Oak | 12,5 |\n| Elm | 80 |"


@pytest.mark.parametrize(
    ("source", "before"),
    [
        ('Room,Price\r\nOak,"12,5"\r\n\r\nElm, 80', ""),
        ("Room;Price\nOak;12,5\nElm;80\n;\n", ""),
        ("sep=|\nRoom|Price\nOak|12,5\nElm|80", ""),
        ("Rooms, 2025\n\nRoom\tPrice\nOak\t12,5\nElm\t80", "Rooms, 2025\n\n"),
    ],
)
def test_delimited_files(source, before):
    assert read_bytes(source.encode("utf-8-sig"), "a.csv") == before + ROOMS


@given(
    st.lists(
        st.lists(st.text('ab1,;" ', min_size=1).filter(str.strip), min_size=3, max_size=3),
        min_size=1,
    ),
    st.sampled_from(",;\t"),
)
def test_every_cell_of_a_csv_keeps_its_place(rows, delimiter):
    rows = [["A", "B", "C"], *rows]
    csv.writer(out := io.StringIO(), delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(rows)
    header, _, *lines = read_bytes(out.getvalue().encode(), "a.csv").splitlines()
    cells = [line[2:-2].split(" | ") for line in (header, *lines)]
    assert cells == [[" ".join(text.split()) for text in row] for row in rows]


@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize(
    "titles",
    [
        ['"Weird one', "Jaws", "Alien"],
        ['"Weird" one', "Jaws", "Alien"],
        ['"Weird one', "Jaws", 'Single 12"'],
        ['"One', '"Two', '"Three'],
    ],
)
def test_a_stray_quote_joins_no_rows(mark, titles):
    lines = [f"Title{mark}Year", *(f"{title}{mark}197{n}" for n, title in enumerate(titles))]
    (table,) = Document(read_bytes("\n".join(lines).encode(), "a.csv")).tables
    assert [column.cells for column in table.columns] == [titles, ["1970", "1971", "1972"]]


def test_quoted_cells_stay_whole_after_a_stray_quote():
    lines = ['"open,1\n', 'b,"x, y"\n', '"two\n', 'lines",3\n', "d,4"]
    rows = [(1, ['"open', "1"]), (2, ["b", "x, y"]), (3, ["two\nlines", "3"]), (5, ["d", "4"])]
    assert list(numbered_rows(lines, ",")) == rows


@given(st.lists(st.lists(st.text('ab1,"\n', max_size=5), min_size=2, max_size=2), max_size=5))
def test_what_a_csv_writer_quotes_comes_back(rows):
    rows = [[f"{cell}, " for cell in row] for row in rows]
    csv.writer(out := io.StringIO()).writerows(rows)
    assert [row for _, row in numbered_rows(io.StringIO(out.getvalue(), newline=""), ",")] == rows


@pytest.mark.parametrize(
    "source",
    ["Part;Cost\nA;1.200,50\nB;3,25", 'Part,Cost\nA,"1200,5"\nB,"3,25"', "Cost\n1200,5\n3,25"],
)
def test_decimal_commas(source):
    (table,) = Document(read_bytes(source.encode(), "a.csv")).tables
    assert table.columns[-1].values.tolist() == [1200.5, 3.25]
