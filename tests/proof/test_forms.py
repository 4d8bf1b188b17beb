"""Each form of the language is proved where true, refuted beside that, and typeset."""

import pytest

from mathlib.proof import StatementError
from mathlib.proof.render.printer import Printer
from mathlib.proof.syntax.hypotheses import with_condition
from mathlib.proof.syntax.parser import parse_claim, parse_expression
from mathlib.proof.syntax.plain import plain
from tests.proof.helpers import kernel_accepts, laid_out
from tools.samples.language_cases import cases, context

CONTEXT = context()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("true", "false", "hypotheses", "where"),
    [pytest.param(*case, id=f"{form}: {case[0]}") for form, *case in cases()],
)
def test_a_form_is_proved_and_its_neighbour_refuted(true, false, hypotheses, where):
    c = CONTEXT.given(*hypotheses)
    verdicts = [c.check(statement, where=where) for statement in (true, false)]
    assert [verdict.status for verdict in verdicts] == ["proved", "refuted"], verdicts
    scope = with_condition(c._scope, where)
    assert not kernel_accepts(scope.goal(parse_claim(scope, false)), tactics=False)
    claim = parse_claim(scope, true)
    assert Printer(scope).claim(parse_claim(scope, plain(claim))) == Printer(scope).claim(claim)


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("0.25 * e^r", r"0.25\,\mathrm{e}^{r}"),
        ("1e-3 - 2.5e4", r"10^{-3} - 2.5 \times 10^{4}"),
        ("r - sign(r)", r"r - \operatorname{sgn}(r)"),
        ("log2(t)", r"\log_{2}(t)"),
        ("r * (r > 0)", r"r\,{\mathbf{1}[r > 0]}"),
        ("r if i == j else 0", r"\begin{cases}r & \text{if } i = j \\ 0 & \text{otherwise}\end{cases}"),
        ("Sum(z[k + 1], (k, i, n - 1))", r"\sum_{k=i}^{n - 1} z_{k + 1}"),
        ("S[a, y[a]]", r"S_{a,y_{a}}"),
        ("W @ x + z", r"W\,x + z"),
        ("z @ A @ q", r"z^{\top}\,A\,q"),
        ("(z @ W + x) @ x", r"(z^{\top}\,W + x)\,x"),
        ("A @ (z @ B)", r"A\,(z^{\top}\,B)^{\top}"),
        ("outer(z - q, x)", r"(z - q)\,x^{\top}"),
        ("A * B @ A", r"(A \odot B)\,A"),
        ("A * (B @ A)", r"A \odot (B\,A)"),
        ("r - (-A).T", r"r - (-A)^{\top}"),
        ("A**2 + exp(A)", r"A^{\odot 2} + \operatorname{exp}_{\odot}(A)"),
        ("[[1, 2, 3], c]", r"\bigl[[1,\ 2,\ 3],\ c\bigr]"),
        ("(W @ x)[i]", r"(W\,x)_{i}"),
        ("D(L, o)", r"\frac{\partial L}{\partial o}"),
    ],
)
def test_a_form_is_typeset_as_it_was_written(text, printed):
    assert Printer(CONTEXT._scope)(parse_expression(CONTEXT._scope, text)) == printed


def test_a_verdict_tells_a_condition_from_a_hypothesis_for_all():
    assert "z[i] > z[j];" in CONTEXT.check("p(i) > p(j)", where="z[i] > z[j]").detail
    assert "z[i] >= z[j] for all i, j" in CONTEXT.given("z[i] >= z[j]").check("z[i] >= z[1]").detail
    theorem = CONTEXT.given("z[j] < z[1]", where="j != 1").derive(
        "top", "z[j]", ("< z[1]", ""), where="j > 1"
    )
    assert {r"z_{j} < z_{1} \text{ for all } j \text{ such that } j \ne 1", "j > 1"} <= set(
        laid_out(theorem).hypotheses
    )


def test_a_theorem_under_a_condition_is_used_only_where_that_holds():
    apart = CONTEXT.derive("apart", "delta(i, j)", ("== 0", ""), where="i != j")
    assert CONTEXT.check("delta(i, j) == 0", apart).status == "refuted"
    assert apart in CONTEXT.prove("delta(j, k) == 0", CONTEXT.use(apart, i="j", j="k"), where="j < k").uses


