"""A softmax layer with two classes, which is a sigmoid (Chapter 3) and takes half the work.

The weights are one vector, the second class's less the first's. Each sample keeps one score and one
probability, those of its wrong class.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import NEGLIGIBLE, Model, Objective
from mathlib.maxent.objectives.layer import LayerObjective, weighted_gram


class TwoClassObjective(LayerObjective):
    """The arguments are those of :class:`LayerObjective`, with labels of 0 and 1."""

    def __init__(self, inputs: Any, labels: Array, shares: Array, penalty: Array) -> None:
        super().__init__(inputs, labels, 1, shares, penalty / 2)  # each class has half of the difference
        self._signs = 1 - 2 * labels.astype(self.dtype)

    @cached_property
    def observed(self) -> Array:
        """No score is kept for an observed class."""
        return np.empty(0, np.intp)

    def model(self, eta: Array, margins: Array) -> Model:
        return SigmoidModel(self, eta, margins)

    def margins(self, eta: Array) -> Array:
        scores = self.inputs @ eta
        scores *= self._signs
        return scores[None]

    def feature_sums(self, table: Array) -> Array:
        return self._transpose @ (table[0] * self._signs)

    def balance(self, v: Array) -> Array:
        return v.ravel()

    def class_weights(self, eta: Array) -> Array:
        return np.outer([-0.5, 0.5], eta)

    def flatten(self, weights: Array) -> Array:
        return weights[1] - weights[0]

    def covariance(self, p: Array) -> Array:
        return weighted_gram(self.inputs, p[0] * (1 - p[0]) * self.shares)

    def contrasts(self) -> sparse.csr_array:
        return sparse.diags_array(self._signs) @ sparse.csr_array(self.inputs)

    def has_one_sided_feature(self) -> bool:
        return Objective.has_one_sided_feature(self)


class SigmoidModel(Model):
    """The wrong class has probability odds / (1 + odds), and the loss is log(1 + odds)."""

    def __init__(self, objective: TwoClassObjective, eta: Array, margins: Array) -> None:
        self.objective = objective
        self.eta = eta
        self.margins = margins
        lowest = -NEGLIGIBLE if margins.dtype == np.float32 else -np.inf
        odds = np.clip(margins, lowest, NEGLIGIBLE)
        self._odds = np.exp(odds, out=odds)
        self.p = odds / (1 + odds)

    def losses(self) -> Array:
        losses = np.log1p(self._odds[0])
        return np.maximum(losses, self.margins[0], out=losses)  # where the odds were clipped

    def residuals(self) -> Array:
        return self.p * self.objective.shares
