"""Sorts, bound variables and guards: what each one rules out, and what it must still allow."""

from dataclasses import replace

import pytest

from mathlib import theory
from mathlib.proof import Context, ProofError, StatementError
from mathlib.proof.errors import IllFormed
from mathlib.proof.syntax.operations import Op, Sort
from mathlib.proof.syntax.substitute import substitute, whole
from mathlib.proof.syntax.tree import IMAGINARY, ONE, TWO, ZERO, Claim, Node, add, apply, div, var
from mathlib.proof.working.replay import declarations_of, declare
from tests.proof.helpers import goal_of, kernel_accepts, status


@pytest.fixture
def c():
    c = Context()
    c.assume("0 * log(0) == 0")
    c.index("i j k", size="n")
    c.real("x", "y", "w", "r", "z[i]", "u[i]", "v[i]", "A[i, j]")
    c.integer("m")
    c.distribution("q[i]", zeros=True)
    c.random("X[i]", "U", "V", "W")
    return c


def test_an_operand_that_is_too_wide_is_cast_when_a_tree_is_built():
    assert apply(Op.LOG, var("x")).args == (var("x"),)
    assert apply(Op.LOG, IMAGINARY).args[0].op is Op.AS_REAL
    assert apply(Op.FACTORIAL, div(ONE, TWO)).args[0].op is Op.AS_WHOLE


def test_a_value_that_is_too_wide_is_cast_when_it_is_substituted():
    successor = add(var("m", sort=Sort.WHOLE), ONE)
    assert substitute(successor, {"m": TWO}) == add(TWO, ONE)
    assert substitute(successor, {"m": var("x")}).args[0].op is Op.AS_WHOLE


def test_what_no_cast_can_mend_cannot_be_built():
    i, a = Node(Op.INDEX, name="i", size="n"), Node(Op.INDEX, name="a", size="m")
    for build in (
        lambda: Node(Op.SUM, (ONE, ZERO)),
        lambda: add(whole(var("z", i)), ONE),
        lambda: var("z", var("x")),
        lambda: var("z", ZERO),
        lambda: apply(Op.EXP, ONE, ONE),
        lambda: substitute(var("z", i), {i: a}),
        lambda: substitute(var("z", i), {"z": ONE}),
        lambda: substitute(var("x"), {"x": whole(var("z", i))}),
    ):
        with pytest.raises(IllFormed):
            build()


def test_the_kernel_does_not_believe_a_sort_that_a_variable_lacks(c):
    forged = apply(Op.FACTORIAL, apply(Op.ABS, var("x", sort=Sort.WHOLE)))
    assert not kernel_accepts(replace(goal_of(c, "x > 0"), claim=Claim(forged, ">", ZERO)))


@pytest.mark.parametrize("value", ["I", "x + I * y", "exp(I * x)"])
def test_a_theorem_about_real_numbers_takes_no_complex_value(c, value):
    with pytest.raises(StatementError, match="may not be real"):
        c.check("n < 40", c.use(c.prove("x**2 >= 0"), x=value))


def test_a_complex_formula_with_a_real_value_is_a_real_value(c):
    bound = c.cite("bound", "", "exp(x) >= 1 + x + x**2/2 + x**3/6", source="Taylor")
    assert c.check("exp(2*y) >= 1 + 2*y + 2*y**2 + 4*y**3/3", c.use(bound, x="(1 + I) * (1 - I) * y"))


def test_a_theorem_about_whole_numbers_says_nothing_of_others(c):
    assert status(c, "sin(pi * x) == 0", c.use(c.prove("sin(pi * m) == 0"), m="x")) == "refuted"


