"""Labelling functions, virtual evidence and expectations."""

import numpy as np
import polars as pl
import pytest

import topoi
from topoi.logic.ground.grounding import ground
from topoi.logic.learn.expectations import Expecting
from topoi.logic.syntax.files import load_program

TEXTS = ["Side effects scare me", "A side-effect?", "Sideways", "Dr Fauci says yes", "fauci, no", "Got my 2nd dose"]
HEAD = 'given Post(post, body: text) from "posts"\nopen Stance(post, side: one of {pro, anti})\n'


def test_the_tutorials_table(write):
    """Its 0.5 counts 2, 2, 1 and 0 times, which takes two rules. Its 3.2 counts once more without the second."""
    path = write("""open Y(x: sentence) over Mention(x)  given Mention(x: sentence) fact Mention(x1) fact Mention(x2)
        open Both(first: one of {t, f}, second: one of {t, f})
        0.5: Y(x1)
        0.5: Y(x1) | Y(x2)
        3.2: !Y(x2)
        10:  Y(x1) | Y(x2)
        hard: Both(t, _) -> Y(x1)  hard: Both(f, _) -> !Y(x1)  hard: Both(_, t) -> Y(x2)  hard: Both(_, f) -> !Y(x2)""")
    assert topoi.infer(path, mode="marginal").tables["Both"]["value"].round(2).to_list() == [0.04, 0.94, 0.02, 0.00]


@pytest.mark.parametrize(
    ("body", "voted"),
    [
        ('has(X, "side effect*", "dose")', [0, 1, 5]),
        ('!has(X, "side", "fauci")', [2, 5]),
        ('matches(X, "\\d(st|nd) DOSE", "^side\\w")', [2, 5]),
        ("Expert(N) & has(X, N)", [3, 4]),
        ("short(X)", [2, 4]),
        ('!Spam(X) & has(X, "fauci")', [3, 4]),
        ("guess(X, pro)", [3]),
        ("guess(X, S) & S != pro", [4]),
    ],
)
def test_what_a_function_covers(write, body, voted):
    functions = {
        "short": lambda text: len(text) < 10,
        "guess": lambda text: {"yes": "pro", "no": ["anti"]}.get(text.split()[-1]),
    }
    path = write(
        HEAD
        + f'given Spam(body: text) fact Spam("Sideways") given Expert(name) fact Expert("Fauci") fact Expert("Whitty")\n2: {body} & Post(P, X) -> Stance(P, pro)\n1: Stance(P, anti)'
    )
    table = topoi.infer(
        path, facts={"posts": pl.DataFrame({"post": range(6), "body": TEXTS})}, functions=functions
    ).tables["Stance"]
    assert table.filter(side="pro", value=1)["post"].cast(int).to_list() == voted


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('matches(X, "(?<=a)b") -> Stance(P, pro)', "3:28: this is not a pattern"),
        ("has(X) -> Stance(P, pro)", "write has"),
        ('has(Y, "a") -> Stance(P, pro)', "another atom"),
        ('has(X, "?") -> Stance(P, pro)', "3:17: None of"),
        ("guess(X, S) -> Stance(P, S)", 'must be one of "pro", "anti", not "-1". None abstains'),
        ("guess(X) -> Stance(P, pro)", "not True, False"),
        ("gues(X) -> Stance(P, pro)", "functions"),
    ],
)
def test_mistakes(write, rule, message):
    with pytest.raises(topoi.TopoiError, match=message):
        topoi.check(
            write(f"{HEAD}1: Post(P, X) & {rule}"),
            facts={"posts": pl.DataFrame({"post": range(6), "body": TEXTS})},
            functions={"guess": lambda _: -1},
        )


