"""Orders of a formula's choices under which its diagram is likely to be small.

A diagram must remember, at each point of the order, the gates that have neighbours on both sides of it. Several sweeps
over the formula are ranked by how many those are. Ties go by the atoms' names, so the order of the lines plays no part.
"""

import heapq
import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from topoi.logic.problog.formula import Formula, Literal

Graph = Mapping[int, list[int]]  # a gate is its number, and a choice is -1 less its number

_LIGHT = 5.0  # bits for each choice, below which no better order is looked for
_REBUILDING = 3.0  # bits; from the leaves up, each gate copies the diagrams of its children
_MOST_STARTS, _WORK = 40, 60_000  # further sweeps, and the edges that they may cross


def orders(formula: Formula, literals: Sequence[Literal]) -> list[list[int]]:
    """Of the choices under these literals, the most promising first."""
    below, roots, linear = _graph(formula, literals)
    above: dict[int, list[int]] = {node: [] for node in below}
    for node in _depth_first(below, roots):
        for child in below[node]:
            above[child].append(node)
    around = {node: list(dict.fromkeys([*below[node], *above[node]])) for node in below}
    sweep = _depth_first(below, roots)
    weighed, light = list[tuple[float, list[int]]](), _LIGHT + math.log2(len(formula.choices) + 1)

    def attempt(sweeps: Iterable[list[int]]) -> None:
        if not weighed or min(weighed)[0] > light:
            for each in sweeps:
                weighed.extend(zip(_burdens(below, above, each, linear), (each, each[::-1]), strict=True))

    gates = [each for each in sweep if each > 0]
    count = min(_MOST_STARTS, len(gates), _WORK // (1 + sum(map(len, around.values()))))
    attempt([sweep])
    attempt(_greedy(around, roots, age) if age else _breadth_first(below, roots) for age in (1, -1, 0))
    attempt(_greedy(around, [gates[at * len(gates) // count], *roots], 1) for at in range(count))
    ranked = [sweep for _, sweep in sorted(weighed, key=lambda each: each[0])]
    return [list(each) for each in dict.fromkeys(tuple(-1 - node for node in sweep if node < 0) for sweep in ranked)]


def _graph(formula: Formula, literals: Sequence[Literal]) -> tuple[Graph, list[int], bool]:
    """Each node's children, the roots, the tallest first; and whether the formula is linear, as reachability is:
    no deep gate is negated, and no "and" needs two."""

    def vertex(literal: int) -> int:
        return -1 - formula.leaves[abs(literal)][0] if abs(literal) in formula.leaves else abs(literal)

    below: dict[int, list[int]] = {}
    heights: dict[int, int] = {}
    names = {-1 - number: min(filter(None, each.names)) for number, each in enumerate(formula.choices)}
    for nodes in formula.components(abs(each) for each in literals if each):
        own = {
            vertex(node): [child for child in dict.fromkeys(map(vertex, formula.children(node))) if child != node]
            for node in nodes
        }
        height = 1 + max((heights.get(child, 0) for children in own.values() for child in children), default=0)
        names |= {
            node: min((names[each] for each in children if each in names), default="")
            for node, children in own.items()
            if node > 0
        }
        below |= own
        heights |= dict.fromkeys(own, height)
    deep = [
        (every, [each for each in children if heights[vertex(each)] > 2])
        for node, (every, children) in formula.gates.items()
        if node in below
    ]
    linear = all(min(some, default=1) > 0 and not (every and some[1:]) for every, some in deep)
    for children in below.values():
        children.sort(key=lambda child: (heights[child], names[child]))
    roots = sorted(
        dict.fromkeys(vertex(each) for each in literals if each), key=lambda root: (-heights[root], names[root])
    )
    return below, roots, linear


def _depth_first(below: Graph, roots: list[int]) -> list[int]:
    seen, stack = dict[int, None](), roots[::-1]
    while stack:
        if (node := stack.pop()) not in seen:
            seen[node] = None
            stack += below[node][::-1]
    return list(seen)


def _breadth_first(below: Graph, roots: list[int]) -> list[int]:
    seen: dict[int, None] = {}
    for root in roots:
        queue = deque([root])
        while queue:
            if (node := queue.popleft()) not in seen:
                seen[node] = None
                queue += below[node]
    return list(seen)


def _greedy(around: Graph, roots: list[int], age: int) -> list[int]:
    """Next comes the node that leaves the fewest open; of equals, the first reached, or if `age` is -1 the last."""
    left, closing = {node: len(others) for node, others in around.items()}, dict.fromkeys(around, 0)
    placed, reached = dict[int, None](), dict[int, int]()
    for root in roots:
        heap = [(0, 0, root)]
        while heap:
            if (node := heapq.heappop(heap)[2]) in placed:
                continue
            placed[node], changed = None, [each for each in around[node] if each not in placed]
            for each in around[node]:
                left[each] -= 1
            for each in (node, *around[node]):
                if each in placed and left[each] == 1:
                    changed.append(last := next(other for other in around[each] if other not in placed))
                    closing[last] += 1
            for each in changed[::age]:
                heapq.heappush(
                    heap, (bool(left[each]) - closing[each], age * reached.setdefault(each, len(reached)), each)
                )
    return list(placed)


def _burdens(below: Graph, above: Graph, sweep: list[int], linear: bool) -> Iterator[float]:
    """About the log of the diagram's size, for the sweep and for its reverse. After each choice, a bit must be kept for
    each gate so far that later ones need. What the gates so far wait for takes a bit each too if the formula is linear,
    and otherwise a whole truth table."""
    places = {node: place for place, node in enumerate(sweep)}

    def open_nodes(graph: Graph, ahead: bool) -> Iterator[int]:
        """After each place, those behind it with a neighbour `ahead`, or the other way round."""
        changes = [0] * len(sweep)
        for node, place in places.items():
            furthest = (max if ahead else min)([place, *(places[each] for each in graph[node])])
            changes[min(place, furthest)] += 1
            changes[max(place, furthest)] -= 1
        return accumulate(changes)

    waiting, needed = (
        map(min, open_nodes(one, True), open_nodes(other, False)) for one, other in ((below, above), (above, below))
    )
    cuts = [(one, other) for node, one, other in zip(sweep, waiting, needed, strict=True) if node < 0]
    for pairs, building in ((cuts, 0), ([each[::-1] for each in cuts], _REBUILDING)):
        bits = [(wait if linear else 2 ** min(wait, 20) - 1) + need + wait * need / 2 for wait, need in pairs]
        most = max(bits, default=0)
        yield building + most + math.log2(sum(2.0 ** (each - most) for each in bits) or 1)
