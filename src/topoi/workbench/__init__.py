"""The web app in which a person builds themes and rules. `serve` starts it."""

from topoi.workbench.serving import serve

__all__ = ["serve"]
