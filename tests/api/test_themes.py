import polars as pl
import pytest

import topoi


def test_planted_topics_are_found_and_the_codebook_codes_alike(topics, tmp_path):
    rows = pl.concat([topics, topics[:2].with_columns(text=pl.Series([None, topics["text"][5].upper()]))])
    result = topoi.themes(rows, count=4, out=tmp_path)
    assert (
        result.rows.drop_nulls("theme")[:-1].group_by("theme").agg(pl.col("topic").n_unique())["topic"].to_list()
        == [1] * 4
    )
    assert result.covered > 0.95
    assert any("bread" in each.name.lower() for each in result.themes)
    assert topoi.code(rows, codebook=tmp_path / "codebook.yaml").ours["code"].equals(result.rows["theme"])
    assert topoi.themes(rows, count=4).codebook == result.codebook

    topoi.themes(rows, count=3, out=tmp_path)
    (tmp_path / "codebook.yaml").write_text((tmp_path / "codebook.yaml").read_text() + "description: mine\n")
    with pytest.raises(topoi.TopoiError, match="may hold your edits"):
        result.save(tmp_path)


def test_only_what_a_codebook_leaves_gets_new_themes(topics, tmp_path):
    (tmp_path / "mine.yaml").write_text("concepts:\n  baking: I baked some bread.\n")
    rows = topoi.themes(topics, codebook=tmp_path / "mine.yaml", count=3).rows
    assert set(rows.filter(topic="food")["theme"]) == {"baking"}
    assert rows.filter(pl.col("topic") != "food")["theme"].drop_nulls().n_unique() == 3
