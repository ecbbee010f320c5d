"""From a table with predictions, and perhaps gold labels, to shares, differences and the labels still needed."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from topoi.analysis.labelling import MIN_ROWS
from topoi.analysis.prevalence import BLANK, Corpus, Difference, Prevalence, adjusted, contrasts, estimate, uneven
from topoi.jobs.grouping import members, read_clusters, read_groups
from topoi.jobs.prevalence.predictions import Predictions, read_predictions
from topoi.jobs.prevalence.sample import draw, read_gold
from topoi.jobs.results import UNLISTED, Result
from topoi.runtime.errors import TopoiError, counted, listed
from topoi.stats.powered import Share
from topoi.tables import columns
from topoi.tables.dataset import MIN_GROUPS
from topoi.tables.labelsets import UNLABELLED
from topoi.tables.read import Table
from topoi.tables.spelling import label_key

MAX_DIFFERENCES = 20_000
_OUTPUT = re.compile("(?i)topoi_|pred|prob|score|nearest_|(stance|reason|foundation|frames)_")


@dataclass(frozen=True)
class Need:
    """For intervals of about plus or minus `margin` on every concept."""

    margin: float
    more: int | None  # labels, drawn at random from all rows; None if no number would do
    concept: str | None = None  # the share that needs most; None while there are too few labels to tell
    group: str | None = None


@dataclass(frozen=True, eq=False)
class PrevalenceResult(Result):
    counted: int
    labelled: int
    clusters: int | None
    shares: tuple[Prevalence, ...]
    differences: tuple[Difference, ...]  # the surest first
    need: Need
    notes: tuple[str, ...]
    provenance: dict[str, Any]

    sample: pl.DataFrame | None = field(metadata=UNLISTED)  # to label


def run_prevalence(
    table: Table, samples: Sequence[Table], options: Mapping[str, Any], provenance: dict[str, Any]
) -> PrevalenceResult:
    """`options` has the columns "prediction", "label", "by" and "group", and "multilabel", "sample" and "precision"."""
    gold, notes = read_gold(table, options["label"], samples)
    taught = columns.examples(table, options["prediction"])
    if taught.all():
        raise TopoiError(f"{table.name}: the model learned from every row, so no row can show its errors.")
    if taught.any():
        notes.append(
            f"The model learned from {counted(int(taught.sum()), 'row')}, which cannot show its errors and are left "
            f"out. The shares are those of the other {int((~taught).sum()):,}."
        )
    rest = replace(table, frame=table.frame.filter(~taught))
    found = read_predictions(rest, options["prediction"], gold.filter(~taught), options["multilabel"])
    cells = columns.cells(rest, options["prediction"])
    if blank := cells.null_count() + int(label_key(cells).is_in(UNLABELLED).sum()):
        notes.append(
            f"No prediction for {counted(blank, 'row')}. In the uncorrected shares, such a row has no concept."
        )
    groups = members(read_groups(rest, options["by"])) if options["by"] else {}
    corpus = Corpus(groups, read_clusters(rest, options["group"]), ~np.isnan(found.gold[:, 0]))
    if (count := len(found.concepts) * math.comb(len(groups), 2)) > MAX_DIFFERENCES:
        raise TopoiError(f"That is {count:,} differences, and the limit is {MAX_DIFFERENCES:,}. Merge some groups.")
    _check_random(corpus, found)

    shares, differences, fits = list[Prevalence](), list[Difference](), {}
    for concept, *values in zip(found.concepts, found.counted.T, found.chances.T, found.gold.T, strict=True):
        own, gaps, fits[concept] = estimate(corpus, concept, *values)
        shares += own
        differences += gaps
    free = ~taught.to_numpy()
    free[free] = ~corpus.sampled
    hidden = [
        each for each in table.frame.columns if each in (options["prediction"], options["label"]) or _OUTPUT.match(each)
    ]
    return PrevalenceResult(
        counted=rest.frame.height,
        labelled=int(corpus.sampled.sum()),
        clusters=int(corpus.clusters.max()) + 1 if options["group"] else None,
        shares=tuple(shares),
        differences=tuple(adjusted(contrasts(differences, found.gold[corpus.sampled]))),
        need=_need(corpus, fits, options["precision"]),
        notes=(*notes, *_cautions(corpus, found, options["group"])),
        provenance=provenance,
        sample=draw(table, free, options["sample"], hidden, provenance["seed"]) if options["sample"] else None,
    )


def _check_random(corpus: Corpus, found: Predictions) -> None:
    if corpus.sampled.all() or not corpus.sampled.any():
        return
    everyone, fix = np.arange(len(corpus.sampled)), "Leave these labels out, and draw a sample with --sample."
    predicted = dict(zip(found.concepts, found.counted.T, strict=True))
    if concept := uneven(corpus, predicted, list(corpus.groups.values()) or [everyone]):
        raise TopoiError(
            f"The labelled rows are not a random sample: {listed([concept])} is predicted for far more, or far fewer, "
            f"of them than of the others. They cannot correct a share. {fix}"
        )
    inside = {name: np.isin(everyone, rows).astype(np.float64) for name, rows in corpus.groups.items()}
    if corpus.weights is None and (group := uneven(corpus, inside, [everyone])):
        raise TopoiError(
            f"The labelled rows are not a random sample: far more, or far fewer, are in {listed([group])} than its "
            f"size would give. That can be undone only with {MIN_ROWS} labels in every group. {fix}"
        )


def _need(corpus: Corpus, fits: Mapping[str, Mapping[str | None, Share]], margin: float) -> Need:
    """A group gets its part of any further sample, so a small one asks for many rows."""
    everyone, needs = np.arange(len(corpus.sampled)), [Need(margin, 0)]
    for group, rows in ((None, everyone), *corpus.groups.items()):
        if group == BLANK:
            continue
        scale, have = len(everyone) / len(rows), int(corpus.sampled[rows].sum())
        if not corpus.enough(rows):  # as for a share of a half, and predictions that do not help
            wanted = math.ceil(1 / margin**2)
            needs.append(
                Need(margin, math.ceil(max(wanted - have, 0) * scale) if wanted <= len(rows) else None, None, group)
            )
            continue
        for concept, shares in fits.items():
            total = shares[group].labels_needed(margin)
            needs.append(Need(margin, total and math.ceil((total - have) * scale), concept, group))
    most = max(needs, key=lambda each: math.inf if each.more is None else each.more)
    return replace(most, more=most.more and min(most.more, int((~corpus.sampled).sum())))


def _cautions(corpus: Corpus, found: Predictions, group: str | None) -> list[str]:
    if not corpus.sampled.any():
        return []
    notes, least = [], f"{MIN_ROWS} gold labels" + f' from {MIN_GROUPS} values of "{group}"' * bool(group)
    parts = {"all rows": np.arange(len(corpus.sampled)), **corpus.groups}
    if few := [name for name, rows in parts.items() if not corpus.enough(rows)]:
        notes.append(f"A correction needs {least}. Too few for: {listed(few)}.")
    if unseen := [name for name, each in zip(found.concepts, found.gold.T, strict=True) if not np.nansum(each)]:
        notes.append(f"No gold label is {listed(unseen)}. If that is a matter of spelling, mend it and run again.")
    if unsaid := [name for name, each in zip(found.concepts, found.counted.T, strict=True) if not each.any()]:
        notes.append(f"No prediction is {listed(unsaid)}. If that is a matter of spelling, mend it and run again.")
    early = np.arange(len(corpus.sampled)) < len(corpus.sampled) / 2
    if not corpus.sampled.all() and uneven(
        corpus, {"early": 1.0 * early}, list(corpus.groups.values()) or [parts["all rows"]]
    ):
        notes.append(
            "The labelled rows bunch in one half of the table. Unless its rows are in random order, they are no "
            "random sample, and the corrected shares are wrong."
        )
    return notes
