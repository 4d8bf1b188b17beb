"""Rewrite expressions by laws that hold always, laws that hold sometimes, and laws that only look right."""

import ast
from copy import deepcopy

from ..reader.text import parse

# A, B and C stand for any expression, and K for whatever a sum or a derivative is taken over.
LAWS = """
    A + B = B + A;  A * B = B * A;  A - B = -(B - A);  A * (B + C) = A * B + A * C;  A / B = A * B**-1
    (A + B)**2 = A**2 + 2 * A * B + B**2;  A**2 = A * A;  A**2 = abs(A)**2;  A * B / B = A;  A / A = 1
    A**(B + C) = A**B * A**C;  A**(B - C) = A**B / A**C;  A**(B * C) = (A**B)**C;  (A**B)**C = A**(B * C)
    (A * B)**C = A**C * B**C;  A**B = exp(B * log(A));  A**B = abs(A)**B;  A**B = (A**2)**(B / 2)
    (-1)**A = 1;  (-1)**A = -1;  (-1)**A = cos(pi * A);  (-A)**B = (-1)**B * A**B;  cos(pi * A) = (-1)**A
    exp(A + B) = exp(A) * exp(B);  exp(A * B) = exp(A)**B;  exp(A) = abs(exp(A));  exp(log(A)) = A
    exp(I * A) = cos(A) + I * sin(A);  log(A * B) = log(A) + log(B);  log(A / B) = log(A) - log(B)
    log(A**B) = B * log(A);  log(exp(A)) = A;  log(A) = log(A**2) / 2;  A * log(B) = log(B**A)
    sqrt(A**2) = A;  sqrt(A**2) = abs(A);  sqrt(A * B) = sqrt(A) * sqrt(B);  sqrt(A) = A**(1/2)
    abs(A) = A;  abs(A) = sqrt(A**2);  abs(A) = max(A, -A);  abs(A) = sign(A) * A
    abs(A * B) = abs(A) * abs(B)
    sign(A) = A / abs(A);  sign(A) = (A > 0) - (A < 0);  sin(A) = -sin(-A);  tanh(A) = sinh(A) / cosh(A)
    max(A, B) = -min(-A, -B);  max(A, B) = (A + B + abs(A - B)) / 2;  max(A, B) = (A if A > B else B)
    min(A, B) = A + B - max(A, B);  max(A, B) = A;  factorial(A) = A * factorial(A - 1)
    (A if C else B) = C * A + (1 - C) * B;  (A if C else B) = (B if not C else A);  (A if C else B) = A
    (A if C else B) = B;  (not A) = 1 - A;  (A and B) = A * B;  (A or B) = A + B;  (A or B) = max(A, B)
    (A < B) = 1 - (A >= B);  (A <= B) = (not A > B);  (A > B) = (A >= B);  (A == B) = delta(A, B)
    (A != B) = (A < B or A > B);  delta(A, B) = (A == B);  delta(A, B) = 0
    Sum(A + B, K) = Sum(A, K) + Sum(B, K);  Sum(A * B, K) = A * Sum(B, K);  Sum(A, K) = n * A
    Sum(A * B, K) = Sum(A, K) * Sum(B, K);  A * Sum(B, K) = Sum(A * B, K);  Sum(A, K) = -Sum(-A, K)
    Sum(A, K)**2 = Sum(A * Sum(A, K), K);  Sum(Sum(A, B), K) = Sum(Sum(A, K), B)
    Sum(A, K) = Sum(A + 1, K) - n
    Sum(A, (K, B, C)) = Sum((B <= K) * (K <= C) * A, K);  Sum(A, (K, B, C)) = (C - B + 1) * A
    Sum(A, (K, B, C)) = Sum(A, (K, 1, C)) - Sum(A, (K, 1, B - 1));  Sum(A, K) = Sum(A, (K, 1, n))
    Product(A * B, K) = Product(A, K) * Product(B, K);  Product(A, K) = exp(Sum(log(A), K))
    Product(A, K) = A**n;  Max(A, K) = -Min(-A, K);  Max(A, K) = A;  Min(A, K) = A
    Max(A * B, K) = A * Max(B, K);  Max(A + B, K) = A + Max(B, K);  Min(A, K) = -Max(-A, K)
    E(A * B) = E(A) * E(B);  E(A * B) = A * E(B);  E(A + B) = E(A) + E(B);  E(A**2) = E(A)**2;  E(A) = A
    E(A * B) = (E(A * B) if i == j else E(A) * E(B));  E(A * B) = E(B) * E(A)
    E(Sum(A, K)) = Sum(E(A), K);  E(exp(A + B)) = E(exp(A)) * E(exp(B));  E(A / B) = E(A) * E(1 / B)
    D(A + B, K) = D(A, K) + D(B, K);  D(A * B, K) = D(A, K) * B + A * D(B, K);  D(A * B, K) = A * D(B, K)
    D(exp(A), K) = exp(A) * D(A, K);  D(log(A), K) = D(A, K) / A;  D(A**B, K) = B * A**(B - 1) * D(A, K)
    D(abs(A), K) = sign(A) * D(A, K);  D(Sum(A, B), K) = Sum(D(A, K), B);  D(A, K) = 0;  D(A, K) = 1
    D(A, K, 2) = D(D(A, K), K);  D(A, B, K) = D(A, K, B);  D(max(A, B), K) = (D(A, K) if A > B else D(B, K))
    Integral(A + B, K) = Integral(A, K) + Integral(B, K);  Integral(A * B, K) = A * Integral(B, K)
    Integral(A, (K, B, C)) = -Integral(A, (K, C, B));  Integral(A, (K, B, C)) = (C - B) * A
    Limit(A * B, K, C) = Limit(A, K, C) * Limit(B, K, C);  Limit(A, K, C) = A;  Limit(A, K, C) = 0
    A @ B = B @ A;  A @ B = sum(A * B);  A @ B = Sum(A[k] * B[k], k);  A @ (B + C) = A @ B + A @ C
    A @ B @ C = A @ (B @ C);  (A @ B).T = B.T @ A.T;  A.T = A;  trace(A) = Sum(A[k, k], k)
    sum(A) = Sum(A[i], i);  sum(A) = n * mean(A);  norm(A) = sqrt(A @ A);  max(A) = Max(A[j], j)
    outer(A, B) = outer(B, A).T;  diag(A) @ B = A * B;  mean(A) = sum(A) / n
"""
DISGUISES = ["A + 0", "1 * A", "-(-A)", "log(exp(A))", "exp(log(A))", "sqrt(A**2)", "A**2 / A", "max(A, A)"]
RULES = [
    [parse(side) for side in law.split(" = ")]
    for line in LAWS.strip().splitlines()
    for law in line.split(";")
]


