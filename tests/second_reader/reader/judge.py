"""Judge a verdict of the checker by evaluating the claim at points that meet the hypotheses."""

import random
import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from mpmath import mp

from .counterexamples import flaw_in
from .errors import Meaningless, Unknown, Unreadable
from .points import Sampler
from .problem import Hypothesis, Problem
from .scope import Meter
from .sheet import Sheet, Statement
from .solve import Solver

DIGITS, MORE_DIGITS = 50, 200
AGREED, WRONG, NOT_JUDGED = "agreed", "wrong", "not judged"


class Effort(NamedTuple):
    """A search stops after this many points or operations. It works longer if it has yet to judge a point."""

    points: int
    operations: int


QUICK, THOROUGH = Effort(30, 6_000), Effort(200, 60_000)


class Step(NamedTuple):
    """A claim, the context that it was typed in, and what the checker said of it."""

    name: str
    sheet: Sheet
    claim: Statement
    status: str
    counterexample: dict | None = None  # values by name, as text or as nested lists of text
    draws_independently: bool = False
    exists: frozenset = frozenset()  # the claim is only for some value of these variables


class Judgement(NamedTuple):
    result: str
    reason: str


class Search:
    def __init__(self, step):
        self.problem, self.meter = Problem(without_nonsense(step.sheet), step.claim), Meter()
        self.sampler = Sampler(self.problem, random.Random(step.claim.text))
        self.tally = Counter()

    def solver(self, movable):
        return Solver(self.problem, self.sampler, self.meter, movable)

    def outcome(self, point, indices=None):
        return self.problem.outcome(point.scope(self.problem.sheet, self.meter), indices)

    def attempts(self, effort):
        for attempt in range(5 * effort.points):
            patience = 1 if self.tally["holds"] >= 3 else 10
            if self.meter.operations > patience * effort.operations or self.tally["holds"] >= effort.points:
                return
            yield attempt

    def failure(self, effort):
        """Words for an allowed point at which the claim fails or is undefined, or None."""
        solver = self.solver(self.problem.variables)
        for _ in self.attempts(effort if self.problem.reach else Effort(1, effort.operations)):
            try:
                point = solver.solve(self.sampler.point())
                outcome = self.outcome(point)[0] if point else "no allowed point was found"
                if outcome in ("fails", "undefined"):
                    with mp.workdps(MORE_DIGITS):  # what rounding caused does not survive more digits
                        point = solver.newton(point)
                        outcome, indices = self.outcome(point) if point else ("a point was not exact", {})
                    if outcome in ("fails", "undefined"):
                        verb = "fails" if outcome == "fails" else "is undefined"
                        return f"the claim {verb} at {point}; {indices}"
            except Unknown as error:
                outcome = str(error)
            self.tally[outcome] += 1
        return None

    def obstacle(self):
        reason = self.tally.most_common(1)[0][0]
        return "no allowed point was found" if reason == "vacuous" else reason


def without_nonsense(sheet):
    """After a correction, the sheet without the hypotheses that no longer make sense."""
    if not sheet.has_dropped_something:
        return sheet
    return replace(sheet, hypotheses=tuple(h for h in sheet.hypotheses if makes_sense(sheet, h)))


def makes_sense(sheet, statement):
    try:
        problem = Problem(replace(sheet, hypotheses=()), statement)
        sizes = {size: 2 + number for number, size in enumerate(sheet.sizes())}
        problem.outcome(Sampler(problem, random.Random(0)).point(sizes).scope(sheet, Meter()))
    except Meaningless:
        return False
    except Unknown:
        return True
    return True


def judge(step, effort=QUICK):
    """Whether the reader agrees with a verdict of "proved" or "refuted"."""
    with mp.workdps(DIGITS):
        try:
            if step.status == "refuted":
                return judge_refutation(step)
            return judge_existence(step, effort) if step.exists else judge_proof(step, effort)
        except Meaningless as error:
            if step.status == "proved":
                return Judgement(WRONG, f"proved, but meaningless: {error}")
            return Judgement(NOT_JUDGED, "the text is meaningless")


def judge_proof(step, effort):
    search = Search(step)
    if failure := search.failure(effort):
        return Judgement(WRONG, f"proved, but false: {failure}")
    if not search.tally["holds"]:
        return Judgement(NOT_JUDGED, search.obstacle())
    return Judgement(AGREED, f"it holds at {search.tally['holds']} points")


def judge_existence(step, effort):
    """At each allowed point, some values of the variables that are said to exist must make the claim true."""
    search, with_claim = Search(step), Search(step)
    problem = with_claim.problem
    problem.hypotheses.append(Hypothesis(step.claim, problem.indices, [], problem.reach))
    with_claim.meter = search.meter
    for _ in search.attempts(effort):
        try:
            if point := search.solver(problem.variables).solve(search.sampler.point()):
                witness = with_claim.solver(step.exists & set(problem.variables)).newton(point)
                search.tally["holds" if witness else "missed"] += 1
        except Unknown:
            continue
    found, missed = search.tally["holds"], search.tally["missed"]
    if found <= missed:
        return Judgement(NOT_JUDGED, "what is said to exist was not found at most of the allowed points")
    return Judgement(AGREED, f"what is said to exist was found at {found} of {found + missed} points")


def judge_refutation(step):
    if step.counterexample is None:
        return judge_refutation_by_search(step)
    try:
        with mp.workdps(MORE_DIGITS):
            flaw = flaw_in(step.counterexample, step.draws_independently, Search(step))
            if flaw and step.sheet.independent_groups:  # it does not always say that its entries draw apart
                flaw = flaw_in(step.counterexample, True, Search(step)) and flaw
    except Unreadable:
        return judge_refutation_by_search(step)
    except Unknown as error:
        return own_counterexample_or(step, str(error))
    if not flaw:
        return Judgement(AGREED, "the counterexample is sound")
    if re.search(r"\d\.\d", str(step.counterexample)):
        return own_counterexample_or(step, "the counterexample is rounded")
    if step.sheet.has_dropped_something:
        return own_counterexample_or(step, "a correction may have dropped more than the reader did")
    return Judgement(WRONG, f"refuted, but {flaw}: {step.counterexample}")


def own_counterexample_or(step, obstacle):
    failure = Search(step).failure(QUICK)
    return Judgement(AGREED, failure) if failure else Judgement(NOT_JUDGED, obstacle)


def judge_refutation_by_search(step):
    search = Search(step)
    if failure := search.failure(THOROUGH):
        return Judgement(AGREED, failure)
    if not search.tally["holds"]:
        return Judgement(NOT_JUDGED, search.obstacle())
    return Judgement(WRONG, f"refuted, but no failure was found: it holds at {search.tally['holds']} points")
