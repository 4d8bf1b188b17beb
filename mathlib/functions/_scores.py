"""Rows of scores along the last axis: read them, and measure them from their largest."""

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions._inputs import Array, Rows, as_float


def as_scores(z: ArrayLike) -> Array:
    """Return `z` as floats, after checking that each row has a softmax. The result may share its memory."""
    z = as_float(z, "z")
    if z.ndim == 0:
        raise ValueError(f"z must hold a score for each class, but it is the single number {z}")
    rows = Rows(z, -1, "z")
    rows.refuse_empty()
    if not np.isfinite(z).all():
        rows.refuse_undefined_softmax()
    return z


def below_top(z: Array) -> Array:
    """Return z - max z for each row, in float64. A score of +inf gives 0, and the rest of its row -inf."""
    top = z.max(axis=-1, keepdims=True)
    with np.errstate(over="ignore"):
        return np.subtract(z, top, out=np.zeros(z.shape), where=z != top, dtype=np.float64)


def slack(z: Array) -> float:
    """The relative error that rounding may have left in a probability or a mean made from these scores."""
    return 1e-6 if z.dtype == np.float32 else 1e-12
