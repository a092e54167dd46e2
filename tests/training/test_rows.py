import csv
import gzip
import io
import json
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import FileError
from bot.training.batches import Batches
from bot.training.corpus import Corpus
from bot.training.metrics import scores
from bot.training.rows import Data, Row, Troubles
from bot.training.survey import Survey
from bot.training.vectors import load_vectors

PAIRS = [('She said "hi",\nthen; left', "NA"), ("Zoë’s café costs €5", "007"), ("a\tb", "null")]
RECORDS = [{"Source": source, "TARGET": target} for source, target in PAIRS]


def load(path, data=None, **columns):
    if data is not None:
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    rows = list(Data([path], **columns).rows(troubles := Troubles()))
    return [(row.task, row.message, row.context, row.targets[0]) for row in rows], list(troubles)


def sheet(rows, mark=","):
    csv.writer(out := io.StringIO(), delimiter=mark).writerows(rows)
    return out.getvalue()


def saved(write):
    write(out := io.BytesIO())
    return out.getvalue()


def workbook(out):
    book = openpyxl.Workbook()
    for row in [["My pairs"], [], ["Source", "Target"], *PAIRS]:
        book.active.append(row)
    book.save(out)


FILES = {
    "a.jsonl": "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "a.jsonl.gz": gzip.compress("\n".join(map(json.dumps, RECORDS)).encode()),
    "list.json": json.dumps(RECORDS, indent=2),
    "list.jsonl": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "A.CSV": sheet([["source", "target"], *PAIRS]),
    "semicolon.csv": sheet(
        [["My pairs, 2025"], [], [" Input", "Output "], *PAIRS, ["", ""]], ";"
    ).encode("cp1252"),
    "excel.tsv": sheet([["text", "summary"], *PAIRS], "\t").encode("utf-16"),
    "a.xlsx": saved(workbook),
    "a.parquet": saved(
        lambda out: pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), out)
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_rows(tmp_path, name):
    assert load(tmp_path / name, FILES[name]) == ([("summary", "", *pair) for pair in PAIRS], [])


@pytest.mark.parametrize(
    ("record", "options", "rows"),
    [
        ({"question": "q", "answer": "a"}, {}, [("chat", "q", "", "a")]),
        (
            {"question": "q", "context": "c", "answers": {"text": []}},
            {},
            [("answer", "q", "c", "<none>")],
        ),
        ({"source": "s", "target": "t"}, {"task": "chat"}, [("chat", "s", "", "t")]),
        (
            {"task": "headline", "message": "", "context": "c", "target": "t"},
            {},
            [("headline", "", "c", "t")],
        ),
        (
            {"Long Text": "s\u2028s", "source": "x", "gist": 1.50},
            {"source_column": "long text", "target_column": "Gist"},
            [("summary", "", "s\u2028s", "1.5")],
        ),
        (
            {
                "messages": [
                    {"role": role, "content": role[0] + str(i)}
                    for i, role in enumerate(["system", "user", "assistant", "user", "assistant"])
                ]
            },
            {},
            [("chat", "u1", "", "a2"), ("chat", "u3", "u1\na2", "a4")],
        ),
    ],
)
def test_the_shapes_of_a_row(tmp_path, record, options, rows):
    assert load(tmp_path / "a.jsonl", json.dumps(record, ensure_ascii=False), **options) == (
        rows,
        [],
    )


def test_bad_rows_are_counted_and_named_by_line(tmp_path):
    rows, troubles = load(tmp_path / "a.csv", 'source,target\n"two\nlines",ok\nblank,\nx,y,z\n')
    assert len(rows) == 1
    assert troubles[0] == "1 skipped (empty target): a.csv line 4"
    assert troubles[1].endswith("a.csv line 5")


def test_stray_quotes_are_text(tmp_path):
    assert load(tmp_path / "a.tsv", 'source\ttarget\n"Go," he said\tgo')[0][0][2] == '"Go," he said'
    rows = [("summary", "", '"open', "a"), ("summary", "", "b", "c")]
    assert load(tmp_path / "a.csv", 'source,target\n"open,a\nb,c\n') == (rows, [])


def test_unknown_columns_are_named(tmp_path):
    with pytest.raises(FileError, match=r"left, right.*--source-column"):
        load(tmp_path / "a.csv", "left;right\na;b\n")


@given(
    st.text(),
    st.sampled_from(["csv", "tsv", "jsonl", "json"]),
    st.sampled_from(["", "source,target\n", '{"messages":']),
)
def test_any_file_gives_rows_or_our_own_error(text, kind, opening):
    with tempfile.TemporaryDirectory() as folder:
        try:
            rows, _ = load(Path(folder, f"a.{kind}"), opening + text)
        except FileError:
            return
    assert rows and all(target for *_, target in rows)


