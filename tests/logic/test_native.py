from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import topoi
from topoi.logic.ground.grounding import ground
from topoi.logic.network import violations
from topoi.logic.syntax.files import load_program

DEBATE = Path(__file__).parents[2] / "examples/debate/debate.topoi"
HEAD = """given Post(post, author, year: number) from "posts.csv"
open Stance(post, side: one of {pro, anti})
"""
POSTS = "post,author,year,stance,tags\np1,Ann,2020,Pro,a; b\np2,bo,999,,b\np3,Ann,2021,anti,\n"


@pytest.fixture
def run(write):
    write(POSTS, "posts.csv")
    return lambda text, head=HEAD, **options: topoi.infer(write(head + text), **options)


def true(result):
    return {atom for atom, value in result.atoms.items() if value > 0.5}


@pytest.mark.parametrize("seed", range(40))
def test_grounding_has_the_cost_of_trying_every_substitution(seed, write):
    rng, names = np.random.default_rng(seed), ["a", "b", "c"]
    arities = {"G": 2, "H": 1, "P": 1, "Q": 2}
    every = [(name, *each) for name, arity in arities.items() for each in product(names, repeat=arity)]
    known = {atom: rng.choice([0, 0.3, 1, 1]) for atom in every if rng.random() < (0.7 if atom[0] in "GH" else 0.25)}
    known |= {("G", "a", "b"): 1, ("G", "b", "c"): 1, ("G", "c", "a"): 1, ("H", "a"): 1}
    world = known | {atom: rng.random() for atom in every if atom[0] in "PQ" and atom not in known}
    lines = [
        "given D(d) given G(x, y) given H(x) open P(d) open Q(first: d, second: d)",
        *(f"fact D({each})" for each in names),
    ]
    lines += [f"fact {atom[0]}({', '.join(atom[1:])}) = {value}" for atom, value in known.items()]
    expected = 0
    for _ in range(4):
        picks = rng.choice(list(arities), rng.integers(1, 5))
        literals = [
            (name, rng.choice(["X", "Y", "Z", "a"], arities[name]).tolist(), rng.random() < 0.5) for name in picks
        ]
        used = sorted({each for _, arguments, _ in literals for each in arguments} - {"a"})
        operator, power = rng.choice(["!=", "<", ">=", ""]) if used[1:] else "", rng.integers(1, 3)
        parts = [f"!D({each})" for each in used] + [
            f"{'!' * negated}{name}({', '.join(args)})" for name, args, negated in literals
        ]
        lines.append(f"2: {' | '.join(parts + [f'{used[0]} {operator} {used[-1]}' for _ in operator[:1]])} ^{power}")
        for values in product(names, repeat=len(used)):
            atoms = [
                ((name, *(dict(zip(used, values, strict=True)).get(each, each) for each in args)), negated)
                for name, args, negated in literals
            ]
            opens = [(atom, 1 - 2 * negated) for atom, negated in atoms if atom in world and atom not in known]
            depends = any(sum(sign for other, sign in opens if other == atom) for atom, _ in opens)
            if depends and not (operator and eval(f"values[0] {operator} values[-1]")):
                expected += 2 * max(0, 1 - sum(abs(negated - world.get(atom, 0)) for atom, negated in atoms)) ** power
    path = write("\n".join(lines))
    grounding = ground(load_program(path))
    values = [
        world[(each.name, *arguments)]
        for each, arguments in map(grounding.database.atom_of, range(grounding.network.size))
    ]
    assert grounding.weights @ violations(grounding.network, np.array(values)) == pytest.approx(expected)
    assert topoi.check(path).groundings >= len(grounding.weights)


