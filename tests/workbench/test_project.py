from contextlib import suppress

import numpy as np
import polars as pl
import pytest
from fastapi.testclient import TestClient

import topoi
from benchmarks.workbench import kills
from topoi.workbench import edits, tasks, views
from topoi.workbench.app import make_app
from topoi.workbench.exports import export
from topoi.workbench.opening import open_project
from topoi.workbench.store import ConflictError

NO_OPTIONS = dict.fromkeys(("text", "label", "by", "group", "encoder", "seed", "codebook", "replay"))


@pytest.fixture
def start(posts, tmp_path):
    def start(name="a.sqlite", **options):
        return open_project(posts, tmp_path / name, NO_OPTIONS | options, "auto")

    return start


def do(project, edit):
    return project.edit(edit, len(project.now.log))


def proposed(project):
    found = tasks.proposals(project, project.now)["proposals"]
    return do(project, edits.Add(themes=[edits.NewTheme(name=each["name"], seeds=each["seeds"]) for each in found]))


def random_edit(project, rng):
    keys, post = list(project.now.state.themes) or ["gone"], int(rng.choice(np.flatnonzero(project.space.open)[:12]))
    one, other = rng.choice(keys, 2).tolist()
    makers = [
        *[lambda: edits.Mark(post=post, theme=one, good=bool(rng.integers(2)))] * 4,
        lambda: edits.Mark(post=post, theme="", good=True),
        lambda: edits.Add(themes=[edits.NewTheme(name=rng.choice(["Bread", "Sport", "Law"]))]),
        lambda: edits.Rename(theme=one, name=rng.choice(["Bread", "Faith"]), definition=rng.choice(["", "Praying"])),
        lambda: edits.Example(theme=one, text=rng.choice(["A goal!", "a GOAL!", "Amen"])),
        lambda: edits.Merge(theme=one, into=other),
        lambda: edits.Split(**tasks.split(project, project.now, one)["edit"]),
        lambda: edits.Delete(theme=one),
        lambda: edits.Fit(least=rng.choice([0.1, 0.4])),
        *[lambda: edits.Undo(edit=int(rng.integers(1, len(project.now.log))) + 1)] * 2,
    ]
    return makers[rng.integers(len(makers))]()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_codebook_the_log_and_the_file_give_what_was_shown(start, posts, tmp_path, seed):
    project, rng = start(), np.random.default_rng(seed)
    proposed(project)
    do(project, edits.Fit(least=0.2))
    for _ in range(60):
        with suppress(topoi.TopoiError):
            now = do(project, random_edit(project, rng))
            keys = [*now.assignment.keys, ""]
            assert all(keys[now.assignment.themes[post]] == theme for post, theme in now.state.marks.items())
            assert all(keys[now.assignment.themes[post]] != theme for post, theme in now.state.bad)
    now = project.now
    assert len(now.log) > 30
    for name in ("codebook.yaml", "edits.jsonl"):
        (tmp_path / name).write_bytes(export(project, now, name))
    assert topoi.code(posts, codebook=tmp_path / "codebook.yaml").ours["code"].equals(project.by_row(now.names))
    for other in (start(), start("b.sqlite", replay=tmp_path / "edits.jsonl")):
        assert other.now.state == now.state
        assert export(other, other.now, "rows.csv") == export(project, now, "rows.csv")
    assert len(views.history(project, now)) == len(now.log)


def test_the_random_sample_teaches_nothing_and_shows_nowhere_else(start, topics):
    project = start()
    now, hidden = proposed(project), set(project.space.of_row[project.space.sample].tolist())
    for _ in range(30):
        post = views.sample(project, project.now)["next"]["post"]
        do(project, edits.Gold(post=post, theme=[*now.assignment.keys, ""][now.assignment.guessed[post]]))
    assert project.now.assignment.codebook == now.assignment.codebook
    assert views.sample(project, project.now)["accuracy"]["value"] == 1
    shown = [
        each
        for key in now.assignment.keys
        for some in views.theme(project, now, key)["lists"].values()
        for each in some
    ]
    assert not hidden & {
        *(each["post"] for each in shown + views.search(project, now, "Bread")),
        *project.some_posts,
        *project.posts(now)["post"],
    }
    assert not {project.space.texts[each] for each in hidden} & {
        *project.space.background,
        *now.assignment.codebook.examples().texts,
    }
    with pytest.raises(topoi.TopoiError, match="random sample"):
        do(project, edits.Mark(post=min(hidden), theme="", good=True))
    do(project, edits.Add(themes=[edits.NewTheme(name="Bread")]))
    assert (views.sample(project, project.now)["done"], views.sample(project, project.now)["stale"]) == (0, 30)


