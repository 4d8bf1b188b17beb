"""Decide whether a counterexample shows a mistake, or only something that the author left unsaid.

A false alarm costs the user's trust. So a step is called false only if no doubt here applies to it.
"""

from collections.abc import Iterator
from itertools import combinations

from mathlib.locale import Message
from mathlib.proof.recipes import Call

from ..latex.problem import Variable
from ..latex.reading import Reading
from ..latex.tree import Expr

_PROBABILITIES = {*"pqyPQt", "pi", "alpha", "gamma", "y_hat", "p_hat", "p_tilde", "P_tilde"}
_SPECIAL_MATRICES = {*"HPQUVD", "Lambda"}  # which are often projections, orthogonal or diagonal
_NOISE = ("epsilon", "varepsilon", "xi")
_COMPUTED = ("derivative", "prime", "expectation", "limit", "integral")


def doubt_about(relation: Expr, reading: Reading, *, is_lone: bool) -> Message | None:
    """Why a relation that has a counterexample may not be a mistake, to judge by its form."""
    left, right = (
        {each for each in side.variables if each.name not in reading.sizes}
        for side in (reading.left, reading.right)
    )
    is_computed = any(part.kind in _COMPUTED for part in relation.args[0].walk())
    is_worked_out = is_computed or bool(reading.left.definitions and not reading.right.definitions)
    if bool(left) != bool(right) or (left and is_lone and not is_worked_out):
        return Message("doubt.condition")
    if left != right and not (right < left and is_computed):
        return Message("doubt.letters")
    if (
        reading.left.is_a_guess
        or reading.right.is_a_guess
        or any(each.is_tentative for each in reading.left.definitions | reading.right.definitions)
    ):
        return Message("doubt.guess")
    has_a_logarithm = any(part.text == "log" and len(part.args) == 1 for part in relation.walk())
    if has_a_logarithm and not left:
        return Message("doubt.base")
    for variable in left | right:
        if len(variable.axes) == 2 and variable.stem in _SPECIAL_MATRICES and not is_computed:
            return Message("doubt.matrix", name=variable.name)
    for first, second in combinations(sorted(left | right, key=lambda variable: variable.name), 2):
        if _may_be_related(first, second):
            return Message("doubt.related", first=first.name, second=second.name)
    if any(variable.stem.endswith("_bar") for variable in left | right) or _has_an_undefined_moment(
        left | right, reading
    ):
        return Message("doubt.mean")
    return None


def _may_be_related(first: Variable, second: Variable) -> bool:
    """Whether they look like two forms of one thing, as x and x_i do, or p(x) and p(x | y)."""
    if first.stem.lower() != second.stem.lower() or first.name.endswith("_0") or second.name.endswith("_0"):
        return False
    are_labelled_numbers = all(
        not each.axes and len(each.name) == len(each.stem) + 2 for each in (first, second)
    )
    return not are_labelled_numbers  # such as r_w and r_l


def _has_an_undefined_moment(variables: set[Variable], reading: Reading) -> bool:
    has_random = any(variable.domain == "random" for variable in variables)
    return has_random and any(
        variable.stem in {"mu", "sigma", "rho", "m"} - reading.constrained for variable in variables
    )


def unspoken_assumptions(relation: Expr, reading: Reading) -> Iterator[tuple[list[Call], str | None]]:
    """Sets of hypotheses, each with a condition, that an author may have had in mind without saying so."""
    variables = sorted(reading.left.variables | reading.right.variables, key=lambda variable: variable.name)
    usual = [call for variable in variables for call in _usual_of(variable, reading.entries[variable.name])]
    random = [reading.entries[each.name] for each in variables if each.domain == "random"]
    if len(random) > 1 or any("[" in entry for entry in random):
        usual.append(Call("independent", tuple(random)))
    if usual:
        yield usual, None
    if centred := [Call("assume", (f"E({entry}) == 0",)) for entry in random if "[" in entry]:
        yield [*usual, *centred], None  # as a layer's inputs and weights are often taken to be
    numbers = [
        reading.entries[each.name]
        for each in variables
        if each.domain == "real" and each.name not in reading.sizes
    ]
    if numbers:
        yield [Call("assume", (f"{entry} > 0",)) for entry in numbers], None
    for variable in variables:
        entry = reading.entries[variable.name]
        if variable.stem in ("y", "t") and variable.domain == "real":  # a label, of either kind
            yield (
                [Call("indicator", (entry,), {"tex": rf"\mathtt{{{variable.name}}}".replace("_", r"\_")})],
                None,
            )
            yield [Call("assume", (f"{entry}**2 == 1",))], None
        is_a_mean = variable.stem == "mu" and not any(part.kind == "derivative" for part in relation.walk())
        for other in variables:
            if is_a_mean and len(other.axes) == 1 and not variable.axes:
                yield [Call("assume", (f"{entry} == mean({other.name})",))], None
    for first, second in combinations(reading.free_indices, 2):
        yield [], f"{first} != {second}"
        yield [], f"{first} == {second}"


def _usual_of(variable: Variable, entry: str) -> Iterator[Call]:
    indices = entry.partition("[")[2].rstrip("]").split(", ")
    if variable.axes and variable.stem in _PROBABILITIES and variable.domain != "random":
        is_conditional = "_given_" in variable.name
        yield Call("assume", (f"Sum({entry}, {indices[0] if is_conditional else indices[-1]}) == 1",))
    if len(variable.axes) == 2 and variable.axes[0].size.root is variable.axes[1].size.root:
        yield Call("assume", (f"{variable.name} == {variable.name}.T",))
    if variable.domain == "random" and variable.stem in _NOISE:
        yield Call("assume", (f"E({entry}) == 0",))
