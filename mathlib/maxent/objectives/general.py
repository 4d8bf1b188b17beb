"""The objective for any features f(x, y), given as a table with a row for each class and sample."""

import numpy as np
from scipy import sparse

from mathlib.functions._types import Array
from mathlib.maxent.objectives.base import Objective


def contrast_table(table: sparse.csr_array, labels: Array) -> sparse.csr_array:
    """Subtract from each row the row of its sample's observed class, which changes no probability."""
    n_samples = len(labels)
    observed = labels * n_samples + np.arange(n_samples)
    return table - table[np.tile(observed, table.shape[0] // n_samples)]


class FeatureObjective(Objective):
    """Works with the contrasts of the features, so that whatever all classes share cancels exactly."""

    def __init__(self, contrasts: sparse.csr_array, labels: Array, shares: Array, penalty: Array) -> None:
        super().__init__(labels, contrasts.shape[0] // len(labels), shares, penalty)
        self._sparse = contrasts
        dense = contrasts.shape[0] * contrasts.shape[1] <= max(20_000, 4 * contrasts.nnz)
        self._table = contrasts.toarray() if dense else contrasts
        self._transpose = self._table.T

    def margins(self, eta: Array) -> Array:
        return (self._table @ eta).reshape(self.n_scores, self.n_samples)

    def feature_sums(self, table: Array) -> Array:
        return self._transpose @ table.ravel()

    def covariance(self, p: Array) -> Array:
        if self._sparse.shape[0] * self.n_weights <= max(1e6, 10 * self._sparse.nnz):
            # A dense table is affordable, so subtract the means first, which keeps more digits.
            f = self._table.toarray() if sparse.issparse(self._table) else self._table
            f = f.reshape(*p.shape, self.n_weights)
            spread = (f - np.einsum("ki,kim->im", p, f)) * np.sqrt(p * self.shares)[..., None]
            spread = spread.reshape(-1, self.n_weights)
            return spread.T @ spread
        weighted = sparse.diags_array((p * np.sqrt(self.shares)).ravel()) @ self._sparse
        means = sparse.hstack([sparse.eye_array(self.n_samples)] * self.n_scores, format="csr") @ weighted
        squares = self._sparse.T @ (sparse.diags_array((p * self.shares).ravel()) @ self._sparse)
        return (squares - means.T @ means).toarray()

    def mean_squares(self, p: Array) -> Array:
        """Return the expected square of each contrast, which bounds its variance."""
        return self._transpose**2 @ (p * self.shares).ravel()

    def contrasts(self) -> sparse.csr_array:
        return self._sparse
