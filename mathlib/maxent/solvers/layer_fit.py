"""Fit a softmax layer: in single precision where that can meet the tolerance, and otherwise in double."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mathlib.functions._inputs import Array
from mathlib.maxent.objectives.base import Model, Objective
from mathlib.maxent.objectives.coordinates import (
    LayerCoordinates,
    LayerData,
    double_precision,
    single_precision,
)
from mathlib.maxent.objectives.layer import written_out
from mathlib.maxent.objectives.scaling import ScalingObjective
from mathlib.maxent.solvers.costs import STRIDE, layer_costs, rehearsal_pays
from mathlib.maxent.solvers.minimise import SCALING_SOLVERS, Settings, Solution, minimise

_ROUNDING = float(np.finfo(np.float32).eps) ** 2  # squared, because the gap is quadratic in any error


class LayerFit(NamedTuple):
    """The weights have a row for each class: those for X - centres, and then the bias."""

    weights: Array
    centres: Array
    solution: Solution


def fit_layer(data: LayerData, settings: Settings) -> LayerFit:
    """Fit in single precision if possible, and go on in double if that falls short."""
    rough = _in_single_precision(data, settings)
    history = rough.solution.history[:-1] if rough else []
    if rough and (rough.solution.converged or len(history) == settings.max_iter):
        return rough
    if settings.max_iter is not None:
        settings = replace(settings, max_iter=settings.max_iter - len(history))

    for_scaling = settings.solver in SCALING_SOLVERS
    coordinates = double_precision(data, for_scaling=for_scaling)
    J: Objective = coordinates.objective
    if for_scaling:
        table = written_out(coordinates.objective.inputs, data.n_classes)
        J = ScalingObjective(table, J.labels, J.shares, J.penalty)
    solution = minimise(_resume(rough, coordinates) if rough else J.at(), settings)
    solution.history[:0] = history
    return LayerFit(coordinates.to_weights(solution.model.eta), coordinates.centres, solution)


@np.errstate(all="ignore")  # inputs beyond the range of float32 fail the tests below
def _in_single_precision(data: LayerData, settings: Settings) -> LayerFit | None:
    """Run L-BFGS on a float32 copy, which halves its time and memory, unless rounding would spoil it."""
    if settings.solver not in ("auto", "lbfgs") or settings.tol < 1e-8 or not 1e-20 < data.penalty < 1e10:
        return None
    rehearse = rehearsal_pays(data.X, data.n_scores)
    if layer_costs(data.X, data.n_scores).hessian_is_cheap and not rehearse:
        return None
    coordinates = single_precision(data)
    J = coordinates.objective
    # Rounding the inputs disturbs the gradient, and at worst only the penalty holds the weights in place.
    if not _ROUNDING * J.mean_squares.sum() * (data.shares @ data.shares) / data.penalty <= settings.tol:
        return None
    solution = minimise(_rehearse(data, coordinates) if rehearse else J.at(), settings)
    solution.history[0] = math.log(data.n_classes)  # at zero weights: a rehearsal is part of the first step
    # It disturbs the scores too, by more if large terms cancel in them.
    terms = solution.model.eta.reshape(J.n_scores, -1) ** 2 @ J.mean_squares
    solution.converged &= bool(_ROUNDING * terms.max() <= settings.tol / 10)
    return LayerFit(coordinates.to_weights(solution.model.eta), coordinates.centres, solution)


def _rehearse(data: LayerData, coordinates: LayerCoordinates) -> Model:
    """Start from the fit to a sample of the rows, unless the sample has misled us."""
    X, labels, shares = data.X[::STRIDE], data.labels[::STRIDE], data.shares[::STRIDE]
    sample = replace(data, X=X, labels=labels, shares=shares / shares.sum())
    sampling_gap = coordinates.objective.n_weights / len(labels) / 2  # by Wilks' theorem
    model = _resume(fit_layer(sample, Settings("auto", sampling_gap / 5, max_iter=30)), coordinates)
    return model if model.value < math.log(data.n_classes) else coordinates.objective.at()


def _resume(fit: LayerFit, coordinates: LayerCoordinates) -> Model:
    """Return the model of an earlier fit, in these coordinates."""
    weights = fit.weights.copy()
    weights[:, -1] += weights[:, :-1] @ (coordinates.centres - fit.centres)
    return coordinates.objective.at(coordinates.from_weights(weights).astype(coordinates.objective.dtype))
