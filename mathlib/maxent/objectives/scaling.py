"""What the two iterative scaling methods need to know about non-negative features (Chapter 9)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Model
from mathlib.maxent.objectives.general import FeatureObjective, contrast_table

# Added to every expectation, so that a target of 0 sends its weight far down but not to -inf.
_FLOOR = 1e-100


@dataclass
class Terms:
    """Sums of exponentials, one for each feature: the sum over its terms of mass * exp(step * total)."""

    feature: Array
    total: Array
    mass: Array


class ScalingObjective(FeatureObjective):
    """Adds the targets Delta, the model's expectations, and the feature totals f#(x, y)."""

    def __init__(self, table: sparse.csr_array, labels: Array, shares: Array, penalty: Array) -> None:
        if table.nnz and table.data.min() < 0:
            raise ValueError(
                "Negative values in data: the solvers 'gis' and 'iis' need non-negative features; "
                "use solver='auto'"
            )
        super().__init__(contrast_table(table, labels), labels, shares, penalty)
        self._by_feature = table.T
        self.targets = shares @ table[self.observed] + _FLOOR
        totals = table.sum(axis=1)
        self.max_total = float(totals.max()) if totals.any() else 1.0

        # Pairs (x, y) that share a total share a term, and often there are only a few totals.
        entries = table.tocoo()
        levels, level = np.unique(totals, return_inverse=True)
        keys, term = np.unique(
            entries.col.astype(np.int64) * len(levels) + level[entries.row], return_inverse=True
        )
        self._term_feature = keys // len(levels)
        self._term_total = levels[keys % len(levels)]
        self._by_term = sparse.csr_array(
            (entries.data, (term, entries.row)), shape=(len(keys), table.shape[0])
        )

    def expectations(self, model: Model) -> Array:
        """Return E_eta f."""
        return self._by_feature @ (model.p * self.shares).ravel() + _FLOOR

    def expectations_by_total(self, model: Model) -> Terms:
        """Return E_eta f, split according to the feature total of each pair (x, y)."""
        return Terms(self._term_feature, self._term_total, self._by_term @ (model.p * self.shares).ravel())


def solve_scaling(objective: ScalingObjective, eta: Array, terms: Terms) -> Array:
    """Solve sum(mass * exp(step * total)) + penalty * (eta + step) = Delta for each feature's step.

    The left side is convex and increasing, so Newton's method converges. Its moves are limited, so that
    the exponentials cannot overflow.
    """
    n = objective.n_weights
    largest_total = np.full(n, _FLOOR)
    np.maximum.at(largest_total, terms.feature, terms.total)
    step = np.zeros(n)
    for _ in range(50):
        grown = terms.mass * np.exp(step[terms.feature] * terms.total)
        value = np.bincount(terms.feature, grown, n) + _FLOOR + objective.penalty * (eta + step)
        slope = np.bincount(terms.feature, grown * terms.total, n) + _FLOOR + objective.penalty
        move = np.minimum((objective.targets - value) / slope, 2 / largest_total)
        step += move
        if np.abs(move * largest_total).max() < 1e-7:  # the error that remains is about the square of this
            break
    return step
