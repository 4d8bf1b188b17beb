"""Solve with the Hessian: for Newton's direction, and for how far the objective is from its minimum.

Near the minimum the objective is a quadratic, whose height above its lowest point is g . H^-1 g / 2.
That gap does not depend on the units of the features, as the size of the gradient g does.
"""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.linalg.lapack import dposv

from mathlib.functions._inputs import Array
from mathlib.maxent.objectives.base import Model, Objective, Operator
from mathlib.maxent.solvers.costs import costs_of
from mathlib.maxent.solvers.preconditioner import Preconditioner

_MAX_FACTORED = 2500  # weights, as a last resort; the Hessian then takes 50 MB
_MAX_PRODUCTS = 250


class NewtonEquations:
    """Solves H d = -g: exactly if H is cheap to factor, and otherwise by conjugate gradients."""

    def __init__(self, objective: Objective) -> None:
        self._precondition = Preconditioner(objective)
        self._factor = costs_of(objective).hessian_is_cheap
        self._may_factor = objective.n_weights <= _MAX_FACTORED and objective.dtype == np.float64
        self._products = 5  # how many the last solution took, which says what a preconditioner is worth
        #: The gap of the last model for which the equations were solved exactly.
        self.gap = math.inf

    def __call__(self, model: Model) -> Array:
        """Return Newton's direction, or as good an approximation as this step deserves."""
        if not self._factor:
            for count, (x, _, fall, progress) in enumerate(islice(self._solutions(model), _MAX_PRODUCTS)):
                self._products = count
                # The nearer the minimum, the better the quadratic, and the more an exact solution is worth.
                if progress <= np.clip(np.sqrt(fall / model.value), 1e-3, 0.1):
                    return model.objective.balance(x)
            if not self._may_factor:
                return model.objective.balance(x)
            self._factor = True
        direction, resolved = _solve_directly(model.hessian(), -model.gradient)
        self.gap = -float(model.gradient @ direction) / 2 if resolved else math.inf
        return direction

    def is_within(self, model: Model, allowance: float) -> bool:
        """Say whether the objective is within `allowance` of its minimum."""
        if not self._factor:
            # The gap is the fall found so far plus r . H^-1 r / 2, and H is at least the penalty.
            for count, (_, residual, fall, progress) in enumerate(self._solutions(model)):
                if fall > allowance:
                    return False
                if progress < 1e-6 or (
                    progress < 0.01 and fall + penalty_bound(model, residual) <= allowance
                ):
                    return True
                if count == 4 * _MAX_PRODUCTS:
                    break
            if not self._may_factor:
                return False
            self._factor = True
        self(model)
        return self.gap <= allowance

    def _solutions(self, model: Model) -> Iterator[tuple[Array, Array, float, float]]:
        self._precondition.rebuild(model, steps=self._products)
        return _conjugate_gradients(model.hessian_times, self._precondition, -model.gradient)


def penalty_bound(model: Model, v: Array) -> float:
    """Return v . H^-1 v / 2 over the penalised weights, as if the penalty were all the curvature."""
    penalty = model.objective.penalty
    if not penalty.any():
        return math.inf
    return float(v @ np.divide(v, penalty, out=np.zeros_like(v), where=penalty > 0)) / 2


def _conjugate_gradients(
    multiply: Operator, precondition: Operator, b: Array
) -> Iterator[tuple[Array, Array, float, float]]:
    """Yield ever better solutions x of H x = b, reusing their arrays.

    With each come the residual, the fall b . x / 2 in the quadratic, and the squared size of the
    residual as a share of its first value.
    """
    x, residual = np.zeros_like(b), b.copy()
    search = precondition(residual)
    size = first_size = float(residual @ search)
    fall = 0.0
    while size > 0:
        yield x, residual, fall, size / first_size
        product = multiply(search)
        if (curvature := float(search @ product)) <= 0:
            break
        x += size / curvature * search
        residual -= size / curvature * product
        fall += size * size / curvature / 2
        smoothed = precondition(residual)
        size, previous = float(residual @ smoothed), size
        search = smoothed + size / previous * search
    yield x, residual, fall, 0.0


def _solve_directly(hessian: Array, b: Array) -> tuple[Array, bool]:
    """Solve H x = b, and say whether float64 could resolve every direction that matters.

    Redundant features make H singular, but b then has no part along its null space, and nor has x.
    """
    diagonal = hessian.diagonal()
    unit = 1 / np.sqrt(np.where(diagonal > 1e-300, diagonal, 1))
    hessian, b = hessian * unit * unit[:, None], b * unit
    factor, x, failed = dposv(hessian, b)
    if not failed and factor.diagonal().min() > 1e-5:
        return unit * x, True
    curvatures, axes = np.linalg.eigh(hessian)
    floor = 1e-15 * max(curvatures[-1], 1.0)
    parts = axes.T @ b
    flat = curvatures < floor
    parts[flat & (np.abs(parts) < 1e-13 + 1e-12 * np.linalg.norm(b))] = 0
    return unit * (axes @ (parts / np.maximum(curvatures, floor))), not parts[flat].any()
