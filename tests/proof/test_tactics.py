"""The standard inequalities, stationary points and limits, each in one step, and their false neighbours."""

from dataclasses import replace

import pytest

from mathlib import theory
from mathlib.proof import Context, kernel
from mathlib.proof.errors import Undecided
from mathlib.proof.kernel import Slack
from mathlib.proof.render import to_latex
from mathlib.proof.syntax.parser import parse_expression
from mathlib.proof.tactics.adviser import Adviser
from mathlib.proof.tactics.basic_theorems import instance, log_bound
from mathlib.proof.tactics.proof_state import assuming
from tests.proof.helpers import goal_of, laid_out, lines, status

BEST = "(1 - delta(j, 1)) * z[1] + delta(j, 1) > (1 - delta(j, 1)) * z[j]"

# Each line is "hypothesis; hypothesis |- claim". A first hypothesis such as "n = 3" fixes the size.
TRUE = f"""
    0 <= 3 * T * KL(o, r)
    -Sum(o[i] * log(r[i], 2), i) >= H(o) / log(2)
    H(o) <= log(n)
    KL(soft(z), soft(v)) >= 0
    Sum(w[x] * KL(O[x], R[x]), x) >= 0
    KL(o, r) + 2 * KL(o, q) >= 0
    Sum(q[i] * z[i], i) + T * H(q) <= T * lse(z / T)
    Sum(q[i] * log(g[i] / q[i]), i) <= log(Sum(g[i], i))
    Sum(g[i] * log(g[i] / h[i]), i) >= Sum(g[i], i) * log(Sum(g[i], i) / Sum(h[i], i))
    Sum(g[i] * log(g[i] / h[i]) - g[i] + h[i], i) >= 0
    t * log(t / u) + T * log(T / alpha) >= (t + T) * log((t + T) / (u + alpha))
    Sum(w[x] * H(Q[x]), x) <= H(Sum(w[x] * Q[x], x))
    Sum(J[x, i], x, i) == 1 |- -Sum(J[x, i] * log(J[x, i] / row(x)), x, i) <= H(col)
    0 <= a <= 1 |- h2(a) <= log(2)
    0 < a < 1 |- a * s + h2(a) <= plus(s)
    n = 3 |- H(o) <= log(3)
    log(Sum(o[i] * g[i], i)) >= Sum(o[i] * log(g[i]), i)
    X > 0 |- E(log(X)) <= log(E(X))
    E(exp(s * X)) >= exp(s * E(X))
    exp(Sum(o[i] * z[i], i)) <= Sum(o[i] * exp(z[i]), i)
    lse(v) >= lse(z) + Sum(soft(z, i) * (v[i] - z[i]), i)
    Product(g[i], i)**(1 / n) <= Sum(g[i], i) / n
    (t * u * T)**(1 / 3) <= (t + u + T) / 3
    27 * t * u * T <= (t + u + T)**3
    sqrt(a0 * b0) <= (a0 + b0) / 2
    0 <= s <= 1 |- s * q[i] + (1 - s) * r[i] > 0
    0 <= s <= 1 |- lse(s * z + (1 - s) * v) <= s * lse(z) + (1 - s) * lse(v)
    0 <= s <= 1 |- exp(s * a + (1 - s) * b) <= s * exp(a) + (1 - s) * exp(b)
    0 <= s <= 1 |- plus(s * a + (1 - s) * b) <= s * plus(a) + (1 - s) * plus(b)
    0 <= s <= 1 |- t**s * u**(1 - s) <= s * t + (1 - s) * u
    E((X + 2 * Y)**2) - E(X + 2 * Y)**2 >= 0
    E(X * Y)**2 <= E(X**2) * E(Y**2)
    (E(X * Y) - E(X) * E(Y))**2 <= E((X - E(X))**2) * E((Y - E(Y))**2)
    E(Abs(X)) <= sqrt(E(X**2))
    Abs(Sum(z[i] * v[i], i)) <= sqrt(Sum(z[i]**2, i)) * sqrt(Sum(v[i]**2, i))
    Sum(g[i] * z[i] * v[i], i)**2 <= Sum(g[i] * z[i]**2, i) * Sum(g[i] * v[i]**2, i)
    Sum(g[i], i) * Sum(1 / g[i], i) >= n**2
    Sum(q[i]**2, i) >= 1 / n
    Sum(v[i] * D(lse(z), z[i], z[j]) * v[j], i, j) >= 0
    Sum(d[k] * D(ell - alpha * Sum(eta[k]**2, k), eta[k], eta[l]) * d[l], k, l) <= 0
    Sum(d[k] * D(Sum((fit(x) - y[x])**2, x), eta[k], eta[l]) * d[l], k, l) >= 0
    Sum(d[k] * D(Sum(plus(fit(x)) - y[x] * fit(x), x), eta[k], eta[l]) * d[l], k, l) >= 0
    D(log(E(exp(s * X))), s, s) >= 0
    n = 3 |- Sum(v[i] * D(lse(z), z[i], z[j]) * v[j], i, j) >= 0
    Max(z[i], i) <= lse(z)
    Max(z[i], i) <= T * lse(z / T)
    T * lse(z / T) <= Max(z[i], i) + T * log(n)
    Sum(z[i], i) / n <= Max(z[i], i)
    Max(z[i] + s, i) == Max(z[i], i) + s
    Max(t * z[i], i) == t * Max(z[i], i)
    Sum(w[x] * Max(S[x, i], i), x) <= Sum(w[x] * lse(S[x]), x)
    log(exp(a) + exp(b)) <= Max(a, b) + log(2)
    n = 3 |- lse(z) <= Max(z[i], i) + log(3)
    D(H(g) + s * Sum(g[i] * z[i], i) + mu * (Sum(g[i], i) - 1), g[j]) == 0 |- g[j] == exp(s * z[j] + mu - 1)
    D(T * H(q) + Sum(q[i] * z[i], i) + mu * (Sum(q[i], i) - 1), q[j]) == 0 |- q[j] == soft(z / T, j)
    D(Sum(w[x] * H(Q[x]) + Sum(w[x] * Q[x, i] * score(x, i) + nu[x] * Q[x, i], i), x), Q[x, j]) == 0 \
        |- Q[x, j] == soft(score(x), j)
    0 < s < 1; D(t * log(s) + u * log(1 - s), s) == 0 |- s == t / (t + u)
    D(Sum(-(z[i] - mu)**2 / (2 * t), i), mu) == 0 |- mu == Sum(z[i], i) / n
    D(Sum(-(z[i] - mu)**2 / (2 * t**2) - log(t), i), t) == 0 |- t == sqrt(Sum((z[i] - mu)**2, i) / n)
    Limit(log(exp(s * a) + exp(s * b)) / s, s, oo) == Max(a, b)
    Limit(T * log(Sum(exp(z[i] / T), i)), T, 0) == Max(z[i], i)
    Limit(-log(Sum(q[i] * exp(-s * z[i]), i)) / s, s, oo) == Min(z[i], i)
    a > b |- Limit(exp(a / T) / (exp(a / T) + exp(b / T)), T, 0) == 1
    {BEST} |- Limit(soft(z / T, i), T, 0) == delta(i, 1)
    Limit(soft(z / T, i), T, oo) == 1 / n
    M[i, j] == M[j, i] |- D(Sum(z[i] * M[i, j] * z[j], i, j), z[i]) == 2 * Sum(M[i, j] * z[j], j)
    (a - b)**5000 == (a - b)**5000
    sqrt(7 + 4 * sqrt(3)) == 2 + sqrt(3)
    0 <= s <= 1 |- H(s * o + (1 - s) * o2) >= s * H(o) + (1 - s) * H(o2)
    Sum(N[x, i], x, i) == 1 |- Sum(N[x, i] * log(N[x, i] / (Sum(N[x, j], j) * Sum(N[x, i], x))), x, i) >= 0
    KL(o, (o + o2) / 2) >= 0
    a >= b |- Limit(log(exp(s * a) + exp(s * b)) / s, s, oo) == a
    H(soft(z)) <= log(n)
    exp(a) >= exp(b) * (1 + a - b)
    Sum(S[x, i] * J[x, i], x, i)**2 <= Sum(S[x, i]**2, x, i) * Sum(J[x, i]**2, x, i)
    sqrt(Sum((z[i] + v[i])**2, i)) <= sqrt(Sum(z[i]**2, i)) + sqrt(Sum(v[i]**2, i))
    Sum(sqrt(q[i] * r[i]), i) <= 1
    n = 3; M[i, j] == M[j, i] |- D(Sum(z[i] * M[i, j] * z[j], i, j), z[i]) == 2 * Sum(M[i, j] * z[j], j)
    sqrt(7 - 4 * sqrt(3)) + sqrt(3) == 2
"""

