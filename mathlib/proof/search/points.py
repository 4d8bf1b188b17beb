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
from ..syntax.tree import ALLOWED, PROBABILITY
from .exact import exactly_zero, is_exact, is_zero, plugged, real_roots
from .forms import Written
from .writeout import Writer

Point = dict[Symbol, Any]  # a SymPy number, or an interval around a solution of the hypotheses


def _pool(text: str) -> list[Rational]:
    return [Rational(number) for number in text.split()]


STYLES = {
    "plain": _pool("1 2 3 -1 -2 4"),
    "fraction": [Rational(p, q) for p in range(-9, 12) for q in (2, 3, 5, 7) if p % q],
    "centred": _pool("0 1/2 -1/2 1/3 -1/3 1 -1 3/2 -3/2 2 -2"),
    "edge": _pool("0 0 0 1 1 -1 1/2 2"),
    "unit": [Rational(p, 11) for p in range(1, 11)],
    "negative": _pool("-1 -2 -3 -1/2 -5/3 1/3"),
    "equal": _pool("0 1 2 -1 1/2"),
    "zero": _pool("0"),
    "large": _pool("1000 -1000 101 -37 1/1000 -1/1000 1000000 3"),
}
_SIGNS = {"real": {-1, 0, 1}, "integer": {-1, 0, 1}, "positive": {1}, "nonnegative": {0, 1}}


@lru_cache(maxsize=256)
def _near(number: Rational) -> tuple[Rational, ...]:
    """A number, some values beside it, and the negative of each."""
    return tuple(way * (number + offset) for offset in _pool("0 1 -1 1/2 1/1000 -1/1000") for way in (1, -1))


def _real_parts(gap: Written, relation: str) -> list[Written]:
    """A complex equation is two real ones."""
    if relation != "==" or not gap.expr.has(sp.I):
        return [gap]
    real = {symbol: sp.Dummy(real=True) for symbol in gap.expr.free_symbols}
    back = {dummy: symbol for symbol, dummy in real.items()}
    return [gap._replace(expr=part.xreplace(back)) for part in gap.expr.xreplace(real).as_real_imag()]


