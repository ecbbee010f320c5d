"""Each loss against enumeration, and its gradient against finite differences."""

import numpy as np
import pytest
import torch
from scipy.special import logsumexp

from tests.logic.networks import distances, enumerated, random_network
from topoi.logic.ground.grounding import ground
from topoi.logic.learn.labels import read_labels
from topoi.logic.learn.local import Local, local_loss
from topoi.logic.learn.losses import Contrast, Nudge
from topoi.logic.learn.problem import Problem
from topoi.logic.learn.scalars import Lesson, objective
from topoi.logic.learn.structured import Through
from topoi.logic.learn.votes import Votes
from topoi.logic.learn.weighing import Unknowns
from topoi.logic.network import conditioned, violations
from topoi.logic.solve import repeated
from topoi.logic.solve.nodes import find_nodes
from topoi.logic.solve.repeated import Repeated
from topoi.logic.syntax.files import load_program

RNG = np.random.default_rng
PROGRAM = """
given Post(post, body: text) fact Post(a, "x") fact Post(b, "y") fact Post(c, "x") = 0.6
given Reply(post, parent: post) fact Reply(b, a) fact Reply(c, b)
open Side(post, side: one of {l, m, r}) open Loud(post)
net n = words
n(X): Post(P, X) -> Side(P, S)
n(X): Post(P, X) & Side(P, S) -> !Loud(P)
learn(S) 0.4: Reply(P, Q) & Side(Q, S) -> !Side(P, S)
learn: Loud(P) + Side(P, l) <= 1
0.3: Loud(P)
"""
GOLD = np.array([1, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, np.nan])


def labelled(seed, negative=True):
    """A network that has worlds, with half of one of them as its labels."""
    for attempt in range(1000 * seed, 1000 * seed + 1000):
        network, weights = random_network(attempt, negative)
        worlds, costs = enumerated(network, weights)
        if len(worlds) > 1:
            rng = RNG(seed)
            return network, weights, worlds, costs, np.where(rng.random(network.size) < 0.5, rng.choice(worlds), np.nan)


def differences(function, at, step):
    return np.array([(function(at + each) - function(at - each)) / (2 * step) for each in step * np.eye(len(at))])


@pytest.fixture
def problem(write):
    grounding = ground(load_program(write(PROGRAM)))
    return Problem(grounding, "map", Unknowns(grounding, "map"), read_labels(grounding, "map", None), 0)