FALSE = """
    KL(q, r) > 0
    KL(q, g) >= 0
    a * KL(o, r) >= 0
    H(o) <= log(n) - 1/100
    n = 3 |- H(o) <= log(2)
    Sum(o[i] * z[i], i) + 2 * H(o) <= lse(z)
    log(Sum(g[i] * h[i], i)) >= Sum(g[i] * log(h[i]), i)
    E(exp(X)) <= exp(E(X))
    exp(s * a + (1 - s) * b) <= s * exp(a) + (1 - s) * exp(b)
    28 * t * u * T <= (t + u + T)**3
    0 <= s <= 2 |- s * q[i] + (1 - s) * r[i] > 0
    0 <= s <= 1 |- s * o[i] + (1 - s) * r[i] > 0
    E(X**2) > E(X)**2
    E(X**2) >= 2 * E(X)**2
    Sum(g[i] * z[i]**2, i) >= Sum(g[i] * z[i], i)**2
    Sum(z[i] * v[i], i)**2 <= Sum(z[i] * v[i]**2, i) * Sum(z[i], i)
    Sum(v[i] * D(lse(z), z[i], z[j]) * z[j], i, j) >= 0
    -sqrt(Sum(z[i]**2, i)) * sqrt(Sum(v[i]**2, i)) >= Sum(z[i] * v[i], i)
    Max(z[i], i) < lse(z)
    Max(z[i], i) <= z[i]
    Max(s * z[i], i) == s * Max(z[i], i)
    Max(z[i] + v[i], i) == Max(z[i], i) + Max(v[i], i)
    Sum(Max(S[x, i], i), x) <= Max(Sum(S[x, i], x), i)
    D(H(g) + Sum(g[i] * z[i], i), g[j]) == 0 |- g[j] == exp(z[j])
    D(H(g) + Sum(g[i] * z[i], i), g[j]) == 0 |- g[j] == soft(z, j)
    M[i, j] == -M[j, i] |- Sum(z[i] * M[i, j], i) == Sum(M[j, i] * z[i], i)
    M[i, 1] == M[1, i] |- M[i, j] == M[j, i]
    (a - b)**301 == (b - a)**301
    sqrt(7 - 4 * sqrt(3)) == sqrt(3) - 2
"""

