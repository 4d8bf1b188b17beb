"""The names that belong to the statement language, and advice on a name that is not known."""

import difflib

from .functions import FUNCTIONS
from .reader import Syntax
from .scope import Scope

USAGE = {
    **{name: f"{name}({', '.join('xy'[:count])})" for name, count in reversed(FUNCTIONS)},
    "Sum": "Sum(z[i], i), sum(z), Sum(z[s], (s, 1, t)), or Sum(x**k, (k, 0, oo)) for a series",
    "Product": "Product(z[i], i)",
    "Max": "Max(x, y), or Max(z[i], i)",
    "Min": "Min(x, y), or Min(z[i], i)",
    "D": "D(expression, x)",
    "E": "E(X)",
    "delta": "delta(i, j)",
    "Limit": "Limit(expression, x, oo)",
    "Integral": "Integral(expression, (x, 0, 1))",
    **{name: f"{name}(v)" for name in ("diag", "norm", "mean")},
    **{"trace": "trace(A)", "outer": "outer(u, v)", "dot": "dot(u, v)", "eye": "eye(n)", "ones": "ones(n)"},
}
CONSTANTS = ("pi", "I", "e", "oo")
# Any other name may be declared, and then the declaration wins.
RESERVED = {
    "Sum",
    "Product",
    "Max",
    "Min",
    "Abs",
    "Limit",
    "Integral",
    "exp",
    "log",
    "ln",
    "sqrt",
    "factorial",
}
RESERVED |= {"sin", "cos", "sinh", "cosh", "tanh", "atanh", "oo", "outcomes", "probabilities"}
_SYNONYMS = {
    **{name.lower(): name for name in USAGE if len(name) > 1},
    **{"diff": "D", "derivative": "D", "prod": "Product", "lim": "Limit", "integrate": "Integral"},
    **{
        "kroneckerdelta": "delta",
        "maximum": "Max",
        "minimum": "Min",
        "sgn": "sign",
        "tr": "trace",
        "ln": "log",
    },
    **{"arctanh": "atanh", "arcsinh": "asinh", "arccosh": "acosh", "cosec": "csc", "comb": "binomial"},
}
_STANDARD = ("sigmoid", "softmax", "logsumexp", "lse", "softplus", "relu", "entropy", "kl", "var", "cov")
_MISSING = {
    "inf": "write oo",
    **dict.fromkeys(["inv", "det"], "the checker has no inverse or determinant of a matrix"),
    **dict.fromkeys(
        ["atan", "asin", "acos", "arctan", "arcsin", "arccos"], "there is no inverse of a sine or a tangent"
    ),
    **dict.fromkeys(
        ["argmax", "argmin"],
        'declare a label with index("k", size=...), and say where="z[k] == Max(z[i], i)"',
    ),
    **dict.fromkeys(
        _STANDARD, "define it, or start from mathlib.theory.standard(), which has the usual ones"
    ),
}


def built_in(scope: Scope, s: Syntax) -> str:
    """The name in `USAGE` that this calls, if any. A declared name that takes these arguments wins."""
    name = s.text if s.text in USAGE else _SYNONYMS.get(s.text.lower(), "")
    if s.text in scope.definitions or s.text in scope.variables:
        own = scope.definitions[s.text].head if s.text in scope.definitions else scope.variables[s.text].entry
        return (
            name if s.kind == "call" and len(s.args) > len(own.args) and s.text in ("D", "E", "delta") else ""
        )
    if s.text in scope:
        return name if s.kind == "call" else ""
    return name if s.kind == "call" or s.text in RESERVED or (s.kind, name) == ("element", "E") else ""


def advice(scope: Scope, unknown: Syntax) -> str:
    """What to write in place of an undeclared name."""
    name, (base, _, subscript) = unknown.text, unknown.text.partition("_")
    if name.lower() in _MISSING and (unknown.kind == "call" or name == "inf"):
        return _MISSING[name.lower()]
    if base in scope.variables and subscript:
        return f"write a subscript as {base}[{subscript}]"
    if len(name) > 1 and unknown.kind == "name" and all(letter in scope for letter in name):
        return f"write a product as {' * '.join(name)}"
    how = {"name": f'real("{name}")', "element": f'real("{name}[i]")'}.get(unknown.kind, "define")
    close = difflib.get_close_matches(name, scope.names, n=1, cutoff=0.75)
    return f"introduce it with {how}" + (f", or write {close[0]}" if close else "")
