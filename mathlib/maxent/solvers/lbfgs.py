"""L-BFGS with a preconditioner, which SciPy's version has no room for."""

import math
from collections import deque
from collections.abc import Iterator

from scipy.linalg.blas import get_blas_funcs

from mathlib.functions._inputs import Array
from mathlib.maxent.objectives.base import Model, Operator
from mathlib.maxent.objectives.line_search import near_minimum
from mathlib.maxent.solvers.preconditioner import Preconditioner

_MEMORY = 6

Pair = tuple[Array, Array, float]  # a step, the change that it made in the gradient, and their product


def lbfgs(model: Model, tol: float) -> Iterator[tuple[Model, float, bool]]:
    """Yield ever better models, until no step helps.

    With each come an estimate of its gap, and whether that estimate is blind to redundant features. It is if
    the preconditioner has no blocks: no step may yet have tried a direction that only the penalty holds.

    The preconditioner is rebuilt ever less often, as the probabilities settle. It may cost about as much as
    the steps so far (more if the inputs are correlated), but only a share of the steps that seem to remain
    before the relative gap is `tol`. So an easy problem never pays for a dear one.
    """
    precondition = Preconditioner(model.objective)
    difficulty = math.sqrt(precondition.correlation)
    # The curvature at zero weights may be nothing like that at the end, so it is not worth paying for.
    precondition.rebuild(model, steps=1 if model.eta.any() else 0)
    pairs: deque[Pair] = deque(maxlen=_MEMORY)
    falls: list[float] = []
    next_rebuild, fresh = 2, True
    while True:
        direction = _inverse_hessian_times(-model.gradient, pairs, precondition)
        slope = float(model.gradient @ direction)
        if falls and not fresh:
            rate = _rate(falls)
            yield model, max(-slope / 2, falls[-1] * rate / (1 - rate)), not precondition.has_blocks

        new, step = near_minimum(model, direction, slope)
        if new is model:
            if fresh:
                return
            pairs.clear()  # what was learnt has misled us: start afresh
            precondition.rebuild(model, steps=len(falls))
            fresh = True
            continue
        move, change = step * direction, new.gradient - model.gradient
        if (curvature := float(move @ change)) > 0:
            pairs.append((move, change, curvature))
        model, fresh = new, False
        falls.append(max(-slope * step / 2, 1e-300))

        if len(falls) >= next_rebuild:
            next_rebuild += min(len(falls) + 1, 30)
            left = math.log(max(tol * model.value, 1e-300) / falls[-1]) / math.log(_rate(falls))
            if left > 4 and precondition.rebuild(model, steps=min(difficulty * len(falls), 0.3 * left)):
                pairs = deque(list(pairs)[-2:], _MEMORY)  # older ones describe a Hessian that has gone


def _rate(falls: list[float]) -> float:
    """Return the factor by which each fall has shrunk, over the last fifth of the steps."""
    span = 1 + len(falls) // 5
    recent, earlier = sum(falls[-span:]), sum(falls[-2 * span : -span])
    return min(max((recent / earlier) ** (1 / span), 1e-6), 0.999) if earlier else 0.999


def _inverse_hessian_times(v: Array, pairs: deque[Pair], precondition: Operator) -> Array:
    """The two-loop recursion, which overwrites `v`."""
    add_multiple = get_blas_funcs("axpy", [v])
    amounts = []
    for move, change, curvature in reversed(pairs):
        amounts.append(move @ v / curvature)
        v = add_multiple(change, v, a=-amounts[-1])
    v = precondition(v)
    if pairs:
        _, change, curvature = pairs[-1]
        v *= curvature / (change @ precondition(change))
    for move, change, curvature in pairs:
        v = add_multiple(move, v, a=amounts.pop() - change @ v / curvature)
    return v