# These are false or have no value, and the search need not see it.
NOT_PROVED = f"""
    Limit(T * lse(z / T), T, 0) == Min(z[i], i)
    Limit(T * log(Sum(o[i] * exp(z[i] / T), i)), T, 0) == Max(z[i], i)
    Limit(lse(z / T) - Max(z[i], i) / T, T, 0) == 0
    z[1] >= z[j] |- Limit(soft(z / T, i), T, 0) == delta(i, 1)
    {BEST} |- Limit(soft(-z / T, i), T, 0) == delta(i, 1)
    a >= b |- Limit(exp(a / T) / (exp(a / T) + exp(b / T)), T, 0) == 1
    KL(q, o) >= 0
    KL(o, o2) >= 0
    a0 >= b0 |- a0 * log(b0) == a0 * log(b0)
    (1 / a + 1)**5000 == (1 / a + 1)**5000
"""


def course(*hypotheses, n="n"):
    c = Context()
    c.assume("0 * log(0) == 0")
    c.index("i j", size=n)
    c.index("x", size="m")
    c.index("k l", size="K")
    c.real("z[i]", "v[i]", "d[k]", "eta[k]", "f[k, x, i]", "F[x, k]", "S[x, i]", "M[i, j]", "y[x]")
    c.real("a", "b", "c", "s", "mu", "nu[x]")
    c.positive("g[i]", "h[i]", "J[x, i]", "t", "u", "T", "alpha")
    c.nonnegative("N[x, i]", "a0", "b0")
    c.distribution("q[i]", "r[i]", "w[x]", "Q[x, i]", "R[x, i]")
    c.distribution("o[i]", "o2[i]", "O[x, i]", zeros=True)
    c.random("X", "Y")
    c.define("lse(z)", "log(Sum(exp(z[j]), j))")
    c.define("soft(z, i)", "exp(z[i]) / Sum(exp(z[j]), j)")
    c.define("H(q)", "-Sum(q[i] * log(q[i]), i)")
    c.define("KL(q, r)", "Sum(q[i] * log(q[i] / r[i]), i)")
    c.define("plus(s)", "log(1 + exp(s))")
    c.define("h2(s)", "-s * log(s) - (1 - s) * log(1 - s)")
    c.define("row(x)", "Sum(J[x, i], i)")
    c.define("col(i)", "Sum(J[x, i], x)")
    c.define("score(x, i)", "Sum(eta[k] * f[k, x, i], k)")
    c.define("ell", "Sum(w[x] * O[x, i] * log(exp(score(x, i)) / Sum(exp(score(x, j)), j)), x, i)")
    c.define("fit(x)", "Sum(F[x, k] * eta[k], k)")
    return c.given(*hypotheses)


