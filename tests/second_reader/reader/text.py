"""Turn a typed statement into a Python syntax tree."""

import ast
import re
from fractions import Fraction
from functools import lru_cache

from .errors import Meaningless

TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[^\W\d]\w*|\*\*|[=!<>]=|\S")
PASTED = {"−": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "∞": "oo", "²": "**2"}
RELATIONS = {"==", "!=", "<", "<=", ">", ">="}
KEYWORDS = {"if", "else", "and", "or", "not"}


def python_name(name):
    """The name under which a variable appears in a tree, since Python reserves ``lambda``."""
    return "λ" if name == "lambda" else name


@lru_cache(maxsize=10_000)
def parse(text):
    """The tree of an expression, a condition or a claim."""
    tokens = TOKEN.findall(text.translate(str.maketrans({**PASTED, "^": "**"})))
    tokens = bracket_sides(spell_out(tokens))
    try:
        return ast.parse(" ".join(tokens), mode="eval").body
    except SyntaxError:
        raise Meaningless(f"{text!r} cannot be parsed") from None


def is_number(token):
    return token[0].isdigit() or (token[0] == "." and len(token) > 1)


def spell_out(tokens):
    """Write a decimal as a fraction, ``2x`` as a product, and ``k!`` as a call."""
    result = []
    for before, token in zip([" ", *tokens], tokens, strict=False):
        if is_number(before) and token not in KEYWORDS and (token.isidentifier() or token == "("):
            result.append("*")
        if token == "!" and (before.isidentifier() or is_number(before)):
            result[-1] = f"factorial({result[-1]})"
        elif is_number(token):
            result.append(f"({Fraction(token)})")
        else:
            result.append(python_name(token))
    return result


def bracket_sides(tokens):
    """Bracket each side of a relation that holds a bare choice, which then stays on its own side."""
    result, depth, in_condition, has_choice = ["("], 0, False, False
    for token in tokens:
        depth += (token in "([") - (token in ")]")
        if depth == 0 and token in ("if", "else"):
            in_condition, has_choice = token == "if", True
        if depth == 0 and token in RELATIONS and not in_condition:
            result += [")", token, "("]
        else:
            result.append(token)
    return [*result, ")"] if has_choice else tokens


def listed(node):
    """The subscripts between a pair of square brackets."""
    return node.elts if isinstance(node, ast.Tuple) else [node]


def head(text):
    """The name and the bracketed names in ``W[i, j]``, ``p(i)`` or ``x``."""
    name, *inside = map(python_name, re.findall(r"\w+", text))
    return name, tuple(inside)


def heads(texts):
    """Each declaration in some texts, of which one may hold several, as ``"x y z[i]"`` does."""
    return [head(item) for text in texts for item in re.findall(r"\w+(?:\[[^\]]*\])?", text)]
