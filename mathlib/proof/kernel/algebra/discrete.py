"""The normal forms of subscripts, and of the functions that are 0 or 1: deltas, steps and tests for zero."""

from typing import TYPE_CHECKING

from sympy import Expr, Rational, S

from ...syntax.operations import Op
from ...syntax.tree import ONE, Node, Size, by_name, num
from .sign_sets import NEGATIVE, NONNEGATIVE, ZERO_SIGN
from .terms import Atom, Kind, leads_negative, symbols, text

if TYPE_CHECKING:
    from .algebra import Algebra

_MAX_SHIFT = 12  # the largest k for which step(x + k) is brought back to step(x)


class Discrete:
    """Simplifies subscripts, deltas and steps, as far as the known signs allow."""

    def __init__(self, algebra: "Algebra") -> None:
        self.algebra = algebra

    def in_range(self, value: Expr, size: Size) -> bool:
        """True only if a whole number lies from 1 to the size."""
        return all(
            self.algebra.signs.of(room) <= NONNEGATIVE
            for room in (value - 1, self.algebra.size(size) - value)
        )

    def place(self, value: Expr, size: Size) -> Node:
        """A whole number as a subscript. Past either end it means that end, so it is always a valid index."""
        atom = self.algebra.atoms.get(value)
        if atom and atom.kind is Kind.INDEX and atom.indices[0].size == size:
            return atom.indices[0]
        if self.algebra.signs.of(1 - value) <= NONNEGATIVE:
            return ONE
        if self.algebra.signs.of(value - self.algebra.size(size)) <= NONNEGATIVE:
            value = self.algebra.size(size)
        if value.is_Integer and isinstance(size, int):
            return num(int(value))
        node = Node(Op.PLACE, tuple(by_name(self.algebra.free(value))), f"({text(value)})", size)
        self.algebra.places[node] = value
        return node

    def position(self, index: Node) -> Expr:
        """A subscript used as a number."""
        if index.op is Op.NUM:
            return Rational(index.value)
        if index.op is Op.PLACE and self.in_range(self.algebra.places[index], index.size):
            return self.algebra.places[index]
        return self.algebra.symbol(Atom(Kind.INDEX, "value", indices=(index,)))

    def delta(self, first: Node, second: Node) -> Expr:
        """Kronecker's delta: 1 at equal subscripts, and 0 at those that are known to differ."""
        if first == second:
            return S.One
        if first.op is Op.NUM and second.op is Op.NUM:
            return S.Zero
        if Op.PLACE in (first.op, second.op):
            sign = self.algebra.signs.of(self.position(first) - self.position(second))
            if 0 not in sign:
                return S.Zero
            if sign == ZERO_SIGN:
                return S.One
        return self.algebra.symbol(Atom(Kind.DELTA, indices=tuple(by_name({first, second})), binary=True))

    def step(self, expr: Expr) -> Expr:
        """1 where a real number is 0 or above, and otherwise 0. So step(u) + step(-u) = 1 + zero(u).

        For a whole number, step(u) = step(u - 1) + zero(u).
        """
        sign = self.algebra.signs.of(expr)
        if sign <= NONNEGATIVE:
            return S.One
        if sign == NEGATIVE:
            return S.Zero
        if 1 not in sign:
            return self.zero(expr)
        if not self.algebra.is_whole(expr):
            expr = expr.as_content_primitive()[1]
        if leads_negative(expr):
            return 1 - self.step(-expr) + self.zero(expr)
        shift = expr.as_coeff_Add()[0] if self.algebra.is_whole(expr) else 0
        if 0 < shift <= _MAX_SHIFT:
            return self.step(expr - 1) + self.zero(expr)
        if 0 < -shift <= _MAX_SHIFT:
            return self.step(expr + 1) - self.zero(expr + 1)
        return self.algebra.symbol(Atom(Kind.STEP, args=(expr,), binary=True))

    def zero(self, expr: Expr) -> Expr:
        """1 where a real number is 0, and otherwise 0."""
        sign = self.algebra.signs.of(expr)
        if 0 not in sign:
            return S.Zero
        if sign == ZERO_SIGN:
            return S.One
        expr = expr.as_content_primitive()[1]
        if (delta := self._as_delta(expr)) is not None:
            return delta
        if leads_negative(expr):
            expr = -expr
        return self.algebra.symbol(Atom(Kind.ZERO, args=(expr,), binary=True))

    def _as_delta(self, expr: Expr) -> Expr | None:
        """zero(expr) as a delta, if expr = 0 says that an index equals a whole number in its range."""
        if not self.algebra.is_whole(expr):
            return None
        for symbol in symbols(expr):
            atom = self.algebra.atoms[symbol]
            if atom.kind is not Kind.INDEX:
                continue
            (index,) = atom.indices
            for value in (symbol - expr, symbol + expr):
                if symbol not in value.free_symbols and self.in_range(value, index.size):
                    return self.delta(index, self.place(value, index.size))
        return None
