"""Softmax, its logarithm, its normaliser and its derivatives.

A logit of -inf masks its class. A single logit of +inf takes all the probability. NaN is refused.
"""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions import _softmax_plain, _softmax_tuned
from mathlib.functions._inputs import as_finite, as_float, refuse_entries
from mathlib.functions._pandas_labels import BROADCAST, refuse_misaligned, unpaired_rows
from mathlib.functions._rows import Rows
from mathlib.functions._softmax_tuned import Formula, map_blocks
from mathlib.functions._types import Array, Axis


def softmax(z: ArrayLike, axis: Axis = -1, *, temperature: float = 1.0) -> Array:
    r"""Turn logits into probabilities: :math:`p_i = e^{z_i/T} / \sum_k e^{z_k/T}`.

    Chapter 2 shows that a shift of the logits changes nothing, so the largest is subtracted first and
    nothing overflows. Chapter 7 derives the formula from maximum entropy.

    Parameters
    ----------
    z : array_like
        Logits. An entry of -inf gets probability 0.
    axis : int, tuple of int or None
        The axis that runs over the classes. None treats the whole array as one row.
    temperature : float
        :math:`T`, positive and finite.

    Returns
    -------
    ndarray
        Probabilities, in the shape of `z`.

    Raises
    ------
    ValueError
        If a row is empty, is all -inf, or holds NaN or more than one +inf.

    Examples
    --------
    >>> softmax([1000, 1000 + np.log(3), -np.inf])
    array([0.25, 0.75, 0.  ])
    >>> softmax([0, np.log(3)], temperature=0.5)
    array([0.1, 0.9])
    """
    return _normalise(_softmax_plain.softmax, z, axis, temperature, winner=1.0, loser=0.0)


def log_softmax(z: ArrayLike, axis: Axis = -1, *, temperature: float = 1.0) -> Array:
    r"""Turn logits into log-probabilities: :math:`\log p_i = z_i - \log \sum_k e^{z_k}`, at :math:`T = 1`.

    It keeps the digits that ``log(softmax(z))`` loses when a probability is near 0 or 1 (Chapter 9).
    The arguments and errors are those of :func:`softmax`.

    Examples
    --------
    >>> print(f"{log_softmax([3, -45])[0]:.11e}")
    -1.42516408274e-21
    >>> log_softmax([0, -1000])[1].item()
    -1000.0
    """
    return _normalise(_softmax_tuned.log_softmax, z, axis, temperature, winner=0.0, loser=-np.inf)


def logsumexp(
    z: ArrayLike, axis: Axis = -1, *, weights: ArrayLike | None = None, keepdims: bool = False
) -> Array:
    r"""The log-partition function :math:`A(z) = \log \sum_k e^{z_k}`, without overflow (Chapter 9).

    Parameters
    ----------
    z : array_like
        Logits. A row that is empty or all -inf gives -inf, and one that holds +inf gives +inf.
    axis : int, tuple of int or None
        The axis to sum over, which the result lacks.
    weights : array_like, optional
        Non-negative :math:`w`, broadcast against `z`, for :math:`\log \sum_k w_k e^{z_k}`. A weight of 0
        masks its logit.
    keepdims : bool
        Keep `axis`, with length 1, so that the result broadcasts against `z`.

    Raises
    ------
    ValueError
        If a row holds NaN.

    Examples
    --------
    >>> print(f"{logsumexp([1000, 1000]):.6f}")
    1000.693147
    >>> logsumexp([[1000, 1000]], weights=[0.25, 0.75], keepdims=True)
    array([[1000.]])
    """
    if weights is not None:
        total = logsumexp(_add_log_weights(z, weights), axis, keepdims=keepdims)
        return total.astype(as_float(z, "z").dtype)
    rows = Rows(as_float(unpaired_rows(z, axis), "z"), axis, "z")
    if rows.matrix.size == 0:
        return rows.per_row(np.full(len(rows.matrix), -np.inf, rows.matrix.dtype), keepdims)

    def for_infinite_rows(which: Array) -> Array:
        rows.refuse(np.isnan(rows.matrix).any(axis=1), "holds NaN or a missing value")
        return rows.matrix[which].max(axis=1, keepdims=True)

    return rows.per_row(map_blocks(_softmax_plain.logsumexp, rows, 1, for_infinite_rows), keepdims)


def softmax_jacobian(z: ArrayLike, axis: int = -1) -> Array:
    r"""The derivatives of softmax: :math:`\partial p_i / \partial z_j = p_i (\delta_{ij} - p_j)` (Chapter 2).

    Parameters
    ----------
    z : array_like
        Logits, as for :func:`softmax`.
    axis : int
        The axis that runs over the :math:`n` classes.

    Returns
    -------
    ndarray
        Shape ``(..., n, n)``: the other axes of `z`, then :math:`i` and :math:`j`.

    Examples
    --------
    >>> softmax_jacobian([0, np.log(3)])
    array([[ 0.1875, -0.1875],
           [-0.1875,  0.1875]])
    """
    p = np.moveaxis(np.atleast_1d(softmax(z, axis)), axis, -1)
    i = np.arange(p.shape[-1])
    with np.errstate(under="ignore"):
        products = p[..., :, None] * p[..., None, :]
    products[..., i, i] = 0
    jacobian = 0 - products  # Unlike -products, this gives no negative zeros.
    jacobian[..., i, i] = products.sum(axis=-1)  # 1 - p_i is the sum of the other p_j, with no cancellation
    return jacobian


def _add_log_weights(z: ArrayLike, weights: ArrayLike) -> Array:
    """Return z + log w, in float64."""
    refuse_misaligned(z, weights, "z and weights", BROADCAST)
    z, w = as_float(z, "z"), as_finite(weights, "weights")
    refuse_entries(w < 0, w, "weights", "must not be negative")
    try:
        z, w = np.broadcast_arrays(z, w)
    except ValueError:
        raise ValueError(f"weights has shape {w.shape}, which does not fit z's shape {z.shape}") from None
    with np.errstate(divide="ignore"):
        return np.where((w == 0) & (z == np.inf), 0, z) + np.log(w)


def _normalise(
    formula: Formula, z: ArrayLike, axis: Axis, temperature: float, *, winner: float, loser: float
) -> Array:
    """Apply `formula` to each row. A row with one +inf gets `winner` there, and `loser` elsewhere."""
    if not (isinstance(temperature, Real) and 0 < temperature < math.inf):
        raise ValueError(f"temperature must be a positive, finite number, not {temperature!r}")
    rows = Rows(as_float(z, "z"), axis, "z")
    rows.refuse_empty()

    def tempered(z: Array, top: Array) -> Array:
        half = 0.5 if temperature > 1 else 1.0  # z - top may overflow though (z - top) / T does not
        gaps = np.subtract(half * z, half * top, dtype=np.float64)
        return formula(gaps / (half * float(temperature)), np.zeros(top.shape))

    def for_infinite_rows(which: Array) -> Array:
        rows.refuse_undefined_softmax()
        return np.where(rows.matrix[which] == np.inf, winner, loser)

    chosen = formula if temperature == 1 else tempered
    return rows.like_input(map_blocks(chosen, rows, rows.matrix.shape[1], for_infinite_rows))
