"""LaTeX as people type it, and the claim that it is read as."""

import random

import pytest

from mathlib.locale import Message
from mathlib.notes.latex import tokens
from mathlib.notes.latex.chains import chains
from mathlib.notes.latex.errors import Unreadable
from mathlib.notes.latex.knowledge import Knowledge
from mathlib.notes.latex.parser import parse
from mathlib.notes.latex.reading import read_relation
from mathlib.notes.latex.tidy import tidy
from mathlib.notes.latex.tree import Expr
from mathlib.proof.working import Ruling
from tests.notes.files.helpers import statuses


def read(tex):
    """The left side of ``tex = 0``, in the statement language."""
    (chain,) = chains(tidy(tokens.Macros().read(tex + " = 0")))
    sides = tuple(parse(side, 0, {}) for side in chain.sides)
    return read_relation(Expr("relation", sides, "="), Knowledge()).left_text


@pytest.mark.parametrize(
    ("claim", "spellings"),
    [
        ("1 / 2 * x", [r"\frac12 x", r"\dfrac{1}{2}\,x", r"{1 \over 2} x", r"\tfrac 1 2 \cdot x", "1/2 × x"]),
        ("x / x", ["x/x", r"\frac{x}{x}"]),
        (
            "2 * (x - 1)",
            ["2(x-1)", r"2\left( x - 1 \right)", "2（x－1）", r"2\Big[x − 1\Big]", r"\boxed{2\{x-1\}}"],
        ),
        ("x[i]**2", ["x_i^2", "x^2_i", "{x_{i}}^{2}", "x_i²", "{{x}^{(i)}}^2"]),
        ("theta @ x", [r"\theta^T x", r"{\theta^{\mathrm{T}}}x", r"\boldsymbol\theta^\top \mathbf x", "θᵀx"]),
        (
            "y * log(p)",
            [r"y \log p", "ylogp", r"y\ln(p)", r"y \cdot \operatorname{log} p", r"y\,{\rm log}\,p"],
        ),
        ("Sum(a[i] * b[i], i) + c", [r"\sum_i a_i b_i + c", r"\sum\limits_{i=1}^{n} {a_i b_i} + c"]),
        (
            "Sum(a[i] + b[i], i)",
            [r"\sum_i (a_i + b_i)", r"\sum_{i}{a_i + b_i}", r"\Sigma_{i=1}^n [a_i + b_i]"],
        ),
        (
            "D(x**2, x)",
            [r"\frac{d}{dx} x^2", r"\frac{\partial x^2}{\partial x}", r"\partial_x x^2", "(x^2)'"],
        ),
        ("D(x**3, x, x)", [r"\frac{\mathrm{d}^2}{\mathrm{d}x^2} x^3"]),
        ("abs(a - b) * c", ["|a - b| c", r"\left| a - b \right| c", r"\lvert a-b \rvert c"]),
        ("norm(w)**2", [r"\|w\|^2", r"\lVert w \rVert_2^2", "||w||^2_2"]),
        ("E(X)**2", ["E[X]^2", r"\mathbb{E}^2[X]", r"(\mathbf{E}(X))^2"]),
        ("p * (1 - p)", ["p(1-p)", r"\underbrace{p}_{\text{chance}} \color{red}(1 - p)"]),
        (
            "a + b",
            ["a \\\\ & \\quad + b", r"a + b \tag{1} \label{sum}", r"\begin{aligned} a & + b \end{aligned}"],
        ),
        ("y_hat[j]", [r"\hat{y}_j", r"\hat y_j", r"\widehat{y_j}"]),
        ("a + b * c", ["{a + b} c"]),
    ],
)
def test_every_spelling_has_the_same_reading(claim, spellings):
    assert [read(tex) for tex in spellings] == [claim] * len(spellings)


