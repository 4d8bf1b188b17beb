"""Evaluate plain SymPy exactly where the value is rational, and with enclosing intervals elsewhere.

A sign is reported only when it is certain, so rounding can neither prove nor refute anything.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from numbers import Real
from typing import Any

import mpmath
import sympy as sp

from .bounds import MAX_FACTORIAL, too_large
from .errors import NotApplicable, Undecided

Number = Any  # a Fraction, or a real or complex interval
QUICK = 128  # bits
_ZERO, _ONE = Fraction(0), Fraction(1)


class Undefined(NotApplicable):
    """An operation was certainly outside its domain."""


@cache
def _arithmetic(bits: int) -> Any:
    context = type(mpmath.iv)()  # one of its own, as the precision of mpmath's is global
    context.prec = bits
    return context


@cache
def _slack(bits: int) -> Number:
    return 1 + _arithmetic(bits).mpf([-1, 1]) / 2 ** (bits - 8)


@lru_cache(maxsize=4096)  # the same few fractions come up at every point
def _around(numerator: int, denominator: int, bits: int) -> Number:
    return _arithmetic(bits).mpf(numerator) / denominator


def longest_number(expr: sp.Basic) -> int:
    """The bits of the longest numerator or denominator in an expression."""
    return max((max(abs(n.p), n.q).bit_length() for n in expr.atoms(sp.Rational)), default=0)


def precisions(expr: sp.Basic) -> tuple[int, int]:
    """A quick precision, and one that can tell a term like 1/2**5000 in this expression from its square."""
    return QUICK, 4096 * (1 + 3 * longest_number(expr) // 4096)


def is_complex(value: Number) -> bool:
    """Whether the number may have an imaginary part."""
    return not isinstance(value, Real)


def sign(value: Number) -> set[int]:
    """The signs that the number may have. A complex number that cannot be zero counts as ±1."""
    if isinstance(value, Fraction):
        return {(value > 0) - (value < 0)}
    if is_complex(value):
        return {-1, 0, 1} if 0 in sign(value.real) & sign(value.imag) else {-1, 1}
    if value > 0:  # a comparison of intervals is true only if it is certain
        return {1}
    if value < 0:
        return {-1}
    return {0} | (set() if value >= 0 else {-1}) | (set() if value <= 0 else {1})


def constant_sign(expr: sp.Expr, point: Mapping[sp.Symbol, sp.Expr]) -> set[int]:
    """The signs that an expression may have at a point, with as many digits as it takes."""
    found = {-1, 0, 1}
    for bits in precisions(sp.Tuple(expr, *point.values())):
        try:
            found = sign(Evaluator(point, bits)(expr))
        except Undecided:
            continue
        if len(found) == 1:
            break
    return found


class Evaluator:
    """The values of expressions at one point, which maps symbols to SymPy numbers or to intervals."""

    def __init__(self, point: Mapping[sp.Symbol, Any], bits: int = QUICK) -> None:
        self.point, self.iv = point, _arithmetic(bits)
        self._slack = _slack(bits)
        self._values: dict[sp.Expr, Number] = {}

    def __call__(self, expr: sp.Expr) -> Number:
        if expr not in self._values:
            value = self.compute(expr)
            unwieldy = isinstance(value, Fraction) and too_large(*value.as_integer_ratio(), 1)
            self._values[expr] = self.interval(value) if unwieldy else value
        return self._values[expr]

    def compute(self, expr: sp.Expr) -> Number:
        """The value of an expression that has not been met before."""
        if expr.is_Rational:
            return Fraction(expr.p, expr.q)
        if type(expr).__name__ == "vanishing":
            return self._vanishing(expr.args)
        if type(expr).__name__ == "choice":
            return self(expr.args[2 if sign(self(expr.args[0])) == {0} else 1])
        if expr.args:
            return self.apply(type(expr).__name__, [self(arg) for arg in expr.args])
        if expr in self.point:
            value = self.point[expr]
            return self(value) if isinstance(value, sp.Basic) else self.iv.convert(value)
        if expr in (sp.pi, sp.E, sp.I):
            return (
                self.iv.mpc(0, 1)
                if expr == sp.I
                else self._slack * (self.iv.pi if expr == sp.pi else self.iv.e)
            )
        raise NotApplicable(f"{expr} is not a number")

    def interval(self, value: Number) -> Number:
        """An interval around the number."""
        if not isinstance(value, Fraction):
            return value
        return _around(value.numerator, value.denominator, self.iv.prec)

    def _vanishing(self, factors: tuple[sp.Expr, ...]) -> Number:
        """A product that is 0 if one factor is, whatever the others are."""
        try:
            return self.multiply(*map(self, factors))
        except Undecided:
            for factor in factors:
                with suppress(Undecided):
                    if sign(self(factor)) == {0}:
                        return Fraction(0)
            raise

    def add(self, *values: Number) -> Number:
        """A sum, whose exact terms are added exactly."""
        fractions = [value for value in values if isinstance(value, Fraction)] or [_ZERO]
        exact = sum(fractions[1:], fractions[0])
        rest = [value for value in values if not isinstance(value, Fraction)]
        return sum(rest[1:], rest[0] + self.interval(exact) if exact else rest[0]) if rest else exact

    def multiply(self, *values: Number) -> Number:
        """A product, whose exact factors are multiplied exactly."""
        fractions = [value for value in values if isinstance(value, Fraction)] or [_ONE]
        exact = math.prod(fractions[1:], start=fractions[0])
        rest = [value for value in values if not isinstance(value, Fraction)]
        if not rest or not exact:
            return exact
        return math.prod(rest[1:], start=rest[0] if exact == 1 else rest[0] * self.interval(exact))

    def require(self, value: Number, allowed: set[int]) -> None:
        """Raise unless the value certainly has one of these signs."""
        signs = sign(value)
        if is_complex(value) and allowed != {-1, 1}:
            raise NotApplicable("a complex number is outside the domain of this function")
        if not signs <= allowed:
            if signs & allowed:
                raise NotApplicable("it may be outside the domain")
            raise Undefined("outside the domain")

    def power(self, base: Number, exponent: Number) -> Number:
        """A whole power of anything, or any power of what is not negative."""
        if isinstance(exponent, Fraction) and exponent.denominator == 1:
            if exponent < 0:
                self.require(base, {-1, 1})
            if isinstance(base, Fraction) and not too_large(*base.as_integer_ratio(), int(exponent)):
                return base**exponent
            if abs(exponent) > 2**200:
                raise NotApplicable("a power is too large to enclose")
            return self._slack * self.interval(base) ** int(exponent)
        if sign(base) == {0}:
            self.require(exponent, {0, 1})  # an exponent that may be 0 is in doubt, but not out of bounds
            self.require(exponent, {1})
            return Fraction(0)
        if not isinstance(exponent, Fraction) and sign(base) != {1}:
            raise NotApplicable("the exponent may or may not be whole")
        self.require(base, {1})
        exact = isinstance(base, Fraction) and isinstance(exponent, Fraction)
        if exact and exponent.denominator < 100:
            (top, a), (bottom, b) = (
                sp.integer_nthroot(n, exponent.denominator) for n in base.as_integer_ratio()
            )
            if a and b:
                return self.power(Fraction(top, bottom), Fraction(exponent.numerator))
        return self.apply("exp", [self.multiply(exponent, self.apply("log", [base]))])

    def apply(self, name: str, values: list[Number]) -> Number:
        """The operation that SymPy calls by this name."""
        value = values[0]
        exact = isinstance(value, Fraction)
        match name:
            case "Add":
                return self.add(*values)
            case "Mul":
                return self.multiply(*values)
            case "Pow" | "unevaluated_power":
                return self.power(*values)
            case "log":
                self.require(value, {1})
                return Fraction(0) if exact and value == 1 else self._function(name, value)
            case "step" if not is_complex(value) and (-1 not in sign(value) or sign(value) == {-1}):
                return Fraction(-1 not in sign(value))
            case "real" if not is_complex(value):
                return value
            case "real" if 0 not in sign(value.imag):
                raise Undefined("outside the domain")
            case "Abs":
                return abs(value)
            case "factorial" if exact and value <= MAX_FACTORIAL:
                if value < 0 or value.denominator != 1:
                    raise Undefined("outside the domain")
                return Fraction(math.factorial(int(value)))
            case "exp" | "cos" | "sin":
                if exact and value == 0:
                    return Fraction(name != "sin")
                if abs(self.interval(value)).b > 2**300:
                    raise NotApplicable("a number is too large to enclose")
                return self._function(name, value)
        raise NotApplicable(f"cannot evaluate {name}")

    def _function(self, name: str, value: Number) -> Number:
        """mpmath can round a function's last bit the wrong way, so its interval is widened by 256 of them."""
        if not is_complex(value):
            return self._slack * getattr(self.iv, name)(self.interval(value))
        if name != "exp":
            raise NotApplicable(f"cannot evaluate {name} of a complex number")
        turn = self.iv.mpc(self._function("cos", value.imag), self._function("sin", value.imag))
        return self._function("exp", value.real) * turn
