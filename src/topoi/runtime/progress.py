"""Notes and progress bars, both on standard error."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def printable(text: str) -> str:
    """`text` without the control characters by which a cell could drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text)


def note(message: str) -> None:
    """Tell the user something that does not stop the work. The `topoi` logger can silence it."""
    logging.getLogger("topoi").warning(printable(message))


@contextmanager
def progress(task: str, total: int) -> Iterator[Callable[[int], None]]:
    """Show a bar where a person is watching, and yield the function that advances it."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    unwatched = not (console.is_terminal or console.is_jupyter)
    with Progress(console=console, transient=True, disable=unwatched, redirect_stdout=False) as bars:
        bar = bars.add_task(task, total=total)
        yield lambda steps: bars.advance(bar, steps)
