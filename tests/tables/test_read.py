import gzip
import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter

from topoi import TopoiError
from topoi.tables.read import read_table

CLEAN = pl.DataFrame({"id": ["007", "008"], "text": ['Café, "yes"; no', "two\nlines"], "label": ["NA", "None"]})
CSV = CLEAN.write_csv()
FILES = {
    "plain.csv": CSV.encode(),
    "UPPER.CSV.GZ": gzip.compress(CSV.encode()),
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": CSV.encode("cp1252"),
    "unicode.txt": CLEAN.write_csv(separator="\t").encode("utf-16"),
    "semicolons.csv": CLEAN.write_csv(separator=";", line_terminator="\r\n").encode(),
    "declared.csv": b"sep=;\r\n" + CLEAN.write_csv(separator=";").encode(),
    "title.csv": b"Survey of 2024,,\nMade by us, in May\n\n" + CSV.encode() + b",,\n\n",
    "spaces.csv": CSV.replace("id,text,label", " id ,text ,label ").encode(),
    "records.json": CLEAN.write_json().encode(),
    "wrapped.json": json.dumps({"version": 1, "data": CLEAN.to_dicts()}).encode(),
    "columns.json": json.dumps(CLEAN.to_dict(as_series=False)).encode(),
    "pandas.json": pd.DataFrame(CLEAN.to_dicts()).to_json().encode(),
    "split.json": pd.DataFrame(CLEAN.to_dicts()).to_json(orient="split").encode(),
    "lines.jsonl": CLEAN.write_ndjson().encode() + b"\n\n",
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert read_table(tmp_path / name).frame.equals(CLEAN)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_frames(make):
    assert read_table(make(CLEAN.to_dict(as_series=False))).frame.equals(CLEAN)


def test_a_pandas_column_of_mixed_types_with_gaps():
    frame = read_table(pd.DataFrame({"a": [1, "x", None], 5: [1.5, float("nan"), 2]})).frame
    assert frame.to_dict(as_series=False) == {"a": ["1", "x", None], "5": [1.5, None, 2.0]}


def test_a_workbook_with_a_cover_and_a_title(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Our study")
        old = book.add_worksheet("Old")
        old.write_column(0, 0, ["stale"] * 9)
        old.hide()
        sheet = book.add_worksheet("Posts")
        sheet.write(0, 1, "Posts")
        for row, cells in enumerate([CLEAN.columns, *CLEAN.rows()], start=2):
            sheet.write_row(row, 1, cells)
    assert read_table(tmp_path / "book.xlsx").frame.equals(CLEAN)


@pytest.mark.parametrize("texts", [['"So" she said, twice', '"never closed'], ['"opens', "between", 'closes"']])
def test_a_tsv_file_without_quoting_keeps_its_rows_and_quotes(tmp_path, texts):
    (tmp_path / "raw.tsv").write_text("text\tlabel\n" + "".join(f"{text}\ta\n" for text in texts))
    assert read_table(tmp_path / "raw.tsv").frame["text"].to_list() == texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"text,label\n", "has no rows"),
        ("a.csv", b"text,label\nfine,a\nfine too,b\nnot, quoted,b\n", "a.csv:4: 3 cells"),
        ("a.csv", b"text,label\nyes, sure,a\nno, never,a\nwell, maybe,b\n", "a.csv:2: 3 cells"),
        ("a.csv", b'text,label\nfine,a\n"open,b\nmore,a\n', "a.csv:3: a double quote"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "not valid JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b"[1, 2]", "list of objects"),
        ("a.xlsx", b"text,label", "cannot be read as a workbook"),
        ("a.parquet", b"text,label", "cannot be read as Parquet"),
        ("a.csv.gz", b"text,label", "cannot be read"),
        ("a.sav", b"text,label", "should end in"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_a_message_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TopoiError, match=message):
        read_table(tmp_path / name)


def test_the_size_limit_applies_once_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr("topoi.tables.content.MAX_BYTES", 10_000)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"a" * 100_000))
    with pytest.raises(TopoiError, match="once unpacked"):
        read_table(tmp_path / "a.csv.gz")
