"""Gibbs sampling by blocks, for the marginals of wide components and for a good assignment of huge ones.

Hard rules that no block holds are penalties here, so that a chain can cross between the regions that they allow.
Only sweeps that end with all of them holding count, so the samples are from the true distribution.
"""

import time
from dataclasses import replace

import numpy as np

from topoi.logic.network import HARD, Floats, Indexes, Network, level_of, violation, violations
from topoi.logic.solve.blocks import MOST_STATES, Blocks, Columns, find_blocks
from topoi.logic.solve.nodes import Nodes
from topoi.logic.solve.parts import Answer, Part
from topoi.runtime.compiled import kernel

ERROR, RHAT = 0.005, 1.01  # converged: no probability has a larger standard error, or R-hat
_CHAINS, _TUNINGS, _FIRST_SWEEPS = 8, 12, 4


class Sampler:
    def __init__(self, part: Part, weights: Floats, rng: np.random.Generator, most_states: int = MOST_STATES) -> None:
        self._network, self._nodes, self._rng = part.network, part.nodes, rng
        self._blocks = find_blocks(self._network, self._nodes, most_states)
        self._loose = np.flatnonzero(self._blocks.loose)
        self._columns = Columns.of(self._network, ~self._network.hard | self._blocks.loose)
        self._weights, self._soft = weights.copy(), weights
        self._units = np.maximum.reduceat(np.abs(self._network.coefficients), self._network.starts[:-1])[self._loose]
        self._weights[self._loose] = (1 + np.log(len(self._loose) + 1)) / self._units
        self._node_of_state = np.repeat(np.arange(len(self._nodes.starts) - 1), np.diff(self._nodes.starts))

    def marginals(self, allowed: Floats, deadline: float) -> Answer:
        """`allowed` are values under which the hard rules hold, as good as can be found."""
        sizes = np.diff(self._nodes.starts)
        # Random starts all tend to the same broad region, so three start where a narrow one is likeliest to be.
        chains = [self._states(allowed), self._nodes.starts[:-1].copy(), self._nodes.starts[1:] - 1]
        chains += [self._nodes.starts[:-1] + self._rng.integers(sizes) for _ in range(_CHAINS - len(chains))]
        for _ in range(_TUNINGS * bool(len(self._loose))):
            if time.monotonic() < deadline:
                self._tune(chains)
        sweeps = _FIRST_SWEEPS
        while True:  # each round is twice as long as the last, and all before it were its burn-in
            begun = time.monotonic()
            batches = [self._run(chain, np.ones(sweeps), self._weights) for chain in chains for _ in range(2)]
            answer = self._summary(batches, allowed)
            if (answer.status == "converged" and sweeps >= 64) or 3 * time.monotonic() - 2 * begun > deadline:
                return answer if sweeps >= 64 else replace(answer, status="cut short")
            sweeps *= 2

    def anneal(self, values: Floats, sweeps: int) -> Floats | None:
        """The best true or false values found near these soft ones, or None if all broke a hard rule."""
        weights, typical = self._weights.copy(), np.abs(self._soft[self._soft != 0]).mean() if self._soft.any() else 1.0
        weights[self._loose] = 4 * max(np.abs(self._soft).max(initial=0), typical) / self._units
        chain, best, least = self._states(values), None, np.inf
        for warmest in (1e9, 8.0, 3.0):  # first plain descent, and then ever warmer starts from the best so far
            cooling = (
                np.append(np.geomspace(warmest, max(warmest, 30), 1 if warmest > 30 else sweeps), [1e9] * 4) / typical
            )
            for _ in range(8):
                broken = self._run(chain, cooling, weights)[3]
                if not violations(self._network, found := self._values(chain))[self._loose].any():
                    cost = float(self._soft @ violations(self._network, found))
                    best, least = (found, cost) if cost < least else (best, least)
                    break
                weights[self._loose] *= np.where(broken > 0, 4, 1)
                cooling = cooling[-4:]
            chain = chain if best is None else self._states(best)
        return best

    def follow(self, chain: Indexes | None, weights: Floats, coldness: Floats) -> tuple[Indexes, Floats, Floats]:
        """Moves a chain, or a new one, under other `weights`. Also returns its mean values and violations."""
        if chain is None:
            chain = self._nodes.starts[:-1] + self._rng.integers(np.diff(self._nodes.starts))
        weights = weights.copy()
        weights[self._loose] = self._weights[self._loose] + 2 * np.abs(weights).max(initial=0) / self._units
        count, totals, expected, _ = self._run(chain, coldness, weights)
        if count:
            return chain, self._nodes.values(totals) / count, expected / count
        return chain, self._values(chain), violations(self._network, self._values(chain)) * ~self._network.hard

    def _tune(self, chains: list[Indexes]) -> None:
        """Towards penalties under which about half of all sweeps break no hard rule."""
        sweeps = 8
        broken = np.mean([self._run(chain, np.ones(sweeps), self._weights)[3] for chain in chains], axis=0) / sweeps
        excess = np.log(max(broken.sum(), 0.1) / 0.7)
        change = np.where(broken > 0.5, 2.0, 0.0) + (
            np.where(broken > 0, excess, excess / 4) if excess > 0 else excess / 4
        )
        self._weights[self._loose] = np.maximum(self._weights[self._loose] + change / self._units, 0.1 / self._units)

    def _summary(self, batches: list[tuple[int, Floats, Floats, Floats]], allowed: Floats) -> Answer:
        counts = np.array([batch[0] for batch in batches])
        if not counts.sum():
            return Answer(
                allowed, "cut short", violations=violations(self._network, allowed), error=0.5, methods={"sampling": 1}
            )
        totals = np.array([self._nodes.values(batch[1]) for batch in batches])
        values, expected = totals.sum(axis=0) / counts.sum(), sum(batch[2] for batch in batches) / counts.sum()
        # The batches are the two halves of each chain.
        means = np.where(counts[:, None] > 0, totals / counts.clip(min=1)[:, None], values)
        between, within = means.var(axis=0, ddof=1), (means * (1 - means)).mean(axis=0)
        error = float(np.sqrt(between.max() / len(batches))) if counts.all() else 0.5
        rhat = float(np.sqrt(1 + (between / np.maximum(within, 0.01)).max()))
        status = "converged" if error <= ERROR and rhat <= RHAT else "cut short"
        return Answer(values.clip(0, 1), status, violations=expected, error=error, rhat=rhat, methods={"sampling": 1})

    def _run(self, chain: Indexes, coldness: Floats, weights: Floats) -> tuple[int, Floats, Floats, Floats]:
        arrays = self._network, self._nodes, self._blocks, self._columns, self._node_of_state, self._loose
        return _sweep(*arrays, weights, chain, self._values(chain), coldness, self._rng)

    def _values(self, chain: Indexes) -> Floats:
        return self._nodes.values(np.bincount(chain, minlength=len(self._node_of_state)).astype(np.float64))

    def _states(self, values: Floats) -> Indexes:
        """Each node's likeliest."""
        return np.lexsort((-self._nodes.chances(values), self._node_of_state))[self._nodes.starts[:-1]]


