"""The conditions under which a written-out expression is defined, and how to test them at a point."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from sympy import Expr, Symbol

from ..errors import NotApplicable
from ..intervals import Evaluator, Number, Undefined, sign
from ..syntax.tree import Node


class Condition(NamedTuple):
    """An operation that must be within its domain for the statement to be defined.

    It is kept beside the expression, because SymPy may cancel the operation away, as it does in x / x.
    """

    operation: str
    args: tuple[Expr, ...]
    source: Node
    kink: bool = False  # failing it makes a derivative doubtful, rather than the statement undefined
    in_log: bool = False  # it belongs to a logarithm, or to what stands within one
    unless: tuple[Expr, ...] = ()  # factors that, if one is zero, excuse log 0 or log(1 / 0)
    branches: tuple[Expr, ...] = ()  # each is 1 where the choice that holds the operation takes its branch

    def mapped(self, change: Callable[[Expr], Expr]) -> "Condition":
        """The same condition, with each of its expressions changed."""
        args, unless, branches = (
            tuple(map(change, part)) for part in (self.args, self.unless, self.branches)
        )
        return self._replace(args=args, unless=unless, branches=branches)

    def has(self, symbol: Symbol) -> bool:
        """Whether it depends on this symbol."""
        return any(expr.has(symbol) for expr in (*self.args, *self.unless, *self.branches))

    def test(self, value: Evaluator, is_zero: Callable[[Expr], bool]) -> None:
        """Raise `Undefined` if it certainly fails at a point, and `Undecided` if that is in doubt."""
        if any(sign(_operand_value(value, branch)) == {0} for branch in reversed(self.branches)):
            return
        first, *rest = self.args
        try:
            operands = [Fraction(0) if is_zero(first) else _operand_value(value, first)]
        except NotApplicable:
            # In 0 * log(1 / 0), the operand itself has no value, and the zero excuses that too.
            if any(map(is_zero, self.unless)):
                return
            raise
        operands += [_operand_value(value, arg) for arg in rest]
        try:
            value.apply(self.operation, operands)
        except Undefined:
            if sign(operands[0]) != {0}:
                raise
            if any(map(is_zero, self.unless)):
                return
            if any(0 in sign(_operand_value(value, factor)) for factor in self.unless):
                raise NotApplicable("a factor may or may not be zero") from None
            raise


def _operand_value(value: Evaluator, expr: Expr) -> Number:
    """Evaluate an operand, a branch's condition or an excusing factor.

    If that has no value, the operation under test is not to blame. The expression has conditions of its own,
    and it may be only SymPy's 0/0 for a derivative that exists.
    """
    try:
        return value(expr)
    except Undefined:
        raise NotApplicable("an expression that the condition needs has no value here") from None


class Written(NamedTuple):
    """A tree written out in SymPy, with the conditions under which it is defined."""

    expr: Expr
    conditions: tuple[Condition, ...]

    def has(self, *symbols: Symbol) -> bool:
        """Whether the expression or one of its conditions depends on any of these symbols."""
        return self.expr.has(*symbols) or any(c.has(symbol) for c in self.conditions for symbol in symbols)

    def mapped(self, change: Callable[[Expr], Expr]) -> "Written":
        """The same, with each of its expressions changed."""
        return Written(change(self.expr), tuple(condition.mapped(change) for condition in self.conditions))
