"""Fit a softmax layer: in single precision where that can meet the tolerance, and otherwise in double."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Model, Objective
from mathlib.maxent.objectives.coordinates import (
    LayerCoordinates,
    LayerData,
    double_precision,
    single_precision,
)
from mathlib.maxent.objectives.layer import one_hot_features
from mathlib.maxent.objectives.scaling import ScalingObjective
from mathlib.maxent.solvers.costs import WARM_START_STRIDE, layer_costs, needs_warm_start
from mathlib.maxent.solvers.minimise import SCALING_SOLVERS, Settings, Solution, minimise

_ROUNDING = float(np.finfo(np.float32).eps) ** 2  # squared, because the gap is quadratic in any error


class LayerFit(NamedTuple):
    """A fitted layer. `weights` has a row for each class: its weights for X - centres, and then its bias."""

    weights: Array
    centres: Array
    solution: Solution


def fit_layer(data: LayerData, settings: Settings) -> LayerFit:
    """Fit in single precision if possible, and go on in double if that falls short."""
    single = _fit_in_single_precision(data, settings)
    history = []
    if single is not None:
        history = single.solution.history[:-1]  # The next run starts with the last value.
        if single.solution.converged or len(history) == settings.max_iter:
            return single
    if settings.max_iter is not None:
        settings = replace(settings, max_iter=settings.max_iter - len(history))

    for_scaling = settings.solver in SCALING_SOLVERS
    coordinates = double_precision(data, for_scaling=for_scaling)
    J: Objective = coordinates.objective
    if for_scaling:
        table = one_hot_features(coordinates.objective.inputs, data.n_classes)
        J = ScalingObjective(table, J.labels, J.shares, J.penalty)
    start = J.at() if single is None else _resume(single, coordinates)
    solution = minimise(start, settings)
    solution.history = history + solution.history
    return LayerFit(coordinates.to_weights(solution.model.eta), coordinates.centres, solution)


@np.errstate(all="ignore")  # inputs beyond the range of float32 fail the tests below
def _fit_in_single_precision(data: LayerData, settings: Settings) -> LayerFit | None:
    """Run L-BFGS on a float32 copy, which halves its time and memory, or return None if it cannot serve."""
    if settings.solver not in ("auto", "lbfgs") or settings.tol < 1e-8 or not 1e-20 < data.penalty < 1e10:
        return None
    is_warm = needs_warm_start(data.X, data.n_scores)
    if layer_costs(data.X, data.n_scores).hessian_is_cheap and not is_warm:
        return None
    coordinates = single_precision(data)
    J = coordinates.objective
    # Rounding the inputs disturbs the gradient, and at worst only the penalty holds the weights in place.
    gradient_error = _ROUNDING * J.mean_squares.sum() * (data.shares @ data.shares) / data.penalty
    if np.isnan(gradient_error) or gradient_error > settings.tol:
        return None

    start = _warm_start(data, coordinates) if is_warm else J.at()
    solution = minimise(start, settings)
    solution.history[0] = math.log(data.n_classes)  # At zero weights: a warm start is part of the first step.

    # Rounding disturbs the scores too, by more if large terms cancel in them.
    squared_terms = solution.model.eta.reshape(J.n_scores, -1) ** 2 @ J.mean_squares
    score_error = float(_ROUNDING * squared_terms.max())
    solution.converged = solution.converged and score_error <= settings.tol / 10
    return LayerFit(coordinates.to_weights(solution.model.eta), coordinates.centres, solution)


def _warm_start(data: LayerData, coordinates: LayerCoordinates) -> Model:
    """Return the fit to a sample of the rows, or zero weights if those do better on all the rows."""
    rows = slice(None, None, WARM_START_STRIDE)
    shares = data.shares[rows]
    sample = replace(data, X=data.X[rows], labels=data.labels[rows], shares=shares / shares.sum())
    sampling_gap = coordinates.objective.n_weights / len(shares) / 2  # by Wilks' theorem
    fit = fit_layer(sample, Settings("auto", sampling_gap / 5, max_iter=30))
    model = _resume(fit, coordinates)
    if model.value < math.log(data.n_classes):
        return model
    return coordinates.objective.at()


def _resume(fit: LayerFit, coordinates: LayerCoordinates) -> Model:
    """Return the model of an earlier fit, in these coordinates."""
    weights = fit.weights.copy()
    weights[:, -1] += weights[:, :-1] @ (coordinates.centres - fit.centres)
    return coordinates.objective.at(coordinates.from_weights(weights).astype(coordinates.objective.dtype))
