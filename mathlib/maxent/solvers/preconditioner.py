"""Choose an approximation to the inverse of the Hessian, by what it costs and what it can save."""

import math
from functools import cached_property
from typing import Literal

import numpy as np

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Model, Objective, Operator
from mathlib.maxent.objectives.general import FeatureObjective
from mathlib.maxent.objectives.layer import LayerObjective
from mathlib.maxent.solvers import curvature
from mathlib.maxent.solvers.costs import costs_of, factoring_time, low_rank_time, sampling_time

_MIN_ROWS_PER_COLUMN = 6  # A matrix that is estimated from fewer rows is too noisy.
_MAX_ROWS_PER_COLUMN = 300  # More rows than this gain nothing.
_MAX_RANK = 128  # A higher rank saves no further steps.
_MIN_CORRELATION = 1.3  # Below this, the diagonal is good enough.


class Preconditioner:
    """A function that approximately divides by the Hessian, and that can be rebuilt as the model changes."""

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._step_time = costs_of(objective).step
        self._apply: Operator
        self.kind: Literal["diagonal", "low rank", "block"] = "diagonal"

    def __call__(self, v: Array) -> Array:
        return self._apply(v)

    def rebuild(self, model: Model, steps: float) -> bool:
        """Build the best approximation that takes no longer than `steps` steps of the solver.

        Return False if the old one was kept.
        """
        J = self._objective
        if isinstance(J, FeatureObjective):
            inverse = 1 / np.maximum(J.mean_squares(model.p) + J.penalty, 1e-30)
            self._apply = lambda v: inverse * v
        elif isinstance(J, LayerObjective):
            return self._rebuild_for_layer(J, model.p, steps * self._step_time)
        return True

    def _rebuild_for_layer(self, J: LayerObjective, p: Array, time: float) -> bool:
        """Never go back to a rougher kind: an old, close approximation beats a new, rough one."""
        if self.correlation > _MIN_CORRELATION:
            n_rows = _affordable_rows(J, time)
            if n_rows > 0:
                self._apply = curvature.shared_block(J, p, n_rows)
                self.kind = "block"
                return True
            rank = _affordable_rank(J, time)
            if rank > 0 and self.kind != "block":
                self._apply = curvature.low_rank(J, p, _MIN_ROWS_PER_COLUMN * rank, rank)
                self.kind = "low rank"
                return True
        if self.kind != "diagonal":
            return False
        self._apply = curvature.diagonal(J, p)
        return True

    @cached_property
    def correlation(self) -> float:
        """Estimate the sum of one input's squared correlations with all the inputs, itself included.

        It is 1 for uncorrelated inputs. It is also taken to be 1 for anything but a dense layer.
        """
        J = self._objective
        if not isinstance(J, LayerObjective) or J.is_sparse or J.width < 3:
            return 1.0
        row_stride = math.ceil(J.n_samples / 256)
        column_stride = math.ceil(J.width / 128)
        sample = J.inputs[::row_stride, :-1:column_stride]
        sample = sample / (np.linalg.norm(sample, axis=0) + 1e-30)
        n_rows, n_columns = sample.shape
        cosines = sample.T @ sample
        np.fill_diagonal(cosines, 0)
        mean_square = float(np.sum(cosines**2)) / (n_columns**2 - n_columns)
        by_chance = 1 / n_rows
        return 1 + (J.width - 2) * max(mean_square - by_chance, 0)


def _affordable_rows(J: LayerObjective, time: float) -> float:
    """Return how many rows the shared block can be built from in this time, or 0 if that is too few."""
    if J.n_samples < 2 * J.width:  # Applying the block would take longer than a step.
        return 0
    fixed_time = factoring_time(J.width, 0)
    time_per_row = factoring_time(J.width, 1) - fixed_time
    n_rows = (time - fixed_time - sampling_time(J.n_samples)) / time_per_row
    if n_rows < min(J.n_samples, _MIN_ROWS_PER_COLUMN * J.width):
        return 0
    return min(n_rows, _MAX_ROWS_PER_COLUMN * J.width)


def _affordable_rank(J: LayerObjective, time: float) -> int:
    """Return the rank for the low-rank approximation, or 0 if it cannot be built in this time."""
    rank = min(_MAX_RANK, J.n_samples // _MIN_ROWS_PER_COLUMN, J.width // 4)
    if low_rank_time(J.width, _MIN_ROWS_PER_COLUMN * rank, rank) > time:
        return 0
    return rank
