"""Read back a counterexample of the checker's, and see whether it is one."""

import numpy as np
from mpmath import mpf

from . import arithmetic, arrays
from .errors import Meaningless, Unknown, Unreadable
from .evaluate import evaluate
from .points import IN_DOMAIN, are_independent, independent_entries
from .scope import Scope
from .sheet import Sheet
from .solve import unmet
from .text import parse, python_name


def read_value(value):
    if isinstance(value, list):
        return arrays.filled((len(value),), lambda position: read_value(value[position[0]]))
    try:
        number = evaluate(parse(value), Scope(Sheet(), {}, {}))
    except Meaningless:
        raise Unreadable("a value cannot be read back") from None
    if type(number) not in (*arithmetic.EXACT, mpf):
        raise Unreadable("a value is not a real number")
    return number


def flaw_in(counterexample, draws_independently, search):
    """What is wrong with the checker's counterexample, or None. What it leaves out is searched for."""
    problem, sheet = search.problem, search.problem.sheet
    given = {python_name(name): read_value(value) for name, value in counterexample.items()}
    indices = {name: int(value) for name, value in given.items() if name in sheet.indices}
    missing = [name for name in problem.variables if name not in given]
    is_complete = not missing and problem.reach & set(sheet.sizes()) <= sizes_in(given, sheet).keys()
    flaws = []
    for _ in range(1 if is_complete else 30):
        point = point_from(given, draws_independently, search.sampler)
        if not is_in_domain(point, given, indices, sheet):
            return "its counterexample is outside the declared domains"
        solver = search.solver(missing)
        if any(
            c.hypothesis.reach <= given.keys() | sizes_in(given, sheet).keys()
            for c in unmet(solver.conditions(point))
        ):
            return "its counterexample breaks a hypothesis"
        if point := solver.solve(point):
            outcome, _ = search.outcome(point, indices)
            if outcome in ("fails", "undefined"):
                return None
            flaws.append(outcome)
    if "holds" in flaws:
        return "the claim holds at its counterexample"
    if flaws and not missing:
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
    if probabilities is None and "outcome" in given and not draws_independently:
        face = int(given["outcome"]) - 1  # nothing is averaged, so this outcome is the only one that matters
        given = given | {name: given[name][..., face : face + 1] for name in random_names}
    if probabilities is None and random_names:
        faces = given[random_names[0]].shape[-1]
        probabilities = [arithmetic.divide(1, faces)] * faces
    point = sampler.point(sizes_in(given, sheet), None if probabilities is None else tuple(probabilities))
    for name in names:
        if arrays.shape_of(given[name]) != point.shapes[name]:
            raise Unreadable("a value has another shape than its variable")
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
