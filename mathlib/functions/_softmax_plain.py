"""Softmax and its logarithms for the rows of a matrix: the plain versions, as Chapter 9 derives them.

Each takes the logits `z` and the column `top` of their row maxima, which must be finite. After the shift by
`top` the largest exponential is 1, and `rest` is the sum of the others.
"""

import numpy as np

from mathlib.functions._rounding import careful_sum, subtraction_error
from mathlib.functions._types import Array


def softmax(z: Array, top: Array) -> Array:
    """Shift so that the largest exponential is 1 and none can overflow, then normalise."""
    weights = np.exp(z - top)
    return weights / weights.sum(axis=1, keepdims=True)


def logsumexp(z: Array, top: Array) -> Array:
    """Return top + log(1 + rest). Adding the 1 first would round a small rest away, so log1p does it."""
    is_top = z == top
    rest = (np.exp(z - top) - is_top).sum(axis=1, keepdims=True) + count_ties(is_top)
    return top + np.log1p(rest)


def log_softmax(z: Array, top: Array) -> Array:
    """Return (z - top) - log(1 + rest). Neither part is positive, so nothing cancels."""
    shifted, is_top = z - top, z == top
    weights = np.exp(shifted)
    weights += weights * subtraction_error(z, top)  # exp(s + e) = exp(s) (1 + e), for a tiny e
    rest = careful_sum(weights - is_top) + count_ties(is_top)
    return shifted - np.log1p(rest)


def count_ties(is_top: Array) -> Array | int:
    """Count the other logits that equal each row's largest. Each adds 1 to `rest`."""
    if np.count_nonzero(is_top) <= len(is_top):
        return 0
    return is_top.sum(axis=1, keepdims=True, dtype=np.int32) - 1
