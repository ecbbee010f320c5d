"""Orders of a formula's choices under which its diagram is likely to be small.

A diagram must remember, at each point of the order, the gates that have neighbours on both sides of it. Several sweeps
over the formula are ranked by how many those are. Ties go by the atoms' names, so the order of the lines plays no part.
"""

import heapq
import math
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import accumulate

from topoi.logic.problog.formula import Formula, Literal

Graph = Mapping[int, list[int]]  # a gate is its number, and a choice is -1 less its number


def orders(formula: Formula, literals: Sequence[Literal]) -> list[list[int]]:
    """Of the choices under these literals, the most promising first."""
    below, roots = _graph(formula, literals)
    around = {node: list(children) for node, children in below.items()}
    for node in _depth_first(below, roots):
        for child in below[node]:
            around[child] += [node] * (node not in below[child])
    sweeps = [
        _greedy(around, roots, 1),
        _greedy(around, roots, -1),
        _depth_first(below, roots),
        _breadth_first(below, roots),
    ]
    ranked = sorted(sweeps, key=lambda sweep: _burden(around, sweep))
    return [list(each) for each in dict.fromkeys(tuple(-1 - node for node in sweep if node < 0) for sweep in ranked)]


def _graph(formula: Formula, literals: Sequence[Literal]) -> tuple[Graph, list[int]]:
    """Each node's children, and the roots, the tallest first."""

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
    for children in below.values():
        children.sort(key=lambda child: (heights[child], names[child]))
    return below, sorted(
        dict.fromkeys(vertex(each) for each in literals if each), key=lambda root: (-heights[root], names[root])
    )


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


def _burden(around: Graph, sweep: list[int]) -> float:
    """The log of the sum, over its choices, of two to the number of open nodes on the side that has fewer."""
    places = {node: place for place, node in enumerate(sweep)}
    behind, ahead = [0] * (len(sweep) + 1), [0] * (len(sweep) + 1)
    for node, place in places.items():
        others = [place, *(places[each] for each in around[node])]
        for changes, first, last in ((behind, place, max(others)), (ahead, min(others), place)):
            changes[first] += 1
            changes[last] -= 1
    widths = [min(pair) for node, *pair in zip(sweep, accumulate(behind), accumulate(ahead), strict=False) if node < 0]
    widest = max(widths, default=0)
    return widest + math.log2(sum(2.0 ** (each - widest) for each in widths) or 1)
