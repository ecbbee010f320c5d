"""What a program learned and how well, in words and as a report."""

from topoi.jobs.rules.comparing import Comparison, Standing
from topoi.jobs.rules.learn import LearnedRule, LearningResult
from topoi.jobs.rules.neighbours import NeighboursResult
from topoi.report.charts import Axis
from topoi.report.headline import Point, Summary
from topoi.report.pages import render
from topoi.report.wording import joined, signed, weight_text
from topoi.runtime.errors import counted
from topoi.stats.intervals import Estimate

METHODS = {
    "local": "each network alone",
    "joint": "those networks with the rules, decided together",
    "global": "also trained through the rules, by the hinge loss",
    "likelihood": "also trained through the rules, by likelihood",
    "written": "the weights as they are written",
    "learned": "the learned weights",
    "majority vote": "one vote for each function; by lot where that does not decide",
    "label model": "votes weighed by how the functions agree",
    "network": "the networks alone, taught by the rules",
    "weak": "the networks and all rules together",
}
_RULES_NAMED, _KEYS_SHOWN, _WIDTH = 12, 24, 70


def summarise_learning(result: LearningResult) -> Summary:
    points = [Point(name, "comparison", _comparison(each)) for name, each in result.comparison.items()]
    for name, each in result.shares.items():
        model, vote = (
            joined(f"{share:.0%} {value}" for value, share in some.items()) for some in (each.model, each.majority_vote)
        )
        points.append(Point(f"{name} as decided", "shares", f"{model}. Majority vote: {vote}. Any others are ties."))
    if lines := [_rule(result, each) for each in result.rules[:_RULES_NAMED]]:
        more = [f"and {len(result.rules) - len(lines):,} more, in the report"] * (len(result.rules) > len(lines))
        points.append(Point("Rules", "rules", "\n".join([*lines, *more])))
    if result.entities:
        points.append(
            Point(
                "Shared space",
                "method",
                joined(f"{count:,} of kind {kind}" for kind, count in result.entities.items()) + ".",
            )
        )
    return Summary(_headline(result), tuple(points))


def render_learning(result: LearningResult) -> str:
    gains = [gain(each) for compared in result.comparison.values() for each in compared.without.values()]
    return render(
        "learning.html",
        result=result,
        summary=summarise_learning(result),
        methods=METHODS,
        saved=_saved(result),
        rules={each.number: each for each in result.rules},
        weight=_weight,
        keys=_keys,
        gain=gain,
        scale=Axis.around(gains),
        whole=Axis.around([Estimate(1, 0, 1)]),
    )


def describe_neighbours(result: NeighboursResult) -> str:
    lines = [f"{each['cosine']:>7.3f}  {each['kind']} {each['name']}" for each in result.neighbours]
    return "\n".join([f"Nearest to {result.kind} {result.name}, by cosine:", *(lines or ["  none"])])


def gain(standing: Standing) -> Estimate:
    """What a rule adds: the opposite of the change without it."""
    assert standing.change is not None
    return Estimate(-standing.change.value, -standing.change.high, -standing.change.low)


def _saved(result: LearningResult) -> str:
    return (
        result.method if any(each.scale is not None for each in result.rules) or result.method == "weak" else "learned"
    )


def _headline(result: LearningResult) -> str:
    if result.method == "links":
        return f"A shared space of {sum(result.entities.values()):,} entities, learned from links alone."
    source = "without labels" if result.method == "weak" else f"from {counted(result.labelled, 'label')}"
    what = (
        "Weights"
        if _saved(result) == "learned"
        else f"A {result.method} model"
        if result.method != "weak"
        else "A model"
    )
    for name, compared in list(result.comparison.items())[:1]:
        where = "the labels" if result.method == "weak" else "held-out labels"
        value, low, high = (100 * end for end in vars(compared.methods[_saved(result)].accuracy).values())
        return f"{what} learned {source}: right on {value:.1f}% ({low:.0f} to {high:.0f}) of {where} of {name}."
    return f"{what} learned {source}. Its accuracy is not known."


def _comparison(compared: Comparison) -> str:
    scored = f"{compared.scored:,} in {counted(compared.groups, 'group')}"
    lines = [f"accuracy on {scored}; the most common answer gets {compared.majority_baseline:.1%}."]
    for name, each in compared.methods.items():
        change = f", a change of {_points(each.change)}" if each.change else ""
        value, low, high = (100 * end for end in vars(each.accuracy).values())
        lines.append(f"{name}: {value:.1f}% ({low:.1f} to {high:.1f}){change}")
    return "\n".join(lines)


def _points(estimate: Estimate) -> str:
    value, low, high = (signed(100 * each, 1) for each in vars(estimate).values())
    return f"{value} points ({low} to {high})"


def _rule(result: LearningResult, rule: LearnedRule) -> str:
    gains = {name: each for name, each in result.comparison.items() if rule.number in each.without}
    name = max(gains, key=lambda each: abs(gain(gains[each].without[rule.number]).value), default="")
    to = " to the label model" * (result.method == "weak") + f" on {name}" * (len(result.comparison) > 1)
    adds = f"; adds {_points(gain(gains[name].without[rule.number]))}{to}" if gains else ""
    return f"line {rule.line}, {_weight(rule)}{adds}: {rule.text[:_WIDTH]}{'…' * (len(rule.text) > _WIDTH)}"


def _weight(rule: LearnedRule) -> str:
    if rule.scale is not None:
        return f"{rule.scale:.2f} times {rule.mark}"
    if rule.weight is None:
        return weight_text(rule.written) + " as written" * (rule.written is not None)
    if rule.by:
        return f"weights {min(rule.by.values()):.3g} to {max(rule.by.values()):.3g}"
    return f"weight {rule.weight:.3g}"


def _keys(rule: LearnedRule) -> list[tuple[str, float]]:
    """The weights that lie furthest from the rule's usual one."""
    furthest = sorted(rule.by.items(), key=lambda each: -abs(each[1] - (rule.weight or 0)))[:_KEYS_SHOWN]
    return [] if rule.scale is not None else sorted(furthest, key=lambda each: -each[1])
