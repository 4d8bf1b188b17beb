"""The functions that every course uses, ready to hand."""

from mathlib.proof import Context
from mathlib.proof.render import capture_displays


def standard(size: str | int = "n") -> Context:
    """A new context with the usual functions, the indices ``i j k`` up to `size`, and 0 log 0 = 0.

    ==========================  ========================================================
    ``sigmoid(s)``              1 / (1 + exp(−s)); ``softplus(s)`` and ``relu(s)`` too
    ``softmax(z)``              a vector, whose entries are ``softmax(z)[i]``
    ``logsumexp(z)``            log Σ exp(zᵢ)
    ``entropy(p)``              −Σ pᵢ log pᵢ
    ``cross_entropy(q, p)``     −Σ qᵢ log pᵢ
    ``KL(q, p)``                Σ qᵢ log(qᵢ / pᵢ)
    ``Var(X)``, ``Cov(X, Y)``   of random variables
    ==========================  ========================================================

    Each takes a vector of any length, or a matrix row by row. It declares no variable,
    so every letter but the indices is free for your own use.

    >>> c = standard()
    >>> c.real("z[i]")
    >>> c.check("D(logsumexp(z), z) == softmax(z)")
    proved: for every n
    """
    c = Context()
    c.assume("0 * log(0) == 0")
    c.index("i j k", size=size)
    with capture_displays():
        c.define("sigmoid(s)", "1 / (1 + exp(-s))")
        c.define("softplus(s)", "log(1 + exp(s))")
        c.define("relu(s)", "Max(s, 0)")
        c.define("softmax(z, i)", "exp(z[i]) / Sum(exp(z[k]), k)", tex=r"\mathrm{softmax}(<z>)_{<i>}")
        c.define("logsumexp(z)", "log(Sum(exp(z[k]), k))")
        c.define("entropy(p)", "-Sum(p[k] * log(p[k]), k)")
        c.define("cross_entropy(q, p)", "-Sum(q[k] * log(p[k]), k)")
        c.define("KL(q, p)", "Sum(q[k] * log(q[k] / p[k]), k)", tex=r"\mathrm{KL}(<q> \,\|\, <p>)")
        c.define("Var(X)", "E((X - E(X))**2)")
        c.define("Cov(X, Y)", "E((X - E(X)) * (Y - E(Y)))")
    return c
