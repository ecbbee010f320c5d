"""BERT-AUG: five ways to write a row's concepts into a classifier's input."""

from collections.abc import Callable, Sequence

from topoi.concepts.coding import Coding, Concept

CONCEPTS_A_ROW = 3


def _said(concept: Concept) -> Sequence[str]:
    """A concept without attributes, such as a tag, has only its name to add."""
    return concept.attributes or (concept.name,)


def _named(concept: Concept, most: int | None) -> str:
    return f"{concept.name}: {'; '.join(concept.attributes[:most])}" if concept.attributes else concept.name


# By the paper's numbers, from a row's concepts, best first.
METHODS: dict[str, Callable[[Sequence[Concept]], str]] = {
    "1": lambda concepts: "; ".join(_said(concepts[0])),
    "2": lambda concepts: _said(concepts[0])[0],
    "3": lambda concepts: "; ".join(_said(concept)[0] for concept in concepts[:CONCEPTS_A_ROW]),
    "4": lambda concepts: _named(concepts[0], 1),
    "5": lambda concepts: _named(concepts[0], None),
}


def additions(coding: Coding, rows: int, method: str) -> list[str]:
    """What to add to each row's text; empty for a row without concepts."""
    added = [""] * rows
    for row, concepts in coding.table.group_by("row").agg("concept").rows():
        added[row] = METHODS[method]([coding.concepts[concept] for concept in concepts])
    return added
