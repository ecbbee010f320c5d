"""The options of the commands for rule programs, checked once. Importing this loads no numerical library."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from topoi.api.arguments import check_seed, several
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError, require_choice, require_range

_RANGES = {"folds": (0, 5), "epochs": (1, 10_000), "batch_size": (1, 10**6), "samples": (1, 10**9)}
_CHOICES = {"mode": ("map", "soft", "marginal"), "method": ("local", "joint", "global", "likelihood", "weak")}
_ONLY_PROBLOG, _NOT_PROBLOG = ("examples", "samples"), ("functions", "evidence", "cluster", "method")


@dataclass(frozen=True)
class Call:
    program: Any  # a path, or a result of `learn`
    model: Any = None  # the same
    mode: str | None = None
    method: str | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    functions: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    networks: Mapping[str, Any] = field(default_factory=dict)
    evidence: list[Any] = field(default_factory=list)
    query: list[str] = field(default_factory=list)
    examples: Any = None
    group: str | None = None
    samples: int | None = None
    folds: int | None = None
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    time_limit: float = defaults.TIME_LIMIT
    cluster: str | None = None
    device: str = "auto"
    resume: bool = False
    seed: int = defaults.SEED
    out: Path | None = None
    format: str = "csv"

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "Call":
        """From a function's arguments, of which None leaves the default."""
        given = {each.name: value for each in fields(cls) if (value := arguments.get(each.name)) is not None}
        given |= {
            name: require_range(_flag(name), given[name], *ends) for name, ends in _RANGES.items() if name in given
        }
        given |= {
            name: Path(given[name]).expanduser()
            for name in ("program", "model", "out")
            if isinstance(given.get(name), str | os.PathLike)
        }
        given |= {name: _named(name, given.get(name)) for name in ("facts", "functions", "networks")}
        given |= {name: several(given.get(name)) for name in ("evidence", "query")}
        for name in _CHOICES.keys() & given.keys():
            given[name] = str(given[name]).lower()
            require_choice(_flag(name), given[name], _CHOICES[name])
        for name, most in (("time_limit", 1e7), ("learning_rate", 1.0)):
            if name in given and not (isinstance(given[name], Real) and 0 < given[name] <= most):
                raise TopoiError(
                    f"{_flag(name)} is {given[name]}, but must be a number above 0 and at most {most:,.0f}."
                )
        given |= {name: float(given[name]) for name in ("time_limit", "learning_rate") if name in given}
        if not all(map(callable, given["functions"].values())):
            raise TopoiError('`functions` gives each name its function, as in {"sounds": sounds}.')
        given["seed"] = check_seed(given.get("seed", defaults.SEED))
        call = cls(**given)
        for name in _NOT_PROBLOG if call.is_problog else _ONLY_PROBLOG:
            if name in given and not (isinstance(given[name], list | dict) and not given[name]):
                raise TopoiError(f"{_flag(name)} is {'not' if call.is_problog else 'only'} for ProbLog's .pl programs.")
        return call

    @property
    def is_problog(self) -> bool:
        return isinstance(self.program, Path) and self.program.suffix.lower() == ".pl" and not self.program.is_dir()

    def options(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}


@contextmanager
def model_folder(model: Any) -> Iterator[Path]:
    """A result of `topoi.learn` goes through a folder too, so that it acts just as it will once saved."""
    if isinstance(model, str | os.PathLike):
        yield Path(model).expanduser()
        return
    if not hasattr(model, "draft"):
        raise TopoiError(f"Expected a path or a result of topoi.learn, not {type(model).__name__}.")
    with TemporaryDirectory() as folder:
        with model.draft.saving(Path(folder) / "model"):
            pass
        yield Path(folder) / "model"


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _named(option: str, given: Any) -> dict[str, Any]:
    """A mapping, or "NAME=VALUE" texts, as the command line has them."""
    if isinstance(given, Mapping):
        return dict(given)
    pairs = [each.partition("=") if isinstance(each, str) else ("", "", "") for each in several(given)]
    if not all(name and value for name, _, value in pairs):
        hint = (
            "NAME=FILE, with the name of a predicate or of a file in the program"
            if option == "facts"
            else "a name for each"
        )
        raise TopoiError(f"{_flag(option)} takes {hint}.")
    if len({name for name, _, _ in pairs}) < len(pairs):
        raise TopoiError(f"{_flag(option)} has a name twice. Give each once.")
    return {name: value for name, _, value in pairs}
