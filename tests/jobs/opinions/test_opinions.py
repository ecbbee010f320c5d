import json
import re

import numpy as np
import polars as pl
import pytest

import topoi
from topoi.jobs.opinions import applying
from topoi.jobs.opinions.mentions import anchors, find_mentions
from topoi.jobs.opinions.morality import ROLES
from topoi.jobs.opinions.posts import read_posts
from topoi.jobs.opinions.program import program_tables
from topoi.jobs.opinions.spans import read_spans
from topoi.tables.read import read_table


def weights(result, start):
    return next(each.by for each in result.model.weights if each.mark.startswith(start))


def test_planted_dependencies_are_recovered(trained, planted):
    by = weights(trained, "learn(E, R, S)")
    for entity, role, stance, other in (("fauci", "causes harm", "anti", "pro"), ("pfizer", "cheats", "pro", "anti")):
        assert by[f"{entity},{role},{stance}"] > by[f"{entity},{role},{other}"]
    by = weights(trained, "learn(S, Y)")
    assert min(by["anti,distrust"], by["anti,safety"]) > max(by["anti,science"], by["anti,others"])
    posts = planted(100, 2)[0]
    rows = topoi.opinions(posts.select("text"), model=trained).rows
    assert (rows["stance"] == posts["stance"]).mean() > 0.9
    assert (rows["reason"].is_in(["science", "others"]) == (posts["stance"] == "pro")).mean() > 0.9


def test_an_entity_that_no_label_had_keeps_its_polarity_within_a_stance(trained):
    def positive(others):
        table = read_table(pl.DataFrame({"text": ["Moderna and nurses (distrust)", *others]}))
        posts = read_posts(table, "text", {}, [], None)[0]
        mentions = find_mentions(posts, trained.model.design)
        tables = applying.probabilities(trained.model, posts, mentions.with_columns(anchors(mentions)))[0]
        return tables["Polarity"].filter(id="p1:0-7", label="positive")["value"].item()

    blamed, praised = ([f"Moderna {verb} kids{at} (distrust)" for at in range(9)] for verb in ("hurts", "helps"))
    assert positive(blamed) < positive(praised) - 0.01


def test_groups_that_are_a_predicted_stance_are_hidden_from_the_roles(trained, planted):
    result = topoi.opinions(planted(60, 2)[0].select("text"), model=trained, by="stance")
    assert result.hidden == ("party", "stance")
    assert {each.group for each in result.output.casts} == {"pro", "anti"}


def test_roles_belong_to_their_foundation_and_labels_keep_their_spelling(trained, posts):
    result = topoi.opinions(posts[:40].select("text"), model=trained)
    cast = result.entities.drop_nulls("role")
    own = cast["role"].replace({each.name: each.foundation.capitalize() for each in ROLES})
    assert cast.height
    assert own.equals(result.rows["foundation"].gather(cast["row"] - 1))
    assert [
        text[start:end]
        for text, start, end in zip(posts["text"].gather(cast["row"] - 1), cast["start"], cast["end"], strict=True)
    ] == cast["phrase"].to_list()


def test_tables_by_group_come_from_a_model_that_was_not_told_the_group(trained, planted):
    posts = planted(60, 3)[0].select("text", "party")
    one, other = (
        topoi.opinions(each, model=trained, by="party")
        for each in (posts, posts.with_columns(pl.col("party").reverse()))
    )
    decided = [each.readings["model output"] for each in (one, other)]
    assert decided[0].posts.drop("by").equals(decided[1].posts.drop("by"))
    assert decided[0].mentions.equals(decided[1].mentions)
    assert not one.rows["stance_pro"].equals(other.rows["stance_pro"])
    assert one.labels is None
    assert {(each.q, each.interval) for each in one.output.statements} == {(None, None)}
    assert not one.output.differences


def test_statements_are_tested_on_labels_and_open_to_their_posts(trained):
    found = {(each.entity, each.role, each.outcome): each for each in trained.labels.statements}
    harm = found["Fauci", "causes harm", "stance"]
    assert (harm.value, harm.share, harm.passed) == ("anti", 1, True)
    assert not found["nurses", "target of care", "stance"].passed
    assert trained.output is None
    assert re.search(r'<mark class="negative chosen" title="causes harm">Fauci</mark> hurts', trained.to_html())
    assert list(trained.labels.trends[0].periods.values()) == [40] * 4


def test_a_saved_model_gives_the_same_and_knows_its_examples(trained, planted, tmp_path):
    trained.save(tmp_path / "first")
    posts = pl.concat([planted(160, 1)[0][:5], planted(30, 4)[0]])
    kept, loaded = (topoi.opinions(posts, model=each) for each in (trained, tmp_path / "first"))
    assert kept.rows.equals(loaded.rows)
    assert loaded.rows["is_example"].to_list() == [True] * 5 + [False] * 30
    assert {each.what: each.scored for each in loaded.scores}["stance"] == 30
    assert "hurts" not in "".join(
        each.read_text(errors="ignore") for each in (tmp_path / "first/model").rglob("*.json")
    )
    json.dumps(loaded.to_dict(), allow_nan=False)


