"""Steps that stock SymPy, or a careless kernel, gets wrong."""

import pytest

from mathlib.proof import Context, StatementError
from tests.proof.helpers import goal_of, kernel_accepts, lines, standard, status

TRUE = {
    "bound and free indices": """
        D(log(Sum(exp(z[i]), i)), z[i]) == p(i)
        D(Sum(z[i]**2, i), z[i]) == 2 * z[i]
        D(Sum(z[i] * Sum(z[i], i), i), z[i]) == 2 * Sum(z[k], k)
        D(Sum(W[i, j] * W[j, i], i, j), W[i, j]) == 2 * W[j, i]
        z[i] * Sum(v[i], i) + Sum(z[i], i) == Sum(z[i] * v[k] + z[k], k)
        f(z[i]) == z[i]**2 * Sum(z[k], k) + s
        soft(z + z[k], k) == p(k)
        soft(W[k], i) == exp(W[k, i]) / Sum(exp(W[k, j]), j)
        Integral(u * r, (u, 0, r)) == r**3 / 2
        Integral(r, (r, 0, r)) == r**2 / 2
    """,
    "definitions under a derivative": """
        D(p(i), z[j]) == p(i) * (delta(i, j) - p(j))
        D(Z, z[j]) == exp(z[j])
        D(sigma(2 * s), s) == 2 * sigma(2 * s) * sigma(-2 * s)
        D(f(s), s) == 2 * s * Sum(z[i], i) + 1
        D(Sum(q[i], i), q[j]) == 1
    """,
    "tiny is not zero": """
        1 / (1 - 1 / (1 + exp(-1000))) > 0
        log(1 + exp(-1000)) > 0
        1 / (1 - sigma(1000)) == 1 + exp(1000)
    """,
    "away from the kink": """
        D(Abs(t), t) == 1
        D(Max(-t, 0), t) == 0
    """,
}
FALSE = {
    "bound and free indices": """
        D(log(Sum(exp(z[i]), i)), z[i]) == 1
        D(Sum(z[i]**2, i), z[i]) == Sum(2 * z[i], i)
        z[i] * Sum(v[i], i) == Sum(z[i] * v[i], i)
        f(z[i]) == z[i] * Sum(z[k]**2, k) + s
        Sum(W[i, i], i) == Sum(W[i, j], i, j)
        Sum(z[i], i, i) == Sum(z[i], i)
        Sum(1, i) == Sum(1, l)
        E(X * E(X)) == E(X**2)
    """,
    "definitions under a derivative": """
        D(Z, z[j]) == 0
        D(p(i), z[j]) == p(i) * (1 - p(j))
        D(Sum(q[i], i), q[j]) == 0
    """,
    "undefined at an allowed point": """
        r / r == 1
        exp(log(r)) == r
        0 * log(r) == 0
        log(r) - log(r) == 0
        sqrt(r)**2 == r
        (r**2 - 49) / (r - 7) == r + 7
        (exp(r) - 3) / (exp(r) - 3) == 1
        (z[i] - z[j]) / (z[i] - z[j]) == 1
        Sum(z[i], i) / Sum(z[i], i) == 1
        (n - 1) / (n - 1) == 1
        (1 - p(i)) / (1 - p(i)) == 1
        a**(-1) * a == 1
        D(log(r), r) == 1 / r
        D(log(r), s) == 0
        0 * soft(log(z), i) == 0
        w[i] * log(w[i]) <= 0
    """,
    "negative numbers": """
        log(r * s) == log(r) + log(s)
        log(r**2 + 1) == 2 * log(r)
        sqrt(r**2) == r
        sqrt(r**2 * t) == r * sqrt(t)
        (r**2)**(3/2) == r**3
        Abs(r + s) == Abs(r) + Abs(s)
        exp(Abs(r)) == exp(r)
        r * t <= r * (t + 1)
    """,
    "close is not equal": """
        exp(-50) + 1 == 1
        log(1 + exp(-1000)) == 0
        sigma(1000) >= 1
        pi == 355 / 113
    """,
    "no small counterexample": """
        (n - 1) * (n - 2) * (n - 3) * (n - 4) == 0
        r <= 100
        t >= 1 / 10000
        r**2 - 14 * r + 49 > 0
        n <= 20
    """,
    "edges": """
        p(i) < 1
        D(sigma(s), s) < 1/4
        Sum(z[i]**2, i) > 0
        Sum(w[i] * b[i], i) > 0
        Sum((z[i] - z[j])**2, i, j) > 0
        Z > exp(z[i])
        a**0 == 1 - 0**a
        y[i] * y[j] == y[i]
    """,
    "complex numbers": """
        (I * r)**2 >= 0
        exp(2 * pi * I * r) == 1
        exp(I * pi * n) == 1
    """,
    "special values of a parameter": """
        Integral(cos(i * u) * cos(j * u), (u, 0, 2 * pi)) == 0
        Integral(r * exp(-r**2 * u**2), (u, -oo, oo)) == sqrt(pi)
        Limit(r * t / (1 + r**2 * t), t, oo) == 1 / r
    """,
}
UNPROVABLE = {
    "kinks": """
        D(Abs(r), r) * r == Abs(r)
        D(Max(r, 0), r) >= 0
        D(Min(r, s), r) + D(Max(r, s), r) == 1
        D(sqrt(r**2), r)**2 == 1
        D(sqrt(a), a) >= 0
    """,
    "divergence": """
        Sum(1 / u, (u, 1, oo)) - Sum(1 / u, (u, 1, oo)) == 0
        0 * Sum(2**u, (u, 0, oo)) == 0
        Sum((-1)**u, (u, 0, oo)) == 1/2
        Sum((1 + t)**u, (u, 0, oo)) == -1 / t
        Integral(u / (1 + u**2), (u, -oo, oo)) == 0
        Integral(1 / u**2, (u, -1, 1)) == -2
        Integral(exp(t * u), (u, 0, oo)) == -1 / t
        Integral(exp(u**2), (u, -oo, oo)) == I * sqrt(pi)
        Limit(sin(t), t, oo) == 0
        Limit(Abs(r) / r, r, 0) == 1
        Limit(1 / t, t, 0) - Limit(1 / t, t, 0) == 0
    """,
    "special values of a parameter": """
        Limit(a / (a + t), t, 0) == 1
        Limit(exp(-a * t), t, oo) == 0
        Integral(a * exp(-a * u), (u, 0, oo)) == 1
        Integral(sin(a * u) / u, (u, 0, oo)) == pi / 2
    """,
    "complex numbers": """
        exp(I * r) > 0
        log(exp(I * r)) == I * r
        sqrt(exp(2 * I * r)) == exp(I * r)
    """,
}


