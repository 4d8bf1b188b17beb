"""The language of a sheet, and the verdict on each line."""

import re

import pytest

from mathlib.notes.examples import examples
from mathlib.notes.language import MAX_CHARACTERS, MAX_LINES
from mathlib.proof.judging.judge import judge
from mathlib.proof.working import split_chain
from tests.notes.helpers import ask, statuses


@pytest.mark.parametrize("title", examples())
def test_an_example_has_no_fault_but_the_one_that_it_announces(title):
    faults = {line: status for line, status in statuses(examples()[title]).items() if status != "proved"}
    assert faults == ({9: "refuted"} if title == "Find the mistake" else {})


@pytest.mark.parametrize(
    ("declarations", "claim"),
    [
        ("POSITIVE x and y", "x * y > 0"),
        ("  Non-negative:\tσ  \r", "sigma ≥ 0"),
        ("integers k", "sin(pi * k) = 0"),
        ("indicator a", "Claim: a^2 = a"),
        ("real x\n\n# a note\nSuppose x > 2  # why", "check x^2 > 4"),
        ("real x\nf(x) := 2 * x", "f(1) = 2"),
        ("real x\nDefine y == x + 1", "x < y <= x + 1"),
        ("Indices i, j = 1..n\ndistribution q[i] with zeros", "Sum(q[j], j) = 1"),
        ("index i in 1...3", "Sum(1, i) = 3"),
        ("index i j up to n\njoint distribution r[i, j]", "Sum(r[i, j], i, j) = 1"),
        ("index i, j from 1 to n\nreal z[i]", "exp(z[i]) > exp(z[j]), where z[i] > z[j]"),
        ("index i to n\nreal z[i]\nassume z[i] > 0 where i = 1", "z[1] > 0"),
        ("random X, Y\nindependent X and Y", "E(X * Y) = E(X) * E(Y)"),
        ("real s\nUse the usual functions", "sigmoid(s) + sigmoid(-s) = 1"),
    ],
)
def test_a_declaration_can_be_said_in_the_obvious_ways(declarations, claim):
    assert list(statuses(f"{declarations}\n{claim}").values()) == ["proved"]


def test_zeros_are_allowed_only_when_asked_for():
    sheet = "index i to n\ndistribution p[i]\ndistribution q[i] with zeros\np[i] > 0\nq[i] > 0"
    assert statuses(sheet) == {4: "proved", 5: "refuted"}


def test_a_line_is_split_only_at_its_own_relations():
    assert split_chain("(x > 0) = (1 if x > 0 else 0) ≤ -(-1)") == [
        "(x > 0)",
        "= (1 if x > 0 else 0)",
        "≤ -(-1)",
    ]
    assert split_chain("== 1 if i == j else 0") == ["", "== 1 if i == j else 0"]


def test_each_step_is_judged_against_the_line_before():
    sheet = "real x\n(x + 1)^2 = (x + 1) * (x + 1)\n\n= x^2 + 1\n# on we go\n= 1 + x * x"
    assert statuses(sheet) == {2: "proved", 4: "refuted", 6: "proved"}
    assert "the left side is " in "".join(ask("check", text=sheet, line=4)["detail"])


@pytest.mark.parametrize(
    ("working", "expected"),
    [
        ("(x + 1)^2\n= x^2 + 2x + 1\nx^2 + 5", {3: "proved", 4: "error"}),
        ("(x + 1)^2\n= x^2 + 2x + 1\nx + x\n= 2x", {3: "proved", 4: "error", 5: "proved"}),
        ("x = x\n# and so\nx + x\n= 2x", {2: "proved", 4: "error", 5: "proved"}),
        ("x = x\n- 5", {2: "proved", 3: "error"}),
        ("x^2\nx = x", {2: "error", 3: "proved"}),
        ("x = x\n\n+ 5", {2: "proved", 4: "error"}),
        ("x = x where x > 0\n+ 5", {2: "proved", 3: "error"}),
        ("show x + 1\nlet y = x\nx = y", {2: "error", 4: "proved"}),
        ("x = x\nuse standard, 1 = 2", {2: "proved", 3: "error"}),
    ],
)
def test_no_line_goes_unchecked_in_silence(working, expected):
    assert statuses(f"real x\n{working}") == expected


@pytest.mark.parametrize(
    ("working", "expected"),
    [
        ("x + x\n= 2x\n+ 5", {3: "refuted"}),
        ("(x + 1)^2\n= x^2 + 2x  # first\n  + 1  # second\n= 1 + 2x + x^2", {3: "proved", 5: "proved"}),
        ("(x - 1)^2 =\nx^2 -\n2x + 1", {2: "proved"}),
        ("let y = x\n× 2\ny = 2x", {4: "proved"}),
    ],
)
def test_a_wrapped_line_is_joined_to_the_one_above(working, expected):
    assert statuses(f"real x\n{working}") == expected


def test_a_chain_that_starts_afresh_says_so():
    lines = ask("read", text="real x\nx + x\n= 2x\n\n# next\nx * x\n= x^2")["lines"]
    assert [line["number"] for line in lines if line["afresh"]] == [6]
    assert not any(line["error"] for line in lines)


