"""A ground program's networks, set up for training."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from topoi.logic.ground.grounder import RulePlan
from topoi.logic.ground.grounding import Grounding
from topoi.logic.ground.sizes import check_guide
from topoi.logic.learn.local import Local, local_epoch, mean_loss
from topoi.logic.learn.problem import Problem
from topoi.logic.learn.training import Training
from topoi.logic.learn.weighing import Unknowns
from topoi.logic.network import Floats
from topoi.logic.program import Statement
from topoi.models.potentials.module import Potentials
from topoi.models.potentials.reading import Reading, Vocabulary
from topoi.models.potentials.space import entity_table, link_sizes, train_space


def network_inputs(grounding: Grounding, unknowns: Unknowns) -> Iterator[tuple[Statement, pl.DataFrame]]:
    """For each rule with a network, and then for each link."""
    for number, frame in unknowns.inputs.items():
        yield grounding.program.statements[number], frame
    for statement, rule in grounding.program.guides:
        if statement.learned:
            plan = check_guide(statement, RulePlan(rule, grounding.database, statement.at))
            ends = plan.query.run().select(
                pl.col(f"?{name}").alias(str(at)) for at, name in enumerate(statement.learned.inputs)
            )
            yield (
                statement,
                pl.DataFrame(
                    [
                        grounding.database.symbols.gather(each).alias(each.name)
                        for each in ends.unique(maintain_order=True)
                    ]
                ),
            )


class Networks:
    """Their space is first trained on the links. Every later fit starts from there."""

    def __init__(self, problem: Problem, training: Training) -> None:
        pairs = list(network_inputs(problem.grounding, problem.unknowns))
        self.statements, self._problem = [each for each, _ in pairs], problem
        for statement, frame in pairs:
            if frame.is_empty():
                statement.at.fail("this rule has no grounding that could train its network. Check its conditions.")
        reading = Reading(
            [each.head for each in self.statements if each.head], [each for _, each in pairs], Vocabulary()
        )
        self.encoders = {source: training.encoder(source[0]) for source in reading.texts}
        self.model = Potentials(reading, self.encoders, training.modules, len(problem.unknowns.start), problem.seed)
        self.descent = training.descent(self.model, problem.seed)
        self._local = Local(problem.grounding, problem.unknowns, problem.nodes)
        if link_sizes(self.model):
            train_space(self.descent, self.descent.epochs, problem.rng())
        self._start = self.model.state()

    def fit(self, values: Floats, epochs: int | None = None, held: Floats | None = None, balanced: bool = False) -> int:
        """Each network alone, on `values` that are NaN where unknown. It stops early by the `held` ones."""
        self.model.load_state_dict(self._start)
        epoch = partial(local_epoch, self.model, self._local.examples(values, balanced), self.descent.batch)
        judge = None if held is None else partial(mean_loss, self.model, self._local.examples(held, balanced))
        return self.descent.run(epoch, self.descent.epochs if epochs is None else epochs, judge)

    def scores(self) -> Floats:
        return self.model.scores(self._problem.unknowns.weighing.instances)

    def embeddings(self) -> pl.DataFrame | None:
        return entity_table(self.model) if self.model.spatial else None

    def untaught(self, values: Floats) -> list[Statement]:
        return [self.statements[at] for at, each in enumerate(self._local.examples(values)) if not len(each.instances)]
