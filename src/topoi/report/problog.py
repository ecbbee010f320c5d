"""A ProbLog program's answers, proofs and learned probabilities, in words and as reports."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from topoi.report.headline import Point, Summary
from topoi.runtime.errors import counted

if TYPE_CHECKING:
    from topoi.jobs.problog.check import SizeResult
    from topoi.jobs.problog.explain import ProofsResult
    from topoi.jobs.problog.infer import AnswersResult
    from topoi.jobs.problog.learn import Chance, FitResult
    from topoi.jobs.problog.predict import RowsResult
    from topoi.stats.intervals import Estimate

_LINES, _ROWS, _CHARACTERS = 20, 1000, 300  # in the terminal; in a report; of a cell
Table = tuple[str, str, Sequence[str], Sequence[Sequence[object]], int]  # anchor, title, header, rows, how many in all


def describe_size(result: "SizeResult") -> str:
    asked = f"{counted(result.queries, 'query atom')} and {counted(result.evidence, 'atom')} of evidence"
    depends = f"{counted(result.choices, 'choice')} and {counted(result.gates, 'gate')}"
    learning = f" {counted(result.to_learn, 'clause')} with t(_) or nn(...)." * bool(result.to_learn)
    return f"{result.program} parses and grounds. Its {asked} depend on {depends}.{learning}"


def summarise_answers(result: "AnswersResult") -> Summary:
    lines = [f"{atom}: {' '.join(_answer(result, atom))}" for atom in islice(result.atoms, _LINES)]
    points = [Point("Queries", "queries", _listing(lines, len(result.atoms)))] * bool(lines)
    chance = f"{math.exp(-result.objective):.6g}" if result.objective < 700 else f"exp(-{result.objective:.6g})"
    if result.world is not None:
        chosen = [name for name, true in result.world.items() if true]
        text = (
            f"it has probability {chance}, and chooses {len(chosen):,} of "
            f"{counted(len(result.world), 'probabilistic fact')}."
        )
        points.append(
            Point(
                "The world",
                "world",
                "\n".join([f"{text} A chosen head is true only if its clause's body is.", *chosen[:_LINES]]),
            )
        )
        return Summary("The most probable explanation.", tuple(points))
    if result.evidence:
        points.append(
            Point(
                "Evidence",
                "method",
                f"{counted(result.evidence, 'atom')}, with probability {'about ' * bool(result.samples)}{chance}.",
            )
        )
    how = (
        "exact" if result.samples is None else f"estimated from {counted(result.samples, 'sample')}, with 95% intervals"
    )
    return Summary(f"Probabilities of {counted(len(result.atoms), 'atom')}: {how}.", tuple(points))


def render_answers(result: "AnswersResult") -> str:
    rows = [(atom, *_answer(result, atom)) for atom in islice(result.atoms, _ROWS)]
    tables: list[Table] = [
        ("queries", "Queries", ["Atom", "Value", *["95% interval"] * bool(result.intervals)], rows, len(result.atoms))
    ]
    if result.world is not None:
        chosen = sorted(result.world.items(), key=lambda each: -each[1])[:_ROWS]
        tables.append(
            (
                "world",
                "The world",
                ["Probabilistic fact or head", "Chosen"],
                [(name, "yes" if true else "no") for name, true in chosen],
                len(result.world),
            )
        )
    method = (
        "Draws that break the evidence are dropped, and each interval is Wilson's."
        if result.samples
        else "Topoi compiled that to a decision diagram."
    )
    return _page(
        result,
        summarise_answers(result),
        tables,
        method + " Other worlds may be just as probable." * (result.world is not None),
    )


def describe_proofs(result: "ProofsResult") -> str:
    lines = [f"{result.atom} has probability {result.value:.6g}{' given the evidence' * bool(result.evidence)}.", ""]
    if result.proofs:
        lines.append(
            "Its most probable proofs, which overlap and so do not add up:"
            if result.complete
            else "The search stopped early. The best proofs that it found:"
        )
    else:
        lines.append(
            "It has no proof that can hold."
            if result.complete
            else "The search for proofs stopped before it found one."
        )
    for proof in result.proofs:
        facts = ", ".join(f"{name} ({chance:.3g})" for name, chance in proof.facts.items()) or "it holds for certain"
        lines.append(
            f"{proof.probability:>10.4g}  {facts}"
            + f"; given the evidence, {proof.given_evidence:.4g}" * bool(result.evidence)
        )
    return "\n".join(lines)


def summarise_rows(result: "RowsResult") -> Summary:
    points = [
        Point(
            "Tables",
            "rows",
            "; ".join(f"{name}, with {counted(each.height, 'row')}" for name, each in result.tables.items()) + ".",
        )
    ]
    if result.accuracy:
        text = (
            f"right on {_share(result.accuracy)} of {result.scored:,} with a label. "
            "Examples that the model learned from flatter it."
        )
        points.insert(0, Point("Accuracy", "rows", text))
    return Summary(f"Answers for {counted(result.examples, 'example')}.", tuple(points))


def render_rows(result: "RowsResult") -> str:
    tables = [
        (name, name, each.columns, each.head(_ROWS // 10).rows(), each.height) for name, each in result.tables.items()
    ]
    method = (
        f"Topoi compiled {counted(result.shapes, 'shape')} of query. A network's table has its own "
        "probabilities, before any rule."
    )
    return _page(result, summarise_rows(result), tables, method)


def summarise_fit(result: "FitResult") -> Summary:
    points = []
    if held := result.held_out:
        text = (
            f"right on {_share(held.accuracy)} of {held.examples:,}; the most common answer gets "
            f"{held.majority_baseline:.1%}."
        )
        points.append(Point("Held-out examples", "method", text))
    if result.chances:
        lines = [f"{each.probability:.4f}::{each.head}{_doubt(each)}  % {each.at}" for each in result.chances[:_LINES]]
        points.append(Point("Probabilities", "chances", _listing(lines, len(result.chances))))
    if result.nets:
        nets = ", ".join(f"{name} on {counted(count, 'distinct input')}" for name, count in result.nets.items())
        points.append(
            Point("Networks", "method", f"{nets}. Early stopping chose {counted(result.epochs or 0, 'epoch')}.")
        )
    return Summary(
        f"Learned from {counted(result.examples, 'example')}, with a mean log-likelihood of "
        f"{result.log_likelihood:.4g}.",
        tuple(points),
    )


def render_fit(result: "FitResult") -> str:
    rows = [
        (
            each.head,
            each.at,
            f"{each.probability:.4f}{_doubt(each)}",
            *([] if each.cases is None else [f"{each.cases:,.0f}"]),
        )
        for each in result.chances[:_ROWS]
    ]
    header = ["Head", "Clause", "Probability", *["Cases that bear on it"] * (not result.nets)]
    method = (
        "The networks were trained through the circuits, with a tenth of the examples to stop by. "
        "Held-out examples were scored by a model that had not seen them, and the interval takes them as independent."
        if result.nets
        else "The probabilities are the likeliest that EM found from three starts. One with few cases is unsure, "
        "and all take the program's structure as true."
    )
    return _page(
        result,
        summarise_fit(result),
        [("chances", "Probabilities", header, rows, len(result.chances))] * bool(rows),
        method,
    )


def _answer(result: "AnswersResult", atom: str) -> list[str]:
    value = result.atoms[atom]
    ends = ["({:.4g} to {:.4g})".format(*result.intervals[atom])] if result.intervals else []
    return [("true" if value else "false") if result.mode == "map" else f"{value:.{4 if ends else 8}g}", *ends]


def _doubt(chance: "Chance") -> str:
    return " (undecided: {:.2f} and {:.2f} fit as well)".format(*chance.others) if chance.others else ""


def _listing(lines: list[str], count: int) -> str:
    return "\n".join(["", *lines, *[f"and {count - len(lines):,} more"] * (count > len(lines))])


def _page(result: Any, summary: Summary, tables: Sequence[Table], method: str) -> str:
    from topoi.report.pages import render

    return render("problog.html", result=result, summary=summary, tables=tables, method=method, longest=_CHARACTERS)


def _share(estimate: "Estimate") -> str:
    return f"{estimate.value:.1%} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"
