"""Entropy and divergence for the rows of a matrix, arranged so that no digits cancel.

A row need not sum to exactly 1: the result is that for the row after exact normalisation.
"""

import numpy as np
from scipy.special import entr, rel_entr

from mathlib.functions._rounding import product_error
from mathlib.functions._types import Array

# (1 + u) log(1 + u) - u = u^2 (1/2 - u/6 + u^2/12 - ...), to full precision while |u| < _NEAR.
_NEAR = 1 / 8
_SERIES = [(-1) ** k / (k * (k - 1)) for k in range(18, 1, -1)]


@np.errstate(under="ignore")
def entropy(p: Array) -> Array:
    """Return -sum p log p. The largest p may be too near 1 to store, so its log comes from the rest."""
    p = np.ascontiguousarray(p)
    p = p / p.sum(axis=1, keepdims=True)
    largest = np.arange(len(p)), p.argmax(axis=1)
    top = p[largest]
    p[largest] = 0
    return entr(p).sum(axis=1) + top * np.log1p(p.sum(axis=1) / top)


@np.errstate(all="ignore")
def kl_divergence(p: Array, q: Array) -> Array:
    """Return sum (p log(p/q) - p + q). The extra terms sum to 0, and leave no term negative."""
    p, q = np.ascontiguousarray(p), np.ascontiguousarray(q)
    p_total, q_total = p.sum(axis=1, keepdims=True), q.sum(axis=1, keepdims=True)

    # Normalising would round away a small difference, so subtract first. Then take off the multiple
    # of q that is due to the totals alone; twice, because that multiple is itself rounded.
    gap = p - q
    for _ in range(2):
        excess = gap.sum(axis=1, keepdims=True) / q_total
        gap = (gap - q * excess) - product_error(q, excess)

    u = gap / q * (q_total / p_total)
    p, q = p / p_total, q / q_total  # now p = q (1 + u)
    terms = np.where(np.abs(u) < _NEAR, q * u * u * np.polyval(_SERIES, u), rel_entr(p, q) - p + q)
    return np.maximum(terms, 0).sum(axis=1)
