import numpy as np
import polars as pl
import pytest

import topoi


@pytest.fixture(scope="module")
def corpus():
    """Both parties are 30% anti, but the classifier says so of a third of red's other posts too."""
    rng = np.random.default_rng(0)
    author = rng.integers(300, size=3000)
    red, anti = author % 2 == 0, rng.random(3000) < 0.3
    said = anti | (red & (rng.random(3000) < 1 / 3))
    return pl.DataFrame(
        {
            "text": [f"This is post {'abcdefg'[at % 7]} number {at}" for at in range(3000)],
            "author": author,
            "party": np.where(red, "red", "blue"),
            "prediction": np.where(said, "Anti.", "pro"),
            "truth": np.where(anti, "anti", "pro"),
        }
    )


def filled(sample, corpus):
    return sample.with_columns(gold=corpus["truth"].gather(sample["row"] - 1))


def test_from_drawing_a_sample_to_corrected_shares(corpus, tmp_path):
    first = topoi.prevalence(corpus.drop("truth"), by="party", sample=400, out=tmp_path)
    assert "Uncorrected" in str(first)
    assert first.table["share"].null_count() == 6
    assert not first.differences
    assert first.sample.columns == ["row", "text", "gold"]
    with pytest.raises(topoi.TopoiError, match="may hold your labels"):
        first.save(tmp_path)

    result = topoi.prevalence(corpus, by="party", gold=filled(first.sample, corpus).reverse(), sample=50)
    red = next(each for each in result.shares if (each.concept, each.group) == ("Anti.", "red"))
    assert red.corrected.low < 0.3 < red.corrected.high < red.uncorrected
    assert [each.passed for each in result.differences] == [False]
    assert result.clusters == 300
    assert not set(result.sample["row"]) & set(first.sample["row"])
    assert result.need.group == "red"
    assert "corrected by 400 gold labels" in result.to_html()


def test_a_sample_of_another_table_is_refused(corpus):
    sample = filled(topoi.prevalence(corpus, sample=50).sample, corpus)
    with pytest.raises(topoi.TopoiError, match="same order"):
        topoi.prevalence(corpus.reverse(), gold=sample)


def test_labels_that_are_no_random_sample_are_refused(corpus):
    chosen = (pl.int_range(3000) < 300) & (pl.col("prediction") != "pro")
    with pytest.raises(topoi.TopoiError, match="not a random sample"):
        topoi.prevalence(corpus.with_columns(gold=pl.when(chosen).then("truth")))


def test_a_group_that_was_sampled_more_does_not_count_more(corpus):
    rows = corpus.with_columns(
        truth=pl.when(party="red").then(pl.lit("anti")).otherwise("truth"), prediction=pl.lit("pro")
    )
    chosen = pl.int_range(3000) < pl.when(party="red").then(1500).otherwise(200)
    result = topoi.prevalence(rows.with_columns(gold=pl.when(chosen).then("truth")), by="party")
    overall = next(each for each in result.shares if (each.concept, each.group) == ("anti", None))
    assert overall.corrected.value == pytest.approx(0.65, abs=0.05)
    assert result.differences[0].passed


def test_rows_that_the_model_learned_from_are_no_sample(corpus):
    taught = pl.int_range(3000) < 200
    rows = corpus.select("text", code="prediction", is_example=taught, gold=pl.when(taught).then("truth"))
    result = topoi.prevalence(rows)
    assert (result.counted, result.labelled) == (2800, 0)


def test_probabilities_and_several_labels():
    rng = np.random.default_rng(0)
    truth = rng.random(1000) < 0.2
    gold = [None if at >= 200 else "yes" if each else "no" for at, each in enumerate(truth)]
    result = topoi.prevalence(pl.DataFrame({"p": 0.3 + 0.6 * truth, "gold": gold}), prediction="p")
    assert result.shares[0].corrected.value == pytest.approx(truth.mean(), abs=0.03)
    several = pl.DataFrame({"prediction": ["a; b", "b", None, "none"] * 10, "gold": ["b;a", "none", "a", "b"] * 10})
    assert topoi.prevalence(several).table.select("concept", "uncorrected", "share").rows() == [
        ("b", 0.5, 0.5),
        ("a", 0.25, 0.5),
    ]


@pytest.mark.parametrize("both", ["a b", "a, b", '["a", "b"]'])
def test_several_gold_labels_are_split_unasked(both):
    gold = [both, *(f'["{each}"]' if "[" in both else each for each in "abb")]
    rows = pl.DataFrame({"prediction": ["a; b", "a", "b", "b"] * 10, "gold": gold * 10})
    assert topoi.prevalence(rows).table.select("concept", "share").rows() == [("b", 0.75), ("a", 0.5)]


def test_yes_is_1_and_a_question_mark_is_no_label():
    result = topoi.prevalence(
        pl.DataFrame(
            {"prediction": [1, 0, 0, 1] * 10, "gold": ["yes", "no", "?", "Yes"] + ["yes", "no", "no", "yes"] * 9}
        )
    )
    assert (result.labelled, sorted(result.table["concept"])) == (39, ["0", "1"])
