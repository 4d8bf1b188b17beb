"""Six ways to damage a step. Each yields every mutant of its kind."""

import random
from dataclasses import replace
from typing import NamedTuple

from mathlib.proof.syntax.operations import ANALYTIC, PARTIAL, Op
from mathlib.proof.syntax.scope import Goal
from mathlib.proof.syntax.tree import PROBABILITY, Claim, neg, num


class Mutant(NamedTuple):
    kind: str
    name: str
    goal: Goal
    lemmas: tuple = ()


def _anywhere(node, change):
    """The trees that differ from this one by one change, made to a part that stands for a number."""
    yield from change(node)
    if node.op in (Op.VAR, Op.DELTA, Op.PLACE, Op.INDEPENDENT):
        return
    for place, arg in enumerate(node.args):
        subscript = arg.op is Op.INDEX or (node.op is Op.CALL and arg.op is Op.NUM)
        fixed = (place and node.op in (*ANALYTIC, *PARTIAL, Op.DERIVATIVE)) or (
            not place and node.op in (Op.IF, Op.PICK)
        )
        if not subscript and not fixed:
            for new in _anywhere(arg, change):
                yield _with(node, place, new)


def _with(node, place, new):
    return new if node.op is Op.SHORTHAND else node.having(*node.args[:place], new, *node.args[place + 1 :])


def _claims(named, change):
    left, relation, right = (
        named.step.goal.claim.left,
        named.step.goal.claim.relation,
        named.step.goal.claim.right,
    )
    claims = [Claim(new, relation, right) for new in _anywhere(left, change)]
    claims += [Claim(left, relation, new) for new in _anywhere(right, change)]
    return [replace(named.step.goal, claim=claim) for claim in claims]


def sign(named):
    claim = named.step.goal.claim

    def change(node):
        if node.op is Op.NEG:
            yield node.args[0]
        elif node in (claim.left, claim.right) and node != num(0) and node.op is not Op.VAR:
            yield neg(node)
        if node.op is Op.ADD:
            yield from (
                _with(node, k, neg(term)) for k, term in enumerate(node.args) if term.op is not Op.NEG
            )

    return _claims(named, change)


def constant(named):
    return _claims(named, lambda node: [num(node.value + 1)] if node.op is Op.NUM else [])


def index(named):
    def change(node):
        for place, arg in enumerate(node.args if node.op in (Op.VAR, Op.CALL, Op.DELTA) else ()):
            if arg.op is Op.INDEX and not arg.hidden:
                others = [
                    other for other in named.scope.indices.values() if other.size == arg.size and other != arg
                ]
                yield from (_with(node, place, other) for other in others or [num(1)])

    return _claims(named, change)


def dropped_factor(named):
    def change(node):
        if node.op is Op.MUL:
            rests = (node.args[:k] + node.args[k + 1 :] for k in range(len(node.args)))
            yield from (node.having(*rest) if len(rest) > 1 else rest[0] for rest in rests)
        elif node.op is Op.DIV:
            yield node.args[0]

    return _claims(named, change)


def dropped_hypothesis(named):
    """Forget an assumption, that a distribution sums to one, or a variable's domain."""
    goal = named.step.goal
    for dropped in goal.hypotheses:
        yield replace(goal, hypotheses=tuple(h for h in goal.hypotheses if h != dropped))
    for name, variable in goal.variables.items():
        for weaker in (replace(variable, distribution=False), replace(variable, domain="real")):
            if weaker != variable and name != PROBABILITY.name:
                yield replace(goal, variables=goal.variables | {name: weaker})


def reversed_inequality(named):
    claim = named.step.goal.claim
    if claim.relation[0] in "<>":
        yield replace(named.step.goal, claim=Claim(claim.right, claim.relation, claim.left))


KINDS = [sign, constant, index, dropped_factor, dropped_hypothesis, reversed_inequality]


def mutants(steps):
    """For each step, one mutant of each kind that applies to it, chosen by a seed that is the step's name."""
    for named in steps:
        for kind in KINDS:
            if options := list(kind(named)):
                goal = random.Random(named.name).choice(options)
                yield Mutant(kind.__name__.replace("_", " "), named.name, goal, named.step.lemmas)
