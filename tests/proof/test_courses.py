"""Results from standard courses, model-written from the guide alone, each with a student's slip."""

import tomllib
from pathlib import Path

import pytest

from mathlib import theory
from mathlib.proof import Context, StatementError

pytestmark = pytest.mark.slow

EXERCISES = [
    exercise
    for path in sorted(Path(__file__).with_name("courses").glob("*.toml"))
    for exercise in tomllib.loads(path.read_text(encoding="utf-8"))["exercise"]
]


def status(exercise, version):
    c = theory.standard() if exercise.get("standard") else Context()
    try:
        for method, *arguments in exercise["setup"]:
            options = arguments.pop() if isinstance(arguments[-1], dict) else {}
            getattr(c, method)(*arguments, **options)
        return c.check(exercise[version], where=exercise.get("where")).status
    except StatementError:
        return "refused"


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise["name"])
def test_the_result_is_proved_and_the_slip_refuted(exercise):
    missed = exercise.get("missed", [])  # the versions that are beyond the checker
    for version, right in [("true", "proved"), ("wrong", "refuted")]:
        assert status(exercise, version) in (
            [right, "undecided", "refused"] if version in missed else [right]
        )
