"""Whatever is done to a program, it runs or gets a message that says where."""

import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import topoi

PSL = {
    "rules": ["1: F(A, B) & S(A) & (A != B) -> S(B) ^2", "S(+A) / @Max[|A|, 1] <= 0.9 . {A: F(A, 'b') | !F(A, A)}"],
    "options": {"runtime.log.level": "INFO"},
    "predicates": {
        "F/2": {"observations": {"infer": [["a", "b", 0.5]]}},
        "S/1": {
            "types": ["UniqueStringID"],
            "targets": [["a"], ["b"]],
            "truth": [["a", 1]],
            "evaluations": ["Discrete"],
        },
    },
}
PROGRAMS = {
    "a.topoi": """given F(x: n, y: n, z: number) fact F(a, b, 1) = 0.5 fact F(b, "a", -2)
        open S(x, s: one of {u, v}) over F(x, _, _)
        1: F(A, B, N) & !S(A, u) & N < 3 -> (S(B, v) | S(A, v)) ^2
        hard: F(A, _, _) -> sum(S(B, u) for B if F(A, B, _)) / max(count(B), 1) <= 1 - 0.5 * S(A, v)""",
    "b.topoi": """given P(p, b: text, n: number) fact P(a, "x y", 1) fact P(b, "y", 2)
        open S(p, s: one of {u, v}) net r = span "m" finetuned + numbers + entity
        r(B, B, N, A): P(A, B, N) -> S(A, X)
        learn(X) 0.5: P(A, B, _) & has(B, "x*") & !matches(B, "z") -> S(A, X)
        embed(A, B): P(A, B, _)
        expect: sum(S(A, u) for A) <= 1""",
    "a.json": json.dumps(PSL, indent=1),
    "a.mln": "t = {A, B}\nn = {1, ..., 2}\nF(t, n!)\nS(t)\n1.5 F(x, +i) ^ *S(x) => (S(y) <=> x = y) v !S(A)\nEXIST x S(x) ^ F(x, 1).\n",
}
NESTED = {
    "a.topoi": "open S(x: one of {{a}})\n1: {}",
    "a.json": '{{"predicates": {{"S/1": {{"targets": [["a"]]}}}}, "rules": ["1: {}"]}}',
    "a.mln": "t = {{A}}\nS(t)\n1 {}",
}


def run(path):
    if path.name == "b.topoi":
        return topoi.check(path) and "exact"
    return topoi.infer(path, query="S" * (path.suffix == ".mln") or (), time_limit=1).status


@pytest.mark.parametrize("name", PROGRAMS)
@settings(max_examples=250, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_mangled_program(name, write, data):
    tokens = re.findall(r"\w+|\s+|.", PROGRAMS[name])
    spare = st.sampled_from([*sorted(set(tokens)), "1e999", "0", "é", "\\", "\0", "null", "[]", "{}", "_", "-", '""'])
    for _ in range(data.draw(st.integers(1, 2))):
        at = data.draw(st.integers(0, len(tokens) - 1))
        tokens[at : at + data.draw(st.integers(0, 2))] = data.draw(st.lists(spare, max_size=2))
    try:
        outcome = run(write("".join(tokens), name))
    except topoi.TopoiError as error:
        outcome = str(error)
    assert re.search(rf"^(exact|converged)$|{name}:\d+:\d+|^--query|{name} is not text", outcome)


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_programs_run_before_they_are_mangled(name, write):
    assert run(write(PROGRAMS[name], name)) != "cut short"


@pytest.mark.parametrize("name", NESTED)
@pytest.mark.parametrize("depth", [300, 20_000])
@pytest.mark.parametrize(
    "shape", ["({})", "!{}", "S(x) & {}", "(S(x) -> {})", "S(x) <=> ({})", "[{}]", "-{}", "/*{}", "S({})"]
)
def test_a_deep_or_long_program(name, shape, depth, write):
    before, after = (shape.replace("&", "^").replace("->", "=>") if name == "a.mln" else shape).split("{}")
    with pytest.raises(topoi.TopoiError, match=rf"{name}:\d+:\d+: "):
        run(write(NESTED[name].format(before * depth + "S(x)" + after * depth), name))


def test_a_formula_that_explodes_as_clauses(write):
    with pytest.raises(topoi.TopoiError, match="over 1,024"):
        run(write(NESTED["a.mln"].format("S(x) <=> (" * 25 + "S(x)" + ")" * 25), "a.mln"))