def test_the_example_mends_a_classifier_and_writes_its_files(tmp_path):
    result = topoi.infer(DEBATE, out=tmp_path)
    assert (result.status, result.predicates["Stance"].score.accuracy) == ("exact", 1)
    assert (tmp_path / "Holds.csv").read_text().startswith("author,thread,side,value\nheron,charge,pro,1.0\n")
    assert result.to_dict()["atoms"]["Stance(p4,anti)"] == 1
    for mode in ("soft", "marginal"):
        atoms = topoi.infer(DEBATE, mode=mode).atoms
        assert atoms["Stance(p4,anti)"] + atoms["Stance(p4,pro)"] == pytest.approx(1)
        assert atoms["Stance(p4,anti)"] == pytest.approx(atoms["Holds(wren,charge,anti)"], abs=1e-4)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ('1: Post(P, "Ann", _) -> Stance(P, pro)', "13"),
        ("1: Post(P, _, Y) & Y > 1000 -> Stance(P, PRO_) ".replace("PRO_", '"PRO"'), "13"),
        ("1: Stance(P, pro) <- Post(P, A, Y) & (A = bo | Y = 2021.0)", "23"),
        ("1: Stance(P, pro) | Post(P, bo, _)", "13"),
        ("-1: !Stance(p2, pro)", "2"),
        (
            "1: Post(P, _, Y) & Y < 2021 -> Stance(P, pro)\nhard: sum(Stance(P, pro) for P) <= 1\n1: Stance(p1, pro)",
            "1",
        ),
        (
            "hard: Post(_, A, _) -> sum(Stance(P, pro) for P if Post(P, A, _)) / count(P) >= 0.5\n0.05: Stance(p3, pro)",
            "23",
        ),
        ("hard: 2 * Stance(p1, pro) + Stance(p2, pro) - Stance(p3, anti) = max(1, 2)\n1: Stance(p2, pro)", "12"),
        ("given Tag(post, tag) from 'posts.csv' (post, each tags)\n1: Tag(P, b) -> Stance(P, pro)", "12"),
        (
            "given Tag(post, tag) from 'posts.csv' (post, each tags)\n1: Stance(P, pro)\nhard: Stance(P, pro) <= sum(Tag(P, T) for T)",
            "12",
        ),
    ],
)
def test_what_rules_can_say(run, rules, expected):
    result = run(f"0.1: Stance(P, anti)\n{rules}")
    assert {atom for atom in true(result) if "pro" in atom} == {f"Stance(p{each},pro)" for each in expected}


def test_a_wildcard_counts_once_with_the_truest_atom(run):
    head = "given G(x, y) fact G(a, b) = 0.2 fact G(a, c) = 0.7 fact G(a, d) = 0.4 open P(x)\n"
    assert run("1: G(X, _) -> P(X)\nhard: !P(a)", head).objective == pytest.approx(0.7)


def test_targets_come_from_given_atoms_and_leave_out_the_observed(run, write):
    write("author\nbo\n", "some.csv")
    head = HEAD.replace("anti})", 'anti}) from "posts.csv" (post, stance)')
    result = run(
        'open A(author, year) open B(who) over Post(_, who, 999) open C(author) targets "some.csv"\nopen D(a: author, b: author)',
        head,
    )
    assert {name: table.height for name, table in result.tables.items()} == {
        "Stance": 2,
        "A": 3,
        "B": 1,
        "C": 1,
        "D": 4,
    }
    assert "No rule bears on 2 atoms of Stance" in " ".join(result.notes)


def test_no_target_is_lost_and_no_label_leaks(run, write):
    write("post,parent,value,side\np1,NA,0,pro\np2,p1,1,tie\np3,p1,1,pro\np3,p2,1,anti\n", "v.csv")
    head = "given Reply(post, parent) from 'v.csv'\n" + HEAD.replace("anti})", "anti}) labels 'v.csv'")
    with pytest.raises(topoi.TopoiError, match="the labels would leak"):
        run("", head)
    write("post,parent,side\np1,NA,pro\np2,p1,tie\np3,p1,pro\np3,p2,anti\n", "v.csv")
    result = run("1: Stance(P, pro)\n0.1: sum(Stance(Q, pro) for P, Q if Reply(P, Q)) <= 0.50", head)
    assert (result.tables["Stance"].height, result.predicates["Stance"].score.scored) == (6, 1)
    assert result.objective == pytest.approx(0.25)


def test_an_explanation_calls_a_tie_a_tie(write):
    path = write("open S(x: one of {a, b})\n1: S(a)")
    assert [topoi.explain(path, atom).without[0]["value"] for atom in ("S(a)", "S(b)")] == [None, None]


