"""Alchemy's Markov logic networks: a .mln file of declarations and formulas, with .db files of evidence."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import polars as pl
from lark import Token, Tree

from topoi.logic.program import (
    Argument,
    Comparison,
    Constant,
    Learned,
    Literal,
    Place,
    Predicate,
    Program,
    Rule,
    Statement,
    Variable,
)
from topoi.logic.syntax.evidence import Domains, read_evidence, without_comments
from topoi.logic.syntax.expressions import bare, parts_of
from topoi.logic.syntax.facts import closed, every_atom, no_atoms, with_rivals
from topoi.logic.syntax.formulas import (
    Clause,
    Connective,
    Formula,
    Quantified,
    clause_rule,
    clauses,
    implication,
    negation,
    one_of_rule,
    opposite,
)
from topoi.logic.syntax.parsing import Files, Fragment, check_use, suggestion, unquoted
from topoi.logic.syntax.supplies import Supplies
from topoi.runtime.errors import TopoiError, listed

_GRAMMAR = r"""
start: (_line? _NEWLINE)*
_line: domain | function | formula
domain: NAME "=" _OPEN (_value | DOTS) (_COMMA (_value | DOTS))* _CLOSE
function: NAME atom | atom "=" NAME
formula: [WEIGHT] quantified [PERIOD]
?quantified: QUANTIFIER NAME (_COMMA NAME)* quantified -> quantifier
    | iff
?iff: implies (_IFF implies)*
?implies: either (_IMPLIES (implies | inner))?
?either: both (_OR (both | inner))*
?both: unary (_AND (unary | inner))*
inner: QUANTIFIER NAME (_COMMA NAME)* quantified -> quantifier
?unary: "!" (unary | inner) -> negated
    | "*" atom -> starred
    | "(" quantified ")" -> bracket
    | "[" quantified "]" -> indivisible
    | _value COMPARE _value -> relation
    | NAME "=" _value -> equal
    | atom
atom: NAME "(" _argument (_COMMA _argument)* ")"
_argument: _value | plus | unique | atom
plus: "+" NAME
unique: NAME "!"
_value: NAME | INTEGER | STRING

