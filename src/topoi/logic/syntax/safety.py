"""Checks that every rule can be grounded, whatever its syntax."""

from collections.abc import Iterable, Iterator, Mapping

from topoi.logic.program import Amount, Condition, Literal, Operation, Place, Predicate, Rule, Variable


def check_rule(rule: Rule, predicates: Mapping[str, Predicate], at: Place, fix: str) -> Rule:
    """`fix` says where, in this syntax, a variable gets its values."""
    summed = [name for term in rule.terms for name in term.literal.summed]
    bound = bound_in(rule)
    if not rule.terms:
        at.fail("this rule has no atom to decide.")
    if not rule.clause and (rule.weight or 0) < 0:
        at.fail("a constraint cannot have a negative weight. Turn it round.")
    check_conditions(rule, predicates, fix)
    for term in rule.terms:
        own = set(term.literal.summed)
        if not rule.clause and (both := own & bound):
            term.literal.at.fail(f"{min(both)} is summed over here, and also used outside the sum. Rename one.")
        for alternative in term.where:
            known = bound | own & (_bound(alternative) | set(term.literal.variables * term.binds))
            for part in (term.literal, *alternative):
                _check_part(part, known, fix)
    for amount in (rule.constant, *(term.coefficient for term in rule.terms)):
        for count in counts_in(amount):
            if count.name not in summed:
                count.at.fail(f"{count.name} is counted, but nothing is summed over it.")
            if summed.count(count.name) > 1:
                count.at.fail(f"two sums are over {count.name}, so its count is unclear. Rename it in one.")
    return rule


def check_conditions(rule: Rule, predicates: Mapping[str, Predicate], fix: str) -> Rule:
    for part in rule.conditions:
        _check_part(part, bound_in(rule), fix)
    for part in (*rule.conditions, *(each for term in rule.terms for some in term.where for each in some)):
        if isinstance(part, Literal) and predicates[part.predicate].is_open:
            part.at.fail(f"{part.predicate} is open, but these conditions must be known beforehand.")
    return rule


def bound_in(rule: Rule) -> set[str]:
    """The variables of a grounding."""
    binding = [term.literal for term in rule.terms if (term.anchors if term.literal.summed else term.binds)]
    return {name for each in binding for name in each.variables if name not in each.summed} | _bound(rule.conditions)


def counts_in(amount: Amount) -> Iterator[Variable]:
    if isinstance(amount, Variable):
        yield amount
    elif isinstance(amount, Operation):
        for part in amount.parts:
            yield from counts_in(part)


def _bound(conditions: Iterable[Condition]) -> set[str]:
    return {name for each in conditions if isinstance(each, Literal) and not each.negated for name in each.variables}


def _check_part(part: Condition, bound: set[str], fix: str) -> None:
    for each in part.arguments:
        if isinstance(each, Variable) and each.name not in bound and not (each.anonymous and isinstance(part, Literal)):
            each.at.fail(f"nothing says which values {each.name.partition('#')[0]} takes. {fix}")
