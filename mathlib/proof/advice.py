"""What to try next, when a claim is undecided."""

from contextlib import suppress

from .errors import RESTART, StatementError, TooLarge, Undecided
from .notebook import in_notebook
from .syntax.operations import ANALYTIC
from .syntax.parser import parse_claim
from .syntax.plain import explained, plain
from .syntax.scope import Goal, Scope
from .syntax.substitute import substitute
from .syntax.tree import OUTCOME, PROBABILITY, Claim, Node, by_name


def on_obstacle(scope: Scope, goal: Goal, obstacle: Undecided) -> str:
    """The obstacle, and then a way round it."""
    used = {part.op for part in goal.scope.reach(goal.claim.gap)}
    if isinstance(obstacle, TooLarge):
        step = "Take smaller steps with derive, or check it first at a size such as 2"
    elif condition := _typed(scope, obstacle.missing):
        own = condition.gap.free - {OUTCOME} <= goal.claim.gap.free
        call = f'where="{plain(condition)}"' if own else f'given("{plain(condition)}")'
        step = (
            f"If you mean it to hold, add {call}; if it follows from the rest, derive it and pass it with use"
        )
    elif used & ANALYTIC:
        step = "Give each parameter a sign with given; or cite the value, and pass it with use"
    elif goal.claim.relation == "==":
        step = (
            "If a fact makes that zero, add it with given, or pass its theorem with use; "
            "else take smaller steps with derive"
        )
    else:
        step = (
            "With derive, rewrite the difference of the sides as a sum of squares, or of products whose "
            "factors have known signs; or prove it for one term, and pass that with use"
        )
    return f"no counterexample was found, but {explained(obstacle)}. {step}."


def on_hypotheses(goal: Goal, *, seen: bool) -> str:
    """For hypotheses that were found to hold nowhere, or if `seen`, at one size only."""
    given = "; ".join(map(plain, goal.hypotheses))
    if seen:
        step = 'If you mean one size, declare it as a number, as in index("i", size=3)'
    elif several := [h for h in goal.hypotheses if len(h.gap.free - {OUTCOME}) > 1 and not h.guarded[1]]:
        step = (
            "A hypothesis holds for all values of its indices; "
            f'for just some, pass where="{plain(several[0])}" instead'
        )
    else:
        step = "Drop any that conflicts with the others, or with a declaration"
    if in_notebook() and not seen:
        step += f". Deleting its cell does not undo a hypothesis, so after that, {RESTART}"
    return (
        f"no point was found at which the hypotheses hold{' at more than one size' * seen}: {given}. {step}."
    )


def _typed(scope: Scope, missing: Claim | None) -> Claim | None:
    """A condition of the kernel's as the author could type it, with declared indices, if that can be done."""
    if missing is None or not all(name in scope for name in missing.gap.variables - {PROBABILITY.name}):
        return None
    names: dict[Node | str, Node] = {}
    for index in by_name(missing.gap.free - {OUTCOME, *scope.indices.values()}):
        taken = {*missing.gap.free, *names.values()}
        names[index] = next(
            (i for i in scope.indices.values() if i.size == index.size and i not in taken), index
        )
    with suppress(StatementError):
        return parse_claim(scope, plain(missing.mapped(lambda side: substitute(side, names))))
    return None
