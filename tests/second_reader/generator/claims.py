"""Claims that are true or nearly so, since a claim made at random is nearly always plainly false."""

import ast

from mpmath import mp

from ..reader import arithmetic
from ..reader.errors import Meaningless, Unknown
from ..reader.evaluate import evaluate
from ..reader.judge import DIGITS, Search, Step
from ..reader.sheet import Statement
from ..reader.text import parse
from .expressions import RELATIONS
from .rewriting import renamed, rewritten

# Each of these is true of most real numbers A and B, or of most whole ones.
FACTS = [
    *("A**2 >= 0", "abs(A) >= A", "exp(A) > 0", "exp(A) >= 1 + A", "log(A) <= A - 1", "max(A, B) >= A"),
    *("A**2 + B**2 >= 2 * A * B", "sin(A)**2 <= 1", "sqrt(A**2) == abs(A)", "abs(exp(I * A)) == 1"),
    *("A**2 >= A", "(-1)**(2 * A) == 1", "sin(pi * A) == 0", "A + 1 > A", "A / A == 1", "A > 0", "A >= 0"),
    *("A * B >= 0", "log(exp(A)) == A", "A != 0", "A * (1 - A) == 0", "A >= 1", "A + B == B + A"),
]
ON_BOTH_SIDES = ["A + B", "A * B", "exp(A)", "A**2", "(-1)**A", "B**A", "-A", "1 / A", "abs(A)", "Sum(A, i)"]


class Claims:
    def __init__(self, expressions):
        self.expressions, self.rng, self.sheet = expressions, expressions.rng, expressions.sheet

    def free(self):
        return list(self.sheet.indices)[: self.rng.choice([0, 1, 2, 2])]

    def subject(self):
        return self.expressions.scalar(self.rng.choice([1, 2, 2, 3]), self.free())

    def any(self):
        kinds = [self.by_rewriting] * 4 + [self.by_evaluating] * 2 + [self.from_a_fact]
        if self.sheet.hypotheses:
            kinds += [self.from_a_hypothesis] * 6
        if "matrices" in self.expressions.features:
            kinds += [self.between_arrays] * 2
        return self.rng.choice(kinds)()

    def rewrite(self, text):
        for _ in range(self.rng.choice([1, 1, 2, 3])):
            text = rewritten(text, self.sheet, self.rng)
        return text

    def by_rewriting(self):
        left = self.subject()
        return f"{left} {self.rng.choice(['=='] * 6 + ['<=', '>='])} ({self.rewrite(left)})"

    def between_arrays(self):
        left = self.rng.choice([self.expressions.vector, self.expressions.matrix])(2, [])
        return f"{left} == ({self.rewrite(left)})"

    def from_a_fact(self):
        parts = {name: self.expressions.scalar(self.rng.choice([0, 1, 2]), self.free()) for name in "AB"}
        return renamed(self.rng.choice(FACTS), parts)

    def from_a_hypothesis(self):
        """Two sides of a hypothesis, perhaps at other indices, or with the same thing done to each."""
        hypothesis = self.rng.choice(self.sheet.hypotheses)
        chain = parse(self.rng.choice([text for text in (*hypothesis, hypothesis.text) if text]))
        if not isinstance(chain, ast.Compare):
            return self.by_rewriting()
        sides = [chain.left, *chain.comparators]
        first, second = sorted(self.rng.sample(range(len(sides)), 2))
        left, right, relation = sides[first], sides[second], chain.ops[first]
        if self.expressions.chance(0.4):
            form, other = self.rng.choice(ON_BOTH_SIDES), self.expressions.leaf(self.free())
            left, right = (parse(renamed(form, {"A": ast.unparse(s), "B": other})) for s in (left, right))
        if self.expressions.chance(0.25):
            relation = self.rng.choice([ast.Eq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.NotEq])()
        text = ast.unparse(ast.Compare(left, [relation], [right]))
        if self.expressions.chance(0.5):
            indices = list(self.sheet.indices)
            text = renamed(text, {index: self.expressions.place(index, indices) for index in indices})
        return text

    def by_evaluating(self):
        """An expression beside the value that the reader finds for it at one allowed point."""
        subject = self.subject()
        value = self.value_of(subject, self.sheet)
        if type(value) in arithmetic.EXACT and len(str(value)) < 12:
            return f"{subject} {self.rng.choice(['==', '==', '==', '<=', '>='])} {value}"
        return f"{subject} {self.rng.choice(RELATIONS)} 0"

    def can_assume(self, text, where):
        """Whether the reader soon finds a point that meets one more hypothesis. If not, nothing is judged."""
        sheet = self.sheet.copy()
        sheet.assume(text, where=where)
        return any(self.value_of(f"({text}) * {n}", sheet) is not None for n in range(3))

    def value_of(self, text, sheet):
        try:
            with mp.workdps(DIGITS):
                search = Search(Step(text, sheet, Statement(text), "proved"))
                point = search.solver(search.problem.variables).solve(search.sampler.point())
                if point is None:
                    return None
                scope = next(search.problem.allowed_indices(point.scope(sheet, search.meter)), None)
                return scope and evaluate(parse(text), scope)
        except (Meaningless, Unknown):
            return None
