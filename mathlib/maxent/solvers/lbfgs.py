"""L-BFGS with a preconditioner, which SciPy's version does not accept."""

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from scipy.linalg.blas import get_blas_funcs

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Model, Operator
from mathlib.maxent.objectives.line_search import newton_line_search
from mathlib.maxent.solvers.preconditioner import Preconditioner

_MEMORY = 6  # how many correction pairs are kept


class Iterate(NamedTuple):
    """The model after a step, and an estimate of how far its objective is above the minimum.

    Only the block preconditioner knows the curvature in every direction of the inputs. Without it, the
    estimate may miss a direction that no step has tried, as happens with redundant features.
    """

    model: Model
    gap: float
    has_block: bool


class _CorrectionPair(NamedTuple):
    move: Array  # in the weights
    change: Array  # in the gradient
    curvature: float  # move @ change


def lbfgs(model: Model, tol: float) -> Iterator[Iterate]:
    """Yield an iterate for each step, until no step helps.

    The preconditioner is rebuilt less and less often, as the probabilities settle. A rebuild may cost about
    as much as the steps so far (more if the inputs are correlated), but only 30% of the steps that seem to
    remain before the relative gap is `tol`. So an easy problem never pays for an expensive preconditioner.
    """
    precondition = Preconditioner(model.objective)
    difficulty = math.sqrt(precondition.correlation)
    # The curvature at zero weights may be nothing like that at the end, so it is not worth paying for.
    precondition.rebuild(model, steps=1 if model.eta.any() else 0)
    pairs: deque[_CorrectionPair] = deque(maxlen=_MEMORY)
    decreases: list[float] = []  # in the objective, at each step
    next_rebuild = 2
    just_started = True
    while True:
        direction = _inverse_hessian_times(-model.gradient, pairs, precondition)
        slope = float(model.gradient @ direction)
        if not just_started:
            rate = _convergence_rate(decreases)
            gap = max(-slope / 2, decreases[-1] * rate / (1 - rate))
            yield Iterate(model, gap, has_block=precondition.kind == "block")

        new, step = newton_line_search(model, direction, slope)
        if new is model:
            if just_started:
                return
            pairs.clear()  # They gave a useless direction, so restart without them.
            precondition.rebuild(model, steps=len(decreases))
            just_started = True
            continue

        move = step * direction
        change = new.gradient - model.gradient
        curvature = float(move @ change)
        if curvature > 0:
            pairs.append(_CorrectionPair(move, change, curvature))
        model = new
        just_started = False
        decreases.append(max(-slope * step / 2, 1e-300))

        n_steps = len(decreases)
        if n_steps >= next_rebuild:
            next_rebuild += min(n_steps + 1, 30)
            steps_left = _steps_to_reach(tol * model.value, decreases)
            budget = min(difficulty * n_steps, 0.3 * steps_left)
            if steps_left > 4 and precondition.rebuild(model, steps=budget):
                pairs = deque(list(pairs)[-2:], _MEMORY)  # Older pairs describe an outdated Hessian.


def _convergence_rate(decreases: list[float]) -> float:
    """Return the factor by which the decrease has shrunk at each step, over the last fifth of the steps."""
    span = 1 + len(decreases) // 5
    recent = sum(decreases[-span:])
    earlier = sum(decreases[-2 * span : -span])
    if earlier == 0:
        return 0.999
    rate = (recent / earlier) ** (1 / span)
    return min(max(rate, 1e-6), 0.999)


def _steps_to_reach(target: float, decreases: list[float]) -> float:
    """Predict how many more steps it will take for the decrease to shrink to `target`."""
    return math.log(max(target, 1e-300) / decreases[-1]) / math.log(_convergence_rate(decreases))


def _inverse_hessian_times(v: Array, pairs: deque[_CorrectionPair], precondition: Operator) -> Array:
    """Multiply by the L-BFGS estimate of the inverse Hessian, by the two-loop recursion. Overwrites `v`."""
    add_multiple = get_blas_funcs("axpy", [v])
    amounts = []
    for move, change, curvature in reversed(pairs):
        amounts.append(move @ v / curvature)
        v = add_multiple(change, v, a=-amounts[-1])
    v = precondition(v)
    if pairs:
        last = pairs[-1]
        v *= last.curvature / (last.change @ precondition(last.change))
    for move, change, curvature in pairs:
        v = add_multiple(move, v, a=amounts.pop() - change @ v / curvature)
    return v
