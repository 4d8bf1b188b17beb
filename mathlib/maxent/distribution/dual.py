"""The distribution of greatest entropy with given expectations."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning

from mathlib.functions import entropy
from mathlib.functions._inputs import as_finite, is_float32, refuse_entries
from mathlib.functions._pandas_labels import refuse_misaligned
from mathlib.functions._types import Array
from mathlib.maxent.distribution.polytope import Constraints

_MAX_ITER = 200
_EPS = np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class MaxEntDistribution:
    """The result of :func:`maxent_distribution`.

    Attributes
    ----------
    probabilities : ndarray of shape (n_outcomes,)
        The distribution.
    multipliers : ndarray of shape (n_features,), or None
        The weights in ``p ∝ prior * exp(features @ multipliers)``. A feature that the others determine
        gets 0. None if the targets force a probability to 0, which no finite weights can do.
    entropy : float
        The entropy of `probabilities` in nats (not relative to the prior).
    """

    probabilities: Array
    multipliers: Array | None
    entropy: float


@np.errstate(under="ignore")
def maxent_distribution(
    features: ArrayLike, targets: ArrayLike, prior: ArrayLike | None = None
) -> MaxEntDistribution:
    r"""Find the distribution of greatest entropy whose features have the given expectations.

    Chapter 7 shows that it is :math:`p_i \propto q_i \exp \sum_k \lambda_k f_k(i)`, and Chapter 8 that the
    multipliers :math:`\lambda` minimise the convex function :math:`\log Z(\lambda) - \lambda^\top \Delta`.
    With a prior :math:`q` that is not uniform, :math:`p` minimises :math:`\mathrm{KL}(p \,\|\, q)`.

    Parameters
    ----------
    features : array_like of shape (n_outcomes, n_features) or (n_outcomes,)
        The value of each feature at each outcome. Features may be redundant, and of any scale.
    targets : array_like of shape (n_features,), or a number
        The required expectations :math:`\Delta`.
    prior : array_like of shape (n_outcomes,), optional
        Non-negative weights, which need not sum to 1. A weight of 0 rules its outcome out.

    Returns
    -------
    MaxEntDistribution
        With `probabilities`, `multipliers` and `entropy`.

    Raises
    ------
    InfeasibleError
        If no distribution has these expectations.

    Examples
    --------
    A die that averages 4.5, and one that averages 6:

    >>> fit = maxent_distribution([1, 2, 3, 4, 5, 6], 4.5)
    >>> fit.probabilities.round(4), fit.multipliers.round(4)
    (array([0.0544, 0.0788, 0.1142, 0.1654, 0.2398, 0.3475]), array([0.371]))
    >>> maxent_distribution([1, 2, 3, 4, 5, 6], 6)
    MaxEntDistribution(probabilities=array([0., 0., 0., 0., 0., 1.]), multipliers=None, entropy=0.0)
    """
    f, delta, q = _read_arguments(features, targets, prior)
    support = q > 0
    has_float32 = is_float32(features) or is_float32(targets)
    constraints = Constraints(f[support], delta, has_float32)
    reachable = constraints.support()
    if not reachable.all():  # Solve on the face that holds the targets, where fewer features matter.
        support[np.flatnonzero(support)] = reachable
        constraints = Constraints(f[support], delta, has_float32)

    active = constraints.independent
    gaps = constraints.gaps[:, active]
    p = np.zeros(len(f))
    p[support], scaled_multipliers = _minimise_dual(gaps, np.log(q[support]))
    miss = np.abs(p[support] @ gaps).max(initial=0)
    if miss > 1e4 * constraints.resolution:
        message = f"The constraints are met only to {miss:.1e} of the features' range."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)

    dtype = np.float32 if is_float32(features) else np.float64
    multipliers = None
    if reachable.all():
        multipliers = np.zeros(len(delta), dtype)
        multipliers[active] = scaled_multipliers / 2 / constraints.half_scale[active]
    return MaxEntDistribution(p.astype(dtype), multipliers, float(entropy(p)))


def _minimise_dual(gaps: Array, log_prior: Array) -> tuple[Array, Array]:
    """Minimise log sum(prior * exp(gaps @ multipliers)) by Newton's method, to the last digits.

    Its gradient is the mean of the gaps under p, and its Hessian is their covariance. Return p and the
    multipliers at the best step, since rounding can spoil the last ones.
    """
    multipliers = np.zeros(gaps.shape[1])
    logits = log_prior
    best = softmax(logits), multipliers
    least_miss = np.inf
    for _ in range(_MAX_ITER):
        p = softmax(logits)
        gradient = p @ gaps
        miss = np.abs(gradient).max(initial=0)
        if miss <= least_miss:
            best = p, multipliers
            least_miss = miss
        if np.all(np.abs(gradient) <= 8 * _EPS * (p @ np.abs(gaps))):
            break
        # Factoring the covariance's square root keeps twice the digits of factoring the covariance.
        _, spread, axes = np.linalg.svd(np.sqrt(p)[:, None] * (gaps - gradient), full_matrices=False)
        spread = np.maximum(spread, max(1e-14 * spread[0], 1e-30))
        direction = -axes.T @ (axes @ gradient / spread**2)
        step = direction * _line_minimum(logits, gaps @ direction)
        if not step.any():
            break
        multipliers = multipliers + step
        logits = logits + gaps @ step
        logits -= logits.max()
    return best


def _line_minimum(logits: Array, change: Array) -> float:
    """Return the t that minimises logsumexp(logits + t * change), or 0 if rounding hides it."""

    def slope(t: float) -> float:
        return softmax(logits + t * change) @ change

    if slope(0) >= 0 or change.max() <= 0:
        return 0.0
    if abs(slope(1)) <= 0.01 * -slope(0) and change.max() < 1:
        return 1.0
    low, high = 0.0, 1 / np.abs(change).max()
    while slope(high) < 0:
        low, high = high, 4 * high
    return brentq(slope, low, high, xtol=1e-12 * high, disp=False)


def _read_arguments(
    features: ArrayLike, targets: ArrayLike, prior: ArrayLike | None
) -> tuple[Array, Array, Array]:
    refuse_misaligned(features, targets, "the columns of features and the targets", [(1, 0)])
    refuse_misaligned(features, prior, "the rows of features and the prior")
    f = as_finite(features, "features")
    delta = np.atleast_1d(as_finite(targets, "targets"))
    if f.ndim not in (1, 2) or len(f) == 0:
        raise ValueError(
            f"features must have a row for each outcome, and at least one; its shape is {f.shape}"
        )
    if f.ndim == 1:
        f = f[:, None]
    if delta.shape != f.shape[1:]:
        raise ValueError(
            f"features has {f.shape[0]} outcomes (rows) and {f.shape[1]} features (columns), so targets must "
            f"have shape {f.shape[1:]}, not {delta.shape}"
        )
    q = np.ones(len(f)) if prior is None else as_finite(prior, "prior")
    if q.shape != (len(f),):
        raise ValueError(
            f"prior must have a weight for each of the {len(f)} outcomes, but has shape {q.shape}"
        )
    refuse_entries(q < 0, q, "prior", "must not be negative")
    if not q.any():
        raise ValueError("prior is 0 everywhere, which leaves no possible outcome")
    return f, delta, q
