"""A ProbLog file, as ProbLog's own parser and grounder see it, with their errors as located messages."""

import hashlib
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from problog import root_path
from problog.engine import DefaultEngine
from problog.errors import ProbLogError
from problog.formula import LogicFormula
from problog.logic import Term
from problog.program import PrologFile, PrologString, SimpleProgram

from topoi.logic.problog.declarations import Learnable, Neural, declare, heads_of
from topoi.logic.problog.formula import Formula
from topoi.logic.problog.terms import written
from topoi.runtime.errors import TopoiError, first_line
from topoi.tables.content import read_bytes

MAX_CHARACTERS = 50_000_000


def prolog_text(content: bytes, name: str) -> str:
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise TopoiError(f"{name} is not UTF-8. Save it as that.") from None


class _Engine(DefaultEngine):  # type: ignore[misc]
    deadline = float("inf")

    def eval(self, node_id: int, **context: Any) -> Any:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        return super().eval(node_id, **context)


class Source:
    """`seconds` is what one grounding may take."""

    def __init__(self, path: Path, facts: Iterable[Term], seconds: float) -> None:
        content, self.name, self._seconds = read_bytes(path), path.name, seconds
        if len(content) > MAX_CHARACTERS:
            raise TopoiError(f"{path.name} has over {MAX_CHARACTERS:,} characters. Keep facts in tables.")
        text = prolog_text(content, path.name)
        self._parsed = PrologString(text, source_root=str(path.parent), source_files=[str(path.resolve())])
        self._engine, self.declared = _Engine(), list[Learnable | Neural]()
        with self.errors():
            self.clauses, program = list(self._parsed), SimpleProgram()
            for name in ("source_root", "source_files", "line_info"):
                setattr(program, name, getattr(self._parsed, name))
            for clause in self.clauses:
                plain, found = declare(clause, len(self.declared), self.place)
                self.declared += [found] if found else []
                program.add_clause(plain)
            for fact in (facts := list(facts)):
                program.add_clause(fact)
            if any(isinstance(each, Neural) for each in self.declared):  # as DeepProbLog does
                program.add_clause(next(iter(PrologString(":- use_module(library(lists))."))))
            self._database = self._engine.prepare(program)
        consulted = [Path(each) for each in self._database.source_files[1:] if each and Path(each).is_file()]
        self.files = {path: hashlib.sha256(content).hexdigest()} | {
            each: hashlib.sha256(each.read_bytes()).hexdigest() for each in consulted
        }
        others = [each for each in consulted if each.suffix == ".pl" and not each.is_relative_to(root_path("problog"))]
        own = [*self.clauses, *(clause for each in others for clause in PrologFile(str(each)))]
        self._heads = {each.signature for clause in (*own, *facts) for each in heads_of(clause)}
        self._check_facts(own, facts)

    def ground(self, queries: Sequence[Term] | None = None, named: bool = False) -> Formula:
        """For the program's evidence, and its own queries or these. If `named`, derived atoms keep their names."""
        self._engine.label_all = named
        with self.errors():
            return Formula(self._engine.ground_all(self._database, LogicFormula(), queries), self.declared)

    def term(self, text: str, what: str) -> Term:
        try:
            terms = list(PrologString(text.strip().removesuffix(".") + " ."))
        except (ProbLogError, RecursionError, IndexError):
            terms = []
        if len(terms) != 1 or type(terms[0]) is not Term or terms[0].probability is not None:
            raise TopoiError(f'{what} "{text[:200]}" is not an atom such as calls(mary).')
        return terms[0]

    def defines(self, atom: Term) -> bool:
        """Whether it is of the program's own predicates, with nothing inside it that could be called."""
        inner = [each for argument in atom.args for each in _subterms(argument) if each.args and each.functor != "."]
        called = (
            node for each in inner for node in (self._database.find(each), self._database.get_builtin(each.signature))
        )
        return atom.signature in self._heads and all(each is None for each in called)

    def place(self, term: Term) -> str:
        return self._at(self._parsed.lineno(term.location) if term.location else None)

    def place_of_evidence(self, atom: str) -> str:
        """Of the clause that states it, or else of one that could."""
        heads = [getattr(each, "head", each) for each in self.clauses]
        stated = [
            (each, written(each.args[0]).removeprefix("\\+"))
            for each in heads
            if each.functor == "evidence" and each.args
        ]
        alike = [each for each, text in stated if text.partition("(")[0] == atom.partition("(")[0]]
        return next(map(self.place, [*(each for each, text in reversed(stated) if text == atom), *alike]), self.name)

    @contextmanager
    def errors(self, grounding: bool = True) -> Iterator[None]:
        """What the program prints goes to standard error. Unless `grounding`, only ProbLog's errors are worded."""
        self._engine.deadline = time.monotonic() + self._seconds
        try:
            with redirect_stdout(sys.stderr):
                yield
        except TopoiError:
            raise
        except TimeoutError:
            raise TopoiError(
                f"{self.name}: grounding did not end in {self._seconds:g} seconds. Look for a recursion without "
                "an end, "
                "or raise --time-limit."
            ) from None
        except ProbLogError as error:
            location = self._parsed.lineno(error.location) if isinstance(error.location, int) else error.location
            location = self._parsed.lineno(location) if isinstance(location, tuple) and len(location) == 2 else location
            raise TopoiError(f"{self._at(location)}: {str(error.base_message)[:300].rstrip('.')}.") from error
        except OSError as error:
            raise TopoiError(
                f"{self.name}: {Path(error.filename or 'a file').name} cannot be read ({error.strerror})."
            ) from error
        except Exception as error:  # ProbLog lets Python's own errors through, and a program may call Python
            if not grounding:
                raise
            raise TopoiError(
                f"{self.name}: ProbLog stopped on it ({type(error).__name__}: {first_line(error)})."
            ) from error

    def _check_facts(self, clauses: Sequence[Term], facts: Sequence[Term]) -> None:
        used = {each.signature for clause in (clauses if facts else ()) for each in _subterms(clause)}
        for name, _, arity in (each.rpartition("/") for each in {each.signature for each in facts} - used):
            if f"{name}/0" not in used:
                alike = sorted(each for each in used if each.rpartition("/")[0] == name)
                raise TopoiError(
                    f'--facts {name} gives {name}/{arity}, one argument for each column but "value". '
                    f"{self.name} {f'uses {alike[0]}' if alike else 'has no such predicate'}."
                )

    def _at(self, location: Any) -> str:
        if not (isinstance(location, tuple) and len(location) == 3):
            return self.name
        return f"{Path(location[0]).name if location[0] else self.name}:{location[1]}:{location[2]}"


def _subterms(term: Any) -> Iterator[Term]:
    stack = [term]
    while stack:
        if isinstance(term := stack.pop(), list):
            stack += term
        elif isinstance(term, Term):
            stack += term.args
            yield term
