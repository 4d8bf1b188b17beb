"""A counterexample, in words and TeX."""

from contextlib import suppress
from typing import Any

import sympy as sp

from ..errors import StatementError
from ..search.counterexample import Counterexample
from ..syntax.parser import parse_expression
from ..syntax.scope import Scope
from ..syntax.tree import OUTCOME
from .printer import Printer
from .text import Text


def _value(value: Any) -> str:
    """A number, or an array with its rows set off by semicolons and no brackets around a lone entry."""
    if not isinstance(value, list):
        return _number(sp.Integer(value) if isinstance(value, int) else value)
    if len(value) == 1:
        return _value(value[0])
    if not isinstance(value[0], list):
        return f"({', '.join(map(_value, value))})"
    rows = (_value(row) if isinstance(row[0], list) else ", ".join(map(_value, row)) for row in value)
    return "(" + r";\ ".join(rows) + ")"


def _number(number: sp.Expr) -> str:
    if number.has(sp.Float):
        return sp.latex(number, imaginary_unit="ri")
    with suppress(StatementError):
        words = str(number.xreplace({sp.E: sp.exp(1, evaluate=False)}))
        return Printer(Scope(), small=True)(parse_expression(Scope(), words))
    return sp.latex(number, imaginary_unit="ri")


def counterexample(
    scope: Scope, found: Counterexample, names: tuple[str, str] = ("the left side", "the right side")
) -> Text:
    """Where the claim fails, and what its two sides, which have these names, come to there."""
    printer = Printer(scope)
    parts: list[str] = []
    has_lists = any(isinstance(value, list) for value in found.values.values())  # which show the sizes
    for name, value in found.values.items():
        if name != OUTCOME.size and not (has_lists and name in scope.sizes and value > 1):
            shown = printer.whole(name) if name in scope else rf"\text{{{name}}}"
            parts += [", " if parts else "At ", f"{shown} = {_value(value)}"]
    subject = "the term" if found.left is None or found.right is None else names[0]
    lead = " (each independent entry draws its own outcome)" * found.independent
    lead += f", {subject}" if parts else subject.capitalize()
    if found.left is None or found.right is None:
        return (*parts, f"{lead} {found.undefined} is undefined.")
    left, right = ("about " if side.has(sp.Float) else "" for side in (found.left, found.right))
    sides = (f"{lead} is {left}", _value(found.left), f" and {names[1]} is {right}", _value(found.right))
    return (*parts, *sides, ".")
