"""Repeat a solver's step until the objective is within a relative gap of its minimum."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np

from mathlib.maxent.objectives.base import Model, Objective
from mathlib.maxent.objectives.layer import LayerObjective
from mathlib.maxent.solvers.costs import costs_of
from mathlib.maxent.solvers.lbfgs import lbfgs
from mathlib.maxent.solvers.newton import NewtonEquations, penalty_bound
from mathlib.maxent.updates import gis_step, gradient_step, iis_step, newton_step

SCALING_SOLVERS = ("gis", "iis")
FIRST_ORDER_SOLVERS = ("gd", *SCALING_SOLVERS)
SOLVERS = ("auto", *FIRST_ORDER_SOLVERS, "lbfgs", "newton")

_PLAIN_STEPS: dict[str, Callable[[Any, Model], Model]] = {
    "gd": gradient_step,
    "gis": gis_step,
    "iis": iis_step,
}
_MAX_LBFGS_STEPS = 200  # after which "auto" turns to Newton's method

Run = Iterator[tuple[Model, bool]]  # the model after each step, and whether it has converged


@dataclass(frozen=True)
class Settings:
    """How to minimise. `report` is called with the objective after each step."""

    solver: str
    tol: float
    max_iter: int | None = None
    report: Callable[[float], None] = lambda value: None


@dataclass
class Solution:
    """The last model, the objective at every step, and whether the tolerance was met."""

    model: Model
    history: list[float]
    converged: bool


@np.errstate(all="ignore")  # a trial step may be absurd; it is rejected
def minimise(model: Model, settings: Settings) -> Solution:
    """Minimise the objective, starting from `model`."""
    max_iter = settings.max_iter
    if max_iter is None:
        max_iter = 50_000 if settings.solver in FIRST_ORDER_SOLVERS else 1_000
    solvers = _Solvers(model.objective, settings.tol)
    history = [model.value]
    converged = False
    for step in islice(solvers.run(settings.solver, model), max_iter):
        model, converged = step
        history.append(model.value)
        settings.report(model.value)
        if converged:
            break
    return Solution(model, history, converged or solvers.has_converged(model))


class _Solvers:
    """The solvers for one objective, each with the cheapest test of convergence that it can trust."""

    def __init__(self, objective: Objective, tol: float) -> None:
        self._objective = objective
        self._tol = tol
        self._equations = NewtonEquations(objective)
        # Without a penalty the infimum may be 0, and no gap is small in relation to that.
        self._floor = 0.0 if objective.penalty.any() else 1 / objective.n_samples
        self._next_check = 0

    def run(self, solver: str, model: Model) -> Run:
        if solver == "auto":
            return self._auto(model)
        if solver == "lbfgs":
            return self._lbfgs(model)
        if solver == "newton":
            return self._newton(model)
        return self._repeat(partial(_PLAIN_STEPS[solver], self._objective), model)

    def has_converged(self, model: Model) -> bool:
        return self._equations.is_within(model, self._allowed_gap(model))

    def _allowed_gap(self, model: Model) -> float:
        return self._tol * max(model.value, self._floor)

    def _check_if_due(self, model: Model, steps: int) -> bool:
        """Call `has_converged`, but less and less often, since it costs as much as many cheap steps."""
        if steps < self._next_check:
            return False
        self._next_check = steps + 1 + steps // 10
        return self.has_converged(model)

    def _repeat(self, step: Callable[[Model], Model], model: Model) -> Run:
        for steps in count():
            before = model.value
            model = step(model)
            has_slowed = before - model.value <= self._allowed_gap(model)
            yield model, has_slowed and self._check_if_due(model, steps)

    def _newton(self, model: Model) -> Run:
        for steps in count():
            new = newton_step(model, self._equations)
            if new is model:
                return
            decrease = model.value - new.value
            model = new
            allowed = self._allowed_gap(model)
            if self._equations.gap < np.inf:  # This is the gap before the step, so the new one is smaller.
                yield model, self._equations.gap <= allowed
            else:
                yield model, decrease <= 100 * allowed and self._check_if_due(model, steps)

    def _lbfgs(self, start: Model) -> Run:
        for steps, (model, estimate, has_block) in enumerate(lbfgs(start, self._tol)):
            allowed = self._allowed_gap(model)
            # The penalty's bound is loose. How near it must come depends on how good the estimate is.
            leeway = 1e3 if has_block else 8
            if estimate > allowed:
                yield model, False
            elif penalty_bound(model, model.gradient) <= leeway * allowed:
                yield model, True
            else:
                yield model, estimate <= allowed / 1e4 and self._check_if_due(model, steps)

    def _auto(self, model: Model) -> Run:
        if self._objective.dtype == np.float32:  # Newton's method needs float64, so the caller takes over.
            yield from islice(self._lbfgs(model), _MAX_LBFGS_STEPS)
            return
        # Only a layer has the close preconditioners with which L-BFGS beats Newton's method.
        if isinstance(self._objective, LayerObjective) and not costs_of(self._objective).hessian_is_cheap:
            for step in islice(self._lbfgs(model), _MAX_LBFGS_STEPS):
                yield step
                model, _ = step
        yield from self._newton(model)
