"""The shared results say what they should, and each is proved only when it is asked for."""

import subprocess
import sys

import pytest

from mathlib import theory
from tests.theory.promises import PROMISED, statement_of


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    monkeypatch.setattr("mathlib.proof.judging.clock.MAX_SECONDS", 200.0)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(dir(theory)) - set(theory.__all__)))
def test_a_shared_result_keeps_its_promise_and_cites_nothing(name):
    theorem = getattr(theory, name)
    assert statement_of(theorem) == PROMISED[theorem.label]
    assert not theorem.trusts


@pytest.mark.parametrize(
    ("weaken", "step"),
    [
        (lambda c: None, ">= -1"),
        (lambda c: c.assume("n >= 2"), ">= 0"),
        (lambda c: c.distribution("q[i]"), ">= 0"),
        (lambda c: c.index("i", size=2), ">= 0"),
    ],
)
def test_a_weakened_result_would_break_its_promise(weaken, step):
    c = theory.distributions()
    weaken(c)
    assert statement_of(c.derive("gibbs", "KL(q, p)", (step, ""))) != PROMISED["gibbs"]


def test_nothing_is_proved_at_import_and_nothing_twice():
    script = "from mathlib import theory; print(theory.divergence.gibbs.cache_info().currsize)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0\n"
    assert theory.gibbs is theory.gibbs


def test_an_unknown_result_is_named_beside_the_known_ones():
    with pytest.raises(AttributeError, match=r"'gibs'.*gibbs"):
        _ = theory.gibs
