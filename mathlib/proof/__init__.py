"""Write a step once: the same tree is proved, searched for counterexamples, and typeset."""

from .answering import answer
from .context import Context
from .errors import ProofError, StatementError
from .search.counterexample import Counterexample
from .theorems import Theorem
from .verdict import Verdict

__all__ = ["Context", "Counterexample", "ProofError", "StatementError", "Theorem", "Verdict", "answer"]
