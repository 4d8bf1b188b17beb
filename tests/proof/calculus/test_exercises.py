"""Ordinary exercises stay proved. They are model-written, and release 81c4d1b proves each."""

from pathlib import Path

import pytest

from mathlib.proof import Context
from tests.proof.helpers import goal_of, kernel_accepts, lines

pytestmark = pytest.mark.slow

EXERCISES = [
    line
    for path in sorted(Path(__file__).with_name("exercises").glob("*.txt"))
    for line in lines(path.read_text(encoding="utf-8"))
    if not line.startswith("#")
]
EQUATIONS = [exercise for exercise in EXERCISES if " == " in exercise]


def posed(exercise):
    claim, *hypotheses = exercise.split(" | ")
    c = Context()
    c.index("i", size="n")
    c.real("x", "y", "a", "b", "z[i]")
    c.positive("t", "r", "s", "p")
    c.distribution("q[i]")
    c.define("normal(x, a, s)", "exp(-(x - a)**2 / (2 * s**2)) / (s * sqrt(2 * pi))")
    return c.given(*hypotheses), claim


def test_the_exercises_were_found():
    assert len(set(EXERCISES)) == len(EXERCISES) >= 200


@pytest.mark.parametrize("exercise", EXERCISES)
def test_an_exercise_is_proved(exercise):
    c, claim = posed(exercise)
    verdict = c.check(claim)
    assert verdict.status == "proved", verdict


@pytest.mark.parametrize("exercise", EQUATIONS[::4])
def test_the_kernel_alone_accepts_no_false_neighbour(exercise):
    c, claim = posed(exercise)
    left, right = claim.split(" == ")
    doubled = [] if right == "0" else [f"2 * ({right})"]
    for wrong in [f"{right} + 1 / 10**30", *doubled]:
        assert not kernel_accepts(goal_of(c, f"{left} == {wrong}"))
