import polars as pl
import pytest

from topoi import TopoiError
from topoi.concepts.entities.names import entity_keys, entity_names, read_aliases
from topoi.concepts.entities.phrases import find_phrases
from topoi.jobs.opinions.posts import read_posts
from topoi.jobs.opinions.spans import WRITTEN, read_spans
from topoi.tables.columns import written_by_opinions
from topoi.tables.dates import periods, read_dates
from topoi.tables.read import read_table

DATA = read_table(pl.DataFrame({"id": ["07", "8"], "text": ["  The old mayor cheats poor tenants", "😀 Bo helps us"]}))


def spans(**columns):
    return read_spans(read_table(pl.DataFrame(columns)), DATA, "text")[0]


def phrases(found):
    return [DATA.frame["text"][row].strip()[start:end] for row, start, end, *_ in found.rows()]


def test_the_slides_entities_are_found():
    text = "This Government's obsession with citizens. I look at what Biden does to us. A Socialist dictatorship?"
    found = {text[start:end] for _, start, end in find_phrases([text]).rows()}
    assert {"Government", "citizens", "Biden", "us", "Socialist dictatorship"} <= found


def test_spans_are_used_as_they_are():
    assert phrases(spans(id=["07", "8"], start=[7, 2], end=[15, 4])) == ["ld mayor", "Bo"]
    assert phrases(spans(row=[2], start=[3], end=[5], phrase=["bo"])) == ["Bo"]  # offsets in UTF-16


def test_two_annotators_must_agree():
    found = spans(
        id=["07"] * 5,
        annotator=list("abcab"),
        phrase=["old mayor", "The old may", "mayor", "tenants", "poor"],
        role=["Cheats", "cheats", "cheats", "target", "target"],
    )
    assert (phrases(found), found["role"].to_list()) == (["old mayor"], ["cheats"])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"id": ["7"], "phrase": ["mayor"]}, "is not in column"),
        ({"row": [2], "phrase": ["mayor"]}, "does not have"),
        ({"row": [1], "start": [90], "end": [95]}, "characters 90 to 95"),
        ({"row": [1], "phrase": ["mayor"], "role": ["villain"]}, "is not a role"),
        ({"phrase": ["mayor"]}, "which post"),
        ({"row": [1] * 5, "start": [3, 7, 11, 17, 24], "end": [5, 9, 15, 22, 27]}, "from 0"),
        ({name: ["1"] for name in WRITTEN}, "a model's output"),
    ],
)
def test_mistakes_in_spans(columns, message):
    with pytest.raises(TopoiError, match=message):
        spans(**columns)


def test_actor_and_target_become_roles_and_strange_roles_are_dropped():
    table = read_table(DATA.frame.with_columns(mf=pl.Series(["Fairness/Cheating", None])))
    given = spans(
        row=[1, 1, 1, 2],
        phrase=["mayor", "tenants", "poor", "Bo"],
        role=["actor", "target", "causes harm", "provides care"],
        polarity=["neg", "neg", None, None],
    )
    posts, notes = read_posts(table, "text", {"foundation": "mf"}, [], given)
    assert posts.spans["role"].to_list() == ["cheats", "target of fairness", None, "provides care"]
    assert posts.frame["foundation"].to_list() == [["Fairness/Cheating"], ["care"]]
    assert "1 role left out" in notes[0]


def test_aliases_join_and_part_variants(tmp_path):
    (tmp_path / "a.txt").write_text("POTUS\r\nObama\r\n\r\nrights\r\n\r\nright\r\n")
    aliases, said = (
        read_aliases(tmp_path / "a.txt"),
        pl.Series(["President Obama", "@POTUS", "Rights", "right", "women", "Woman", "women"]),
    )
    assert entity_names(said, entity_keys(said, aliases), aliases).to_list() == [
        "POTUS",
        "POTUS",
        "rights",
        "right",
        *["women"] * 3,
    ]
    assert "GOP" not in read_aliases(pl.DataFrame({"alias": ["GOP", "gop"], "entity": ["a", "b"]}))
    assert entity_keys(pl.Series(["the US", "U.S.", "us", "the AIDS", "AIDS"]), {}).to_list() == [
        "US",
        "US",
        "we",
        "aids",
        "aids",
    ]


@pytest.mark.parametrize(
    "cells",
    [
        ["2021-01-02", "2021-08-30 23:00:00+05:00"],
        ["02/01/2021", "30/08/2021"],
        ["1/2/21 3:04 PM", "8/30/21"],
        ["2 January 2021", "Mon Aug 30 20:19:24 +0000 2021"],
        ["1609588800", "1630324800000"],
    ],
)
def test_date_spellings(cells):
    assert periods(read_dates(pl.Series([*cells, None]), "")).to_list() == ["2021-01", "2021-08", None]


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["1/2/2021", "3/4/2021"], "day or the month"), (["May 5"], "with a year"), (["21-03-05"], "is the year")],
)
def test_unclear_dates(cells, message):
    with pytest.raises(TopoiError, match=message):
        read_dates(pl.Series(cells), "")


def test_months_stay_months():
    assert periods(read_dates(pl.Series(["2021-01", "2021-02"]), "")).to_list() == ["2021-01", "2021-02"]


def test_roles_give_the_right_side_of_a_foundation_and_dashes_are_no_label():
    table = read_table(pl.DataFrame({"text": ["a b"] * 4, "mf": ["care", "harm", "-", "?"]}))
    given = read_spans(
        read_table(pl.DataFrame({"row": [3, 4], "phrase": "a", "role": ["causes harm", "target of care"]})),
        table,
        "text",
    )[0]
    assert read_posts(table, "text", {"foundation": "mf"}, [], given)[0].frame["foundation"].to_list() == [
        ["care"],
        ["harm"],
        ["harm"],
        None,
    ]


@pytest.mark.parametrize(
    ("names", "ours"),
    [
        ("stance stance_pro is_example topoi_stance topoi_stance_pro topoi_is_example", True),
        ("stance topoi_stance stance_pro is_example", False),
        ("stance code score_a is_example", False),
        ("stance", False),
    ],
)
def test_an_earlier_runs_output_is_told_from_labels(names, ours):
    assert written_by_opinions(read_table(pl.DataFrame(dict.fromkeys(names.split(), "x"))), "stance") == ours
