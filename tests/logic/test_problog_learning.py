"""Learning t(_) and nn(...): planted truths, and the circuits' gradients."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
import torch
from scipy.special import logsumexp

import topoi
from benchmarks.problog import planted_examples
from topoi.logic.problog import queries
from topoi.logic.problog.networks import CircuitLoss
from topoi.logic.problog.queries import Queries
from topoi.logic.problog.query_table import QueryTable
from topoi.logic.problog.source import Source
from topoi.tables.read import read_table

EXAMPLES = Path(__file__).parents[2] / "examples/problog"
SUM = "addition(input(Left), input(Right), Sum)"


def chances(result):
    return {each.head: each.probability for each in result.chances}


def test_planted_probabilities_come_back_from_partial_interpretations(write, tmp_path):
    program, table, truth = planted_examples(4000)
    result = topoi.learn(write(program, "a.pl"), examples=table, out=tmp_path / "model")
    assert [each.probability for each in result.chances] == pytest.approx(truth, abs=0.06)
    assert not result.notes
    answers = [
        topoi.infer(tmp_path / "a.pl", model=tmp_path / "model", query="calls(_)"),
        topoi.infer(tmp_path / "model/learned.pl", query="calls(_)"),
    ]
    assert answers[0].atoms == pytest.approx(answers[1].atoms, abs=1e-7)


def test_keys_disjunctions_and_problogs_own_evidence_file(write):
    path = write("t(_, X)::up(X) :- coin(X). coin(a). coin(b). t(_)::c(r); t(0.1)::c(g); 0.2::c(b).", "a.pl")
    blocks = [
        "evidence(up(a), true). evidence(\\+up(b)).\nevidence(c(r)). % one",
        "evidence(up(a),false).\nevidence(c(g),true).",
        "evidence(up(a),true).\nevidence(c(r),true).",
    ]
    result = topoi.learn(path, examples=write("\n-----\n".join(blocks), "e.ev"))
    assert chances(result) == pytest.approx(
        {"up(a)": 2 / 3, "up(b)": 0, "c(r)": 0.8 * 2 / 3, "c(g)": 0.8 / 3}, abs=1e-6
    )
    assert topoi.infer(write(result.program, "b.pl"), query=["up(a)", "c(b)"]).atoms == pytest.approx(
        {"up(a)": 2 / 3, "c(b)": 0.2}
    )


def test_what_the_examples_cannot_decide_is_flagged(write):
    result = topoi.learn(
        write("t(_)::a. t(_)::b. c :- a, b.", "a.pl"), examples={"C": ["yes", "no", "no", "NA"], "id": [1, 2, 3, 4]}
    )
    assert np.prod(list(chances(result).values())) == pytest.approx(1 / 3, abs=1e-4)
    assert all(each.others for each in result.chances)
    assert "do not decide" in result.notes[-1]


@pytest.mark.parametrize("quick", [0, 20_000])
def test_labelled_queries_with_constants_and_values(write, quick, monkeypatch):
    monkeypatch.setattr(queries, "_QUICK", quick - 1)
    path = write(
        "t(_, T)::rains(T) :- member(T, [x, y]). :- use_module(library(lists)). sky(T, wet) :- rains(T). sky(T, S) :- S == dry, \\+rains(T).",
        "a.pl",
    )
    towns = {"town": ["x"] * 4 + ["y"] * 2}
    by_label = topoi.learn(
        path, query="sky(Town, Sky)", examples=towns | {"sky": ["Wet", "dry", "dry", "dry", "wet", "dry"]}
    )
    by_value = topoi.learn(path, query="rains(Town)", examples=towns | {"value": [1, 0, 0, 0, 0.5, 0.5]})
    assert chances(by_label) == pytest.approx(chances(by_value)) == {"rains(x)": 0.25, "rains(y)": 0.5}


@pytest.mark.parametrize("in_torch", [False, True])
def test_a_circuits_loss_and_gradient(in_torch):
    table = read_table(pl.DataFrame({"Left": ["a", "b", "c"], "Right": ["d", "e", "f"], "Sum": [0, 9, 17]}))
    source = Source(EXAMPLES / "addition.pl", (), 60)
    (shape,) = Queries(source, QueryTable(source.term(SUM, ""), table, None), 60).examples().shapes
    circuit, logits = (
        shape.circuit.on("cpu") if in_torch else shape.circuit,
        400 * torch.randn(2, 10, 3, dtype=torch.float64, generator=torch.manual_seed(0)),
    )

    def loss(logits):
        return CircuitLoss.apply(logits.log_softmax(dim=1).view(20, 3), circuit, shape.targets, shape.shares)

    first, second = logits.log_softmax(dim=1).numpy()
    expected = -sum(
        logsumexp([first[a, at] + second[total - a, at] for a in range(10) if 0 <= total - a < 10])
        for at, total in enumerate([0, 9, 17])
    )
    assert loss(logits).item() == pytest.approx(expected)
    assert expected > 1500
    assert torch.autograd.gradcheck(loss, [(logits / 400).requires_grad_()])


class Reader(torch.nn.Sequential):
    calls = 0

    def forward(self, pictures):
        self.calls += self.training
        return super().forward(pictures)


@pytest.mark.parametrize("last", [torch.nn.Identity(), torch.nn.Softmax(dim=1)])
def test_digits_and_the_share_of_noise_are_learned_from_sums(write, last, tmp_path):
    rng = np.random.default_rng(0)
    digits = rng.integers(10, size=(2, 1500))
    pictures = torch.tensor(3 * np.eye(10)[digits] + 0.3 * rng.normal(size=(2, 1500, 10)), dtype=torch.float32)
    sums = np.where(rng.random(1500) < 0.2, 99, digits.sum(axis=0))
    path = write(
        (EXAMPLES / "addition.pl").read_text()
        + "t(_)::lost. seen(_, _, 99) :- lost. seen(L, R, S) :- \\+lost, addition(L, R, S).",
        "a.pl",
    )
    torch.manual_seed(0)
    options = {
        "examples": {"Left": pictures[0], "Right": pictures[1], "Sum": sums},
        "networks": {"reader": Reader(torch.nn.Linear(10, 10), last)},
    }
    result = topoi.learn(
        path,
        query=SUM.replace("addition", "seen"),
        folds=0,
        epochs=8,
        batch_size=27,
        learning_rate=0.03,
        out=tmp_path / "model",
        **options,
    )
    assert (result.shapes, result.networks["reader"].calls) == (1, 8 * 50)
    assert chances(result)["lost"] == pytest.approx(0.2, abs=0.04)
    rows = topoi.infer(path, model=tmp_path / "model", query=SUM, **options).tables["rows"]
    assert (rows["prediction"].cast(int) == digits.sum(axis=0)).mean() > 0.97


def test_each_posts_stance_is_learned_from_its_threads_outcome():
    options = {"query": "outcome(input(Post), Outcome)", "examples": EXAMPLES / "threads.csv", "group": "thread"}
    result = topoi.learn(EXAMPLES / "threads.pl", networks={"text": "words"}, **options)
    assert (result.examples, result.shapes, result.held_out.examples) == (120, 4, 24)
    posts = topoi.infer(EXAMPLES / "threads.pl", model=result, **options).tables["text"]
    posts = posts.join(pl.read_csv(EXAMPLES.parent / "forum/posts.csv"), left_on="input_1", right_on="body")
    assert (posts["prediction"] == posts["stance"]).mean() > 0.85
    assert (
        topoi.explain(EXAMPLES / "threads.pl", "outcome(['Scrap the whole scheme.'], anti)", model=result).value > 0.5
    )


@pytest.mark.parametrize(
    ("program", "options", "message"),
    [
        ("t(_)::a. b :- a.", {"examples": {"a": [1, 1], "b": [1, 0]}}, "cannot give example 2"),
        ("t(_)::a. evidence(a).", {"examples": {"a": [1]}}, "a.pl:1:10: to learn"),
        ("0.5::a.", {"examples": {"a": [1]}}, "nothing to learn"),
        ("t(_)::a.", {"examples": {"b": [1]}}, "none of its columns"),
        ("t(_)::a.", {}, "--examples"),
        ("nn(m, [X]) :: a(X).", {"examples": {"X": list("abcdefghijk")}, "query": "a(input(X))"}, "say what m is"),
        (
            "nn(m, [X]) :: a(X).",
            {"examples": {"X": list("abcdefghijk")}, "query": "a(input(X))", "networks": ["m=pair"]},
            "does not fit",
        ),
        ("nn(m, [X]) :: a(X).", {"examples": {"Y": ["a"]}, "query": "a(input(X))"}, 'no column "X"'),
    ],
)
def test_mistakes(write, program, options, message):
    with pytest.raises(topoi.TopoiError, match=message):
        topoi.learn(write(program, "a.pl"), **options)


def test_a_model_folder_is_never_run(write, tmp_path):
    topoi.learn(write("t(_)::a. query(a).", "a.pl"), examples={"a": [1, 0]}, out=tmp_path / "model")
    with pytest.raises(topoi.TopoiError, match="--model"):
        topoi.infer(tmp_path / "model")


@pytest.mark.parametrize(
    "header", ["forall(true,use_module('side.py'))", "maplist(use_module,['side.py'])", "run(use_module('side.py'))"]
)
def test_a_header_calls_nothing(write, tmp_path, header):
    write(f"open({str(tmp_path / 'ran')!r}, 'w').close()", "side.py")
    path = write(":- use_module(library(apply)). t(_)::a. run(G) :- call(G).", "a.pl")
    assert "left out" in topoi.learn(path, examples={"a": [1, 0], header: [1, 1]}).notes[0]
    assert not (tmp_path / "ran").exists()


def test_an_answer_that_cannot_be_is_not_right(write):
    result = topoi.infer(
        write("0.3::r(a, yes).", "a.pl"), query="r(X, Y)", examples={"X": ["a", "c", "d"], "Y": ["yes", "yes", "no"]}
    )
    assert (result.tables["rows"]["prediction"].to_list(), result.accuracy.value) == (["yes", "", ""], 1 / 3)


def test_equal_inputs_are_one_term(write):
    path = write("nn(m, [X], Y, [a, b]) :: s(X, Y). agree(A, B) :- s(A, Y), s(B, Y).", "a.pl")

    class Even(torch.nn.Module):
        def forward(self, texts):
            return torch.zeros(len(texts), 2)

    result = topoi.infer(
        path, query="agree(input(A), input(B))", examples={"A": ["x", "x"], "B": ["x", "y"]}, networks={"m": Even()}
    )
    assert result.tables["rows"]["probability"].to_list() == [1, 0.5]


@pytest.mark.parametrize(
    ("program", "options", "expected"),
    [
        ("t(_)::a; 0.2::c.", {"examples": {"a": [1, 0, 0, 0], "c": [0, 1, 0, 0]}}, {"a": 0.8 / 3}),
        ("t(0.5, f(X))::c(X).", {"examples": {"c(1)": [1, 0], "c(2)": [1, 1]}}, {"c(1)": 0.5, "c(2)": 1}),
        (
            "t(_, X)::up(X).",
            {"examples": {"X": ["a", "A", "a"], "up": ["yes", "no", "yes"]}, "query": "up(X)"},
            {"up(a)": 2 / 3},
        ),
    ],
)
def test_small_cases(write, program, options, expected):
    assert chances(topoi.learn(write(program, "a.pl"), **options)) == pytest.approx(expected, abs=1e-5)
