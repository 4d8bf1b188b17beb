"""Scaled dot-product attention, all at once and a block of keys at a time."""

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions._attention_inputs import read_inputs
from mathlib.functions._inputs import as_count
from mathlib.functions._types import Array

LOWEST = np.finfo(np.float64).min  # the maximum of no scores; -inf would give -inf - (-inf), which is NaN


@np.errstate(all="ignore")
def attention(
    Q: ArrayLike,
    K: ArrayLike,
    V: ArrayLike,
    *,
    mask: ArrayLike | None = None,
    causal: bool = False,
    scale: float | None = None,
) -> Array:
    r"""Average the values for each query: :math:`O = \mathrm{softmax}(Q K^\top / \sqrt{d})\,V`.

    The softmax runs over the keys. Chapter 14 derives it as the weights that best trade similarity against
    entropy, and :math:`\sqrt{d}` from the variance of a dot product. Leading axes, such as batches and
    heads, broadcast.

    Parameters
    ----------
    Q : array_like of shape (..., n_queries, d)
        The queries, one in each row.
    K : array_like of shape (..., n_keys, d)
        The keys.
    V : array_like of shape (..., n_keys, d_values)
        The values, one for each key.
    mask : array_like of bool, optional
        True where a query may attend to a key. It broadcasts to ``(..., n_queries, n_keys)``, so a mask of
        each sequence's padding needs an axis of length 1 for the queries. Numbers are refused. So is a mask
        that lacks some axes, if its first axis could be the batch or a later one.
    causal : bool
        Let query :math:`i` attend only to the keys :math:`j \le i`, and of those only to what `mask` allows.
        There must be as many queries as keys.
    scale : float, optional
        The factor to use in place of :math:`1 / \sqrt{d}`.

    Returns
    -------
    ndarray of shape (..., n_queries, d_values)
        The outputs. A query that may attend to no key gets zeros.

    Raises
    ------
    ValueError
        If the shapes do not fit, a score overflows float64, or a query, key or value is NaN or infinite.
        Those that the masks leave out altogether may hold anything.

    Examples
    --------
    >>> K, V = [[1], [2], [3], [0]], [[10], [20], [30], [40]]
    >>> attention([[1]], K, V).round(6)
    array([[26.208871]])
    >>> attention(np.zeros((4, 1)), K, V, causal=True).ravel()  # equal scores give running means
    array([10., 15., 20., 25.])
    """
    Q, K, V, scale, masks, dtype = read_inputs(Q, K, V, mask, causal, scale)
    S = masks.apply(scale * Q @ K.mT)  # -inf wherever a query may not attend
    weights = np.exp(S - S.max(axis=-1, keepdims=True, initial=LOWEST))
    total = weights.sum(axis=-1, keepdims=True)
    P = weights / np.maximum(total, 1)  # the total is below 1 only in a row masked throughout
    return (P @ V).astype(dtype)


@np.errstate(all="ignore")
def blockwise_attention(
    Q: ArrayLike,
    K: ArrayLike,
    V: ArrayLike,
    *,
    mask: ArrayLike | None = None,
    causal: bool = False,
    scale: float | None = None,
    block: int = 64,
) -> Array:
    r"""Compute :func:`attention` in one pass over the keys, in memory linear in the length.

    Each query carries the largest score :math:`m` so far, the sum :math:`Z = \sum_j e^{z_j - m}`, and the
    output :math:`o` so far. A block of keys raises the maximum to :math:`m'`, and is merged in by
    :math:`Z' = Z e^{m - m'} + \sum_j e^{z_j - m'}` and
    :math:`Z' o' = Z e^{m - m'} o + \sum_j e^{z_j - m'} v_j`, where the sums now run over the block.
    Chapter 14 proves this as the theorem "Two blocks merge exactly", in which :math:`U` is :math:`Z o`.

    The other arguments, the errors and, up to rounding, the result are those of :func:`attention`.

    Parameters
    ----------
    block : int
        How many keys to take at a time. Only ``n_queries * block`` scores are formed at once for each head.

    Examples
    --------
    >>> blockwise_attention([[1]], [[1], [2], [3], [0]], [[10], [20], [30], [40]], block=2).round(6)
    array([[26.208871]])
    """
    Q, K, V, scale, masks, dtype = read_inputs(Q, K, V, mask, causal, scale)
    block = as_count(block, "block")
    top = np.full((*Q.shape[:-1], 1), LOWEST)
    total = np.zeros(top.shape)
    output = np.zeros((*Q.shape[:-1], V.shape[-1]))
    for start in range(0, K.shape[-2], block):
        keys = slice(start, start + block)
        S = masks.apply(scale * Q @ K[..., keys, :].mT, keys)
        new_top = np.maximum(top, S.max(axis=-1, keepdims=True))
        earlier = total * np.exp(top - new_top)
        weights = np.exp(S - new_top)
        total = earlier + weights.sum(axis=-1, keepdims=True)
        top = new_top
        divisor = np.maximum(total, 1)  # the total is below 1 only while every key has been masked
        output = (earlier / divisor) * output + (weights / divisor) @ V[..., keys, :]
    return output.astype(dtype)
