"""Claims that are true or nearly so, since a claim made at random is nearly always plainly false."""

import ast
from itertools import pairwise

from mpmath import mp

from ..reader import arithmetic
from ..reader.errors import Meaningless, Unknown
from ..reader.evaluate import evaluate
from ..reader.judge import AGREED, DIGITS, Effort, Search, Step, judge
from ..reader.sheet import Statement
from ..reader.text import parse
from .expressions import FORMS, RELATIONS
from .rewriting import renamed, rewritten

# Each of these is true of most real numbers A and B, or of most whole ones.
FACTS = [
    *("A**2 >= 0", "abs(A) >= A", "exp(A) > 0", "exp(A) >= 1 + A", "log(A) <= A - 1", "max(A, B) >= A"),
    *("A**2 + B**2 >= 2 * A * B", "sin(A)**2 <= 1", "sqrt(A**2) == abs(A)", "abs(exp(I * A)) == 1"),
    *("A**2 >= A", "(-1)**(2 * A) == 1", "sin(pi * A) == 0", "A + 1 > A", "A / A == 1", "A > 0", "A >= 0"),
    *("A * B >= 0", "log(exp(A)) == A", "A != 0", "A * (1 - A) == 0", "A >= 1", "A + B == B + A"),
]
OF_RANDOM_SIDES = ["E(A)", "E(A**2)", "E(A * B)"]
ON_BOTH_SIDES = ["A + B", "A * B", "exp(A)", "A**2", "(-1)**A", "B**A", "-A", "1 / A", "abs(A)", "Sum(A, i)"]


def seems_true(text, sheet):
    return judge(Step(text, sheet, Statement(text), "proved"), Effort(6, 300)).result == AGREED


