"""Write a step once: the same tree is proved, searched for counterexamples, and typeset."""

from .context import Context
from .errors import ProofError, StatementError
from .judging.answering import answer
from .judging.theorems import Theorem
from .judging.verdict import Verdict
from .search.counterexample import Counterexample

__all__ = ["Context", "Counterexample", "ProofError", "StatementError", "Theorem", "Verdict", "answer"]
