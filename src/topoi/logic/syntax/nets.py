"""A `net` declaration in Topoi's language, and its use in a rule."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product, takewhile

from lark import Token, Tree

from topoi.logic.program import Place, Variable
from topoi.logic.syntax.declarations import Parameter
from topoi.logic.syntax.expressions import parts_of
from topoi.logic.syntax.parsing import Fragment, suggestion, unquoted
from topoi.models.potentials.heads import READERS, TEXTUAL, Head, Input
from topoi.runtime.errors import listed

MAX_OUTPUTS = 5_000
_NEEDS = {
    **dict.fromkeys(("text", "meaning", "words"), 'a variable of type "text"'),
    "pair": 'two variables of type "text"',
    "span": 'a variable of type "text", and then a phrase in it or the numbers of its start and end',
    "numbers": 'variables of type "number"',
    "entity": 'a variable that is not of type "text" or "number"',
}

Argument = tuple[Variable, Parameter]


def read_nets(nodes: Sequence[Tree[Token]], fragment: Fragment) -> dict[str, tuple[Input, ...]]:
    nets: dict[str, tuple[Input, ...]] = {}
    for name, *rest in (parts_of(node)[1] for node in nodes):
        inputs = rest[::2]  # with "+" between
        if name in (*nets, "learn", "embed", "hard", "expect"):
            fragment.at(name).fail(f'the name "{name}" is taken. Choose another.')
        nets[str(name)] = tuple(_input(each, fragment, alone=len(inputs) == 1) for each in inputs)
    return nets


def use_net(
    name: str,
    nets: Mapping[str, tuple[Input, ...]],
    arguments: Sequence[Argument],
    outputs: Sequence[Parameter],
    at: Place,
) -> Head:
    if name not in nets:
        hint = suggestion(name, [*nets, "learn", "embed"]) or f"Add: net {name[:60]} = text"
        at.fail(f"{name[:60]} is not declared. {hint}")
    if (count := math.prod(len(each.values) for each in outputs)) > MAX_OUTPUTS:
        at.fail(f"this network would have {count:,} outputs, and the limit is {MAX_OUTPUTS:,}. Split the rule.")
    left, inputs = list(arguments), []
    for each in nets[name]:
        kinds = [parameter.type if parameter.type in ("text", "number") else None for _, parameter in left]
        if not (taken := _taken(each.reader, kinds)):
            (left[0][0].at if left else at).fail(f'for its "{each.reader}", {name} needs {_NEEDS[each.reader]} here.')
        inputs.append(replace(each, kinds=tuple(kind_of(parameter) for _, parameter in left[:taken])))
        del left[:taken]
    if left:
        left[0][0].at.fail(f'{name} has nothing to read this with. Add to its declaration, as in "text + entity".')
    names = tuple(map(",".join, product(*(each.values for each in outputs))))
    return Head(name, tuple(inputs), ",".join(each.name for each in outputs), names)


def link(nets: Mapping[str, tuple[Input, ...]], arguments: Sequence[Argument], at: Place) -> Head:
    """A text is read by the first encoder that the program names."""
    if len(arguments) != 2 or any(parameter.type == "number" for _, parameter in arguments):
        at.fail('"embed" takes two variables, each a text or an entity.')
    first = next((each for net in nets.values() for each in net if each.reader in TEXTUAL), Input("text"))
    return Head(
        "embed",
        tuple(
            replace(first, reader="text", kinds=("text",)) if each.type == "text" else Input("entity", (kind_of(each),))
            for _, each in arguments
        ),
    )


def kind_of(parameter: Parameter) -> str:
    return parameter.name if parameter.type == "exact" else parameter.kind


def _input(node: Tree[Token], fragment: Fragment, alone: bool) -> Input:
    reader, encoder, finetuned = parts_of(node)[1]
    if reader not in READERS:
        fragment.at(reader).fail(f"a network reads one of {listed(READERS)}. {suggestion(reader, READERS)}".strip())
    if (encoder or finetuned) and reader not in TEXTUAL:
        fragment.at(encoder or finetuned).fail(f"only {listed(TEXTUAL)} have an encoder.")
    if reader == "python" and not alone:
        fragment.at(reader).fail('a network from Python reads all its inputs itself. Drop the "+".')
    found = Input(str(reader), finetuned=bool(finetuned))
    return replace(found, encoder=unquoted(encoder)) if encoder else found


def _taken(reader: str, kinds: list[str | None]) -> int:
    """How many of the next arguments a reader takes, or 0 if they do not suit it. An entity's kind is None."""
    if reader == "python":
        return len(kinds)
    if reader == "numbers":
        return len(list(takewhile("number".__eq__, map(str, kinds))))
    forms: dict[str, list[list[str | None]]] = {
        "pair": [["text", "text"]],
        "entity": [[None]],
        "span": [["text", "number", "number"], ["text", "text"], ["text", None]],
    }
    return next((len(form) for form in forms.get(reader, [["text"]]) if kinds[: len(form)] == form), 0)