def test_two_workbenches_on_one_file_do_not_overwrite_each_other(start):
    one, other = start(), start()
    one.edit(edits.Fit(least=0.3), 0)
    for each in (one, other):
        with pytest.raises(ConflictError):
            each.edit(edits.Fit(least=0.5), 0)
    assert other.now.state.least_fit == 0.3


def test_a_project_is_not_opened_with_other_texts_or_options(start, posts, tmp_path):
    start()
    with pytest.raises(topoi.TopoiError, match="other texts"):
        open_project(posts.reverse(), tmp_path / "a.sqlite", NO_OPTIONS, "auto")
    with pytest.raises(topoi.TopoiError, match="--label was not given"):
        start(label="mood")
    (tmp_path / "c.sqlite").write_text("not a database, but somebody's file")
    with pytest.raises(topoi.TopoiError, match="cannot be read"):
        start("c.sqlite")


def test_rules_follow_their_theme_and_are_exported_as_a_program(start, tmp_path):
    project = start(label="mood")
    do(project, edits.Add(themes=[edits.NewTheme(name="Law")]))
    do(project, edits.Keep(rule='Theme(P,"Law") -> Label(P, angry)'))
    do(project, edits.Rename(theme="1.0", name='"Bills"', definition="Parliament votes"))
    assert list(project.now.state.rules.values()) == ['Theme(P,"\\"Bills\\"") -> Label(P, angry)']
    for rule, message in (
        ('Theme(P, "Low") -> Label(P, angry)', "No theme is named"),
        ("Label(P, calm) 1: Label(P, angry)", "one rule"),
        ('Label(P, calm) given A(a) from "x.csv"', "no tables"),
    ):
        with pytest.raises(topoi.TopoiError, match=message):
            do(project, edits.Keep(rule=rule))
    for name in ("rules.topoi", "rows.csv"):
        (tmp_path / name).write_bytes(export(project, project.now, name))
    assert topoi.learn(tmp_path / "rules.topoi", folds=0, epochs=1).rules[1].groundings == 72


def test_every_request_needs_the_token_the_host_and_the_origin(start):
    app = make_app(start(), "secret", 8123)
    client, token = TestClient(app, "http://127.0.0.1:8123"), {"x-token": "secret"}
    assert client.get("/?token=secret").status_code == client.get("/overview", headers=token).status_code == 200
    for route in app.routes:
        for headers in (
            {},
            {"x-token": "secre"},
            token | {"host": "example.org:8123"},
            token | {"origin": "http://127.0.0.1:9"},
        ):
            query = "?token=secret" * ("host" in headers or "origin" in headers)
            assert client.request(min(route.methods), route.path + query, headers=headers).status_code == 403


def test_long_work_can_be_cancelled(start):
    project = start(label="mood")
    task = tasks.Task(lambda: tasks.trial(project, project.now, "Label(P, calm)"))
    task.cancelled = True
    task._thread.join(60)
    assert task.status == {"error": "Cancelled."}


def test_a_killed_server_loses_no_acknowledged_edit(posts, start):
    start()
    figures = kills(2, posts)
    assert (figures["lost"], figures["edits"] > 2) == (0, True)


def test_a_merge_keeps_both_themes_posts_and_undoing_it_outdates_the_sample(start):
    project = start(label="mood")
    before = proposed(project).assignment.themes
    do(project, edits.Merge(theme="1.1", into="1.0"))
    assert ((project.now.assignment.themes == 0) == np.isin(before, [0, 1])).all()
    do(project, edits.Gold(post=views.sample(project, project.now)["next"]["post"], theme="1.0"))
    do(project, edits.Rename(theme="1.0", name="Both", definition=""))
    do(project, edits.Keep(rule='Theme(P, "Both") -> Label(P, calm)'))
    do(project, edits.Undo(edit=4))
    state = do(project, edits.Undo(edit=2)).state
    assert (len(state.gold), len(state.stale), state.rules) == (0, 1, {})


def test_many_copies_leave_posts_outside_the_sample(posts, tmp_path):
    space = open_project(pl.concat([posts[:25]] * 40), tmp_path / "a.sqlite", NO_OPTIONS, "auto").space
    assert (space.open.sum(), len(space.sample) >= 8) == (17, True)


def test_a_dash_or_a_question_mark_is_no_label(posts, tmp_path):
    rows = posts.with_columns(label=posts["mood"].clone().scatter([0, 1], ["-", "?"]))
    assert open_project(rows, tmp_path / "a.sqlite", NO_OPTIONS, "auto").label_names == ["angry", "calm"]
