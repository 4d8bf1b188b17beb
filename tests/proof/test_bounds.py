"""Work that would never end is cut short, on any platform."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from types import SimpleNamespace

import pytest

from mathlib.locale import catalogue
from mathlib.proof import ProofError, StatementError
from mathlib.proof.errors import Undecided
from mathlib.proof.judging import clock, judge
from mathlib.proof.judging.clock import Budget
from tests.proof.helpers import lines, standard


def endless():
    while True:
        sorted([1], key=lambda item: item)


@pytest.fixture(params=["threads", "no threads"])
def platform(request, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    if request.param == "no threads":
        monkeypatch.setattr(threading.Thread, "start", refuse)


def test_an_endless_task_is_stopped(platform):
    tracer = sys.gettrace()
    with pytest.raises(Undecided, match="passed its limit"):
        Budget().run(endless, share=0.0001)
    assert sys.gettrace() is tracer
    assert standard().check("Sum(p(i), i) == 1")


@pytest.mark.parametrize("ending", [lambda: "an answer", lambda: 1 / 0])
def test_a_task_that_swallows_its_interruption_is_not_believed(ending):
    def stubborn():
        with suppress(BaseException):
            endless()
        return ending()

    with pytest.raises(Undecided, match="passed its limit"):
        Budget().run(stubborn, share=0.0001)


def test_running_out_of_time_is_a_verdict(monkeypatch):
    monkeypatch.setattr("mathlib.proof.judging.clock.MAX_SECONDS", 0.05)
    monkeypatch.setattr("mathlib.proof.judging.judge.prove", lambda *_, **__: endless())
    assert "passed its limit" in standard().check("r == r").detail


def test_all_the_links_of_a_chain_share_one_limit(monkeypatch):
    """On a clock that moves only when a link is proved, the second of these slow links ends too late."""
    now, prove = [0.0], judge.prove

    def slow(*args, **options):
        now[0] += 0.6 * clock.MAX_SECONDS
        return prove(*args, **options)

    monkeypatch.setattr(clock, "time", SimpleNamespace(process_time=lambda: now[0]))
    monkeypatch.setattr(judge, "prove", slow)
    monkeypatch.setattr(clock, "_watch_by_thread", lambda deadline: lambda: None)
    with pytest.raises(ProofError, match=r"(?s)step 2 of.*passed its limit"):
        standard().derive("slow", "r", *[("== r", "")] * 4)


def test_reading_has_a_limit_too(monkeypatch):
    c = standard()
    monkeypatch.setattr("mathlib.proof.judging.clock.MAX_SECONDS", 0.01)
    monkeypatch.setattr("mathlib.proof.declarations.with_definition", lambda *_: endless())
    with pytest.raises(StatementError, match="passed its limit"):
        c.define("u", "1")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda c: c.define("u", f"({'*'.join(['7**4900'] * 480)})**2"),
        lambda c: c.refute("r == 0", at={"r": 10**5000}),
    ],
)
def test_a_huge_number_is_refused(mistake):
    with pytest.raises(StatementError, match="too large"):
        mistake(standard())


def test_a_root_of_a_long_number_is_not_searched_for_squares(monkeypatch):
    monkeypatch.setattr("sympy.ntheory.factor_.isprime", lambda n: n < 2**300 or pytest.fail("a slow test"))
    assert standard().check("sqrt(10**4200 + 7) > 0")


def test_deep_nesting_is_printed_once():
    nested = "sin(" * 45 + "r" + ")" * 45
    assert "".join(standard().define("u", nested).rows[0].right).count(r"\sin") == 45


@pytest.mark.parametrize(
    "statement",
    lines("""
        (r + s + t + a + 1)**200 == (1 + a + t + s + r)**200
        A * A * A > 0
        exp(A * A * r) > 0
        2**K > 0
        exp(K * log(2)) > 0
        factorial(K) > K
        Limit(2**K * t, t, 0) == 0
        Sum(1 / 2**(2**u), (u, 0, oo)) < 1
    """),
)
def test_a_true_claim_that_explodes_is_undecided(statement):
    c = standard()
    c.define("A", "10**4000")
    c.define("K", "10**100")
    assert c.check(statement).status == "undecided"


def test_the_checker_needs_only_sympy_and_mpmath_once_it_has_its_messages():
    script = """
import json, sys
before = set(sys.modules)
from mathlib import locale, theory
from mathlib.proof import Context
locale.use_catalogue(json.load(sys.stdin))
theory.gibbs
c = Context()
c.positive("t")
c.derive("bound", "log(t)", ("<= t - 1", "tangent"))._repr_mimebundle_()
loaded = {name.split(".")[0] for name in set(sys.modules) - before}
standard = sys.stdlib_module_names | {"_missing_stdlib_info"}  # which Python 3.15 does not list
print(*sorted(loaded - standard - {"gmpy2", "flint"}))
"""
    result = subprocess.run(
        [sys.executable, "-c", script],
        input=json.dumps(catalogue()),
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stdout.split() == ["mathlib", "mpmath", "sympy"]
