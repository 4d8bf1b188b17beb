"""Limits, integrals and series of a Python function, by numerical methods. Each is good to 12 digits."""

from fractions import Fraction
from itertools import accumulate, pairwise

from mpmath import mp, mpc, mpf

from .arithmetic import EXACT, Undefined, inexact, tidy
from .errors import Meaningless, Unknown


class NoValue(Exception):
    """The function is undefined at a point that was sampled."""


def sample(function, x):
    value = function(x)
    if type(value) is Undefined:
        raise NoValue
    if type(value) not in (*EXACT, mpf, mpc):
        raise Unknown("the reader does calculus on plain numbers only")
    return inexact(value)


def close(a, b):
    return abs(a - b) < 1e-12 * (1 + abs(b))


def rounded(x):
    """The simple fraction that a result is close to, or else the result."""
    if abs(mp.im(x)) > 1e-14 or abs(x) > 1e9:
        return tidy(x)
    simple = Fraction(float(mp.re(x))).limit_denominator(100)
    return simple if abs(x - inexact(simple)) < 1e-14 else mp.re(x)


def real_end(end):
    if type(end) is mpc:
        raise Meaningless("the end of a range must be real")
    return sample(lambda x: x, end)


def one_sided_limit(function, target, side):
    steps = [mp.euler * mpf(10) ** -digits for digits in (15, 30, 60)]
    places = [mp.sign(target) / step if mp.isinf(target) else target + side * step for step in steps]
    far, near, nearest = (sample(function, place) for place in places)
    if close(near, nearest):
        return nearest
    if abs(nearest) > 1.5 * abs(near) > 2 * abs(far) > 20:
        raise NoValue
    raise Unknown("a limit does not settle")


def limit(function, target, from_above):
    try:
        with mp.workdps(mp.dps + 400):
            target = real_end(target)
            sides = (1,) if from_above or mp.isinf(target) else (1, -1)
            values = [one_sided_limit(function, target, side) for side in sides]
    except NoValue:
        return Undefined.PLAIN
    return rounded(values[0]) if close(values[0], values[-1]) else Undefined.PLAIN


def integral(function, start, end):
    digits, gaps = mp.dps, []

    def integrand(x):
        with mp.workdps(digits):
            try:
                return sample(function, x)
            except NoValue:
                gaps.append(x)
            except Unknown:
                if abs(x) < 100:  # further out it is an overflow, and a tail that matters spoils the estimate
                    raise
        return 0

    try:
        start, end = real_end(start), real_end(end)
    except NoValue:
        return Undefined.PLAIN
    if start == end:
        integrand(start)
        if gaps:
            raise Unknown("the range of an integral is one point, at which the integrand has no value")
        return 0
    low, high = sorted([start, end])
    cuts = [low, *(cut for cut in (-8, -1, 0, 1, 8) if low < cut < high), high]
    with mp.workdps(18):
        pieces = [mp.quad(integrand, piece, error=True, maxdegree=5) for piece in pairwise(cuts)]
    if sum(low + 1e-6 < x < high - 1e-6 for x in gaps) > 10:
        return Undefined.PLAIN
    value = mp.fsum(value for value, _ in pieces)
    if abs(value) > 1e12 or max(error for _, error in pieces) > 1e-13 * (1 + abs(value)):
        raise Unknown("an integral does not settle")
    return rounded(value if start < end else -value)


def series(term, start):
    try:
        terms = [sample(term, k) for k in range(start, start + 200)]
    except NoValue:
        return Undefined.PLAIN
    sums = list(accumulate(terms))
    if all(close(partial, sums[-1]) for partial in sums[-20:]):
        return rounded(sums[-1])
    if min(map(abs, terms[-20:])) >= max(map(abs, terms[100:120])) > 0:
        raise Unknown("the terms of a series do not shrink")
    with mp.workdps(mp.dps + 40):
        sums = list(accumulate(sample(term, k) for k in range(start, start + 120)))
        even = sums[1::2]
        coarse, fine = mp.richardson(even[:40])[0], mp.richardson(even)[0]
    if not close(coarse, fine):
        raise Unknown("a series does not settle")
    return rounded(fine)
