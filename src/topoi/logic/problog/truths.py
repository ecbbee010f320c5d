"""A formula's truth in its least model, for any kind of truth value with &, |, ~ and ==: bits, or diagrams."""

import heapq
from collections import Counter, deque
from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any

from problog.errors import GroundingError

from topoi.logic.problog.formula import Formula, Literal


def truths(
    formula: Formula,
    literals: Sequence[Literal],
    leaf: Callable[[int, int], Any],
    true: Any,
    check: Callable[[], None] = lambda: None,
) -> list[Any]:
    """`leaf` gives a choice's having a value. `check` is called between steps."""
    work, roots = _Work(formula, true, check), [abs(each) for each in literals if each]
    order = list(formula.components(roots))
    users = Counter([*roots, *(abs(child) for nodes in order for node in nodes for child in formula.children(node))])
    for nodes in order:
        children, own = [child for node in nodes for child in formula.children(node)], set(nodes)
        if negated := own & {-each for each in children}:
            raise GroundingError(f"{formula.names.get(min(negated), 'An atom')} depends on its own negation")
        users.subtract(map(abs, children))
        if nodes[0] in formula.leaves:
            work.values[nodes[0]] = leaf(*formula.leaves[nodes[0]])
        elif nodes[1:] and all(
            sum(each in own for each in children) == 1
            for every, children in map(formula.gates.__getitem__, nodes)
            if every
        ):
            work.eliminate(nodes, {each for each in nodes if users[each]})
        else:
            work.iterate(nodes)
        for each in (*map(abs, children), *nodes):
            if not users[each]:
                work.values.pop(each, None)
    return [work.truth(each) for each in literals]


class _Work:
    def __init__(self, formula: Formula, true: Any, check: Callable[[], None]) -> None:
        self._gates, self._true, self._false, self._check = formula.gates, true, ~true, check
        self.values: dict[int, Any] = {}

    def truth(self, literal: Literal) -> Any:
        if not literal:
            return self._false if literal is None else self._true
        return self.values[literal] if literal > 0 else ~self.values[-literal]

    def iterate(self, nodes: list[int]) -> None:
        """The gates start false, and are worked out until none changes."""
        above: dict[int, list[int]] = {node: [] for node in nodes}
        for node in nodes:
            self.values[node] = self._false
            for child in above.keys() & set(self._gates[node].children):
                above[child].append(node)
        waiting, queued = deque(nodes), set(nodes)
        while waiting:
            queued.remove(node := waiting.popleft())
            every, children = self._gates[node]
            before, self.values[node] = self.values[node], self._folded(every, list(map(self.truth, children)))
            if before != self.values[node]:
                waiting.extend(fresh := [each for each in above[node] if each not in queued])
                queued.update(fresh)

    def eliminate(self, nodes: list[int], wanted: set[int]) -> None:
        """For a cycle in which no "and" needs two of its gates: each gate is its own part, or another gate and a
        condition. Such equations are solved as linear ones are, which takes far fewer large steps than iterating."""
        bases, links, above = dict[int, Any](), dict[int, dict[int, Any]](), {node: set[int]() for node in nodes}
        for node in nodes:
            every, children = self._gates[node]
            rest = self._folded(every, [self.truth(each) for each in children if each not in above])
            bases[node] = self._false if every else rest
            links[node] = {each: rest if every else self._true for each in children if each in above and each != node}
            for each in links[node]:
                above[each].add(node)

        def cost(node: int) -> tuple[bool, int, int]:
            return node in wanted, len(links[node]) * len(above[node]), node

        heap, done = sorted(map(cost, nodes)), dict[int, None]()
        while heap:
            if (node := (entry := heapq.heappop(heap))[2]) in done or entry != cost(node):
                continue
            done[node] = None
            for other in sorted(above[node]):
                through = links[other].pop(node)
                bases[other] |= through & bases[node]
                for each in links[node].keys() - {other}:  # a gate's need of itself adds nothing to the least model
                    self._check()
                    links[other][each] = links[other].get(each, self._false) | (through & links[node][each])
                    above[each].add(other)
            for each in links[node]:
                above[each].remove(node)
            for each in above[node] | links[node].keys():
                heapq.heappush(heap, cost(each))
            if node not in wanted:
                del bases[node], links[node]
        for node in (each for each in reversed(done) if each in wanted):
            parts = [condition & self.values[each] for each, condition in links.pop(node).items()]
            self.values[node] = self._folded(False, [bases.pop(node), *parts])

    def _folded(self, every: bool, parts: list[Any]) -> Any:
        """In pairs, so that a wide gate does not rebuild its result for each child."""
        while len(parts) > 1:
            self._check()
            parts = [reduce(and_ if every else or_, parts[at : at + 2]) for at in range(0, len(parts), 2)]
        return parts[0] if parts else self._true if every else self._false
