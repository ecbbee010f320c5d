"""The ways to learn from labels, each going on from the one before: local, joint, and then global or likelihood."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from topoi.logic.learn.losses import Contrast
from topoi.logic.learn.problem import Piece, Problem
from topoi.logic.learn.scalars import Lesson, fit_scalars
from topoi.logic.network import Floats, Mask
from topoi.logic.solve.ordering import WIDEST
from topoi.logic.solve.repeated import QUICK
from topoi.runtime.errors import TopoiError

if TYPE_CHECKING:
    from topoi.logic.learn.networks import Networks
    from topoi.models.potentials.module import State

_FOLDS = 4  # within the training labels; with an encoder to fine-tune, only the first is used


@dataclass(frozen=True, eq=False)
class Fitted:
    scalars: Floats
    scores: Floats
    state: "State" = field(default_factory=dict)
    epochs: dict[str, int] = field(default_factory=dict)  # as early stopping chose them
    without: Collection[int] = ()  # statements that it does not use


@dataclass(frozen=True, eq=False)
class _Fold:
    held: Mask
    rest: Mask
    fitted: Fitted  # on the rest


class Supervised:
    """From the `chosen` labels alone."""

    def __init__(self, problem: Problem, networks: "Networks | None", chosen: Mask) -> None:
        self._problem, self._networks, self._chosen = problem, networks, chosen

    def fit(self, method: str) -> Fitted:
        return self.local if method == "local" else self.joint if method == "joint" else self._through(method)

    @cached_property
    def local(self) -> Fitted:
        """Without networks, the weights as they are written."""
        start = self._problem.unknowns.start
        if (networks := self._networks) is None:
            return Fitted(start, np.zeros(0))
        epochs = round(np.mean([each.fitted.epochs["local"] for each in self._folds]))
        networks.fit(self._problem.settled(self._chosen), epochs)
        return Fitted(start, networks.scores(), networks.model.state(), {"local": epochs}, self._problem.relational)

    @cached_property
    def joint(self) -> Fitted:
        return replace(self.local, scalars=fit_scalars(self._problem.unknowns, self._lessons(())), without=())

    def leaving_out(self, statement: int) -> Fitted:
        """The joint model, with the other rules' weights learned again."""
        unknowns, without = self._problem.unknowns, [statement]
        kept = unknowns.scores_without(statement)
        if not kept.all():  # a network's offsets stay, or it would be credited with knowing the commonest value
            without = []
        lessons = [each._replace(scores=each.scores * kept) for each in self._lessons(without)]
        return Fitted(fit_scalars(unknowns, lessons, self.joint.scalars), self.joint.scores * kept, without=without)

    @cached_property
    def _folds(self) -> list[_Fold]:
        problem, networks, folds = self._problem, self._networks, list[_Fold]()
        if networks is None:
            return [_Fold(self._chosen, self._chosen, self.local)]
        for held in problem.labels.folds(self._chosen, _FOLDS, problem.rng())[: 1 if networks.descent.slow else None]:
            rest = problem.labels.apart(self._chosen & ~held, held)
            epochs = networks.fit(problem.settled(rest), held=problem.settled(held))
            state = {} if folds else networks.model.state()
            folds.append(_Fold(held, rest, Fitted(problem.unknowns.start, networks.scores(), state, {"local": epochs})))
        return folds

    def _lessons(self, without: Collection[int]) -> list[Lesson]:
        """A network is surer of what it was trained on, so the rules are weighed against its scores for the rest."""
        pieces = [(self._problem.piece(each.held, without), each.fitted.scores) for each in self._folds]
        return [Lesson(self._problem.loss(piece), piece.weighing, scores) for piece, scores in pieces]

    def _through(self, method: str) -> Fitted:
        """One fold says how many epochs help, which may be none. Then that many go over all the labels."""
        if (networks := self._networks) is None:
            return self.joint
        fold, joint = self._folds[0], self.joint
        piece = self._problem.piece(fold.held)
        weighing, known = piece.weighing.narrowed(), fold.held[piece.variables]
        loss, solver = self._loss(method, piece), self._problem.solver(piece)

        def judge() -> float:
            weights = weighing.weights(
                networks.model.scalars.detach().numpy(), networks.model.scores(weighing.instances)
            )
            if method == "likelihood":
                return loss(weights)[0] / known.sum()
            return float(np.abs(solver.solve(weights, thorough=True).values - piece.gold)[known].mean().round(6))

        if not (
            epochs := self._train(
                method, replace(fold.fitted, scalars=joint.scalars), fold.rest, networks.descent.epochs, judge
            )
        ):
            return replace(joint, epochs=joint.epochs | {method: 0})
        self._train(method, joint, self._chosen, epochs, None)
        state = networks.model.state()
        return Fitted(state["scalars"].numpy(), networks.scores(), state, joint.epochs | {method: epochs})

    def _train(self, method: str, start: Fitted, chosen: Mask, epochs: int, judge: Callable[[], float] | None) -> int:
        import torch

        from topoi.logic.learn.structured import PACE, global_epoch, make_batches

        assert self._networks is not None
        model, descent = self._networks.model, self._networks.descent
        model.load_state_dict(start.state | {"scalars": torch.from_numpy(start.scalars)})
        # On its own training labels a network looks so sure that the other rules would lose their weight.
        model.scalars.requires_grad_(cold := bool(self._networks.untaught(self._problem.settled(chosen))))
        batches = make_batches(
            self._problem.piece(chosen), descent.batch, partial(self._loss, method), self._problem.rng()
        )
        return descent.run(
            partial(global_epoch, model, batches, not descent.slow), epochs, judge, 1.0 if cold else PACE
        )

    def _loss(self, method: str, piece: Piece) -> Contrast:
        exact = method == "likelihood"
        loss = Contrast(piece.network, piece.gold, not exact, self._problem.rng(), WIDEST if exact else QUICK)
        if exact and not loss.exact:
            raise TopoiError(
                "--method likelihood needs exact probabilities, and these rules link too many atoms for that. "
                "Use joint or global, or drop the rules that reach across groups."
            )
        return loss
