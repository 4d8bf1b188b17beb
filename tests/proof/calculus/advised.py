"""Ask the kernel for a value, with an adviser that proposes just what a test tells it to."""

from mathlib.proof.errors import Undecided
from mathlib.proof.kernel.calculus.advice import Piece, Tabled, Tail
from mathlib.proof.kernel.reasoner import Reasoner
from mathlib.proof.kernel.unfold import Unfolder
from mathlib.proof.syntax.parser import parse_expression
from mathlib.proof.syntax.substitute import substitute
from mathlib.proof.syntax.tree import INFINITY, neg, var
from tests.proof.calculus.trial import context
from tests.proof.helpers import goal_of

_SCOPE = context()._scope.inside(map(var, "ku"))


def tree(text):
    """A core tree, in which k or u stands for the bound variable."""
    infinite = {"oo": INFINITY, "-oo": neg(INFINITY)}
    return infinite.get(text) or Unfolder({}).unfold(parse_expression(_SCOPE, text))


def tabled(entry, at, coefficient="1", **values):
    return Tabled(tree(coefficient), entry, {name: tree(text) for name, text in values.items()}, tree(at))


def piece(end, antiderivative="0", *parts):
    return Piece(tree(end), tree(antiderivative), parts)


def tail(*parts, skip=0, telescope="0"):
    return Tail(skip, parts, tree(telescope))


class Scripted:
    def __init__(self, proposal):
        self.proposal = proposal

    def integral(self, node, sign):
        yield [_bound(node, part) for part in self.proposal]

    def series(self, node, sign):
        yield _bound(node, self.proposal)


def _bound(node, part):
    """A part of a proposal, with the kernel's own name for the bound variable."""
    if isinstance(part, dict):
        return {name: _bound(node, value) for name, value in part.items()}
    if isinstance(part, tuple):
        parts = [_bound(node, item) for item in part]
        return part._make(parts) if hasattr(part, "_make") else tuple(parts)
    return part if isinstance(part, int | str) else substitute(part, dict.fromkeys("ku", node.args[1]))


def value_given(proposal, text, *hypotheses):
    """The kernel's value for an integral over x or a series over k, or the obstacle in words."""
    goal = goal_of(context(*hypotheses), f"{text} == 0")
    reasoner = Reasoner(goal, Scripted(proposal), expanding=True)
    try:
        return reasoner.evaluated(reasoner.unfold(goal.claim.left))
    except Undecided as obstacle:
        return str(obstacle)
