"""What each shared result must say.

The tactics can often prove a step without the lemma that it names. So a chapter might still build on a lemma
that had been weakened, and display it, if nothing held the lemma to its statement.
"""

from mathlib.proof.syntax.plain import plain

_PAIR = "q >= 0; p > 0"
_FEASIBLE = "w > 0; q >= 0; Ef(p, k) == Delta[k]; Ef(q, k) == Delta[k]"
_CHOICE = "T > 0; q >= 0; Sum(q[i] * z[i], i) + T * H(q)"
PROMISED = {
    "log-bound": "t > 0; log(t) <= t - 1",
    "one-outcome-bound": "a >= 0; b > 0; a * log(a / b) >= a - b",
    "gibbs": f"{_PAIR}; KL(q, p) >= 0",
    "one-outcome-sharper": "a >= 0; b > 0; a * log(a / b) >= a - b + (sqrt(a) - sqrt(b))**2",
    "strict-gibbs": f"{_PAIR}; KL(q, p) >= Sum((sqrt(q[i]) - sqrt(p[i]))**2, i)",
    "gibbs-equality": f"{_PAIR}; KL(q, p) == 0; q[i] == p[i]",
    "softmax-is-the-maximum": f"{_FEASIBLE}; H(p) - H(q) >= 0",
    "no-room-to-differ": f"{_FEASIBLE}; H(q) >= H(p); Sum(w[x] * KL(x), x) <= 0",
    "softmax-is-unique": f"{_FEASIBLE}; H(q) >= H(p); q[x, y] == p(x, y)",
    "softmax-jacobian": "D(p(i), z[j]) == p(i) * (delta(i, j) - p(j))",
    "softmax-as-a-choice": f"{_CHOICE} == T * A(z / T) - T * KL(q, p)",
    "soft-maximum": f"{_CHOICE} <= T * A(z / T)",
    "soft-maximum-is-reached": "T > 0; Sum(p(i) * z[i], i) + T * H(p) == T * A(z / T)",
    "soft-maximum-is-unique": f"{_CHOICE} == T * A(z / T); q[i] == p(i)",
}
_DOMAINS = {"positive": "> 0", "nonnegative": ">= 0"}


def statement_of(theorem):
    """Its domains, any fixed sizes, its hypotheses and its claim."""
    (goal,) = theorem.statement.parts
    limited = {name: v.domain for name, v in goal.variables.items() if v.domain != "real"}
    said = [f"{name} {_DOMAINS.get(domain, domain)}" for name, domain in limited.items()]
    said += [f"size {size}" for size in goal.sizes if isinstance(size, int)]
    return "; ".join([*said, *map(plain, (*goal.hypotheses, goal.claim))])
