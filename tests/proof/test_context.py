"""What an author or a reader sees of a check."""

import pytest
import sympy as sp

from mathlib import theory
from mathlib.proof import ProofError
from mathlib.proof.search.trials import Search
from tests.proof.helpers import goal_of, laid_out, standard


def test_a_derivation_states_its_conclusion_its_hypotheses_and_how_each_step_was_checked():
    theorem = standard("r > 1").derive(
        "chain", "Sum(q[i] * r, i)", ("== r", "`q` sums to one"), ("> 1", "given"), (">= 0", "plainly")
    )
    assert laid_out(theorem).claim == r"\sum_{i} q_{i}\,r > 0"
    assert {r"\text{all } q_{i} > 0", r"\sum_{i} q_{i} = 1", "r > 1", r"1 \le i \le n"} <= set(
        laid_out(theorem).hypotheses
    )
    assert [row.verdict for row in laid_out(theorem).rows] == [
        "proved for every n",
        "proved by algebra",
        "proved by algebra",
    ]
    assert laid_out(theorem).rows[0].reason == ("", "q", " sums to one")


def test_a_false_step_is_named_with_a_counterexample():
    with pytest.raises(ProofError, match=r"(?s)step 2 of 'slip' \(flip\) is false.*at s = .*left side"):
        standard().derive("slip", "sigma(s)", ("== 1 - sigma(-s)", "symmetry"), ("== sigma(-s)", "flip"))


def test_an_undecided_step_raises_and_cannot_be_used():
    c = standard()
    with pytest.raises(ProofError, match="is undecided"):
        c.derive("jensen", "1 / n**4", ("<= Sum(q[i]**5, i)", "convexity"))
    assert "jensen" not in c._results


@pytest.mark.parametrize(
    ("statement", "obstacle"),
    [
        ("Sum(q[i]**5, i) >= 1 / n**4", "could not settle which side is larger"),
        ("cos(pi / 7) - cos(2 * pi / 7) + cos(3 * pi / 7) == 1/2", "right side minus left side leaves"),
        ("D(Abs(r), r)**2 == 1", "could not show that r, at a kink"),
        ("Limit(sin(t), t, oo) == 0", "could not evaluate Limit(sin(t), t, oo)"),
    ],
)
def test_undecided_says_what_stood_in_the_way_in_the_authors_terms(statement, obstacle):
    verdict = standard().check(statement)
    assert (verdict.status, bool(verdict), verdict.counterexample) == ("undecided", False, None)
    assert obstacle in verdict.detail


def test_a_counterexample_really_is_one():
    c, statement = standard(), "Sum(q[i] * z[i], i)**2 == Sum(q[i] * z[i]**2, i)"
    found = c.check(statement).counterexample
    q, z = found.values["q"], found.values["z"]
    assert sum(q) == 1
    assert found.left == sum(a * b for a, b in zip(q, z, strict=True)) ** 2
    assert found.right == sum(a * b**2 for a, b in zip(q, z, strict=True)) != found.left


def test_a_chosen_counterexample_is_verified_and_shown_exactly():
    c = standard()
    block = c.refute("sigma(s) == sigma(-s)", at={"s": "log(3)"})
    assert block.counterexample[1::2] == (r"s = \log 3", "3/4", "1/4")
    assert c.refute("Limit(sigma(s), s, oo) == 0").counterexample[1::2] == ("1", "0")
    with pytest.raises(ProofError, match="does not fail at the values given"):
        c.refute("sigma(s) == sigma(-s)", at={"s": 0})
    with pytest.raises(ProofError, match="it is proved"):
        c.refute("sigma(s) > 0")


def test_a_cited_theorem_is_still_searched():
    c = standard()
    assert (
        laid_out(c.cite("jensen", "Jensen", "E(X)**2 <= E(X**2)", source="Jensen")).rows[0].status == "cited"
    )
    with pytest.raises(ProofError, match="is false"):
        c.cite("jensen", "Jensen", "E(X)**2 >= E(X**2)", source="Jensen")


def test_given_leaves_the_original_alone():
    c = standard()
    assert c.given("r > 0").check("sqrt(r**2) == r")
    assert c.check("sqrt(r**2) == r").status == "refuted"


def test_written_out_is_plain_sympy():
    first, second = sp.exp(sp.Symbol("z_1", real=True)), sp.exp(sp.Symbol("z_2", real=True))
    assert standard().written_out("p(i)", n=2) == {1: first / (first + second), 2: second / (first + second)}


def test_a_kernel_that_accepts_a_false_claim_is_a_crash(monkeypatch):
    theorem = theory.log_bound
    monkeypatch.setattr("mathlib.proof.judging.judge.prove", lambda *_, **__: theorem)
    with pytest.raises(RuntimeError, match="contradicts itself"):
        standard().check("r == s")


def test_the_search_tries_edges_and_mixed_sizes(monkeypatch):
    tried = []
    monkeypatch.setattr(Search, "_try", lambda _, writer, point, *__: tried.append((writer, point)))
    Search(goal_of(standard(), "Sum(z[i], i) == Sum(x[l], l)")).run(thorough=True)
    assert {(1, 1), (2, 1), (1, 3), (3, 2)} <= {(writer.sizes["n"], writer.sizes["m"]) for writer, _ in tried}
    rows = [[point[symbol] for symbol in writer.entries["z"].values()] for writer, point in tried]
    entries = {entry for row in rows for entry in row}
    assert 0 in entries and min(entries) <= -1000 and max(entries) >= 1000
    assert any(len(row) > 2 and len(set(row)) == 1 for row in rows)


def test_labels_and_reasons_stay_text():
    shown = standard().derive("<b>", "r", ("== r", r"<script> 100% \input{x}"))._repr_mimebundle_()
    assert "<script>" not in shown["text/html"] and "<b>" not in shown["text/html"]
    assert r"\input" not in shown["text/latex"] and r"100\%" in shown["text/latex"]


@pytest.mark.parametrize(
    ("term", "stated"),
    [
        ("w[i] * log(w[i])", True),
        ("r**2 * log(r**2)", True),
        ("q[i] * log(q[i])", False),
        ("r * log(Z)", False),
    ],
)
def test_zero_log_zero_is_listed_where_it_can_arise(term, stated):
    theorem = standard("0 * log(0) == 0").derive("same", term, (f"== {term}", ""))
    assert (r"0 \log 0 = 0" in laid_out(theorem).hypotheses) == stated
