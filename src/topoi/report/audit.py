"""Gathers what the audit's report shows."""

import numpy as np
import polars as pl

from topoi.jobs.audit.evidence import KINDS, MIN_ROWS
from topoi.jobs.audit.influence import RANDOM_REMOVALS
from topoi.jobs.audit.result import AUDITED, AuditResult
from topoi.report.charts import Axis, heat
from topoi.report.pages import render
from topoi.report.summary import namer, summarise
from topoi.tables.dataset import MIN_GROUPS

# The page must stay small enough to send, whatever the data. The table of rows has everything.
_ROWS_A_FINDING, _SUSPECTS, _CHARACTERS = 60, 300, 600


def render_audit(result: AuditResult) -> str:
    text = pl.col("text")
    rows = result.evidence.with_columns(
        text=pl.when(text.str.len_chars() > _CHARACTERS).then(text.str.head(_CHARACTERS) + " […]").otherwise(text)
    )
    figures = {each.concept: each for each in result.concepts}
    found = {kind: [figures[each.concept] for each in result.findings if each.kind == kind] for kind in KINDS}
    suspects = rows.filter(pl.col("status").is_in(["used", "doubtful"]), pl.col("suggested").is_not_null())
    helpful = [
        each
        for each in result.concepts
        if (each.mislabelled["effect"].low > 0 if each.mislabelled else each.influence["overall"].high < 0)
    ]
    return render(
        "audit.html",
        result=result,
        summary=summarise(result),
        name=namer(result),
        found=found,
        helpful=[each for each in helpful if each not in found["mislabelled"]],
        axes={kind: Axis.around(getattr(each, kind)["effect"] for each in found[kind]) for kind in KINDS},
        examples={each.concept: _spread(rows.filter(AUDITED, concept=each.concept)) for each in result.findings},
        suspects=suspects.sort("suspicion", descending=True, maintain_order=True).head(_SUSPECTS).to_dicts(),
        heat=heat,
        audited=sum(result.checks.labels.values()),
        limits={"rows": MIN_ROWS, "groups": MIN_GROUPS, "random": RANDOM_REMOVALS},
    )


def _spread(rows: pl.DataFrame) -> list[dict[str, object]]:
    """From the best fit to the worst, evenly, so that the reader does not see only the flattering ones."""
    ranked = rows.sort("fit", descending=True, maintain_order=True)
    return ranked[np.linspace(0, ranked.height - 1, min(ranked.height, _ROWS_A_FINDING)).round().astype(int)].to_dicts()
