"""How far to go along a direction. Both searches return the model that they were given if no step helps."""

import math

import numpy as np

from mathlib.functions._inputs import Array
from mathlib.maxent.objectives.base import Model


def backtrack(model: Model, direction: Array, slope: float | Array) -> Model:
    """Halve the step until the objective falls by a share of what the slope promises."""
    rounding = 1e-14 * model.value if -slope < 1e-12 * model.value else 0.0  # so small a fall cannot be seen
    step = 1.0
    while slope < 0 and step > 1e-18:
        trial = model.objective.at(model.eta + step * direction)
        if trial.value < model.value + 1e-4 * step * slope + rounding:
            return trial
        step /= 2
    return model


def near_minimum(model: Model, direction: Array, slope: float) -> tuple[Model, float]:
    """Find a step at which the slope has nearly vanished, by Newton's method on the slope. Return it too.

    The scores are linear in the step, so the features are read only once. And the slope keeps its digits
    long after the fall in the objective is lost in rounding.
    """
    objective = model.objective
    change = objective.margins(direction)
    stiffness = float(direction @ (objective.penalty * direction))
    start = means = np.einsum("ki,ki->i", model.p, change)
    rounding = 10 * np.finfo(objective.dtype).eps * model.value
    best, trial = (model, 0.0), model
    low, high, step, current = 0.0, math.inf, 0.0, slope
    for _ in range(40 if slope < 0 else 0):
        variances = np.einsum("ki,ki->i", trial.p * change, change) - means * means
        curvature = float(objective.shares @ variances) + stiffness
        step = step - current / curvature if curvature > 0 else math.inf
        if not low < step < min(high, 10 * low or math.inf):
            step = (low + high) / 2 if high < math.inf else 10 * low or 1.0
        margins = step * change
        margins += model.margins
        trial = objective.model(model.eta + step * direction, margins)
        means = np.einsum("ki,ki->i", trial.p, change)
        current = slope + float(objective.shares @ (means - start)) + step * stiffness
        if abs(current) <= -0.2 * slope and (current <= 0 or trial.value <= model.value + rounding):
            return trial, step
        if current < 0:
            best, low = (trial, step), step
        else:
            high = step
    return best
