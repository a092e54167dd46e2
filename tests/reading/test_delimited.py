"""CSV and TSV files."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
