"""ProbLog programs against ProbLog's own answers, and against enumeration."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from problog import get_evaluatable
from problog.errors import InconsistentEvidenceError
from problog.eval_nodes import NegativeCycle
from problog.program import PrologString

import topoi
from benchmarks.problog import grid, smokers
from topoi.logic.problog import compiling
from topoi.logic.problog.ordering import orders
from topoi.logic.problog.source import Source

ALARM = Path(__file__).parents[2] / "examples/problog/alarm.pl"


def theirs(text):
    return {
        str(atom).replace(" ", ""): value
        for atom, value in get_evaluatable("sdd").create_from(PrologString(text)).evaluate().items()
    }


def random_program(seed):
    """Three strata of four atoms. Within one they may form cycles, and those below may be negated."""
    rng = np.random.default_rng(seed)
    lines = [f"{rng.integers(1, 10) / 10}::f{at}." for at in range(4)] + ["0.2::f4; 0.3::f5; 0.4::f6."]
    lower = [f"f{at}" for at in range(7)]
    for level in range(3):
        own = [f"d({level},{at})" for at in range(4)]
        for head in [*own, *rng.choice(own, 4)]:
            body = [
                rng.choice(own) if rng.random() < 0.4 else "\\+" * (rng.random() < 0.3) + rng.choice(lower)
                for _ in range(rng.integers(1, 3))
            ]
            head = rng.choice([head, head, f"0.7::{head}", f"0.3::{head}; 0.5::{rng.choice(own)}"])
            lines.append(f"{head} :- {', '.join(body)}.")
        lower += own
    lines += [
        f"evidence({each}, {rng.choice(['true', 'false'])})."
        for each in rng.choice(lower, rng.integers(3), replace=False)
    ]
    return "\n".join([*rng.permutation(lines), "query(d(_,_)). query(f4). query(\\+f0)."])


@pytest.mark.parametrize("seed", range(60))
def test_a_random_program_has_problogs_answers(seed, write):
    text = random_program(seed)
    try:
        expected = theirs(text)
    except (InconsistentEvidenceError, NegativeCycle):  # its grounder sees some of those where there are none
        with pytest.raises(topoi.TopoiError, match=r"a.pl:\d+:\d+: (.* cannot be|Negative cycle)"):
            topoi.infer(write(text, "a.pl"))
    else:
        assert topoi.infer(write(text, "a.pl")).atoms == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        grid(4),
        smokers(5),
        ":- use_module(library(lists)). 0.5::in(X) :- member(X, [1,2,3]). all(L) :- findall(X, in(X), L). total(S) :- all(L), sum_list(L, S). query(total(_)). query(all(_)).",
        "P::pick(X) :- size(X, N), P is 1/N. size(a, 2). size('B c', 8). 1/3::x; 1/3::y; 1/3::z. query(pick(_)). query(z). query(size(a,2)). query(size(a,3)).",
        "0.3::a. 0.6::b. c :- a. \\+c :- b. query(c).",
        "0.0::a. 1.0::b. 0.5::c; 0.5::d. e :- \\+c, \\+d. query(a). query(b). query(e).",
    ],
)
def test_what_the_grounder_accepts(text, write):
    found = topoi.infer(write(text, "a.pl")).atoms
    assert {atom.replace(" ", ""): value for atom, value in found.items()} == pytest.approx(theirs(text), abs=1e-9)


def test_the_order_does_not_follow_the_lines(write):
    found = []
    for seed in range(2):
        formula = Source(write(grid(6, seed), "a.pl"), (), 60).ground()
        found.append([formula.choices[each].names[0] for each in orders(formula, [formula.queries[0][1]])[0]])
        assert compiling.compile_formula(formula, [formula.queries[0][1]], lambda truths, _: truths, 60).size < 3000
    assert found[0] == found[1]


def test_a_bayesian_network_is_compiled_from_its_causes_on(write):
    """From its effects back, the diagram would have to remember whole truth tables."""
    rng, lines = np.random.default_rng(0), ["0.4::v(0). query(v(39))."]
    for node in range(1, 40):
        parents = set(rng.integers(max(0, node - 6), node, 2))
        for signs in product(("", "\\+"), repeat=len(parents)):
            lines.append(f"0.{rng.integers(1, 10)}::v({node}) :- {', '.join(map('{}v({})'.format, signs, parents))}.")
    formula = Source(write("\n".join(rng.permutation(lines)), "a.pl"), (), 60).ground()
    assert compiling.compile_formula(formula, [formula.queries[0][1]], lambda truths, _: truths, 20).size < 20_000


def test_long_evidence_does_not_underflow(write):
    text = "0.5::bias. 0.1::seen(X) :- bias, between(1, 600, X). 0.1001::seen(X) :- \\+bias, between(1, 600, X). evidence(seen(X)) :- between(1, 600, X). query(bias)."
    result = topoi.infer(write(text, "a.pl"))
    assert result.atoms["bias"] == pytest.approx(1 / (1 + 1.001**600))
    assert result.objective > 1300


@pytest.mark.parametrize("seed", range(10))
def test_the_most_probable_explanation_by_enumeration(seed, write):
    rng = np.random.default_rng(seed)
    chances, three = rng.integers(1, 99, 4) / 100, rng.dirichlet([2, 2, 2, 2]).round(2)[:3] * 0.9
    facts = (
        " ".join(f"{chance}::f{at}." for at, chance in enumerate(chances))
        + " "
        + "; ".join(f"{each:.3f}::c{at}" for at, each in enumerate(three))
    )
    result = topoi.infer(
        write(f"{facts}. e :- f0, \\+f1, c0. e :- f2, c1. e :- c2, f1. evidence(e). query(f3).", "a.pl"), mode="map"
    )
    worlds = {
        (*f, *(c == at for at in range(3))): np.where(f, chances, 1 - chances).prod() * three[c]
        for *f, c in product(*[(0, 1)] * 4, range(3))
        if (f[0] and not f[1], f[2], f[1])[c]
    }
    assert np.exp(-result.objective) == pytest.approx(max(worlds.values()))
    assert tuple(result.world[each] for each in ("f0", "f1", "f2", "f3", "c0", "c1", "c2")) == max(
        worlds, key=worlds.get
    )
    assert result.atoms == {"f3": chances[3] > 0.5}


def test_proofs_come_by_their_true_probability(write):
    text = """0.9::e(a,b). 0.8::e(b,c). 0.5::e(a,c). 0.9::e(b,a). 0.95::quick. 0.9::x. 0.5::y. 0.3::u; 0.6::v.
        shut :- x. shut :- y. p(X,Y) :- e(X,Y). p(X,Y) :- e(X,Z), p(Z,Y). p(a,c) :- quick, \\+shut. p(a,c) :- u, v."""
    result = topoi.explain(write(text, "a.pl"), "p(a, c)")
    assert [(set(each.facts), each.probability) for each in result.proofs] == [
        ({"e(a,b)", "e(b,c)"}, 0.72),
        ({"e(a,c)"}, 0.5),
        ({"quick", "\\+shut"}, 0.0475),
    ]
    assert result.complete
    assert len(topoi.explain(write(text + " evidence(e(a,c), false).", "a.pl"), "p(a,c)").proofs) == 2


def test_past_the_limit_sampling_is_offered_and_covers_the_answer(write, monkeypatch):
    path = write(smokers(5), "a.pl")
    exact = topoi.infer(path).atoms
    monkeypatch.setattr(compiling, "_BUDGETS", ((20, 4),))
    with pytest.raises(topoi.TopoiError, match=r"outgrows.*--samples"):
        topoi.infer(path)
    runs = [topoi.infer(path, samples=20_000, seed=seed) for seed in range(100)]
    assert np.mean([low <= exact[atom] <= high for each in runs for atom, (low, high) in each.intervals.items()]) > 0.93
    assert runs[0].atoms == topoi.infer(path, samples=20_000).atoms != runs[1].atoms


def test_tables_are_facts_and_their_cells_stay_text(write, tmp_path):
    names = ["Ann Lee", "x). :- halt", "007"]
    edges = pl.DataFrame({"from": ["a", "a", "a"], "to": names, "Value": [0.5, 1, 0.25]})
    result = topoi.infer(
        write("'../near'(X) :- edge(a, X). query('../near'(_)).", "a.pl"), facts={"edge": edges}, out=tmp_path / "out"
    )
    assert dict(result.tables["___near"].rows()) == dict(zip(names, edges["Value"], strict=True))
    assert result.written[2] == tmp_path / "out/___near.csv"
    with pytest.raises(topoi.TopoiError, match=r"edge/3.*uses edge/2"):
        topoi.infer(tmp_path / "a.pl", facts={"edge": edges.rename({"Value": "probability"})})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a :- b c.\nquery(a).", r"a.pl:1:\d+: "),
        ("0.5::a.\nb :- a, missing.\nquery(b).", r"a.pl:2:9: No clauses found for 'missing/0'"),
        ("\n1.5::a. query(a).", "a.pl:2:1: .* from 0 to 1"),
        ("0.7::a; 0.7::b. query(a). query(b).", "a.pl:1:9: .* more than 1"),
        ("0.5::x. a :- x, \\+b. b :- \\+a. query(a).", "a.pl.*[Nn]egati"),
        (
            "0.5::a. b :- a.\nevidence(a, true).\nevidence(b, false). query(a).",
            'a.pl:3:1: b cannot be false beside the evidence on "a"',
        ),
        ("0.7::a; 0.2::b; 0.1::c. evidence(\\+a). evidence(\\+b). evidence(\\+c). query(a).", "c cannot be false"),
        ("t(_)::a. query(a).", "a.pl:1:7: this must be learned"),
        ("nn(m, [X], Y) :: a(X, Y). query(a(1, 2)).", "not supported"),
        ("n(X) :- Y is X + 1, n(Y). query(n(0)).", "did not end"),
        ("a :- " + "(" * 30_000 + "b" + ")" * 30_000 + ". query(a).", "a.pl"),
    ],
    ids=range(11),
)
def test_mistakes(text, message, write):
    with pytest.raises(topoi.TopoiError, match=message):
        topoi.infer(write(text, "a.pl"), time_limit=1)


def test_a_small_program_loads_no_heavy_library_and_prints_only_json(write):
    path = write(ALARM.read_text() + "alarm :- writenl(noise), fail.", "a.pl")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "topoi", "infer", path, "--json"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout)["atoms"] == pytest.approx({"burglary": 0.1 / 0.28, "calls(john)": 0.4})
    assert not {"polars", "numba", "torch", "scipy"} & {line.split()[-1] for line in done.stderr.splitlines() if line}