@pytest.mark.parametrize("seed", range(20))
def test_likelihood(seed):
    network, weights, worlds, costs, gold = labelled(seed)
    loss, fits = Contrast(network, gold, False, RNG(0)), ((worlds == gold) | np.isnan(gold)).all(axis=1)
    assert loss(weights)[0] == pytest.approx(logsumexp(-costs) - logsumexp(-costs[fits]), abs=1e-9)
    assert loss(weights)[1] == pytest.approx(differences(lambda each: loss(each)[0], weights, 1e-6), abs=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_the_hinge(seed):
    network, weights, worlds, costs, gold = labelled(seed)
    loss, wrong, nodes = Contrast(network, gold, True, RNG(0)), worlds == 1 - gold, find_nodes(network).of_variable
    mistakes = sum(wrong[:, nodes == node].any(axis=1) for node in set(nodes))
    assert loss(weights)[0] == pytest.approx(costs[mistakes == 0].min() - (costs - mistakes).min(), abs=1e-9)
    assert loss(weights)[1] == pytest.approx(differences(lambda each: loss(each)[0], weights, 1e-7), abs=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_the_soft_loss(seed, monkeypatch):
    monkeypatch.setattr(repeated, "_SOFT_STEPS", 20_000)
    network, weights, _, _, gold = labelled(seed, negative=False)
    loss, soft = Nudge(network, gold, RNG(0)), ~network.hard
    value, gradient = loss(weights)
    assert loss(3 * weights)[0] == pytest.approx(value, abs=1e-5)
    found = differences(lambda each: loss(each * soft)[0], weights, 1e-3)
    assert gradient[soft] == pytest.approx(found[soft], abs=0.01)


@pytest.mark.parametrize("margin", [False, True])
def test_gradients_reach_the_scalars_and_the_scores(problem, margin):
    unknowns, loss = problem.unknowns, Contrast(problem.grounding.network, GOLD, margin, RNG(0))
    scalars, scores = RNG(1).normal(size=len(unknowns.start)), RNG(2).normal(size=unknowns.weighing.starts[-1])
    tensors = [torch.tensor(each, requires_grad=True) for each in (scalars, scores)]
    assert torch.autograd.gradcheck(lambda *both: Through.apply(*both, unknowns.weighing, loss), tensors)
    lessons = [Lesson(loss, unknowns.weighing, scores)]
    found = differences(lambda each: objective(unknowns, lessons, each)[0], scalars, 1e-6)
    assert objective(unknowns, lessons, scalars)[1] == pytest.approx(found, abs=1e-5)


@pytest.mark.parametrize("number", range(2))
def test_the_local_loss_is_that_of_each_last_atom_given_the_others(problem, number):
    network, weighing, nodes = problem.grounding.network, problem.unknowns.weighing, problem.nodes
    scores = RNG(0).normal(size=weighing.starts[-1])
    weights, expected = weighing.weights(problem.unknowns.start, scores) * (weighing.statements == number), 0
    for own in [range(3), range(3, 6), range(6, 9)] if number == 0 else [[9], [10]]:
        worlds = np.tile(np.nan_to_num(GOLD), (max(len(own), 2), 1))
        worlds[:, own] = np.eye(3) if number == 0 else [[0], [1]]
        costs = distances(network, worlds) @ weights
        expected += logsumexp(-costs) + weights @ violations(network, np.nan_to_num(GOLD))
    examples = Local(problem.grounding, problem.unknowns, nodes).examples(GOLD)[number]
    own = torch.tensor(
        scores[slice(*weighing.starts[number : number + 2])].reshape(-1, 3)[examples.instances], requires_grad=True
    )
    rows = np.arange(len(own))
    assert local_loss(examples, rows, own).item() == pytest.approx(expected, abs=1e-5)
    assert torch.autograd.gradcheck(lambda each: local_loss(examples, rows, each), [own])


@pytest.mark.parametrize("seed", range(10))
def test_conditioning_keeps_every_cost(seed):
    network, _, worlds, _, gold = labelled(seed)
    (rest, kept), worlds = conditioned(network, gold), worlds[((worlds == gold) | np.isnan(gold)).all(axis=1)]
    every = distances(network, worlds)
    assert distances(rest, worlds[:, np.isnan(gold)]) == pytest.approx(every[:, kept])
    assert np.ptp(np.delete(every, kept, axis=1), axis=0).max(initial=0) < 1e-9


@pytest.mark.parametrize("seed", range(10))
def test_chains_that_go_on_agree_with_elimination(seed):
    network, weights, _, costs, _ = labelled(seed)
    exact, sampled = (Repeated(network, "marginal", RNG(0), widest) for widest in (18, 0))
    mean = np.mean([sampled.solve(weights).values for _ in range(1500)], axis=0)
    assert not sampled.exact
    assert mean == pytest.approx(exact.solve(weights).values, abs=0.08)
    assert Repeated(network, "map", RNG(0), 0).solve(weights, thorough=True).cost == pytest.approx(costs.min())


def test_the_label_model_ranks_functions_by_their_accuracy():
    rng, accuracies = RNG(0), np.array([0.95, 0.85, 0.75, 0.65, 0.55, 0.5] * 2)
    gold = rng.integers(2, size=20_000)
    rows, functions = np.nonzero(rng.random((len(gold), len(accuracies))) < 0.5)
    states = 2 * rows + np.where(rng.random(len(rows)) < accuracies[functions], gold[rows], 1 - gold[rows])
    votes, ones = Votes(2 * np.arange(len(gold) + 1), states, functions, np.ones(len(rows))), np.ones(len(accuracies))
    weights = votes.fit(ones, ones > 0)
    assert 1 / (1 + np.exp(-weights)) == pytest.approx(accuracies, abs=0.08)
    assert (np.diff(weights[:6]) < 0).all()
    majority, model = ((votes.beliefs(each)[1::2] > 0.5) == gold for each in (ones, weights))
    assert model.mean() > majority.mean() + 0.05
