"""Answer a question from Python, by its label."""

from .errors import StatementError
from .questions import Question
from .verdict import Verdict

asked: dict[str, Question] = {}  # the latest question of each label


def answer(label: str, text: str) -> Verdict:
    """Check your answer to the question with this label, once its cell has been run.

    Raises
    ------
    StatementError
        If the answer cannot be read, or holds a symbol that the question does not allow.
    """
    if label not in asked:
        raise StatementError(f"no question is called {label!r}; run the cell that asks it first")
    return asked[label].check(text)