def test_facts_from_a_frame_and_from_a_codebook(run, write):
    write("concepts:\n  food: Baking bread.\n  sport: Football.", "book.yaml")
    head = 'given Topic(post, topic) from "missing.csv" (id, body coded by "book.yaml") open Tasty(post)\n'
    frame = pl.DataFrame({"id": [1.0, 2.0], "body": ["I baked a loaf", "We won the match"]})
    assert true(run("1: Topic(P, food) -> Tasty(P)", head, facts={"missing.csv": frame})) == {"Tasty(1)"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1: Post(P, _, _) -> Stanse(P, pro)", '3:21: Stanse is not declared. Did you mean "Stance"'),
        ("1: Stance(P, pro, X)", r"3:4: Stance takes 2 arguments \(post, side\) but has 3 here"),
        ("1: Stance(P, neutral)", '3:14: in Stance, "side" must be one of "pro", "anti"'),
        ("1: Stance(P, Pro)", "3:14: with a capital, Pro is a variable"),
        ("1: Post(P, A, _) -> Stance(A, pro)", '3:28: A is the "post" of Stance here, but the "author" of Post'),
        ("1: Post(P, ann, _) -> Stance(P, pro)", '3:12: the data spells this "Ann"'),
        ("1: Stance(P, pro) -> Post(P, A, _)", "3:30: nothing says which values A takes"),
        ("1: Post(P, _, _) Stance(P, pro)", '3:18: expected "&"'),
        ("Post(P, _, _) -> Stance(P, pro)", '3:1: unexpected "Post". Expected .*a weight'),
        ("1: Stance(P, pro", "3:17: unexpected end"),
        ("hard: Stance(P, pro) * Stance(P, anti) <= 1", "3:24: a constraint must be linear"),
        ("hard: Stance(P, pro) -> Stance(P, anti) <= 1", "3:7: Stance is open, but these conditions"),
        ("hard: sum(Stance(P, pro) for P if Post(P, A, _)) >= 1", "3:43: nothing says which values A takes"),
        ("given Age(post, years) from 'posts.csv'", '3:17: posts.csv has no column "years"'),
        ("given Age(post) from 'post.csv'", '3:22: there is no file "post.csv"'),
        ("hard: sum(Stance(P, pro) for P) / count(P) <= sum(Stance(P, anti) for P)", "3:41: two sums are over P"),
        ("open Late(post) labels 'posts.csv'", "3:24: which column says whether"),
        ("fact Post(p9, ann, 1)\n1: Post(P, A, _) -> Stance(P, pro)", '4:12: this can be "Ann", "ann"'),
        ("open Late(hour)", '3:11: no given predicate has an argument "hour"'),
        ("open Late(post) targets 'posts.csv'\nfact Late(p2)", r"3:6: Late\(p2\) is both observed and a target"),
        ("fact Stance(p1, pro) fact Stance(p1, pro) = 0", r"2:6: Stance\(p1,pro\) is listed with two different values"),
        ("fact Stance(p1, pro)\nhard: Stance(P, anti)", r"4:1: the observed atoms alone break .* Stance\(p1, anti\)"),
        ("given Late(post) from 'posts.csv' value year", "posts.csv, row 1: a truth value is from 0 to 1"),
    ],
)
def test_a_mistake_has_its_place_and_its_fix(run, text, message):
    with pytest.raises(topoi.TopoiError, match=message):
        run(text)


@pytest.mark.parametrize("mode", ["map", "soft", "marginal"])
def test_hard_rules_that_conflict_are_named(run, mode):
    rules = "hard: Stance(p1, pro)\nhard: Post(P, A, _) & Post(Q, A, _) & Stance(P, S) -> Stance(Q, S)\nhard: !Stance(p3, pro)"
    with pytest.raises(topoi.TopoiError) as caught:
        run(f"{rules}\nhard: Stance(p2, pro)", mode=mode)
    lines = str(caught.value).splitlines()[1:-1]
    assert {"  a.topoi:3:1: Stance(p1, pro)", "  a.topoi:5:1: !Stance(p3, pro)"} < set(lines)
    assert 3 <= len(lines) <= 5
    assert "p2" not in str(caught.value)


def test_check_counts_a_join_without_making_it_and_a_huge_one_is_refused(write):
    facts = {
        "In": pl.DataFrame({"who": range(200_000), "club": np.arange(200_000) % 2}),
        "Few": pl.DataFrame({"who": range(9)}),
    }
    head = "given In(who, club) given Few(who) open P(who)\n"
    assert topoi.check(write(head + "1: Few(A) & In(A, C) & In(B, C) -> P(B)"), facts=facts).groundings == 900_000
    for function in (topoi.check, topoi.infer):
        with pytest.raises(topoi.TopoiError, match="2:1: this rule may have 20,000,000,000 groundings"):
            function(write(head + "1: In(A, C) & In(B, C) & P(A) -> P(B)"), facts=facts)


