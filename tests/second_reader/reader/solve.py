"""Move a point until it meets the hypotheses. The moves only propose; `Problem.conditions` decides."""

from fractions import Fraction

import numpy as np
from mpmath import mp, mpf

from . import arithmetic
from .arithmetic import EXACT, Undefined, inexact
from .arrays import shape_of
from .errors import Meaningless, Unknown
from .evaluate import named
from .points import CONTINUOUS, IN_DOMAIN
from .text import parse

MARGIN = {"<": -0.05, ">": 0.05, "<=": -0.05, ">=": 0.05, "==": 0}


def unmet(conditions):
    return [condition for condition in conditions if not condition.holds]


class Solver:
    """Only the variables named in `movable` change."""

    def __init__(self, problem, sampler, meter, movable):
        self.problem, self.sampler, self.meter, self.movable = problem, sampler, meter, sorted(movable)
        self.rng = sampler.rng

    def conditions(self, point):
        return self.problem.conditions(point.scope(self.problem.sheet, self.meter))

    def domain(self, name):
        return self.problem.sheet.variables[name].domain

    def solve(self, point):
        """A point that meets every hypothesis, or None."""
        conditions = self.conditions(point)
        for _ in range(self.rng.choice([3, 8, 20])):
            if not unmet(conditions):
                return point
            number = self.rng.choice([n for n, condition in enumerate(conditions) if not condition.holds])
            hypothesis = conditions[number].hypothesis
            names = [name for name in self.movable if name in hypothesis.reach]
            if not names:
                return None
            in_sight = self.problem.sheet.free_names(parse(hypothesis.statement.text))
            [name] = self.rng.choices(names, [5 if name in in_sight else 1 for name in names])
            try:
                moved = self.with_a_copy(point, name) if self.rng.random() < 0.3 else None
                moved = moved or self.with_one_entry_moved(point, name, conditions, number)
                after = self.conditions(moved)
            except Unknown:
                continue
            if len(unmet(after)) <= len(unmet(conditions)):
                point, conditions = moved, after
        return self.newton(point) if unmet(conditions) else point

    def with_a_copy(self, point, name):
        """Set a variable to another, or to a definition, if any fits. Little else meets KL(q, p) == 0."""
        sheet = self.problem.sheet
        scope = point.scope(sheet, self.meter)
        sources = [other for other in [*point.entries, *sheet.definitions] if other != name]
        for source in self.rng.sample(sources, len(sources)):
            try:
                value = named(source, [], scope)
            except (Meaningless, Unknown):
                continue
            if shape_of(value) == point.shapes[name] and self.domain(name) in CONTINUOUS:
                changes = {(name, at): value[at] if at else value for at in point.entries[name]}
                if all(self.is_allowed(name, number) for number in changes.values()):
                    return point.moved(changes)
        return None

    def is_allowed(self, name, number):
        return type(number) in (*EXACT, mpf) and abs(number) < 100 and IN_DOMAIN[self.domain(name)](number)

    def with_one_entry_moved(self, point, name, conditions, number):
        """Draw one entry afresh. For an equation, go on to the root of the line through the two gaps."""
        condition = conditions[number]
        position = self.rng.choice(list(point.entries[name]))
        old, new = point.entries[name][position], self.sampler.number(name, point.sizes)
        moved = point.moved({(name, position): new})
        if condition.relation in ("==", "<=", ">=") and self.domain(name) != "label":
            after = self.conditions(moved)
            if len(after) == len(conditions) and not after[number].holds and after[number].relation:
                run = arithmetic.subtract(new, old)
                slope = arithmetic.divide(arithmetic.subtract(after[number].gap, condition.gap), run)
                root = arithmetic.subtract(old, arithmetic.divide(condition.gap, slope))
                if self.is_allowed(name, root) and (type(root) is mpf or root.denominator < 10**9):
                    return point.moved({(name, position): root})
        return moved

    def newton(self, point):
        """Newton's method, with too few steps to creep up on a multiple root and mistake it for exact."""
        unknowns = [
            (name, position)
            for name in self.movable
            for position, number in point.entries[name].items()
            if self.domain(name) in CONTINUOUS and (number != 0 or self.domain(name) != "nonnegative")
        ]
        sizes, jacobian, rows = [], None, None
        for _ in range(15 + mp.dps // 8):
            conditions = self.conditions(point)
            if not unmet(conditions):
                return point
            wanted = [n for n, c in enumerate(conditions) if c.relation == "==" or not c.holds]
            residuals = residuals_of(conditions, wanted)
            if residuals is None or not unknowns:
                return None
            sizes.append(max(map(abs, residuals)))
            if not sizes[-1] or (len(sizes) > 3 and sizes[-1] > sizes[-3] / 2):
                break
            if wanted != rows or sizes[-1] > sizes[-2] / 1000:
                unknowns, jacobian = self.jacobian(point, unknowns, wanted, residuals)
                rows = wanted
            if jacobian is None:
                return None
            scaled = np.array([float(residual / sizes[-1]) for residual in residuals])
            direction = np.linalg.lstsq(jacobian, -scaled, rcond=1e-11)[0]
            length = min(sizes[-1], 2 / max(np.abs(direction).max(), 1e-30))
            point = self.stepped(point, zip(unknowns, (length * mpf(x) for x in direction), strict=True))
        point = point.moved({(name, at): simplest(point.entries[name][at], 1e-3) for name, at in unknowns})
        in_domain = all(self.is_allowed(name, point.entries[name][at]) for name, at in unknowns)
        return point if in_domain and not unmet(self.conditions(point)) else None

    def jacobian(self, point, unknowns, wanted, residuals):
        """Enough of the unknowns to move every residual, and the slopes by them."""
        step, chosen, columns = mpf(10) ** -18, [], []
        for unknown in self.rng.sample(unknowns, len(unknowns)):
            moved = residuals_of(self.conditions(self.stepped(point, [(unknown, step)])), wanted)
            if moved is None:
                return chosen, None
            chosen.append(unknown)
            columns.append([float((new - old) / step) for new, old in zip(moved, residuals, strict=True)])
            if not np.isfinite(columns[-1]).all():
                return chosen, None
            if len(columns) > len(wanted) and np.linalg.matrix_rank(columns, tol=0.1) == len(wanted):
                break
        return chosen, np.array(columns).T

    def stepped(self, point, steps):
        """A number that must not be negative moves by a factor, and any other by a difference."""
        changes = {}
        for (name, position), step in steps:
            old = inexact(point.entries[name][position])
            new = old * mp.exp(step) if self.domain(name) in ("positive", "nonnegative") else old + step
            changes[name, position] = simplest(new, mpf(10) ** (-mp.dps // 2))
        return point.moved(changes)


def residuals_of(conditions, wanted):
    """How far each wanted condition is from its aim, or None if one of them has no real gap."""
    residuals = []
    for number in wanted:
        if number >= len(conditions):
            return None
        _, relation, gap, _ = conditions[number]
        if relation not in MARGIN or type(gap) in (Undefined, mp.mpc):
            return None
        residuals.append(inexact(gap) - MARGIN[relation])
    return residuals


def simplest(number, tolerance):
    """A simple fraction that is within the tolerance of a number, or else the number."""
    simple = Fraction(float(number)).limit_denominator(12)
    return simple if abs(inexact(number) - inexact(simple)) < tolerance else number
