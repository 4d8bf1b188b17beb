"""The arithmetic of signs. A `Sign` is a subset of {-1, 0, 1} that is sure to hold the truth."""

from collections.abc import Iterable
from functools import cache, reduce

from sympy import Rational

Sign = frozenset[int]
ANY = frozenset({-1, 0, 1})
NONZERO = frozenset({-1, 1})
POSITIVE = frozenset({1})
NONNEGATIVE = frozenset({0, 1})
NONPOSITIVE = frozenset({-1, 0})
NEGATIVE = frozenset({-1})
ZERO_SIGN = frozenset({0})
DOMAINS = {
    "real": ANY,
    "integer": ANY,
    "positive": POSITIVE,
    "nonnegative": NONNEGATIVE,
    "indicator": NONNEGATIVE,
    "natural": NONNEGATIVE,
}


def narrowed(sign: Sign, other: Sign) -> Sign:
    """The signs that both allow. If there are none, the hypotheses conflict, and the first is kept."""
    return (sign & other) or sign


def times(signs: Iterable[Sign]) -> Sign:
    """The sign of a product."""
    return reduce(_product, signs, POSITIVE)


def plus(signs: Iterable[Sign]) -> Sign:
    """The sign of a sum."""
    total = ZERO_SIGN
    for sign in signs:
        if (total := _total(total, sign)) == ANY:
            break  # no later term can settle it
    return total


@cache
def _product(first: Sign, second: Sign) -> Sign:
    """The sign of a product of two factors."""
    return frozenset(a * b for a in first for b in second)


@cache
def _total(first: Sign, second: Sign) -> Sign:
    """The sign of a sum of two terms. Terms of opposite signs can add up to anything."""
    if -1 in _product(first, second):
        return ANY
    return frozenset(b if a == 0 else a for a in first for b in second)


def minus(sign: Sign) -> Sign:
    """The sign of a negation."""
    return frozenset(-a for a in sign)


def summed(sign: Sign) -> Sign:
    """The sign of a sum of one or more such terms."""
    return plus([sign, sign])


def raised(sign: Sign, exponent: Rational) -> Sign:
    """The sign of a power that is known to be defined."""
    if exponent.p == 0:
        return POSITIVE
    is_odd = exponent.q == 1 and exponent.p % 2 == 1
    result = sign if is_odd else frozenset(map(abs, sign))
    return narrowed(result, NONZERO) if exponent.p < 0 else result


def of_number(number: Rational) -> Sign:
    """The sign of a fraction."""
    if number.p == 0:
        return ZERO_SIGN
    return POSITIVE if number.p > 0 else NEGATIVE
