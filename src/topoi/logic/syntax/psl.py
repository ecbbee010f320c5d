"""PSL's JSON configurations."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import polars as pl

from topoi.logic.program import Learned, Place, Predicate, Program
from topoi.logic.syntax.facts import closed, distinct_atoms, no_atoms, truth_values
from topoi.logic.syntax.parsing import MAX_CHARACTERS, Files, Fragment
from topoi.logic.syntax.psl_rules import PslRule
from topoi.runtime.errors import TopoiError, counted, listed

_STRING = r'"(?:\\.|[^"\\\n])*+"'
_COMMENT = r"(?:#|//)[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_SPLITS = ("all", "learn", "validation", "infer")
_TYPES = {
    "uniquestringid": False,
    "string": False,
    "uniqueintid": True,
    "integer": True,
    "long": True,
}  # is it numbered?
# Storage, logging, optimisers, weight learning and evaluation.
_HARMLESS = re.compile(
    r"(runtime\.(db|log|learn|validation|output|inference\.(output|commit|clearrules))|runtimestats|postgres|rdbmsdatabase"
    r"|atomstore|memory\w*termstore|streamingtermstore|grounding|parallel|random|(admm)?reasoner|sgd|duallcqp|eval"
    r"|\w+evaluator|weightlearning|gradientdescent|minimizer|\w*gridsearch|hyperband|gpp\w*|search|pairedduallearner"
    r"|log4j|votedperceptron|inference\.(initialvalue|reasoner|termstore|termgenerator|normalize|relax\.\w+))(\..*)?"
)
_USUAL = {"runtime.inference": "true", "inference.relax": "false", "inference.skip": "false", "pam.throw": "true"}
_METHODS = re.compile(r"(.*\.)?(ADMM|SGD|SGDStreaming|MPE|(Distributed)?DualBCD|GradientDescent)Inference")


def parse_psl(text: str, name: str, files: Files, purpose: str) -> Program:
    return _Configuration(text, name, files, purpose).program()


class _Configuration:
    def __init__(self, text: str, name: str, files: Files, purpose: str) -> None:
        self._name, self._files, self._purpose = name, files, purpose
        self._split = "learn" if purpose == "learn" else "infer"
        self._text = re.sub(f"({_STRING})|{_COMMENT}", lambda match: match[1] or re.sub(".", " ", match[0]), text)
        self._learns = False

    def program(self) -> Program:
        try:
            root = json.loads(self._text, strict=False)
        except json.JSONDecodeError as error:
            Place(self._name, self._text, error.pos).fail(f"not valid JSON ({error.msg}).")
        except (RecursionError, ValueError):
            self._at("").fail("the JSON is nested too deeply, or has a number too long to read.")
        root = self._object(root, "", ("rules", "predicates", "options", *_SPLITS[1:]))
        own = self._object(root.get(self._split), self._split, ("rules", "options"))
        options = self._object(root.get("options"), "options") | self._object(own.get("options"), self._split)
        notes = self._check_options(options)
        integers = str(options.get("runtime.db.intids")).lower() == "true"
        predicates: dict[str, Predicate] = {}
        numeric = integers
        for key, entry in self._object(root.get("predicates"), "predicates").items():
            predicate, numbered = self._predicate(key, entry, options, integers)
            if predicate.name.upper() in predicates:
                predicate.at.fail(f"{predicate.name} is listed twice. Merge the two.")
            predicates[predicate.name.upper()], numeric = predicate, numeric or numbered
        if not any(each.is_open for each in predicates.values()):
            self._at("predicates").fail(
                f'nothing is left to decide. Give a predicate some "targets" for "{self._split}".'
            )

        fragments = [each for source in (root.get("rules"), own.get("rules")) for each in self._rules(source)]
        if sum(len(each.text) for each in fragments) > MAX_CHARACTERS:
            self._at("rules").fail(f"the rules have over {MAX_CHARACTERS:,} characters.")
        readers = [PslRule(each, predicates, numeric) for each in fragments]
        read = [reader.read(number) for number, reader in enumerate(readers)]
        learns = self._learns or root.get("learn") or str(options.get("runtime.learn")).lower() == "true"
        if learns and self._purpose == "infer":
            notes.append(
                "PSL would first learn weights for this configuration. Here they are used as they are written. "
                "To learn them, run `topoi learn`, and pass its folder with --model."
            )
        every = {each.name: each for each in predicates.values()} | {
            k: v for each in readers for k, v in each.domains.items()
        }
        learned = None if self._purpose == "infer" else Learned()
        statements = tuple(
            each if each.weight is None else replace(each, learned=learned, squared=rule.squared) for each, rule in read
        )
        rules = tuple(each for _, each in read)
        return Program(
            self._name, every, statements, rules, "soft", self._files.hashes, tuple(notes), trusts_evidence=True
        )

    def _check_options(self, options: dict[str, Any]) -> list[str]:
        for key, value in options.items():
            usual = _USUAL.get(key) == str(value).lower() or (
                key == "runtime.inference.method" and _METHODS.fullmatch(str(value))
            )
            if not (usual or _HARMLESS.fullmatch(key)):
                self._at(key).fail(
                    f"the option {listed([key])} is not supported with this value, and may change the model. Drop it."
                )
        return [f"PSL's options for storage, logging and optimisers have no effect here: {listed(options)}."] * bool(
            options
        )

    def _predicate(self, key: str, entry: Any, options: dict[str, Any], integers: bool) -> tuple[Predicate, bool]:
        known = (
            "name",
            "arity",
            "type",
            "types",
            "forceOpen",
            "observations",
            "targets",
            "truth",
            "evaluations",
            "options",
        )
        entry, at = self._object(entry, key, known), self._at(key)
        name, _, arity = key.partition("/")
        types = self._list(entry.get("types"), key)
        sizes = {str(each) for each in (arity, entry.get("arity"), len(types)) if each}
        if (
            not re.fullmatch(r"[A-Za-z_$][\w$]{0,99}", name, re.ASCII)
            or len(sizes) != 1
            or not re.fullmatch("[1-9][0-9]?", min(sizes))
        ):
            at.fail('expected a name and one number of arguments, as in "Knows/2".')
        if str(entry.get("type") or "StandardPredicate").rpartition(".")[2] != "StandardPredicate":
            at.fail(
                f"predicates of type {listed([str(entry['type'])])} are not supported. List the atoms as observations."
            )
        if unknown := [each for each in map(str, types) if each.lower() not in _TYPES]:
            at.fail(f"arguments of type {listed(unknown)} are not supported. Use UniqueStringID or UniqueIntID.")
        arguments = tuple(f"argument_{number}" for number in range(1, int(min(sizes)) + 1))
        numbered = [_TYPES[str(each).lower()] for each in types] or [integers] * len(arguments)
        observed, targets, truth = (
            distinct_atoms(self._atoms(entry.get(role), key, arguments, numbered, role == "targets"), name, at)
            for role in ("observations", "targets", "truth")
        )
        is_open = bool(self._in_split(entry.get("targets"), key)) or str(entry.get("forceOpen")).lower() == "true"
        if truth.height and str(options.get("eval.closetruth")).lower() == "true":
            truth = closed(truth, targets)
        choice, threshold = self._scoring(self._list(entry.get("evaluations"), key), options, arguments, key)
        return Predicate(
            name,
            arguments,
            at,
            observed,
            targets if is_open else None,
            truth if truth.height else None,
            (),
            choice,
            threshold,
        ), all(numbered)

    def _scoring(
        self, evaluations: list[Any], options: dict[str, Any], arguments: tuple[str, ...], key: str
    ) -> tuple[tuple[str, ...], float]:
        choice: tuple[str, ...] = ()
        threshold = 0.5
        for each in evaluations:
            entry = {"evaluator": each} if isinstance(each, str) else self._object(each, key)
            own = options | self._object(entry.get("options"), key)
            try:
                threshold = float(own.get("discreteevaluator.threshold", threshold))
                if "Categorical" in str(entry.get("evaluator")):
                    indexes = re.split("[:,]", str(own.get("categoricalevaluator.categoryindexes", "-1")))
                    choice = tuple(dict.fromkeys(arguments[int(index)] for index in indexes))
            except (ValueError, TypeError, IndexError):
                self._at(key).fail(
                    "an evaluator's threshold must be a number, and its category indexes those of arguments."
                )
        return choice, threshold

    def _atoms(
        self, source: Any, key: str, arguments: tuple[str, ...], numbered: list[bool], bare: bool
    ) -> pl.DataFrame:
        items, frames = self._in_split(source, key), [no_atoms(arguments)]
        for path in (self._files.find(each, self._at(each)) for each in items if isinstance(each, str)):
            lines = pl.Series([self._files.text(path)]).str.split("\n").explode().str.strip_chars()
            frames.append(_rows(lines, arguments, numbered, f"{path.name}:"))
        if inline := [each for each in items if not isinstance(each, str)]:
            if not all(
                isinstance(row, list) and not any(isinstance(cell, list | dict | None) for cell in row)
                for row in inline
            ):
                self._at(key).fail(
                    'each atom is a list of its arguments and perhaps its value, such as ["a", "b", 0.5].'
                )
            lines = pl.Series(["\t".join(map(str, row)).encode(errors="replace").decode() for row in inline])
            frames.append(_rows(lines, arguments, numbered, f"{self._at(key)}: row "))
        return pl.concat(frames).drop(["value"] * bare)

    def _rules(self, source: Any) -> Iterator[Fragment]:
        if isinstance(source, str):
            path = self._files.part(source, self._at(source))
            text = self._files.text(path)
            text = re.sub(
                f"({_STRING}|'(?:\\\\.|[^'\\\\\\n])*+')|{_COMMENT}", lambda m: m[1] or re.sub(".", " ", m[0]), text
            )
            # A rule takes one line, and goes on after an operator or before one.
            for match in re.finditer(r"\S(?:[&|>,+=(]\s*\n|\n\s*(?=[&|{^=]|\.(?!\d)|->|>>|<[-<=]|>=)|.)*+", text):
                yield Fragment.of(path.name, text, *match.span())
            return
        for rule in self._list(source, "rules"):
            if not isinstance(rule, str):
                self._at("rules").fail('"rules" is a list of texts, or the path of a file of rules.')
            yield Fragment(rule, lambda index, rule=rule: self._within(rule, index))  # type: ignore[misc]

    def _in_split(self, source: Any, key: str) -> list[Any]:
        if not isinstance(source, dict):
            return self._list(source, key)
        splits = self._object(source, key, _SPLITS)
        self._learns |= bool(splits.get("learn"))
        return [*self._list(splits.get("all"), key), *self._list(splits.get(self._split), key)]

    def _list(self, value: Any, key: str) -> list[Any]:
        if not isinstance(value, list | None):
            self._at(key).fail(f"under {listed([key])}, expected a list in square brackets.")
        return value or []

    def _object(self, value: Any, key: str, known: tuple[str, ...] = ()) -> dict[str, Any]:
        if not isinstance(value, dict | None):
            self._at(key).fail("expected an object in curly brackets here.")
        for name in value or ():
            if known and name not in known:
                self._at(name).fail(f"{listed([name])} is not supported here. What is: {listed(known, most=12)}.")
        return value or {}

    @cached_property
    def _starts(self) -> dict[str, int]:
        """Where each string first stands."""
        starts: dict[str, int] = {}
        for match in re.finditer(_STRING, self._text):
            starts.setdefault(json.loads(match[0], strict=False) if "\\" in match[0] else match[0][1:-1], match.start())
        return starts

    def _at(self, string: str) -> Place:
        return Place(self._name, self._text, self._starts.get(string, 0) if string else 0)

    def _within(self, string: str, index: int) -> Place:
        start = self._at(string).index + 1
        before = re.compile(rf"(?:\\u....|\\.|[\s\S]){{0,{index}}}").match(self._text, start)
        return Place(self._name, self._text, before.end() if before else start)


def _rows(lines: pl.Series, arguments: tuple[str, ...], numbered: list[bool], where: str) -> pl.DataFrame:
    """From lines with tabs between the arguments and any value."""
    names = [*arguments, "value", "more"]
    cells = lines.str.splitn("\t", len(names)).struct.rename_fields(names).struct.unnest()
    cells = cells.with_columns(pl.all().str.strip_chars()).with_row_index("line", 1).filter(lines != "")
    numbers = {
        name: pl.col(name).cast(pl.Int64, strict=False).cast(pl.String)
        for name, is_one in zip(arguments, numbered, strict=True)
        if is_one
    }
    cells = cells.with_columns(**numbers)
    if (bad := cells.filter(pl.any_horizontal(pl.col(arguments).is_null()) | pl.col("more").is_not_null())).height:
        kind = "whole number" if numbers else "argument"
        raise TopoiError(
            f"{where}{bad['line'][0]}: expected {counted(len(arguments), kind)} and perhaps a value, with tabs between."
        )
    return cells.select(*arguments, truth_values(cells["value"], cells["line"], where).fill_null(1.0))
