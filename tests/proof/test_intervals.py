"""An interval holds the true value, even where a function's last bit is rounded the wrong way."""

import random

import mpmath
import pytest
import sympy as sp

from mathlib.proof.intervals import Evaluator

X = sp.Symbol("x")
FUNCTIONS = [sp.exp(X), sp.exp(-X), sp.log(X), sp.log(1 + X), sp.sin(X), sp.cos(X), sp.sqrt(X), X**X]


@pytest.mark.slow
@pytest.mark.parametrize("expr", FUNCTIONS, ids=str)
@pytest.mark.parametrize("bits", [128, 4096])
def test_an_interval_encloses(expr, bits):
    chance = random.Random(0)
    # Powers of two near half the precision are where the next term of a series is a fraction of a bit.
    points = [sp.Rational(1, 2 ** (bits // 2 + shift)) for shift in range(-11, 60, 2)]
    points += [sp.Rational(chance.randrange(1, 10**9), chance.randrange(10**6, 10**9)) for _ in range(20)]
    with mpmath.workprec(4 * bits):
        true = sp.lambdify(X, expr, "mpmath")
        for point in points:
            found = Evaluator({X: point}, bits)(expr)
            assert mpmath.mpf(found.a) <= true(mpmath.mpf(point.p) / point.q) <= mpmath.mpf(found.b)
            assert mpmath.mpf(found.delta) <= (1 + abs(mpmath.mpf(found.b))) / 2 ** (bits - 30)
