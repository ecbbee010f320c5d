import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import topoi
from benchmarks.psl import QUIET, scored

RULES = [
    "{w}: F(A, B) & S(A) -> S(B) {p}",
    "{w}: K(A, B) && ~S(A) >> ~K(B, A) {p}",
    "{w}: K(A, C) <- K(A, B) & K(B, C) & (A != C) {p}",
    "{w} : s(A) | n(B) << f(A, B) & A % B {p}",
    "{w}: K(A, B) & (A - B) -> F(A, B) || S(B) {p}",
    "{w}: N(A) -> K(A, A) {p}",
    "{w}: K('a', B) & K(C, B) -> S(\"b\") {p}",
    "{w}: K(A, B) -> (A == B) {p}",
    "{w}: S(A) = N(A) {p}",
    "{w}: K(A, B) >= 0.5 F(A, B) + 0.2 * S(B) {p}",
    "{w}: S(A) <= K(A, +B) / |B| {p}",
    "{w}: S(A) >= F(A, +B) / @Max[|B|, 1] {p} {{B: !N(B)}}",
    "{w}: K(+A, B) >= @Min[|A|, 2] {p} {{A: F(A, B)}}",
    "{w}: 2 * S(+A) = 0.9 * |A| {p}",
    "K(A, +B) = 1 .",
    "1 - K(A, A) <= S(A) .",
    "K(A, +B) <= 1.5 . {{B: A != B}}",
]
RUNNER = """
import json, sys, pslpython.runtime as psl
json.dump([psl.run(json.load(open(path)))["atoms"] for path in sys.argv[2:]], open(sys.argv[1], "w"))
"""


def random_configuration(seed):
    rng, names = np.random.default_rng(seed), list("abcd")
    pairs, seen = [[one, other] for one in names for other in names], rng.random(4) < [0.5, 0.5, 0, 0]
    rules = [
        rule.format(w=rng.choice(["0025", "3.0", "0.7"]), p=rng.choice(["^2", ""]))
        for rule in (RULES[seed % len(RULES)], *rng.choice(RULES, 3, replace=False))
    ]
    predicates = {
        "F/2": {"observations": [[*pair, rng.choice([1, 0.6, 0])] for pair in pairs if rng.random() < 0.6]},
        "N/1": {"observations": [[name, rng.choice([1, 0.4, 0])] for name in names[:3]]},
        "S/1": {
            "observations": [[n, 0.8] for n, s in zip(names, seen, strict=True) if s],
            "targets": [[n] for n, s in zip(names, seen, strict=True) if not s],
        },
        "K/2": {"targets": pairs},
    }
    exact = {
        "admmreasoner.maxiterations": 20000,
        "reasoner.runfulliterations": True,
        "parallel.numthreads": 1,
        "admmreasoner.computeperiod": 5000,
    }
    return {
        "rules": [*dict.fromkeys(rules), "1: !K(A, B) ^2", "1: S(A) = 0.3 ^2"],
        "predicates": predicates,
        "options": QUIET | exact,
    }


def psls_answers(paths):
    answers = paths[0].with_name("answers")
    subprocess.run([sys.executable, "-c", RUNNER, answers, *paths], check=True, capture_output=True)
    return [
        {(each["predicate"], *each["arguments"]): each["value"] for each in atoms}
        for atoms in json.loads(answers.read_text())
    ]


def named(answer):
    return {f"{atom[0]}({','.join(atom[1:])})": value for atom, value in answer.items()}


@pytest.mark.skipif(not shutil.which("java"), reason="PSL needs Java")
def test_random_programs_have_psls_objective(write):
    paths = [write(json.dumps(random_configuration(seed)), f"{seed}.json") for seed in range(34)]
    for path, together in zip(paths, psls_answers(paths), strict=True):
        result = topoi.infer(path)
        # The priors make the answer unique, so equal values show that the two grounded the same objective.
        ours = pytest.approx(result.atoms, abs=0.01)
        # After other programs in one JVM, PSL can give another answer than for the program alone, which is the one to match.
        theirs = together if named(together) == ours else psls_answers([path])[0]
        assert named(theirs) == ours, path
        assert scored(path, [theirs])[0][0] == pytest.approx(result.objective, rel=2e-3, abs=1e-6)


def test_files_splits_comments_and_evaluators(write, caplog):
    write("1\t0\t0.9\n 2\t1 \t0.6\r\n\n", "guess.txt")
    write("// priors\n1: Guess(A, C) ->\n  HasCat(A, C) ^2  # why\nHasCat(A, +C) = 1 .\n", "rules.psl")
    text = """{ # PSL's own comments
      "rules": "rules.psl", // "a string in a comment
      "options": {"runtime.db.type": "Postgres", "runtime.learn": true, "runtime.inference.method": "SGDInference"},
      "predicates": {
        "guess/2": {"types": ["UniqueIntID", "UniqueIntID"], "observations": {"learn": ["absent.txt"], "infer": ["guess.txt"]}},
        "HasCat/2": {"targets": [[1, 0], [1, 1], ["2", 0], [2, 1]], "truth": [[1, 0], [2, 0]], "evaluations": [
          {"evaluator": "CategoricalEvaluator", "options": {"categoricalevaluator.categoryindexes": 1}}, "AUCEvaluator"]}}}"""
    result = topoi.infer(write(text, "a.json"))
    assert (result.mode, result.atoms["HasCat(1,0)"] >= 0.899, result.predicates["HasCat"].score.accuracy) == (
        "soft",
        True,
        0.5,
    )
    assert "they are used as they are written" in caplog.text
    assert "runtime.db.type" in caplog.text


@pytest.mark.parametrize(
    ("rule", "more", "message"),
    [
        ('1: F("a", B) -> Z(B)', {}, "1:31: Z is not declared"),
        ("1: S(A)", {}, "nothing says which values A takes"),
        ("F(A, B) -> S(B)", {}, "either starts with a weight"),
        ("-1: !S(A)", {}, "negative weights are not supported"),
        ("1: F(A, B) -> S(A)", {}, r"needs S\(a\), which is neither observed nor a target"),
        ("1: S(A) / 2 + 1 >= 0", {}, "PSL would join this to the number before it"),
        ("S(+A) = 1 . {A: S(A)}", {}, "S is open"),
        ("1: !S(A)", {"options": {"inference.relax": True}}, '"inference.relax" is not supported'),
        ("1: !S(A)", {"predicates": {"S/1": {"function": "org.Mine"}}}, '"function" is not supported'),
        ("1: !S(A)", {"predicates": {"S/1": {"type": "DeepPredicate"}}}, '"DeepPredicate" are not supported'),
        (
            "1: !S(A)",
            {"predicates": {"S/1": {"targets": [["a"]], "observations": [["a"]]}}},
            "both observed and a target",
        ),
        ("1: !S(A)", {"predicates": {"S/2": {"targets": [["a b"]]}}}, "row 1: expected 2 arguments"),
    ],
)
def test_what_would_change_the_model_is_refused_by_name(write, rule, more, message):
    predicates = {"F/2": {"observations": [["a", "b"]]}, "S/1": {"targets": [["b"]]}}
    with pytest.raises(topoi.TopoiError, match=message):
        topoi.infer(write(json.dumps({"rules": [rule], "predicates": predicates} | more), "a.json"))
