"""Write one normal form as a combination of others."""

from collections.abc import Sequence

import sympy as sp
from sympy import Expr, Rational

from ..kernel.algebra.terms import Factors, Polynomials, monomial


def linear_combination(algebra: Polynomials, target: Expr, parts: Sequence[Expr]) -> list[Rational] | None:
    """Fractions k with target = Σ k part, if there are any. Parts that are in proportion get the same k."""
    below: Factors = {}
    for expr in (target, *parts):
        for symbol, exponent in algebra.fraction(expr)[1].items():
            below[symbol] = max(below.get(symbol, 0), exponent)
    wanted, *columns = (
        algebra.multiply(expr, monomial(below)).as_coefficients_dict() for expr in (target, *parts)
    )
    rows = list(dict.fromkeys(product for column in columns for product in column))
    if not rows or not wanted.keys() <= set(rows) or 0 in parts:
        return None
    matrix = sp.Matrix([[column.get(row, 0) for column in columns] for row in rows])
    spread = sp.diag(*(1 / sum(map(abs, column.values())) for column in columns)) * matrix.T
    try:
        solution, free = (matrix * spread).gauss_jordan_solve(sp.Matrix([wanted.get(row, 0) for row in rows]))
    except ValueError:  # there is none
        return None
    return list(spread * solution.xreplace(dict.fromkeys(free, sp.S.Zero)))
