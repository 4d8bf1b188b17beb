"""The second reader judges every step of the book and every model answer, from the text as it was typed."""

from pathlib import Path

import pytest

from mathlib import theory
from mathlib.book.refresh import find_notebooks
from tests.second_reader.reader.judge import AGREED, THOROUGH, judge
from tests.second_reader.recording import recording
from tools.book_steps import blocks_of

NOTEBOOKS = find_notebooks(Path(__file__).parents[2] / "chapters")

# The steps that the reader cannot judge, each with its reason.
NOT_JUDGED = {}


def assert_agreement(steps):
    decided = [step for step in steps if step.status != "undecided"]
    assert decided
    judgements = [(step.name, judge(step, THOROUGH)) for step in decided]
    objections = {name: reason for name, (result, reason) in judgements if result != AGREED}
    assert objections == {name: NOT_JUDGED[name] for name, _ in judgements if name in NOT_JUDGED}


@pytest.fixture(scope="module", autouse=True)
def shared_results():
    """Each is proved only once, when it is first asked for, so they are recorded before any chapter runs."""
    with recording() as steps:
        results = [getattr(theory, name) for name in dir(theory) if name not in theory.__all__]
    return [result.label for result in results], steps


def test_the_shared_results(shared_results):
    labels, steps = shared_results
    assert {f"{label}, step 1" for label in labels} <= {step.name for step in steps}
    assert_agreement(steps)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_chapter(path):
    with recording() as steps:
        blocks_of(path)
    assert_agreement(steps)
