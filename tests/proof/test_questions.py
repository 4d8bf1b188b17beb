"""A reader's answer to a question."""

import json

import pytest

from mathlib.proof import ProofError, StatementError, answer
from mathlib.proof.recipes import Call, EarlierResult, Recipe
from mathlib.proof.render import WITH_RECIPES, Asked
from mathlib.proof.working.replay import prove_again, prove_recipe, question_of
from tests.proof.helpers import laid_out, standard


@pytest.fixture(autouse=True)
def slope():
    return standard().question(
        "slope", "The slope of `sigma(s)`.", "D(sigma(s), s)", using="sigma s", without="tanh"
    )


@pytest.mark.parametrize(
    "text", ["sigma(s)(1 - sigma(s))", " = σ(s) * σ(−s)", "e^s / (1 + e^s)²", "0.25 / cosh(s/2)^2"]
)
def test_any_correct_form_is_accepted(text):
    assert answer("slope", text).status == "proved"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("7/4 * log(2)", "1.75 ln 2"),
        ("1 / log(2) - 1", "1/log 2 - 1"),
        ("0.91", "91%"),
        ("[1/8, 2/8, 5/8]", "(1/8, 25%, 5/8)"),
        ("[1/8, 2/8, 5/8]", "(1, 2, 5) / 8"),
        ("[1, log(4)]", "(1), log(4)"),
        ("[log(3), 2]", "log(3), log(4, 2)"),
        ("s**2 * sqrt(t)", "s^2 sqrt(t)"),
        ("s**2 * sqrt(t)", "s²√t"),
        ("-g[i] * log(g[i])", "-g_i log g_i"),
    ],
)
def test_an_answer_may_be_written_as_on_paper(value, text):
    standard().question("paper", "", value, using="s t g i")
    assert answer("paper", text).status == "proved"


@pytest.mark.parametrize(
    "text",
    ["log 2t", "log t^2", "log t / 2", "log t * 2", "log 3!", "e^2 t", "t^2s", "7 % 2", "7 % -2", "1,5"],
)
def test_an_answer_with_two_readings_is_refused(text):
    standard().question("paper", "", "t", using="s t")
    with pytest.raises(StatementError):
        answer("paper", text)


@pytest.mark.parametrize(
    ("value", "text", "status"),
    [
        ("log(99)", "4.595", "undecided"),
        ("log(99)", "4.596", "refuted"),
        ("[1/3, 2/3]", "[0.33, 0.667]", "undecided"),
        ("[1/3, 2/3]", "[0.33, 0.65]", "refuted"),
        ("0.18", "0.178", "undecided"),
        ("0.91", "0.9", "refuted"),
        ("81/82", "0.9878", "undecided"),
        ("81/82", "98.78%", "undecided"),
        ("81/82", "≈ 98.8 %", "undecided"),
        ("81/82", "98.70%", "refuted"),
        ("-1/21", "-4.76e-2", "undecided"),
        ("-1/21", "−4.76e−2", "undecided"),
        ("-1/21", "-4.76 × 10⁻²", "undecided"),
        ("-1/21", "-4.70E-2", "refuted"),
        ("[1/3, 2/3, 0]", "33.3%, 2/3, 0", "undecided"),
    ],
)
def test_a_well_rounded_answer_is_not_called_wrong_nor_proved(value, text, status):
    standard().question("digits", "", value)
    verdict = answer("digits", text)
    assert (verdict.status, "decimal places" in verdict.detail) == (status, status == "undecided")


def test_a_wrong_formula_gets_both_values():
    assert (
        answer("slope", "sigma(s)").detail == "at s = -1, your answer is 0.2689 and the right one is 0.1966"
    )
    assert "undefined" in answer("slope", "sigma(s) * sigma(-s) * s / s").detail


@pytest.mark.parametrize(
    ("hypotheses", "value", "using", "text", "hint"),
    [
        ([], "65/4", "", "0", "your answer is too small"),
        ([], "[1/8, 2/8, 5/8]", "", "[1/8, 2/8, 1]", "entry 3 of your answer is too large"),
        ([], "65/4", "", "I", "your answer differs from the right one"),
        ([], "65/4", "", "1/0", "the term 1 / 0 is undefined"),
        ([], "Limit(sin(s) / s, s, 0)", "s", "2", "your answer is too large"),
        ([], "sin(s)**2 + cos(s)**2", "s", "2", "your answer is too large"),
        ([], "2", "s", "3 + s**2", "your answer is too large for some values of its symbols"),
        (["2 * s == 6"], "s", "", "4", "your answer is too large"),
    ],
)
def test_a_wrong_number_gets_a_hint_and_never_the_right_one(hypotheses, value, using, text, hint):
    standard(*hypotheses).question("number", "", value, using=using)
    verdict = answer("number", text)
    assert (verdict.status, verdict.detail, verdict.counterexample) == ("refuted", hint, None)


@pytest.mark.parametrize(
    ("value", "using", "cause"),
    [
        ("D(log(s), s)", "s", "log.s. is undefined"),
        ("s / s", "", "undefined"),
        ("D(abs(s), s)", "s sign", "could be proved right"),
        ("D(t * s**2, s)", "s", "depends on t"),
        ("D(sigma(s), s)", "sigma", "depends on s"),
        ("D(Sum(q[i] * log(p(i)), i), z[j])", "p", "depends on q"),
        ("Sum(i, i)", "s", "depends on n"),
    ],
)
def test_a_question_that_no_answer_could_pass_is_refused(value, using, cause):
    with pytest.raises(StatementError, match=cause):
        standard().question("impossible", "", value, using=using)


