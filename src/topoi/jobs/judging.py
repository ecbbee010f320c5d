"""Sheets of matches for a person to judge, and their scores: Tables 1 and 6 of Bauer et al. (2023)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from topoi.jobs.audit.result import AUDITED, AuditResult
from topoi.jobs.events import EventsResult
from topoi.runtime.errors import TopoiError, listed
from topoi.stats.intervals import share
from topoi.tables.columns import cells, find_column
from topoi.tables.read import Table, read_table
from topoi.tables.spelling import label_key

_QUESTIONS = ("event_fits_text", "attributes_fit_label", "text_is_like_the_others")
FITS_TEXT, FITS_LABEL, LIKE_OTHERS = _QUESTIONS
_ANSWERS = dict.fromkeys(["yes", "y", "1", "true"], True) | dict.fromkeys(["no", "n", "0", "false"], False)
_ROWS_A_SPLIT = 10
_BLANK = pl.lit(None, pl.String)


@dataclass(frozen=True)
class Judgement:
    # By question: how many were judged, the share of them that fit, and its interval (low, high).
    scores: dict[str, dict[str, float]]
    unit: str  # "matches" or "events"

    def to_dict(self) -> dict[str, Any]:
        return {"unit": self.unit, "scores": self.scores}

    def __str__(self) -> str:
        return "\n".join(
            f"{question}: {score['share']:.0%} of {score['judged']} {self.unit} "
            f"(95% interval {score['low']:.0%} to {score['high']:.0%})"
            for question, score in self.scores.items()
        )


def match_sheet(result: EventsResult, size: int, rng: np.random.Generator) -> pl.DataFrame:
    """A simple random sample of rows' best events. Scores are left off, so as not to sway the judge."""
    best = result.matches.filter(rank=1).select("row", "event", "attributes")
    sheet = result.texts.join(best, on="row", maintain_order="left")
    questions = [FITS_TEXT, FITS_LABEL] if "label" in sheet.columns else [FITS_TEXT]
    return sheet[rng.permutation(sheet.height)[:size]].with_columns(**dict.fromkeys(questions, _BLANK))


def cluster_sheet(result: AuditResult, events: int, rng: np.random.Generator) -> pl.DataFrame:
    """For random tested events, up to ten random training and ten validation texts each."""
    names = rng.permutation([each.concept for each in result.concepts])[:events].tolist()
    rows = result.evidence.filter(pl.col("concept").is_in(names), AUDITED)
    sheet = rows[rng.permutation(rows.height)].filter(pl.int_range(pl.len()).over("concept", "split") < _ROWS_A_SPLIT)
    return (
        sheet.sort("concept", "split", maintain_order=True)
        .select(pl.col("concept").alias("event"), "split", "row", "text")
        .with_columns(**dict.fromkeys([FITS_TEXT, LIKE_OTHERS], _BLANK))
    )


def check_unanswered(path: Path) -> None:
    """Refuse to replace a sheet that someone has begun to fill in."""
    try:
        frame = read_table(path, wanted=[FITS_TEXT]).frame
    except TopoiError:
        return  # a missing or empty file holds no answers
    if any(column.count() for column in frame if column.name.casefold() in _QUESTIONS):
        raise TopoiError(f"{path} has answers in it and would be overwritten. Move it, or drop --sample.")


def score_sheet(table: Table) -> Judgement:
    """Empty answers are left out. In a sheet of clusters, an event fits if most of its judged texts do."""
    find_column(table, FITS_TEXT, "--judged takes a sheet that --sample wrote")
    present = {column.casefold(): column for column in table.frame.columns}
    answers = {name: _answers(table, present[name]) for name in _QUESTIONS if name in present}
    if LIKE_OTHERS not in answers:
        verdicts, unit = answers, "matches"
    else:
        keys = {name: label_key(cells(table, find_column(table, name, "--judged"))) for name in ("event", "split")}
        means = pl.DataFrame(keys | answers).group_by("event", "split").mean().sort("split")
        verdicts = {
            f"{FITS_TEXT} ({split})": part[FITS_TEXT] > 0.5
            for (split,), part in means.partition_by("split", as_dict=True).items()
        }
        verdicts[LIKE_OTHERS] = means.group_by("event").agg(pl.col(LIKE_OTHERS).min())[LIKE_OTHERS] > 0.5
        unit = "events"
    scores = {}
    for question, verdict in verdicts.items():
        if verdict.count():
            estimate = share(verdict.drop_nulls().to_numpy())
            scores[question] = {
                "judged": verdict.count(),
                "share": estimate.value,
                "low": estimate.low,
                "high": estimate.high,
            }
    if not scores:
        raise TopoiError(f'{table.name} has no answers yet. Write yes or no under "{FITS_TEXT}".')
    return Judgement(scores, unit)


def _answers(table: Table, column: str) -> pl.Series:
    given = label_key(cells(table, column))
    if len(unclear := (~given.is_in(list(_ANSWERS))).arg_true()):
        raise TopoiError(
            f'{table.name}: "{column}" is {listed(given.gather(unclear), most=3)} in row '
            f"{listed(unclear + 1, most=3)}. Write yes or no, or leave it empty."
        )
    return given.replace_strict(_ANSWERS, return_dtype=pl.Boolean)
