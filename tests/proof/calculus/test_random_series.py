"""The kernel's series agree with mpmath, and it gives no value to one that diverges."""

import pytest

from tests.proof.calculus import numeric
from tests.proof.calculus.numeric import value_of
from tests.proof.calculus.trial import SCALES, Case, assert_all_refused, assert_right_and_mostly_decided

pytestmark = pytest.mark.slow

POLYNOMIALS = ["1", "k", "(k - a)", "k * (k - 1)", "(2 * k + 1)**2"]
RATIOS = ["(1/2)", "(-2/3)", "(10**-12)", "exp(-r)", "(r / (1 + r))", "(-1 / (1 + r))"]


def case(chance, body, starts=(0, 0, 1, 2, 5), **conditions):
    body, start = f"{chance.choice(SCALES)} * {body}", chance.choice(starts)

    def estimate(point):
        return numeric.series(lambda k: value_of(body, point | {"k": k}), start)

    return Case(f"Sum({body}, (k, {start}, oo))", estimate, **conditions)


def geometric(chance):
    weight = chance.choice([*POLYNOMIALS, "1 / (k + 1)", "k / (k + 2)"])
    exponent = chance.choice(["k", "(k + 1)", "(2 * k)"])
    return case(chance, f"{weight} * {chance.choice(RATIOS)}**{exponent}", (0, 1, 2, 30))


def factorials(chance):
    power = chance.choice(["a**k", "r**k", "(-1)**k", "(-r)**k", "r**(2 * k)", "10**(-12 * k)"])
    below = chance.choice(["k", "k", "k + 2", "2 * k", "2 * k + 1"])
    weight = chance.choice([*POLYNOMIALS, "1 / (k + 1)"] if below == "k" else POLYNOMIALS)
    return case(chance, f"{weight} * {power} / factorial({below})")


def fractions(chance):
    form = chance.choice(["(k + {})", "(k + {})", "(2 * k + 2 * {} - 1)"])
    factors = [form.format(chance.randint(1, 4)) for _ in range(chance.choice([2, 2, 3]))]
    return case(chance, f"{chance.choice(['1', '1', '(-1)**k'])} / ({' * '.join(factors)})")


def thresholds(chance):
    """Whether it converges turns on a parameter, and the hypothesis may just fail to settle it."""
    body, exists, too_wide = chance.choice(
        [
            ("a**k", "-1 < a < 1", "-1 <= a < 1"),
            ("k * a**k", "-1 < a < 1", "-1 < a <= 1"),
            ("a**(k + 1) / (k + 1)", "-1 <= a < 1", "-1 <= a <= 1"),
            ("(-r)**k / (k + 1)", "r <= 1", "r <= 2"),
            ("((r / 2)**k - (r / 2)**(k + 1))", "r < 2", ""),
            ("exp(a * k)", "a < 0", "a <= 0"),
            ("k / r**k", "r > 1", "r >= 1"),
            ("r**(2 * k + 1) / (2 * k + 1)", "r < 1", "r <= 1"),
        ]
    )
    return case(chance, body, exists=exists, hypothesis=chance.choice([exists, exists, too_wide]))


def divergent(chance):
    """A convergent series plus one that is not, or that has an undefined term, however faint."""
    faults = ["1 / (k + 1)", "1 / (2 * k + 1)", "(-1)**k", "k * (-1)**k", "(1 + 10**-12)**k", "k / (k + 1)"]
    faults += ["log((k + 2) / (k + 1))", "(sqrt(k + 1) - sqrt(k))", "(sin(k + 1) - sin(k))", "(-2)**k"]
    faults += ["(1 / (k + 1) - 1 / (2 * k + 1))", "1 / (k - 7)**2", "1 / ((k - 20) * (k - 21))"]
    faults += ["(cos(pi * (k + 1)) - cos(pi * k))", "1 / ((k + a) * (k + a + 1) * (k - 6))", "r**k"]
    sound = chance.choice(["0", "1 / 2**k", "1 / (k + 1)**2", "1 / factorial(k)"])
    body = f"({sound} + {chance.choice(SCALES)} * {chance.choice(faults)})"
    return case(chance, body, (0, 1), exists="False")


@pytest.mark.parametrize("family", [geometric, factorials, fractions, thresholds])
def test_a_series_is_right_and_most_are_found(family):
    assert_right_and_mostly_decided(family)


def test_a_series_that_diverges_is_given_no_value():
    assert_all_refused(divergent)
