"""Whether the intervals of `topoi prevalence` cover the truth."""

import numpy as np
from scipy import special

from topoi.analysis.prevalence import Corpus, estimate
from topoi.stats.intervals import share


def simulate(runs=1000, authors=200, rows=5000, labels=300, logits=(-1.2, -0.4), hits=0.9, false=(0.25, 0.1)) -> dict:
    """Two groups of authors, who differ in how much they write, in their leaning and in how well they are classified.
    The classifier's false alarms hide most of the groups' difference."""
    rng, found = np.random.default_rng(0), []
    truths = special.expit(np.add.outer(logits, rng.normal(size=10**6))).mean(axis=1)
    for _ in range(runs):
        outputs, sides = rng.lognormal(size=authors), rng.integers(2, size=authors)
        author = rng.choice(authors, rows, p=outputs / outputs.sum())
        side = sides[author]
        truth = rng.random(rows) < special.expit(np.take(logits, side) + rng.normal(size=authors)[author])
        rates = special.logit(np.where(truth, hits, np.take(false, side))) + 0.5 * rng.normal(size=authors)[author]
        predicted, sampled = 1.0 * (rng.random(rows) < special.expit(rates)), rng.permutation(rows) < labels
        corpus = Corpus({str(each): np.flatnonzero(side == each) for each in (0, 1)}, author, sampled)
        (every, first, _), (gap,), _ = estimate(corpus, "", predicted, predicted, np.where(sampled, truth, np.nan))
        pairs = [
            (every.corrected, truths.mean()),
            (first.corrected, truths[0]),
            (gap.gap, truths[int(gap.group)] - truths[int(gap.other)]),
            (share(predicted > 0, author), truths.mean()),
        ]
        widths = [each.high - each.low for each in (every.corrected, every.labels_alone)]
        found.append([*(each.low <= value <= each.high for each, value in pairs), widths[0] / widths[1]])
    names = ["coverage", "coverage in a group", "coverage of a difference", "coverage of the uncorrected count"]
    return dict(zip([*names, "width against the labels alone"], np.mean(found, axis=0).tolist(), strict=True))


def prevalence() -> dict:
    return {
        "200 authors, 300 labels": simulate(),
        "40 authors, 200 labels": simulate(authors=40, rows=2000, labels=200),
        "a rare concept": simulate(authors=1000, logits=(-3.8, -3.2), hits=0.8, false=(0.04, 0.02)),
        "few labels, and errors one way": simulate(
            authors=3000, labels=100, logits=(-0.4, -0.4), hits=0.94, false=(1e-9, 1e-9)
        ),
        "a useless classifier": simulate(hits=0.5, false=(0.5, 0.5)),
    }
