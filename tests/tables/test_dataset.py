from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topoi import TopoiError
from topoi.tables.dataset import SPLITS, load_dataset
from topoi.tables.duplicates import POLICIES, settle_copies


def table(size=60, labels=("pro", "anti"), start=0):
    rows = range(start, start + size)
    return pl.DataFrame({"post": [f"this is post {i}" for i in rows], "side": [labels[i % len(labels)] for i in rows]})


@given(
    st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("xyz"), st.integers(0, 2)), min_size=1, max_size=14),
    st.sampled_from(POLICIES),
)
def test_copies_settle_as_a_plain_loop_settles_them(rows, policy):
    rows = [(text, label, ["train", "valid", "test"][split]) for text, label, split in sorted(rows, key=lambda r: r[2])]
    frame = pl.DataFrame(rows, schema={"text": pl.String, "label": pl.String, "split": SPLITS}, orient="row")
    settled, counts = settle_copies(frame, policy)

    expected, by_text = {}, {text: [row for row in rows if row[0] == text] for text, _, _ in rows}
    for text, copies in by_text.items():
        votes = Counter(label for _, label, _ in copies).most_common()
        majority = None if votes[1:] and votes[0][1] == votes[1][1] else votes[0][0]
        if winner := {"first": copies[0][1], "last": copies[-1][1], "majority": majority}[policy]:
            expected[text] = [row for row in copies if row[1] == winner][-1]
    assert sorted(settled.filter(status="used").select("text", "label", "split").rows()) == sorted(expected.values())
    assert counts.duplicated == sum(len(copies) > 1 for copies in by_text.values())
    assert counts.conflicting == sum(len({row[1] for row in copies}) > 1 for copies in by_text.values())
    assert counts.leaked == sum(len({row[2] for row in copies}) > 1 for copies in by_text.values())


def test_gaps_spellings_and_copies():
    extra = pl.DataFrame(
        {"post": [None, "no label here", " THIS is  post 0", "one more post"], "side": ["pro", " ", "pro", "PRO. "]}
    )
    dataset = load_dataset(pl.concat([table(), extra]))
    assert dataset.labels == ("anti", "pro")
    assert dataset.rows["status"].to_list()[60:] == ["no text", "no label", "copy", "used"]
    assert 'column "side" is empty in 1 row (62)' in dataset.notes[1]


def test_splits_may_spell_columns_and_numbers_differently():
    valid = table(10, (1.0, 0.0), start=60).rename(str.upper)
    dataset = load_dataset(table(labels=(1, 0)), valid)
    assert dataset.labels == ("0", "1")
    assert dataset.tables["valid"].frame.columns == ["post", "side"]


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (table(labels=("pro",)), {}, "only one class"),
        (table().with_columns(side=pl.lit("")), {}, '"side" is empty'),
        (table().rename({"post": "this is the first post", "side": "pro"}), {}, "no header"),
        (table(20), {}, "too few rows: 20"),
        (pl.concat([table(labels=("pro",)), table(2, ("anti",), 60)]), {}, 'too few rows labelled "anti"'),
        (table(), {"label": "stance"}, 'no column "stance".*"post", "side"'),
        (table().with_columns(other="side"), {}, "Name it with --label"),
        (table().with_row_index(), {"label": "index"}, "60 different values"),
        (table().with_columns(by=pl.lit("me")), {"group": "by"}, "1 group"),
        (pl.concat([table(), table(labels=("anti", "pro"))]), {}, "60 of 60 .* --duplicates"),
        (pl.concat([table(), table(20, ("anti", "pro"))]), {}, "20 of 60 .* --duplicates"),
        (table(), {"valid": table(10, ("yes", "no"), 60)}, 'labels that data lacks: "no", "yes"'),
        (table(), {"duplicates": "random"}, "must be one of"),
    ],
)
def test_a_table_that_cannot_be_audited_says_why(frame, options, message):
    with pytest.raises(TopoiError, match=message):
        load_dataset(frame, **options)