@pytest.mark.parametrize(
    ("hypotheses", "value", "using", "right"),
    [
        ([], "D(t * s, s)", "t", "t"),
        ([], "D(log(p(i)), z[j])", "p", "delta(i, j) - p(j)"),
        ([], "D(Sum(z[i], i)**2, z[j])", "z", "2 * Sum(z[i], i)"),
        ([], "Sum(q[i], i) * s", "s", "s"),
        (["r == 2 * s"], "r**2", "s", "4 * s**2"),
        ([], "D(tanh(s), s)", "tanh(s)", "1 - tanh(s)^2"),
        ([], "D(sigma(s), s)", "σ(s) and ln", "sigma(s) * sigma(-s)"),
    ],
)
def test_an_answer_may_hold_what_the_right_one_needs(hypotheses, value, using, right):
    standard(*hypotheses).question("possible", "", value, using=using)
    assert answer("possible", right).status == "proved"


@pytest.mark.parametrize(
    ("without", "text"), [("exp", "expm1(s)"), ("exp(s)", "e^s"), ("ln", "log2(t)"), ("Sum", "sum(z)")]
)
def test_barring_a_function_bars_its_other_spellings(without, text):
    standard().question("barred", "", "s", using="s t z", without=without)
    with pytest.raises(StatementError, match="may not contain"):
        answer("barred", text)


def test_a_symbol_is_offered_with_only_such_arguments_as_are_allowed():
    asked = standard().question("offer", "", "D(log(p(i)), z[j]) * t", using="p q sigma t j Sum")
    assert list(asked.using) == ["p(j)", "q[j]", "sigma(…)", "t", "j", "Sum(…, j)"]
    assert answer("offer", "t * (delta(i, j) - p(j))").status == "proved"


def test_an_undecided_answer_is_not_called_wrong_and_is_told_nothing_of_the_right_one():
    verdict = answer("slope", "sigma(s) * sigma(-s) * 2 * (cos(pi/7) - cos(2pi/7) + cos(3pi/7))")
    assert verdict.status == "undecided"
    assert "exp" not in verdict.detail


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("D(sigma(s), s)", "may not contain D; you may use sigma, s"),
        ("diff(sigma(s), s)", "may not contain diff"),
        ("Limit((sigma(s + h) - sigma(s)) / h, h, 0)", "may not contain Limit"),
        ("(1 - Tanh(s / 2)**2) / 4", "may not contain Tanh"),
        ("sigma(r)", "may not contain r"),
        ("s == s", "just the answer"),
        ("[s, s]", "shape"),
        ("x1", "not declared"),
        ("", "expected"),
    ],
)
def test_what_is_no_answer_is_refused(text, cause):
    with pytest.raises(StatementError, match=cause):
        answer("slope", text)


@pytest.mark.parametrize("examples", [{"right": "s"}, {"wrong": "s + s"}])
def test_a_questions_own_examples_are_checked(examples):
    with pytest.raises(ProofError, match="should be"):
        standard().question("twice", "Twice `s`.", "2 * s", using="s", **examples)


def test_a_question_survives_its_page_and_keeps_its_words_as_text(monkeypatch):
    monkeypatch.setenv(WITH_RECIPES, "1")
    asked = standard().question("half", "<b>Half</b> of `t`.", "t / 2", using="t", right="t - t/2")
    markup = asked._repr_mimebundle_()["text/html"]
    assert "<b>" not in markup and "t - t/2" not in markup
    carried = Asked.from_json(json.loads(json.dumps(asked._repr_mimebundle_()[Asked.MIME_TYPE])))
    assert carried == asked
    assert question_of(carried.recipe).check("t / 2").status == "proved"


def test_a_derivation_is_made_again_from_its_recipe_with_all_that_it_uses():
    c = standard("n >= 2")
    c.derive("bound", "log(t)", ("<= t - 1", "tangent"))
    cited = c.cite("area", "It is small.", "Integral(exp(-u**4), (u, 0, oo)) < 1", source="A table")
    steps = ("< log(g[i]) + 1", "", cited), ("<= g[i]", "", c.use("bound", t="g[i]"))
    theorem = c.derive("both", "log(g[i]) + Integral(exp(-u**4), (u, 0, oo))", *steps, where="i < n")
    again = prove_again(
        EarlierResult(Recipe.from_json(json.loads(json.dumps(laid_out(theorem).recipe.to_json()))))
    )
    assert again is not theorem
    assert (again.statement, again.trusts) == (theorem.statement, {"area"})


def test_a_recipe_can_call_nothing_else():
    with pytest.raises(StatementError, match="no place"):
        prove_recipe(Recipe((Call("__init__", ()),), Call("derive", ())))


def test_a_theorem_that_a_tactic_supplied_can_be_used_though_it_has_no_recipe():
    c = standard()
    (bound,) = c.prove("Sum(q[i] * log(q[i] / p(i)), i) >= 0").uses
    assert bound in c.derive("again", "log(t)", ("<= t - 1", "", bound)).uses
