"""The atoms and rules of Topoi's own language."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lark import Token, Tree

from topoi.logic.program import (
    Argument,
    Comparison,
    Constant,
    Learned,
    Literal,
    Place,
    Predicate,
    Rule,
    Statement,
    Term,
    Variable,
)
from topoi.logic.syntax import nets
from topoi.logic.syntax.declarations import Declaration, Parameter
from topoi.logic.syntax.expressions import Expressions, Linear, bare, combine, is_constraint, parts_of, sides
from topoi.logic.syntax.formulas import alternatives, clause_rule, clauses
from topoi.logic.syntax.functions import BUILT_IN, Call, Functions
from topoi.logic.syntax.kinds import tidy_constant
from topoi.logic.syntax.parsing import Fragment, check_use
from topoi.logic.syntax.safety import bound_in, check_conditions, check_rule
from topoi.models.potentials.heads import Input

_DECLARE = 'Declare it with "given" or "open".'
_PASS = 'If it is a Python function, call from Python with `functions`. If not, declare it with "given" or "open".'
_BIND = (
    'Use it in an open atom, or in a given one before "->" that is not negated. In a sum, list it after "for". '
    "A constant needs quotes or lower case."
)


class NativeRules(Expressions):
    def __init__(
        self,
        fragment: Fragment,
        declarations: Mapping[str, Declaration],
        nets: Mapping[str, tuple[Input, ...]],
        functions: Functions,
    ) -> None:
        super().__init__(fragment)
        self._declarations, self._nets, self._functions = declarations, nets, functions
        self._uses: dict[str, list[tuple[Declaration, Parameter]]] = {}  # of each variable, in the rule being read
        self.predicates: dict[str, Predicate] = {}
        self.calls: dict[str, Call] = {}  # by the name of the hidden predicate

    def argument(self, node: Any) -> Argument:
        found = super().argument(node)
        if (
            isinstance(found, Constant)
            and getattr(bare(node), "type", "") != "STRING"
            and re.fullmatch(r"-?\d*\.\d+", found.value)
        ):
            return replace(found, value=repr(float(found.value)).removesuffix(".0"))  # as a column of numbers has it
        return found

    def name(self, token: Token) -> Argument:
        if token == "_":
            return Variable(f"_#{token.start_pos}", self.at(token), anonymous=True)
        return Variable(str(token), self.at(token)) if _is_variable(token) else Constant(str(token), self.at(token))

    def literal(self, atom: Tree[Token]) -> Literal:
        name, *nodes = atom.children
        if name not in self._declarations and name in (*self._functions, *BUILT_IN):
            return self._call(str(name), [self.argument(each) for each in nodes], self.at(atom))
        check_use(str(name), len(nodes), self.at(atom), self.predicates, _PASS if str(name).islower() else _DECLARE)
        declared, arguments = self._declarations[str(name)], []
        for node, parameter in zip(nodes, declared.parameters, strict=True):
            argument = self.argument(node)
            if isinstance(argument, Constant):
                argument = tidy_constant(argument, parameter, declared.name)
            elif declared.is_open:  # each of its atoms is a decision of its own
                argument = replace(argument, anonymous=False)
            arguments.append(argument)
        return Literal(declared.name, tuple(arguments), self.at(atom))

    def special(self, node: Tree[Token]) -> Linear:
        kind, parts = parts_of(node)
        if kind == "count":
            return Linear((), Variable(str(parts[0]), self.at(parts[0])))
        if kind == "extreme":
            return Linear((), combine(str(parts[0]), *map(self.amount, parts[1:])))
        literal = self.literal(parts[0])
        if "_" in parts[0].children:
            self.at(parts[0]).fail('in a sum, name each "_" and list it after "for".')
        where = ((),) if parts[2] is None else alternatives(self.formula(parts[2]), self.at(parts[2]))
        used = {*literal.variables, *(name for some in where for each in some for name in each.variables)}
        for token in parts[1].children:
            if token not in used:
                self.at(token).fail(f"{token} does not occur in this sum.")
        return Linear((Term(replace(literal, summed=tuple(map(str, parts[1].children))), 1.0, True, where),), 0.0)

    def is_link(self, node: Tree[Token]) -> bool:
        return parts_of(node.children[0])[1][:1] == ["embed"]

    def rules(self, node: Tree[Token], number: int) -> tuple[Statement, list[Rule]]:
        """`number` is the statement's. One with a mark and no weight only guides learning."""
        (mark, expression, power), at = parts_of(node)[1], self.at(node)
        self._note_uses(expression)
        weight, text = self._weight(mark), self._mark(mark)
        if power and weight is None:
            self.at(power).fail("this rule has no cost to raise to a power. Drop it.")
        statement = replace(
            self.fragment.statement(node, [expression], weight, _is_variable),
            mark=text,
            squared=bool(power) and power.endswith("2"),
        )
        kind, parts = parts_of(bare(expression))
        body, head = sides(parts) if kind == "implication" else (None, expression)
        blank = Rule(number, (), 0.0, (), weight, statement.squared)
        if self.is_link(node):
            found = [
                check_conditions(replace(blank, conditions=self._conditions(expression, at)), self.predicates, _BIND)
            ]
        elif is_constraint(head):
            found = [check_rule(self._constraint(body, head, blank, at), self.predicates, at, _BIND)]
        elif text == "expect":
            at.fail('"expect" takes a constraint, such as: sum(Stance(P, anti) for P) = 0.3 * count(P).')
        else:
            made = (
                clause_rule(each, number, weight, self._binds, blank.squared)
                for each in clauses(self.formula(expression), at)
            )
            found = [check_rule(each, self.predicates, at, _BIND) for each in made]
        return replace(statement, learned=self._learned(mark, found) if isinstance(mark, Tree) else None), found

    def _weight(self, mark: Any) -> float | None:
        if isinstance(mark, Token):
            return self.fragment.number(mark) if mark.type == "WEIGHT" else None
        return (
            None
            if mark.children[0] == "embed"
            else self.fragment.number(mark.children[2])
            if mark.children[2:]
            else 1.0
        )

    def _mark(self, mark: Any) -> str:
        if isinstance(mark, Token):
            return "expect" if mark.type == "EXPECT" else ""
        name, variables = mark.children[:2]
        return f"{name}({', '.join(variables.children)})" if variables else str(name)

    def _learned(self, mark: Any, rules: Sequence[Rule]) -> Learned:
        (name, listing), at = mark.children[:2], self.at(mark)
        variables = [Variable(str(each), self.at(each)) for each in (listing.children if listing else ())]
        for each in variables:
            if each.name not in self._uses or not all(each.name in bound_in(rule) for rule in rules):
                each.at.fail(f"{each.name} is not a variable that every grounding of this rule has.")
        names = tuple(each.name for each in variables)
        if name == "learn":
            return Learned(tuple(dict.fromkeys(names)))
        arguments = [(each, self._use(each.name)[1]) for each in variables]
        if name == "embed":
            return Learned((), nets.link(self._nets, arguments, at), names)
        if (
            rules[1:]
            or not rules[0].clause
            or rules[0].squared
            or not self.predicates[rules[0].terms[-1].literal.predicate].is_open
        ):
            at.fail('a network weighs one clause that ends in an open atom, as in "Post(P, Body) -> Stance(P, S)".')
        outputs = {
            variable: parameter
            for variable, uses in self._uses.items()
            for declared, parameter in uses
            if declared.is_open and parameter.values and variable not in names
        }
        return Learned(
            tuple(outputs), nets.use_net(str(name), self._nets, arguments, list(outputs.values()), at), names
        )

    def _note_uses(self, expression: Any) -> None:
        self._uses = {}
        atoms = expression.find_data("atom") if isinstance(expression, Tree) else ()
        for name, *nodes in (each.children for each in sorted(atoms, key=lambda each: each.meta.start_pos)):
            if declared := self._declarations.get(str(name)):
                for node, parameter in zip(nodes, declared.parameters, strict=False):
                    if isinstance(node, Token) and _is_variable(node):
                        self._uses.setdefault(str(node), []).append((declared, parameter))

    def _use(self, variable: str) -> tuple[Declaration, Parameter]:
        """The one that says most about its type."""
        return max(self._uses[variable], key=lambda use: (bool(use[1].values), use[1].type not in (None, "exact")))

    def _call(self, function: str, arguments: list[Argument], at: Place) -> Literal:
        first, *rest = arguments
        constants = tuple(each for each in rest if isinstance(each, Constant))
        if function in self._functions:
            kept, read, constants = arguments, [first], ()
            if rest[1:]:
                at.fail(f"{function} takes what it reads, and perhaps a second argument for what it returns.")
        else:
            kept = read = [first] if constants else arguments
            if not (rest and len(constants) == len(rest)) and (function, len(rest)) != ("has", 1):
                at.fail('write has(Text, "word", "stem*", ...), has(Text, Phrase) or matches(Text, "pattern", ...).')
        parameters, domains = [], []
        for place, each in enumerate(kept):
            declared, parameter = None, Parameter("", None, (), at)
            if isinstance(each, Variable) and each.name in self._uses:
                declared, parameter = self._use(each.name)
            if place < len(read):
                if declared is None:
                    each.at.fail(f"{function} reads a variable that another atom of the rule has.")
                domains.append(tuple((use.name, own.name) for use, own in self._uses[getattr(each, "name", "")]))
            parameters.append(replace(parameter, name=("input", "value returned")[place]))
        hidden = Declaration(f"{function}#{len(self.calls) + 1}", False, tuple(parameters), (), None, at)
        self.calls[hidden.name], self.predicates[hidden.name] = (
            Call(function, hidden, tuple(domains), constants),
            hidden.empty,
        )
        return Literal(hidden.name, tuple(kept), at)

    def _conditions(self, body: Any, at: Place) -> tuple[Literal | Comparison, ...]:
        conditions, *others = ((),) if body is None else alternatives(self.formula(body), at)
        if others:
            self.at(body).fail('conditions cannot have "|" or "->". Write a rule for each.')
        return conditions

    def _binds(self, literal: Literal) -> bool:
        return literal.negated or self.predicates[literal.predicate].is_open

    def _constraint(self, body: Any, head: Any, rule: Rule, at: Place) -> Rule:
        conditions = self._conditions(body, at)
        linear, equality = self.constraint(head)
        terms = tuple(
            replace(each, binds=bool(each.literal.summed) or self._binds(each.literal)) for each in linear.terms
        )
        rule = replace(rule, terms=terms, constant=linear.constant, conditions=conditions, equality=equality)
        # A sum's other variables take the values that it has, unless the rest of the rule gives them theirs.
        loose = [set(each.literal.variables) - set(each.literal.summed) - bound_in(rule) for each in terms]
        pairs = zip(terms, loose, strict=True)
        return replace(
            rule, terms=tuple(replace(each, anchors=bool(each.literal.summed and free)) for each, free in pairs)
        )


def _is_variable(token: Token) -> bool:
    return token.type == "NAME" and token[0].isupper()