def matches(pattern, node, found):
    """Whether a tree has the shape of a pattern. `found` gains what each capital stands for."""
    if isinstance(pattern, ast.Name) and pattern.id in ("A", "B", "C", "K"):
        return isinstance(node, ast.expr) and ast.dump(found.setdefault(pattern.id, node)) == ast.dump(node)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(matches(a, b, found) for a, b in pairs)
    if isinstance(pattern, ast.AST):
        return all(matches(value, getattr(node, field), found) for field, value in ast.iter_fields(pattern))
    return pattern == node


class Replacer(ast.NodeTransformer):
    def __init__(self, replacement_for):
        self.replacement_for = replacement_for

    def visit(self, node):
        return self.replacement_for(node) or self.generic_visit(node)


def substituted(tree, values):
    """Replace names wherever they occur. It takes no care over bound names, just as a hasty reader would."""
    return Replacer(lambda node: isinstance(node, ast.Name) and values.get(node.id)).visit(deepcopy(tree))


def replaced(tree, old, new):
    copies = {}
    tree = deepcopy(tree, copies)
    return Replacer(lambda node: node is copies[id(old)] and new).visit(tree)


def parse_alike(first, second):
    return ast.dump(parse(first)) == ast.dump(parse(second))


def renamed(text, names):
    return ast.unparse(substituted(parse(text), {old: parse(new) for old, new in names.items()}))


def unfolded(node, sheet):
    """The body of a definition in place of a use of it, or None."""
    name, arguments = (node.func, node.args) if isinstance(node, ast.Call) else (node, [])
    definition = sheet.definitions.get(getattr(name, "id", None))
    if definition is None or len(arguments) != len(definition.parameters):
        return None
    return substituted(parse(definition.body), dict(zip(definition.parameters, arguments, strict=True)))


def rewritings(tree, sheet, rng):
    """Each part of a tree with something that might replace it, and how much that is to be favoured."""
    equations = [parse(h.text) for h in sheet.hypotheses if h.text.count("==") == 1]
    equations = [[e.left, e.comparators[0]] for e in equations if isinstance(e, ast.Compare)]
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if id(node) in called:
            continue
        for left, right in RULES:
            if type(left) is type(node) and matches(left, node, found := {}):
                yield node, right, found, 1 if isinstance(left, ast.BinOp) else 2
        for left, right in equations + [equation[::-1] for equation in equations]:
            if not isinstance(left, ast.Constant) and matches(left, node, {}):
                yield node, right, {}, 8
        if body := unfolded(node, sheet):
            yield node, body, {}, 8
        for name, _ in sheet.ranges(node):
            alike = list(sheet.indices) if name in sheet.indices else ["t", "u", "w"]
            other = {name: ast.Name(rng.choice(alike))}
            yield node, substituted(node, other), {}, 2
            if isinstance(node.args[1], ast.Tuple):  # rename it in the body, and not in the ends
                span = ast.Tuple([other[name], *node.args[1].elts[1:]])
                yield node, ast.Call(node.func, [substituted(node.args[0], other), span], []), {}, 3


def rewritten(text, sheet, rng):
    """An expression after one rewriting."""
    tree = parse(text)
    options = list(rewritings(tree, sheet, rng))
    if not options:
        return renamed(rng.choice(DISGUISES), {"A": text})
    [(node, pattern, found, _)] = rng.choices(options, [option[-1] for option in options])
    return ast.unparse(replaced(tree, node, substituted(pattern, found)))