@kernel
def _sweep(
    network: Network,
    nodes: Nodes,
    blocks: Blocks,
    columns: Columns,
    node_of_state: Indexes,
    loose: Indexes,
    weights: Floats,
    chain: Indexes,
    values: Floats,
    coldness: Floats,
    rng: np.random.Generator,
) -> tuple[int, Floats, Floats, Floats]:
    """One sweep for each inverse temperature. Returns how many counted; each state's and each factor's total over
    those; and how often each loose factor was broken."""
    kinds, variable_of, states = network.kinds, nodes.variable_of, blocks.states
    levels = np.array([level_of(network, factor, values) for factor in range(len(kinds))])
    counted, totals, expected, broken = 0, np.zeros(len(variable_of)), np.zeros(len(kinds)), np.zeros(len(loose))
    costs = np.empty(((blocks.starts[1:] - blocks.starts[:-1]) // blocks.width_of).max())

    def move(start: int, width: int) -> float:
        """To a joint state. Returns the change in cost."""
        change = 0.0
        for place in range(start, start + width):
            new = states[place]
            old, chain[node_of_state[new]] = chain[node_of_state[new]], new
            for side in range(2 * (old != new)):
                variable = variable_of[new if side else old]
                if variable >= 0:
                    for entry in range(columns.starts[variable], columns.starts[variable + 1]):
                        factor = columns.factors[entry]
                        before = violation(levels[factor], kinds[factor])
                        levels[factor] += (2 * side - 1) * columns.coefficients[entry]
                        change += weights[factor] * (violation(levels[factor], kinds[factor]) - before)
        return change

    for cold in coldness:
        for block in range(len(blocks.width_of)):
            start, width = blocks.starts[block], blocks.width_of[block]
            options, cost, least, mass = (blocks.starts[block + 1] - start) // width, 0.0, np.inf, 0.0
            for option in range(options):
                costs[option] = cost = cost + move(start + option * width, width)
                least = min(least, cost)
            for option in range(options):
                costs[option] = np.exp(cold * (least - costs[option]))
                mass += costs[option]
            draw, picked = rng.random() * mass, 0
            while picked < options - 1 and draw >= costs[picked]:
                draw, picked = draw - costs[picked], picked + 1
            move(start + picked * width, width)
            if not len(loose):  # then every sweep counts, and a probability is less noisy than a draw
                for option in range(options):
                    for place in range(start + option * width, start + (option + 1) * width):
                        totals[states[place]] += costs[option] / mass
        holding = True
        for place, factor in enumerate(loose):
            if violation(levels[factor], kinds[factor]) > 0:
                broken[place], holding = broken[place] + 1, False
        if holding:
            counted += 1
            for factor in range(len(kinds)):
                expected[factor] += violation(levels[factor], kinds[factor]) * (not kinds[factor] & HARD)
            if len(loose):
                for state in chain:
                    totals[state] += 1
    return counted, totals, expected, broken
