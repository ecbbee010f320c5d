"""From the evidence on concepts to named figures, findings and attitudes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from topoi.concepts.coding import Concept
from topoi.concepts.knowledge import STRUCTURES
from topoi.jobs.audit.evidence import KINDS, Evidence
from topoi.jobs.audit.result import ConceptFigures, Finding, StructureFigures


def concept_figures(
    evidence: Evidence, concept: Concept, words: tuple[str, ...], counts: dict[str, int]
) -> ConceptFigures:
    """`counts` has the concept's rows by label, in the order of the labels' numbers."""
    tests: dict[str, Any] = dict.fromkeys(KINDS)
    for kind, q in evidence.q.items():
        tests[kind] = vars(getattr(evidence, kind)) | {"q": q, "passed": evidence.passed(kind)}
        if "label" in tests[kind]:
            tests[kind]["label"] = list(counts)[tests[kind]["label"]]
    return ConceptFigures(
        concept.name, concept.attributes, words, concept.structure, sum(counts.values()), counts, **tests
    )


def list_findings(concepts: Sequence[ConceptFigures], polarity: Mapping[str, str]) -> tuple[Finding, ...]:
    """By kind, and within a kind the surest and then the largest first."""
    findings = []
    for figures in concepts:
        for kind in KINDS:
            test = getattr(figures, kind)
            if test is None or not test["passed"]:
                continue
            label, effect = test.get("label", figures.association["label"]), test["effect"]
            findings.append(
                Finding(
                    kind=kind,
                    concept=figures.concept,
                    label=label,
                    structure=figures.structure,
                    size=figures.size,
                    effect=effect.value,
                    low=effect.low,
                    high=effect.high,
                    q=test["q"],
                    # A model can lean on a concept whose labels are even, so influence implies no attitude.
                    attitude=polarity.get(label) if kind == "association" and figures.structure else None,
                )
            )
    return tuple(sorted(findings, key=lambda each: (KINDS.index(each.kind), each.q, -each.size, each.concept)))


def by_structure(
    texts: pl.DataFrame, findings: Sequence[Finding], labels: Sequence[str]
) -> tuple[StructureFigures, ...]:
    """`texts` has the label and the structure of each audited text."""
    figures = []
    for structure in STRUCTURES:
        counts = Counter(texts.filter(structure=structure)["label"])
        found = [each for each in findings if each.kind == "association" and each.structure == structure]
        attitudes = {each.attitude for each in found if each.attitude}
        figures.append(
            StructureFigures(
                structure=structure,
                size=counts.total(),
                labels={label: counts[label] for label in labels},
                goes_with=tuple(dict.fromkeys(each.label for each in found)),
                attitude="mixed" if len(attitudes) > 1 else next(iter(attitudes), None),
            )
        )
    return tuple(figures)