class Sampler:
    """Draws points at one choice of sizes, and moves them onto the hypotheses."""

    def __init__(self, writer: Writer, chance: random.Random, numbers: list[Rational]) -> None:
        """`numbers` are those in the statement. Values at and beside them are worth trying."""
        self.writer, self.chance = writer, chance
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
        self.even = (
            list(writer.entries[PROBABILITY.name].values())
            if writer.independent
            and any(
                h.relation == "==" and Op.EXPECTATION in {part.op for part in writer.goal.scope.reach(h.gap)}
                for h in writer.goal.hypotheses
            )
            else []
        )
        self.insistent = False  # whether to work harder at the equations
        self._slopes = cache(self._linear)

    def _value(self, symbol: Symbol, style: str) -> Rational:
        value, domain = self.chance.choice(self.styles[style]), self.domain[symbol]
        if domain == "indicator":
            return Rational(self.chance.randrange(2))
        return value if domain == "real" else abs(value) or Rational(int(domain == "positive"))

    def draw(self, style: str, tries: int = 6) -> Point | None:
        for _ in range(tries if self.hypotheses and style != "zero" else 1):
            point = {symbol: self._value(symbol, style) for symbol in self.owner}
            if style == "zero":  # uniform distributions, at which an inequality is often tight
                for name, variable in self.writer.goal.variables.items():
                    if variable.distribution:
                        share = Rational(1, len(list(self.writer.places(variable.summed))))
                        point |= dict.fromkeys(self.writer.entries[name].values(), share)
            elif style == "equal":
                point = {s: point[next(iter(self.writer.entries[n].values()))] for s, n in self.owner.items()}
            point |= {symbol: Rational(1, len(self.even)) for symbol in self.even}
            with suppress(Undecided):
                self._meet_inequalities(point)
                if self.settle(point):
                    return point
        return None

    def _meet_inequalities(self, point: Point) -> None:
        for gap, allowed in self.hypotheses:
            symbols = sorted(gap.expr.free_symbols, key=str)
            tries = 40 if len(symbols) <= 10 else 2  # one entry among many seldom tips the balance
            for _ in range(tries if symbols and allowed != {0} else 0):
                with suppress(Undecided):
                    signs = sign(Evaluator(point)(gap.expr))
                    if signs <= allowed or 0 in signs & allowed:
                        break
                symbol = self.chance.choice(symbols)
                point[symbol] = self._value(symbol, self.chance.choice(["unit", "nearby", "fraction"]))

    def _linear(self, equation: Expr, name: str) -> dict[Symbol, Expr]:
        """The equation's slope in each entry of one variable, if it is linear in that variable."""
        symbols = [s for s in self.writer.entries[name].values() if s in equation.free_symbols]
        fixed = symbols and (self.domain[symbols[0]] == "indicator" or symbols[0] in self.even)
        if not symbols or fixed or not equation.is_polynomial(*symbols):
            return {}
        slopes = {symbol: equation.diff(symbol) for symbol in symbols}
        return {} if any(slope.has(*symbols) for slope in slopes.values()) else slopes

    def settle(self, point: Point) -> bool:
        """Move the point onto the equations, and say whether it then meets every hypothesis."""
        names = list(self.writer.entries)
        if self.chance.random() < 1 / 3:
            self.chance.shuffle(names)
        elif self.insistent and self.chance.random() < 1 / 2:  # one variable may be able to meet them all
            names.sort(
                key=lambda name: sum(bool(self._slopes(equation, name)) for equation in self.equations)
            )
        groups: dict[str, list[Expr]] = {name: [] for name in [*names, ""]}
        for equation in self.equations:
            groups[next((n for n in reversed(names) if self._slopes(equation, n)), "")].append(equation)
        solved: set[Expr] = set()

        def record(equations: list[Expr], moved: Collection[Symbol]) -> None:
            solved.difference_update([equation for equation in solved if equation.has(*moved)])
            solved.update(equations)

        for name in names:
            if groups[name]:
                self._approach(point, name, groups[name])
                record(groups[name], self.writer.entries[name].values())
        for equation in groups[""]:
            if not is_zero(equation, Evaluator(point)):
                root = next(filter(self._in_domain, self.roots(equation, point)), None)
                if root is None:
                    return False
                record([equation], [symbol for symbol in root if root[symbol] != point[symbol]])
                point.update(root)
        return self.admits(point, solved)

    def _in_domain(self, point: Point) -> bool:
        value = Evaluator(point)
        return all(
            isinstance(point[symbol], sp.Basic) and point[symbol] in (0, 1)
            if domain == "indicator"
            else not is_complex(value(symbol)) and sign(value(symbol)) <= _SIGNS[domain]
            for symbol, domain in self.domain.items()
        )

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
            on_it = 0 in signs & allowed and (
                signs == {0} or gap.expr in solved or exactly_zero(gap.expr, point)
            )
            if not (signs <= allowed or on_it):
                return False
        return True

    def _approach(self, point: Point, name: str, equations: list[Expr]) -> None:
        """Project onto the equations. If an entry would turn negative, stop short and aim again."""
        symbols = [s for s in self.writer.entries[name].values() if self.domain[s] != "real"]
        for _ in range(8):
            start = dict(point)
            self._project(point, name, equations)
            if not self.insistent or not all(
                getattr(p[s], "is_Rational", False) for p in (start, point) for s in symbols
            ):
                return
            reach = min(
                (start[s] / (start[s] - point[s]) for s in symbols if point[s] < 0 < start[s]), default=0
            )
            if reach < Rational(1, 10):
                return
            for s in symbols:
                point[s] = (start[s] + reach * (point[s] - start[s]) * 4 / 5).limit_denominator(1000)
        self._project(point, name, equations)

    def _project(self, point: Point, name: str, equations: list[Expr]) -> None:
        """Solve linear equations by the least change, relative to entries that may not turn negative."""
        value = Evaluator(point)
        add, times = value.add, value.multiply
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
        symbols = sorted(expr.free_symbols & point.keys(), key=str)
        if not symbols or not is_exact(point):
            return
        # An entry that no other equation mentions can move without upsetting them.
        spare = [s for s in symbols if not any(other.has(s) for other in self.equations if other != expr)]
        t, chosen = sp.Dummy(real=True), self.chance.choice(spare or symbols)
        array = list(self.writer.entries[self.owner[chosen]].values())
        if self.writer.independent:  # scaling one entry's values leaves the other entries' moments alone
            chosen = self.chance.choice([s for s in symbols if self.owner[s] != PROBABILITY.name] or symbols)
            array = [s for s in symbols if self.owner[s] == self.owner[chosen]]
        for move in [{s: t * point[s] for s in array}] * (len(array) > 1) + [{chosen: t}]:
            for root in real_roots(plugged(expr, point | move), t):
                yield point | {symbol: value.xreplace({t: root}) for symbol, value in move.items()}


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
