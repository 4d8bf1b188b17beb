"""Read attention's arguments, and apply its masks without ever building them in full."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions._inputs import as_float, as_real, refuse_entries
from mathlib.functions._pandas_labels import refuse_misaligned
from mathlib.functions._types import Array

_EVERY_KEY = slice(None)
_KEYS_AT_A_TIME = 64  # when looking for what the masks leave out


@dataclass(frozen=True)
class Masks:
    """Which query may attend to which key."""

    given: Array  # a broadcast view with the shape of the scores, so it takes no memory of its own
    causal: bool

    def allowed(self, keys: slice) -> Array:
        """Return the columns of the combined mask for these keys."""
        n_queries, n_keys = self.given.shape[-2:]
        if not self.causal:
            return self.given[..., keys]
        is_not_later = np.arange(*keys.indices(n_keys)) <= np.arange(n_queries)[:, None]
        return self.given[..., keys] & is_not_later

    def apply(self, S: Array, keys: slice = _EVERY_KEY) -> Array:
        """Return the scores of these keys, with -inf for those hidden. The others must be finite."""
        allowed = self.allowed(keys)
        overflowed = allowed & ~np.isfinite(S)
        if overflowed.any():
            *_, query, key = np.unravel_index(overflowed.argmax(), overflowed.shape)
            raise ValueError(
                f"the score of query {query} and key {key + (keys.start or 0)} overflows float64; "
                "rescale Q or K"
            )
        return np.where(allowed, S, -np.inf)

    def in_use(self) -> tuple[Array, Array]:
        """Mark the queries that may attend to some key, and the keys that some query may attend to."""
        *batch, n_queries, n_keys = self.given.shape
        queries = np.zeros((*batch, n_queries), bool)
        keys = np.zeros((*batch, n_keys), bool)
        for start in range(0, n_keys, _KEYS_AT_A_TIME):
            block = slice(start, start + _KEYS_AT_A_TIME)
            allowed = self.allowed(block)
            queries |= allowed.any(axis=-1)
            keys[..., block] = allowed.any(axis=-2)
        return queries, keys


def read_inputs(
    Q: ArrayLike, K: ArrayLike, V: ArrayLike, mask: ArrayLike | None, causal: bool, scale: float | None
) -> tuple[Array, Array, Array, float, Masks, np.dtype]:
    """Return Q, K and V as finite float64, the scale, the masks, and the type that the result should have.

    Q is given every leading axis, so the scores and the output have them too.
    """
    refuse_misaligned(Q, K, "the columns of Q and K", [(1, 1)])
    refuse_misaligned(K, V, "the rows of K and V")
    refuse_misaligned(mask, Q, "the rows of mask and Q", [(-2, 0)])
    refuse_misaligned(mask, K, "the columns of mask and the rows of K", [(-1, 0)])
    Q, K, V = _as_vectors(Q, "Q"), _as_vectors(K, "K"), _as_vectors(V, "V")
    dtype = np.result_type(Q, K, V)
    shape = _shape_of_scores(Q, K, V)
    masks = Masks(_as_mask(mask, shape), _as_causal(causal, *shape[-2:]))
    if not all(np.isfinite(array).all() for array in (Q, K, V)):
        queries, keys = masks.in_use()
        Q = _zero_unused(Q, queries, "Q")
        K = _zero_unused(K, keys, "K")
        V = _zero_unused(V, keys, "V")
    Q, K, V = (array.astype(np.float64, copy=False) for array in (Q, K, V))
    d = Q.shape[-1]
    Q = np.broadcast_to(Q, (*shape[:-1], d))
    return Q, K, V, _as_scale(scale, d), masks, dtype


def _as_vectors(values: ArrayLike, name: str) -> Array:
    array = as_float(values, name)
    if array.ndim < 2:
        raise ValueError(
            f"{name} must be a matrix with one vector in each row, but its shape is {array.shape}; use "
            f"{name}[None, :] for a single vector, or {name}[:, None] for vectors of one entry"
        )
    return array


def _shape_of_scores(Q: Array, K: Array, V: Array) -> tuple[int, ...]:
    shapes = f"Q, K and V have shapes {Q.shape}, {K.shape} and {V.shape}"
    if Q.shape[-1] != K.shape[-1] or Q.shape[-1] == 0:
        raise ValueError(f"queries and keys must have the same dimension, at least 1, but {shapes}")
    if K.shape[-2] != V.shape[-2]:
        raise ValueError(f"there must be one value for each key, but {shapes}")
    try:
        batch = np.broadcast_shapes(Q.shape[:-2], K.shape[:-2], V.shape[:-2])
    except ValueError:
        raise ValueError(f"the leading axes must broadcast, but {shapes}") from None
    return (*batch, Q.shape[-2], K.shape[-2])


def _as_mask(mask: ArrayLike | None, shape: tuple[int, ...]) -> Array:
    array = as_real(True if mask is None else mask, "mask")
    if array.dtype != bool:
        raise ValueError(
            f"mask must hold True (may attend) or False, with none missing, not {array.dtype}, in which 0 "
            "could mean either; pass mask == 0 for an additive mask of 0 and -inf, or mask == 1 if 1 means "
            "may attend"
        )
    try:
        broadcast = np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(
            f"mask has shape {array.shape}, which does not broadcast to the scores' shape {shape}: "
            "(..., n_queries, n_keys)"
        ) from None
    _refuse_ambiguous_mask(array.shape, shape)
    return broadcast


def _refuse_ambiguous_mask(given: tuple[int, ...], scores: tuple[int, ...]) -> None:
    """Refuse a mask that lacks some axes, if its first could be the batch's and broadcasting says otherwise.

    The usual cases are (batch, queries, keys) with as many heads as sequences, and (batch, keys) with as many
    queries as sequences.
    """
    n_lacking = len(scores) - len(given)
    if len(given) < 2 or n_lacking == 0 or given[0] == 1:
        return
    from_last = (1,) * n_lacking + given
    for split in range(1, len(given)):
        from_first = given[:split] + (1,) * n_lacking + given[split:]
        if all(length in (1, full) for length, full in zip(from_first, scores, strict=True)):
            raise ValueError(
                f"mask has shape {given}, which fits the scores' shape {scores} in two ways; reshape it to "
                f"{from_first} if it holds a mask for each sequence, or to {from_last} if they all share it"
            )


def _as_causal(causal: object, n_queries: int, n_keys: int) -> bool:
    if not isinstance(causal, bool | np.bool_):
        raise ValueError(f"causal must be True or False, not {causal!r}")
    if causal and n_queries != n_keys:
        raise ValueError(
            f"causal needs as many queries as keys, not {n_queries} and {n_keys}, which could line up at "
            f"either end; pass mask=np.tri({n_queries}, {n_keys}, {n_keys - n_queries}, dtype=bool) if the "
            f"last query goes with the last key, or mask=np.tri({n_queries}, {n_keys}, dtype=bool) if the "
            "first goes with the first"
        )
    return bool(causal)


def _as_scale(scale: object, d: int) -> float:
    if scale is None:
        return 1 / math.sqrt(d)
    if isinstance(scale, bool) or not isinstance(scale, Real) or not math.isfinite(scale):
        raise ValueError(f"scale must be a finite number, not {scale!r}")
    return float(scale)


def _zero_unused(array: Array, in_use: Array, name: str) -> Array:
    """Refuse NaN and infinities in the rows in use. Replace the others by 0, since 0 * NaN is not 0."""
    finite = np.isfinite(array)
    # A row that several batches share is in use if any of them uses it.
    batch_shape = (1,) * (in_use.ndim + 1 - array.ndim) + array.shape[:-2]
    shared_axes = tuple(axis for axis, length in enumerate(batch_shape) if length == 1)
    row_in_use = in_use.any(axis=shared_axes, keepdims=True).reshape((*array.shape[:-1], 1))
    bad = ~finite & row_in_use
    refuse_entries(bad, array, name, "must be finite, except in rows that the masks leave out altogether")
    return np.where(finite, array, 0)
