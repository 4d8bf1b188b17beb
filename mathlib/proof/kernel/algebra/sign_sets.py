"""The arithmetic of signs. A `Sign` is a subset of {-1, 0, 1} that is sure to hold the truth."""

from collections.abc import Iterable
from functools import cache, reduce

from sympy import Rational

Sign = frozenset[int]
ANY, NONZERO = frozenset({-1, 0, 1}), frozenset({-1, 1})
POSITIVE, NONNEGATIVE, NONPOSITIVE = frozenset({1}), frozenset({0, 1}), frozenset({-1, 0})
NEGATIVE, ZERO_SIGN = frozenset({-1}), frozenset({0})
DOMAINS = {"real": ANY, "integer": ANY, "positive": POSITIVE} | dict.fromkeys(
    ["nonnegative", "indicator", "natural"], NONNEGATIVE
)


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
    """Each sign of one factor times each of the other."""
    return frozenset(a * b for a in first for b in second)


@cache
def _total(first: Sign, second: Sign) -> Sign:
    """Terms of opposite signs can add up to anything."""
    return frozenset().union(*(ANY if a * b < 0 else {a or b} for a in first for b in second))


def minus(sign: Sign) -> Sign:
    """The sign of a negation."""
    return frozenset(-a for a in sign)


def summed(sign: Sign) -> Sign:
    """The sign of a sum of one or more such terms."""
    return plus([sign, sign])


def raised(sign: Sign, exponent: Rational) -> Sign:
    """The sign of a power that is known to be defined."""
    if exponent == 0:
        return POSITIVE
    result = sign if exponent.is_Integer and exponent % 2 else frozenset(map(abs, sign))
    return result - ZERO_SIGN or result if exponent < 0 else result


def of_number(number: Rational) -> Sign:
    """The sign of a fraction."""
    return frozenset({(number.p > 0) - (number.p < 0)})
