"""Measure, avoid and allow for rounding error."""

import numpy as np

from mathlib.functions._types import Array


def subtraction_error(a: Array, b: Array) -> Array:
    """Return the exact a - b less the rounded one (Knuth's two-sum), or 0 where that is infinite."""
    difference = a - b
    a_seen = difference + b
    error = (a - a_seen) + ((a_seen - difference) - b)
    error[np.isnan(error)] = 0
    return error


def product_error(a: Array, b: Array) -> Array:
    """Return the exact a * b less the rounded one (Dekker's two-product), for float64 of modest size."""
    a_high, a_low = _halves(a)
    b_high, b_low = _halves(b)
    return (a_high * b_high - a * b) + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(a: Array) -> tuple[Array, Array]:
    """Split into two numbers of 26 bits each, whose products are exact."""
    spread = a * (2.0**27 + 1)
    high = spread - (spread - a)
    return high, a - high


def careful_sum(terms: Array) -> Array:
    """Return a column of the row sums of non-negative `terms`, which it may overwrite.

    However long the row, a term is rounded only a few times: small groups are added in a tree, and their
    sums are split into parts on a common grid, which add exactly, and tiny remainders.
    """
    if terms.flags.f_contiguous:
        for _ in range(3):
            length = terms.shape[1]
            half = length // 2
            terms[:, :half] += terms[:, length - half :]
            terms = terms[:, : length - half]
    else:  # NumPy adds 17 neighbours as one term plus a balanced tree
        terms = np.add.reduceat(terms, np.arange(0, terms.shape[1], 17), axis=1)
        if terms.shape[1] < len(terms):
            terms = np.asfortranarray(terms)
    rough = terms.sum(axis=1, keepdims=True)
    if terms.shape[1] <= 2:
        return rough
    on_grid = (terms + 2 * rough) - 2 * rough
    return on_grid.sum(axis=1, keepdims=True) + (terms - on_grid).sum(axis=1, keepdims=True)


def power_of_two(size: Array) -> Array:
    """Return the power of two in (size/2, size], or 1/2 for 0. Dividing by it rounds nothing."""
    return np.ldexp(0.5, np.frexp(size)[1])


def rounding_tolerance(z: Array) -> float:
    """Return the relative error to allow for in a probability or a mean computed from these scores."""
    return 1e-6 if z.dtype == np.float32 else 1e-12
