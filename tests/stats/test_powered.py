import numpy as np
import pytest

from benchmarks.prevalence import simulate
from topoi.stats.intervals import share
from topoi.stats.powered import corrected, difference


def test_intervals_cover_and_beat_the_sample_alone():
    figures = simulate(runs=400, rows=1500)
    assert 0.92 <= figures["coverage"] <= 0.98
    assert 0.92 <= figures["coverage of a difference"] <= 0.98
    assert figures["width against the labels alone"] < 0.95
    assert figures["coverage of the uncorrected count"] < 0.5


def test_binary_predictions_give_the_post_stratified_estimate():
    rng = np.random.default_rng(0)
    truth = rng.random(500) < 0.3
    predicted = np.where(rng.random(500) < 0.8, truth, ~truth)
    sample = rng.random(500) < 0.2
    slow = sum((predicted == each).mean() * truth[sample & (predicted == each)].mean() for each in (True, False))
    assert corrected(1.0 * predicted, np.where(sample, truth, np.nan), np.arange(500)).value == pytest.approx(slow)


def test_with_every_row_labelled_the_predictions_do_not_matter():
    rng = np.random.default_rng(0)
    truth = rng.random(2000) < 0.3
    found = corrected(rng.random(2000) * truth, 1.0 * truth, np.arange(2000)).interval
    assert vars(found) == pytest.approx(vars(share(truth)), abs=1e-4)


def test_the_labels_that_are_said_to_be_needed_give_the_precision():
    rng = np.random.default_rng(0)
    truth = rng.random(20_000) < 0.4
    predicted, rows = 1.0 * np.where(rng.random(20_000) < 0.85, truth, ~truth), np.arange(20_000)
    first = corrected(predicted, np.where(rows < 300, truth, np.nan), rows)
    interval = corrected(predicted, np.where(rows < first.labels_needed(0.02), truth, np.nan), rows).interval
    assert (interval.high - interval.low) / 2 == pytest.approx(0.02, rel=0.15)
    assert first.labels_needed(0.002) is None


def test_a_p_value_agrees_with_its_interval():
    rng = np.random.default_rng(0)
    for _ in range(50):
        one, other = (corrected(np.zeros(60), 1.0 * (rng.random(60) < p), np.arange(60)) for p in (0.5, 0.3))
        gap, p = difference(one, other)
        assert (p < 0.05) == (gap.low > 0 or gap.high < 0)