def test_an_output_never_replaces_an_input(write, tmp_path):
    write("post\np1\n", "Late.csv")
    with pytest.raises(topoi.TopoiError, match="is an input"):
        topoi.infer(write("open Late(post) targets 'Late.csv'"), out=tmp_path)


def test_scores_are_scikit_learns(write):
    from sklearn import metrics

    rng = np.random.default_rng(0)
    frame = pl.DataFrame(
        {"x": range(90), "guess": rng.integers(1, 10, 90) / 10 + 0.01, "gold": rng.integers(2, size=90)}
    )
    program = """given G(x) from "f" value guess
    open P(x) labels "f" value gold   open C(x, c: one of {0, 1}) labels "f" (x, gold)
    1: P(X) = G(X) ^2   1: C(X, 1) = G(X) ^2"""
    single, choice = (
        each.score for each in topoi.infer(write(program), facts={"f": frame}, mode="soft").predicates.values()
    )
    gold, guess = frame["gold"], frame["guess"] > 0.5
    assert single.accuracy == choice.accuracy == pytest.approx(metrics.accuracy_score(gold, guess))
    assert (single.f1, choice.f1) == pytest.approx(
        [metrics.f1_score(gold, guess, average=each) for each in ("binary", "macro")]
    )
    assert single.auc == pytest.approx(metrics.roc_auc_score(gold, frame["guess"]))


def test_an_explanation_has_both_sides_and_a_weight_that_changes_the_answer(write):
    result = topoi.explain(DEBATE, "stance(p4, anti)")
    assert (result.atom, result.value, result.rival) == ("Stance(p4,anti)", 1, "Stance(p4,pro)")
    assert (result.supporting[0].strength, result.opposing[0].strength) == (None, 0.58)
    assert "I am thrilled" in str(result)
    flipped = topoi.explain(DEBATE, "Stance(p10,pro)")
    write((DEBATE.parent / "posts.csv").read_text(), "posts.csv")
    assert flipped.alternative.weights
    for change in flipped.alternative.weights:
        lines = DEBATE.read_text().splitlines()
        lines[change["line"] - 1] = f"{change['changes_at']}:{lines[change['line'] - 1].partition(':')[2]}"
        assert topoi.infer(write("\n".join(lines))).atoms["Stance(p10,pro)"] == 1 - flipped.value


@pytest.mark.parametrize("mode", ["soft", "marginal"])
def test_an_explanation_has_the_value_that_inference_gives(mode):
    result = topoi.explain(DEBATE, "Stance(p10,pro)", mode=mode)
    assert result.value == pytest.approx(topoi.infer(DEBATE, mode=mode).atoms["Stance(p10,pro)"], abs=1e-3)
    assert {each["line"]: each["value"] for each in result.without}[10] <= result.value


def test_any_of_allows_several_values_and_closes_the_labelled_rows(write):
    write("post,tags\np1,a; b\np2,b\np3,\n", "posts.csv")
    program = 'given Post(post) from "posts.csv"\nopen Tag(post, tag: any of {a, b}) labels "posts.csv" (post, each tags)\n1: Post(P) -> Tag(P, T)'
    result = topoi.infer(write(program))
    assert list(result.atoms.values()) == [1] * 6
    assert (result.predicates["Tag"].score.scored, result.predicates["Tag"].score.accuracy) == (4, 0.75)


def test_scored_by_gives_each_concept_its_score(write):
    write("post,body\np1,tax tax sun rain\n", "posts.csv")
    write("word,concept\ntax,money\nsun,weather\n", "words.csv")
    program = 'given Says(post, kind) from "posts.csv" (post, body scored by "words.csv")\nopen Is(post, kind) over Says(post, kind)\n1: Says(P, K) -> Is(P, K) ^2\n0.001: !Is(P, K) ^2'
    assert topoi.infer(write(program), mode="soft").atoms == pytest.approx(
        {"Is(p1,money)": 0.5, "Is(p1,weather)": 0.25}, abs=0.01
    )
