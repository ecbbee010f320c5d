"""Atoms that are worked out and not read: `has`, `matches`, and a user's Python functions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from topoi.logic.program import Constant, Predicate
from topoi.logic.syntax.declarations import Declaration
from topoi.logic.syntax.kinds import misfit, tidy_cells
from topoi.runtime.errors import first_line, listed

BUILT_IN = ("has", "matches")
Functions = Mapping[str, Callable[[Any], Any]]


@dataclass(frozen=True)
class Call:
    function: str
    declared: Declaration  # the hidden predicate that holds its atoms
    domains: tuple[tuple[tuple[str, str], ...], ...]  # for each variable that it reads, the predicates and arguments
    constants: tuple[Constant, ...]  # words or patterns

    def predicate(self, predicates: Mapping[str, Predicate], functions: Functions) -> Predicate:
        values, *others = (_values(predicates, each) for each in self.domains)
        if self.function in functions:
            columns = self._called(functions[self.function], values)
        elif self.function == "matches":
            columns = [values.filter(self._matching(values))]
        else:
            columns = self._having(values, others[0] if others else None)
        empty = self.declared.empty
        atoms = pl.DataFrame(dict(zip(empty.observed.columns, columns, strict=False)))
        atoms = atoms if "value" in atoms.columns else atoms.with_columns(value=1.0)
        return replace(empty, observed=atoms.cast(empty.observed.schema).unique(maintain_order=True), shown=False)

    def _matching(self, texts: pl.Series) -> pl.Series:
        found = pl.repeat(False, len(texts), eager=True)
        for each in self.constants:
            try:
                found |= texts.str.contains(f"(?i){each.value}")
            except pl.exceptions.PolarsError as error:
                reason = str(error).partition("error: ")[2].rpartition("error: ")[2]
                each.at.fail(f"this is not a pattern that can be used ({first_line(ValueError(reason))}).")
        return found

    def _having(self, texts: pl.Series, phrases: pl.Series | None) -> list[pl.Series]:
        from topoi.concepts.codebooks.codebook import Entry
        from topoi.concepts.codebooks.counting import WordLists

        lists = [[each.value for each in self.constants]] if phrases is None else [[each] for each in phrases]
        try:
            hits = WordLists([Entry("", words=dict.fromkeys(each)) for each in lists]).hits(texts.to_list())
        except ValueError as error:
            self.declared.at.fail(str(error))
        return [texts.gather(hits["row"]), *([] if phrases is None else [phrases.gather(hits["concept"])])]

    def _called(self, function: Callable[[Any], Any], values: pl.Series) -> list[pl.Series]:
        at, (first, *second) = self.declared.at, self.declared.parameters
        answers = [function(each) for each in (values.cast(pl.Float64) if first.type == "number" else values)]
        if not second:
            for each in answers:
                if each is not None and not (isinstance(each, Real | np.bool_) and 0 <= float(each) <= 1):
                    at.fail(f"{self.function} returned {listed([str(each)])}, not True, False or a number from 0 to 1.")
            truths = pl.Series([float(each or 0) for each in answers], dtype=pl.Float64)
            return [values.filter(truths > 0), truths.filter(truths > 0)]
        several = [each if isinstance(each, list | tuple | set | frozenset) else [each] for each in answers]
        rows = [(row, str(each)) for row, some in enumerate(several) for each in some if each is not None]
        found = pl.DataFrame(sorted(rows), {"row": pl.Int64, "answer": pl.String}, orient="row")
        tidy, unfit = tidy_cells(found["answer"], second[0])
        if unfit.any():
            problem = misfit(found["answer"].filter(unfit)[0], second[0])
            at.fail(f"in what {self.function} returned, {problem} None abstains.")
        return [values.gather(found["row"]).filter(tidy.is_not_null()), tidy.drop_nulls()]


def _values(predicates: Mapping[str, Predicate], uses: Sequence[tuple[str, str]]) -> pl.Series:
    frames = [
        (frame, argument) for name, argument in uses for frame in (predicates[name].observed, predicates[name].targets)
    ]
    return pl.concat([frame[argument].alias("") for frame, argument in frames if frame is not None]).unique(
        maintain_order=True
    )
