"""Draw a class from a softmax, and cut the unlikely classes first.

The classes run along the last axis. A cut returns scores, with -inf for the classes that it removes, so
cuts and temperatures combine in the order that they are written. Classes that tie at a cut are all kept.
"""

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions._inputs import as_count, as_fraction, as_scores, as_shape
from mathlib.functions._rounding import rounding_tolerance
from mathlib.functions._rows import subtract_max
from mathlib.functions._types import Array
from mathlib.functions.softmax_family import log_softmax, softmax


def top_k(z: ArrayLike, k: int) -> Array:
    r"""Keep the `k` highest scores: those with :math:`z_i \ge z_{(k)}`, the k-th highest.

    Chapter 13 shows that temperature keeps the ranking, so this cut may come before it or after it.

    Parameters
    ----------
    z : array_like
        Scores, with the classes on the last axis. Infinities and errors are as for :func:`softmax`.
    k : int
        At least 1. If there are fewer classes, all are kept.

    Returns
    -------
    ndarray
        The scores, with -inf for those cut. Any that tie with the k-th highest are kept.

    Examples
    --------
    >>> top_k([3, 1, 2, 0], 2)
    array([  3., -inf,   2., -inf])
    >>> top_k([3, 2, 2, 0], 2)
    array([  3.,   2.,   2., -inf])
    """
    z = as_scores(z)
    k = as_count(k, "k")
    ranked = np.sort(z)[..., ::-1]
    lowest_kept = ranked[..., :k].min(axis=-1, keepdims=True)
    return np.where(z >= lowest_kept, z, -np.inf)


def top_p(z: ArrayLike, p: float) -> Array:
    r"""Keep the fewest highest scores whose probabilities add up to `p`.

    A class is kept if those above it fall short: :math:`\sum_{j : z_j > z_i} \mathrm{softmax}(z)_j < p`.
    A sum that misses `p` only by rounding error counts as reaching it. Chapter 13 shows that this cut does
    not commute with temperature.

    Parameters
    ----------
    z : array_like
        Scores, with the classes on the last axis. Infinities and errors are as for :func:`softmax`.
    p : float
        From 0, which keeps only the highest score, to 1, which keeps every class, however unlikely.

    Returns
    -------
    ndarray
        The scores, with -inf for those cut. Any that tie with the lowest one kept are kept too.

    Examples
    --------
    >>> z = np.array([3, 2, 1, 0])
    >>> top_p(z, 0.85) / 2  # cut, then heat
    array([ 1.5,  1. , -inf, -inf])
    >>> top_p(z / 2, 0.85)  # heat, then cut
    array([ 1.5,  1. ,  0.5, -inf])
    """
    z = as_scores(z)
    p = as_fraction(p, "p")
    if p == 1:  # The sum may round to 1 before the last class.
        return z.copy()
    ranked = np.sort(z)[..., ::-1]
    cumulative = softmax(subtract_max(ranked)).cumsum(axis=-1)
    tolerance = rounding_tolerance(z) + z.shape[-1] * float(np.finfo(np.float64).eps)  # Each addition rounds.
    enough = cumulative >= p * (1 - tolerance)
    lowest_kept = np.where(enough, ranked, -np.inf).max(axis=-1, keepdims=True)
    return np.where(z >= lowest_kept, z, -np.inf)


def min_p(z: ArrayLike, p: float) -> Array:
    r"""Keep the classes that are at least `p` times as likely as the likeliest.

    Chapter 13 shows that the normaliser cancels from that ratio, which leaves a threshold on the scores:
    :math:`z_i \ge \max_j z_j + \log p`. A ratio that misses `p` only by rounding error counts as reaching it.

    Parameters
    ----------
    z : array_like
        Scores, with the classes on the last axis. Infinities and errors are as for :func:`softmax`.
    p : float
        From 0, which keeps every class, to 1, which keeps only the highest score and its ties.

    Returns
    -------
    ndarray
        The scores, with -inf for those cut.

    Examples
    --------
    >>> min_p([3, 2, 1, 0], 0.1)  # log 0.1 is about -2.3
    array([  3.,   2.,   1., -inf])
    """
    z = as_scores(z)
    p = as_fraction(p, "p")
    log_p = np.log(p) if p > 0 else -np.inf
    tolerance = rounding_tolerance(z) if p < 1 else 0
    return np.where(subtract_max(z) >= log_p - tolerance, z, -np.inf)


def sample(
    z: ArrayLike,
    size: int | tuple[int, ...] | None = None,
    *,
    temperature: float = 1.0,
    rng: np.random.Generator | int | None = None,
) -> Array:
    r"""Draw classes from the softmax, as :math:`\arg\max_i (z_i / T + G_i)`.

    The :math:`G_i` are independent standard Gumbel noise. Chapter 12 proves the theorem "The largest score
    plus Gumbel noise is a draw from softmax". With a `size`, the draws come from a table of cumulative
    probabilities instead, which gives the same law and needs no noise for each class.

    Parameters
    ----------
    z : array_like
        Scores, with the classes on the last axis. Infinities and errors are as for :func:`softmax`.
    size : int or tuple of int, optional
        How many draws to make from each row. The default is one, with no axis for it.
    temperature : float
        :math:`T`, positive and finite. It acts after any cut that has been made in `z`.
    rng : numpy.random.Generator or int, optional
        A generator, or a seed for one. In a loop pass a generator: a seed gives the same noise every time.

    Returns
    -------
    int or ndarray
        Positions along the last axis, with shape ``(*size, *z.shape[:-1])``.

    Examples
    --------
    >>> draws = sample([0, np.log(3), -np.inf], 10_000, rng=0)
    >>> (np.bincount(draws, minlength=3) / 10_000).round(2)
    array([0.25, 0.75, 0.  ])
    """
    log_p = log_softmax(as_scores(z), temperature=temperature)  # z / T, shifted so that the noise registers
    generator = np.random.default_rng(rng)
    if size is None:
        return np.argmax(log_p + generator.gumbel(size=log_p.shape), axis=-1)
    return _quantiles(log_p, generator.random(as_shape(size, "size") + log_p.shape[:-1]))


@np.errstate(under="ignore")
def _quantiles(log_p: Array, levels: Array) -> Array:
    """Return the first class in each row whose cumulative probability exceeds that row's level."""
    cumulative = np.exp(log_p, dtype=np.float64).cumsum(axis=-1)
    cumulative /= cumulative[..., -1:]
    row = np.arange(cumulative[..., 0].size).reshape(log_p.shape[:-1])
    # searchsorted takes only one sorted vector. Complex numbers sort by their real part first, so with the
    # row's number as the real part, one search serves all the rows, and nothing is rounded.
    table = (row[..., None] + 1j * cumulative).ravel()
    return np.searchsorted(table, row + 1j * levels, side="right") - row * log_p.shape[-1]