def test_a_cited_theorem_that_is_false_at_its_values_proves_nothing(c):
    wrong = c.cite("wrong", "", "x + 2**x != 1099511627816", source="a misprint")
    with pytest.raises(ProofError, match="wrong is false at"):
        c.check("n < 40", c.use(wrong, x="40"))
    assert not c.given("y == 40").check("y * n < 10**9", c.use(wrong, x="y"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hypotheses", "claim", "expected"),
    [
        (["y == (-1)**m", "m == 2*x"], "y > 0", "refuted"),
        (["m == 2*x", "y == (-1)**m"], "y**2 == 1", "proved"),
        (["y == r**m", "m == 2*x", "r != 0"], "y > 0", "refuted"),
        ([], "max(I, 0) == (1 + I)/2", "refuted"),
        ([], "max(I * I, 0) == 0", "proved"),
        ([], "(I > I) == 0", "refuted"),
        ([], "(I == 0) == 0", "proved"),
        (["x == 0"], "D(abs(1 + I*x), x) == I", "refuted"),
        ([], "q @ log(q) == Sum(q[i] * log(q[i]), i)", "proved"),
        ([], "trace(outer(q, log(q + 1))) == q @ log(q + 1)", "proved"),
        ([], "Sum(Sum(s, (s, 1, n)), (s, 0, 3)) == 6*n", "refuted"),
        ([], "Sum(Sum(s, (s, 1, n)), (s, 0, 3)) == 2*n*(n + 1)", "proved"),
        ([], "Sum(Sum(s, (s, 0, 3)), (s, 1, n)) == 6*n", "proved"),
        ([], "Integral(Sum(s, (s, 1, n)), (s, 0, 1)) == n*(n + 1)/2", "proved"),
        (["i < j", "0 <= z[i] <= z[j]"], "z[i] == z[j]", "refuted"),
        (["i < j", "0 <= z[i] <= z[j]"], "z[j] >= 0", "proved"),
        (["i < n", "z[i + 1] == z[i] + r"], "z[i + 1] == z[i] + r", "proved"),
        (["i < n", "z[i + 1] == z[i] + r"], "z[i + 1] == z[i]", "refuted"),
    ],
)
def test_verdicts(c, hypotheses, claim, expected):
    assert status(c.given(*hypotheses), claim) == expected


def test_a_definition_keeps_its_domain_at_a_wider_argument(c):
    c.define("relu(x)", "max(x, 0)")
    c.define("twice(x)", "2 * relu(x)")
    c.define("square(m)", "m**2")
    assert "undefined" in c.check("twice(I) == 1 + I").detail
    assert [status(c, claim) for claim in ("square(I) == -1", "square(1/2) == 1/4")] == ["proved"] * 2


def test_a_counter_is_not_an_index_to_sum_over(c):
    with pytest.raises(StatementError, match="declared index"):
        c.check("Sum(Sum(1, s), (s, 0, n)) == n**2")


def test_a_condition_on_a_bound_variable_is_not_mixed_with_a_hypothesis_on_its_namesake(c):
    with pytest.raises(StatementError, match="out of range"):
        c.given("m < n").check("Sum(z[i + 1] if i <= m else 0, (m, 0, 3)) == 0")


def test_a_number_that_keeps_a_subscript_in_range_cannot_be_a_parameter(c):
    c.assume("m < n")
    c.define("g(i)", "z[i + 1] if i <= m else 0")
    with pytest.raises(StatementError, match="cannot be a parameter"):
        c.define("f(m, i)", "g(i)")


@pytest.mark.parametrize(("head", "body"), [("sym(M)", "(M + M.T)/2"), ("dist(a, b)", "norm(a - b)**2")])
def test_a_new_parameter_that_is_used_as_an_array_must_be_declared(c, head, body):
    with pytest.raises(StatementError, match="used as an array"):
        c.define(head, body)


@pytest.mark.parametrize("body", ["sum(a * v)", "(a * v) @ v", "total(a * v)", "norm(a - v)", "scaled(a)"])
def test_a_definition_is_applied_to_each_entry_only_if_it_works_entry_by_entry(c, body):
    c.define("total(z)", "Sum(z[i], i)")
    c.define("scaled(x)", "sum(x * z)")
    c.define("f(a)", body)
    assert c.check("f(x) == f(x)")
    with pytest.raises(StatementError, match="takes a single number"):
        c.check("f(u) == f(u)")
    c.define("g(a)", "a * sum(v)")
    assert c.check("g(u) == u * sum(v)")


def test_a_sum_within_a_function_depends_on_every_entry(c):
    c.independent("X[i]")
    c.define("g(i)", "abs(X[i] + Sum(X[k], k))")
    factorised = "Sum(E(g(i)) * E(X[j]), i, j) + Sum(E(g(i) * X[i]) - E(g(i)) * E(X[i]), i)"
    assert not kernel_accepts(goal_of(c, f"Sum(E(g(i) * X[j]), i, j) == {factorised}"))


def test_a_theorem_cannot_be_moved_to_another_law(c):
    c.independent("U", "V")
    product = c.prove("E(U * V) == E(U) * E(V)")
    with pytest.raises(StatementError, match="no variable probabilities"):
        c.check("E(W * U * V) == E(W * U) * E(W * V)", c.use(product, probabilities="probabilities * W"))


def test_a_hypothesis_about_independent_entries_holds_however_they_fall(c):
    c.independent("X[i]")
    assert c.given("Sum(X[i], i) == 0").check("E(Sum(X[i], i)**2) == 0").status != "refuted"
    assert c.given("X[i] >= X[j]").check("E(X[i]**2) == E(X[i] * X[j])").status != "refuted"


@pytest.mark.parametrize("where", ["not (w > 0 or 0 < x < 1)", "not (not (x < 0 or x > 1) or w > 0)"])
def test_no_part_of_a_condition_is_lost(c, where):
    assert c.check("x != 1/2", where=where).status != "refuted"
    assert c.check("w <= 0", where=where)


def test_a_condition_that_no_index_meets_leaves_nothing_to_refute(c):
    assert c.check("z[k] == 0", where="i < 0").status == "undecided"


def test_a_hypothesis_keeps_its_range_when_a_name_is_defined_again(c):
    c.define("f(i)", "z[i]")
    c.assume("f(i) > 0")
    c.assume("i > 1")
    c.real("b")
    c.define("f(i)", "z[i] + b")
    for context in (c, declare(Context(), declarations_of(c))):
        assert context.check("z[1] + b > 0")


def test_a_hypothesis_goes_when_the_one_that_confined_it_goes():
    c = Context()
    c.index("i", size="n")
    c.real("z[i]")
    c.assume("i < n")
    c.assume("z[i] > 0")
    with pytest.warns(UserWarning, match="no longer makes sense"):
        c.index("i", size="N")
    assert c.check("z[i] > 0").status == "refuted"


@pytest.mark.parametrize("claim", ["3!=7", "5!=120", "n!=n*(n-1)!", "x^3/3!=x^3/6", "1 < 4!/2!=12", "n!=0"])
def test_a_bang_before_an_equals_sign_has_two_readings(c, claim):
    with pytest.raises(StatementError, match="two ways"):
        c.check(claim)


@pytest.mark.parametrize("claim", ["3 != 7", "3! = 6", "x^2+1!=0", "exp(x)!=0"])
def test_a_space_or_a_real_number_leaves_one_reading(c, claim):
    assert c.check(claim)
    assert c.given("i!=j").check("delta(i, j) == 0")


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("(A + A.T)(A - A.T) == A", "write @ here"),
        ("(A + x*I) @ v == A @ v + x*v", r"eye\(n\)"),
        ("A @ A.T == I", r"eye\(n\)"),
        ("Max(u, i) >= 1", "no i in this"),
        ("Min(x, j) == x", "no j in this"),
        ("√4x == 2*x", "two ways"),
        ("√x² == |x|", "two ways"),
        ("2³⁻¹ == 7", "one whole number"),
    ],
)
def test_blackboard_notation_with_another_meaning_is_refused(c, claim, message):
    with pytest.raises(StatementError, match=message):
        c.check(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "2(A + A) * A == 4 * A**2",
        "max(1, i) == i",
        "Min(i, j) <= i",
        "√2√2 == √(2)²",
        "x²^3 == x**6",
        "A²ᵀ == (A.T)²",
    ],
)
def test_its_neighbours_have_one_meaning(c, claim):
    assert c.check(claim)