class Claims:
    def __init__(self, expressions):
        self.expressions, self.rng, self.sheet = expressions, expressions.rng, expressions.sheet

    def free(self):
        return list(self.sheet.indices)[: self.rng.choice([0, 1, 2, 2])]

    def subject(self):
        return self.expressions.scalar(self.rng.choice([1, 2, 2, 2, 3]), self.free())

    def any(self):
        kinds = [self.by_rewriting] * 4 + [self.by_evaluating] * 2 + [self.from_a_fact]
        if self.sheet.hypotheses:
            kinds += [self.from_a_hypothesis] * 6 + [self.about_a_part] * 3
            kinds += [self.about_a_part] * 12 * ("equations" in self.expressions.features)
            kinds += [self.that_tests_scope] * 25 * ("guards" in self.expressions.features)
        if "counters" in self.expressions.features:
            kinds += [self.by_evaluating] * 4
        if self.sheet.independent_groups:
            kinds += [self.by_factorising] * 12
        if "matrices" in self.expressions.features:
            kinds += [self.between_arrays] * (8 if self.sheet.definitions else 2)
        return self.rng.choice(kinds)()

    def rewrite(self, text):
        for _ in range(self.rng.choice([1, 1, 2, 3])):
            text = rewritten(text, self.sheet, self.rng)
        return text

    def by_rewriting(self):
        left = self.subject()
        return f"{left} {self.rng.choice(['=='] * 6 + ['<=', '>='])} ({self.rewrite(left)})"

    def between_arrays(self):
        left = self.expressions.of_rank(self.rng.choice([1, 2]), 2, [])
        if self.sheet.definitions and self.expressions.chance(0.7):
            left = self.expressions.call(self.rng.choice(list(self.sheet.definitions)), 1, self.free())
        return f"{left} == ({self.rewrite(left)})"

    def by_factorising(self):
        """The mean of a product beside the product of the means, perhaps for some indices, or summed."""
        expressions, indices = self.expressions, list(self.sheet.indices)[:2]
        first = expressions.varying(self.rng.choice([0, 2, 3, 3]), indices[:1])
        second = expressions.entry(self.rng.choice(expressions.variables()), indices[1:])
        sides = [f"E({first} * {second})", f"E({first}) * E({second})"]
        if indices and expressions.chance(0.8):
            condition = self.rng.choice(["i != j", expressions.about_indices(indices)])
            sides = [f"({condition}) * {side}" for side in sides]
        if indices and expressions.chance(0.5):
            sides = [f"Sum({side}, {', '.join(indices)})" for side in sides]
        return " == ".join(sides)

    def about_a_part(self):
        """A side of a hypothesis, perhaps inside some form, beside its value at one allowed point."""
        chain = parse(self.rng.choice(self.sheet.hypotheses).text)
        part = f"({ast.unparse(self.rng.choice([chain.left, chain.left, *chain.comparators]))})"
        forms = [form for feature in self.expressions.features for form in FORMS.get(feature, [])]
        forms = [form for form in forms if not set(form) & set("CVM")]
        if forms and self.expressions.chance(0.7):
            form = self.rng.choice(forms).replace("W", "A").replace("A", "{}", 1)
            part = self.expressions.fill(form, 0, self.free()).format(part)
        return self.by_evaluating(part)

    def from_a_condition(self, where):
        """One link of a condition, or the same two sides in another relation."""
        chain = self.rng.choice([node for node in ast.walk(parse(where)) if isinstance(node, ast.Compare)])
        left, right = self.rng.choice(list(pairwise([chain.left, *chain.comparators])))
        return f"({ast.unparse(left)}) {self.rng.choice(RELATIONS)} ({ast.unparse(right)})"

    def that_tests_scope(self):
        """A claim that, if a few tries can find one, would change its truth under other guards."""
        sheet, other = self.sheet, self.sheet.copy()
        guards = [h for h in sheet.hypotheses if not sheet.reach_of(h) & sheet.variables.keys()]
        rest = [h for h in sheet.hypotheses if h not in guards]
        if guards and sheet.hypotheses[-1] in guards:
            other.hypotheses = (*guards, *rest)
        else:
            other.hypotheses = (*(Statement(h.text) for h in rest), *guards)
        for _ in range(4):
            claim = self.from_a_hypothesis(self.rng.choice(rest or guards), moves_indices=0.9)
            if other.hypotheses == sheet.hypotheses or seems_true(claim, sheet) != seems_true(claim, other):
                break
        return claim

    def about_sizes(self):
        """A claim that holds at every size that a search is likely to try."""
        return (
            f"{self.rng.choice(self.sheet.sizes())} {self.rng.choice(['<', '!='])} {self.rng.randint(9, 30)}"
        )

    def from_a_fact(self):
        parts = {name: self.expressions.scalar(self.rng.choice([0, 1, 2]), self.free()) for name in "AB"}
        return renamed(self.rng.choice(FACTS), parts)

    def from_a_hypothesis(self, hypothesis=None, moves_indices=0.4):
        """Two sides of a hypothesis, perhaps at other indices, or with the same thing done to each."""
        hypothesis = hypothesis or self.rng.choice(self.sheet.hypotheses)
        chain = parse(self.rng.choice([text for text in (*hypothesis, hypothesis.text) if text]))
        if not isinstance(chain, ast.Compare):
            return self.by_rewriting()
        sides = [chain.left, *chain.comparators]
        first, second = sorted(self.rng.sample(range(len(sides)), 2))
        left, right, relation = sides[first], sides[second], chain.ops[first]
        if self.expressions.chance(0.6 if self.expressions.variables("random") else 0.25):
            forms = ON_BOTH_SIDES + OF_RANDOM_SIDES * 5 * bool(self.expressions.variables("random"))
            form, other = self.rng.choice(forms), self.expressions.leaf(self.free())
            left, right = (parse(renamed(form, {"A": ast.unparse(s), "B": other})) for s in (left, right))
        if self.expressions.chance(0.3):
            relation = self.rng.choice([ast.Eq, ast.Eq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.NotEq])()
        text = ast.unparse(ast.Compare(left, [relation], [right]))
        if self.expressions.chance(moves_indices):
            places = [*self.sheet.indices, "1"]
            text = renamed(text, {index: self.rng.choice(places) for index in self.sheet.indices})
        return text

    def by_evaluating(self, subject=None):
        """An expression beside the value that the reader finds for it at one allowed point."""
        subject = subject or self.subject()
        value = self.value_of(subject, self.sheet)
        if type(value) in arithmetic.EXACT and len(str(value)) < 12 and self.expressions.chance(0.7):
            return f"{subject} {self.rng.choice(['==', '==', '==', '<=', '>='])} {value}"
        if type(value) in (*arithmetic.EXACT, mp.mpf):
            true_here = [relation for relation in RELATIONS if arithmetic.compare(relation, value, 0)]
            return f"{subject} {self.rng.choice(true_here)} 0"
        return f"{subject} == ({self.rewrite(subject)})"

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
