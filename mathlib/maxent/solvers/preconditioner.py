"""Choose an approximation to the inverse of the Hessian, by what it costs and what it can save."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mathlib.functions._inputs import Array
from mathlib.maxent.objectives.base import Model, Objective, Operator
from mathlib.maxent.objectives.general import FeatureObjective
from mathlib.maxent.objectives.layer import LayerObjective
from mathlib.maxent.solvers import curvature
from mathlib.maxent.solvers.costs import costs_of, factoring_time, sampling_time, sketching_time

# How many sampled rows a matrix needs for each of its columns, and how many leave nothing to gain.
_FEWEST_ROWS, _MOST_ROWS = 6, 300
_MOST_DIRECTIONS = 128  # more save no further steps
_CORRELATED = 1.3  # the least `correlation` that is worth undoing


@dataclass(frozen=True)
class _Option:
    build: Callable[[LayerObjective, Array, float], Operator]
    size: int  # of each matrix
    copies: int


class Preconditioner:
    """A function that approximately divides by the Hessian, and that can be rebuilt as the model changes."""

    def __init__(self, objective: Objective) -> None:
        self._objective, self._costs = objective, costs_of(objective)
        self._apply: Operator
        self._is_diagonal = True
        self.has_blocks = False  # whether it knows the curvature in every direction of the inputs

    def __call__(self, v: Array) -> Array:
        return self._apply(v)

    def rebuild(self, model: Model, steps: float) -> bool:
        """Take the closest approximation that costs no more than so many steps. Say if there is a new one."""
        J = self._objective
        if isinstance(J, FeatureObjective):
            inverse = 1 / np.maximum(J.mean_squares(model.p) + J.penalty, 1e-30)
            self._apply = lambda v: inverse * v
        elif isinstance(J, LayerObjective):
            return self._rebuild_for_layer(J, model, steps * self._costs.step)
        return True

    def _rebuild_for_layer(self, J: LayerObjective, model: Model, time: float) -> bool:
        for option in self._options(J, model):
            if n_rows := self._affordable_rows(J, option, time):
                self._apply = option.build(J, model.p, n_rows)
                self._is_diagonal, self.has_blocks = False, True
                return True
        # A stale approximation does better than a fresh, rougher one.
        if not self.has_blocks and (rank := self._affordable_rank(J, time)):
            self._apply = curvature.leading_directions(J, model.p, _FEWEST_ROWS * rank, rank)
            self._is_diagonal = False
            return True
        if self._is_diagonal:
            self._apply = curvature.diagonal(J, model.p)
        return self._is_diagonal

    @cached_property
    def correlation(self) -> float:
        """Estimate the sum of an input's squared correlations with all the inputs: 1 if there are none."""
        J = self._objective
        if not isinstance(J, LayerObjective) or J.is_sparse or J.width < 3:
            return 1.0
        a = J.inputs[:: math.ceil(J.n_samples / 256), : -1 : math.ceil(J.width / 128)]
        a = a / (np.linalg.norm(a, axis=0) + 1e-30)
        (n_rows, n_columns), cosines = a.shape, a.T @ a
        np.fill_diagonal(cosines, 0)
        by_chance = 1 / n_rows
        return 1 + (J.width - 2) * max(float(np.sum(cosines**2)) / (n_columns**2 - n_columns) - by_chance, 0)

    def _options(self, J: LayerObjective, model: Model) -> list[_Option]:
        """List the approximations that would improve on the diagonal, closest first."""
        options = []
        if not J.is_sparse and model.eta.any():  # otherwise all the blocks are alike
            if J.n_scores > 1:
                options.append(_Option(curvature.whole, J.n_weights, 1))
            options.append(_Option(curvature.class_blocks, J.width, J.n_scores))
        if self.correlation > _CORRELATED and 2 * J.width <= J.n_samples:  # or using it costs over a step
            options.append(_Option(curvature.shared_block, J.width, 1))
        return [option for option in options if option.copies * option.size**2 <= self._costs.memory]

    def _affordable_rank(self, J: LayerObjective, time: float) -> int:
        """Return how many leading directions to find in this time, or 0 if they would not help."""
        rank = min(_MOST_DIRECTIONS, J.n_samples // _FEWEST_ROWS, J.width // 4)
        affordable = sketching_time(J.width, _FEWEST_ROWS * rank, rank) <= time
        return rank if affordable and self.correlation > _CORRELATED else 0

    @staticmethod
    def _affordable_rows(J: LayerObjective, option: _Option, time: float) -> float:
        """Return how many rows to sample in this time, or 0 if that would be too few."""
        fixed = factoring_time(option.size, 0)
        spare = time / option.copies - fixed - sampling_time(J.n_samples)
        n_rows = spare / (factoring_time(option.size, 1) - fixed)
        enough = n_rows >= min(J.n_samples, _FEWEST_ROWS * option.size)
        return min(n_rows, _MOST_ROWS * option.size) if enough else 0
