"""What a tree is written out in: SymPy functions that keep to our meaning, and conditions for a value."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Symbol

from ..errors import NotApplicable
from ..intervals import Evaluator, Number, Undefined, sign
from ..syntax.operations import Op
from ..syntax.tree import Node
from . import exact


class Abs(sp.Function):
    """The absolute value. Its derivative in a real variable is left undefined at the kink."""

    def _eval_derivative(self, symbol: Symbol) -> Expr:
        inside = self.args[0]
        if not inside.has(sp.I):
            return inside * inside.diff(symbol) / self
        return (inside * inside.xreplace({sp.I: -sp.I})).diff(symbol) / (2 * self)


class vanishing(sp.Function):
    """A product under the convention 0 log 0 = 0. It is 0 if one factor is, even if another has no value."""

    @classmethod
    def eval(cls, *factors: Expr) -> Expr | None:
        if any(factor == 0 for factor in factors):
            return sp.S.Zero
        return sp.Mul(*factors) if all(factor.is_number for factor in factors) else None

    def _eval_derivative(self, symbol: Symbol) -> Expr:
        return sp.Mul(*self.args).diff(symbol)


class step(sp.Function):
    """1 for a number that is 0 or above, and 0 for one below."""

    @classmethod
    def eval(cls, number: Expr) -> Expr | None:
        return sp.Integer(int(bool(number >= 0))) if number.is_Rational else None

    def _eval_derivative(self, symbol: Symbol) -> Expr:
        return sp.S.Zero


class choice(sp.Function):
    """The first value where the condition is 1, and the second where it is 0. The other need have none."""

    @classmethod
    def eval(cls, condition: Expr, first: Expr, second: Expr) -> Expr | None:
        return {sp.S.One: first, sp.S.Zero: second}.get(condition)

    def _eval_derivative(self, symbol: Symbol) -> Expr:
        return choice(self.args[0], *(branch.diff(symbol) for branch in self.args[1:]))


FUNCTIONS: dict[Op, Callable[..., Expr]] = {
    Op.ADD: sp.Add,
    Op.MUL: sp.Mul,
    Op.NEG: lambda u: -u,
    Op.EXP: exact.exp,
    Op.SIN: sp.sin,
    Op.COS: sp.cos,
    Op.ABS: Abs,
    Op.STEP: step,
    Op.FACTORIAL: exact.factorial,
    Op.CONJUGATE: lambda u: u.xreplace({sp.I: -sp.I}),
    Op.SINH: lambda u: (exact.exp(u) - exact.exp(-u)) / 2,
    Op.COSH: lambda u: (exact.exp(u) + exact.exp(-u)) / 2,
    Op.TANH: lambda u: (exact.exp(2 * u) - 1) / (exact.exp(2 * u) + 1),
    Op.ATANH: lambda u: sp.log((1 + u) / (1 - u)) / 2,
    Op.LARGER: lambda a, b: (a + b + Abs(a - b)) / 2,
    Op.SMALLER: lambda a, b: (a + b - Abs(a - b)) / 2,
    Op.DELTA: lambda a, b: sp.Integer(int(a == b)),
    Op.NOT: lambda holds: 1 - holds,
}


def relation(left: Expr, sign: str, right: Expr) -> Expr:
    """1 where a relation holds, and 0 elsewhere."""
    gap = right - left
    if sign in ("==", "!="):
        equal = step(-Abs(gap)) if gap.has(sp.I) else step(gap) * step(-gap)
        return equal if sign == "==" else 1 - equal
    return {"<=": step(gap), ">=": step(-gap), ">": 1 - step(gap), "<": 1 - step(-gap)}[sign]


def in_plain_sympy(expr: Expr) -> Expr:
    """The same expression in SymPy's own functions."""

    def product(*factors: Expr) -> Expr:
        weight = sp.Mul(*(factor for factor in factors if not factor.has(sp.log)))
        return sp.Piecewise((0, sp.Eq(weight, 0)), (sp.Mul(*factors), True))

    expr = expr.replace(step, lambda number: sp.Heaviside(number, 1))
    expr = expr.replace(choice, lambda on, first, second: sp.Piecewise((first, sp.Eq(on, 1)), (second, True)))
    return expr.replace(Abs, sp.Abs).replace(exact.unevaluated_power, sp.Pow).replace(vanishing, product)


class Condition(NamedTuple):
    """The statement is defined only if this operation is. SymPy may since have cancelled it away."""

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
        """Whether it turns on this symbol."""
        return any(expr.has(symbol) for expr in (*self.args, *self.unless, *self.branches))

    def test(self, value: Evaluator, is_zero: Callable[[Expr], bool]) -> None:
        """Raise `Undefined` if it certainly fails at a point, and `Undecided` if that is in doubt."""
        if any(sign(_helper_value(value, branch)) == {0} for branch in reversed(self.branches)):
            return
        first, *rest = self.args
        try:
            operands = [Fraction(0) if is_zero(first) else _helper_value(value, first)]
        except NotApplicable:
            if any(
                map(is_zero, self.unless)
            ):  # an excused part, as in 0 * log(1 / 0), leaves it with no value
                return
            raise
        operands += [_helper_value(value, arg) for arg in rest]
        try:
            value.apply(self.operation, operands)
        except Undefined:
            if sign(operands[0]) != {0}:
                raise
            if any(map(is_zero, self.unless)):
                return
            if any(0 in sign(_helper_value(value, factor)) for factor in self.unless):
                raise NotApplicable("a factor may or may not be zero") from None
            raise


def _helper_value(value: Evaluator, expr: Expr) -> Number:
    """Evaluate an operand, a branch's condition or an excusing factor.

    If that has no value, the operation under test is not to blame. The expression has conditions of its own,
    and it may be only SymPy's 0/0 for a derivative that exists.
    """
    try:
        return value(expr)
    except Undefined:
        raise NotApplicable("an expression that the condition needs has no value here") from None


class Written(NamedTuple):
    """An expression, and what it takes for it to have a value."""

    expr: Expr
    conditions: tuple[Condition, ...]

    def has(self, *symbols: Symbol) -> bool:
        """Whether it, or one of its conditions, turns on any of these symbols."""
        return self.expr.has(*symbols) or any(c.has(symbol) for c in self.conditions for symbol in symbols)

    def mapped(self, change: Callable[[Expr], Expr]) -> "Written":
        """The same, with each of its expressions changed."""
        return Written(change(self.expr), tuple(condition.mapped(change) for condition in self.conditions))