def test_independence_is_a_hypothesis_like_any_other():
    product = CONTEXT.derive("product", "E(X * Y)", ("== E(X) * E(Y)", ""))
    assert any("independent" in tex for tex in laid_out(product).hypotheses)
    assert CONTEXT.check("E(X * X) == E(X) * E(X)", CONTEXT.use(product, Y="X")).status == "refuted"
    assert not CONTEXT.check("E(X * Q[i]) == E(X) * E(Q[i])")


def test_a_counterexample_names_its_entry_and_its_labels():
    found = CONTEXT.check("W @ x == z").counterexample
    assert 1 <= found.values["entry"] <= found.values["n"]
    assert CONTEXT.refute("S[a, y[a]] == S[a, 1]", at={"S": [[0, 1]], "y": [2]}).counterexample


def extended(*hypotheses, **definitions):
    c = CONTEXT.given(*hypotheses)
    c.indicator("w")
    c.positive("T")
    for name, (parameters, body) in definitions.items():
        c.define(name + parameters, body)
    return c


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hypotheses", "statement", "status"),
    [
        (["h >= -1"], "w**(h + 1) * (1 - w) == 0", "refuted"),
        (["i < j < k", "z[i] <= z[j]"], "z[i] == z[j]", "refuted"),
        (["i != j and j != k", "A[i, j] == 0"], "A[i, i] == 0", "refuted"),
        ([], "Sum(j, (j, 1, i), (i, 1, n)) == n * (n + 1) * (n + 2) / 6", "proved"),
        ([], "Sum(q[k], (k, 1, i)) <= 1", "proved"),
        ([], "Sum(q[k], (k, 1, i)) < 1", "refuted"),
        ([], "Sum(z[k], (k, 1, i))**2 <= n * Sum(z[k]**2, (k, 1, i)) - 1", "refuted"),
        ([], "log(Sum(exp(z[k]), (k, 1, i))) <= logsumexp(z)", "proved"),
        (["m <= h <= n"], "Sum(1, (k, 1, m)) <= n", "refused"),
        (["1 <= h <= n", "n >= 2"], "Sum(z * h, (h, 1, 2))[h] == z[1] + 2 * z[2]", "refused"),
        ([], "min(n - i, i) >= 0", "refused"),
        ([], "(A @ B)^T == B^T @ A^T", "refused"),
        ([], "sum(softmax(A, 1)) == 1", "refused"),
        ([], "np.max(A, 1) >= 1", "refused"),
        ([], "sum(A, axis=r) == sum(A, axis=0)", "refused"),
    ],
)
def test_a_form_is_not_misread(hypotheses, statement, status):
    c = extended(*hypotheses)
    if status == "refused":
        with pytest.raises(StatementError):
            c.check(statement)
    else:
        assert c.check(statement).status == status


def test_the_end_of_a_sum_stays_in_range_through_a_definition():
    with pytest.raises(StatementError, match="ends a sum"):
        extended("1 <= h <= n", total=("(h)", "Sum(g, (g, 1, h))"))
    with pytest.raises(StatementError, match="shape"):
        extended("n >= 2", top=("(z)", "Sum(z[k], (k, 1, 2))")).check("top([r]) == r")


def test_a_restriction_through_a_third_index_must_be_spelt_out():
    with pytest.raises(StatementError, match="where="):
        CONTEXT.given("i < j", "j < k", "A[i, k] == 0")


def test_an_expectation_inside_a_definition_holds_its_argument_fixed():
    assert extended(g=("(r)", "E((X - r)**2)")).check("E(g(X)) == 2 * Var(X)")


def test_an_intermediate_may_pass_through_a_definition_at_another_length():
    assert extended(back=("", "W.T @ z"), M=("", "logsumexp(back)")).check("D(M, back) == softmax(back)")


def test_a_counterexample_can_be_described_with_other_names_for_its_sides():
    found = extended().check("1 + 1 == 3").counterexample
    assert found.described("mine", "yours").endswith("mine is 2 and yours is 3")
