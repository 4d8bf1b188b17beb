r"""Entropy and its relatives, in nats unless a base is given, with :math:`0 \log 0 = 0`.

The inputs are probabilities, not counts. A sum that misses 1 by rounding error is renormalised; a
negative or missing entry, or any other sum, raises ValueError.
"""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions import _information_formulas as formulas
from mathlib.functions._inputs import as_distributions, as_real
from mathlib.functions._pandas_labels import BROADCAST, refuse_misaligned, unpaired_rows
from mathlib.functions._rows import Rows
from mathlib.functions._types import Array, Axis


def entropy(p: ArrayLike, axis: Axis = -1, *, base: float | None = None) -> Array:
    r"""The entropy :math:`H(p) = -\sum_i p_i \log p_i` (Chapter 6).

    Parameters
    ----------
    p : array_like
        Probabilities that sum to 1 along `axis`.
    axis : int, tuple of int or None
        The axis that runs over the outcomes, which the result lacks. None gives a table's joint entropy.
    base : float, optional
        The base of the logarithm: 2 for bits.

    Examples
    --------
    >>> entropy([[0.5, 0.25, 0.25], [1, 0, 0]], base=2)
    array([1.5, 0. ])
    """
    p = as_real(unpaired_rows(p, axis), "p")
    rows = Rows(as_distributions(p, axis, "p"), axis, "p")
    return _in_units(rows.per_row(formulas.entropy(rows.matrix)), base, p)


def kl_divergence(p: ArrayLike, q: ArrayLike, axis: Axis = -1, *, base: float | None = None) -> Array:
    r"""The divergence :math:`\mathrm{KL}(p \,\|\, q) = \sum_i p_i \log(p_i / q_i)` (Chapter 6).

    As Gibbs' inequality promises, it is never negative, however close the two distributions are.
    It is infinite if `q` rules out an outcome that `p` allows.

    Parameters
    ----------
    p, q : array_like
        Probabilities over the same outcomes, paired by position. The other axes are broadcast.
    axis, base
        As for :func:`entropy`.

    Examples
    --------
    >>> print(kl_divergence([1, 0], [0.5, 0.5], base=2))
    1.0
    >>> print(f"{kl_divergence([0.3, 0.7], [0.3 + 1e-9, 0.7 - 1e-9]):.5e}")
    2.38095e-18
    """
    refuse_misaligned(p, q, "p and q", BROADCAST)
    p, q = as_real(p, "p"), as_real(q, "q")
    mismatch = ValueError(f"p and q must cover the same outcomes, but have shapes {p.shape} and {q.shape}")
    try:
        shape = np.broadcast_shapes(p.shape, q.shape)
    except ValueError:
        raise mismatch from None
    p = np.array(p, ndmin=len(shape), copy=None)
    q = np.array(q, ndmin=len(shape), copy=None)
    if Rows(p, axis, "p").matrix.shape[1] != Rows(q, axis, "q").matrix.shape[1]:
        raise mismatch
    p_rows = Rows(np.broadcast_to(as_distributions(p, axis, "p"), shape), axis, "p")
    q_rows = Rows(np.broadcast_to(as_distributions(q, axis, "q"), shape), axis, "q")
    return _in_units(p_rows.per_row(formulas.kl_divergence(p_rows.matrix, q_rows.matrix)), base, p, q)


def conditional_entropy(joint: ArrayLike, *, base: float | None = None) -> Array:
    r"""The conditional entropy :math:`H(Y \mid X) = \sum_x p(x) \, H(Y \mid X = x)` (Chapter 6).

    Parameters
    ----------
    joint : array_like of shape (n_x, n_y)
        The table :math:`p(x, y)`, which sums to 1. Rows are :math:`x` and columns are :math:`y`.
    base : float, optional
        The base of the logarithm: 2 for bits.

    Examples
    --------
    >>> print(f"{conditional_entropy([[0.8, 0], [0.1, 0.1]]):.4f}")
    0.1386
    """
    joint = as_real(joint, "joint")
    p_x, p_y_given_x = _factorise(joint)
    return _in_units(p_x @ formulas.entropy(p_y_given_x), base, joint)


def mutual_information(joint: ArrayLike, *, base: float | None = None) -> Array:
    r"""The mutual information :math:`I(X; Y) = H(Y) - H(Y \mid X)` (Chapter 6).

    It is computed as :math:`\sum_x p(x) \, \mathrm{KL}(p(y \mid x) \,\|\, p(y))`, which rounding cannot
    make negative. The arguments are those of :func:`conditional_entropy`.

    Examples
    --------
    >>> print(mutual_information([[0.5, 0], [0, 0.5]], base=2))
    1.0
    """
    joint = as_real(joint, "joint")
    p_x, p_y_given_x = _factorise(joint)
    p_y = np.broadcast_to(p_x @ p_y_given_x, p_y_given_x.shape)
    return _in_units(p_x @ formulas.kl_divergence(p_y_given_x, p_y), base, joint)


def _factorise(joint: Array) -> tuple[Array, Array]:
    """Return p(x) and p(y | x), for the x that can occur."""
    if joint.ndim != 2:
        raise ValueError(f"joint must be a table with rows x and columns y, but has shape {joint.shape}")
    table = as_distributions(joint, None, "joint")
    table = table[table.any(axis=1)]
    p_x = table.sum(axis=1)
    return p_x / p_x.sum(), table / p_x[:, None]


def _in_units(nats: Array, base: float | None, *inputs: Array) -> Array:
    """Convert from nats, and return to float32 if every input was float32."""
    if base is not None:
        if not (isinstance(base, Real) and 1 < base < math.inf):
            raise ValueError(f"base must be a finite number greater than 1, not {base!r}")
        nats = nats / math.log(base)
    if all(array.dtype == np.float32 for array in inputs):
        return nats.astype(np.float32)
    return nats
