"""The objective for the features onehot(y) ⊗ (a, 1), tuned so that they are never written out.

The weights are a matrix with a row for each class, and a column for each input and then the intercept.
Adding a constant to a column changes no probability. The optimum's columns sum to 0, so all steps' do too.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Objective
from mathlib.maxent.objectives.general import contrast_table
from mathlib.maxent.objectives.products import input_sums, relative_scores

CHUNK = 2**17  # entries in a temporary array, few enough to stay in the processor's cache


def one_hot_features(inputs: Any, n_classes: int) -> sparse.csr_array:
    """Return the features onehot(y) ⊗ inputs, with a row for each class and sample."""
    return sparse.csr_array(sparse.block_diag([sparse.csr_array(inputs)] * n_classes))


def weighted_gram(inputs: Any, factors: Array) -> Array:
    """Return the sum over the samples of factor * outer(a, a)."""
    if sparse.issparse(inputs):
        return (inputs.T @ (sparse.diags_array(factors) @ inputs)).toarray()
    n_samples, width = inputs.shape
    roots = np.sqrt(factors)
    total = np.zeros((width, width), inputs.dtype)
    step = max(2 * width, CHUNK // width)
    for start in range(0, n_samples, step):
        a = inputs[start : start + step] * roots[start : start + step, None]
        total += a.T @ a
    return total


def layer_covariance(inputs: Any, p: Array, shares: Array) -> Array:
    """Return the sum over the samples of share * (diag(p) - outer(p, p)) ⊗ outer(a, a)."""
    n_samples, width = inputs.shape
    n_classes = len(p)
    size = n_classes * width
    roots = p * np.sqrt(shares)
    step = max(256, CHUNK // size)
    total = np.zeros((size, size), p.dtype)
    for start in range(0, n_samples, step):
        a = inputs[start : start + step]
        if sparse.issparse(a):
            a = a.toarray()
        features = (roots[:, None, start : start + step] * a.T).reshape(size, -1)
        total -= features @ features.T
    blocks = total.reshape(n_classes, width, n_classes, width)
    within = np.einsum("kikj->kij", blocks)  # a view of each class's own block
    within[:] = 0
    within -= blocks.sum(axis=2)  # p_k (1 - p_k) is the sum of p_k p_l over the others, and nothing cancels
    # No step changes the sum of a column, so any curvature will do for it; this one keeps H invertible.
    diagonals = np.einsum("kili->kli", blocks)  # a view of every block's diagonal
    diagonals += within.diagonal(0, 1, 2).min(axis=0) / n_classes
    return total


class LayerObjective(Objective):
    """`inputs` is dense or sparse, and its last column is all 1 or all 0. `penalty` is by column."""

    def __init__(self, inputs: Any, labels: Array, n_classes: int, shares: Array, penalty: Array) -> None:
        self.inputs = inputs
        self.input_penalty = penalty.astype(inputs.dtype)
        super().__init__(labels, n_classes, shares, np.tile(self.input_penalty, n_classes))
        self.width = inputs.shape[1]
        self.is_sparse = sparse.issparse(inputs)
        self._transpose = inputs.T

    def margins(self, eta: Array) -> Array:
        scores = relative_scores(self.class_weights(eta), self.inputs)
        scores -= scores.take(self.observed)
        return scores

    def feature_sums(self, table: Array) -> Array:
        return input_sums(table, self.inputs, balanced=True).ravel()

    def balance(self, v: Array) -> Array:
        weights = v.reshape(self.n_scores, self.width)
        weights -= weights.sum(axis=0) / self.n_scores
        return weights.ravel()

    def class_weights(self, eta: Array) -> Array:
        """Return the weights as a matrix with a row for each class."""
        return eta.reshape(self.n_scores, self.width)

    def flatten(self, weights: Array) -> Array:
        """Undo :meth:`class_weights`."""
        return weights.ravel()

    @cached_property
    def squares(self) -> Any:
        """The squares of sparse inputs, which share their indices."""
        return sparse.csr_array(
            (self.inputs.data**2, self.inputs.indices, self.inputs.indptr), self.inputs.shape
        )

    @cached_property
    def mean_squares(self) -> Array:
        """The mean square of each input."""
        if self.is_sparse:
            return self.shares @ self.squares
        return np.vecdot(self._transpose, self._transpose) / self.n_samples

    def covariance(self, p: Array) -> Array:
        return layer_covariance(self.inputs, p, self.shares)

    def contrasts(self) -> sparse.csr_array:
        return contrast_table(one_hot_features(self.inputs, self.n_scores), self.labels)

    def has_one_sided_feature(self) -> bool:
        # An input of one sign that is always 0 in some class: its weight for that class can fall for ever.
        members = sparse.csr_array((np.ones(self.n_samples), (self.labels, np.arange(self.n_samples))))
        positive = members @ sparse.csr_array(self.inputs > 0)  # counts, for each class and input
        negative = members @ sparse.csr_array(self.inputs < 0)
        has_one_sign = (positive.sum(axis=0) > 0) != (negative.sum(axis=0) > 0)
        is_absent_from_a_class = ((positive + negative) > 0).sum(axis=0) < self.n_scores
        return bool(np.any(has_one_sign & is_absent_from_a_class))
