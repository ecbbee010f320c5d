"""Planted truths that learning from labels must recover, and what it must never see."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import torch

import topoi
from topoi.models.potentials import descent

FORUM = Path(__file__).parents[2] / "examples/forum"
POSTS, NEW = pl.read_csv(FORUM / "posts.csv"), pl.read_csv(FORUM / "new_posts.csv")
STANCE = (FORUM / "stance.topoi").read_text().replace("= text", "= words")
ONE = 'given Post(post, body: text) from "posts.csv"\nopen Stance(post, side: one of {pro, anti}) labels "posts.csv" (post, stance)\n'
RULE = "\nreader(Body): Post(P, Body) -> Stance(P, S)"


def learn(path, posts=POSTS, **options):
    return topoi.learn(path, facts={"posts.csv": posts}, **{"folds": 0} | options)


def accuracy(model, posts, **options):
    return topoi.infer(model, facts={"posts.csv": posts}, **options).predicates["Stance"].score.accuracy


def coin(chances, seed=0):
    return np.where(np.random.default_rng(seed).random(len(chances)) < chances, "pro", "anti")


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    (path := tmp_path_factory.mktemp("learned") / "stance.topoi").write_text(STANCE)
    return learn(path, folds=5, out=path.parent / "model")


def test_rules_beat_the_text_alone_and_each_is_accounted_for(learned):
    compared = learned.comparison["Stance"]
    assert (learned.groups, compared.scored, list(compared.methods)) == (25, 257, ["local", "joint", "global"])
    assert compared.methods["joint"].change.low > 0.05
    assert compared.without[0].accuracy.value < 0.7 < compared.without[1].accuracy.value
    assert all(each.weight > 0.3 for each in learned.rules[1:3])
    assert json.loads(learned.written[1].read_text())["comparison"]["Stance"]["methods"]["joint"]["accuracy"]


def test_a_saved_model_answers_for_new_tables_as_the_unsaved_one(learned, write):
    folder, facts = learned.written[0].parent, {"posts.csv": NEW}
    answers = [topoi.infer(each, facts=facts, mode="marginal").atoms for each in (learned, folder)]
    assert answers[0] == answers[1] == topoi.infer(write(STANCE), model=folder, facts=facts, mode="marginal").atoms
    explained = topoi.explain(folder, "Stance(p258,anti)", facts=facts)
    assert explained.value == 1
    assert any(each.rule.line == 11 and "anti" in each.rule.text for each in explained.supporting)
    assert [each.rule.line for each in (*explained.supporting, *explained.opposing)].count(11) == 1
    assert "flatter" in topoi.infer(folder, facts={"posts.csv": POSTS}).notes[-1]


@pytest.mark.parametrize(
    ("rules", "copies"),
    [
        (f"net reader = words{RULE}", 2),
        (f"net reader = words{RULE}", 10),
        ("net r = words + entity r(B, P): Post(P, B) -> Stance(P, S)", 3),
        (
            "open Holds(post, side: one of {pro, anti}) net r = words r(B): Post(P, B) -> Holds(P, S) hard: Holds(P, S) -> Stance(P, S)",
            3,
        ),
    ],
)
def test_shuffled_labels_score_at_chance_though_every_text_has_copies(write, rules, copies):
    posts = POSTS.with_columns(
        stance=coin(np.full(POSTS.height, 0.5)), body=pl.col("post").hash().cast(pl.String).repeat_by(2).list.join(" ")
    )
    every = pl.concat(
        posts[:150].with_columns(pl.col("post") + f"-{at}", pl.col("body") + f"  https://t.co/{at}")
        for at in range(copies)
    )
    compared = learn(write(ONE + rules), every, folds=2, epochs=5).comparison["Stance"]
    assert compared.groups == 60
    assert all(each.accuracy.value < 0.7 for each in compared.methods.values())


@pytest.mark.parametrize("share", [0.2, 0.8])
def test_a_network_is_not_credited_with_the_base_rate(write, share):
    posts = POSTS.with_columns(stance=coin(np.full(POSTS.height, share)))
    compared = learn(
        write(f"{ONE}net reader = words{RULE} learn 0: Post(P, _) & P = p1 -> Stance(P, pro)"), posts, folds=5, epochs=3
    ).comparison["Stance"]
    assert abs(compared.without[0].change.value) < 0.03
    assert min(each.accuracy.value for each in compared.methods.values()) > compared.majority_baseline - 0.03


def test_remembered_authors_are_named_as_such_in_any_letter_case(write):
    path = write(ONE.replace("body: text", "author") + "learn(A): Post(P, A) -> Stance(P, pro)")
    assert "only for known ones" in (model := learn(path, folds=5)).notes[-1]
    assert learn(path, folds=5, group="author").comparison["Stance"].methods["learned"].accuracy.value < 0.7
    new = pl.DataFrame({"post": ["a"], "author": ["Heron"]})
    assert topoi.infer(model, facts={"posts.csv": new}, mode="marginal").atoms["Stance(a,pro)"] > 0.7


def test_old_labels_never_score_new_tables(write, tmp_path):
    POSTS.write_csv(tmp_path / "labels.csv")
    path = write(ONE.replace('labels "posts.csv"', 'labels "labels.csv"') + f"net reader = words{RULE}")
    renumbered = NEW.with_columns(post=POSTS["post"].head(NEW.height))
    assert topoi.infer(path, model=learn(path), facts={"posts.csv": renumbered}).predicates["Stance"].score is None


def test_weights_by_key_are_the_planted_log_odds(write):
    towns = np.repeat(["x", "y", "z"], 1000)
    posts = pl.DataFrame({"post": range(3000), "body": towns, "stance": coin(np.repeat([0.2, 0.5, 0.9], 1000))})
    model = learn(write(ONE + "learn(T): Post(P, T) -> Stance(P, pro)"), posts)
    assert model.rules[0].by == pytest.approx({"x": -1.39, "y": 0, "z": 2.2}, abs=0.2)
    new = pl.DataFrame({"post": ["a", "b"], "body": ["z", "unseen"]})
    atoms = topoi.infer(model, facts={"posts.csv": new}, mode="marginal").atoms
    assert atoms["Stance(a,pro)"] == pytest.approx(0.9, abs=0.02)
    assert atoms["Stance(b,pro)"] == pytest.approx(1 / (1 + np.exp(-model.rules[0].weight)), abs=1e-5)


def test_markov_logic_weights_are_the_planted_ones(write):
    rng = np.random.default_rng(0)
    smokes = rng.random(3000) < 0.5
    cancer = rng.random(3000) < np.where(smokes, 0.5, 0.12)
    facts = [
        f"{name}(P{at})"
        for name, true in (("Smokes", smokes), ("Cancer", cancer), ("Alive", smokes | True))
        for at in np.flatnonzero(true)
    ]
    path = write("Smokes(person)\nCancer(person)\nAlive(person)\nSmokes(x) => Cancer(x)\nCancer(x)\n", "a.mln")
    model = topoi.learn(path, evidence=write("\n".join(facts), "a.db"), query="Cancer", folds=0)
    assert [each.weight for each in model.rules] == pytest.approx([2, -2], abs=0.2)
    atoms = topoi.infer(model, evidence=write("Smokes(A)\nAlive(B)", "b.db"), query="Cancer").atoms
    assert atoms == pytest.approx({"Cancer(A)": 0.5, "Cancer(B)": 0.12}, abs=0.03)


def test_a_psl_configuration_learns_on_one_split_and_answers_for_the_other(write):
    rng = np.random.default_rng(0)
    truth, noise = rng.integers(2, size=200), rng.random(200)

    def rows(values, *splits):
        return {
            split: [[at, float(values[at])] if values is not None else [at] for at in range(200)[place::2]]
            for place, split in enumerate(splits)
        }

    predicates = {
        "Good/1": {"observations": rows(0.1 + 0.8 * truth, "learn", "infer")},
        "Bad/1": {"observations": rows(noise, "learn", "infer")},
        "Y/1": {"targets": rows(None, "learn", "infer"), "truth": rows(truth, "learn", "infer")},
    }
    path = write(
        json.dumps({"rules": ["1: Y(A) = Good(A) ^2", "5: Y(A) = Bad(A) ^2"], "predicates": predicates}), "a.json"
    )
    model = topoi.learn(path)
    assert model.rules[0].weight > 10 * model.rules[1].weight > 0
    assert model.comparison["Y"].methods["learned"].change.low > 0.1
    answer = topoi.infer(path, model=model)
    assert (answer.mode, answer.predicates["Y"].score.accuracy, "Y(1)" in answer.atoms) == ("soft", 1, True)


@pytest.mark.parametrize("method", ["likelihood", "global"])
def test_a_latent_predicate_is_learned_through_the_rules(write, method):
    """Only whether a pair's two posts are both for is labelled."""
    rng = np.random.default_rng(0)
    sides = rng.random(600) < 0.65
    posts = pl.DataFrame(
        {"post": range(600), "pair": np.arange(600) // 2, "x": sides * 3 + rng.normal(size=600) / 2, "pro": sides}
    )
    posts = posts.with_columns(both=pl.col("pro").all().over("pair"))
    path = write("""given Post(post, pair, x: number) from "posts.csv"
        open Pro(post) open Both(pair) labels "posts.csv" value both
        net reader = numbers  reader(X): Post(P, _, X) -> Pro(P)
        4: Post(P, T, _) & Both(T) -> Pro(P)
        4: Post(P, T, _) & Post(Q, T, _) & P < Q & Pro(P) & Pro(Q) -> Both(T)""")
    model = learn(path, posts, method=method)
    assert model.epochs[method] > 0
    assert (topoi.infer(model, facts={"posts.csv": posts}).tables["Pro"]["value"] == sides).mean() > 0.95


@pytest.mark.parametrize("where", ["Body, Who", "Body, Start, End"])
def test_a_span_is_read_in_its_place(write, where):
    names = ["nurses", "ministers", "drivers", "banks", "farmers", "doctors", "landlords", "unions", "judges", "pilots"]
    rows = []
    for one, other in ((one, other) for one in names for other in names if one != other):
        body = f"The {one} have badly hurt the {other} again"
        rows += [
            (f"{body}{who}", body, who, body.index(who), body.index(who) + len(who), side)
            for who, side in ((one, "anti"), (other, "pro"))
        ]
    posts = pl.DataFrame(rows, ["post", "body", "who", "start", "end", "stance"], orient="row")
    program = ONE.replace("body: text", "body: text, who, start: number, end: number")
    model = learn(
        write(f"{program}net reader = span\nreader({where}): Post(P, Body, Who, Start, End) -> Stance(P, S)"),
        posts[:150],
    )
    assert accuracy(model, posts[150:]) == 1


def test_a_pair_learns_what_neither_text_says_alone(write, topics):
    first, second = topics, topics.sample(fraction=1, shuffle=True, seed=1)
    second = pl.concat([second[:144], first[144:].with_columns(pl.col("text").shuffle(seed=0).over("topic"))])
    posts = pl.DataFrame(
        {
            "post": range(288),
            "body": first["text"],
            "other": second["text"],
            "stance": np.where(first["topic"] == second["topic"], "pro", "anti"),
        }
    )
    program = (
        ONE.replace("body: text", "body: text, other: text")
        + "net reader = pair\nreader(A, B): Post(P, A, B) -> Stance(P, S)"
    )
    assert accuracy(learn(write(program), posts[::2]), posts[1::2]) > 0.9


def test_fine_tuning_is_saved_whole(write, topics, tiny_encoder, tmp_path):
    posts = topics.select(
        post=pl.int_range(pl.len()),
        body="text",
        stance=pl.when(topic="food").then(pl.lit("pro")).otherwise(pl.lit("anti")),
    )
    path = write(f'{ONE}net reader = text "{tiny_encoder}" finetuned{RULE}')
    model = learn(path, posts[:200], learning_rate=0.003, method="global", out=tmp_path / "model")
    assert accuracy(tmp_path / "model", posts[200:]) == 1
    assert not any(each.suffix in (".bin", ".pt", ".pkl") for each in model.written[0].parent.rglob("*"))


class Counting(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer, self.batches = torch.nn.Linear(1, 2), []
        torch.nn.init.zeros_(self.layer.weight), torch.nn.init.zeros_(self.layer.bias)

    def forward(self, texts):
        self.batches.append(texts)
        if len(self.batches) == FAILING[0]:
            raise KeyboardInterrupt
        return self.layer(torch.tensor([[5.0 * ("e" in each[:6]) - 2] for each in texts]))


FAILING = [0]
BY_LETTER = POSTS.with_columns(
    stance=pl.when(pl.col("body").str.head(6).str.contains("e")).then(pl.lit("pro")).otherwise(pl.lit("anti"))
)


def test_a_network_from_python_is_trained_on_a_copy_and_needed_again(write, tmp_path):
    module, path = Counting(), write(f"{ONE}net reader = python{RULE}")
    model = learn(path, BY_LETTER, networks={"reader": module}, epochs=3, out=tmp_path / "model")
    assert not module.layer.weight.any()
    assert accuracy(model, BY_LETTER) == accuracy(tmp_path / "model", BY_LETTER, networks={"reader": Counting()}) == 1
    with pytest.raises(topoi.TopoiError, match="networks="):
        accuracy(tmp_path / "model", BY_LETTER)
    with pytest.raises(topoi.TopoiError, match="do not fit"):
        accuracy(tmp_path / "model", BY_LETTER, networks={"reader": torch.nn.Linear(3, 3)})


def test_a_stopped_run_resumes_to_the_same_model(write, tmp_path, monkeypatch):
    monkeypatch.setattr(descent, "SAVING_SECONDS", 0)
    path, options = (
        write(f"{ONE}net reader = python{RULE}"),
        {"networks": {"reader": Counting()}, "epochs": 3, "out": tmp_path / "model"},
    )
    whole = learn(path, BY_LETTER, **options).networks["reader"]
    monkeypatch.setitem(globals(), "FAILING", [len(whole.batches) // 2])
    with pytest.raises(KeyboardInterrupt):
        learn(path, BY_LETTER, **options)
    monkeypatch.setitem(globals(), "FAILING", [0])
    resumed = learn(path, BY_LETTER, resume=True, **options).networks["reader"]
    assert torch.equal(resumed.layer.weight, whole.layer.weight)
    assert len(resumed.batches) < 0.7 * len(whole.batches)
    assert not list(tmp_path.glob("*checkpoint*"))


def test_links_place_entities_and_an_unseen_one_gets_a_prediction(write):
    rng, camps = np.random.default_rng(0), np.arange(120) % 2
    follows = pl.DataFrame(
        [(f"u{at}", f"o{2 * rng.integers(10) + camp}") for at, camp in enumerate(camps) for _ in range(6)],
        ["post", "outlet"],
        orient="row",
    )
    posts = follows.with_columns(stance=np.repeat(np.array(["pro", "anti"])[camps], 6))
    path = write("""given Follows(post, outlet) from "posts.csv"
        open Stance(post, side: one of {pro, anti}) labels "posts.csv" (post, stance)
        net who = entity  who(U): Follows(U, _) -> Stance(U, S)
        embed(U, O): Follows(U, O)""")
    model = learn(path, posts[:480])
    assert {int(each["name"][1:]) % 2 for each in topoi.neighbours(model, "o3", count=5).neighbours} == {1}
    assert topoi.neighbours(model, "post u0", kind="side").neighbours[0]["name"] == "pro"
    assert model.embeddings.shape == (80 + 20 + 2, 66)
    assert accuracy(model, posts[480:]) > 0.95


@pytest.mark.parametrize(
    ("more", "options", "message"),
    [
        ("1: Stance(P, pro)", {}, "nothing to learn"),
        (RULE, {}, "4:1: reader is not declared. Add: net reader = text"),
        ("net reader = txt", {}, 'Did you mean "text"'),
        (f"net reader = numbers{RULE}", {}, '4:8: for its "numbers", reader needs variables of type "number"'),
        ("net n = words n(Body, P): Post(P, Body) -> Stance(P, S)", {}, "nothing to read this with"),
        ("net n = words n(X): Post(P, Body) -> Stance(P, S)", {}, "X is not a variable"),
        ("net n = words n(B): Post(P, B) -> Stance(P, pro) & Stance(P, anti)", {}, "one clause"),
        (f"net reader = words{RULE}", {"mode": "soft"}, "true or false"),
        (f"net reader = words{RULE}", {"group": "thred"}, "not an argument"),
        ("learn: Stance(P, pro)", {"group": "side"}, "what Stance decides"),
        (
            "learn: Stance(P, pro) expect: sum(Stance(P, pro) for P) >= 40 * count(P)",
            {"method": "weak"},
            "no values can meet",
        ),
        ("learn: Stance(P, pro)", {"method": "global"}, "for programs with networks"),
        (
            "learn: Stance(P, pro) hard: Stance(p1, S) -> Stance(p2, S) hard: !Stance(p2, S) | !Stance(p1, S)",
            {},
            "Given the labels",
        ),
        ("embed(P, Q): Stance(P, S) & Post(Q, _)", {}, "known beforehand"),
        ("expect: Stance(P, pro)", {}, "takes a constraint"),
    ],
)
def test_mistakes(write, more, options, message):
    with pytest.raises(topoi.TopoiError, match=message):
        learn(write(ONE + more), **options)


def test_a_model_fits_only_its_rules(learned, write):
    for text, message in (
        (STANCE.replace("T != U", "T < U"), "13:1: the model has not learned"),
        (STANCE.replace("{pro, anti}", "{anti, pro}"), "differ"),
    ):
        with pytest.raises(topoi.TopoiError, match=message):
            topoi.infer(write(text), model=learned, facts={"posts.csv": NEW})
    with pytest.raises(topoi.TopoiError, match="must be learned"):
        topoi.infer(write(STANCE), facts={"posts.csv": POSTS})
