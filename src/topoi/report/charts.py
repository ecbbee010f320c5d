"""The geometry of the reports' charts, which the templates draw in HTML so that they print and scale."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from topoi.stats.intervals import Estimate


@dataclass(frozen=True)
class Axis:
    """A horizontal scale with round ticks, always showing zero."""

    ticks: tuple[float, ...]

    @classmethod
    def around(cls, estimates: Iterable[Estimate]) -> "Axis":
        """
        >>> Axis.around([Estimate(0.2, -0.1, 0.55)]).ticks
        (-0.2, 0.0, 0.2, 0.4, 0.6)
        """
        ends = [0.0, *(end for estimate in estimates for end in (estimate.low, estimate.high))]
        low, high = min(ends), max(max(ends), 1e-3)
        power = 10 ** math.floor(math.log10((high - low) / 4))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= (high - low) / 4)
        return cls(tuple(round(step * tick, 9) for tick in range(math.floor(low / step), math.ceil(high / step) + 1)))

    def place(self, value: float) -> str:
        """As a CSS percentage of the width."""
        return f"{100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.1f}%"


def heat(gap: float, rows: int) -> str:
    """A cell's colour for a share that is `gap` above the usual: orange above, blue below, full at 0.4.

    It fades with few rows, where a large gap means little.
    """
    colour = "230, 126, 34" if gap > 0 else "66, 133, 190"
    return f"rgba({colour}, {0.8 * min(abs(gap) / 0.4, 1) * rows / (rows + 20):.2f})"
