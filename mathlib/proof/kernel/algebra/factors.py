"""Factorise a polynomial over the rationals, in a time that does not depend on luck."""

from typing import Any

from sympy.core import random
from sympy.polys.rings import PolyElement


def irreducible_factors(polynomial: PolyElement) -> tuple[Any, list[tuple[PolyElement, int]]]:
    """Factorise a polynomial into a number and irreducible polynomials with their multiplicities.

    A polynomial of degree 1 in some x takes a short cut: a x + b is gcd(a, b) times an irreducible
    polynomial.
    """
    if polynomial.is_ground:
        return polynomial.LC, []
    for x, degree in zip(polynomial.ring.gens, polynomial.degrees(), strict=True):
        if degree == 1:
            slope = polynomial.diff(x)
            common = slope.gcd(polynomial - slope * x)
            content, rest = polynomial.exquo(common).primitive()
            number, factors = irreducible_factors(common)
            return content * number, [*factors, (rest, 1)]
    # SymPy tries random points, and an unlucky one costs a hundred times as much.
    state = random.rng.getstate()
    random.rng.seed(0)
    try:
        return polynomial.factor_list()
    finally:
        random.rng.setstate(state)
