"""The types of arguments in Topoi's language: what values they may have, and where a variable may be shared."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

import polars as pl

from topoi.logic.program import Comparison, Constant, Literal, Predicate, Rule, Variable
from topoi.logic.syntax.declarations import Declaration, Parameter
from topoi.logic.syntax.parsing import suggestion
from topoi.runtime.errors import listed
from topoi.tables.spelling import label_key

_WHOLE = r"^(-?\d+)\.0$"  # is the same without its ".0": a frame's ids become floats where some are missing


def tidy_cells(cells: pl.Series, parameter: Parameter) -> tuple[pl.Series, pl.Series]:
    """As rules spell them, or null; and which do not fit their type."""
    if parameter.type in ("text", "exact"):
        return cells.fill_null("") if parameter.type == "text" else cells, cells.is_null() & False
    tidy, given = _tidied(cells, parameter), without_gaps(cells).is_not_null()
    return tidy if parameter.values else tidy.zip_with(given, tidy.clear(len(tidy))), given & tidy.is_null()


def without_gaps(cells: pl.Series) -> pl.Series:
    """R and pandas write a word for an empty cell."""
    return cells.replace(["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"], None)


def tidy_constant(constant: Constant, parameter: Parameter, predicate: str) -> Constant:
    if (value := _tidied(pl.Series([constant.value]), parameter)[0]) is None:
        constant.at.fail(f"in {predicate}, {misfit(constant.value, parameter)}")
    return replace(constant, value=value)


def check_types(
    rules: Sequence[Rule], declarations: Mapping[str, Declaration], predicates: Mapping[str, Predicate]
) -> list[str]:
    """Refuses what can never match. Returns notes on what only happens not to."""
    values, notes = _Values(predicates), []
    for rule in rules:
        first: dict[str, tuple[str, Parameter]] = {}
        literals = [each for each in rule.parts() if isinstance(each, Literal)]
        for literal in literals:
            for argument, parameter in zip(literal.arguments, declarations[literal.predicate].parameters, strict=True):
                use = (literal.predicate, parameter)
                if isinstance(argument, Constant):
                    notes += _check_constant(argument, values.of(*use), f'"{parameter.name}" of {literal.predicate}')
                    continue
                if argument.name.casefold() in map(str.casefold, parameter.values):
                    argument.at.fail(
                        f"with a capital, {argument.name} is a variable. Put the value in quotes, "
                        "or rename the variable."
                    )
                if "#" not in literal.predicate:  # a function's atoms come from the others'
                    _check_shared(argument, first.setdefault(argument.name, use), use, values)
        notes += _slips([each for part in rule.parts() for each in part.arguments if isinstance(each, Variable)])
        for part in rule.parts():
            if isinstance(part, Comparison) and part.operator in ("=", "!="):
                for one, other in (part.arguments, part.arguments[::-1]):
                    if isinstance(one, Variable) and isinstance(other, Constant) and one.name in first:
                        notes += _check_constant(other, values.of(*first[one.name]), f"value of {one.name}")
    return list(dict.fromkeys(notes))


class _Values:
    def __init__(self, predicates: Mapping[str, Predicate]) -> None:
        self._predicates = predicates
        self._found: dict[tuple[str, str], pl.Series] = {}
        self._compared: set[object] = set()

    def of(self, name: str, parameter: Parameter) -> pl.Series:
        if (name, parameter.name) not in self._found:
            frames = (self._predicates[name].observed, self._predicates[name].targets)
            cells = pl.concat([frame[parameter.name] for frame in frames if frame is not None])
            self._found[name, parameter.name] = pl.Series(parameter.values) if parameter.values else cells.unique()
        return self._found[name, parameter.name]

    def look_alike(self, first: tuple[str, Parameter], second: tuple[str, Parameter]) -> list[str]:
        if (first, second) in self._compared:
            return []
        self._compared.add((first, second))
        cells = pl.concat([self.of(*each).alias("") for each in (first, second)]).unique().sort()
        keys = label_key(cells)
        twins = keys.filter(keys.is_duplicated())
        return cells.filter(keys == twins[0]).to_list() if len(twins) else []


def _slips(variables: Sequence[Variable]) -> list[str]:
    """A misspelt variable matches anything."""
    names = [each.name for each in variables if "#" not in each.name]
    lone = [each for each in variables if len(each.name) > 3 and names.count(each.name) == 1]
    return [
        f"{each.at}: {each.name} occurs only here. Is it {other}?"
        for each in lone
        for other in get_close_matches(each.name, set(names) - {each.name}, 1, 0.8)
        if other.rstrip("0123456789") != each.name.rstrip("0123456789")
    ]


def _check_constant(constant: Constant, values: pl.Series, what: str) -> list[str]:
    if values.is_empty() or constant.value in values:
        return []
    if len(alike := values.filter(label_key(values) == label_key(pl.Series([constant.value]))[0])):
        constant.at.fail(f'the data spells this "{alike.min()!s}". Write it so, in quotes.')
    hint = suggestion(constant.value, values.sort().head(1000))
    return [f"{constant.at}: no {what} is {listed([constant.value])}. {hint}".strip()]


def _check_shared(
    variable: Variable, first: tuple[str, Parameter], second: tuple[str, Parameter], values: _Values
) -> None:
    (name, one), (other_name, other) = first, second
    ours, theirs = values.of(*first), values.of(*second)
    if not {one.type, other.type} & {"text", "exact", "number"} and (alike := values.look_alike(first, second)):
        variable.at.fail(
            f"this can be {listed(alike)}, which differ only in how they are typed. If they are one, spell them alike. "
            f'If not, declare "{other.name}: exact" in {other_name}.'
        )
    typed = one.type != other.type and not {one.type, other.type} & {None, "exact"}
    if typed or (len(ours) and len(theirs) and not ours.is_in(theirs.implode()).any()):
        why = (
            "those are different types"
            if typed
            else f"those have no value in common ({listed([ours.min(), theirs.min()])})"
        )
        variable.at.fail(
            f'{variable.name} is the "{other.kind}" of {other_name} here, but the "{one.kind}" of {name} before, '
            f"and {why}. Check the order of the arguments."
        )


def _tidied(cells: pl.Series, parameter: Parameter) -> pl.Series:
    """Null where a cell does not fit."""
    if parameter.type in ("text", "exact"):
        return cells
    if parameter.values:
        known = label_key(pl.Series(parameter.values))
        return label_key(cells).replace_strict(known, pl.Series(parameter.values), default=None, return_dtype=pl.String)
    if parameter.type == "number":
        cells = (
            cells.str.replace(r"^(-?\d*),(\d{1,2}|\d{4,})$", "${1}.${2}")
            .cast(pl.Float64, strict=False)
            .fill_nan(None)
            .cast(pl.String)
        )
    return cells.str.normalize("NFC").str.replace(_WHOLE, "${1}")


def misfit(value: str, parameter: Parameter) -> str:
    allowed = f"one of {listed(parameter.values, most=20)}" if parameter.values else "a number"
    return f'"{parameter.name}" must be {allowed}, not {listed([value])}.'
