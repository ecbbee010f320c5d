"""Each solver against enumeration, or against a general convex solver, on seeded random networks."""

import numpy as np
import pytest
from scipy import optimize

from tests.logic.networks import dense, distances, enumerated, network_of, random_network
from topoi.logic.network import EQUALITY, HARD, SQUARED, components, take
from topoi.logic.solve import modes
from topoi.logic.solve.gibbs import Sampler
from topoi.logic.solve.parts import split
from topoi.logic.solve.solver import ConflictError, Solver


def possible_in_part(network, factors):
    part = take(network, factors)
    equal, matrix = (part.kinds & EQUALITY) > 0, dense(part)
    rows = optimize.LinearConstraint(matrix, np.where(equal, -part.constants, -np.inf), -part.constants)
    return optimize.milp(np.zeros(part.size), constraints=rows, bounds=(0, 1)).success


@pytest.mark.parametrize("method", ["elimination", "integer program", "annealing first"])
def test_map_is_the_best_world(method, monkeypatch):
    monkeypatch.setattr(modes, "_SMALL", 0 if method == "annealing first" else 100)
    conflicts = 0
    for seed in range(150):
        network, weights = random_network(seed)
        (worlds, costs), solver = (
            enumerated(network, weights),
            Solver(network, "map", 18 if method == "elimination" else 0),
        )
        if len(worlds):
            found = solver.solve(weights)
            assert (found.status, found.objective) == ("exact", pytest.approx(costs.min(), abs=1e-6)), seed
            assert (worlds == found.values).all(axis=1).any()
            continue
        with pytest.raises(ConflictError) as caught:
            solver.solve(weights)
        named, conflicts = caught.value.factors, conflicts + 1
        assert not len(enumerated(take(network, named), weights[named])[0])
        for spare in range(len(named) * (len(named) > 1)):
            assert len(enumerated(take(network, np.delete(named, spare)), weights[named][1:])[0])
    assert conflicts > 5


def test_a_kept_plan_serves_other_weights():
    network, weights = random_network(3)
    solver = Solver(network, "map")
    for factor in np.random.default_rng(0).random((5, len(weights))):
        assert solver.solve(weights * factor).objective == pytest.approx(enumerated(network, weights * factor)[1].min())


def test_a_search_that_is_cut_short_keeps_the_hard_rules_and_bounds_its_gap(monkeypatch):
    monkeypatch.setattr(modes, "_SMALL", 0)
    monkeypatch.setattr(modes, "_HUGE", 0)
    for seed in range(100):
        network, weights = random_network(seed)
        worlds, costs = enumerated(network, weights)
        if len(worlds):
            found = Solver(network, "map", 0).solve(weights, 0.1)
            assert (worlds == found.values).all(axis=1).any()
            assert found.objective - found.gap - 1e-6 <= costs.min()
            assert (found.status == "exact") == (found.gap == 0)


@pytest.mark.parametrize(
    ("method", "seeds", "error"), [("elimination", 150, 1e-9), ("blocks", 40, 0.02), ("penalties", 40, 0.02)]
)
def test_marginals_are_those_of_all_worlds(method, seeds, error):
    for seed in range(seeds):
        network, weights = random_network(seed)
        worlds, costs = enumerated(network, weights)
        if not len(worlds):
            continue
        chances = np.exp(-costs) / np.exp(-costs).sum()
        if method == "penalties":
            values = np.zeros(network.size)
            for piece in map((part := split(network)[0]).component, range(len(part.variable_starts) - 1)):
                if len(piece.factors):
                    own, sampler = (
                        part.variables[piece.variables],
                        Sampler(piece, weights[part.factors[piece.factors]], np.random.default_rng(0), 1),
                    )
                    values[own] = sampler.marginals(worlds[0, own], np.inf).values
                else:
                    values[part.variables[piece.variables]] = 0.5
        else:
            found = Solver(network, "marginal", 18 if method == "elimination" else 1).solve(weights)
            assert found.violations == pytest.approx(chances @ distances(network, worlds), abs=15 * error)
            assert found.status == ("converged" if "sampling" in found.methods else "exact")
            values = found.values
        assert values == pytest.approx(chances @ worlds, abs=error), seed


def test_chains_stuck_in_different_modes_are_not_called_converged():
    pairs = [(one, other) for one in range(24) for other in range(24) if one != other]
    network, weights = network_of([(pair, [1, -1], 0, 0, 3) for pair in pairs], 24)
    found = Solver(network, "marginal").solve(weights, 0.3)
    assert (found.status, found.rhat > 1.5) == ("cut short", True)


