"""What `topoi learn` saves, and how it weighs a program's groundings on new tables."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from topoi.jobs import folders
from topoi.logic.ground.grounding import Grounding, ground
from topoi.logic.program import Program, Statement
from topoi.logic.solve.solver import MODES
from topoi.runtime.errors import TopoiError, listed

if TYPE_CHECKING:
    from topoi.logic.learn.weighing import Unknowns
    from topoi.models.potentials.module import Potentials

KIND, VERSION = "rules", 1


@dataclass(frozen=True, eq=False)
class Draft:
    """A model that is not saved yet."""

    record: dict[str, Any]
    parts: dict[str, tuple[str, bytes]]  # by the name that the program gives each: its file's name, and its content
    potentials: "Potentials | None"

    @contextmanager
    def saving(self, folder: Path) -> Iterator[Path]:
        """Yields the folder's draft, for more files."""
        with folders.saving(folder, KIND, VERSION) as (draft, saved):
            saved |= self.record | {"files": {}}
            for number, (name, (file, content)) in enumerate(self.parts.items()):
                saved["files"][name] = (f"part-{number}" if number else "program") + "".join(Path(file).suffixes[-2:])
                (draft / saved["files"][name]).write_bytes(content)
            if self.potentials is not None:
                from topoi.models.potentials.stored import save_potentials

                saved["networks"] |= save_potentials(self.potentials, draft)
            yield draft


@dataclass(frozen=True, eq=False)
class Model:
    folder: Path
    saved: dict[str, Any]
    modules: Mapping[str, Any] = field(default_factory=dict)
    device: str = "auto"

    @classmethod
    def load(cls, folder: Path, modules: Mapping[str, Any], device: str) -> "Model":
        with folders.loading(folder, KIND, VERSION) as saved:
            model = cls(
                folder,
                {key: saved[key] for key in ("program", "method", "mode", "rules", "networks", "inputs", "files")},
                modules,
                device,
            )
            _ = model.parts, MODES[saved["mode"]]
        return model

    @property
    def parts(self) -> dict[str, Path]:
        return {name: self.folder / Path(file).name for name, file in dict(self.saved["files"]).items()}

    def ground(self, program: Program) -> Grounding:
        """With the learned weights, which go to the rules that read as they did in learning."""
        from topoi.logic.learn.weighing import Unknowns

        with folders.loading(self.folder, KIND, VERSION):
            program = _only_networks(program) if self.saved["method"] == "local" else program
            records = dict(self._matched(program.statements))
            statements = tuple(
                replace(each, weight=records[at].get("scale", records[at]["weight"]))
                if at in records
                else replace(each, learned=None)
                for at, each in enumerate(program.statements)
            )
            grounding = ground(replace(program, statements=statements))
            unknowns = Unknowns(grounding, "map")
            weighing, scalars = unknowns.restored(records)
            if not np.isfinite(scalars).all():
                raise ValueError("a weight is not a number")
            networks, places = self._networks(grounding, unknowns) if unknowns.inputs else (None, [])
        nothing, scores = np.zeros(0, np.intp), [np.zeros(0)]
        for place, rows in zip(places, weighing.instances, strict=False):
            scores += [networks.scores([*[nothing] * place, rows])] if networks else []
        notes = (*program.notes, *self._cautions(grounding, networks))
        learned = weighing.weights(scalars, np.concatenate(scores))
        return replace(grounding, program=replace(grounding.program, notes=notes), learned=learned)

    def _matched(self, statements: Sequence[Statement]) -> Iterator[tuple[int, dict[str, Any]]]:
        found = 0
        for number, (statement, key) in enumerate(zip(statements, rule_keys(statements), strict=True)):
            if statement.learned and key in self.saved["rules"]:
                found += 1
                yield number, self.saved["rules"][key]
            elif statement.mark:
                statement.at.fail(
                    "the model has not learned this rule. Run `topoi learn` again, or write it as it was."
                )
        if self.saved["rules"] and not found:
            raise TopoiError(
                f"{self.folder} has learned none of this program's rules. It is for {self.saved['program']}."
            )

    def _networks(self, grounding: Grounding, unknowns: "Unknowns") -> tuple["Potentials", list[int]]:
        """And the place among them of each rule that has one."""
        from topoi.logic.learn.networks import network_inputs
        from topoi.models.potentials.stored import load_potentials, saved_heads

        saved, pairs = self.saved["networks"], list(network_inputs(grounding, unknowns))
        heads, inputs, places = saved_heads(saved), list[pl.DataFrame | None]([None] * len(saved["rules"])), []
        for (statement, frame), key in zip(pairs, rule_keys([each for each, _ in pairs]), strict=True):
            if key not in saved["rules"] or heads[saved["rules"].index(key)] != statement.head:
                statement.at.fail(
                    "this network, or the values that it scores, differ from those that the model learned."
                )
            places.append(saved["rules"].index(key))
            inputs[places[-1]] = frame
        return load_potentials(self.folder, saved, inputs, self.modules, self.device), places

    def _cautions(self, grounding: Grounding, networks: "Potentials | None") -> Iterator[str]:
        program = grounding.program
        seen = {sha256 for path, sha256 in program.files.items() if path not in program.parts.values()}
        if self.saved["method"] != "weak" and seen and seen <= set(self.saved["inputs"]):
            yield "The model learned from these very tables, so their scores flatter it. Its report has held-out ones."
        if networks and (known := networks.reading.vocabulary.entities) is not None:
            for (kind,), new in networks.reading.entities[known.height :].group_by("kind", maintain_order=True):
                yield f'New to the model, of kind "{kind}": {listed(new["name"], most=3)}.'


def rule_keys(statements: Sequence[Statement]) -> list[str]:
    """By which a model knows its rules. Spaces between words do not count, and a repeated rule gets a number."""
    seen, keys = Counter[str](), []
    for each in statements:
        seen[key := f"{each.mark or 'learn'}: {each.plain}{' ^2' * each.squared}"] += bool(each.learned)
        keys.append(key if seen[key] <= 1 else f"{key} #{seen[key]}")
    return keys


def ground_with(program: Program, model: Model | None) -> Grounding:
    if not any(each.is_open for each in program.predicates.values()):
        raise TopoiError(
            f"{program.name} has nothing to decide. For a shared space, see `topoi learn` and `topoi neighbours`."
        )
    if model is not None:
        return model.ground(program)
    for statement in (each for each in program.statements if each.learned):
        statement.at.fail("this rule's weight must be learned. Run `topoi learn`, and pass its folder with --model.")
    return ground(program)


def _only_networks(program: Program) -> Program:
    return program.keeping([at for at, each in enumerate(program.statements) if each.head or each.implied])
