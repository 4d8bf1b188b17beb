"""Seeded points that satisfy the hypotheses: ordinary ones, edges, and roots of denominators."""

import random
from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import sympy as sp
from sympy import Expr, Rational, Symbol

from ..errors import NotApplicable, Undecided
from ..intervals import Evaluator, Number, is_complex, sign
from ..syntax.operations import Op
from ..syntax.scope import Goal
from ..syntax.tree import ALLOWED, PROBABILITY
from .conditions import Written
from .exact import UNKNOWN, differentiate, exactly_zero, is_exact, is_zero, plugged, real_roots
from .writeout import Writer

Point = dict[Symbol, Any]  # a SymPy number, or an interval around a solution of the hypotheses


def _fractions(text: str) -> list[Rational]:
    """The fractions in a text, which has spaces between them."""
    return [Rational(number) for number in text.split()]


# Each style of point draws its values from one of these lists.
STYLES = {
    "plain": _fractions("1 2 3 -1 -2 4"),
    "fraction": [Rational(p, q) for p in range(-9, 12) for q in (2, 3, 5, 7) if p % q],
    "centred": _fractions("0 1/2 -1/2 1/3 -1/3 1 -1 3/2 -3/2 2 -2"),
    "edge": _fractions("0 0 0 1 1 -1 1/2 2"),
    "unit": [Rational(p, 11) for p in range(1, 11)],
    "negative": _fractions("-1 -2 -3 -1/2 -5/3 1/3"),
    "equal": _fractions("0 1 2 -1 1/2"),
    "zero": _fractions("0"),
    "large": _fractions("1000 -1000 101 -37 1/1000 -1/1000 1000000 3"),
}
_SIGNS = {"real": {-1, 0, 1}, "integer": {-1, 0, 1}, "positive": {1}, "nonnegative": {0, 1}}
_MAX_REDRAWS = 40  # of single entries, to meet one inequality
_MAX_REDRAWS_AMONG_MANY = 2  # one entry among many seldom tips the balance
_MANY_ENTRIES = 10
_MAX_PROJECTIONS = 8
_MIN_REACH = Rational(1, 10)  # give up if an entry turns negative sooner than this along a projection
_DAMPING = Rational(4, 5)  # the part of the way to the first zero that a shortened projection goes


@lru_cache(maxsize=256)
def _near(number: Rational) -> tuple[Rational, ...]:
    """A number, some values beside it, and the negative of each."""
    return tuple(
        way * (number + offset) for offset in _fractions("0 1 -1 1/2 1/1000 -1/1000") for way in (1, -1)
    )


@lru_cache(maxsize=4096)
def _sorted_symbols(expr: Expr) -> tuple[Symbol, ...]:
    """The symbols of an expression, in an order that is the same in every run."""
    return tuple(sorted(expr.free_symbols, key=str))


def _real_parts(gap: Written, relation: str) -> list[Written]:
    """Split a complex equation into two real ones. Any other hypothesis is returned alone."""
    if relation != "==" or not gap.expr.has(sp.I):
        return [gap]
    real = {symbol: sp.Dummy(real=True) for symbol in gap.expr.free_symbols}
    back = {dummy: symbol for symbol, dummy in real.items()}
    return [gap._replace(expr=part.xreplace(back)) for part in gap.expr.xreplace(real).as_real_imag()]


def _has_moment_equation(goal: Goal) -> bool:
    """Whether some equation among the hypotheses has an expectation in it."""
    equations = [hypothesis for hypothesis in goal.hypotheses if hypothesis.relation == "=="]
    return any(part.op is Op.EXPECTATION for h in equations for part in goal.scope.reach(h.gap))


