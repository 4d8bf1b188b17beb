"""State a classifier's objective in coordinates that suit the solvers, and convert the weights back.

The penalty is converted too, so the optimum is the same.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Operator
from mathlib.maxent.objectives.basis import better_basis
from mathlib.maxent.objectives.general import FeatureObjective
from mathlib.maxent.objectives.layer import LayerObjective
from mathlib.maxent.objectives.standardise import centred_with_constant, column_centres, rescale
from mathlib.maxent.objectives.two_classes import TwoClassObjective


@dataclass(frozen=True)
class LayerData:
    """What a softmax layer is fitted to. The shares are positive and sum to 1."""

    X: Any
    labels: Array
    n_classes: int
    shares: Array
    penalty: float
    intercept: bool

    @property
    def n_scores(self) -> int:
        """How many scores the tuned objectives keep for each sample."""
        return 1 if self.n_classes == 2 else self.n_classes


@dataclass(frozen=True)
class LayerCoordinates:
    """An objective whose inputs are ``[X - centres, 1] / unit @ basis``."""

    objective: LayerObjective
    centres: Array
    unit: Array | float = 1.0
    basis: Array | None = None

    def to_weights(self, eta: Array) -> Array:
        """Return a row for each class: its weights for X - centres, and then its bias."""
        v = self.objective.class_weights(eta).astype(np.float64)
        if self.basis is not None:
            v = v @ self.basis.T
        weights = v / self.unit
        return weights - weights.mean(axis=0)

    def from_weights(self, weights: Array) -> Array:
        """Undo :meth:`to_weights`."""
        v: Array = weights * self.unit
        if self.basis is not None:
            v = np.linalg.lstsq(self.basis, v.T)[0].T
        return self.objective.flatten(v)


def single_precision(data: LayerData) -> LayerCoordinates:
    """Only centre the inputs, and leave their scales to the preconditioner."""
    X = data.X
    centres = column_centres(X, data.shares) if data.intercept else np.zeros(X.shape[1], X.dtype)
    inputs = centred_with_constant(X, centres, float(data.intercept), np.float32)
    return LayerCoordinates(_objective(data, inputs, _penalties(data, inputs.shape[1])), centres)


def double_precision(data: LayerData, *, for_scaling: bool) -> LayerCoordinates:
    """Centre (but not for iterative scaling), rescale, and replace nearly parallel inputs."""
    X = data.X.astype(np.float64, copy=False)
    values = X.data if sparse.issparse(X) else X
    if max(values.max(initial=0), -values.min(initial=0)) > np.finfo(float).max / 2:
        raise ValueError(
            "X has values beyond 9e307, whose differences would overflow; divide it by a constant"
        )
    centres = column_centres(X, data.shares) if data.intercept and not for_scaling else np.zeros(X.shape[1])
    inputs = centred_with_constant(X, centres, float(data.intercept), np.float64)
    unit = rescale(inputs, smallest=np.sqrt(_penalties(data, inputs.shape[1])))
    penalty = _penalties(data, len(unit)) / unit / unit
    if for_scaling:
        objective = LayerObjective(inputs, data.labels, data.n_classes, data.shares, penalty)
        return LayerCoordinates(objective, centres, unit)

    basis = None
    noise = min(1e-14 * np.max(np.abs(centres) / unit[:-1], initial=1.0), 1e-9)  # centring magnifies it
    better = None if sparse.issparse(X) else better_basis(inputs[:, :-1], penalty[:-1], noise)
    if better is not None:
        input_basis, input_penalty = better
        basis = block_diag(input_basis, 1.0)  # The intercept stays as it is.
        penalty = np.append(input_penalty, penalty[-1])
        inputs = np.asfortranarray(inputs @ basis)
    return LayerCoordinates(_objective(data, inputs, penalty), centres, unit, basis)


def _objective(data: LayerData, inputs: Any, penalty: Array) -> LayerObjective:
    if data.n_classes == 2:
        return TwoClassObjective(inputs, data.labels, data.shares, penalty)
    return LayerObjective(inputs, data.labels, data.n_classes, data.shares, penalty)


def _penalties(data: LayerData, width: int) -> Array:
    """Return each column's penalty. With no intercept the last column is all 0, and is penalised too."""
    penalty = np.full(width, data.penalty)
    if data.intercept:
        penalty[-1] = 0
    return penalty


def rescaled_features(
    contrasts: sparse.csr_array, labels: Array, shares: Array, penalty: Array
) -> tuple[FeatureObjective, Operator]:
    """Rescale any features, in place, and replace nearly parallel ones. Also return the map to weights."""
    unit = rescale(contrasts, smallest=np.sqrt(penalty[0]))
    penalty = penalty / unit / unit
    better = better_basis(contrasts, penalty)
    if better is None:
        return FeatureObjective(contrasts, labels, shares, penalty), lambda v: v / unit
    basis, penalty = better
    objective = FeatureObjective(sparse.csr_array(contrasts @ basis), labels, shares, penalty)
    return objective, lambda v: basis @ v / unit
