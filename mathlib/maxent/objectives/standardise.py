"""Centre and scale a dense or sparse matrix, without making a sparse one dense."""

from typing import Any

import numpy as np
from scipy import sparse

from mathlib.functions._rounding import power_of_two
from mathlib.functions._types import Array


def column_centres(X: Any, shares: Array) -> Array:
    """Return the means of the columns, but 0 for a sparse column that is mostly empty.

    Such a column's mean is smaller than its spread, so it does little harm; and centring the others at most
    doubles the number of stored entries.
    """
    first = X[:1].toarray()[0] if sparse.issparse(X) else X[0]
    means = shares.astype(X.dtype, copy=False) @ X
    if sparse.issparse(X):
        means[np.bincount(X.indices, minlength=X.shape[1]) <= X.shape[0] / 2] = 0
    # A constant column must become exactly 0, though its computed mean is rounded.
    return np.where(np.abs(means - first) <= 1e-12 * np.abs(first), first, means)


def subtract(X: Any, centres: Array) -> Any:
    """Return X - centres, in new memory."""
    if not sparse.issparse(X):
        return X - centres
    if not centres.any():
        return sparse.csr_array(X, copy=True)
    ones = sparse.csr_array(np.ones((X.shape[0], 1)))
    return sparse.csr_array(X) - ones @ sparse.csr_array(centres[None, :])


def centred_with_constant(X: Any, centres: Array, constant: float, dtype: type) -> Any:
    """Return X - centres, followed by the constant column that carries the intercept."""
    n_samples, n_inputs = X.shape
    if sparse.issparse(X):
        last = sparse.csr_array(np.full((n_samples, 1), constant))
        return sparse.hstack([subtract(X, centres), last], format="csr", dtype=dtype)
    # Products with a few classes are quicker by column, and changing the order is quick within the cache.
    inputs: Array = np.empty((n_samples, n_inputs + 1), dtype, order="F")
    step = max(64, 2**16 // n_inputs)
    for start in range(0, n_samples, step):
        inputs[start : start + step, :-1] = (X[start : start + step] - centres).astype(dtype, copy=False)
    inputs[:, -1] = constant
    return inputs


def rescale(inputs: Any, smallest: Array | float) -> Array:
    """Divide each column, in place, by a unit near its largest entry or `smallest`. Return the units."""
    if sparse.issparse(inputs):
        size = np.full(inputs.shape[1], smallest)
        np.maximum.at(size, inputs.indices, np.abs(inputs.data))
        unit = power_of_two(size)
        inputs.data /= unit[inputs.indices]
    else:
        unit = power_of_two(np.maximum(np.maximum(inputs.max(axis=0), -inputs.min(axis=0)), smallest))
        inputs /= unit
    return unit
