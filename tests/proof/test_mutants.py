"""The parts of `make mutants` can fail. A sample of the mutants is in products/test_steps.py."""

import re
from pathlib import Path

import nbformat
import pytest

from mathlib import theory
from mathlib.book.refresh import find_notebooks, refresh
from tests.proof.helpers import goal_of, standard
from tools.mutants.mutate import Mutant
from tools.mutants.trial import UNSOUND, confirmed, outcome

NOTEBOOKS = find_notebooks(Path(__file__).parents[2] / "chapters")


def test_a_kernel_that_accepts_everything_is_caught(monkeypatch):
    theorem = theory.log_bound
    monkeypatch.setattr("tools.mutants.trial.prove", lambda *_, **__: theorem)
    assert outcome(Mutant("", "", goal_of(standard(), "D(p(i), z[j]) == p(i) * (1 - p(j))"))) == UNSOUND


def test_the_oracle_tells_true_from_false():
    c = standard("Sum(v[i], i) == 0")
    assert confirmed(goal_of(c, "Sum(D(p(i), z[j]) + v[i], i) == 0"))
    assert not confirmed(goal_of(c, "Sum(D(p(i), z[j]) * v[i], i) == 0"))
    assert not confirmed(goal_of(c, "exp(log(r)) == r"))


@pytest.mark.slow
def test_a_wrong_sign_in_a_step_fails_its_chapter(tmp_path):
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    step = re.compile(r'(\(\s*"== [^"]*?) \+ ')
    last = next(
        k for k, cell in enumerate(notebook.cells) if cell.cell_type == "code" and step.search(cell.source)
    )
    del notebook.cells[last + 1 :]
    notebook.cells[last].source = step.sub(r"\1 - ", notebook.cells[last].source, count=1)
    nbformat.write(notebook, tmp_path / "damaged.ipynb")
    assert re.search(r"step \d+ of .* is false", refresh([tmp_path / "damaged.ipynb"]))
