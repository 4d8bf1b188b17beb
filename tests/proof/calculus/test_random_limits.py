"""The kernel's limits agree with mpmath, and it gives none where there is none."""

from typing import NamedTuple

import pytest

from tests.proof.calculus import numeric
from tests.proof.calculus.numeric import mp, value_of
from tests.proof.calculus.trial import SCALES, Case, assert_all_refused, assert_right_and_mostly_decided

pytestmark = pytest.mark.slow

# Each tends to 0 with its argument.
SMALL = ["sin({})", "(exp({}) - 1)", "log(1 + {})", "(sqrt(1 + 2 * {}) - 1)", "tanh({})", "sinh({})"]
SMALL += ["(1 - cos({}))", "(r * {})", "(a * {})", "Abs({})", "((1 + {})**r - 1)", "({} / 10**12)"]


class Approach(NamedTuple):
    """`gap` tends to 0 as the variable tends to the end, which it can along each of the paths."""

    variable: str
    end: str
    gap: str
    paths: list


APPROACHES = [
    Approach("x", "0", "x", [lambda n: 1 / n, lambda n: -1 / n]),
    Approach("x", "2", "(x - 2)", [lambda n: 2 + 1 / n, lambda n: 2 - 1 / n]),
    Approach("t", "0", "t", [lambda n: 1 / n]),
    Approach("x", "oo", "(1 / x)", [lambda n: n]),
    Approach("x", "-oo", "(1 / x)", [lambda n: -n]),
]
LARGE = ["x", "x**2", "sqrt(x)", "x**r", "exp(x)", "exp(r * x)", "exp(sqrt(x))", "x * exp(x)", "2**x"]
LARGE += ["cosh(x)", "log(1 + exp(x))", "Abs(a - x)", "sqrt(x**2 + a * x)", "exp(x) / 10**12", "Max(x, a)"]
BOUNDED = ["1", "a", "sin(x)", "cos(a * x)", "sin(x**2)", "exp(-x)", "Abs(cos(x))", "tanh(x)"]
WAVES = ["sin({0})", "cos({0})**2", "Abs(sin({0}))", "exp(cos({0}))", "1 / (2 + sin({0}))", "a * cos({0})"]
WAVES += ["1 / (1 + Abs({0}) * sin({0})**2)", "(sin({0}) - sin(2 * {0}))", "sin(log(Abs({0})))"]
WAVES += ["{0} * sin({0})", "exp(-Abs({0}) * sin({0})**2)", "sin({0}) / sin({0})", "cos(r * {0})"]


def case(chance, body, approach=APPROACHES[3], **conditions):
    variable, end, _, paths = approach
    body = f"{chance.choice(SCALES)} * ({body})"

    def estimate(point):
        return numeric.limit(lambda x: value_of(body, point | {variable: x}), paths)

    return Case(f"Limit({body}, {variable}, {end})", estimate, **conditions)


def small(chance, h):
    return chance.choice(SMALL).format(chance.choice([h, chance.choice(SMALL).format(h)]))


def cancelling(chance):
    """A difference of small things, over the power that balances it or the one before or after."""
    approach = chance.choice(APPROACHES)
    top = f"{small(chance, approach.gap)} - {small(chance, approach.gap)}"
    with mp.workdps(700):
        near = {approach.variable: approach.paths[0](mp.mpf(10) ** 80), "a": mp.one / 3, "r": mp.mpf(3)}
        size = abs(value_of(top, near))
    order = min(5, int(-mp.log10(size) / 80 + 0.4)) if size else 1
    body = f"({top}) / {approach.gap}**{order + chance.choice([-1, 0, 0, 0, 1])}"
    return case(chance, body, approach)


def powers_of_nearly_one(chance):
    approach = chance.choice(APPROACHES)
    return case(
        chance, f"(1 + {small(chance, approach.gap)})**({chance.choice('1ar')} / {approach.gap})", approach
    )


def races(chance):
    """One large thing against itself and others, with bounded ones to be squeezed."""
    shared, other = chance.sample(LARGE, 2)
    top = f"{chance.choice('2r')} * {shared} + {chance.choice(BOUNDED)}"
    bottom = f"{shared} + {chance.choice([other, chance.choice(BOUNDED)])}"
    return case(chance, f"({top}) / ({bottom})")


def thresholds(chance):
    """Whether there is a limit turns on a parameter, and the hypothesis may just fail to settle it."""
    body = chance.choice(["x * exp({} * x)", "x**{} * log(x)", "exp({} * x) * sin(x)", "x**{} * cos(x)"])
    edge = chance.choice([-1, 0, 1])
    hypothesis = f"a {chance.choice(['<', '<', '<=', '!='])} {edge}"
    return case(chance, body.format(f"(a - {edge})"), exists=f"a < {edge}", hypothesis=hypothesis)


def oscillations(chance):
    approach = chance.choice(APPROACHES)
    wave = chance.choice(WAVES).format(f"(1 / {approach.gap})")
    body = f"1 + {small(chance, approach.gap)} + {chance.choice(SCALES)} * {wave}"
    return case(chance, body, approach, exists="False")


def jumps_and_poles(chance):
    approach = chance.choice(APPROACHES[:2])
    faults = ["Abs({0}) / {0}", "tanh(1 / {0})", "exp(-1 / {0})", "sqrt({0}**2) / sin({0})", "1 / {0}**2"]
    faults += ["log(Abs({0}))", "sqrt({0})", "{0} * log({0})", "Max({0}, 0) / {0}", "1 / (1 + exp(r / {0}))"]
    body = f"cos(x) + {chance.choice(SCALES)} * {chance.choice(faults).format(approach.gap)}"
    return case(chance, body, approach, exists="False")


@pytest.mark.parametrize("family", [cancelling, powers_of_nearly_one, races, thresholds])
def test_a_limit_is_right_and_most_are_found(family):
    assert_right_and_mostly_decided(family)


@pytest.mark.parametrize("family", [oscillations, jumps_and_poles])
def test_what_has_no_limit_is_given_none(family):
    assert_all_refused(family)
