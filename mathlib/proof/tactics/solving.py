"""Solve a hypothesis, such as a stationarity condition, for an entry that stands within a logarithm."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from ..errors import NotApplicable, Undecided
from ..kernel import Certificate
from ..kernel.algebra.terms import Kind, powers, symbols, terms
from ..syntax.operations import Op
from ..syntax.scope import Goal
from ..syntax.tree import Claim, apply
from .bench import Bench
from .task import Task


def by_solving(task: Task) -> Certificate:
    """The goal, once the kernel has checked a solution and can put it in place of the entry."""
    solutions = list(_solutions(task.goal))
    for solution in () if task.goal.claim in solutions else solutions:
        with suppress(Undecided):
            return task.after(solution, Task.checked)
    raise NotApplicable("no hypothesis could be solved")


def _solutions(goal: Goal) -> Iterator[Claim]:
    """From a log p + b = 0, where neither a nor b holds p, propose p = exp(-b / a)."""
    equations = [hypothesis for hypothesis in goal.hypotheses if hypothesis.relation == "=="]
    if not equations:
        return
    bench = Bench(replace(goal, hypotheses=tuple(h for h in goal.hypotheses if h not in equations)))
    for equation in equations:
        gap = bench.normal(equation.gap)
        for log in (symbol for symbol in symbols(gap) if bench.atoms[symbol].kind is Kind.LOG):
            (entry,) = bench.atoms[log].args
            slope = sp.Add(*(term / log for term in terms(gap) if powers(term).get(log) == 1))
            if entry.is_Symbol and bench.atoms[entry].kind is Kind.VAR and 0 not in bench.sign(slope):
                value = bench.tree(bench.divide(bench.algebra.multiply(slope, log) - gap, slope))
                if bench.atoms[entry].name not in value.variables:
                    yield Claim(bench.tree(entry), "==", apply(Op.EXP, value))
