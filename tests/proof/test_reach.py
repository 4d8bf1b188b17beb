"""Homework that the book never sets: each identity, and a plausible slip in it."""

import pytest

from mathlib.proof import Context

pytestmark = pytest.mark.slow


def logits():
    c = Context()
    c.index("i j k t", size="n")
    c.real("z[i]", "v[i]", "eps")
    c.positive("T")
    c.distribution("q[i]")
    c.define("Z", "Sum(exp(z[k]), k)")
    c.define("p(i)", "exp(z[i]) / Z")
    c.define("soft(z, i)", "exp(z[i] / T) / Sum(exp(z[k] / T), k)")
    c.define("KL", "Sum(p(i) * log(p(i) / q[i]), i)")
    return c


def layer():
    c = Context()
    c.index("i j k", size="n")
    c.index("a b", size="d")
    c.index("s", size="N")
    c.real("W[i, a]", "x[s, a]", "bias[i]", "r[s, i]", "lam")
    c.distribution("y[s, i]", zeros=True)
    c.define("z(s, i)", "Sum(W[i, a] * x[s, a], a) + bias[i]")
    c.define("p(s, i)", "exp(z(s, i)) / Sum(exp(z(s, k)), k)")
    c.define("L", "-Sum(y[s, i] * log(p(s, i)), s, i) / N")
    return c


def table():
    c = Context()
    c.index("x", size="m")
    c.index("y", size="n")
    c.positive("P[x, y]")
    c.assume("Sum(P[x, y], x, y) == 1")
    c.distribution("u[x]", "v[y]", "w[y]")
    c.define("Px(x)", "Sum(P[x, y], y)")
    c.define("Py(y)", "Sum(P[x, y], x)")
    c.define("HX", "-Sum(Px(x) * log(Px(x)), x)")
    c.define("HY", "-Sum(Py(y) * log(Py(y)), y)")
    c.define("HXY", "-Sum(P[x, y] * log(P[x, y]), x, y)")
    c.define("MI", "Sum(P[x, y] * log(P[x, y] / (Px(x) * Py(y))), x, y)")
    return c


def moments():
    c = Context()
    c.random("X", "Y")
    c.real("a", "b")
    c.define("mu", "E(X)")
    c.define("Var(X)", "E((X - E(X))**2)")
    c.define("Cov(X, Y)", "E((X - E(X)) * (Y - E(Y)))")
    return c


def logistic():
    c = Context()
    c.real("s", "y", "p")
    c.positive("gamma")
    c.assume("0 < p < 1")
    c.define("sigma(s)", "1 / (1 + exp(-s))")
    c.define("softplus(s)", "log(1 + exp(s))")
    c.define("logit(p)", "log(p / (1 - p))")
    return c


