"""Make the social assumptions in text explicit."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from topoi.runtime.errors import TopoiError

if TYPE_CHECKING:
    from topoi.api import qa
    from topoi.api.auditing import audit, demo
    from topoi.api.classifying import predict, train
    from topoi.api.coding import code, codebook
    from topoi.api.errors import errors
    from topoi.api.estimator import TextClassifier
    from topoi.api.matching import events
    from topoi.api.opinions import opinions
    from topoi.api.prevalence import prevalence
    from topoi.api.rules import check, explain, infer, learn, neighbours
    from topoi.api.themes import themes

__all__ = [
    "TextClassifier",
    "TopoiError",
    "audit",
    "check",
    "code",
    "codebook",
    "demo",
    "errors",
    "events",
    "explain",
    "infer",
    "learn",
    "neighbours",
    "opinions",
    "predict",
    "prevalence",
    "qa",
    "themes",
    "train",
]

# Imported on first use, so that `topoi --help` loads no numerical library.
_MODULES = {
    "audit": "auditing",
    "check": "rules",
    "explain": "rules",
    "infer": "rules",
    "learn": "rules",
    "neighbours": "rules",
    "code": "coding",
    "codebook": "coding",
    "demo": "auditing",
    "errors": "errors",
    "events": "matching",
    "opinions": "opinions",
    "prevalence": "prevalence",
    "predict": "classifying",
    "themes": "themes",
    "train": "classifying",
    "TextClassifier": "estimator",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("topoi")
    if name == "qa":
        return import_module("topoi.api.qa")
    if name not in _MODULES:
        raise AttributeError(f"module 'topoi' has no attribute {name!r}")
    return getattr(import_module(f"topoi.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
