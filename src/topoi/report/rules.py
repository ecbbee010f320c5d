"""A rule program's size and its answer, in words and as a report."""

from topoi.jobs.rules.check import CheckResult
from topoi.jobs.rules.infer import InferenceResult, PredicateFigures
from topoi.report.headline import Point, Summary
from topoi.report.pages import render
from topoi.report.wording import joined, weight_text
from topoi.runtime.errors import counted

_ANSWERS = {"map": "best assignment", "soft": "soft values", "marginal": "probabilities"}
_RULES_NAMED, _WIDTH = 3, 90


def describe_check(result: CheckResult) -> str:
    lines = [f"{result.program} has no mistakes that show before solving. Its default mode is {result.mode}.", ""]
    for name, counts in result.predicates.items():
        parts = (
            f"{counts['observed']:,} observed",
            f"{counts['targets']:,} to decide",
            f"{counts['truth']:,} with a truth",
        )
        said = ", ".join(part for part, count in zip(parts, counts.values(), strict=True) if count)
        lines.append(f"  {name}: {said or 'no atoms'}")
    lines += ["", f"{'line':>6}{'groundings':>14}{'memory':>10}  rule"]
    for rule in result.rules:
        text = f"{rule.mark or weight_text(rule.weight)}: {rule.text}"
        lines.append(
            f"{rule.line:>6}{rule.groundings:>14,}{_size(rule.memory):>10}  {text[:_WIDTH]}{'…' * (len(text) > _WIDTH)}"
        )
    return "\n".join(
        [*lines, "", f"At most {counted(result.groundings, 'grounding')}, in about {_size(result.memory)} of memory."]
    )


def summarise_inference(result: InferenceResult) -> Summary:
    atoms = sum(each.atoms for each in result.predicates.values())
    headline = f"The {_ANSWERS[result.mode]} for {counted(atoms, 'atom')}: {result.status}."
    points = [Point("Solving", "method", _status(result))]
    points += [Point(name, "predicates", _predicate(each)) for name, each in result.predicates.items()]
    costly = sorted(
        (each for each in result.rules if each.broken >= 0.5 and each.mark[:5] in ("", "learn")),
        key=lambda each: -abs(each.cost),
    )[:_RULES_NAMED]
    expected = "about " * (result.mode == "marginal")
    lines = [
        f"line {each.line}, {expected}{each.broken:,.0f} of {counted(each.groundings, 'grounding')}: {each.text}"
        for each in costly
    ]
    return Summary(headline, (*points, Point("Rules broken", "rules", "\n".join(lines) or "none.")))


def render_inference(result: InferenceResult) -> str:
    return render("inference.html", result=result, summary=summarise_inference(result), weight=weight_text)


def _status(result: InferenceResult) -> str:
    ways = joined([f"{count:,} by {method}" for method, count in result.components.items()] or ["none"])
    text = f"The objective is {result.objective:,.6g}{' on average' * (result.mode == 'marginal')}."
    if result.gap:
        text += f" The least possible is at most {result.gap:,.3g} less."
    if result.sampling:
        text += " Sampled probabilities have standard errors up to {error:.3f}, and R-hat up to {rhat:.3f}.".format(
            **result.sampling
        )
    if result.status == "cut short":
        text += " Time ran out, so do not rely on these values. Raise --time-limit."
    return f"{text} Hard rules hold. Independent parts: {ways}."


def _predicate(figures: PredicateFigures) -> str:
    text, score = f"{counted(figures.atoms, 'atom')}, of which {figures.true:,} at 0.5 or more.", figures.score
    if score is None:
        return text
    more = "".join(
        f"; {name} {value:.3f}" for name, value in (("F1", score.f1), ("AUC", score.auc)) if value is not None
    )
    right = f"Right on {score.accuracy:.1%} of {score.scored:,} with a truth"
    return f"{text} {right}; baseline {score.majority_baseline:.1%}{more}."


def _size(count: int) -> str:
    return f"{count / 2**30:.1f} GiB" if count >= 2**30 else f"{count / 2**20:.0f} MiB" if count >= 2**20 else "<1 MiB"