def test_an_expectation_is_met_on_average_by_the_least_change(write):
    facts = " ".join(f"fact Hint(p{at}) = {at / 20}" for at in range(1, 20))
    path = write(
        f"given Hint(post) open Pro(post) {facts} 3: Hint(P) -> Pro(P)\nexpect: sum(Pro(P) for P) <= 0.3 * count(P)\nexpect: sum(Pro(P) for P) >= 2"
    )
    grounding = ground(load_program(path))
    values = Expecting(grounding, np.random.default_rng(0)).solve(grounding.weights).values
    assert values.mean() == pytest.approx(0.3, abs=0.003)
    assert np.ptp(np.log(values / (1 - values)) - 3 * np.arange(1, 20) / 20) < 1e-9
    assert topoi.infer(path, mode="marginal").tables["Pro"]["value"].mean() > 0.7


def planted(size=1500):
    """Three functions that each cover a third, of which one is no better than chance."""
    rng = np.random.default_rng(0)
    gold = rng.integers(2, size=size)
    posts = pl.DataFrame(
        {"post": range(size), "x": 3 * gold + rng.normal(size=size), "stance": np.array(["anti", "pro"])[gold]}
    )
    votes = [
        pl.DataFrame(
            {"post": range(size), "source": name, "side": np.array(["anti", "pro"])[gold ^ (rng.random(size) > right)]}
        ).filter(rng.random(size) < 0.33)
        for name, right in (("good", 0.9), ("fair", 0.75), ("blind", 0.5))
    ]
    return posts, pl.concat(votes)


PLANTED = """given Post(post, x: number) from "posts"  given Vote(post, source, side) from "votes"
    open Stance(post, side: one of {pro, anti}) labels "posts" (post, stance)
    net reader = numbers  reader(X): Post(P, X) -> Stance(P, S)
    learn(F): Vote(P, F, S) -> Stance(P, S)"""


def test_functions_teach_a_network_and_are_judged_without_a_label(write):
    posts, votes = planted()
    result = topoi.learn(write(PLANTED), method="weak", facts={"posts": posts, "votes": votes})
    blind, fair, good = result.functions
    assert [each.key for each in result.functions] == ["blind", "fair", "good"]
    assert blind.learned_accuracy + 0.05 < fair.learned_accuracy < good.learned_accuracy - 0.05
    assert (good.coverage, good.overlap, good.accuracy.value) == pytest.approx((0.33, 0.55, 0.9), abs=0.05)
    rivals = (
        votes.filter(source="good")
        .join(votes, on="post")
        .group_by("post")
        .agg((pl.col("side") != pl.col("side_right")).any())
    )
    assert good.conflicts == pytest.approx(rivals["side"].mean())
    methods = result.comparison["Stance"].methods
    assert methods["majority vote"].accuracy.value < 0.75 < 0.9 < methods["network"].accuracy.value

    flipped = topoi.learn(
        write(PLANTED), method="weak", facts={"posts": posts.with_columns(pl.col("stance").reverse()), "votes": votes}
    )
    assert flipped.rules == result.rules


def test_the_value_with_most_functions_does_not_take_every_decision(write):
    posts, votes = planted()
    louder = [votes.filter(side="pro").with_columns(pl.col("source") + each) for each in "123"]
    facts = {"posts": posts, "votes": pl.concat([votes, *louder])}
    result = topoi.learn(write(PLANTED), method="weak", facts=facts)
    assert 0.35 < result.shares["Stance"].model["pro"] < 0.7


def test_the_model_is_the_same_with_and_without_a_labels_clause(write):
    posts, votes = planted(300)
    linked = PLANTED + " 0.1: Post(P, _) & Post(Q, _) & Q = 0 & P != Q & Stance(Q, S) -> Stance(P, S)"
    facts = {"posts": posts.with_columns(pl.when(pl.col("post") < 30).then("stance")), "votes": votes}
    first, second = (
        topoi.learn(write(each), method="weak", facts=facts)
        for each in (linked, linked.replace('labels "posts" (post, stance)', ""))
    )
    assert (first.rules, first.epochs) == (second.rules, second.epochs)
    assert first.epochs["local"] > 0