def test_a_narrow_likely_region_is_not_missed():
    leaves = range(1, 41)
    faint = [([one, other, 0], [1, 1, -1], -1, 0, 1e-5) for one in leaves for other in range(1, one)]
    network, weights = network_of(
        [([0], [-1], 1, 0, 30), *(([0, each], [1, -1], 0, 0, 5) for each in leaves), *faint], 41
    )
    found = Solver(network, "marginal").solve(weights, 0.5)
    assert found.status == "cut short" or found.values[0] == pytest.approx(0.927, abs=0.02)


@pytest.mark.parametrize("power", [0, SQUARED])
@pytest.mark.parametrize("light", [1e-3, 1])
def test_heavy_rules_do_not_hide_light_ones(power, light):
    network, weights = network_of(
        [([0], [-1], 1, power, light), ([0, 1], [1, -1], 0, power, 1e6), ([1, 0], [1, -1], 0, power, 1e6)], 2
    )
    found = Solver(network, "soft").solve(weights)
    assert found.status == "cut short" or found.values == pytest.approx(1, abs=0.01)
    assert found.status == "converged" or power


def test_the_scale_of_the_weights_does_not_matter_to_an_exact_answer():
    for seed in range(30):
        network, weights = random_network(seed)
        if len(costs := enumerated(network, weights)[1]):
            assert Solver(network, "map", 0).solve(weights * 1e-8).objective * 1e8 == pytest.approx(
                costs.min(), abs=1e-6
            )


def test_soft_values_are_those_of_a_general_convex_solver():
    conflicts = 0
    for seed in range(120):
        network, weights = random_network(seed, negative=False)
        size, matrix, equal, hard = (
            network.size,
            dense(network),
            (network.kinds & EQUALITY) > 0,
            np.flatnonzero(network.hard),
        )
        if len(hard) and not possible_in_part(network, hard):
            with pytest.raises(ConflictError) as caught:
                Solver(network, "soft").solve(weights)
            assert not possible_in_part(network, caught.value.factors)
            conflicts += 1
            continue
        found = Solver(network, "soft").solve(weights)
        slack, power = np.eye(len(weights)), np.where(network.kinds & SQUARED, 2, 1)
        rows = np.vstack([np.hstack([matrix, -slack]), np.hstack([-matrix, -slack])[equal]])
        expected = optimize.minimize(
            lambda z, size=size, weights=weights, power=power: weights @ z[size:] ** power,
            np.full(size + len(weights), 0.5),
            method="SLSQP",
            bounds=[(0, 1)] * size + [(0, 1e-9 if each else None) for each in network.hard],
            constraints=optimize.LinearConstraint(rows, ub=np.append(-network.constants, network.constants[equal])),
            options={"ftol": 1e-12, "maxiter": 500},
        )
        assert (found.status, found.objective) == ("converged", pytest.approx(expected.fun, abs=1e-5)), seed
        assert distances(network, found.values)[hard].max(initial=0) <= 1e-5
    assert conflicts > 2


def test_soft_values_that_are_cut_short_keep_the_hard_rules():
    rng = np.random.default_rng(0)
    order = [([step, step + 1], [1, -1], 0, HARD, 0) for step in range(299)]
    network, weights = network_of(order + [([step], [1], -rng.random(), EQUALITY, 1) for step in range(300)], 300)
    found, best = (Solver(network, "soft").solve(weights, seconds) for seconds in (1e-9, 60))
    assert (found.status, best.status) == ("cut short", "converged")
    assert np.diff(found.values).min() >= -1e-5
    assert found.objective - found.gap <= best.objective <= found.objective


def test_parts_hold_whole_components_and_give_the_answer_of_the_whole():
    rng = np.random.default_rng(0)
    pairs = [(one, one + rng.integers(1, 3)) for one in rng.integers(149_000, size=90_000)]
    network, weights = network_of(
        [(pair, [1, -1], 0, 0, 1) for pair in pairs] + [([one], [-1], 1, 0, 2) for one in range(0, 150_000, 7)], 150_000
    )
    parts, labels = split(network), components(network)
    assert len(parts) > 2
    assert sum(len(set(labels[part.variables])) for part in parts) == labels.max() + 1
    assert Solver(network, "map").solve(weights).objective == 0
