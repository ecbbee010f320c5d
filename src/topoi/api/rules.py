"""`topoi.check`, `infer`, `explain`, `learn` and `neighbours`. Each loads only what its kind of program needs."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any

from topoi.api.arguments import PathLike
from topoi.api.calls import Call
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError

Model = Any  # a folder from `learn`, or its result
Named = Mapping[str, Any] | Sequence[str] | None  # or "NAME=VALUE" texts, as the command line has them
Functions = Mapping[str, Callable[[Any], Any]] | None
Paths = PathLike | Sequence[PathLike] | None
Texts = str | Sequence[str] | None


def check(
    program: PathLike,
    *,
    facts: Named = None,
    functions: Functions = None,
    evidence: Paths = None,
    query: Texts = None,
    seed: int = defaults.SEED,
) -> Any:
    """Find a program's mistakes, and how large it would be, without solving it."""
    return _module(call := Call.of(locals()), "weighted").check(call)


def infer(
    program: PathLike | Model,
    *,
    model: Model = None,
    mode: str | None = None,
    facts: Named = None,
    functions: Functions = None,
    networks: Named = None,
    evidence: Paths = None,
    query: Texts = None,
    examples: Any = None,
    group: str | None = None,
    samples: int | None = None,
    time_limit: float = defaults.TIME_LIMIT,
    cluster: str | None = None,
    device: str = "auto",
    seed: int = defaults.SEED,
    out: PathLike | None = None,
    format: str = "csv",
) -> Any:
    """Give each open atom or query of a program, or of a learned model, its value. See `topoi infer --help`."""
    if group is not None and examples is None:
        raise TopoiError("Here --group goes with --examples.")
    return _module(call := Call.of(locals()), "weighted").infer(call)


def explain(
    program: PathLike | Model,
    atom: str,
    *,
    model: Model = None,
    mode: str | None = None,
    facts: Named = None,
    functions: Functions = None,
    networks: Named = None,
    evidence: Paths = None,
    query: Texts = None,
    time_limit: float = defaults.TIME_LIMIT,
    device: str = "auto",
    seed: int = defaults.SEED,
) -> Any:
    """The ground rules for and against an atom such as "Stance(p1,pro)", or in ProbLog its most probable proofs."""
    return _module(call := Call.of(locals()), "weighted").explain(call, atom)


def learn(
    program: PathLike,
    *,
    method: str | None = None,
    mode: str | None = None,
    group: str | None = None,
    folds: int | None = None,
    facts: Named = None,
    functions: Functions = None,
    networks: Named = None,
    evidence: Paths = None,
    query: Texts = None,
    examples: Any = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    time_limit: float = defaults.TIME_LIMIT,
    device: str = "auto",
    resume: bool = False,
    seed: int = defaults.SEED,
    out: PathLike | None = None,
    format: str = "csv",
) -> Any:
    """Learn a program's weights and networks, from labels or from its rules alone. See `topoi learn --help`."""
    return _module(call := Call.of(locals()), "learning").learn(call)


def neighbours(
    model: Model, entity: str, *, kind: str | None = None, count: int = 10, seed: int = defaults.SEED
) -> Any:
    """The entities nearest to one such as "author a12", of its own kind or of `kind`. Nothing here is random."""
    return import_module("topoi.api.learning").neighbours(model, entity, kind, count)


def _module(call: Call, otherwise: str) -> Any:
    try:
        return import_module(f"topoi.api.{'problog' if call.is_problog else otherwise}")
    except ModuleNotFoundError as error:
        if error.name not in ("problog", "oxidd"):
            raise
        raise TopoiError("ProbLog programs need an extra. Install it with: pip install problog oxidd") from error
