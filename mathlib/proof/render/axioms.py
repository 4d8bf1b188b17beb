"""The kernel's tables of series and integrals, typeset from the very entries that it uses."""

from ..kernel.calculus.tables import PRIMITIVES, SCOPE, SERIES, conditions, written
from ..syntax.operations import Op
from ..syntax.tree import INFINITY, ZERO, Claim, Node, var
from .printer import Printer
from .text import Text, joined

NAMES = [*SERIES, *PRIMITIVES]


def entry(name: str) -> Text:
    """One entry, with its conditions."""
    printer, small = Printer(SCOPE), Printer(SCOPE, small=True)
    if name in SERIES:
        left = Node(Op.SERIES, (written(SERIES[name].term), var("k"), ZERO, INFINITY))
        claims = [Claim(left, "==", written(SERIES[name].total))]
    else:  # the antiderivative is 0 at the first point listed
        body, (start, *ends) = written(PRIMITIVES[name].integrand), PRIMITIVES[name].values
        integrals = {end: Node(Op.INTEGRAL, (body, var("u"), written(start), written(end))) for end in ends}
        claims = [Claim(left, "==", written(PRIMITIVES[name].values[end])) for end, left in integrals.items()]
    given = [c for c in conditions(SERIES.get(name) or PRIMITIVES[name]) if "u" not in c.gap.variables]
    formulas = [
        ("; " if place else "", rf"\displaystyle {printer.claim(c)}") for place, c in enumerate(claims)
    ]
    provisos = [(" and " if place else ", for ", small.claim(c)) for place, c in enumerate(given)]
    whole = any("m" in claim.gap.variables for claim in claims)
    return joined(*formulas, *provisos, (", with ", r"m = 0, 1, 2, \ldots") if whole else "")
