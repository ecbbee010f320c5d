import zipfile

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topoi.tables.read import read_table
from topoi.tables.write import FORMATS, stacked, write_table

RISKY = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "'=kept", "{=A1}", " =1", "-5", "-1,5", "007"]


@pytest.mark.parametrize("kind", [*FORMATS, "csv.gz"])
def test_every_format_reads_back_unchanged(tmp_path, kind):
    frame = pl.DataFrame({"=name": RISKY, "other": "x"})
    write_table(frame, tmp_path / f"out.{kind}")
    assert read_table(tmp_path / f"out.{kind}").frame.equals(frame)


def test_csv_guards_text_and_never_numbers(tmp_path):
    write_table(pl.DataFrame({"=name": ["=1+1", "@you", "-5", "a-b"], "n": [-1, 2, 3, 4]}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "'=name,n\n'=1+1,-1\n'@you,2\n-5,3\na-b,4\n"


def test_a_workbook_has_no_formula(tmp_path):
    write_table(pl.DataFrame({"text": RISKY}), tmp_path / "out.xlsx")
    assert b"<f" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")


@given(
    st.lists(st.text("'=+-@1.,;\" a\t\r\né", min_size=1, max_size=6), min_size=1, max_size=6),
    st.sampled_from(["csv", "tsv"]),
)
def test_any_text_survives_a_delimited_file(tmp_path_factory, cells, kind):
    path, frame = tmp_path_factory.mktemp("csv") / f"out.{kind}", pl.DataFrame({"text": cells, "label": "a"})
    write_table(frame, path)
    assert read_table(path).frame.equals(frame)


def test_stacking_keeps_long_ids_exact_where_types_differ():
    frame = stacked([pl.DataFrame({"id": [2**60 + 1]}), pl.DataFrame({"id": [0.5], "extra": ["x"]})])
    assert frame.rows() == [(str(2**60 + 1), None), ("0.5", "x")]
