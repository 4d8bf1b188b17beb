"""A sample of the random programs. `make programs` runs many more."""

from collections import Counter

import pytest

from mathlib.proof import Context, Verdict
from mathlib.proof.syntax.functions import FUNCTIONS
from tests.second_reader.generator.programs import program
from tests.second_reader.trial import report, trial

FALSE_CLAIM = ["c = Context()", "c.real('x')", "c.positive('y')", "c.check('exp(x) * y + x**2 > x + y')"]


@pytest.mark.slow
def test_the_checker_and_the_reader_agree_on_a_sample():
    programs = [program(seed) for seed in range(250)]
    trials = [trial(lines) for lines in programs]
    faults = [report(lines, t.kind) for lines, t in zip(programs, trials, strict=True) if t.fault]
    assert not faults, "\n\n".join(faults)

    counts = sum((t.counts for t in trials), Counter())
    assert min(counts["proved"], counts["refuted"]) >= 100
    assert sum(t.not_judged.total() for t in trials) <= 0.05 * (counts["proved"] + counts["refuted"])


@pytest.mark.parametrize(("name", "n_arguments"), FUNCTIONS, ids=str)
def test_the_reader_gives_each_function_the_value_that_the_checker_does(name, n_arguments):
    arguments = {"acosh": "3", "factorial": "3"}.get(name, "1/3") if n_arguments == 1 else "5, 2"
    value = float(Context().written_out(f"{name}({arguments})"))
    result = trial(["c = Context()", f"c.check('abs({name}({arguments}) - {value:.6f}) < 0.001')"])
    assert (result.counts["proved"], result.fault, result.not_judged) == (1, None, {})


def test_a_seed_always_gives_the_same_program():
    assert program(7) == program(7) != program(8)


def test_a_wrong_proof_is_reported_as_a_shorter_program(monkeypatch):
    monkeypatch.setattr(Context, "check", lambda *_, **__: Verdict("proved", ""))
    assert trial(FALSE_CLAIM).kind == "proved, but false"
    comment, *lines = report(FALSE_CLAIM, "proved, but false").splitlines()
    assert comment.startswith("# proved, but false")
    assert len(lines[-1]) < len(FALSE_CLAIM[-1])

    monkeypatch.undo()
    names = {"print": (verdicts := []).append}
    exec("\n".join(lines), names)
    assert [verdict.status for verdict in verdicts] == ["refuted"]


def test_an_unexpected_exception_is_a_crash(monkeypatch):
    monkeypatch.setattr(Context, "check", lambda *_, **__: {}["key"])
    assert trial(FALSE_CLAIM).kind == "crashed with KeyError"


@pytest.mark.parametrize("line", ["c.check('x +')", "c.prove('1 > 2')"])
def test_a_refusal_is_no_disagreement(line):
    result = trial(["c = Context()", line])
    assert (result.fault, result.counts["refused"]) == (None, 1)
