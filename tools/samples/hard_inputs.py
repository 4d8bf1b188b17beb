"""Seeded inputs that lose digits in a naive formula, and the exact answers, from mpmath.

The accuracy benchmark reports the errors on these, and the unit tests bound them.
"""

from collections.abc import Callable, Iterator
from typing import Any

import mpmath
import numpy as np

precise = mpmath.workdps(400)  # enough to see exp(-700) beside 1


def logits(count: int) -> Iterator[Any]:
    """Rows with large offsets, a dominant logit, near ties and exact ties."""
    rng = np.random.default_rng(0)
    for i in range(count):
        z = rng.normal(size=rng.choice([2, 3, 10, 40])) * rng.choice([1e-9, 1, 10, 100])
        z[0] += rng.choice([0, 5, 40, 300, 650])
        if i % 7 == 0:
            z[-1] = z.max()
        yield rng.permutation(z + rng.choice([0, 0, -30, -700, 700, 1e4, -1e9]))


def pairs(count: int) -> Iterator[tuple[Any, Any]]:
    """Two distributions, flat or peaked, from far apart to equal but for rounding."""
    rng = np.random.default_rng(1)
    for _ in range(count):
        p = np.exp(rng.normal(size=rng.choice([2, 3, 30])) * rng.choice([1e-6, 1, 30]))
        q = p * np.exp(rng.normal(size=len(p)) * 10 ** rng.uniform(-15, 1))
        yield p / p.sum(), q / q.sum() * rng.choice([1, 1, 1 + 1e-9])


def samples(count: int) -> Iterator[Any]:
    """Skewed samples with large offsets and extreme scales."""
    rng = np.random.default_rng(2)
    for _ in range(count):
        x = rng.exponential(size=rng.choice([5, 50])) ** 2 + rng.choice([0, 1e6, -1e12, 1e14])
        x[0] += 10
        yield x * rng.choice([1, 1e-200, 1e110, -1e290])


def _normalised(weights: Any) -> list[Any]:
    total = mpmath.fsum(weights)
    return [weight / total for weight in weights]


@precise
def softmax(z: Any) -> list[Any]:
    return _normalised([mpmath.exp(value) for value in z])


@precise
def log_softmax(z: Any) -> list[Any]:
    return [mpmath.log(p) for p in softmax(z)]


@precise
def logsumexp(z: Any) -> Any:
    return mpmath.log(mpmath.fsum(map(mpmath.exp, z)))


@precise
def entropy(p: Any) -> Any:
    return -mpmath.fsum(a * mpmath.log(a) for a in _normalised(p))


@precise
def kl_divergence(p: Any, q: Any) -> Any:
    return mpmath.fsum(a * mpmath.log(a / b) for a, b in zip(_normalised(p), _normalised(q), strict=True))


@precise
def skewness(x: Any) -> Any:
    mean = mpmath.fsum(x) / len(x)
    second, third = (mpmath.fsum((value - mean) ** k for value in x) / len(x) for k in (2, 3))
    return third / second**1.5


def _worst(computed: Any, exact: Any, unit: Callable[[float], float]) -> float:
    """Return the largest error, measured in `unit(size of the exact answer)`."""
    if not np.isfinite(computed).all():
        return np.inf
    entries = zip(np.ravel(computed).tolist(), np.ravel(exact), strict=True)
    return max(float(abs(a - b) / unit(abs(float(b)))) for a, b in entries)


def ulps(computed: Any, exact: Any) -> float:
    """The largest error, in units of the last place of the exact answer."""
    return _worst(computed, exact, np.spacing)


def relative_error(computed: Any, exact: Any) -> float:
    return _worst(computed, exact, lambda size: max(size, 1e-300))
