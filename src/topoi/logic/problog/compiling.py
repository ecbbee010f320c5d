"""Compiles a formula to a binary decision diagram, with OxiDD, and that to a circuit over whole choices."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import reduce
from operator import and_
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import numpy as np
from oxidd.bdd import BDDManager
from oxidd.util import DDMemoryError

from topoi.logic.problog.circuit import Circuit, Indexes, Layer
from topoi.logic.problog.formula import Formula, Literal
from topoi.logic.problog.ordering import orders
from topoi.logic.problog.truths import truths

MAX_NODES = 2**24
_BUDGETS = ((2**15, 1), (2**20, 1), (2**20, 4), (MAX_NODES, 1))  # nodes, and how many of the best orders may try them

Combine = Callable[[list[Any], Any], list[Any]]  # from the literals' truths, and truth itself, to the roots'


class TooLargeError(Exception):
    pass


def all_of(parts: Sequence[Any], true: Any) -> Any:
    """From the bottom of the order up, so that each part adds to the diagram and does not rebuild it."""
    return reduce(
        and_, sorted(parts, key=lambda each: -(each.node_level() or 0) if hasattr(each, "node_level") else 0), true
    )


def compile_formula(formula: Formula, literals: Sequence[Literal], combine: Combine, seconds: float) -> Circuit:
    """Raises `TooLargeError` with the limit that stood in the way."""
    deadline, ranked = time.monotonic() + seconds, orders(formula, literals)
    attempts = dict.fromkeys((nodes, rank) for nodes, count in _BUDGETS for rank in range(min(count, len(ranked))))
    outcome = Future[Circuit]()

    def work() -> None:
        failure: Exception = TooLargeError(f"{MAX_NODES:,} nodes")
        for nodes, rank in attempts:
            try:
                return outcome.set_result(_compile(formula, literals, combine, ranked[rank], nodes, deadline))
            except DDMemoryError:
                continue
            except Exception as error:
                failure = error
                break
        outcome.set_exception(failure)

    # One operation on diagrams cannot be stopped, so it is left behind. Its thread ends at the next check.
    Thread(target=work, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise TooLargeError("--time-limit") from None


def _compile(
    formula: Formula, literals: Sequence[Literal], combine: Combine, order: list[int], nodes: int, deadline: float
) -> Circuit:
    """A choice's values are numbered in binary, and its last value takes the codes that are left over."""
    sizes = [len(formula.choices[each].names) for each in order]
    firsts = np.cumsum([0, *((size - 1).bit_length() for size in sizes)]).tolist()
    manager, places = BDDManager(nodes, min(4 * nodes, 2**23), 1), {choice: place for place, choice in enumerate(order)}
    manager.add_vars(firsts[-1])
    tidy_at = nodes // 2

    def leaf(choice: int, value: int) -> Any:
        place, truth = places[choice], manager.true()
        last = value == sizes[place] - 1
        for bit, variable in enumerate(reversed(range(firsts[place], firsts[place + 1]))):
            own = manager.var(variable)
            truth = own & truth if value >> bit & 1 else own | truth if last else ~own & truth
        return truth

    def check() -> None:
        nonlocal tidy_at
        if time.monotonic() > deadline:
            raise TooLargeError("--time-limit")
        if manager.approx_num_inner_nodes() > tidy_at:
            manager.gc()
            tidy_at = (manager.num_inner_nodes() + nodes) // 2 + nodes // 8

    roots = combine(truths(formula, literals, leaf, manager.true(), check), manager.true())
    return _circuit(
        *_exported(manager, roots),
        [(formula.starts[each], size) for each, size in zip(order, sizes, strict=True)],
        firsts,
    )


def _exported(manager: BDDManager, roots: list[Any]) -> tuple[Indexes, Indexes, Indexes]:
    """Each node's variable and its children for false and true, and the roots. Nodes 0 and 1 are false and true."""
    with TemporaryDirectory() as folder:  # far quicker than a call for each node
        manager.export_dddmp(path := Path(folder) / "diagram", [manager.false(), manager.true(), *roots], ascii=True)
        head, _, body = path.read_text().partition(".nodes\n")
    header = {name: numbers for name, *numbers in map(str.split, head.splitlines())}
    table = np.fromstring(body.removesuffix(".end\n").replace("T", "-1").replace("F", "-1"), np.int64, sep=" ").reshape(
        -1, 4
    )
    ids, numbers = np.array(header[".rootids"], np.int64), np.arange(len(table) + 1) - 1
    numbers[ids[:2]] = 0, 1  # the two constants come first, in either order
    variables = np.array([*header[".ids"], -1], np.int64)[table[:, 1]]
    return variables, numbers[table[:, [3, 2]]], numbers[ids[2:]]


def _circuit(
    variables: Indexes, branches: Indexes, roots: Indexes, choices: list[tuple[int, int]], firsts: list[int]
) -> Circuit:
    """`choices` have their first value's place among all, and their size. Their variables start at `firsts`."""
    by_variable = np.argsort(variables, kind="stable")
    bounds, reached, found = np.searchsorted(variables[by_variable], firsts), np.zeros(len(variables), dtype=bool), []
    reached[roots] = True
    for place, (start, size) in enumerate(choices):
        own = by_variable[bounds[place] : bounds[place + 1]]
        if len(own := own[reached[own]]):
            children = np.repeat(own[:, None], size, axis=1)
            for variable in range(firsts[place], firsts[place + 1]):
                bits = np.arange(size) >> (firsts[place + 1] - 1 - variable) & 1
                children = np.where(variables[children] == variable, branches[children, bits], children)
            reached[children] = True
            found.append((slice(start, start + size), own, children))
    numbers, layers, count = np.arange(len(variables)), [], 2
    for values, own, children in reversed(found):
        numbers[own] = np.arange(count, count + len(own))
        layers.append(Layer(values, slice(count, count := count + len(own)), numbers[children]))
    return Circuit(tuple(layers), numbers[roots], count)
