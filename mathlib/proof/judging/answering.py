"""Answer a question from Python, by its label."""

import difflib
import sys

from mathlib.locale import Message

from ..errors import StatementError
from .questions import Question
from .verdict import Verdict, report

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
        raise StatementError(_not_asked(label))
    return report(asked[label].check(text), f"{label}: {text}", sys._getframe(1))


def _not_asked(label: str) -> Message:
    """Explain that a label is misspelt, or that its question has not been run."""
    problem = Message("call.no-question", label=repr(label))
    similar = difflib.get_close_matches(str(label), asked, n=1, cutoff=0.8)
    if similar:
        return Message("call.similar-question", problem=problem, label=repr(similar[0]))
    return problem
