"""Solve with the Hessian: for Newton's direction, and for how far the objective is from its minimum.

Near the minimum the objective is a quadratic, whose height above its lowest point is g . H^-1 g / 2.
That gap does not depend on the units of the features, as the size of the gradient g does.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Model, Objective, Operator
from mathlib.maxent.solvers.costs import costs_of
from mathlib.maxent.solvers.preconditioner import Preconditioner

_MAX_FACTORED = 2500  # weights, if conjugate gradients fail; the Hessian then takes 50 MB
_MAX_CG_STEPS = 250


class _CGIterate(NamedTuple):
    """An approximate solution x of H x = b, from conjugate gradients."""

    x: Array
    residual: Array
    decrease: float  # b . x / 2, by which x lowers the quadratic
    relative_residual: float  # the residual's squared size, as a share of its first value


class NewtonEquations:
    """Solves H d = -g: exactly if H is cheap to factor, and otherwise by conjugate gradients."""

    def __init__(self, objective: Objective) -> None:
        self._precondition = Preconditioner(objective)
        self._is_direct = costs_of(objective).hessian_is_cheap
        self._may_factor = objective.n_weights <= _MAX_FACTORED and objective.dtype == np.float64
        self._last_cg_steps = 5  # The next preconditioner may cost as much as this many steps.
        #: The gap of the last model for which the equations were solved exactly.
        self.gap = math.inf

    def __call__(self, model: Model) -> Array:
        """Return Newton's direction. Far from the minimum, a rough approximation to it will do."""
        if not self._is_direct:
            for steps, iterate in enumerate(islice(self._iterates(model), _MAX_CG_STEPS)):
                self._last_cg_steps = steps
                # The nearer the minimum, the better the quadratic, and the more an exact solution is worth.
                if iterate.relative_residual <= np.clip(np.sqrt(iterate.decrease / model.value), 1e-3, 0.1):
                    return model.objective.balance(iterate.x)
            if not self._may_factor:
                return model.objective.balance(iterate.x)
            self._is_direct = True
        return self._solve_exactly(model)

    def is_within(self, model: Model, allowed_gap: float) -> bool:
        """Say whether the objective is within `allowed_gap` of its minimum."""
        if not self._is_direct:
            iterates = islice(self._iterates(model), 4 * _MAX_CG_STEPS + 1)
            for _, residual, decrease, relative_residual in iterates:
                if decrease > allowed_gap:
                    return False
                if relative_residual < 1e-6:
                    return True
                # The gap is the decrease so far plus r . H^-1 r / 2, and H is at least the penalty.
                if relative_residual < 0.01 and decrease + penalty_bound(model, residual) <= allowed_gap:
                    return True
            if not self._may_factor:
                return False
            self._is_direct = True
        self._solve_exactly(model)
        return self.gap <= allowed_gap

    def _solve_exactly(self, model: Model) -> Array:
        """Return Newton's direction by factoring the Hessian, and record the gap."""
        direction, is_resolved = _solve_directly(model.hessian(), -model.gradient)
        self.gap = -float(model.gradient @ direction) / 2 if is_resolved else math.inf
        return direction

    def _iterates(self, model: Model) -> Iterator[_CGIterate]:
        self._precondition.rebuild(model, steps=self._last_cg_steps)
        return _conjugate_gradients(model.hessian_times, self._precondition, -model.gradient)


def penalty_bound(model: Model, v: Array) -> float:
    """Return v . H^-1 v / 2 over the penalised weights, as if the penalty were all the curvature."""
    penalty = model.objective.penalty
    if not penalty.any():
        return math.inf
    return float(v @ np.divide(v, penalty, out=np.zeros_like(v), where=penalty > 0)) / 2


def _conjugate_gradients(multiply: Operator, precondition: Operator, b: Array) -> Iterator[_CGIterate]:
    """Yield better and better solutions of H x = b. Each overwrites the arrays of the one before."""
    x = np.zeros_like(b)
    residual = b.copy()
    direction = precondition(residual)
    size = first_size = float(residual @ direction)
    decrease = 0.0
    while size > 0:
        yield _CGIterate(x, residual, decrease, size / first_size)
        product = multiply(direction)
        curvature = float(direction @ product)
        if curvature <= 0:
            break
        x += size / curvature * direction
        residual -= size / curvature * product
        decrease += size * size / curvature / 2
        preconditioned = precondition(residual)
        previous_size = size
        size = float(residual @ preconditioned)
        direction = preconditioned + size / previous_size * direction
    yield _CGIterate(x, residual, decrease, 0.0)


def _solve_directly(hessian: Array, b: Array) -> tuple[Array, bool]:
    """Solve H x = b, and say whether float64 could resolve every direction that matters.

    Redundant features make H singular, but b then has no part along its null space, and nor has x.
    """
    diagonal = hessian.diagonal()
    unit = 1 / np.sqrt(np.where(diagonal > 1e-300, diagonal, 1))
    hessian = hessian * unit * unit[:, None]
    b = b * unit
    factor, x, failed = dposv(hessian, b)
    if not failed and factor.diagonal().min() > 1e-5:
        return unit * x, True
    # The Hessian is nearly singular, so solve along its eigenvectors.
    curvatures, axes = np.linalg.eigh(hessian)
    floor = 1e-15 * max(curvatures[-1], 1.0)
    parts = axes.T @ b
    flat = curvatures < floor
    parts[flat & (np.abs(parts) < 1e-13 + 1e-12 * np.linalg.norm(b))] = 0
    x = axes @ (parts / np.maximum(curvatures, floor))
    return unit * x, not parts[flat].any()
