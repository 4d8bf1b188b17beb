"""A claim with the hypotheses that bear on it, and what they come to at one point."""

import ast
from itertools import product
from typing import NamedTuple

from . import arithmetic
from .arithmetic import Undefined
from .arrays import entrywise, numbers_in
from .errors import Unknown, Unordered
from .evaluate import evaluate, links, truth
from .sheet import Statement
from .text import parse


class Hypothesis(NamedTuple):
    statement: Statement
    indices: list
    guards: list  # the earlier hypotheses about indices alone that confine this one
    reach: set


class Condition(NamedTuple):
    """One instance of one relation. A compound condition has no relation and no gap."""

    holds: bool
    relation: str | None
    gap: object  # the left side minus the right
    hypothesis: Hypothesis


def assignments(indices, scope, fixed=None):
    """The scope with each combination of values for these indices."""
    spans = [[fixed[index]] if index in (fixed or {}) else scope.span(index) for index in indices]
    for values in product(*spans):
        yield scope.with_local(scope.local | dict(zip(indices, values, strict=True)))


def instances(statement, scope):
    """Each relation in a statement as (truth, relation, gap), for the indices that the scope gives."""
    applies = evaluate(parse(statement.where), scope) if statement.where else 1
    if any(type(number) is Undefined for number in numbers_in(applies)):
        raise Unknown("the condition in `where` is undefined")
    tree = parse(statement.text)
    if type(applies) is int and applies == 0:
        return []
    if type(applies) is not int or not isinstance(tree, ast.Compare):
        value = entrywise(arithmetic.choose, applies, evaluate(tree, scope), 1)
        return [(arithmetic.choose(number, 1, 0), None, None) for number in numbers_in(value)]
    found = []
    for relation, left, right in links(tree, scope):
        truths = numbers_in(truth(relation, left, right, scope))
        gaps = numbers_in(entrywise(arithmetic.subtract, left, right))
        found += [(value, relation, gap) for value, gap in zip(truths, gaps, strict=True)]
    return found


def is_true(statement, scope):
    return all(value == 1 for value, _, _ in instances(statement, scope))


def conjuncts(statement):
    """The links of a chain, or the parts of an "and". Each confines the hypotheses that have its indices."""
    tree = parse(statement.text)
    if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
        parts = tree.values
    elif isinstance(tree, ast.Compare) and len(tree.ops) > 1:
        sides = [tree.left, *tree.comparators]
        parts = [ast.Compare(a, [op], [b]) for a, op, b in zip(sides, tree.ops, sides[1:], strict=False)]
    else:
        return [statement]
    return [each for part in parts for each in conjuncts(statement._replace(text=ast.unparse(part)))]


class Problem:
    """Hypotheses that share no variable or size with the claim, even through each other, are left out."""

    def __init__(self, sheet, claim):
        self.sheet, self.claim = sheet, claim
        self.indices = sheet.free_indices(claim)
        everything, about_indices = [], []
        for statement in sheet.hypotheses:
            indices, reach = sheet.free_indices(statement), sheet.reach_of(statement)
            guards = [guard for guard in about_indices if set(guard.indices) <= set(indices)]
            hypothesis = Hypothesis(statement, indices, guards, reach)
            if indices and not reach & sheet.variables.keys():
                for part in conjuncts(statement):
                    about_indices.append(Hypothesis(part, sheet.free_indices(part), guards, reach))
            else:
                everything.append(hypothesis)
        self.reach = sheet.reach_of(claim)
        for _ in range(len(sheet.hypotheses)):
            for hypothesis in everything + about_indices:
                if hypothesis.reach & self.reach:
                    self.reach |= hypothesis.reach
        self.hypotheses = [h for h in everything if h.reach & self.reach or not h.reach]
        self.restrictions = about_indices
        self.variables = sorted(self.reach & sheet.variables.keys())

    def conditions(self, scope):
        """Every instance of every hypothesis at a point."""
        found = []
        for hypothesis in self.hypotheses:
            statement, indices, guards, _ = hypothesis
            for inner in assignments(indices, scope):
                if all(is_true(guard.statement, inner) for guard in guards):
                    try:
                        relations = instances(statement, inner)
                    except Unordered:  # the point is not allowed, though another may be, as with I * x >= 0
                        raise Unknown("a hypothesis orders a complex number") from None
                    found += [Condition(value == 1, *rest, hypothesis) for value, *rest in relations]
        return found

    def allowed_indices(self, scope, fixed=None):
        """The scope with each choice of the claim's indices that the hypotheses about indices allow."""
        bearing = [h for h in self.restrictions if h.reach & self.reach or not h.reach]
        others = sorted({index for h in bearing for index in h.indices} - set(self.indices))
        for inner in assignments(self.indices, scope, fixed):
            choices = assignments(others, inner, fixed)
            if any(all(is_true(h.statement, choice) for h in bearing) for choice in choices):
                yield inner

    def outcome(self, scope, fixed=None):
        """What the claim comes to at a point, and at which indices: holds, fails, undefined or vacuous."""
        result, doubt = "vacuous", None
        for inner in self.allowed_indices(scope, fixed):
            try:
                truths = [value for value, _, _ in instances(self.claim, inner)]
            except Unknown as error:
                doubt = error
                continue
            if any(value != 1 for value in truths):
                return "undefined" if arithmetic.worst(*truths) else "fails", inner.local
            if truths:
                result = "holds"
        if doubt:
            raise doubt
        return result, {}
