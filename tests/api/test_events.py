import polars as pl
import pytest

import topoi
from topoi.tables.read import read_table


@pytest.mark.parametrize("method", ["nearest", "paper"])
def test_a_row_gets_its_events_or_none(method):
    frame = pl.DataFrame({"text": [None, "I voted in the election this morning", "xqzv 7731 kkjh"]})
    rows = topoi.events(frame, method=method, top=2).rows
    assert rows.columns[:6] == ["text", "event_1", "score_1", "attributes_1", "structure_1", "event_2"]
    assert rows["structure_1"].to_list() == [None, "government", None]
    assert rows["event_1"].is_null().to_list() == [True, False, True]
    assert rows[1].equals(topoi.events(frame[1], method=method, top=2).rows)


def test_a_sample_is_written_protected_and_scored(posts, tmp_path):
    topoi.events(posts, label="mood", sample=10, out=tmp_path / "events.csv")
    path = tmp_path / "events.sample.csv"
    with pytest.raises(topoi.TopoiError, match="no answers yet"):
        topoi.events(path, judged=True)
    answers = pl.Series(["Yes", "y", "1", "TRUE", "yes", "yes", "no", "N", None, None])
    read_table(path).frame.with_columns(event_fits_text=answers).write_csv(path)
    scores = topoi.events(path, judged=True).scores
    assert {name: (each["judged"], each["share"]) for name, each in scores.items()} == {"event_fits_text": (8, 0.75)}
    with pytest.raises(topoi.TopoiError, match="has answers"):
        topoi.events(posts, sample=10, out=tmp_path / "events.csv")


def test_a_sheet_of_clusters_is_scored_by_event(posts):
    sheet = topoi.audit(posts[:200], valid=posts[200:], sample=2).sheet
    first = pl.col("event") == sheet["event"][0]
    filled = sheet.with_columns(event_fits_text=first | (pl.col("split") == "valid"), text_is_like_the_others=first)
    assert {name: each["share"] for name, each in topoi.events(filled, judged=True).scores.items()} == {
        "event_fits_text (train)": 0.5,
        "event_fits_text (valid)": 1.0,
        "text_is_like_the_others": 0.5,
    }


def test_an_unclear_answer_names_its_row():
    with pytest.raises(topoi.TopoiError, match='"maybe" in row 2'):
        topoi.events(pl.DataFrame({"event_fits_text": ["yes", "maybe"]}), judged=True)
