"""Shares and their differences in words, as tables and as a report."""

from collections.abc import Sequence

import polars as pl

from topoi.analysis.labelling import LEVEL
from topoi.analysis.prevalence import Difference, Prevalence
from topoi.jobs.prevalence.run import Need, PrevalenceResult
from topoi.report.charts import Axis
from topoi.report.headline import Point, Summary
from topoi.report.pages import render
from topoi.report.wording import q_value
from topoi.runtime.errors import counted
from topoi.stats.intervals import Estimate

_NAMED, _DIFFERENCES_SHOWN = 8, 200


def shares_table(shares: Sequence[Prevalence]) -> pl.DataFrame:
    rows = [
        (each.concept, each.group, each.rows, each.labelled, each.uncorrected, *_ends(each.corrected))
        for each in shares
    ]
    schema = {"concept": pl.String, "group": pl.String, "rows": pl.Int64, "labelled": pl.Int64}
    return pl.DataFrame(rows, schema | dict.fromkeys(("uncorrected", "share", "low", "high"), pl.Float64), orient="row")


def differences_table(differences: Sequence[Difference]) -> pl.DataFrame:
    rows = [(each.concept, each.group, each.other, *_ends(each.gap), each.p, each.q) for each in differences]
    schema = dict.fromkeys(("concept", "group", "other"), pl.String)
    return pl.DataFrame(rows, schema | dict.fromkeys(("gap", "low", "high", "p", "q"), pl.Float64), orient="row")


def describe_difference(each: Difference) -> str:
    gap = each.gap
    return (
        f"“{each.concept}” is {100 * gap.value:.1f} points more common in “{each.group}” than in “{each.other}” "
        f"({100 * gap.low:.1f} to {100 * gap.high:.1f}; q {q_value(each.q)})."
    )


def first_few(lines: Sequence[str], most: int = _NAMED) -> str:
    return "\n".join([*lines[:most], *[f"And {len(lines) - most:,} more."] * (len(lines) > most)])


def summarise_prevalence(result: PrevalenceResult) -> Summary:
    overall, rows = [each for each in result.shares if each.group is None], counted(result.counted, "row")
    lines = [
        f"“{each.concept}”: {each.uncorrected:.1%} of the predictions, uncorrected."
        if each.corrected is None
        else f"“{each.concept}”: {each.corrected.value:.1%} ({each.corrected.low:.1%} to {each.corrected.high:.1%}), "
        f"where the predictions say {each.uncorrected:.1%}."
        for each in overall
    ]
    points = [Point("Shares", "shares", first_few(lines))]
    if result.differences:
        passed = [describe_difference(each) for each in result.differences if each.passed]
        nothing = (
            f"None of {counted(len(result.differences), 'difference')} is clear. That does not show there is none."
        )
        points.append(Point("Differences", "differences", first_few(passed) or nothing))
    points.append(Point("More labels", "method", _describe_need(result.need, result.provenance["options"]["group"])))
    if result.sample is not None:
        fill = "Write each one's true label under “gold”, from the top and skipping none; then pass the file as --gold."
        points.append(Point("To label", "method", f"The sample has {counted(result.sample.height, 'row')}. {fill}"))
    if overall[0].corrected is None:
        return Summary(f"Uncorrected shares of {rows}: a model's output, and not an estimate to cite.", tuple(points))
    clusters = (
        f" and {result.clusters:,} values of “{result.provenance['options']['group']}”" if result.clusters else ""
    )
    return Summary(f"Shares in {rows}{clusters}, corrected by {counted(result.labelled, 'gold label')}.", tuple(points))


def render_prevalence(result: PrevalenceResult) -> str:
    return render(
        "prevalence.html",
        result=result,
        summary=summarise_prevalence(result),
        scale=share_axis(result.shares),
        differences=result.differences[:_DIFFERENCES_SHOWN],
        level=LEVEL,
    )


def share_axis(shares: Sequence[Prevalence]) -> Axis:
    counts = [Estimate(*[each.uncorrected] * 3) for each in shares]
    return Axis.around([*counts, *(each.corrected for each in shares if each.corrected)])


def _describe_need(need: Need, group: str | None) -> str:
    wanted, where = f"±{100 * need.margin:g} points", f" in “{need.group}”" if need.group else ""
    if need.more is None and need.concept is None:
        return f"There may be too few rows{where} for {wanted}, even with all labelled. A first sample will tell."
    if need.more is None:
        limit = f"values of “{group}”" if group else "rows"
        return (
            f"Probably no number of labels would give {wanted} for “{need.concept}”{where}, since there are too "
            f"few {limit}. "
            "Try a larger --precision."
        )
    if not need.more:
        return f"None is needed for {wanted}." if need.concept is None else f"Every share is within {wanted}."
    if need.concept is None:
        return (
            f"{wanted}{where} may take up to {counted(need.more, 'more label')}, and fewer with good predictions. "
            "A first --sample of about 200 will tell."
        )
    return f"About {need.more:,} more would give {wanted} everywhere; “{need.concept}”{where} needs most."


def _ends(estimate: Estimate | None) -> tuple[float | None, ...]:
    return (None, None, None) if estimate is None else (estimate.value, estimate.low, estimate.high)
