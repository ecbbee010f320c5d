"""What `topoi learn` saves of a ProbLog program. A program can run code, so none is ever loaded from here."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from topoi.logic.problog.declarations import Learnable, Neural
from topoi.logic.problog.weights import Floats, Weights
from topoi.runtime.errors import TopoiError

if TYPE_CHECKING:
    from topoi.models.potentials.module import Potentials

KIND, VERSION = "problog", 1


@dataclass(frozen=True, eq=False)
class Draft:
    """A model that is not saved yet."""

    chances: dict[str, dict[str, list[float]]]  # by clause, and by the values of its keys
    potentials: "Potentials | None"

    @contextmanager
    def saving(self, folder: Path) -> Iterator[Path]:
        """Yields the folder's draft, for more files."""
        from topoi.jobs import folders

        with folders.saving(folder, KIND, VERSION) as (draft, saved):
            saved |= {"chances": self.chances, "networks": None}
            if self.potentials is not None:
                from topoi.models.potentials.stored import save_potentials

                saved["networks"] = save_potentials(self.potentials, draft)
            yield draft


@dataclass(frozen=True)
class Learned:
    """Where the probabilities that a program leaves open come from."""

    folder: Path | None
    networks: Mapping[str, Any]
    device: str

    def values(self, declared: Sequence[Learnable | Neural], weights: Weights) -> tuple[Floats, list[Floats]]:
        """The t(_) probabilities, and the logs of each network's outputs."""
        if self.folder is None:
            waiting: list[Learnable | Neural] = [
                *(each.declared for each in weights.groups.values()),
                *(each for name, each in weights.nets.items() if isinstance(self.networks.get(name, ""), str)),
            ]
            if waiting:
                raise TopoiError(
                    f"{waiting[0].at}: this must be learned. Run `topoi learn`, and pass its folder with --model."
                )
            return np.zeros(0), self._outputs(weights, None) if weights.nets else []
        from topoi.jobs import folders

        with folders.loading(self.folder, KIND, VERSION) as saved:
            keys, chances = clause_keys(declared), np.zeros(weights.learned)
            for (number, _), group in weights.groups.items():
                if (found := saved["chances"].get(keys[number], {}).get(group.name)) is None:
                    raise TopoiError(
                        f"{group.declared.at}: the model has not learned this "
                        f"clause{f' for {group.name}' * bool(group.name)}."
                    )
                chances[group.own] = found
            if not ((chances >= 0) & (chances <= 1)).all():
                raise ValueError("a probability is not from 0 to 1")
            return chances, self._outputs(weights, saved["networks"] or {"heads": []}) if weights.nets else []

    def _outputs(self, weights: Weights, saved: dict[str, Any] | None) -> list[Floats]:
        from topoi.logic.problog.networks import all_outputs, heads_and_inputs
        from topoi.models.potentials.module import Potentials
        from topoi.models.potentials.reading import Reading, Vocabulary
        from topoi.models.potentials.stored import load_potentials, saved_heads

        tensors = weights.examples.tensors
        if saved is None or self.folder is None:
            reading = Reading(*heads_and_inputs(weights, self.networks), Vocabulary())
            return all_outputs(Potentials(reading, {}, self.networks, 0, 0, tensors), weights)
        known = saved_heads(saved)
        described = {each.net: each.inputs for each in known if each.inputs[0].reader != "python"}
        heads, inputs = heads_and_inputs(weights, {**self.networks, **described})
        if heads != known:
            raise TopoiError(
                f"The program's networks, or their inputs or outputs, differ from those that {self.folder} learned."
            )
        return all_outputs(load_potentials(self.folder, saved, inputs, self.networks, self.device, tensors), weights)


def clause_keys(declared: Sequence[Learnable | Neural]) -> list[str]:
    """By which a model knows its clauses. A repeated one gets a number."""
    seen, keys = Counter[str](), []
    for text in (each.text if isinstance(each, Learnable) else "" for each in declared):
        seen[text] += 1
        keys.append(text if seen[text] == 1 else f"{text} #{seen[text]}")
    return keys