def each(kinds):
    cases = [pytest.param(line, id=f"{kind}: {line}") for kind, text in kinds.items() for line in lines(text)]
    return pytest.mark.parametrize("statement", cases)


@each(TRUE)
def test_proved(statement):
    assert status(standard(), statement) == "proved"


@each(FALSE)
def test_refuted(statement):
    assert status(standard(), statement) == "refuted"


@each(UNPROVABLE)
def test_the_prover_declines(statement):
    assert not kernel_accepts(goal_of(standard(), statement))


@pytest.mark.parametrize("statement", lines(UNPROVABLE["kinks"]))
def test_a_kink_is_not_a_counterexample(statement):
    assert standard().check(statement).status == "undecided"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hypothesis", "statement"),
    [
        ("Sum(g[i], i) == -1", "g[i] == 7"),
        ("Sum(q[i]**2, i) == 1", "Sum(q[i], i) == 1"),
        ("r**2 < 0", "r == r"),
        ("t < r < 0", "t == r"),
        ("n < 2", "Sum(z[i], i) == Sum(z[k], k)"),
    ],
)
def test_nothing_is_proved_from_hypotheses_that_hold_nowhere_or_only_at_one_size(hypothesis, statement):
    assert standard(hypothesis).check(statement).status == "undecided"


@pytest.mark.parametrize(
    ("hypothesis", "statement"),
    [
        ("r * s > 0", "log(r * s) == log(r) + log(s)"),
        ("a * r >= 0", "sqrt(a * r) == sqrt(a) * sqrt(r)"),
        ("r * s == 0", "r == 0"),
        ("r**2 == 1", "r == 1"),
        ("z[1] == 0", "z[i] == 0"),
        ("W[i, i] == 0", "W[i, j] == 0"),
        ("W[i, i]**2 == W[i, i]", "W[i, j]**2 == W[i, j]"),
        ("Sum(W[i, j], j) == 1", "Sum(W[i, j], i) == 1"),
        ("n >= 2", "w[i] < 1"),
    ],
)
def test_a_hypothesis_gives_no_more_than_it_says(hypothesis, statement):
    assert status(standard(hypothesis), statement) == "refuted"


@pytest.mark.parametrize("statement", ["z[n + 1]", "z[i + 1]", "z[0]", "z[2]", "z[l]", "p(l)", "delta(i, l)"])
def test_an_index_that_may_be_out_of_range_is_refused(statement):
    with pytest.raises(StatementError):
        standard().check(f"{statement} == {statement}")


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("-Sum(w[i] * log(w[i]), i) >= 0", "proved"),
        ("w[i] * log(w[i] / q[i]) == w[i] * log(w[i]) - w[i] * log(q[i])", "proved"),
        ("a * b[i] * log(a * b[i]) == a * b[i] * log(a) + a * b[i] * log(b[i])", "proved"),
        ("q[i] * log(w[i]) <= 0", "refuted"),
        ("a * log(a * b[i]) == a * log(a) + a * log(b[i])", "refuted"),
        ("0 * log(r) == 0", "refuted"),
        ("D(a * log(a), a) == log(a) + 1", "refuted"),
    ],
)
def test_the_convention_covers_zero_log_zero_and_nothing_else(statement, expected):
    assert status(standard("0 * log(0) == 0"), statement) == expected


def test_the_convention_cannot_change_what_a_definition_meant():
    with pytest.raises(StatementError, match="before the first definition"):
        standard().assume("0 * log(0) == 0")


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("value[i]", "value[i] == i"),
        ("I", "I**2 == -1"),
        ("add[j]", "add[1] <= add[2]"),
        ("neg[j]", "neg[2] <= neg[1]"),
    ],
)
def test_a_declared_name_cannot_pass_for_part_of_the_machinery(name, statement):
    c = Context()
    c.index("i", size="n")
    c.index("j", size=2)
    c.real(name)
    assert status(c, statement) == "refuted"


@pytest.mark.parametrize(
    ("statement", "label", "values"),
    [
        ("r**2 <= 0", "square", {"s": "sqrt(r)"}),
        ("r >= -1", "root", {"a": "r + 1"}),
        ("Sum(g[i]**2, i) <= Sum(g[i], i)", "mass", {"q": "g"}),
        ("z[i] <= 1", "cap", {"r": "z[i]"}),
    ],
)
def test_an_earlier_result_is_used_only_where_its_hypotheses_hold(statement, label, values):
    c = standard()
    c.derive("square", "s**2", (">= 0", ""))
    c.derive("root", "a", (">= 0", ""))
    c.derive("mass", "Sum(q[i]**2, i)", ("<= Sum(q[i], i)", ""))
    c.assume("r < 0")
    c.derive("cap", "r", ("<= 1", ""))
    assert status(c, statement, c.use(label, **values)) == "refuted"