def read(line):
    given, _, claim = line.rpartition("|-")
    hypotheses = [text.strip() for text in given.split(";") if text]
    size = int(hypotheses.pop(0)[4:]) if given.startswith("n = ") else "n"
    return course(*hypotheses, n=size), claim.strip()


@pytest.mark.slow
@pytest.mark.parametrize("line", lines(TRUE))
def test_a_standard_result_takes_one_step(line):
    c, claim = read(line)
    verdict = c.check(claim)
    assert verdict, verdict


@pytest.mark.slow
@pytest.mark.parametrize("line", lines(FALSE))
def test_a_false_neighbour_is_refuted_and_no_tactic_proves_it(line):
    assert status(*read(line)) == "refuted"


@pytest.mark.parametrize("line", lines(NOT_PROVED))
def test_a_rule_keeps_to_its_conditions(line):
    assert status(*read(line)) != "proved"


@pytest.mark.parametrize(
    ("line", "method"),
    [
        ("KL(o, r) >= 0", "for every n, by log t ≤ t − 1"),
        ("E(X**2) >= E(X)**2", "for finite laws, as a sum of squares"),
        ("n = 3 |- KL(o, r) >= 0", "at size 3 only, by log t ≤ t − 1"),
        ("Sum(z[i], i) / n <= Max(z[i], i)", "for every n, term by term"),
    ],
)
def test_the_verdict_names_what_was_used(line, method):
    c, claim = read(line)
    assert c.check(claim).detail.partition(", given")[0] == method


def test_a_box_rests_on_the_books_bound_once_whoever_found_it():
    c = course()
    found, named = c.prove("KL(o, r) >= 0"), c.prove("log(t) <= t - 1", theory.log_bound)
    assert [used.label for used in found.uses] == [theory.log_bound.label]
    assert log_bound().statement.parts[0].claim == theory.log_bound.statement.parts[0].claim
    box = c.theorem("both", "Both", found, named)
    assert laid_out(box).foundations(str, str) == "Rests on log-bound. Nothing is cited."


def test_a_found_step_joins_a_chain_and_its_mark_can_be_printed():
    theorem = course().derive("bound", "H(q)", ("<= log(n)", "Gibbs"), ("<= n - 1", "the tangent"))
    assert "by log t ≤ t − 1" in laid_out(theorem).mark
    assert to_latex((laid_out(theorem).mark.removeprefix("✓ "),)).isascii()


@pytest.mark.parametrize(
    ("claim", "slack", "at"),
    [
        ("0 <= a", "a", None),
        ("0 <= -a**2", "a**2", None),
        ("0 < a**2", "a**2", None),
        ("a**2 == 0", "a**2", None),
        ("0 <= a * (t - 1 - log(t))", "a * (t - 1 - log(t))", "t"),
        ("0 <= log(t) + 1 - t", "log(t) + 1 - t", "t"),
        ("0 <= a - 1 - log(a)", "a - 1 - log(a)", "a"),
    ],
)
def test_the_kernel_refuses_a_slack_that_does_not_check(claim, slack, at):
    c = course()
    lemmas = (instance(log_bound(), t=parse_expression(c._scope, at)),) if at else ()
    proposal = Slack(parse_expression(c._scope, slack), lemmas)
    with pytest.raises(Undecided):
        kernel.prove(c._scope, goal_of(c, claim), [], Adviser(), slack=proposal)


def test_an_intermediate_claim_must_be_the_one_proved_and_under_the_same_hypotheses():
    c = course()
    goal = goal_of(c, "a + 1 > 0")
    needed = goal_of(c, "a > 0").claim
    then = kernel.prove(c._scope, assuming(goal, needed), [], Adviser())
    for other in (goal_of(c, "a**2 >= 0"), assuming(replace(goal, claim=needed), needed)):
        with pytest.raises(Undecided):
            kernel.by_way_of(c._scope, goal, kernel.prove(c._scope, other, [], Adviser()), then)