def test_batches_empty_texts_and_texts_without_entities(trained, monkeypatch):
    posts = pl.DataFrame({"text": ["Fauci hurts nurses", None, "...", "  Pfizer repays children"]})
    whole = topoi.opinions(posts, model=trained)
    monkeypatch.setattr(applying, "_BATCH", 1)
    assert topoi.opinions(posts, model=trained).rows.equals(whole.rows)
    assert whole.rows["stance"].is_null().to_list() == [False, True, False, False]
    assert whole.entities.filter(row=4)["start"][0] == 2


def test_without_labels_it_starts_from_codebooks_and_says_so():
    texts = ["The government forces citizens to obey, it is tyranny", "Nurses protect and comfort the sick children"]
    result = topoi.opinions(pl.DataFrame({"text": texts}), reason="vaccine-reasons")
    assert result.rows["foundation"].to_list() == ["liberty", "care"]
    roles = dict(result.entities.select("phrase", "role").rows())
    assert (roles["Nurses"], roles["sick children"]) == ("provides care", "target of care")
    assert "cite no count" in " ".join(str(result).split())


def test_partial_and_several_labels_with_an_edited_program(topics, tmp_path):
    rows = topics[:120].with_columns(
        frames=pl.when(pl.int_range(120) < 80).then(
            pl.col("topic")
            + pl.when(pl.col("text").str.contains("today")).then(pl.lit('; "Now"')).otherwise(pl.lit(""))
        )
    )
    rows = rows.with_columns(late=pl.int_range(120) >= 80)
    program = topoi.opinions(rows, foundation="none", write_program=tmp_path / "mine").written[0]
    assert topoi.check(program).to_dict()["rules"]
    program.write_text(
        program.read_text()
        + 'given Late(post) from "posts.csv" value late given Topic(post, topic) from "posts.csv"\n90: Topic(P, food) & Late(P) -> Frame(P, sport)\n'
    )
    result = topoi.opinions(rows, foundation="none", program=program, score=False)
    given = result.rows["topoi_frames"].str.split("; ")
    assert np.mean([topic in each for topic, each in zip(rows["topic"][80:], given[80:], strict=True)]) > 0.9
    assert given.filter((rows["topic"] == "food") & rows["late"]).list.contains("sport").all()
    with pytest.raises(topoi.TopoiError, match="may hold your edits"):
        topoi.opinions(rows, write_program=tmp_path / "mine")


def test_a_role_is_no_evidence_for_its_own_foundation(trained, planted):
    posts, spans = planted(160, 1)
    found = topoi.opinions(posts, entities=spans, model=trained, by="foundation").labels.statements
    assert {each.outcome for each in found} == {"stance"}


def test_a_span_that_is_labelled_none_need_not_get_a_role(trained, planted):
    posts, spans = planted(1, 1)
    given = read_spans(read_table(spans.with_columns(role=pl.Series(["none", None]))), read_table(posts), "text")[0]
    own = read_posts(read_table(posts), "text", {}, [], given)[0]
    mentions = find_mentions(own, trained.model.design).with_columns(anchor=pl.lit(None, pl.String))
    assert program_tables(own, mentions, trained.model.design, False)["mentions.csv"].frame["marked"].to_list() == [
        0,
        1,
    ]


def test_marked_posts_may_be_amoral_and_polarity_alone_picks_the_actors_role(planted):
    posts, spans = planted(40, 6)
    posts = posts.select(
        "text", foundation=pl.when(pl.col("text").str.contains("Pfizer")).then(pl.lit("none")).otherwise("foundation")
    )
    result = topoi.opinions(posts, entities=spans, frames="none", score=False)
    assert (result.rows["topoi_foundation"] == posts["foundation"]).mean() > 0.9
    signs = spans.select(
        "row",
        "phrase",
        polarity=pl.col("role").is_in(["causes harm", "cheats"]).replace_strict({True: "neg", False: "pos"}),
    )
    found = topoi.opinions(posts.select("text"), entities=signs, frames="none", score=False).entities
    assert set(found.filter(role="causes harm")["polarity"]) == {"neg"}


def test_a_saved_program_that_reads_the_group_is_not_told_it(planted, tmp_path):
    posts, options = (
        planted(60, 5)[0].select("text", "stance", "party"),
        {"foundation": "none", "frames": "none", "score": False},
    )
    path = topoi.opinions(posts, write_program=tmp_path, **options).written[0]
    path.write_text(
        path.read_text() + 'given Party(post, party) from "posts.csv"\n50: Party(P, red) -> Stance(P, anti)'
    )
    model = topoi.opinions(posts, program=path, **options)
    result = topoi.opinions(posts.select("text", pl.col("party").reverse()), model=model, by="party")
    assert set(result.rows.filter(party="red")["stance"]) == {"anti"}
    assert (
        next(
            each for each in result.output.shares["stance"] if (each.concept, each.group) == ("anti", "red")
        ).uncorrected
        < 0.9
    )
