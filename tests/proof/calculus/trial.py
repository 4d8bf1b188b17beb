"""Put random cases to the kernel alone, and hold its answers against mpmath's.

The environment variable CASES sets how many are drawn from each family, and SEED draws others.
"""

import os
import random
import re
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from mathlib.proof import Context
from mathlib.proof.errors import Undecided
from mathlib.proof.judging.clock import Budget
from mathlib.proof.tactics.strategy import without_calculus
from tests.proof.calculus.numeric import mp, value_of, value_of_tree
from tests.proof.helpers import goal_of, kernel_accepts

CASES, SEED = int(os.environ.get("CASES", "4")), os.environ.get("SEED", "0")

# These include each value at which a case passes from converging to diverging.
VALUES = {"a": [-2, -1, -0.5, 0, 0.5, 1, 2], "r": [0.5, 1, 2, 3]}
SCALES = ["1", "1", "-3", "10**-12", "-exp(-60)", "a", "r / 10**12"]


class Case(NamedTuple):
    """`estimate` gives the value at a point, or None if it has none. It has none unless `exists` holds."""

    text: str
    estimate: Callable
    exists: str = "True"
    hypothesis: str = ""


def context(*hypotheses):
    c = Context()
    c.real("x", "a")
    c.positive("t", "r")
    return c.given(*filter(None, hypotheses))


def _points(case):
    names = sorted(VALUES.keys() & re.findall(r"\w+", f"{case.text} {case.exists} {case.hypothesis}"))
    grid = (dict(zip(names, map(mp.mpf, row), strict=True)) for row in product(*map(VALUES.get, names)))
    return [point for point in grid if value_of(case.hypothesis or "True", point)]


def has_a_value(c, text):
    """The kernel shows that a factor is defined before it lets a zero absorb it."""
    return kernel_accepts(goal_of(c, f"0 * {text} == 0"))


def _kernel_value(c, text):
    try:
        return Budget().run(lambda: without_calculus(goal_of(c, f"{text} == 0"))).claim.left
    except Undecided:
        return None


def _outcome(case, chance):
    """Whether the case is "valued", "missed" or rightly "refused". A wrong answer fails the test."""
    c, points = context(case.hypothesis), _points(case)
    about = f"{case.text}, given {case.hypothesis or 'nothing'}"
    exists = all(value_of(case.exists, point) for point in points)
    points = chance.sample(points, min(3, len(points)))
    estimates = [case.estimate(point) for point in points] if exists else [None]
    if None in estimates:
        assert not has_a_value(c, case.text), f"{about} has no value"
        return "refused"
    if (tree := _kernel_value(c, case.text)) is None:
        return "missed"
    for point, estimate in zip(points, estimates, strict=True):
        value = value_of_tree(tree, point)
        assert estimate.admits(value) or (estimate.size == 0 and abs(value) < 1e-150), (
            f"{about} is {estimate.value} at {point}, not {value}"
        )
    if not estimates[0].admits(0):
        false = f"{case.text} {'<=' if estimates[0].value > 0 else '>='} 0"
        assert not kernel_accepts(goal_of(c, false)), f"{false} fails at {points[0]}"
    return "valued"


def outcomes(family):
    for number in range(CASES):
        chance = random.Random(f"{SEED} {family.__name__} {number}")
        yield _outcome(family(chance), chance)


def assert_right_and_mostly_decided(family):
    found = list(outcomes(family))
    valued, missed, refused = map(found.count, ("valued", "missed", "refused"))
    print(f"{family.__name__}: {valued} valued, {missed} missed, {refused} rightly refused")
    assert valued >= max(2 * missed, CASES / 5), "too few cases were given a value"


def assert_all_refused(family):
    assert set(outcomes(family)) == {"refused"}
