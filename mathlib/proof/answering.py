"""Answer a question from Python, by its label."""

import difflib
import sys

from .errors import RUN_CELLS_ABOVE, StatementError
from .questions import Question
from .verdict import Verdict, reported

asked: dict[str, Question] = {}  # the latest question of each label


def answer(label: str, text: str) -> Verdict:
    """Check your answer to the question with this label, once its cell has been run.

    In a notebook, the verdict is shown under the label and the answer, even if it would be thrown away.

    Raises
    ------
    StatementError
        If the answer cannot be read, or holds a symbol that the question does not allow.
    """
    if label not in asked:
        raise _not_asked(label)
    return reported(asked[label].check(text), f"{label}: {text}", sys._getframe(1))


def _not_asked(label: str) -> StatementError:
    """The error for a label that is misspelt, or whose question has not been run."""
    problem = f"no question is called {label!r}"
    similar = difflib.get_close_matches(str(label), asked, n=1, cutoff=0.8)
    spelling = f" Or did you mean {similar[0]!r}?" if similar else ""
    return StatementError(
        f"{problem}; run the cell that asks it first.{spelling}",
        in_notebook=f"{problem} yet. Keep this cell below the question, and {RUN_CELLS_ABOVE}.{spelling}",
    )