def test_duplicates_and_cuts_are_named_and_no_source_is_on_both_sides(tmp_path, tokenizer):
    pairs = [(f"text {n % 50}", f"gist {n}") for n in range(100)] + [
        ("text 0", "gist 0"),
        ("word " * 99, "long"),
    ]
    (path := tmp_path / "a.csv").write_text(sheet([["source", "target"], *pairs]))
    survey = Survey(Data([path]), None, 0, troubles := Troubles())
    rows = list(survey.training_rows())
    Corpus([*rows, *survey.validation], tokenizer, 32, troubles)
    assert len(rows) + len(survey.validation) == 101 and survey.validation
    assert {row.context for row in rows}.isdisjoint(row.context for row in survey.validation)
    assert list(troubles) == [
        "1 skipped (a duplicate): a.csv line 102",
        "1 cut (the source is over 30 pieces): a.csv line 103",
    ]


def test_each_epoch_holds_each_row_once_in_batches_of_like_length(tokenizer):
    corpus = Corpus(
        [Row("summary", "", "a " * (20 + n), ("b",)) for n in range(200)],
        tokenizer,
        640,
        Troubles(),
    )
    batches = Batches(corpus, 1000, seed=1)
    second = [batches[batches.per_epoch + step] for step in range(batches.per_epoch)]
    assert sorted(np.concatenate(second)) == list(range(200))
    assert all(
        np.ptp(corpus.lengths[rows, 0]) < 0.2 * corpus.lengths[rows, 0].max() for rows in second
    )


@pytest.mark.parametrize("header", ["", "2 3\n"])
def test_vectors_are_matched_to_the_vocabulary(tmp_path, tokenizer, header):
    (path := tmp_path / "v.txt").write_text(f"{header}bridge 1 2 3\nnotapiece 4 5 6\n")
    ids, vectors = load_vectors(path, tokenizer)
    assert {tokenizer.names[i].lstrip("▁").lower() for i in ids} == {"bridge"}
    assert (vectors == [1, 2, 3]).all()


def test_scores_stem_english_and_count_chinese_by_character():
    assert scores("The cats running", ["cat runs"])[:2] == pytest.approx([80, 200 / 3])
    assert scores("大桥关闭", ["大桥开放"]) == pytest.approx([50, 100 / 3, 50, 50, 0])
    assert scores("the Thames.", ["Seine", "Thames"])[3:] == [100, 100]


def formatted(out, hidden=False):
    book = openpyxl.Workbook()
    book.active.append(["id", "source", "target"])
    for value, form in (0.15, "0%"), (2134, "00000"), (1234.5, '"$"#,##0.00'), ("text", "@"):
        book.active.append([7, "two\nlines", value])
        book.active.cell(book.active.max_row, 3).number_format = form
    book.active.column_dimensions["A"].hidden = True
    book.create_sheet("Empty")
    book["Sheet"].sheet_state = "hidden" if hidden else "visible"
    book.save(out)


def test_a_workbooks_numbers_read_as_they_are_shown(tmp_path):
    rows, troubles = load(tmp_path / "a.xlsx", saved(formatted))
    assert [row[2:] for row in rows] == [
        ("two\nlines", t) for t in ("15%", "02134", "$1,234.50", "text")
    ]
    assert not troubles


def test_a_number_whose_format_is_lost_is_reported(tmp_path):
    rows, (trouble,) = load(tmp_path / "a.xlsx", saved(lambda out: formatted(out, hidden=True)))
    assert [row[3] for row in rows] == ["text"]
    assert trouble.startswith("3 skipped (a number's format") and "Sheet row 2" in trouble


def test_of_several_splits_train_is_read_and_the_rest_are_reported(tmp_path):
    splits = {"features": [{"name": "source"}], "test": RECORDS[:1], "train": RECORDS[1:]}
    rows, troubles = load(tmp_path / "a.json", json.dumps(splits))
    assert [row[2:] for row in rows] == PAIRS[1:]
    assert troubles == ["1 skipped (only the list train is read): a.json test row 1"]


@pytest.mark.parametrize(
    "pairs", [[('"open', "a"), ("b", "c"), ('a 12"', "d")], [("a", '"open'), ("b", 'a 12"')]]
)
def test_stray_quotes_join_no_rows_of_a_tsv(tmp_path, pairs):
    lines = "\n".join(map("\t".join, [("source", "target"), *pairs]))
    assert load(tmp_path / "a.tsv", lines) == ([("summary", "", *pair) for pair in pairs], [])
