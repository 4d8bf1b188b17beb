"""Judge a verdict of the checker by evaluating the claim at points that meet the hypotheses."""

import random
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from mpmath import mp, mpf

from . import arithmetic, arrays
from .errors import Meaningless, Unknown
from .evaluate import evaluate
from .points import IN_DOMAIN, Sampler, are_independent, independent_entries
from .problem import Hypothesis, Problem
from .scope import Meter, Scope
from .sheet import Sheet, Statement
from .solve import Solver, unmet
from .text import parse, python_name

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
    if not sheet.was_corrected:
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
            return Judgement(NOT_JUDGED, "refuted, and meaningless")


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
    if step.counterexample is not None:
        try:
            with mp.workdps(MORE_DIGITS):
                flaw = flaw_in_counterexample(step)
        except Unknown:
            pass  # a counterexample of the reader's own will do
        else:
            if flaw:
                return Judgement(WRONG, f"refuted, but {flaw}: {step.counterexample}")
            return Judgement(AGREED, "the counterexample is sound")
    search = Search(step)
    if failure := search.failure(THOROUGH):
        return Judgement(AGREED, failure)
    doubts = search.tally.total() - search.tally["holds"] - search.tally["vacuous"]
    if doubts or not search.tally["holds"]:
        return Judgement(NOT_JUDGED, "the counterexample could not be evaluated, and no other was found")
    return Judgement(WRONG, f"refuted, but no failure was found: it holds at {search.tally['holds']} points")


def read_value(value):
    if isinstance(value, list):
        return arrays.filled((len(value),), lambda position: read_value(value[position[0]]))
    try:
        number = evaluate(parse(value), Scope(Sheet(), {}, {}))
    except Meaningless:
        raise Unknown("a value cannot be read back") from None
    if type(number) not in (*arithmetic.EXACT, mpf):
        raise Unknown("a value is not a real number")
    return number


def flaw_in_counterexample(step):
    """What is wrong with the checker's counterexample, or None. What it leaves out is searched for."""
    search = Search(step)
    problem, sheet = search.problem, search.problem.sheet
    given = {python_name(name): read_value(value) for name, value in step.counterexample.items()}
    indices = {name: int(value) for name, value in given.items() if name in sheet.indices}
    missing = [name for name in problem.variables if name not in given]
    is_complete = not missing and problem.reach & set(sheet.sizes()) <= sizes_in(given, sheet).keys()
    flaws = []
    for _ in range(1 if is_complete else 30):
        point = point_from(given, step.draws_independently, search.sampler)
        if not is_in_domain(point, given, indices, sheet):
            return "its counterexample is outside the declared domains"
        solver = search.solver(missing)
        if any(
            c.reach <= given.keys() | sizes_in(given, sheet).keys() for c in unmet(solver.conditions(point))
        ):
            return "its counterexample breaks a hypothesis"
        if point := solver.solve(point):
            outcome, _ = search.outcome(point, indices)
            if outcome in ("fails", "undefined"):
                return None
            flaws.append(outcome)
    if "holds" in flaws:
        return "the claim holds at its counterexample"
    if flaws:
        return "its counterexample has indices that are not allowed"
    raise Unknown("the counterexample could not be completed")


def sizes_in(given, sheet):
    sizes = {}
    for name in given.keys() & sheet.variables.keys():
        sizes |= dict(zip(sheet.axes(name), arrays.shape_of(given[name]), strict=False))
    return {size: int(given.get(size, sizes.get(size))) for size in sheet.sizes() if size in given | sizes}


def point_from(given, draws_independently, sampler):
    sheet = sampler.problem.sheet
    names = [name for name in sampler.problem.variables if name in given]
    random_names = [name for name in names if sheet.variables[name].domain == "random"]
    probabilities = given.get("probabilities")
    if probabilities is None and random_names:
        faces = given[random_names[0]].shape[-1]
        probabilities = [arithmetic.divide(1, faces)] * faces
    point = sampler.point(sizes_in(given, sheet), None if probabilities is None else tuple(probabilities))
    for name in names:
        if arrays.shape_of(given[name]) != point.shapes[name]:
            raise Unknown("a value has another shape than its variable")
        point.entries[name] = {at: np.array(given[name], dtype=object)[at] for at in point.entries[name]}
    groups = independent_entries(sheet, point.sizes, point.entries)
    apart = sorted({e for group in groups for e in group if draws_independently or e[0] not in given})
    if len(apart) > 12:
        raise Unknown("there are too many outcomes")
    point.dice = {entry: apart.index(entry) + 1 if entry in apart else 0 for entry in point.dice}
    return point


def is_in_domain(point, given, indices, sheet):
    for name in point.entries.keys() & given.keys():
        variable, numbers = sheet.variables[name], point.entries[name].values()
        if not all(map(IN_DOMAIN[variable.domain], numbers)):
            return False
        if variable.domain == "label" and max(numbers) > point.sizes.get(variable.size, variable.size):
            return False
        if variable.sums_to_one:
            totals = arrays.along(arithmetic.add, given[name], -1 if variable.sums_to_one == "rows" else None)
            if not all(arithmetic.equal(total, 1) for total in arrays.numbers_in(totals)):
                return False
    spans = {index: point.sizes.get(sheet.indices[index], sheet.indices[index]) for index in indices}
    return all(1 <= indices[index] <= spans[index] for index in indices) and are_independent(point, sheet)
