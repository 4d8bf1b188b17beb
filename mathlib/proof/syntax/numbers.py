"""Refuse written numbers that are too large to work out."""

import math
from fractions import Fraction
from functools import reduce

from mathlib.locale import Message

from ..bounds import MAX_BITS, MAX_EXPONENT, MAX_FACTORIAL, too_large
from .names import Names
from .operations import CASTS, Op
from .reader import Syntax
from .tree import Node


def check_decimal(parser: Names, s: Syntax) -> None:
    """Refuse a number such as 1e99999 before it is multiplied out."""
    digits, _, exponent = s.text.lower().partition("e")
    if (len(digits) + abs(int(exponent or 0))) * math.log2(10) > MAX_BITS:
        parser.fail(Message("limit.number", limit=f"{MAX_BITS:,}"), s)


def check_factorial(parser: Names, operand: Node, s: Syntax) -> None:
    """Refuse the factorial of a large constant."""
    if (constant_value(parser, operand, s) or 0) > MAX_FACTORIAL:
        parser.fail(Message("limit.factorial", limit=MAX_FACTORIAL), s)


def check_power(parser: Names, node: Node, s: Syntax) -> None:
    """Refuse a power that is too large to work out."""
    base, exponent = (constant_value(parser, arg, s) for arg in node.args)
    if exponent is not None and too_large(*(base or Fraction(1)).as_integer_ratio(), int(exponent)):
        parser.fail(Message("limit.power", exponent=f"{MAX_EXPONENT:,}", bits=f"{MAX_BITS:,}"), s)


def constant_value(parser: Names, node: Node, s: Syntax) -> Fraction | None:
    """The value of arithmetic on whole numbers, or None for anything else."""
    try:
        return _constant(node)
    except OverflowError:
        parser.fail(Message("limit.number", limit=f"{MAX_BITS:,}"), s)


def _constant(node: Node) -> Fraction | None:
    """Its powers and factorials have passed their checks already. Past the limit, it overflows."""
    if node.op is Op.NUM:
        return Fraction(node.value)
    values = []
    for arg in node.args:
        if (value := _constant(arg)) is None:
            return None
        values.append(value)
    if node.op is Op.SHORTHAND or node.op in CASTS:
        return values[0]
    match node.op, values:
        case Op.NEG, [operand]:
            return -operand
        case Op.ADD, _:
            return reduce(lambda total, term: _within_limit(total + term), values)
        case Op.MUL, _:
            return reduce(lambda total, factor: _within_limit(total * factor), values)
        case Op.DIV, [top, bottom] if bottom:
            return _within_limit(top / bottom)
        case Op.POW, [base, exponent] if base and exponent.denominator == 1:
            return base**exponent.numerator
        case Op.FACTORIAL, [operand] if operand >= 0:
            return Fraction(math.factorial(int(operand)))
    return None


def _within_limit(value: Fraction) -> Fraction:
    if too_large(*value.as_integer_ratio(), 1):
        raise OverflowError
    return value