@pytest.mark.parametrize(
    "tex",
    [
        "a/bc",
        r"\log a / b",
        r"\sum_i a_i + b_i",
        "E[X - a]^2",
        r"\sum_i x_j^i",
        r"\frac{d^2 y}{dx}",
        r"|\mathbf{A}|",
    ],
)
def test_two_readings_are_refused(tex):
    with pytest.raises(Unreadable) as refused:
        read(tex)
    assert "two readings" in str(refused.value.message)


@pytest.mark.parametrize(
    ("tex", "limit"),
    [
        (r"\def\a{\a\a}\a", "latex.expansion"),
        (r"\def\a{\a}\a", "latex.expansion"),
        (r"\def\a#1{#1#1#1#1}" + r"\a{" * 12 + "x" + "}" * 12, "latex.expansion"),
        ("{" * 500 + "x" + "}" * 500, "latex.too-deep"),
        ("(" * 500 + "x" + ")" * 500, "latex.too-deep"),
        (r"\log" * 2000 + " x", "latex.too-deep"),
        ("-" * 2000 + "x", "latex.too-deep"),
        (r"\hat{" * 500 + "x" + "}" * 500, "latex.too-deep"),
        (r"|\|" * 1000 + "x", "latex.too-deep"),
        ("x " * 5000, "latex.too-deep"),
        ("x+" * tokens.MAX_LENGTH + "x", "latex.too-long"),
    ],
    ids=range(11),
)
def test_a_formula_past_a_limit_is_refused(tex, limit):
    with pytest.raises(Unreadable) as refused:
        read(tex)
    assert refused.value.message.key == limit


PIECES = [
    r"x",
    r"y",
    r"i",
    r"n",
    r"2",
    r"0.5",
    r"e",
    r"E",
    r"d",
    r"f",
    r"p",
    r"(",
    r")",
    r"[",
    r"]",
    r"{",
    r"}",
    r"\{",
    r"\}",
    r"|",
    r"\|",
    r"^",
    r"_",
    r"'",
    r"!",
    r"+",
    r"-",
    r"/",
    r",",
    r".",
    r";",
    r"=",
    r"=",
    r"=",
    r":=",
    r"<",
    r"\le",
    r"\in",
    r"\sim",
    r"\\",
    r"&",
    r"\quad",
    r"\cdot",
    r"\odot",
    r"\frac",
    r"\sqrt",
    r"\log",
    r"\exp",
    r"\sum",
    r"\prod",
    r"\max",
    r"\int",
    r"\lim",
    r"\to",
    r"\infty",
    r"\partial",
    r"\nabla",
    r"\hat",
    r"\mathbf",
    r"\mathbb",
    r"\text",
    r"\left",
    r"\right",
    r"\begin{cases}",
    r"\end{cases}",
    r"\begin{bmatrix}",
    r"\end{bmatrix}",
    r"\underbrace",
    r"\underset",
    r"\over",
    r"\bf",
    r"\def",
    r"#1",
    r"\sigma",
    r"\delta",
    r"\top",
    r"T",
    r"x_i",
    r"^{(i)}",
    r"_{i=1}^n",
    r"f(x)",
    r"\frac{dy}{dx}",
    r"\mathbf{W}",
    r"^T",
    r"\mathbb{R}^n",
    r"\text{if}",
    r"Var",
    r"softmax",
    r"和",
    r"²",
    r"\langle",
    r"\rangle",
    r"\arg",
    r"{}",
    r"()",
]


@pytest.mark.slow
def test_nothing_but_a_finding_comes_out_of_random_latex(monkeypatch):
    undecided = Ruling("undecided", Message("check.no-verdict"))
    monkeypatch.setattr("mathlib.proof.working.Setting.judge_where_defined", lambda *_: undecided)
    chance, seen = random.Random(0), set()
    for _ in range(400):
        formulas = (" ".join(chance.choices(PIECES, k=chance.randint(1, 5))) for _ in range(20))
        text = "\n".join(f"$${left} = {next(formulas)}$$" for left in formulas)
        seen.update(statuses(text))
    assert seen >= {"unread", "undecided", "defined"}