def test_a_hypothesis_holds_only_below_it_and_a_condition_only_in_its_chain():
    assert statuses("real x\nx > 0\nassume x > 1\nx > 0") == {2: "refuted", 4: "proved"}
    sheet = "index i, j to n\ndelta(i, j) where i != j\n= 0\ndelta(i, j) = 0"
    assert statuses(sheet) == {3: "proved", 4: "refuted"}


def test_what_is_true_but_out_of_reach_is_undecided():
    assert statuses("cos(pi/7) - cos(2pi/7) + cos(3pi/7) = 1/2") == {1: "undecided"}


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("x = 1", "introduce it with “real x”"),
        ("softmax(1) = 1", "“use standard”"),
        ("real z[i]", "“index i to n”"),
        ("index i", "how far"),
        ("let f", "write a definition"),
        ("use numpy", "use standard"),
        ("real", "expected"),
        ("= 1", "carries on"),
        ("1 +\n= 1", "carries on"),
        ("1 < 2\n> 0", "says nothing about its two ends"),
        ("1 = 1 where 1 > 0 where 2 > 0", "only once"),
        ("real x\nask x + x", "its own answer"),
        ("real x\nask D(log(x), x) using x", r"at x = -1, log\(x\) is undefined"),
        ("real a, x\nask D(a * x^2, x) using x", "depends on a"),
        (r"real x, tex=\href{a}{b}", "TeX|expected|operator"),
        ("__import__('os').getcwd() = 1", "expected"),
    ],
)
def test_a_line_that_cannot_be_read_says_why_and_spoils_no_other(sheet, cause):
    *_, faulty, last = ask("read", text=sheet + "\n1 = 1")["lines"]
    assert re.search(cause, faulty["error"])
    assert last["claims"]


def test_a_correction_says_what_it_drops():
    *_, line = ask("read", text="index i to n\nreal z[i]\nlet S = Sum(z[i], i)\nreal z")["lines"]
    assert "S = Sum(z[i], i) no longer makes sense" in "".join(line["words"])


def test_nothing_typed_becomes_tex():
    (line,) = ask("read", text=r"1 = 1 # $\href{a}{b}$ `\href{a}{b}` and `1/2`")["lines"]
    assert "href" in line["comment"][0]
    assert not any("href" in tex for tex in line["comment"][1::2])


@pytest.mark.parametrize("fits", ["#" * MAX_CHARACTERS, "\n" * (MAX_LINES - 1)])
def test_a_sheet_past_its_limits_is_refused(fits):
    assert "lines" in ask("read", text=fits)
    assert "at most" in ask("read", text=fits + fits[0])["error"]


def test_a_question_is_answered_under_the_lines_above_it():
    *_, line = ask("read", text="positive x\nASK D(sqrt(x^2), x) using x without log # Go on.")["lines"]
    question = line["question"]
    assert question["symbols"] == "You may use `x`, but not `log`."
    assert ask("answer", recipe=question["recipe"], text="1")["status"] == "proved"
    assert ask("answer", recipe=question["recipe"], text="x")["status"] == "refuted"
    assert "may not contain D" in ask("answer", recipe=question["recipe"], text="D(x, x)")["error"]


@pytest.mark.parametrize(
    ("line", "right"),
    [
        ("ask (x+1)^2 using x", "x^2 + 2x + 1"),
        ("ask log(exp(2x))", "2x"),
        ("ask 2 + 3", "5"),
        ("ask (z[i] + 1)^2 in terms of z where i > 1", "z[i]^2 + 2z[i] + 1"),
    ],
)
def test_the_advice_on_a_question_that_is_its_own_answer_works(line, right):
    above = "index i to n\nreal x, f, z[i]"
    advice = ask("read", text=f"{above}\n{line}")["lines"][-1]["error"]
    definition, question = re.findall("“((?:let|ask) .*?)”", advice)
    *_, posed = ask("read", text=f"{above}\n{definition}\n{question}")["lines"]
    assert ask("answer", recipe=posed["question"]["recipe"], text=right)["status"] == "proved"


def test_a_question_is_told_apart_by_the_declarations_above_it_and_by_nothing_else():
    def setting(above):
        return ask("read", text=f"real x\n{above}\nask D(f, x)")["lines"][-1]["question"]["setting"]

    assert setting("let f = x^2") != setting("let f = x^3")
    assert setting("let f = x^2") == setting("\nlet  f = x^2  # a square\nf >= 0")


def test_all_the_lines_of_a_sheet_share_one_time_limit(monkeypatch):
    now = [0.0]

    def spend_eight_seconds(*arguments, **options):
        now[0] += 8
        return judge(*arguments, **options)

    monkeypatch.setattr("mathlib.proof.judging.clock._now", lambda: now[0])
    monkeypatch.setattr("mathlib.proof.working.rulings.judge", spend_eight_seconds)
    sheet = "\n".join(f"{k} + 1 = 1 + {k}" for k in range(6))
    for _ in range(2):  # pressing Check again starts the time again
        assert list(statuses(sheet).values()) == ["proved"] * 3 + ["undecided"] * 3
    assert "the whole sheet passed its limit" in ask("check", text=sheet, line=6)["detail"][0]


@pytest.mark.parametrize("sheet", ["3!=7", "6\n= 3!=7"])
def test_a_bang_before_an_equals_sign_is_not_checked_on_a_guess(sheet):
    assert list(statuses(sheet).values()) == ["error"]
