"""Moments of a sample."""

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions._inputs import as_finite, as_real
from mathlib.functions._pandas_labels import unpaired_rows
from mathlib.functions._rounding import power_of_two
from mathlib.functions._rows import Rows
from mathlib.functions._types import Array, Axis


def skewness(x: ArrayLike, axis: Axis = -1) -> Array:
    r"""The third standardised moment :math:`E[(X - \mu)^3] / \sigma^3`, with no bias correction (Chapter 4).

    A shift or a positive rescaling of the data leaves it unchanged, and so does not harm its accuracy.

    Parameters
    ----------
    x : array_like
        The sample.
    axis : int, tuple of int or None
        The axis that runs over the observations, which the result lacks.

    Raises
    ------
    ValueError
        If a sample is empty or has no spread, or a value is missing or infinite.

    Examples
    --------
    >>> print(f"{skewness(1e12 + np.array([0, 0, 1])):.8f}")
    0.70710678
    """
    x = as_real(unpaired_rows(x, axis), "x")
    rows = Rows(x if x.dtype.kind in "iu" else as_finite(x, "x"), axis, "x")
    rows.refuse_empty()
    is_constant = (rows.matrix == rows.matrix[:, :1]).all(axis=1)
    rows.refuse(is_constant, "has no spread, so its skewness is undefined")
    with np.errstate(under="ignore"):
        d = _deviations(np.ascontiguousarray(rows.matrix))
        skew = np.mean(d * d * d, axis=1) / np.mean(d * d, axis=1) ** 1.5
        return rows.per_row(skew.astype(np.float32) if x.dtype == np.float32 else skew)


def _deviations(x: Array) -> Array:
    """Return x - mean for each row, in units that keep its cube from overflowing or underflowing."""
    if x.dtype.kind in "iu":  # float64 cannot tell large integers apart, so shift them first, exactly
        x = (x.astype(np.uint64) - x.min(axis=1, keepdims=True).astype(np.uint64)).astype(np.float64)
    x = x / power_of_two(np.abs(x).max(axis=1, keepdims=True))
    d = x - x.mean(axis=1, keepdims=True)
    return d - d.mean(axis=1, keepdims=True)  # the first mean was rounded; this removes what it missed
