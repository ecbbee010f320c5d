"""Opinions in words and as a report."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from topoi.analysis.labelling import LEVEL
from topoi.jobs.opinions.applying import Reading
from topoi.jobs.opinions.findings import Findings, Statement
from topoi.jobs.opinions.morality import ROLES
from topoi.jobs.opinions.run import OpinionsResult
from topoi.report.charts import heat
from topoi.report.headline import Point, Summary
from topoi.report.pages import render
from topoi.report.prevalence import describe_difference, first_few, share_axis
from topoi.report.wording import joined, percent, q_value
from topoi.runtime.errors import counted

_SAYINGS = {each.name: each.saying for each in ROLES}
_REACH, _NAMED, _STATEMENTS_SHOWN = (
    300,
    4,
    20,
)  # characters on each side of an entity; lines in the summary; in the report
# Weighted F1 without any label, from docs/results.md.
_MEASURED = {
    "moral-foundations": "0.43 on tweets of the US Congress",
    "policy-frames": "0.43 on tweets of the US Congress",
    "vaccine-reasons": "0.45 on anti-vaccine tweets",
    "grammar": "0.13 on tweets of the US Congress",
}


def describe_statement(each: Statement) -> str:
    return (
        f"When “{each.entity}” {_SAYINGS[each.role]}, {each.outcome} is “{each.value}” in {percent(each.share)} of "
        f"{counted(each.posts, 'post')}, against {percent(each.elsewhere)} of the others"
    )


def summarise_opinions(result: OpinionsResult) -> Summary:
    points, labels, output = (
        [Point("How far to trust it", "trust", "\n".join(_trust(result)))],
        result.labels,
        result.output,
    )
    if labels and (tests := len(labels.statements) + len(labels.differences)):
        lines = [f"{describe_statement(each)} (q {q_value(each.q or 0)})." for each in labels.statements if each.passed]
        gaps = [describe_difference(each) for each in labels.differences if each.passed]
        text = "\n".join(filter(None, [first_few(lines, _NAMED), first_few(gaps, _NAMED)]))
        points.append(Point("Found in the labels", "labels", text or f"None of {counted(tests, 'test')} passed."))
    if output:
        lines = [f"{name.capitalize()}: {_commonest(output, name)}." for name in output.shares]
        lines += [f"Entities: {_most_cast(output)}."] * bool(output.casts)
        points.append(Point("Model output, uncorrected and untested", "output", "\n".join(lines)))
    by = result.provenance["options"]["by"]
    what = joined(name if name.endswith("s") else f"{name}s" for name in result.sources if name != "polarity")
    return Summary(f"{what.capitalize()} in {counted(result.posts, 'post')}{f', by “{by}”' * bool(by)}.", tuple(points))


def render_opinions(result: OpinionsResult) -> str:
    sections = [
        {"found": found, "anchor": anchor, "posts": _Posts(result.readings[found.source], found)}
        for found, anchor in ((result.labels, "labels"), (result.output, "output"))
        if found
    ]
    return render(
        "opinions.html",
        result=result,
        summary=summarise_opinions(result),
        sections=sections,
        describe=describe_statement,
        axis=share_axis,
        heat=heat,
        limits={"level": LEVEL, "statements": _STATEMENTS_SHOWN},
    )


def _trust(result: OpinionsResult) -> Iterator[str]:
    if result.scores:
        yield (
            f"Weighted F1 on {result.scored_on}: "
            + "; ".join(f"{each.what} {each.f1:.2f}" for each in result.scores)
            + "."
        )
    scored = {each.what.split(",")[0].rstrip("s") for each in result.scores}
    if unscored := [
        name for name, source in result.sources.items() if source == "labels" and name.rstrip("s") not in scored
    ]:
        yield f"Learned from labels, but not scored: {joined(unscored)}."
    for name, source in result.sources.items():
        if source != "labels":
            basis = "a rule of grammar" if source == "grammar" else f"the codebook {source}"
            measured = f" Its weighted F1 is {_MEASURED[source]}." if source in _MEASURED else ""
            yield f"{name.capitalize()}: from {basis}, without labels.{measured}"
    if set(result.sources.values()) != {"labels"}:
        yield "Expect most codes that rest on no labels to be wrong: use them to find posts to read, and cite no count."


def _commonest(found: Findings, aspect: str) -> str:
    overall = [each for each in found.shares[aspect] if each.group is None]
    return ", ".join(f"{each.concept} {percent(each.uncorrected)}" for each in overall[:_NAMED])


def _most_cast(found: Findings) -> str:
    roles = {each.entity: each.role for each in sorted(found.casts, key=lambda each: each.posts)}
    return ", ".join(f"“{entity}” ({role})" for entity, role in list(roles.items())[: -_NAMED - 1 : -1])


class _Posts:
    """The posts that some findings give as examples, cut into plain text and entities."""

    def __init__(self, reading: Reading, found: Findings) -> None:
        rows = [row - 1 for each in (*found.casts, *found.statements) for row in each.examples]  # type: ignore[attr-defined]
        self._posts = {each["row"] + 1: each for each in reading.posts.filter(pl.col("row").is_in(rows)).to_dicts()}
        self._mentions = (
            reading.mentions.drop_nulls("role").filter(pl.col("row").is_in(rows)).partition_by("row", as_dict=True)
        )

    def __call__(self, rows: Sequence[int], entity: str, role: str) -> Iterator[dict[str, Any]]:
        for row in rows:
            post, mentions = self._posts[row], self._mentions[row - 1,].sort("start").to_dicts()
            chosen = next(each for each in mentions if (each["entity"], each["role"]) == (entity, role))
            body, pieces = post["body"], list[tuple[str, dict[str, Any] | None]]()
            at, last = max(chosen["start"] - _REACH, 0), min(chosen["end"] + _REACH, len(body))
            pieces += [("[…] ", None)] * bool(at)
            for each in mentions:
                clear = each is chosen or each["end"] <= chosen["start"] or each["start"] >= chosen["end"]
                if at <= each["start"] and each["end"] <= last and clear:
                    pieces += [
                        (body[at : each["start"]], None),
                        (body[each["start"] : each["end"]], each | {"chosen": each is chosen}),
                    ]
                    at = each["end"]
            pieces.append((body[at:last] + " […]" * (last < len(body)), None))
            yield {"row": row, "pieces": pieces, "by": post["by"], "stance": ", ".join(post.get("stance") or ())}
