"""ProbLog's terms to and from the texts in tables and results."""

import re

from problog.logic import Constant, Term

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""


def constant(cell: str) -> Term:
    """A number if it is written plainly, or else an atom. A cell is never parsed, so it stays text.

    >>> [str(constant(each)) for each in ("7", "7.0", "0.5", "007", "pro", "It's")]
    ['7', '7', '0.5', "'007'", 'pro', "'It\\\\'s'"]
    """
    if whole := re.fullmatch(r"(0|-?[1-9][0-9]{0,17})(\.0)?", cell):
        return Constant(int(whole[1]))
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,14})?\.[0-9]+|-?[1-9](\.[0-9]+)?[eE][-+][0-9]{1,2}", cell):
        return Constant(float(cell))
    return Term(cell if re.fullmatch(r"[a-z][A-Za-z0-9_]*", cell) else "'" + re.sub(r"(['\\])", r"\\\1", cell) + "'")


def written(term: object) -> str:
    """As ProbLog writes it, without spaces after commas."""
    return re.sub(f"({_QUOTED})|, ", lambda match: match[1] or ",", str(term))


def cell(term: object) -> str:
    """The inverse of `constant`."""
    text = written(term) if isinstance(term, Term | str) else "_"  # the grounder numbers a variable
    return re.sub(r"\\(['\"\\])", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text, re.DOTALL) else text
