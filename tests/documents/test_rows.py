"""Which lines of a text are a table's rows."""

import pytest

from bot.documents.document import Document
from bot.reading.files import read_bytes


def shape(text):
    document = Document(text)
    return [(block.kind, document.words(block).text) for block in document.blocks]


@pytest.mark.parametrize("mark", [",", ";", "\t", " | "])
def test_a_pasted_table_has_rows(mark):
    table = "Plan,Price,Users\nBasic,$5,1\nPro,$15,9".replace(",", mark)
    assert shape(table) == [
        ("row", row) for row in ("Plan | Price | Users", "Basic | $5 | 1", "Pro | $15 | 9")
    ]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Name\tScore\nAl\t3\nBo\t4", {"Name": ["Al", "Bo"], "Score": ["3", "4"]}),
        ("\tMay\tJune\nAl\t3\t4\n\t5\t6", {"": ["Al", ""], "May": ["3", "5"], "June": ["4", "6"]}),
        (
            "N\tAge\nAl\t3\nBo\t\nCy\t5\n\t\nDi\t6",
            {"N": ["Al", "Bo", "Cy", "Di"], "Age": ["3", "", "5", "6"]},
        ),
        ("Rent\t$900\nFood\t$300", {"": ["$900", "$300"]}),
        ("Al\t3\t9\nBo\t4\t7", {"": ["9", "7"]}),
        ("| A | B |\n| - | - |\n| - | - |\n| x | 1 |", {"A": ["-", "x"], "B": ["-", "1"]}),
    ],
)
def test_a_paste_has_a_header_unless_its_first_row_is_data(text, columns):
    (table,) = Document(text).tables
    assert {column.name: column.cells for column in table.columns} == columns


@pytest.mark.parametrize("colon", [":", ""])
def test_amounts_are_no_table(bot, colon):
    text = "Rent: $1,200\nDeposit: $2,400\nTotal due: $3,600".replace(":", colon)
    assert "row" not in dict(shape(text))
    assert "$1,200" in bot.answer(text, "How much is the rent?").read()


def test_quotations_are_no_table():
    text = '"We won," said Al.\n"We lost," said Bo.\n"It was close," said Cy.'
    assert {kind for kind, _ in shape(text)} == {"paragraph"}


def test_a_wide_table_is_not_blown_up(bot):
    header = ",".join(f"A rather long name for column number {n}" for n in range(40))
    rows = "\n".join(",".join(str(row * n) for n in range(40)) for row in range(200))
    text = read_bytes(f"{header}\n{rows}".encode(), "wide.csv")
    assert len(bot.document(text).sentences.text.text) <= len(text)
