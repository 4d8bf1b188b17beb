"""LaTeX in an answer box and on a sheet, where the names are declared."""

import pytest

from tests.notes.helpers import ask, statuses

SETTING = """\
index i, j, k to n
real z[i], w[i], A[i, j], s, x1, \\alpha
positive T
let p(i) = \\frac{e^{z_i}}{\\sum_k e^{z_k}}
let \\sigma(s) = \\frac{1}{1 + e^{-s}}
"""


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (
            r"\frac{\partial p_i}{\partial z_j} = p_i (\delta_{ij} - p_j)",
            r"\frac{\partial p_i}{\partial z_j} = p_i",
        ),
        (r"$\frac{d}{ds} \sigma(s) = \sigma(s)(1 - \sigma(s))$", r"\sigma(s) = \sigma(-s)"),
        (r"\nabla_w (w^T A w) = (A + A^\top) w", r"\nabla_w (w^T A w) = 2 A w"),
        (r"\alpha(s) x_1 = x_1 \cdot s \alpha", r"\alpha(s + 1) = \alpha"),
        (r"\sum_{i=1}^{n} p(i) = 1", r"\sum_{i=1}^{n - 1} p(i) = 1"),
        (r"\lim_{T \to 0^+} e^{-1/T} = 0", r"\lim_{T \to 0^{+}} e^{-T} = 0"),
        (r"p_{i} > p_{j} where z_i \gt z_j", r"p_{i} > p_{j}"),
        (r"\lim_{s \to \infty} \sigma(s) = \int_0^1 2u \, du", r"\lim_{s \to -\infty} \sigma(s) = 1"),
    ],
)
def test_a_line_of_a_sheet_may_be_in_latex(true, false):
    assert statuses(f"{SETTING}{true}\n\n{false}") == {6: "proved", 8: "refuted"}


def test_a_limit_from_above_is_not_read_as_two_sided():
    line = ask("read", text="real s\n" + r"\lim_{s \to 0^+} \frac{|s|}{s} = 1")["lines"][-1]
    assert "declared positive" in line["error"]


def test_a_chain_may_mix_the_two_languages():
    text = "real s\n(s + 1)^2\n&= s^{2} + 2s + 1 \\\\\n>= 0\n\\ge -1"
    assert statuses(text) == dict.fromkeys([3, 4, 5], "proved")


def test_an_answer_may_be_in_latex_and_keeps_to_the_symbols_allowed():
    recipe = ask("read", text=SETTING + "ask D(sigma(s), s) using sigma, s")["lines"][-1]["question"][
        "recipe"
    ]
    assert ask("answer", recipe=recipe, text=r"\sigma(s)\,\sigma(-s)")["status"] == "proved"
    assert ask("answer", recipe=recipe, text=r"\frac{\sigma(s)}{2}")["status"] == "refuted"
    assert "may not contain D" in ask("answer", recipe=recipe, text=r"\frac{d\sigma(s)}{ds}")["error"]
    assert "never closed" in ask("preview", recipe=recipe, text=r"\frac{1}{s")["error"]