class Sampler:
    """Draws points at one choice of sizes, and moves them onto the hypotheses."""

    def __init__(self, writer: Writer, rng: random.Random, numbers: list[Rational]) -> None:
        """`numbers` are those in the statement. Values at and beside them are worth trying."""
        self.writer = writer
        self.rng = rng
        nearby = [value for number in numbers for value in _near(number)]
        self.styles = STYLES | {"nearby": nearby or STYLES["edge"]}
        self.owner = {s: name for name, entries in writer.entries.items() for s in entries.values()}
        self.domain = {s: writer.goal.variables[name].domain for s, name in self.owner.items()}
        self.hypotheses = [
            (part, ALLOWED[claim.relation])
            for claim in writer.goal.conditions
            for gap in writer.everywhere(claim.gap)
            for part in _real_parts(gap, claim.relation)
        ]
        self.equations = [gap.expr for gap, allowed in self.hypotheses if allowed == {0}]
        # Under equations on their moments, independent entries take their values with equal chances.
        self.uniform_probabilities: list[Symbol] = []
        if writer.independent and _has_moment_equation(writer.goal):
            self.uniform_probabilities = list(writer.entries[PROBABILITY.name].values())
        self.try_harder = False  # whether to work harder at the equations
        self._slopes = cache(self._linear)

    def _value(self, symbol: Symbol, style: str) -> Rational:
        """A random value of this style, within the symbol's domain."""
        value = self.rng.choice(self.styles[style])
        domain = self.domain[symbol]
        if domain == "indicator":
            return Rational(self.rng.randrange(2))
        if domain == "positive" and value == 0:
            return sp.S.One
        return value if domain == "real" else abs(value)

    def draw(self, style: str, tries: int = 6) -> Point | None:
        """A random point of this style that meets the hypotheses, or None if none was found."""
        if not self.hypotheses or style == "zero":
            tries = 1
        for _ in range(tries):
            point = self._starting_point(style)
            with suppress(Undecided):
                self._meet_inequalities(point)
                if self.settle(point):
                    return point
        return None

    def _starting_point(self, style: str) -> Point:
        """A random point of this style, which may not meet the hypotheses yet."""
        entries = self.writer.entries
        point = {symbol: self._value(symbol, style) for symbol in self.owner}
        if style == "zero":  # uniform distributions, at which an inequality is often tight
            for name, variable in self.writer.goal.variables.items():
                if variable.distribution:
                    share = Rational(1, len(list(self.writer.places(variable.summed))))
                    point |= dict.fromkeys(entries[name].values(), share)
        elif style == "equal":  # every entry of an array takes the value of its first
            point = {symbol: point[next(iter(entries[name].values()))] for symbol, name in self.owner.items()}
        for symbol in self.uniform_probabilities:
            point[symbol] = Rational(1, len(self.uniform_probabilities))
        return point

    def _meet_inequalities(self, point: Point) -> None:
        """Redraw one entry at a time, until each inequality seems to hold or the tries run out."""
        for gap, allowed in self.hypotheses:
            if allowed == {0}:
                continue
            symbols = _sorted_symbols(gap.expr)
            if not symbols:
                continue
            for _ in range(_MAX_REDRAWS if len(symbols) <= _MANY_ENTRIES else _MAX_REDRAWS_AMONG_MANY):
                with suppress(Undecided):
                    signs = sign(Evaluator(point)(gap.expr))
                    if signs <= allowed or 0 in signs & allowed:
                        break
                symbol = self.rng.choice(symbols)
                point[symbol] = self._value(symbol, self.rng.choice(["unit", "nearby", "fraction"]))

    def _linear(self, equation: Expr, name: str) -> dict[Symbol, Expr]:
        """The equation's slope in each entry of one variable, if it is linear in that variable."""
        present = equation.free_symbols
        symbols = [s for s in self.writer.entries[name].values() if s in present]
        fixed = symbols and (
            self.domain[symbols[0]] == "indicator" or symbols[0] in self.uniform_probabilities
        )
        if not symbols or fixed or not equation.is_polynomial(*symbols):
            return {}
        slopes = {symbol: differentiate(equation, symbol) for symbol in symbols}
        return {} if any(slope.has(*symbols) for slope in slopes.values()) else slopes

    def settle(self, point: Point) -> bool:
        """Move the point onto the equations, and say whether it then meets every hypothesis."""
        linear, nonlinear = self._assign_equations()
        solved: set[Expr] = set()

        def record(equations: list[Expr], moved: Collection[Symbol]) -> None:
            solved.difference_update([equation for equation in solved if equation.has(*moved)])
            solved.update(equations)

        for name, equations in linear.items():
            if equations:
                self._approach(point, name, equations)
                record(equations, self.writer.entries[name].values())
        for equation in nonlinear:
            if not is_zero(equation, Evaluator(point)):
                root = next(filter(self._in_domain, self.roots(equation, point)), None)
                if root is None:
                    return False
                record([equation], [symbol for symbol in root if root[symbol] != point[symbol]])
                point.update(root)
        return self.admits(point, solved)

    def _assign_equations(self) -> tuple[dict[str, list[Expr]], list[Expr]]:
        """For each variable, the equations to solve for it; and the equations that are linear in none.

        An equation goes to the last variable that it is linear in. Their order varies at random.
        """
        names = list(self.writer.entries)
        if self.rng.random() < 1 / 3:
            self.rng.shuffle(names)
        elif self.try_harder and self.rng.random() < 1 / 2:  # one variable may be able to meet them all
            names.sort(
                key=lambda name: sum(bool(self._slopes(equation, name)) for equation in self.equations)
            )
        linear: dict[str, list[Expr]] = {name: [] for name in names}
        nonlinear = []
        for equation in self.equations:
            for name in reversed(names):
                if self._slopes(equation, name):
                    linear[name].append(equation)
                    break
            else:
                nonlinear.append(equation)
        return linear, nonlinear

    def _in_domain(self, point: Point) -> bool:
        """Whether every value certainly lies in the domain that its variable was declared with."""
        value = Evaluator(point)
        for symbol, domain in self.domain.items():
            if domain == "indicator":
                fits = isinstance(point[symbol], sp.Basic) and point[symbol] in (0, 1)
            else:
                fits = not is_complex(value(symbol)) and sign(value(symbol)) <= _SIGNS[domain]
            if not fits:
                return False
        return True

    def admits(self, point: Point, solved: Collection[Expr] = ()) -> bool:
        """Whether the point certainly meets every hypothesis. It was constructed to meet those `solved`."""
        if not self._in_domain(point):
            return False
        value = Evaluator(point)
        for gap, allowed in self.hypotheses:
            for condition in gap.conditions:
                condition.test(value, lambda expr: is_zero(expr, value, by_algebra=False))
            if is_complex(value(gap.expr)) and allowed != ALLOWED["!="]:
                return False
            signs = sign(value(gap.expr))
            is_allowed_zero = 0 in signs & allowed and (
                signs == {0} or gap.expr in solved or exactly_zero(gap.expr, point)
            )
            if not (signs <= allowed or is_allowed_zero):
                return False
        return True

    def _approach(self, point: Point, name: str, equations: list[Expr]) -> None:
        """Project onto the equations. If an entry would turn negative, stop short and aim again."""
        symbols = [s for s in self.writer.entries[name].values() if self.domain[s] != "real"]
        for _ in range(_MAX_PROJECTIONS):
            start = dict(point)
            self._project(point, name, equations)
            values = [each[symbol] for each in (start, point) for symbol in symbols]
            if not self.try_harder or not all(isinstance(value, Rational) for value in values):
                return
            # How far along the move the first entry reaches zero.
            reach = min(
                (start[s] / (start[s] - point[s]) for s in symbols if point[s] < 0 < start[s]), default=0
            )
            if reach < _MIN_REACH:
                return
            for s in symbols:
                point[s] = (start[s] + reach * (point[s] - start[s]) * _DAMPING).limit_denominator(1000)
        self._project(point, name, equations)

    def _project(self, point: Point, name: str, equations: list[Expr]) -> None:
        """Move one variable onto some linear equations, by the least change.

        The change in an entry that may not turn negative is weighted by its value, so a small entry moves
        little.
        """
        value = Evaluator(point)
        add = value.add
        times = value.multiply
        symbols = list(self.writer.entries[name].values())
        weights = [Fraction(1) if self.domain[s] == "real" else value(s) for s in symbols]
        slopes = [[value(self._slopes(e, name).get(s, sp.S.Zero)) for s in symbols] for e in equations]
        rows = [
            [*(add(*map(times, a, weights, b)) for b in slopes), value(-equation)]
            for a, equation in zip(slopes, equations, strict=True)
        ]
        amounts = _solve(rows, value)
        for place, symbol in enumerate(symbols):
            shifts = (times(weights[place], row[place], a) for row, a in zip(slopes, amounts, strict=True))
            moved = add(value(symbol), *shifts)
            point[symbol] = Rational(*moved.as_integer_ratio()) if isinstance(moved, Fraction) else moved

    def roots(self, expr: Expr, point: Point) -> Iterator[Point]:
        """Points at which an expression vanishes, reached by scaling one array or moving one entry."""
        symbols = [symbol for symbol in _sorted_symbols(expr) if symbol in point]
        if not symbols or not is_exact(point):
            return
        # An entry that no other equation mentions can move without upsetting them.
        spare = [s for s in symbols if not any(other.has(s) for other in self.equations if other != expr)]
        chosen = self.rng.choice(spare or symbols)
        array = list(self.writer.entries[self.owner[chosen]].values())
        if self.writer.independent:  # scaling one entry's values leaves the other entries' moments alone
            chosen = self.rng.choice([s for s in symbols if self.owner[s] != PROBABILITY.name] or symbols)
            array = [s for s in symbols if self.owner[s] == self.owner[chosen]]
        moves = [{chosen: UNKNOWN}]
        if len(array) > 1:
            moves.insert(0, {symbol: UNKNOWN * point[symbol] for symbol in array})
        for move in moves:
            for root in real_roots(plugged(expr, point | move)):
                yield point | {symbol: value.xreplace({UNKNOWN: root}) for symbol, value in move.items()}


def _solve(rows: list[list[Number]], value: Evaluator) -> list[Number]:
    """Gauss-Jordan elimination on a positive semidefinite system, whose last column is the right side."""
    for k in range(len(rows)):
        if sign(rows[k][k]) == {0}:
            if sign(rows[k][-1]) != {0}:
                raise NotApplicable("the equations conflict")
            continue
        scale = value.power(rows[k][k], Fraction(-1))
        rows[k] = [value.multiply(entry, scale) for entry in rows[k]]
        for j, row in enumerate(rows):
            if j != k:
                pairs = zip(row, rows[k], strict=True)
                rows[j] = [value.add(a, value.multiply(Fraction(-1), row[k], b)) for a, b in pairs]
    return [row[-1] for row in rows]
