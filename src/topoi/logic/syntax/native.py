"""Topoi's own language: declarations, facts and rules. See docs/rules.md."""

from typing import Any

from topoi.logic.program import Program, Rule, Statement
from topoi.logic.syntax import expressions
from topoi.logic.syntax.declarations import Declaration, read_declaration
from topoi.logic.syntax.expressions import parts_of
from topoi.logic.syntax.formulas import one_of_rule
from topoi.logic.syntax.kinds import check_types
from topoi.logic.syntax.loading import Loader
from topoi.logic.syntax.native_rules import NativeRules
from topoi.logic.syntax.nets import read_nets
from topoi.logic.syntax.parsing import Files, Fragment
from topoi.logic.syntax.supplies import Supplies
from topoi.models.potentials.heads import Input

_GRAMMAR = (
    r"""
start: (declaration | net | fact | rule)*
declaration: (GIVEN | OPEN) NAME "(" parameter ("," parameter)* ")" (table | over)*
parameter: NAME [":" (NAME | one_of)]
one_of: (ONE | ANY) "of" "{" _argument ("," _argument)* "}"
table: (FROM | LABELS | TARGETS) STRING [columns] ["value" (NAME | STRING)]
columns: "(" column ("," column)* ")"
column: [EACH] (NAME | STRING) [(CODED | SCORED) "by" STRING]
over: "over" atom
fact: "fact" atom [COMPARE NUMBER]
net: "net" NAME "=" input (PLUS input)*
input: NAME [STRING] [FINETUNED]
rule: (WEIGHT | HARD | EXPECT | learn | call) implication [POWER]
learn: LEARN ["(" names ")"] (WEIGHT | ":")
call: CALLED "(" names ")" ":"

_argument: NAME | NUMBER | STRING | minus
_special: total | count | extreme
total: "sum" "(" atom "for" names ["if" disjunction] ")"
names: NAME ("," NAME)*
count: "count" "(" NAME ")"
extreme: (MIN | MAX) "(" sum "," sum ")"

GIVEN: "given"
OPEN: "open"
FROM: "from"
LABELS: "labels"
TARGETS: "targets"
EACH: "each"
ONE: "one"
ANY: "any"
CODED: "coded"
SCORED: "scored"
MIN: "min"
MAX: "max"
FINETUNED: "finetuned"
HARD.2: /hard[ \t]*:/
EXPECT.2: /expect[ \t]*:/
LEARN.3: /learn(?=[ \t]*(\([^():\n]*\))?[-+.\deE \t]*:)/
CALLED.2: /[^\W\d]\w*(?=[ \t]*\([^():\n]*\)[ \t]*:)/
NAME: /[^\W\d]\w*/
COMPARE: /[<>=!]=|[<>=]/
"""
    + expressions.GRAMMAR
)
_EXPECTED = expressions.EXPECTED | {"HARD": '"hard:"', "LEARN": '"learn:"', "EXPECT": '"expect:"'}


def parse_net(name: str, text: str) -> tuple[Input, ...]:
    """From what follows the "=" of a declaration."""
    fragment = Fragment.of(f"--networks {name}", f"net n = {text}")
    nodes: list[Any] = fragment.parse(_GRAMMAR, _EXPECTED).children
    return read_nets(nodes[:1], fragment)["n"]


def parse_native(fragment: Fragment, files: Files, supplies: Supplies) -> Program:
    tree = fragment.parse(_GRAMMAR, _EXPECTED)
    nodes: dict[str, list[Any]] = {
        kind: [each for each in tree.children if parts_of(each)[0] == kind]
        for kind in ("declaration", "net", "fact", "rule")
    }
    declarations: dict[str, Declaration] = {}
    reader = NativeRules(fragment, declarations, read_nets(nodes["net"], fragment), supplies.functions)
    for node in nodes["declaration"]:
        declared = read_declaration(node, reader)
        if declared.name.casefold() in map(str.casefold, declarations):  # a predicate names a file
            declared.at.fail(f"{declared.name} is declared twice. Keep one, or rename it.")
        declarations[declared.name] = declared
    reader.predicates = {name: each.empty for name, each in declarations.items()}
    if not any(each.is_open for each in declarations.values()) and not any(map(reader.is_link, nodes["rule"])):
        fragment.place(0).fail('nothing is left to decide. Declare a predicate with "open".')

    stated = [(reader.literal(node.children[0]), node.children[2]) for node in nodes["fact"]]
    for sign in (node.children[1] for node in nodes["fact"]):
        if sign not in (None, "="):
            reader.at(sign).fail('a fact\'s value follows "=".')
    overs = {name: reader.literal(each.over) for name, each in declarations.items() if each.over is not None}
    statements: list[Statement] = []
    rules: list[Rule] = []
    guides = []
    for node in nodes["rule"]:
        statement, found = reader.rules(node, len(statements))
        if statement.weight is None and statement.mark:
            guides.append((statement, found[0]))
        else:
            statements.append(statement)
            rules += found

    loader = Loader(declarations, files, supplies)
    predicates = loader.predicates(stated, overs)
    predicates |= {name: call.predicate(predicates, supplies.functions) for name, call in reader.calls.items()}
    hidden = {name: call.declared for name, call in reader.calls.items()}
    notes = check_types([*rules, *(rule for _, rule in guides)], declarations | hidden, predicates)
    for predicate in predicates.values():
        if predicate.is_open and predicate.choice:
            statement, rule = one_of_rule(predicate, len(statements))
            statements.append(statement)
            rules.append(rule)
    name, notes = fragment.place(0).file, [*loader.notes, *notes]
    return Program(
        name, predicates, tuple(statements), tuple(rules), "map", files.hashes, tuple(notes), guides=tuple(guides)
    )
