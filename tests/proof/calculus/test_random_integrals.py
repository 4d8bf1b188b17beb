"""The kernel's integrals agree with mpmath, and it gives no value to one that diverges."""

import pytest

from tests.proof.calculus import numeric
from tests.proof.calculus.numeric import value_of
from tests.proof.calculus.trial import SCALES, Case, assert_all_refused, assert_right_and_mostly_decided

pytestmark = pytest.mark.slow

WEIGHTS = ["1", "x", "(x - a)", "x**2", "exp(x)"]
QUARTER_TURNS = [f"{n} * pi / 2" for n in range(-30, 8)]
STEPS = ["0", "1", "4", "16", "64", "256"]  # at which to cut a long range, for mpmath's sake


def case(chance, body, start, end, cuts=(), **conditions):
    """One time in four, the ends come the other way round. The body is smooth between the cuts."""
    body = f"{chance.choice(SCALES)} * {body}"
    start, end = (end, start) if chance.random() < 1 / 4 else (start, end)

    def estimate(point):
        first, last, *marks = (value_of(text, point) for text in (start, end, *cuts))
        inside = sorted({mark for mark in marks if min(first, last) < mark < max(first, last)})
        path = [first, *(inside if first < last else inside[::-1]), last]
        return numeric.integral(lambda x: value_of(body, point | {"x": x}), path)

    return Case(f"Integral({body}, (x, {start}, {end}))", estimate, **conditions)


def smooth(chance):
    factor = chance.choice(["sin(x)", "cos(2 * x)", "exp(-2 * x)", "(x + 1)**3", "cos(r * x)", "sinh(x)"])
    ends = chance.choice([("0", "1"), ("-pi", "pi / 2"), ("-41", "-40"), ("a", "r"), ("1", "1 + 10**-12")])
    return case(chance, f"{chance.choice(WEIGHTS)} * {factor}", *ends)


def kinks(chance):
    factor = chance.choice(["Abs(sin(x))", "Abs(cos(x))", "Abs(x - 1)", "Max(x, 0)", "Abs(x**2 - 1)"])
    ends = chance.choice([("-2 * pi", "0"), ("-26", "-25"), ("-2", "3"), ("-40", "-37"), ("0", "pi")])
    return case(chance, f"{chance.choice(WEIGHTS)} * {factor}", *ends, [*QUARTER_TURNS, "-1", "1"])


def tails(chance):
    density = chance.choice(["exp(-r * Abs(x))", "exp(-x**2)", "exp(-r * x**2 / 2)", "1 / (1 + x**2)**2"])
    ends = chance.choice([("-oo", "oo"), ("-oo", "oo"), ("0", "oo"), ("-oo", "0")])
    cuts = [sign + step for step in STEPS[:4] for sign in "+-"]
    return case(chance, f"{chance.choice(WEIGHTS[:4])} * {density}", *ends, cuts)


def thresholds(chance):
    """Whether it converges turns on a parameter, and the hypothesis may just fail to settle it."""
    body, start, end, side, edge = chance.choice(
        [
            ("exp(a * x)", "40", "oo", "<", "0"),
            ("x * exp((1 - a) * x)", "0", "oo", ">", "1"),
            ("exp(a * x) * cos(x)", "-oo", "0", ">", "0"),
            ("x**a", "0", "1", ">", "-1"),
            ("x**a", "2", "oo", "<", "-1"),
            ("x**(a - 1) * log(x)", "0", "1", ">", "0"),
            ("1 / (x - a)**2", "1", "3", "<", "1"),
            ("1 / (x + a)", "0", "1", ">", "0"),
        ]
    )
    exists = f"a {side} {edge}"
    hypothesis = chance.choice([exists, exists, exists, f"a {side}= {edge}"])
    cuts = [sign + step for step in STEPS for sign in "+-"]
    return case(chance, body, start, end, cuts, exists=exists, hypothesis=hypothesis)


def poles(chance):
    """A pole within the range or at an end of it, perhaps too faint for any quadrature to notice."""
    where = chance.choice(["0", "1", "2", "1 / 3", "10**-12", "r / (1 + r)"])
    pole = chance.choice(["1 / {}", "1 / {}**2", "1 / Abs({})", "(x + 5) / {}**3", "1 / Abs({})**(3/2)"])
    pole = pole.format(f"(x - {where})")
    body = f"({chance.choice(WEIGHTS)} + {chance.choice(SCALES)} * {pole})"
    return case(chance, body, *chance.choice([("-2", "2"), ("0", "2"), ("-1", "3")]), exists="False")


def divergent(chance):
    """Many of these have a principal value, or an antiderivative with a value at both ends."""
    endless = ["sin(x)", "x / (1 + x**2)", "cos(r * x)", "x", "tanh(x)", "x * sin(x)", "exp(a * x)"]
    endless += ["(exp(-x**2) + 10**-12)", "(exp(-Abs(x)) + sin(x) / 10**12)", "1 / (1 + Abs(x))"]
    periodic = ["1 / cos(x)**2", "sin(x) / cos(x)", "cos(x) / sin(x)**2", "cos(x) / sin(x)"]
    if chance.random() < 1 / 3:
        ends = chance.choice([("0", "pi"), ("-2", "2"), ("1", "1 + 2 * pi")])
        return case(chance, chance.choice(periodic), *ends, exists="False")
    ends = chance.choice([("-oo", "oo"), ("0", "oo"), ("-oo", "-40")])
    return case(chance, chance.choice(endless), *ends, exists="False")


@pytest.mark.parametrize("family", [smooth, kinks, tails, thresholds])
def test_an_integral_is_right_and_most_are_found(family):
    assert_right_and_mostly_decided(family)


@pytest.mark.parametrize("family", [poles, divergent])
def test_an_integral_that_diverges_is_given_no_value(family):
    assert_all_refused(family)