def test_a_later_condition_need_be_defined_only_where_it_is_reached(c):
    assert c.check("(log(x) if x > 0 and log(x) > 1 else 0) >= 0").status != "refuted"
    assert c.check("(x <= 0 or log(x) < x) == 1").status != "refuted"


def test_a_random_argument_is_not_held_fixed_within_an_expectation_by_a_guess(c):
    c.define("mse(a)", "E((a - V)**2)")
    c.define("twice(a)", "2 * mse(a)")
    assert c.check("twice(E(V)) <= twice(x)")
    with pytest.raises(StatementError, match="declare a as random"):
        c.check("twice(V) == 0")


def test_a_correction_leaves_a_constant_a_constant(c):
    c.define("a", "1")
    c.define("g", "a * e**x")
    c.real("e b")
    c.define("a", "b")
    assert c.check("g == b * exp(x)")


def test_a_function_of_an_array_with_no_definition_is_undecided(c):
    c.function("G(z)")
    assert c.check("G(z) >= 0").status == "undecided"


@pytest.mark.parametrize(
    ("hypotheses", "claim", "allowed"),
    [
        (["r == 2", "x == 0"], "1 / (1 + D(x**r, x)) == 1", {"proved"}),
        ([], "sqrt(D(x * abs(x), x)) >= 0", {"proved", "undecided"}),
        ([], "D(x * (x > 0) + x * (x < 0), x) == Integral(1, (h, 0, 1))", {"proved", "undecided"}),
        (["x == 1"], "(1 - x) * atanh(x) == 0", {"refuted"}),
        (["x == 0"], "2 * Product([log(x), 0]) == 0", {"refuted"}),
        (["m >= 0", "factorial(m) * y > x", "m == r - 1", "r == 0"], "x < y", {"undecided"}),
    ],
)
def test_the_kernel_and_the_search_agree_at_edges(c, hypotheses, claim, allowed):
    assert c.given(*hypotheses).check(claim).status in allowed


