"""Temperature scaling, which calibrates a classifier by dividing all its scores by one number."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions._inputs import as_class_indices, as_real, as_scores
from mathlib.functions._pandas_labels import refuse_misaligned, refuse_numbered_classes
from mathlib.functions._rounding import rounding_tolerance
from mathlib.functions._rows import Rows, subtract_max
from mathlib.functions._types import Array
from mathlib.functions.softmax_family import softmax

_MAX_GAP = 1e307  # Rescaled gaps are clipped here.
_MAX_TEMPERATURE = _MAX_GAP / 1000  # Up to this temperature, a clipped gap still has probability 0.
_MASK_GAP = 500  # A finite mask lies at least this far below its row's top,
_MASK_RATIO = 30  # and at least this many times as far as any true score does.


def fit_temperature(z: ArrayLike, labels: ArrayLike) -> np.floating:
    r"""The temperature at which :math:`\mathrm{softmax}(z / T)` makes the labels likeliest.

    Chapter 13 proves the theorem "Temperature scaling is maximum entropy". Its one constraint is that, over
    the rows, the mean of the expected score :math:`\sum_i p_i z_i` equals the mean of the label's score
    :math:`z_y`. The expected score falls as :math:`T` rises, so at most one temperature fits. Multiplying
    the scores by a positive number multiplies :math:`T` by it.

    Parameters
    ----------
    z : array_like
        Scores of held-out samples, with the classes on the last axis: logits, not probabilities. A score
        of -inf masks its class, and so does one that stands far below all the rest, such as -1e9.
    labels : array_like
        One class index for each row.

    Returns
    -------
    float
        :math:`T`, which is above 1 if the scores were overconfident.

    Raises
    ------
    ValueError
        If no positive, finite temperature is best: every label has its row's highest score, the scores do
        no better than chance, they are constant in every row, or a label is masked. Also if the rows of `z`
        are probabilities.

    Examples
    --------
    >>> z = [[np.log(9), 0]] * 4  # odds of 9 to 1, but right only three times in four
    >>> print(f"{fit_temperature(z, [0, 0, 0, 1]):.6f}")
    2.000000
    """
    gaps, is_label, in_units_of_z = _rescaled_gaps(z, labels)  # z - max z, in a unit that suits the search
    observed = _mean(gaps[is_label])
    finite = np.where(gaps > -np.inf, gaps, 0)  # a masked class adds nothing to an expectation

    def excess(T: float) -> float:
        expected = np.vecdot(softmax(gaps, temperature=T), finite)
        return _mean(expected) - observed

    return in_units_of_z(_root_of_decreasing(excess))


def _rescaled_gaps(z: ArrayLike, labels: ArrayLike) -> tuple[Array, Array, Callable[[float], np.floating]]:
    """Return z - max z, where the labels are, and a function that takes a temperature back to z's units.

    The gaps are rescaled so that the labels' mean is -1. Then the search is the same at any scale of z.
    """
    scores, is_label = _read(z, labels)
    size = float(np.abs(scores).max(where=scores > -np.inf, initial=0))
    half = 0.5 if size > _MAX_GAP else 1.0
    gaps = subtract_max(half * scores)  # halved if need be, so that no difference overflows
    allowed = gaps > -np.inf
    shortfalls = -gaps[is_label]
    if not gaps.any(where=allowed):
        raise ValueError("the scores are constant within every row, so every temperature fits equally well")
    if not shortfalls.any():
        raise ValueError(
            "every label has its row's highest score, so the likelihood keeps rising as the temperature "
            "falls to 0; fit on held-out samples that include some mistakes"
        )
    largest = shortfalls.max()
    with np.errstate(over="ignore", under="ignore"):
        mean = _mean(shortfalls / largest)
        gaps = np.where(allowed, np.maximum(gaps / largest / mean, -_MAX_GAP), -np.inf)
        by_chance = _mean(np.sum(gaps / allowed.sum(axis=-1, keepdims=True), axis=-1, where=allowed))
    if by_chance >= -1 - rounding_tolerance(scores):
        raise ValueError(
            "the scores do no better than chance: on average a label scores no more than its row's mean, so "
            "the likelihood keeps rising as the temperature grows; check the order of the classes"
        )

    def in_units_of_z(T: float) -> np.floating:
        with np.errstate(over="ignore", under="ignore"):
            temperature = scores.dtype.type(T * mean / half * largest)
        if not 0 < temperature < np.inf:
            raise ValueError(f"the best temperature is beyond the range of {scores.dtype}; rescale z")
        return temperature

    return gaps, is_label, in_units_of_z


def _read(z: ArrayLike, labels: ArrayLike) -> tuple[Array, Array]:
    """Return the scores and the labels in one-hot form, if every row has a likelihood that is not 0."""
    scores = as_scores(z)
    if scores.size == 0:
        raise ValueError("z has no rows, so there is nothing to fit")
    refuse_misaligned(z, labels, "z and labels")
    refuse_numbered_classes(z, -1, "z", "labels")
    given = as_real(labels, "labels")
    if given.shape != scores.shape[:-1]:
        raise ValueError(
            f"labels has shape {given.shape}, but must hold one class index for each row of z, in the shape "
            f"{scores.shape[:-1]}"
        )
    n_classes = scores.shape[-1]
    is_label = as_class_indices(given, n_classes, "labels")[..., None] == np.arange(n_classes)
    rows = Rows(scores, -1, "z")
    rows.refuse((rows.matrix == np.inf).any(axis=1), "holds +inf, which no temperature can soften")
    scores = np.where(_finite_masks(scores), -np.inf, scores)
    rows.refuse(
        scores[is_label] == -np.inf,
        "gives its label a score of -inf, or one so low that it masks the class, so no temperature fits",
    )
    _refuse_probabilities(scores)
    return scores, is_label


def _finite_masks(scores: Array) -> Array:
    """Mark the scores, such as -1e9, that stand in for -inf: those far below all the others."""
    gaps = -subtract_max(scores)
    far = np.sort(gaps[gaps >= _MASK_GAP])
    nearer = np.append(gaps.max(where=gaps < _MASK_GAP, initial=0), far[:-1])
    for gap in far[far / _MASK_RATIO > nearer]:  # each gap that is many times the next smaller one
        masks = gaps >= gap
        has_choice = (~masks).sum(axis=-1) > 1
        if has_choice.mean() > 0.5:  # otherwise these are the scores themselves, on a large scale
            return masks
    return np.zeros(scores.shape, bool)


def _refuse_probabilities(scores: Array) -> None:
    """Refuse rows of probabilities or percentages, even rounded ones. Scores of just 0 and 1 may pass."""
    shares = np.where(scores > -np.inf, scores, 0)
    if shares.min() < 0 or shares.max() > 100 or np.isin(shares, (0, 1)).all():
        return
    totals = shares.sum(axis=-1)
    for whole in (1, 100):
        if np.allclose(totals, whole, rtol=0.05):
            raise ValueError(
                f"every row of z sums to {whole}, so it holds probabilities, but a temperature divides "
                "logits; pass np.log(z)"
            )


def _mean(values: Array) -> float:
    """Return the mean. Dividing before adding keeps the sum from overflowing."""
    return float(np.sum(values / values.size))


def _root_of_decreasing(excess: Callable[[float], float]) -> float:
    """Find the positive T at which a decreasing function is 0, by Brent's method on log T."""
    from scipy.optimize import brentq  # slow to load, and only this function needs it

    low, high = -4.0, 1.0  # Expected gaps exceed -T log n, so the root is above e^-4.
    limit = math.log(_MAX_TEMPERATURE)
    with np.errstate(under="ignore"):
        while excess(math.exp(high)) > 0:
            if high == limit:
                raise ValueError("the gaps between the scores span too many orders of magnitude for float64")
            low, high = high, min(2 * high, limit)
        return math.exp(brentq(lambda log_T: excess(math.exp(log_T)), low, high, xtol=1e-15, maxiter=500))
