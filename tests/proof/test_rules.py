"""Each rule of the kernel, on steps that need it."""

import pytest

from mathlib.proof import Context
from mathlib.proof.judging.lemmas import read_lemma
from tests.proof.helpers import goal_of, kernel_accepts, lines, standard

STEPS = {
    "": """
        soft(z + s, i) == soft(z, i)
        D(log(Z), z[i], z[j]) == p(i) * (delta(i, j) - p(j))
        p(i)**(1 / t) / Sum(p(k)**(1 / t), k) == soft(z / t, i)
        Sum(q[i] * sigma(z[i]), i) + Sum(q[i] * sigma(-z[i]), i) == 1
        Sum(z[i] * v[j] - z[j] * v[i], i, j) == 0
        Sum(y[i]**2, i) == Sum(y[i], i)
        Sum(i**2, i) == n * (n + 1) * (2 * n + 1) / 6
        Product(p(i)**delta(i, j), i) == p(j)
        factorial(n + 1) == (n + 1) * factorial(n)
        0**k == 0
        Sum(exp(z[k] + s * delta(k, j)), k) == Z + exp(z[j]) * (exp(s) - 1)
        Sum(log(sigma((2 * y[i] - 1) * z[i])), i) == Sum(y[i] * z[i] - log(1 + exp(z[i])), i)
        Sum(Max(z[i], 0) + log(1 + exp(-Abs(z[i]))), i) == Sum(log(1 + exp(z[i])), i)
        exp(I * r) * exp(I * s) == exp(I * (r + s))
        cos(2 * r) == 1 - 2 * sin(r)**2
        log(cosh(r)) == r + log(1 + exp(-2 * r)) - log(2)
        atanh(2 * sigma(s) - 1) == s / 2
        sinh(r) == tanh(r) * cosh(r)
        log(t) <= t - 1
        exp(s) >= 1 + s
        D(sigma(s), s) <= 1/4
        r**2 + r + 1 > 0
        log(Z) >= z[i]
        i <= n
        t * Sum((z[i] + v[i] / t)**2, i) - s >= -s
        Abs(r + s) <= Abs(r) + Abs(s)
        log(1 + exp(s)) > Max(s, 0)
        Product(D(sigma(z[i]), z[i]), i) <= Product(1/4, i)
        D(E(exp(I * s * X)), s) == I * E(X * exp(I * s * X))
        Limit(soft(z / t, i), t, oo) == 1 / n
        Limit(t * log(t), t, 0) == 0
        Limit((k + t) / exp(k + t), t, oo) == 0
        Limit((1 - Sum(q[i]**s, i)) / (s - 1), s, 1) == -Sum(q[i] * log(q[i]), i)
        Integral(u**2 * exp(-(u - s)**2 / (2 * t)), (u, -oo, oo)) == (s**2 + t) * sqrt(2 * pi * t)
        Integral(exp(k * u - u**2 / 2) * sin(2 * pi * u), (u, -oo, oo)) == 0
        Integral(u, (u, 0, 1)) > 0
        Sum(s**u / factorial(u), (u, 0, oo)) == exp(s)
    """,
    "n >= 2": """
        q[i] < 1
        D(-log(1 - p(i)), z[j]) == p(i) * (delta(i, j) - p(j)) / (1 - p(i))
    """,
    "0 < r < 1": """
        -r * log(r) - (1 - r) * log(1 - r) > 0
        Sum(r**u, (u, 0, oo)) == 1 / (1 - r)
    """,
    "r**2 == 1": "sigma(r * s) * sigma(-r * s) == sigma(s) * sigma(-s)",
    "sqrt(Sum(z[i]**2, i)) > 0": "D(sqrt(Sum(z[i]**2, i)), z[j]) == z[j] / sqrt(Sum(z[i]**2, i))",
    "X**2 == X": "E((X - E(X))**2) == E(X) * (1 - E(X))",
    "t**2 == E(X**2) - E(X)**2": "E(((X - E(X)) / t)**2) == 1",
    "Sum(t * exp(Sum(W[i, j], j)), i) == 1": "t == 1 / Sum(exp(Sum(W[i, j], j)), i)",
}


@pytest.mark.parametrize(
    ("hypothesis", "statement"), [(given, line) for given, text in STEPS.items() for line in lines(text)]
)
def test_proved(hypothesis, statement):
    verdict = standard(*filter(None, [hypothesis])).check(statement)
    assert verdict.status == "proved", verdict


def test_an_earlier_inequality_is_applied_term_by_term():
    c = standard()
    c.derive("log-bound", "log(t)", ("<= t - 1", "tangent"))
    step = "Sum(q[i] * log(g[i] / q[i]), i) <= Sum(q[i] * (g[i] / q[i] - 1), i)"
    lemma = read_lemma(c._scope, c._results, c.use("log-bound", t="g[i] / q[i]"))
    assert kernel_accepts(goal_of(c, step), [lemma], tactics=False)
    assert not kernel_accepts(goal_of(c, step), tactics=False)


def test_a_joint_table_bounds_its_margins_and_may_factorise():
    c = Context()
    c.index("x", size="m")
    c.index("y", size="n")
    c.positive("P[x, y]")
    c.assume("Sum(P[x, y], x, y) == 1")
    c.define("A(x)", "Sum(P[x, y], y)")
    c.define("B(y)", "Sum(P[x, y], x)")
    assert c.check("-Sum(A(x) * log(A(x)), x) >= 0")
    assert c.given("P[x, y] == A(x) * B(y)").check("Sum(P[x, y] * log(P[x, y] / A(x) / B(y)), x, y) == 0")


def test_concrete_sizes_are_written_out_and_say_so():
    c = Context()
    c.index("i", size=4)
    c.distribution("q[i]")
    c.define("H(q)", "-Sum(q[i] * log(q[i]), i)")
    assert c.check("H([1/2, 1/4, 1/8, 1/8]) == 7/4 * log(2)").detail == "at size 4 only"
    assert c.check("H(q) > 0")
    assert c.check("q[4] == 1 - q[1] - q[2]").status == "refuted"


def test_points_are_found_under_several_equations_on_moments():
    c = standard("E(X) == r", "E((X - r)**2) == t**2", "E((X - r)**3) == 0")
    assert c.check("E(X**3) == r**3 + 3 * r * t**2").status == "proved"
    assert c.check("E(X**3) == r**3").status == "refuted"


def test_an_early_equation_is_read_in_the_light_of_a_later_one():
    assert standard("Sum(W[i, j], i, j) == 1", "Sum(W[i, j], j) == z[i]").check("Sum(z[i], i) == 1")
