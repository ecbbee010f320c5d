"""What users stored must open in every later release. Never change these files: add new ones for a new format."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import topoi
from topoi.concepts.codebooks.codebook import Codebook, Entry
from topoi.workbench.opening import open_project

STORED = Path(__file__).parent / "stored"
EXPECTED = json.loads((STORED / "expected.json").read_text())


def test_a_codebook_of_format_1():
    entries = (
        Entry("cost", "Money.", ("It is too dear",), ("It cost him his pride",), {"price*": 0.5}),
        Entry("no", words={"not at all": None}),
    )
    expected = Codebook("Mine", entries, several=True, description="All fields.", uncoded=("Hello",))
    assert topoi.codebook(STORED / "codebook-1.yaml").codebook == expected


def test_a_classifier_of_format_1():
    rows = topoi.predict(STORED / "classifier-1", pl.DataFrame({"text": EXPECTED["texts"]})).rows
    assert rows["probability_True"].to_list() == pytest.approx(EXPECTED["probabilities"], abs=1e-3)


def test_a_multiple_choice_model_of_format_1(questions):
    rows = topoi.qa.evaluate(questions[80:], model=STORED / "qa-1").rows
    assert rows["answer_qa-1"].equals(rows["correct"])


def test_a_rule_model_of_format_1():
    facts = {"posts.csv": pl.DataFrame(EXPECTED["rules"]["posts"])}
    table = topoi.infer(STORED / "rules-1", facts=facts, mode="marginal").tables["Stance"]
    assert table.filter(side="pro")["value"].to_list() == pytest.approx(EXPECTED["rules"]["pro"], abs=1e-4)


def test_a_problog_model_of_format_1(tmp_path):
    (tmp_path / "a.pl").write_text(
        "t(_, X)::up(X). nn(words, [X], Y, [a, b]) :: kind(X, Y). q :- up(c), kind(apple, a)."
    )
    assert topoi.infer(tmp_path / "a.pl", model=STORED / "problog-1", query="q").atoms["q"] == pytest.approx(
        0.6661, abs=1e-4
    )


def test_an_opinion_model_of_format_1():
    result = topoi.opinions(pl.DataFrame({"text": ["Fauci hurts nurses"], "party": "red"}), model=STORED / "opinions-1")
    assert result.rows["stance_anti"][0] == pytest.approx(0.9246, abs=1e-3)
    assert result.entities["role"].to_list() == ["causes harm", "target of care"]


def test_a_workbench_project_of_format_1_with_every_kind_of_edit(tmp_path):
    now = open_project(shutil.copy(STORED / "workbench-1.sqlite", tmp_path), None, {}, "auto").now
    assert now.names.gather([0, 3, 9, 23]).to_list() == ["Baking", "Sport", "Sport", "Faith"]
    assert (len(now.state.gold), now.state.corrections, now.state.least_fit) == (1, {0: "b"}, 0.25)
    assert list(now.state.rules.values()) == ['Theme(P, "Sport") -> Label(P, a)']
