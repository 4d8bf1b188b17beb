"""How far to go along a direction. Both searches return the model that they were given if no step helps."""

import math

import numpy as np

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Model


def backtrack(model: Model, direction: Array, slope: float | Array) -> Model:
    """Halve the step until the objective falls by a share of what the slope promises (Armijo's rule)."""
    # If the promised decrease is too small to see, accept a step that is no worse than rounding error.
    rounding = 1e-14 * model.value if -slope < 1e-12 * model.value else 0.0
    step = 1.0
    while slope < 0 and step > 1e-18:
        trial = model.objective.at(model.eta + step * direction)
        if trial.value < model.value + 1e-4 * step * slope + rounding:
            return trial
        step /= 2
    return model


def newton_line_search(model: Model, direction: Array, slope: float) -> tuple[Model, float]:
    """Return a model at which the slope has nearly vanished, and the step to it, by Newton's method.

    The scores are linear in the step, so the features are read only once. The search goes by the slope,
    which keeps its digits long after the decrease in the objective is lost in rounding.
    """
    if slope >= 0 or math.isnan(slope):
        return model, 0.0
    objective = model.objective
    change = objective.margins(direction)
    penalty_curvature = float(direction @ (objective.penalty * direction))
    rounding = 10 * np.finfo(objective.dtype).eps * model.value
    first_means = means = np.einsum("ki,ki->i", model.p, change)
    best = trial = model
    trial_slope = slope
    step = 0.0
    low, high = 0.0, math.inf  # The minimum lies between these steps, and `best` is the model at `low`.
    for _ in range(40):
        variances = np.einsum("ki,ki->i", trial.p * change, change) - means * means
        curvature = float(objective.shares @ variances) + penalty_curvature
        proposal = step - trial_slope / curvature if curvature > 0 else math.inf
        step = _safeguarded(proposal, low, high)
        margins = step * change
        margins += model.margins
        trial = objective.model(model.eta + step * direction, margins)
        means = np.einsum("ki,ki->i", trial.p, change)
        trial_slope = slope + float(objective.shares @ (means - first_means)) + step * penalty_curvature
        is_flat = abs(trial_slope) <= -0.2 * slope
        if is_flat and (trial_slope <= 0 or trial.value <= model.value + rounding):
            return trial, step
        if trial_slope < 0:
            best = trial
            low = step
        else:
            high = step
    return best, low


def _safeguarded(step: float, low: float, high: float) -> float:
    """Accept a step that is inside the bracket and at most ten times `low`. Otherwise bisect or expand."""
    limit = min(high, 10 * low) if low > 0 else high
    if low < step < limit:
        return step
    if high < math.inf:
        return (low + high) / 2
    return 10 * low if low > 0 else 1.0
