"""Seeded random networks, and their worlds by enumeration."""

from itertools import product

import numpy as np

from topoi.logic.network import EQUALITY, HARD, SQUARED, Network


def network_of(factors, size):
    """From (variables, coefficients, constant, kind, weight)."""
    variables, coefficients, constants, kinds, weights = zip(*factors, strict=True)
    starts = np.cumsum([0, *map(len, variables)])
    flat = np.concatenate(variables).astype(np.int32), np.concatenate(coefficients).astype(float)
    return Network(starts, *flat, np.array(constants, float), np.array(kinds, np.uint8), size), np.array(weights, float)


def random_network(seed, negative=True):
    rng = np.random.default_rng(seed)
    size, factors = int(rng.integers(4, 12)), []
    for _ in range(rng.integers(3)):
        group = rng.permutation(size)[: rng.integers(2, 5)]
        factors.append((group, np.ones(len(group)), -1, HARD | EQUALITY * rng.integers(2), 0))
    for _ in range(rng.integers(3, 20)):
        some, hard = rng.permutation(size)[: rng.integers(1, 4)], rng.random() < 0.15
        kind, weight = HARD if hard else SQUARED * rng.integers(2), 0 if hard else rng.uniform(0.1, 2)
        if rng.random() < 0.7:  # a clause, perhaps with a soft observed atom
            signs, rest = rng.choice([-1, 1], len(some)), 1 if hard else rng.choice([1, 0.6])
            factors.append(
                (some, signs, rest - (signs > 0).sum(), kind, weight * (-1 if negative and rng.random() < 0.2 else 1))
            )
        else:
            coefficients = rng.choice([-2, -1, 1, 0.5], len(some))
            factors.append(
                (
                    some,
                    coefficients,
                    -coefficients @ rng.integers(2, size=len(some)),
                    kind | EQUALITY * rng.integers(2),
                    weight,
                )
            )
    return network_of([each for each in factors if each[3] & EQUALITY or each[2] + each[1].clip(min=0).sum() > 0], size)


def dense(network):
    matrix = np.zeros((len(network.kinds), network.size))
    matrix[network.owners, network.variables] = network.coefficients
    return matrix


def distances(network, worlds):
    levels = worlds @ dense(network).T + network.constants
    return np.where(network.kinds & EQUALITY, np.abs(levels), levels.clip(min=0)) ** np.where(
        network.kinds & SQUARED, 2, 1
    )


def enumerated(network, weights):
    worlds = np.array(list(product((0.0, 1.0), repeat=network.size)))
    worlds = worlds[(distances(network, worlds)[:, network.hard] < 1e-9).all(axis=1)]
    return worlds, distances(network, worlds) @ weights
