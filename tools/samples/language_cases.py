"""Each form of the language: true statements, and beside each a false neighbour.

A line is ``true ~ false``, and then perhaps ``; hypothesis`` or ``; where condition``. In the false half,
``...`` stands for the true one's left side and relation.
"""

import re

from mathlib import theory


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


FORMS = {
    "decimals and everyday names": """
        0.25 * e^r == exp(r) / 4 ~ ... exp(r) / 5
        0.1 + 0.2 == 0.3 ~ ... 0.30000000000000004
        1e-3 * 2.5E2 == .25 ~ ... 2.5
        abs(r) == sqrt(r^2) ~ ... r
        |r - s| = |s - r| ~ ... |r| - |s|
        max(r, s, 0) >= min(r, s) ~ ... r + s
        tan(r) * cos(r) == sin(r) ~ ... cos(r) ; cos(r) != 0
        sign(r) * r == abs(r) ~ ... r
        sign(-r) == -sign(r) ~ ... sign(r)
        log2(8 * t) == 3 + log(t) / log(2) ~ ... 3 + log(t)
        log10(1000) == 3 ~ ... log(1000)
        2(s + 1)r == 0 ~ ... 1 ; r == 0
        (r + 1)(r - 1) == r² - 1 ~ ... r² + 1
        np.exp(ln(t)) == √t * √t ~ ... √t
        (h + 1)! == (h + 1) * h! ~ ... h * h! ; h >= 0
        D(abs(r), r) == sign(r) ~ ... 1 ; r != 0
    """,
    "roots, angles and factorials": """
        (7 + 5 * sqrt(2))^(1/3) == 1 + sqrt(2) ~ ... 1 + sqrt(2) + 1e-30
        sqrt(3 + sqrt(5)) + sqrt(3 - sqrt(5)) == sqrt(10) ~ ... sqrt(10 + 1e-60)
        sin(pi / 12) == (sqrt(6) - sqrt(2)) / 4 ~ ... (sqrt(6) + sqrt(2)) / 4
        cos(r) == 1 - 2 * sin(r / 2)^2 ~ ... 1 - 2 * cos(r / 2)^2
        sin(20r) == 2 * sin(10r) * cos(10r) ~ ... sin(10r) * cos(10r)
        1 / (1 + I) == (1 - I) / 2 ~ ... (1 + I) / 2
        abs(3 + 4I) == 5 ~ ... 7
        n / n! == 1 / (n - 1)! ~ ... 1 / n!
        (2r - 2s)^3000 == 2^3000 * (s - r)^3000 ~ ... 2^2999 * (s - r)^3000
    """,
    "a maximum over an index": """
        max(z) >= z[i] ~ ... z[i] + 1
        Max(z[i], i) == max(z) ~ ... min(z)
        exp(z[i] - max(z)) <= 1 ~ ... 1/2
        softmax(z - max(z)) == softmax(z) ~ ... softmax(-z)
    """,
    "conditions": """
        r * (r > 0) == max(r, 0) ~ ... abs(r)
        (r > 0) + (r <= 0) == 1 ~ (r > 0) + (r < 0) == 1
        Sum(z[i] * (z[i] > 0), i) == Sum(relu(z[i]), i) ~ ... sum(z)
        (r if r > s else s) == max(r, s) ~ ... min(r, s)
        (exp(log(r)) if r > 0 else 0) == max(r, 0) ~ (exp(log(r)) if r >= 0 else 0) == max(r, 0)
        D(p(i), z[j]) == p(i) * (1 - p(i)) if i == j else -p(i) * p(j) ~ ... p(i) - p(i)**2 if i == j else 0
        (i == j) == delta(i, j) ~ ... (i <= j)
        (i < j) + (i == j) + (i > j) == 1 ~ (i <= j) + (i >= j) == 1
        (r > 0 and s > 0) <= (r > 0 or s > 0) ~ (r > 0 or s > 0) <= (r > 0 and s > 0)
        D(relu(r), r) == (r > 0) ~ ... (r < 0) ; r != 0
        D(Sum(relu(z[k]), k), z[i]) == (z[i] > 0) ~ ... 1 ; z[k] != 0
        D(relu(z[i]), z[i]) == (z[i] > 0) ~ ... 1 ; where z[i] != 0
        D(r**2 / 2 if abs(r) <= 1 else abs(r) - 1/2, r) == 1 ~ ... r ; r > 1
    """,
    "distinct and particular indices": """
        D(p(i), z[j]) == -p(i) * p(j) ~ ... p(i) * p(j) ; i != j
        D(p(i), z[j]) == -p(i) * p(j) ~ ... 0 ; delta(i, j) == 0
        D(p(i), z[j]) == p(i) * (1 - p(i)) ~ ... p(i) ; where i == j
        p(i) > p(j) ~ ... 2 * p(j) ; where z[i] > z[j]
        Sum(p(i), i) == 1 ~ ... 1 - p(j) ; i != j
        A[i, j] == 0 ~ A[j, i] == 0 ; j > i ; A[i, j] == 0
        p(1) > p(2) ~ ... p(n) ; z[1] > z[2] ; n >= 2
        D(logsumexp(z), z[n]) == p(n) ~ ... p(1)
        q[n] <= 1 ~ ... 1/2
        D(z[i + 1] - z[i], z[i]) == -1 ~ ... 0 ; where i < n
        D(softmax(c)[u], c[v]) == -softmax(c)[u] * softmax(c)[v] ~ ... 0 ; u != v
        softmax(c)[u] > softmax(c)[v] ~ ... 1/3 ; where c[u] > c[v]
    """,
    "partial sums": """
        Sum(z[k], (k, 1, i)) == Sum(z[k], (k, 1, i - 1)) + z[i] ~ ... Sum(z[k], (k, 1, i - 1))
        Sum(z[k], (k, 1, i)) + Sum(z[k], (k, i + 1, n)) == sum(z) ~ ... sum(z) + z[i]
        D(Sum(z[k], (k, 1, i)), z[j]) == (j <= i) ~ ... (j < i)
        Sum(k, (k, 1, i)) == i * (i + 1) / 2 ~ ... i * (i - 1) / 2
        Sum(g**2, (g, 0, n)) == n * (n + 1) * (2n + 1) / 6 ~ ... n**3
        Sum(z[k + 1] - z[k], (k, 1, n - 1)) == z[n] - z[1] ~ ... z[n]
        Sum(exp(z[j]) / Sum(exp(z[k]), (k, 1, i)), (j, 1, i)) == 1 ~ ... i / n
        Sum(Sum(A[i, j], (j, 1, i)), i) == Sum(Sum(A[i, j], (i, j, n)), j) ~ ... sum(A)
        Sum((1 - t) * t**(i - k), (k, 1, i)) == 1 - t**i ~ ... 1 - t**(i + 1) ; t < 1
        Sum(r**g, (g, 0, n - 1)) == (1 - r**n) / (1 - r) ~ ... (1 - r**(n + 1)) / (1 - r) ; r != 1
        log(Product(q[k], (k, 1, i))) == Sum(log(q[k]), (k, 1, i)) ~ ... sum(log(q))
        Sum(t**(k - i) * z[k], (k, i, n)) == z[i] + t * Sum(t**(k - i - 1) * z[k], (k, i + 1, n)) ~ ... z[i]
    """,
    "labels": """
        D(-Sum(log(P(a, y[a])), a), S[b, k]) == P(b, k) - delta(k, y[b]) ~ ... P(b, k) - 1
        Sum((k == y[a]) * log(P(a, k)), k) == log(P(a, y[a])) ~ ... log(P(a, 1))
        P(a, y[a]) <= 1 ~ ... 1/2
        -log(P(a, y[a])) == logsumexp(S[a]) - S[a, y[a]] ~ ... -S[a, y[a]]
    """,
    "integers": """
        cos(2 * pi * h) == 1 ~ cos(pi * h) == 1
        (-1)**(2 * h) == 1 ~ (-1)**h == 1
        h >= 1 ~ ... 2 ; h > 0
        z[h] <= max(z) ~ ... z[1] ; 1 <= h <= n
    """,
    "joint tables": """
        Sum(Sum(J[a, i], i), a) == 1 ~ Sum(J[a, i], i) == 1
        Sum(J[a, i], a) <= 1 ~ ... 1/2
        sum(J) == 1 ~ ... m
    """,
    "independence": """
        E(X * Y) == E(X) * E(Y) ~ E(X * X) == E(X) * E(X)
        Var(X + Y) == Var(X) + Var(Y) ~ Var(X - Y) == Var(X) - Var(Y)
        E(exp(s * (X + Y))) == E(exp(s * X)) * E(exp(s * Y)) ~ ... E(exp(s * X)) + E(exp(s * Y))
        Var(sum(Q)) == Sum(Var(Q[i]), i) ~ ... n * Var(Q[1])
        Cov(Q[i], Q[j]) == 0 ~ ... Var(Q[i]) ; i != j
        Var(Q @ K) == n ~ ... 1 ; E(Q[i]) == 0 ; E(K[i]) == 0 ; E(Q[i]**2) == 1 ; E(K[i]**2) == 1
    """,
    "matrices": """
        D(sum((W @ x - z)**2) / 2, W) == outer(W @ x - z, x) ~ ... 2 * outer(W @ x - z, x)
        D(norm(W @ x - z)**2, x) == 2 * W.T @ (W @ x - z) ~ ... W.T @ (W @ x - z)
        D(p, z) == diag(p) - outer(p, p) ~ ... diag(p)
        D(log(p), z) == eye(n) - outer(ones(n), p) ~ ... eye(n) - outer(p, ones(n))
        D(z @ A @ z, z) == (A + A.T) @ z ~ ... 2 * A @ z
        D(W @ x, x) == W ~ ... -W
        trace(A @ B) == trace(B @ A) ~ ... trace(A * B)
        (A @ B).T == B.T @ A.T ~ ... A.T @ B.T
        D(trace(A @ B), A) == B.T ~ ... B
        (W @ x)[i] == Sum(W[i, a] * x[a], a) ~ ... W[i, 1] * x[1]
        sum(softmax(S), axis=1) == 1 ~ sum(softmax(S), axis=0) == 1
        D(cross_entropy(q, softmax(z)), z) == softmax(z) - q ~ ... q - softmax(z)
        D(sigmoid(z), z) == diag(sigmoid(z) * (1 - sigmoid(z))) ~ ... diag(sigmoid(z))
        [[1, 2], [3, 4]] @ [r, s] == [r + 2s, 3r + 4s] ~ ... [r + 3s, 2r + 4s]
    """,
    "a definition at another length": """
        sum(softmax(x)) == 1 ~ sum(softmax(x)) == n / m
        entropy(ones(m) / m) == log(m) ~ ... log(n)
        softmax([r, 0])[1] == sigmoid(r) ~ ... sigmoid(-r)
        entropy(softmax(x)) == logsumexp(x) - softmax(x) @ x ~ ... logsumexp(z) - softmax(x) @ x
        sum(softmax(W), axis=1) == 1 ~ sum(softmax(W), axis=0) == 1
    """,
    "derivatives by an intermediate": """
        D(L, o(i)) == softmax(o)[i] - q[i] ~ ... softmax(o)[i]
        D(L, W) == outer(D(L, o), x) ~ ... -outer(D(L, o), x)
        D(L, x) == W.T @ D(L, o) ~ ... W.T @ o
        D(L, o, o) == diag(softmax(o)) - outer(softmax(o), softmax(o)) ~ ... diag(softmax(o))
        D(-Sum(q[k] * log(p(k)), k), p(i)) == -q[i] / p(i) ~ ... p(i) - q[i]
    """,
}