# A context, a left side, its value, and a wrong value.
HOMEWORK = [
    (
        logits,
        "D(Sum((p(i) - q[i])**2, i), z[j])",
        "2 * p(j) * (p(j) - q[j] - Sum(p(i) * (p(i) - q[i]), i))",
        "2 * (p(j) - q[j]) * p(j) * (1 - p(j))",
    ),
    (
        logits,
        "D(-Sum(((1 - eps) * delta(i, t) + eps / n) * log(p(i)), i), z[j])",
        "p(j) - (1 - eps) * delta(j, t) - eps / n",
        "p(j) - (1 - eps) * delta(j, t) - eps",
    ),
    (
        logits,
        "D(-(1 - p(t))**2 * log(p(t)), z[j])",
        "(2 * p(t) * (1 - p(t)) * log(p(t)) - (1 - p(t))**2) * (delta(t, j) - p(j))",
        "(1 - p(t))**2 * (p(j) - delta(t, j))",
    ),
    (
        logits,
        "D(T**2 * Sum(soft(v, i) * log(soft(v, i) / soft(z, i)), i), z[j])",
        "T * (soft(z, j) - soft(v, j))",
        "soft(z, j) - soft(v, j)",
    ),
    (logits, "D(KL, z[j])", "p(j) * (log(p(j) / q[j]) - KL)", "p(j) * log(p(j) / q[j])"),
    (logits, "D(log(Z)**2, z[j])", "2 * log(Z) * p(j)", "2 * log(Z) / Z"),
    (
        logits,
        "D(log(Z), z[i], z[j], z[k])",
        "p(i) * ((delta(i, j) - p(j)) * (delta(i, k) - p(k)) - p(j) * (delta(j, k) - p(k)))",
        "p(i) * (delta(i, j) - p(j)) * (delta(i, k) - p(k))",
    ),
    (
        logits,
        "D(Sum(p(i) * v[i], i), z[j])",
        "p(j) * (v[j] - Sum(p(i) * v[i], i))",
        "p(j) * (1 - p(j)) * v[j]",
    ),
    (
        layer,
        "D(L, W[j, b])",
        "Sum((p(s, j) - y[s, j]) * x[s, b], s) / N",
        "Sum((y[s, j] - p(s, j)) * x[s, b], s) / N",
    ),
    (layer, "D(L, bias[j])", "Sum(p(s, j) - y[s, j], s) / N", "Sum(p(s, j) - y[s, j], s)"),
    (
        layer,
        "D(Sum((z(s, i) - r[s, i])**2, s, i) / 2 + lam * Sum(W[i, a]**2, i, a), W[j, b])",
        "Sum((z(s, j) - r[s, j]) * x[s, b], s) + 2 * lam * W[j, b]",
        "Sum((z(s, j) - r[s, j]) * x[s, b], s) + lam * W[j, b]",
    ),
    (
        layer,
        "D(L, x[s, b])",
        "Sum((p(s, i) - y[s, i]) * W[i, b], i) / N",
        "(p(s, j) - y[s, j]) * W[j, b] / N",
    ),
    (
        layer,
        "D(L, W[i, a], W[j, b])",
        "Sum(p(s, i) * (delta(i, j) - p(s, j)) * x[s, a] * x[s, b], s) / N",
        "Sum(p(s, i) * (1 - p(s, j)) * x[s, a] * x[s, b], s) / N",
    ),
    (table, "MI", "HX + HY - HXY", "HXY - HX - HY"),
    (
        table,
        "MI",
        "Sum(Py(y) * Sum(P[x, y] / Py(y) * log(P[x, y] / Py(y) / Px(x)), x), y)",
        "Sum(P[x, y] / Py(y) * log(P[x, y] / Py(y) / Px(x)), x, y)",
    ),
    (
        table,
        "-Sum(u[x] * v[y] * log(u[x] * v[y]), x, y)",
        "-Sum(u[x] * log(u[x]), x) - Sum(v[y] * log(v[y]), y)",
        "Sum(u[x] * log(u[x]), x) * Sum(v[y] * log(v[y]), y)",
    ),
    (table, "Sum(P[x, y] * log(P[x, y] * m * n), x, y)", "log(m) + log(n) - HXY", "log(m + n) - HXY"),
    (
        table,
        "Sum(v[y] * log(2 * v[y] / (v[y] + w[y])) + w[y] * log(2 * w[y] / (v[y] + w[y])), y) / 2",
        "Sum(v[y] * log(v[y]) + w[y] * log(w[y]) - (v[y] + w[y]) * log((v[y] + w[y]) / 2), y) / 2",
        "Sum(v[y] * log(v[y]) + w[y] * log(w[y]) - (v[y] + w[y]) * log(v[y] + w[y]), y) / 2",
    ),
    (
        moments,
        "E((X - mu)**4)",
        "E(X**4) - 4 * mu * E(X**3) + 6 * mu**2 * E(X**2) - 3 * mu**4",
        "E(X**4) - 4 * mu * E(X**3) + 6 * mu**2 * E(X**2) - 4 * mu**4",
    ),
    (
        moments,
        "Var(a * X + b * Y)",
        "a**2 * Var(X) + b**2 * Var(Y) + 2 * a * b * Cov(X, Y)",
        "a**2 * Var(X) + b**2 * Var(Y)",
    ),
    (moments, "Cov(X + Y, X - Y)", "Var(X) - Var(Y)", "Var(X) + Var(Y)"),
    (moments, "E((X - a)**2)", "Var(X) + (mu - a)**2", "Var(X) + mu**2 - a**2"),
    (
        moments,
        "D(log(E(exp(a * X))), a, a)",
        "E(X**2 * exp(a * X)) / E(exp(a * X)) - (E(X * exp(a * X)) / E(exp(a * X)))**2",
        "E(X**2 * exp(a * X)) / E(exp(a * X))",
    ),
    (logistic, "softplus(s) - softplus(-s)", "s", "2 * s"),
    (logistic, "sigma(logit(p))", "p", "1 - p"),
    (
        logistic,
        "-y * log(sigma(s)) - (1 - y) * log(1 - sigma(s))",
        "Max(s, 0) - s * y + log(1 + exp(-Abs(s)))",
        "Max(s, 0) - s * y + log(1 + exp(-s))",
    ),
    (
        logistic,
        "D(sigma(s), s, s)",
        "sigma(s) * (1 - sigma(s)) * (1 - 2 * sigma(s))",
        "sigma(s) * (1 - sigma(s))**2",
    ),
    (logistic, "log((1 + tanh(s)) / (1 - tanh(s)))", "2 * s", "s"),
    (
        logistic,
        "D(-(1 - sigma(s))**gamma * log(sigma(s)), s)",
        "(1 - sigma(s))**gamma * (gamma * sigma(s) * log(sigma(s)) + sigma(s) - 1)",
        "(1 - sigma(s))**gamma * (sigma(s) - 1)",
    ),
    (logistic, "D(-p * log(p) - (1 - p) * log(1 - p), p)", "-logit(p)", "logit(p)"),
]


@pytest.mark.parametrize(("context", "left", "right", "wrong"), HOMEWORK, ids=[row[1] for row in HOMEWORK])
class TestHomework:
    def test_the_identity_is_proved(self, context, left, right, wrong):
        verdict = context().check(f"{left} == {right}")
        assert verdict.status == "proved", verdict

    def test_the_slip_is_refuted(self, context, left, right, wrong):
        verdict = context().check(f"{left} == {wrong}")
        assert verdict.status == "refuted", verdict
