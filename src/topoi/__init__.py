"""Make the social assumptions in text explicit."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from topoi.runtime.errors import TopoiError

if TYPE_CHECKING:
    from topoi.api.auditing import audit, demo
    from topoi.api.matching import events

__all__ = ["TopoiError", "audit", "demo", "events"]

# Imported on first use, so that `topoi --help` loads no numerical library.
_MODULES = {"audit": "auditing", "demo": "auditing", "events": "matching"}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("topoi")
    if name not in _MODULES:
        raise AttributeError(f"module 'topoi' has no attribute {name!r}")
    return getattr(import_module(f"topoi.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