def context():
    c = theory.standard()
    c.index("a b", size="m")
    c.index("u v", size=3)
    c.index("y[a]", size="n")
    c.real("r s z[i] x[a] c[u] W[i, a] A[i, j] B[i, j] S[a, i]")
    c.positive("t")
    c.integer("h")
    c.distribution("q[i]")
    c.distribution("J[a, i]", joint=True)
    c.random("X Y Q[i] K[i]")
    c.independent("X", "Y")
    c.independent("Q[i]", "K[i]")
    c.define("p", "softmax(z)")
    c.define("P", "softmax(S)")
    c.define("o", "W @ x + z")
    c.define("L", "-q @ log(softmax(o))")
    return c


def cases():
    """The form, the true statement, the false one, the hypotheses, and the condition or None."""
    for form, text in FORMS.items():
        for line in lines(text):
            pair, *given = line.split(" ; ")
            true, false = pair.split(" ~ ")
            relations = (
                m
                for m in re.finditer(r" [=<>]=? ", true)
                if true.count("(", 0, m.end()) == true.count(")", 0, m.end())
            )
            false = false.replace("... ", true[: next(relations).end()])
            where = next((g.removeprefix("where ") for g in given if g.startswith("where ")), None)
            yield form, true, false, [g for g in given if not g.startswith("where ")], where
