"""Statements at the edges of the rules, and displays that could be read as another statement."""

import pytest

from mathlib.proof import Context, ProofError, StatementError
from tests.proof.helpers import goal_of, kernel_accepts, laid_out, lines, standard, status

CONVENTION = "0 * log(0) == 0"


def each(text):
    """Each line is a statement, and then any hypotheses, set apart by bars."""
    return pytest.mark.parametrize("line", lines(text))


def status_of(line):
    statement, *hypotheses = map(str.strip, line.split("|"))
    return status(standard(*hypotheses), statement)


@each(f"""
    Integral(r * Abs(sin(u)), (u, -2*pi, 0)) == 4 * r
    Integral(Abs(cos(u)) * exp(u), (u, -26, -25)) > 0
    Sum((t/5)**u - (t/5)**(u + 1), (u, 0, oo)) == 1 | t < 5
    exp(1/2**2100) + exp(1/2**2101) > 2 + 3/2**2101
    cosh(1/2**72) > 1
    cos(1/2**72) < 1
    log(1 + 1/2**300) < 1/2**300
    Max(z[i], i) >= z[j]
    Min(g[i], i) > 0
    Max(i, z[i]) > 0
    s == 0 | r + I * s == 1
    r == 1 | r + I * s == 1
    D(Abs(r + I * s)**2, r) == 2 * r
    -Sum(w[i] * log(w[i], 2), i) >= 0 | {CONVENTION}
    -Sum(log(w[i]) * w[i], i) >= 0 | {CONVENTION}
    Sum(w[i] * log(1 / w[i]), i) >= 0 | {CONVENTION}
    Sum(w[i] * (1 - log(w[i])) / 2, i) > 0 | {CONVENTION}
    n >= 2 | r >= 2 | n >= r
    g[j] == exp(s * z[j]) | log(g[j]) == s * z[j]
    t == exp(s) | log(t) == s
""")
def test_proved(line):
    assert status_of(line) == "proved"


@pytest.mark.slow
@each(f"""
    Integral(r * Abs(sin(u)), (u, -2*pi, 0)) == 0
    Integral(Abs(cos(u)) * exp(u), (u, -26, -25)) < 0
    Integral(exp(u), (u, -60, -59)) == 0
    exp(1/2**2100) + exp(1/2**2101) <= 2 + 3/2**2101
    cosh(1/2**72) <= 1
    Max(z[i], i) > 0
    Min(z[i], i) <= -z[j]
    s == 1 | r + I * s == 1
    D(Abs(r + I * s)**2, r) == 2 * r + 2 * s
    Sum(q[i] * log(w[i], 2), i) <= 0 | {CONVENTION}
    n >= 3 | r >= 2 | n >= r
    delta(i, j) == r**2 | r**2 == 1
    z[i] * z[j] == delta(i, j) | z[i]**2 == 1
    g[j] == exp(-s * z[j]) | log(g[j]) == s * z[j]
""")
def test_refuted(line):
    assert status_of(line) == "refuted"


@each("""
    Integral(r * sin(u), (u, -oo, oo)) == 0
    Integral(u / (1 + u**2), (u, -oo, oo)) == 0
    Integral(1 / u**2, (u, -1, 1)) == -2
    Sum((t/5)**u - (t/5)**(u + 1), (u, 0, oo)) == 1
    Sum((-1)**u, (u, 0, oo)) == 1/2
    Limit(1 / (1 + u * sin(u)**2), u, oo) == 0
    Limit(Abs(u) / u, u, 0) == 1
""")
def test_what_has_no_value_is_not_proved(line):
    assert status_of(line) != "proved"


def test_a_case_split_cannot_confuse_two_maxima():
    c = standard("exp(Max(Abs(s) * z[i], i)) > r", "r * Max(v[i], i) == 0")
    assert not kernel_accepts(goal_of(c, "r * Max((-s) * z[i], i) == 0"))


def test_a_size_may_be_called_i():
    c = Context()
    c.index("i", size="I")
    assert c.check("exp(2 * pi * I) == 1").status == "refuted"
    assert c.check("Sum(1, i) == I")


def test_an_entrywise_product_of_arrays_does_not_read_as_a_matrix_product():
    c = standard()
    c.real("V[i, j]")
    c.define("tr(W)", "Sum(W[i, i], i)")
    assert (
        r"W \odot V" in laid_out(c.derive("trace", "tr(W * V)", ("== Sum(W[i, i] * V[i, i], i)", ""))).claim
    )


def test_an_expectation_is_over_finite_laws():
    assert "for finite laws" in standard().check("D(E(exp(s * X)), s) == E(X * exp(s * X))").detail
    assert "for finite laws" in standard("D(E(exp(s * X)), s) == r").check("r == E(X * exp(s * X))").detail


@pytest.mark.parametrize("text", ["Integral(z[1], (z1, 0, 1)) == z[1]", "Limit(z[1] + z_1, z_1, 0) == z[1]"])
def test_a_bound_variable_may_not_print_like_an_entry(text):
    with pytest.raises(StatementError, match="print alike"):
        standard().check(text)


def test_a_hypothesis_is_stated_with_its_for_all_and_its_range():
    c = Context()
    c.index("k", size=3)
    c.real("x")
    c.assume("x >= k")
    assert "x >= k for all k from 1 to 3" in c.check("x >= 3").detail
    shown = laid_out(c.derive("at-least-three", "x", (">= 3", ""))).hypotheses
    assert {r"x \ge k \text{ for all } k", r"1 \le k \le 3"} <= set(shown)


def test_a_claim_about_some_sizes_does_not_say_every():
    c = standard("n >= 2")
    detail, theorem = c.check("n * t > t").detail, c.derive("more", "n * t", ("> t", ""))
    assert "every" not in detail + laid_out(theorem).mark
    assert "n >= 2" in detail
    assert r"n \ge 2" in laid_out(theorem).hypotheses


def test_a_chain_whose_links_need_different_sizes_is_refused():
    c = standard("n <= r", "r <= 2", "n >= s", "s >= 3")
    with pytest.raises(ProofError, match="undecided"):
        c.derive("impossible", "s", ("<= n", ""), ("<= r", ""))
