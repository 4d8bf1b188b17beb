"""Decide whether a number built from fractions and roots is exactly zero, by a root separation bound."""

import math
from collections.abc import Mapping
from fractions import Fraction

import sympy as sp
from sympy import Expr, Symbol

from ...errors import NotApplicable, Undecided
from ...intervals import Evaluator, sign

_MAX_BITS = 20_000  # the finest separation bound that is worth testing


def is_zero(expr: Expr, values: Mapping[Symbol, Expr]) -> bool:
    """True only if a real constant is exactly zero. `values` says what its symbols stand for.

    It is U / L for algebraic integers of degree at most D, whose conjugates are at most u and l in size.
    Unless U is 0, the product of its conjugates is a nonzero whole number, so |U / L| ≥ 1 / (l u^(D - 1)).
    """
    degrees: dict[Expr, int] = {}
    try:
        top, bottom = _heights(expr, values, degrees)
        bits = bottom + top * (math.prod(degrees.values()) - 1) + 1
        if bits > _MAX_BITS:
            return False
        precision = 1024 * (2 + (bits + top) // 512)  # over twice what is needed, in steps of 1024 bits
        value = Evaluator(values, precision)
        return sign(value.add(abs(value(expr)), -Fraction(1, 2**bits))) == {-1}
    except Undecided:
        return False


def _heights(expr: Expr, values: Mapping[Symbol, Expr], degrees: dict[Expr, int]) -> tuple[int, int]:
    """Bounds on log₂ u and log₂ l. `degrees` gains the order of the root that is taken of each number."""
    if expr in values:
        return _heights(values[expr], values, degrees)
    if expr.is_Rational:
        return expr.p.bit_length(), expr.q.bit_length()
    if not (expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Rational)):
        raise NotApplicable("the number is not built from roots")
    tops, bottoms = zip(*(_heights(arg, values, degrees) for arg in expr.args), strict=True)
    if expr.is_Pow:  # the q-th root of U / L is that of U L^(q - 1), over L
        p, q = sp.fraction(expr.exp)
        degrees[expr.base] = math.lcm(degrees.get(expr.base, 1), int(q))
        top, bottom = max(tops[0], bottoms[0]), bottoms[0]
        if p < 0:
            top, bottom = bottom, top
        return abs(int(p)) * top, abs(int(p)) * bottom
    if expr.is_Mul:
        return sum(tops), sum(bottoms)
    return max(tops) + sum(bottoms) + len(tops).bit_length(), sum(bottoms)
