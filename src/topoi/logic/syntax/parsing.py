"""What the parsers share: reading files, located messages, and limits on size and nesting."""

import hashlib
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput

from topoi.logic.program import Place, Predicate, Statement
from topoi.runtime.errors import counted, listed
from topoi.tables.content import read_bytes
from topoi.tables.read import decode

MAX_CHARACTERS, MAX_DEPTH, MAX_PARTS = 1_000_000, 60, 200  # of the rules; of nesting; of one rule's atoms and numbers

Node = Tree[Token] | Token


@dataclass
class Files:
    """Reads a program's files, and keeps their hashes."""

    folder: Path | None  # None for the program of a saved model, which has no data of its own
    parts: dict[str, Path] = field(default_factory=dict)  # files that belong to the program and not to its data
    hashes: dict[Path, str] = field(default_factory=dict)

    def part(self, name: str, at: Place) -> Path:
        if name not in self.parts:
            self.parts[name] = self.find(name, at)
        return self.parts[name]

    def find(self, name: str, at: Place) -> Path:
        if self.folder is None:
            at.fail(
                f'a model keeps no tables. Pass one with --facts "{name[:60]}=FILE", '
                "or run a program that names its tables with --model."
            )
        try:
            if (path := self.folder / Path(name).expanduser()).is_file():
                return path
        except (OSError, ValueError, RuntimeError):  # too long for a path, or not one at all
            pass
        at.fail(f"there is no file {listed([name])}. A path counts from the program's folder.")

    def text(self, path: Path) -> str:
        content = read_bytes(path)
        self.hashes[path] = hashlib.sha256(content).hexdigest()
        return decode(content, path.name).replace("\r\n", "\n").replace("\r", "\n") if content else ""


@dataclass(frozen=True)
class Fragment:
    """Some text to parse, and where each of its characters stands in its file."""

    text: str
    place: Callable[[int], Place]

    @classmethod
    def of(cls, file: str, text: str, start: int = 0, stop: int | None = None) -> "Fragment":
        return cls(text[start:stop], lambda index: Place(file, text, start + index))

    def at(self, node: Node) -> Place:
        return self.place(_span(node)[0])

    def parse(self, grammar: str, expected: Mapping[str, str]) -> Tree[Token]:
        """`expected` words some of the grammar's terminals for a message."""
        if len(self.text) > MAX_CHARACTERS:
            self.place(0).fail(f"the rules have over {MAX_CHARACTERS:,} characters. Keep facts in tables.")
        parser = _parser(grammar)
        try:
            tree = parser.parse(self.text)
        except UnexpectedInput as error:
            self._explain(error, parser, expected)
        level: list[Node] = [tree]
        for _ in range(MAX_DEPTH):
            level = [child for node in level if isinstance(node, Tree) for child in node.children if child is not None]
        if level:
            self.at(level[0]).fail(f"this is nested over {MAX_DEPTH} deep. Split the rule.")
        return tree

    def statement(
        self, rule: Tree[Token], shown: Sequence[Node], weight: float | None, is_variable: Callable[[Token], bool]
    ) -> Statement:
        tokens = list(rule.scan_values(lambda each: isinstance(each, Token)))
        if len(atoms := list(rule.find_data("atom"))) > MAX_PARTS or len(tokens) > 20 * MAX_PARTS:
            self.at(rule).fail(f"this rule has over {MAX_PARTS} atoms or terms. Split it.")
        start, stop = _span(shown[0])[0], _span(shown[-1])[1]
        heads = {id(each.children[0]) for each in atoms}
        spans = [(*_span(each), str(each)) for each in tokens if id(each) not in heads and is_variable(each)]
        inside = tuple(
            sorted((first - start, last - start, name) for first, last, name in spans if start <= first < stop)
        )
        return Statement(self.text[start:stop].rstrip(), self.at(rule), weight, inside)

    def number(self, token: Token) -> float:
        if not math.isfinite(value := float(token.rstrip(": \t"))) or abs(value) > 1e12:
            self.at(token).fail("this number is too large. For a rule that must hold, make it hard.")
        return value

    def _explain(self, error: Any, parser: Lark, wording: Mapping[str, str]) -> NoReturn:
        stray = isinstance(error, UnexpectedCharacters)
        if self.text[: (error.pos_in_stream or 0) + 1].endswith("<->"):
            self.place(error.pos_in_stream - 2).fail('there is no "<->". Write a rule for each direction.')
        ended = not stray and error.token.type == "$END"
        found = (
            "end"
            if ended
            else "line break"
            if not stray and error.token.isspace()
            else listed([error.char if stray else error.token[:20].strip()])
        )
        patterns = {each.name: each.pattern for each in parser.terminals}
        names = sorted((error.allowed if stray else error.accepts or error.expected) or ())
        names.sort(key=lambda name: name not in wording)
        wanted = [
            wording.get(name)
            or (f'"{patterns[name].value}"' if name in patterns and patterns[name].type == "str" else "")
            for name in names
        ]
        options = " or ".join(list(dict.fromkeys(filter(None, wanted)))[:8]) or "nothing more"
        self.place(len(self.text.rstrip()) if ended else error.pos_in_stream).fail(
            f"unexpected {found}. Expected {options}."
        )


def check_use(name: str, arguments: int, at: Place, predicates: Mapping[str, Predicate], how: str) -> Predicate:
    """The predicate of an atom. `how` says how to declare one."""
    if name not in predicates:
        at.fail(f"{name[:60]} is not declared. {suggestion(name, (each.name for each in predicates.values())) or how}")
    predicate = predicates[name]
    if arguments != len(predicate.arguments):
        takes = f"{counted(len(predicate.arguments), 'argument')} ({', '.join(predicate.arguments)})"
        at.fail(f"{predicate.name} takes {takes} but has {arguments} here.")
    return predicate


def suggestion(word: str, known: Iterable[str]) -> str:
    spellings = {each.casefold(): each for each in known}
    return next(
        (f'Did you mean "{spellings[each]}"?' for each in get_close_matches(word[:100].casefold(), spellings, 1)), ""
    )


def unquoted(token: str) -> str:
    r"""
    >>> print(unquoted(r'"say \"no\""'), unquoted("plain"))
    say "no" plain
    """
    if token[0] not in "\"'":
        return str(token)
    escapes = {"t": "\t", "n": "\n", "r": "\r"}
    return re.sub(r"\\([tnr\\\"'])", lambda match: escapes.get(match[1], match[1]), token[1:-1])


def _span(node: Node) -> tuple[int, int]:
    if isinstance(node, Token):
        return node.start_pos or 0, node.end_pos or 0
    return getattr(node.meta, "start_pos", 0), getattr(node.meta, "end_pos", 0)


@cache
def _parser(grammar: str) -> Lark:
    return Lark(grammar, parser="lalr", propagate_positions=True)


def quoted(value: str) -> str:
    r"""
    >>> print(quoted('Say "no"'))
    "Say \"no\""
    """
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    return '"' + value.translate(str.maketrans(escapes)) + '"'
