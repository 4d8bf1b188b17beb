"""Orders of growth as x tends to infinity.

An `Order` is exp(c₁ b₁ + c₂ b₂ + ...), where each c is a real constant and each b tends to infinity. So
x**c is exp(c log x), and exp(-x**2) has the one b = x**2. A b is a whole number k, for x under k
logarithms, or else another `Order`.
"""

from collections import defaultdict
from functools import cache

import sympy as sp
from sympy import Expr

from ..algebra.algebra import Algebra
from ..algebra.sign_sets import NEGATIVE, NONPOSITIVE

Order = frozenset[tuple["Order | int", Expr]]
CONSTANT: Order = frozenset()


def iterated_log(count: int) -> Order:
    """x under this many logarithms."""
    return frozenset({(count + 1, sp.S.One)})


def as_order(base: Order | int) -> Order:
    """One of the b, as an order in its own right."""
    return iterated_log(base) if isinstance(base, int) else base


def as_base(order: Order) -> Order | int:
    """An order that tends to infinity, as one of the b."""
    if len(order) == 1:
        ((base, constant),) = order
        if isinstance(base, int) and base > 0 and constant == 1:
            return base - 1
    return order


class Growth:
    """Multiplies and compares orders, whose constants are normal forms."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.product = cache(self._product)
        self.vanishes = cache(self._vanishes)

    def _product(self, *orders: Order) -> Order:
        """The product of some orders, whose exponents add."""
        constants: dict[Order | int, Expr] = defaultdict(lambda: sp.S.Zero)
        for order in orders:
            for base, constant in order:
                constants[base] += constant
        kept = (
            (base, self.algebra.cancel(c)) for base, c in constants.items() if not self.algebra.is_zero(c)
        )
        return frozenset(kept)

    def power(self, order: Order, exponent: Expr | int) -> Order:
        """An order to a real power."""
        return self.product(frozenset((b, self.algebra.multiply(c, sp.S(exponent))) for b, c in order))

    def below(self, first: Order, second: Order) -> bool:
        """True only if first / second tends to 0."""
        return self.vanishes(self.product(first, self.power(second, -1)))

    def _vanishes(self, order: Order) -> bool:
        """True only if the order tends to 0.

        Its exponent tends to -∞ if some c is negative, and each b whose c may be positive is outgrown by a b
        whose c is negative.
        """
        signs = {base: self.algebra.signs.of(constant) for base, constant in order}
        falling = [base for base, sign in signs.items() if sign == NEGATIVE]
        rising = [base for base, sign in signs.items() if not sign <= NONPOSITIVE]
        return bool(falling) and all(any(self._outgrows(f, r) for f in falling) for r in rising)

    def _outgrows(self, first: Order | int, second: Order | int) -> bool:
        """True only if second / first tends to 0. Of two iterated logarithms, the shallower grows faster."""
        if isinstance(first, int) and isinstance(second, int):
            return first < second
        return self.below(as_order(second), as_order(first))
