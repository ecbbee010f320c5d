"""The one error that a user's input can cause, and helpers for wording it."""

from collections.abc import Iterable
from numbers import Integral


class TopoiError(ValueError):
    """A mistake in the input or the options. The message says where, what, and what to do next."""


def listed(items: Iterable[object], most: int = 8) -> str:
    """The first few items, with texts in quotes.

    >>> listed(["pro", "anti"]), listed(range(1, 9), most=3)
    ('"pro", "anti"', '1, 2, 3 and 5 more')
    """
    shown = [f'"{item[:60]}"' if isinstance(item, str) else str(item) for item in items]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(2352, "text")
    ('1 row', '2,352 texts')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_line(error: BaseException) -> str:
    """What a library's error says, short enough to quote in a message."""
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200]


def require_choice(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise TopoiError(f'{option} is "{value}", but must be one of {listed(choices)}.')


def require_range(option: str, value: object, least: int, most: int) -> int:
    """`value` as a plain int; it may be one of numpy's."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise TopoiError(f"{option} is {value}, but must be a whole number from {least:,} to {most:,}.")
    return int(value)
