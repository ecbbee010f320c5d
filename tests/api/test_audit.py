import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import topoi
from benchmarks import data
from topoi.tables.read import read_table


def test_planted_attitudes_are_found_and_nothing_else(audited):
    found = {(each.structure, each.label, each.attitude) for each in audited.findings if each.kind == "association"}
    assert found == {("government", "angry", "negative"), ("religion", "calm", "positive")}
    attitudes = {each.structure: each.attitude for each in audited.structures if each.attitude}
    assert attitudes == {"government": "negative", "religion": "positive"}
    assert audited.model["cross_validation"].majority_baseline == 0.5


def test_no_attitude_is_stated_unless_a_label_is_named(posts):
    result = topoi.audit(pd.DataFrame(posts.to_dicts()))
    assert result.findings
    assert not any(each.attitude for each in (*result.findings, *result.structures))


def test_outputs_keep_every_row_in_order(posts, tmp_path):
    extra = pl.DataFrame({"text": [None, "=not labelled", posts["text"][0]], "mood": ["calm", None, posts["mood"][0]]})
    train = pl.concat([extra, posts[:200]]).with_columns(concept=pl.lit("mine"))
    result = topoi.audit(train, valid=posts[200:250], test=posts[245:], out=tmp_path)
    rows = read_table(tmp_path / "rows.csv").frame
    assert rows.columns == ["text", "mood", "concept", "split", "topoi_concept", "suspicion", "suggested", "status"]
    assert rows["text"].to_list() == [*train["text"], *posts["text"][200:250], *posts["text"][245:]]
    assert rows["split"].to_list() == ["train"] * 203 + ["valid"] * 50 + ["test"] * 43
    assert rows["suspicion"].is_null().arg_true().to_list() == [0, 1]
    assert rows["suspicion"][2] == rows["suspicion"][3]
    assert read_table(tmp_path / "cleaned.csv").frame.equals(rows.filter(split="train", status="used")[:, :3])
    assert json.loads((tmp_path / "audit.json").read_text()) == result.to_dict()
    assert (result.checks.duplicated, result.checks.conflicting, result.checks.leaked) == (6, 0, 5)


def test_test_labels_touch_nothing_but_the_scores(posts):
    swapped = posts[230:].with_columns(pl.col("mood").replace({"calm": "angry", "angry": "calm"}))
    first, second = (topoi.audit(posts[:180], valid=posts[180:230], test=test) for test in (posts[230:], swapped))
    assert first.concepts == second.concepts
    assert first.rows[:230].equals(second.rows[:230])
    assert first.cleaning.accuracy_after == pytest.approx(1 - second.cleaning.accuracy_after)


def test_the_result_is_the_same_from_an_empty_cache(posts, audited, tmp_path, monkeypatch):
    monkeypatch.setenv("TOPOI_CACHE", str(tmp_path))
    again = topoi.audit(posts, negative="angry", positive="calm")
    assert again.to_dict() == audited.to_dict()
    assert again.rows.equals(audited.rows)


@pytest.mark.parametrize(
    ("split", "rows", "groups"), [("test", 1, 1), ("test", 40, 1), ("valid", 40, 1), ("valid", 228, 4)]
)
def test_a_held_out_set_of_few_rows_or_groups_gives_an_open_interval(posts, tmp_path, split, rows, groups):
    train = posts[:60].with_columns(by=pl.int_range(60) % 11)
    held = posts[60 : 60 + rows].with_columns(by=100 + pl.int_range(rows) % groups)
    change = topoi.audit(train, group="by", label="mood", out=tmp_path, **{split: held}).cleaning.change
    assert change.high - change.low > 0.02


def test_labels_on_unused_rows_change_nothing(posts, audited):
    strays = pl.DataFrame({"text": [None, "in doubt here", "in doubt here"], "mood": ["x", "y", "z"]})
    result = topoi.audit(pl.concat([posts, strays]), negative="angry", positive="calm", seed=np.int64(0))
    assert result.findings == audited.findings
    assert result.rows["suspicion"][:-3].equals(audited.rows["suspicion"])


def test_when_no_event_fits_the_report_says_so(posts):
    result = topoi.audit(posts, min_fit=0.99)
    assert (result.findings, result.rows["concept"].count()) == ((), 0)
    assert "No event was common enough" in result.to_html()


def test_an_input_in_the_output_folder_is_never_replaced(posts, tmp_path):
    posts.write_csv(tmp_path / "cleaned.csv")
    with pytest.raises(topoi.TopoiError, match="is an input"):
        topoi.audit(tmp_path / "cleaned.csv").save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["cleaned.csv"]


def test_an_unknown_attitude_label_lists_the_labels(posts):
    with pytest.raises(topoi.TopoiError, match='"angry", "calm"'):
        topoi.audit(posts, negative="cross")


def test_the_demo_has_real_findings():
    result = topoi.demo()
    assert 2900 < result.rows.height < 3100
    assert any("treaty" in each.concept and each.label == "before 1897" for each in result.findings)
    assert "American Presidency Project" in result.to_html()


@pytest.mark.usefixtures("research_data")
def test_hurricane_contempt():
    files = data.hurricane("contempt")
    with pytest.raises(topoi.TopoiError, match=r"2,352 .* conflicting .* --duplicates"):
        topoi.audit(**files)
    for knowledge in ("builtin", data.atomic()):
        result = topoi.audit(**files, duplicates="last", negative=1, knowledge=knowledge)
        assert ("government", "1", "negative") in {
            (each.structure, each.label, each.attitude) for each in result.findings
        }