def test_an_expectation_beside_a_random_variable_keeps_its_independence(c):
    c.independent("U", "V", "W")
    claim = "Limit(U + E(abs(U + W) * V), h, 0) == Limit(U + E(abs(U + W)) * E(V), h, 0)"
    assert c.check(claim).status != "refuted"


def test_nothing_is_proved_unless_the_search_tried_a_point(monkeypatch):
    monkeypatch.setattr("mathlib.proof.search.trials.Search.run", lambda *_, **__: None)
    assert theory.standard().check("1 + 1 == 2").status == "undecided"


@pytest.mark.parametrize(
    "claim",
    [
        "g * log(sqrt(1 / g)) == -g * log(g) / 2",
        "g * log(p / (p / g)) == g * log(g)",
        "(1 / p if D(max(x, 0)**2, x) >= 0 else 0) == 1 / p",
        "(1 / p if D(g**p, g) >= 0 else 0) == 1 / p",
        "2 * log(1 + D(x * abs(x), x)) >= 0",
        "2 * log(1 + D(g**p, g)) == 2 * log(1 + p * g**(p - 1))",
    ],
)
def test_an_operation_is_not_blamed_when_the_search_has_no_value_for_another_part(claim):
    c = Context()
    c.real("x")
    c.nonnegative("g")
    c.positive("p")
    c.assume("0 * log(0) == 0", "p > 1")
    assert c.check(claim).status != "refuted"


def test_a_derivative_by_a_complex_name_must_be_the_same_in_every_direction():
    c = Context()
    c.real("x y")
    c.define("Z", "x + I * y")
    assert c.check("D(Z**2, Z) == 2 * Z")
    assert not c.check("D(abs(Z)**2, Z) == 2 * x")
    assert not c.check("D(abs(Z)**2, Z, 2) == 2")


@pytest.mark.parametrize(
    ("size", "claim"), [("outcome", "X * (outcome - 1) == 0"), ("entry", "u * (entry - 1) == 0")]
)
def test_a_size_may_have_a_name_that_counterexamples_use(size, claim):
    c = Context()
    c.index("i", size=size)
    c.index("j", size=3)
    c.random("X")
    c.real("w[i]", "u[j]")
    c.assume("Sum(w[i], i) == 1", "w[i] >= 0.51")
    assert c.check(claim).status != "refuted"


def test_what_exists_may_not_vary_with_an_index_that_a_condition_has_fixed():
    c = Context()
    c.index("i", size="n")
    c.real("x W")
    exists = c.cite("exists", "Some number equals x.", "W == x", source="arithmetic", exists="W")
    assert c.check("W == 2", c.use(exists, x="2"))
    assert not c.check("W == i", c.use(exists, x="i"), where="i >= 1")


def test_an_extreme_over_some_indices_that_it_holds_and_some_that_it_lacks_is_refused():
    c = Context()
    c.index("i j", size="n")
    assert c.check("Min(j, i) <= i")
    with pytest.raises(StatementError, match="there is no i in this"):
        c.check("Min(j, i, j) == 1")