QUANTIFIER.2: /(?i:exists?|forall)(?=[ \t])/
_OR.2: /v(?![\w'-])\s*/
_AND: /\^\s*/
_IMPLIES.2: /=>\s*/
_IFF.3: /<=>\s*/
COMPARE: /!=|[<>]=?/
_COMMA: /,\s*/
_OPEN: /\{\s*/
_CLOSE: /\s*\}/
DOTS: "..."
PERIOD: "."
WEIGHT.2: /[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?(?=[ \t(!*\[])/
INTEGER: /-?\d+(?![\w])/
NAME: /\w[\w'-]*/
STRING: /"(\\.|[^"\\\n])*"/
_NEWLINE: "\n"
%ignore /[ \t]+/
"""
_EXPECTED = {"NAME": "a name", "WEIGHT": "a weight", "_NEWLINE": "a line break", "_AND": '"^"', "_OR": '"v"'}
_EXPECTED |= {"_IMPLIES": '"=>"', "_IFF": '"<=>"', "_COMMA": '","', "_CLOSE": '"}"', "_OPEN": '"{"'}
_ORDERINGS = {"lessThan": "<", "lessThanEq": "<=", "greaterThan": ">", "greaterThanEq": ">="}
_BUILT_IN = ("substr", "succ", "plus", "minus", "times", "dividedBy", "mod", "concat")
_MOST_STARS, _LONGEST_RANGE = 8, 1_000_000


def parse_alchemy(text: str, name: str, files: Files, supplies: Supplies) -> Program:
    fragment, query = Fragment.of(name, without_comments(text) + "\n"), supplies.query
    if include := re.search(r"(?m)^[ \t]*#include", text):
        fragment.place(include.start()).fail("#include is not supported. Paste the file in.")
    network = _Network(fragment, learning=supplies.purpose != "infer")
    formulas = [node for node in fragment.parse(_GRAMMAR, _EXPECTED).children if not network.declare(node)]
    for node in formulas:  # a formula's constants belong to their types, and EXIST needs all of those
        network.collect_constants(node)
    if not query:
        raise TopoiError(
            f"Name the predicates to infer with --query. {name} has {listed(network.predicates, most=20)}."
        )
    for each in query:
        if "(" in each:
            raise TopoiError("--query takes the names of predicates, without arguments. Pick atoms from the answer.")
        if each not in network.predicates:
            hint = suggestion(each, network.predicates) or f"It has {listed(network.predicates, most=20)}."
            raise TopoiError(f'--query "{each}" is not a predicate of {name}. {hint}')
    known = read_evidence(supplies.evidence, files, network.predicates, network.domains)
    labels = {each: known.pop(each) for each in query if each in known and supplies.purpose == "learn"}
    predicates = {
        name: _filled(each, known.get(name), name in query, network.domains)
        for name, each in network.predicates.items()
    }
    for each, atoms in labels.items():
        targets = predicates[each].targets
        assert targets is not None
        predicates[each] = replace(predicates[each], truth=closed(atoms, targets).drop_nulls())
    network.predicates = predicates
    statements: list[Statement] = []
    rules = [rule for node in formulas for rule in network.rules(node, statements)]
    for predicate in predicates.values():
        if predicate.is_open and predicate.choice:
            statement, rule = one_of_rule(predicate, len(statements))
            statements.append(statement)
            rules.append(rule)
    hidden = [each.name for each in predicates.values() if each.is_open and each.name not in known and not each.shown]
    notes = [f"With no evidence on {listed(hidden)}, its atoms are unknown and not false, as in Alchemy."] * bool(
        hidden
    )
    types = network.type_predicates()
    return Program(name, predicates | types, tuple(statements), tuple(rules), "marginal", files.hashes, tuple(notes))


def _filled(predicate: Predicate, known: pl.DataFrame | None, queried: bool, domains: Domains) -> Predicate:
    """A predicate with evidence is false wherever that is silent, unless it is queried. "?" marks an unknown atom."""
    columns = {argument: domains.of(kind) for argument, kind in zip(predicate.arguments, predicate.kinds, strict=True)}
    for kind, values in zip(predicate.kinds, columns.values(), strict=True):
        if values.is_empty():
            predicate.at.fail(
                f'the type "{kind}" has no constants. List them, as in {kind} = {{A, B}}, or pass --evidence.'
            )
    stated = no_atoms(predicate.arguments) if known is None else known
    observed, unknown = stated.drop_nulls(), stated.filter(pl.col("value").is_null()).drop("value")
    if known is not None and not queried and unknown.is_empty():
        return replace(predicate, observed=observed, shown=False)
    observed = with_rivals(observed, {argument: columns[argument].to_list() for argument in predicate.choice})
    every = every_atom(
        [values.to_frame(argument) for argument, values in columns.items()], predicate.name, predicate.at
    )
    rest = every.join(observed, on=predicate.arguments, how="anti", maintain_order="left")
    if known is not None and not queried:
        false = rest.join(unknown, on=predicate.arguments, how="anti", maintain_order="left").with_columns(value=0.0)
        observed, rest = (
            pl.concat([observed, false]),
            rest.join(unknown, on=predicate.arguments, how="semi", maintain_order="left"),
        )
    return replace(predicate, observed=observed, targets=rest, shown=queried)


class _Network:
    def __init__(self, fragment: Fragment, learning: bool) -> None:
        self.fragment, self.at, self._learning = fragment, fragment.at, learning
        self.predicates: dict[str, Predicate] = {}
        self.domains = Domains()
        self._types: dict[str, str] = {}  # of the variables in one formula
        self._signs: dict[int, bool] = {}  # whether each starred atom is negated

    def declare(self, node: Any) -> bool:
        """Whether the line is a declaration. The first bare use of a predicate is one."""
        kind, parts = parts_of(node)
        if kind == "function":
            self.at(node).fail("functions are not supported. Declare a predicate with a ! argument for the result.")
        if kind == "domain":
            self.domains.add(str(parts[0]), self._constants(parts[1:]))
            return True
        weight, atom, period = parts
        if weight or period or parts_of(atom)[0] != "atom" or atom.children[0] in self.predicates:
            return False
        name, *arguments = atom.children
        tokens = [each.children[0] if parts_of(each)[0] == "unique" else each for each in arguments]
        if len(tokens) > 50 or not all(isinstance(each, Token) and each.type == "NAME" for each in tokens):
            self.at(atom).fail("a declaration lists up to 50 types, as in Friends(person, person).")
        if name.casefold() in map(str.casefold, self.predicates):
            self.at(atom).fail(f"{name} differs from another predicate in letter case alone. Rename it.")
        kinds = tuple(map(str, tokens))
        names = tuple(
            f"{kind}_{at}" if kinds.count(kind) > 1 or kind == "value" else kind for at, kind in enumerate(kinds, 1)
        )
        names = names if len(set(names)) == len(names) else tuple(f"argument_{at}" for at in range(1, len(names) + 1))
        choice = tuple(each for each, argument in zip(names, arguments, strict=True) if isinstance(argument, Tree))
        self.predicates[str(name)] = Predicate(
            str(name), names, self.at(atom), no_atoms(names), kinds=kinds, choice=choice
        )
        return True

    def collect_constants(self, node: Any) -> None:
        for atom in node.find_data("atom"):
            for argument in atom.children[1:]:
                if parts_of(argument)[0] in ("atom", "unique"):
                    self.at(argument).fail(
                        'functions are not supported, and "!" belongs after a type in a declaration.'
                    )
        for atom in node.find_data("atom"):
            name, *arguments = atom.children
            if name in _BUILT_IN and name not in self.predicates:
                self.at(atom).fail(f"Alchemy's built-in {name} is not supported. List its atoms as evidence.")
            if name not in _ORDERINGS or name in self.predicates or len(arguments) != 2:
                predicate = check_use(
                    name, len(arguments), self.at(atom), self.predicates, "Declare it on a line of its own first."
                )
                for argument, kind in zip(arguments, predicate.kinds, strict=True):
                    if isinstance(argument, Token) and not _is_variable(argument):
                        self.domains.add(kind, [unquoted(argument)])

    def type_predicates(self) -> dict[str, Predicate]:
        kinds = {kind: each.at for each in self.predicates.values() for kind in each.kinds}
        return {
            f"#{kind}": Predicate(
                f"#{kind}",
                ("constant",),
                at,
                pl.DataFrame({"constant": self.domains.of(kind), "value": 1.0}),
                shown=False,
            )
            for kind, at in kinds.items()
        }

    def rules(self, node: Any, statements: list[Statement]) -> list[Rule]:
        """Adds the statement to `statements`. Alchemy shares a formula's weight equally among its clauses."""
        (mark, body, period), at = node.children, self.at(node)
        if (mark and period) or not (mark or period or self._learning):
            at.fail("a formula either starts with a weight, or is hard and ends with a full stop. Learn or add one.")
        weight = None if period else self.fragment.number(mark) if mark else 0.0
        stars, plus = (
            [id(each) for each in node.find_data("starred")],
            [each.children[0] for each in node.find_data("plus")],
        )
        learned = Learned(tuple(sorted(map(str, set(plus))))) if self._learning and weight is not None else None
        if learned and stars:
            at.fail('weights cannot be learned for a formula with "*". Write out each sign.')
        if len(stars) > _MOST_STARS:
            at.fail(f'a formula may have at most {_MOST_STARS} atoms with "*".')
        statements.append(replace(self.fragment.statement(node, [body], weight, _is_variable), learned=learned))
        rules = []
        for signs in product((False, True), repeat=len(stars)):
            self._types, self._signs = {}, dict(zip(stars, signs, strict=True))
            found = [(tuple(dict.fromkeys(each)), 1.0) for each in clauses(self._formula(body, {}), at)]
            units = [each[0] for each, _ in found if len(each) == 1 and not getattr(each[0], "summed", ())]
            if (
                weight is not None and len(units) > 1
            ):  # it turns a conjunction of literals into one clause of the opposite weight
                found = [each for each in found if each[0][0] not in units or each[0][1:]] + [
                    (tuple(map(opposite, units)), -1.0)
                ]
            rules += [
                replace(
                    self._rule(each, len(statements) - 1, weight and sign * weight / len(found), at),
                    share=sign / len(found),
                )
                for each, sign in found
            ]
            if len(rules) > 1024:
                at.fail("this formula has over 1,024 clauses. Split it.")
        return rules

    def _rule(self, clause: Clause, statement: int, weight: float | None, at: Place) -> Rule:
        def ranging(names: Sequence[str]) -> tuple[Literal, ...]:
            for name in set(names) - self._types.keys():
                at.fail(f"{name.partition('#')[0]} is in no predicate, so its type is unknown.")
            return tuple(Literal(f"#{self._types[name]}", (Variable(name, at),), at) for name in dict.fromkeys(names))

        rule = clause_rule(
            clause,
            statement,
            weight,
            lambda each: not each.summed and (each.negated or self.predicates[each.predicate].is_open),
        )
        bound = {name for term in rule.terms if term.binds for name in term.literal.variables}
        free = [
            name for part in clause for name in part.variables if name not in {*bound, *getattr(part, "summed", ())}
        ]
        terms = tuple(replace(term, where=(ranging(term.literal.summed),)) for term in rule.terms)
        return replace(rule, terms=terms, conditions=(*ranging(free), *rule.conditions))

    def _formula(self, node: Any, scope: dict[str, str]) -> Formula:
        node = bare(node)
        kind, parts = parts_of(node)
        if kind == "indivisible":
            self.at(node).fail("square brackets, which keep a formula whole, are not supported.")
        if kind == "quantifier":
            own = {str(name): f"{name}#{name.start_pos}" for name in parts[1:-1]}
            body = self._formula(parts[-1], scope | own)
            for name in filter(self._types.__contains__, own.values()):
                body = Quantified(
                    parts[0].lower() != "forall", name, self.domains.of(self._types[name]).to_list(), body
                )
            return body
        if kind in ("relation", "equal"):
            return self._comparison(parts[0], "=" if kind == "equal" else parts[1], parts[-1], scope)
        if kind == "atom":
            return self._atom(node, scope)
        found = [self._formula(each, scope) for each in parts]
        if kind in ("negated", "starred"):
            return negation(found[0]) if self._signs.get(id(node), True) else found[0]
        if kind == "implies":
            return implication(*found)
        if kind != "iff":
            return Connective("or" if kind == "either" else "and", tuple(found))
        if len(found) > 2:
            self.at(node).fail('add brackets to say which "<=>" comes first.')
        return Connective("and", (implication(*found), implication(*found[::-1])))

    def _atom(self, node: Any, scope: dict[str, str]) -> Formula:
        name, *nodes = node.children
        if name not in self.predicates:
            return self._comparison(nodes[0], _ORDERINGS[name], nodes[1], scope)
        arguments = tuple(self._argument(each, scope) for each in nodes)
        for each, kind in zip(arguments, self.predicates[name].kinds, strict=True):
            if isinstance(each, Variable) and self._types.setdefault(each.name, kind) != kind:
                each.at.fail(f'this is of type "{kind}" here, but "{self._types[each.name]}" before. Check the order.')
        return Literal(str(name), arguments, self.at(node))

    def _comparison(self, left: Any, operator: str, right: Any, scope: dict[str, str]) -> Comparison:
        first, second = (self._argument(each, scope) for each in ((right, left) if ">" in operator else (left, right)))
        return Comparison(operator.replace(">", "<"), (first, second), first.at)

    def _argument(self, node: Any, scope: dict[str, str]) -> Argument:
        token: Any = node.children[0] if isinstance(node, Tree) else node
        if _is_variable(token):
            return Variable(scope.get(token, str(token)), self.at(token))
        return Constant(unquoted(token), self.at(token))

    def _constants(self, tokens: list[Token]) -> list[str]:
        if "..." not in tokens:
            return [unquoted(each) for each in tokens]
        ends = [int(each) for each in tokens if each.type == "INTEGER" and len(each) < 18]
        if len(tokens) != 3 or tokens[1] != "..." or len(ends) != 2 or not 0 <= ends[1] - ends[0] < _LONGEST_RANGE:
            self.at(tokens[0]).fail(f"a range is written {{1, ..., 10}}, and has at most {_LONGEST_RANGE:,} numbers.")
        return [str(each) for each in range(ends[0], ends[1] + 1)]


def _is_variable(token: Token) -> bool:
    return token.type == "NAME" and token[0].islower()
