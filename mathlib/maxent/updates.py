"""One step of each plain solver, as Chapter 9 derives it. The classifiers run exactly this code.

Each takes the model at the current weights eta, and returns the next model. The objective J is the mean
negative log-likelihood plus penalty * eta**2 / 2, where penalty = alpha / n_samples.
"""

from collections.abc import Callable

import numpy as np

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Model, Objective
from mathlib.maxent.objectives.line_search import backtrack
from mathlib.maxent.objectives.scaling import ScalingObjective, Terms, solve_scaling


def gradient_step(J: Objective, model: Model) -> Model:
    """Gradient descent: go downhill at the rate 1/kappa, where kappa bounds the curvature of J."""
    gradient = model.gradient  # E_eta f - Delta + penalty * eta
    rate = 1 / J.max_curvature
    return J.at(model.eta - rate * gradient)


def gis_step(J: ScalingObjective, model: Model) -> Model:
    """Generalised iterative scaling: solve E_eta[f_k] exp(step_k M) = Delta_k."""
    eta, Delta, expected = model.eta, J.targets, J.expectations(model)
    M = J.max_total  # the largest feature total f#(x, y)
    if not J.penalty.any():
        return J.at(eta + np.log(Delta / expected) / M)
    # With a penalty the equation has no closed form, so search for its root.
    k = np.arange(len(eta))
    terms = Terms(feature=k, total=np.full(len(eta), M), mass=expected)
    return J.at(eta + solve_scaling(J, eta, terms))


def iis_step(J: ScalingObjective, model: Model) -> Model:
    """Improved iterative scaling: solve E_eta[f_k exp(step_k f#)] = Delta_k."""
    # Each cell keeps its own total f#(x, y), where GIS uses the largest.
    terms = J.expectations_by_total(model)
    # No equation involves two steps, so each is a search in one variable.
    return J.at(model.eta + solve_scaling(J, model.eta, terms))


def newton_step(model: Model, solve: Callable[[Model], Array]) -> Model:
    """Newton's method: head for the bottom of the quadratic that matches J at eta."""
    gradient = model.gradient  # E_eta f - Delta + penalty * eta
    direction = solve(model)  # solves C d = -gradient
    # Far from the optimum the full step can overshoot, so halve it until J falls.
    return backtrack(model, direction, slope=gradient @ direction)
