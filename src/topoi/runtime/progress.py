"""Notes and progress bars, both on standard error."""

import logging
import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from topoi.runtime.errors import counted

_PACE_SECONDS = 4

# In place of a bar, this is told each task and the share of it that is done. It may raise an error to stop the work.
WATCHER: ContextVar[Callable[[str, float], None] | None] = ContextVar("watcher", default=None)


def printable(text: str) -> str:
    """`text` without the control characters by which a cell could drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text)


def note(message: str) -> None:
    """Tell the user something that does not stop the work. The `topoi` logger can silence it."""
    logging.getLogger("topoi").warning(printable(message))


@contextmanager
def progress(task: str, total: int) -> Iterator[Callable[[int], None]]:
    """Show a bar where a person is watching, and yield the function that advances it."""
    if (watcher := WATCHER.get()) is not None:
        done = 0

        def tell(steps: int) -> None:
            nonlocal done
            watcher(task, (done := done + steps) / max(total, 1))

        tell(0)
        yield tell
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    unwatched = not (console.is_terminal or console.is_jupyter)
    with Progress(console=console, transient=True, disable=unwatched, redirect_stdout=False) as bars:
        bar = bars.add_task(task, total=total)
        yield lambda steps: bars.advance(bar, steps)


class Forecast:
    """Passes steps on to `advance`, and once the pace is known says how long all will take, if that is long."""

    def __init__(self, work: str, total: int, advance: Callable[[int], None]) -> None:
        self._work, self._left, self._advance = work, total, advance
        self._start: float | None = None
        self._timed = 0  # steps since the first, which also paid for warming up

    def __call__(self, steps: int) -> None:
        self._advance(steps)
        self._left -= steps
        if self._start is None:
            self._start = time.monotonic()
            return
        self._timed += steps
        if (elapsed := time.monotonic() - self._start) >= _PACE_SECONDS:
            minutes, self._start = self._left * elapsed / self._timed / 60, math.inf
            if minutes >= 1:
                length = counted(round(minutes), "minute") if minutes < 120 else f"{minutes / 60:.1f} hours"
                note(f"{self._work} should take about {length}.")
