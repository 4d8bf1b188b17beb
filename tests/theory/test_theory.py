"""The shared results and the theorem boxes say what they should, and need all their hypotheses."""

import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from mathlib import theory
from mathlib.proof.syntax.plain import plain
from tests.proof.helpers import kernel_accepts
from tests.theory.promises import PROMISED, statement_of
from tools.book_steps import blocks_of

CHAPTERS = Path(__file__).parents[2] / "chapters"
TRUSTED = {
    "thm-gibbs": [],
    "thm-jensen": [],
    "thm-chain-rule": [],
    "thm-maximum-entropy": [],
    "thm-duality": [],
    "thm-finite-weights": ["extreme-values-on-a-subspace"],
    "thm-penalty": ["extreme-value-theorem"],
    "thm-counting": ["no-chance-above-one", "the-likeliest-tally"],
    "thm-least-divergence": [],
    "thm-worst-case": [],
    "thm-gumbel-max": [],
    "thm-sparsemax": [],
    "thm-temperature-scaling": [],
    "thm-best-policy": [],
    "thm-blocks-merge": [],
}


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    monkeypatch.setattr("mathlib.proof.judging.clock.MAX_SECONDS", 200.0)


@cache
def boxes():
    paths = [path for path in sorted(CHAPTERS.glob("*.ipynb")) if ".theorem(" in path.read_text("utf-8")]
    blocks = (block for path in paths for block in blocks_of(path))
    return {block.label: block for block in blocks if block.kind == "theorem"}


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


def test_the_boxes_trust_only_the_facts_listed():
    assert {label: list(block.trusts) for label, block in boxes().items()} == TRUSTED


@pytest.mark.parametrize("label", TRUSTED)
def test_a_box_holds_for_symbolic_sizes_and_needs_every_hypothesis(label):
    for step in boxes()[label].steps:
        goal = step.goal
        assert goal.symbolic_sizes == list(goal.sizes) != []
        assert kernel_accepts(goal, step.lemmas)
        for dropped in goal.hypotheses:
            weaker = replace(goal, hypotheses=tuple(h for h in goal.hypotheses if h != dropped))
            assert not kernel_accepts(weaker, step.lemmas), plain(dropped)
