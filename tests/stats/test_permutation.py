import numpy as np
import pytest

from topoi.stats.folds import assign_folds
from topoi.stats.permutation import Shuffler, p_values


def test_rows_are_shuffled_without_changing_the_label_counts():
    labels = np.array([0] * 7 + [1] * 2 + [2])
    draws = Shuffler(labels, np.arange(10)).draw(2000, np.random.default_rng(0))
    assert (np.sort(draws, axis=0) == labels[:, None]).all()
    assert (draws == 2).mean(axis=1) == pytest.approx(np.full(10, 0.1), abs=0.03)


def test_groups_with_one_label_are_shuffled_whole():
    groups = np.array([5, 9, 5, 2, 9, 9, 7])
    draws = Shuffler((groups == 5).astype(int), groups).draw(200, np.random.default_rng(0))
    assert {tuple(groups[draw == 1]) for draw in draws.T} == {(5, 5), (9, 9, 9), (2,), (7,)}


def test_mixed_groups_take_another_groups_labels():
    labels = np.array([0, 0, 1, 2, 2, 2, 1, 1, 0])
    draws = Shuffler(labels, np.arange(9) // 3).draw(50, np.random.default_rng(0))
    for draw in draws.T:
        assert sorted(map(sorted, draw.reshape(3, 3).tolist())) == [[0, 0, 1], [0, 1, 1], [2, 2, 2]]


def test_sequential_p_values_are_valid_and_reach_the_floor():
    rng = np.random.default_rng(0)
    observed = np.append(rng.normal(size=5000), 10)
    p = p_values(observed, lambda count, tests: rng.normal(size=(len(tests), count)), 999, 1)
    assert p[-1] == 1 / 1000
    for level in (0.01, 0.05, 0.5):
        assert (p[:-1] <= level).mean() == pytest.approx(level, abs=3 * (level / 5000) ** 0.5)


def test_a_statistic_that_never_varies_is_no_evidence():
    assert p_values(np.zeros(1), lambda count, _: np.zeros((1, count)), 999, 1) == 1


def test_folds_are_even_and_keep_groups_whole():
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 40, 500)
    folds = assign_folds(groups, np.zeros(500, dtype=bool), 5, rng)
    assert all(len(set(folds[groups == group])) == 1 for group in set(groups))
    assert np.ptp(np.bincount(folds)) <= 10
