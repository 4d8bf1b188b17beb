"""What to try next, when a claim is undecided."""

from mathlib.locale import Message, with_semicolons

from ..errors import StatementError, TooLarge, Undecided
from ..syntax.operations import ANALYTIC
from ..syntax.parser import parse_claim
from ..syntax.plain import explained, plain
from ..syntax.scope import Goal, Scope
from ..syntax.substitute import substitute
from ..syntax.tree import OUTCOME, PROBABILITY, Claim, Node, by_name


def on_obstacle(scope: Scope, goal: Goal, obstacle: Undecided) -> Message:
    """Say what stopped the kernel, and suggest a way round it."""
    return Message("advice.obstacle", obstacle=explained(obstacle), advice=_next_step(scope, goal, obstacle))


def _next_step(scope: Scope, goal: Goal, obstacle: Undecided) -> Message:
    if isinstance(obstacle, TooLarge):
        return Message("advice.smaller-steps")
    if condition := _as_the_author_would_type(scope, obstacle.missing):
        if condition.gap.free - {OUTCOME} <= goal.claim.gap.free:
            return Message("advice.add-condition", condition=plain(condition))
        return Message("advice.add-hypothesis", condition=plain(condition))
    if any(part.op in ANALYTIC for part in goal.scope.reach(goal.claim.gap)):
        return Message("advice.calculus")
    if goal.claim.relation == "==":
        return Message("advice.equation")
    return Message("advice.inequality")


def on_hypotheses(goal: Goal, *, hold_at_one_size: bool) -> Message:
    """Explain that the hypotheses were found to hold nowhere, or at only one size."""
    hypotheses = with_semicolons(map(plain, goal.hypotheses))
    if hold_at_one_size:
        return Message("advice.one-size", hypotheses=hypotheses)
    over_several_indices = [
        h for h in goal.hypotheses if len(h.gap.free - {OUTCOME}) > 1 and not h.guarded[1]
    ]
    if over_several_indices:
        advice = Message("advice.some-indices", condition=plain(over_several_indices[0]))
    else:
        advice = Message("advice.conflict")
    return Message("advice.no-point", hypotheses=hypotheses, advice=advice)


def _as_the_author_would_type(scope: Scope, missing: Claim | None) -> Claim | None:
    """Rewrite a condition from the kernel in the declared indices. Return None if it cannot be typed."""
    if missing is None or not all(name in scope for name in missing.gap.variables - {PROBABILITY.name}):
        return None
    names: dict[Node | str, Node] = {}
    for index in by_name(missing.gap.free - {OUTCOME, *scope.indices.values()}):
        taken = {*missing.gap.free, *names.values()}
        unused = [
            other for other in scope.indices.values() if other.size == index.size and other not in taken
        ]
        names[index] = unused[0] if unused else index
    try:
        return parse_claim(scope, plain(missing.mapped(lambda side: substitute(side, names))))
    except StatementError:
        return None
