import numpy as np
import pytest
from scipy import stats

from topoi.stats.intervals import mean_test, share, share_difference


def test_without_groups_the_mean_test_is_students():
    values = np.random.default_rng(0).normal(0.3, 1, 25)
    estimate, p = mean_test(values, np.arange(25))
    assert (estimate.low, estimate.high) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))
    assert p == pytest.approx(stats.ttest_1samp(values, 0, alternative="greater").pvalue)


def test_copying_rows_within_groups_adds_no_certainty():
    values = np.random.default_rng(0).normal(0.3, 1, 25)
    assert mean_test(values.repeat(9), np.arange(25).repeat(9))[1] == pytest.approx(mean_test(values, np.arange(25))[1])


def test_newcombes_worked_example():
    hits = np.concatenate([np.arange(70) < 56, np.arange(80) < 48])
    estimate = share_difference(hits, np.arange(150) < 70, np.arange(150))
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_grouped_intervals_cover_the_truth():
    rng, groups, covered = np.random.default_rng(0), np.arange(30).repeat(20), []
    for _ in range(400):
        hits = rng.random(600) < rng.beta(1, 1, 30)[groups]
        rate, gap = share(hits, groups), share_difference(hits, groups < 12, groups)
        covered.append((rate.low <= 0.5 <= rate.high, gap.low <= 0 <= gap.high))
    assert (np.mean(covered, axis=0) > 0.92).all()
