"""What the checker's tests share."""

from mathlib.proof import Context
from mathlib.proof.judging.lemmas import read_lemma
from mathlib.proof.render import block_of
from mathlib.proof.syntax.parser import parse_claim
from tools.mutants.trial import kernel_accepts
from tools.samples.language_cases import lines

__all__ = ["goal_of", "kernel_accepts", "laid_out", "lines", "standard", "status"]


def standard(*hypotheses):
    c = Context()
    c.assume(*(h for h in hypotheses if "log(0)" in h))
    c.index("i j k", size="n")
    c.index("l", size="m")
    c.real("z[i]", "v[i]", "W[i, j]", "x[l]", "r", "s")
    c.positive("g[i]", "t")
    c.nonnegative("b[i]", "a")
    c.indicator("y[i]")
    c.distribution("q[i]")
    c.distribution("w[i]", zeros=True)
    c.random("X", "Y")
    c.define("Z", "Sum(exp(z[k]), k)")
    c.define("p(i)", "exp(z[i]) / Z")
    c.define("soft(z, i)", "p(i)")
    c.define("f(r)", "r * Sum(z[i] * r, i) + s")
    c.define("sigma(s)", "1 / (1 + exp(-s))")
    return c.given(*hypotheses)


def goal_of(c, statement):
    return c._scope.goal(parse_claim(c._scope, statement), through_sizes=True)


def status(c, statement, *uses):
    """The verdict, having checked that the kernel alone accepts nothing else."""
    verdict, lemmas = c.check(statement, *uses), [read_lemma(c._scope, c._results, use) for use in uses]
    values = [value for lemma in lemmas for value in lemma.values.values()]
    goal = c._scope.goal(parse_claim(c._scope, statement), values, through_sizes=True)
    assert kernel_accepts(goal, lemmas) == bool(verdict), verdict
    return verdict.status


def laid_out(theorem):
    """How a theorem is laid out."""
    return block_of(theorem._certificate)
