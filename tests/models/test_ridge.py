import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge as SlowRidge

from topoi.models import ridge
from topoi.models.calibration import Calibration
from topoi.models.ridge import PENALTY, Ridge, design


def problem(seed):
    rng = np.random.default_rng(seed)
    return design(rng.normal(size=(60, 12))), np.eye(3)[rng.integers(3, size=60)], rng.permutation(60)[:50]


def refit(features, targets, rows):
    return SlowRidge(PENALTY).fit(features[rows, :-1], targets[rows]).predict(features[:, :-1])


@given(st.integers(0, 1000), st.integers(0, 49), st.booleans())
def test_closed_form_removal_is_a_refit(seed, count, roomy):
    features, targets, rows = problem(seed)
    model, removed = Ridge(features, rows), rows[:count]
    weights, expected = model.fit(targets), refit(features, targets, rows[count:])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ridge, "_CELLS_KEPT", 10**6 * roomy)
        assert features @ model.refit_without(removed, weights, targets) == pytest.approx(expected, abs=1e-9)
        shift = model.pull(removed) @ (targets - features @ weights)[removed]
    assert features @ (weights - shift) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("groups", [np.arange(60), np.arange(60) ** 2 // 150])
def test_held_out_scores_leave_each_group_out(groups):
    features, targets, rows = problem(0)
    model = Ridge(features, rows)
    expected = [refit(features, targets, rows[groups[rows] != groups[row]])[row] for row in range(60)]
    assert model.held_out(model.fit(targets), targets, groups) == pytest.approx(np.array(expected), abs=1e-9)


def test_calibration_recovers_planted_probabilities():
    rng = np.random.default_rng(0)
    scores = rng.random((20_000, 3))
    logits = 5 * scores + [1, 0, -1]
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    found = Calibration.fit(scores, labels, np.bincount(labels) / len(labels)).probabilities(scores)
    assert found == pytest.approx(np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True), abs=0.03)
