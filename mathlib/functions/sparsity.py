"""Sparsemax, which takes the place of softmax when the entropy is quadratic."""

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions._inputs import as_scores
from mathlib.functions._rows import subtract_max
from mathlib.functions._types import Array


def sparsemax(z: ArrayLike) -> Array:
    r"""The distribution nearest to the scores: :math:`p_i = \max(z_i - \tau, 0)`.

    Chapter 12 proves that it maximises the average score plus a quadratic entropy, in the theorem
    "A quadratic entropy gives sparsemax".

    The threshold :math:`\tau` makes the probabilities sum to one. The :math:`k` highest scores can exceed
    it by at most 1 in all, and do so exactly when they are the ones above it. So :math:`\tau` is the
    largest of :math:`(z_{(1)} + \dots + z_{(k)} - 1) / k`, with the scores in falling order.

    Parameters
    ----------
    z : array_like
        Scores, with the classes on the last axis. Infinities and errors are as for :func:`softmax`.

    Returns
    -------
    ndarray
        Probabilities, in the shape of `z`. A score at or below the threshold gets exactly 0.

    Examples
    --------
    >>> sparsemax([1, 0.5, -1])
    array([0.75, 0.25, 0.  ])
    """
    z = as_scores(z)
    gaps = np.maximum(subtract_max(z), -1)  # a shift changes nothing, and 1 below the top already gets 0
    gaps = gaps - _threshold(gaps)
    return np.maximum(gaps - _threshold(gaps), 0).astype(z.dtype)  # a second pass removes the first's error


def _threshold(z: Array) -> Array:
    ranked = np.sort(z)[..., ::-1]
    k = np.arange(1, z.shape[-1] + 1)
    return np.max((ranked.cumsum(axis=-1) - 1) / k, axis=-1, keepdims=True)
