"""A seeded sample of `make mutants`, and tests that its parts can fail."""

import random
import re
from collections import Counter
from pathlib import Path

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError

from mathlib import theory
from mathlib.book.refresh import find_notebooks, refresh
from tests.proof.helpers import goal_of, standard
from tools.book_steps import steps_of
from tools.mutants.mutate import KINDS, Mutant, mutants
from tools.mutants.trial import REFUTED, UNDECIDED, UNSOUND, confirmed, outcome

NOTEBOOKS = find_notebooks(Path(__file__).parents[2] / "chapters")


def test_a_sample_of_each_kind_of_mutant():
    damaged = list(
        mutants(step for path in NOTEBOOKS if path.stem[:2] in ("02", "04", "06") for step in steps_of(path))
    )
    kinds = sorted({mutant.kind for mutant in damaged})
    assert len(kinds) == len(KINDS)
    counts = Counter()
    for kind in kinds:
        for mutant in random.Random(0).sample([m for m in damaged if m.kind == kind], 7):
            result = outcome(mutant)
            assert result != UNSOUND, f"{mutant.name}, {kind}"
            counts[result] += 1
    assert counts[UNDECIDED] <= counts[REFUTED] / 10  # the full run is held to one in twenty


def test_a_kernel_that_accepts_everything_is_caught(monkeypatch):
    theorem = theory.log_bound
    monkeypatch.setattr("tools.mutants.trial.prove", lambda *_, **__: theorem)
    assert outcome(Mutant("", "", goal_of(standard(), "D(p(i), z[j]) == p(i) * (1 - p(j))"))) == UNSOUND


def test_the_oracle_tells_true_from_false():
    c = standard("Sum(v[i], i) == 0")
    assert confirmed(goal_of(c, "Sum(D(p(i), z[j]) + v[i], i) == 0"))
    assert not confirmed(goal_of(c, "Sum(D(p(i), z[j]) * v[i], i) == 0"))
    assert not confirmed(goal_of(c, "exp(log(r)) == r"))


def test_a_wrong_sign_in_a_step_fails_its_chapter(tmp_path):
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    step = re.compile(r'(\(\s*"== [^"]*?) \+ ')
    last = next(
        k for k, cell in enumerate(notebook.cells) if cell.cell_type == "code" and step.search(cell.source)
    )
    del notebook.cells[last + 1 :]
    notebook.cells[last].source = step.sub(r"\1 - ", notebook.cells[last].source, count=1)
    nbformat.write(notebook, tmp_path / "damaged.ipynb")
    with pytest.raises(CellExecutionError, match=r"step \d+ of .* is false"):
        refresh(tmp_path / "damaged.ipynb")
