"""A program: declarations, definitions and hypotheses that suit a few features, and then some claims."""

import ast
import random

from ..reader.errors import Meaningless
from ..reader.sheet import Sheet
from ..reader.text import parse
from .claims import FACTS, Claims
from .expressions import Expressions
from .rewriting import renamed

FEATURES = [
    *("functions", "powers", "complex", "choices", "convention", "matrices", "random", "sums", "sums"),
    *("derivatives", "calculus", "guards", "guards", "definitions", "definitions", "lemmas", "corrections"),
]
DOMAINS = ["real", "real", "real", "positive", "nonnegative", "integer", "indicator"]


def tidied(text):
    """The text without the brackets that it does not need. A choice keeps them all."""
    return text if " if " in text else ast.unparse(parse(text))


def written(method, *arguments, **options):
    items = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in options.items() if value)]
    return f"{method}({', '.join(items)})"


class Writer:
    def __init__(self, seed):
        self.rng, self.lines = random.Random(seed), []
        self.features = sorted(set(self.rng.sample(FEATURES, self.rng.choice([1, 2, 2, 3]))))
        self.begin()

    def begin(self):
        self.lines.append("c = Context()")
        self.sheet = Sheet()
        self.expressions = Expressions(self.rng, self.sheet, self.features)
        self.claims, self.chance = Claims(self.expressions), self.expressions.chance

    def has(self, *features):
        return any(feature in self.features for feature in features)

    def tell(self, method, *arguments, **options):
        """Write a call that changes the context, and make the same change to the sheet."""
        self.lines.append("c." + written(method, *arguments, **options))
        if method in (*DOMAINS, "random"):
            self.sheet.declare(method, *arguments)
        else:
            getattr(self.sheet, method)(*arguments, **options)

    def domain(self):
        if self.has("powers") and self.chance(0.6):
            return "integer"
        if self.has("convention") and self.chance(0.7):
            return "nonnegative"
        if self.has("random") and self.chance(0.85):
            return "random"
        return self.rng.choice(DOMAINS)

    def declare(self):
        if self.has("convention"):
            self.tell("assume", "0 * log(0) == 0")
        names = ["x", "y"]
        if self.has("sums", "guards", "matrices", "convention") or self.chance(0.3):
            self.tell("index", "i j k", size=self.rng.choice(["n", "n", "n", "n", 2, 3]))
            names = self.rng.choice([["z[i]"], ["z[i]", "x"], ["z[i]", "v[i]"], ["z[i]", "v[i]", "x"]])
            if self.chance(0.5 if self.has("matrices") else 0.08):
                names = [*names, "G[i, j]"]
            if self.chance(0.05):
                self.tell("index", "b[i]", size=self.sheet.indices["i"])
            if self.chance(0.08):
                self.tell("index", "l", size="m")
        for name in names:
            if "[" in name and self.chance(0.1):
                self.tell("distribution", name, zeros=self.chance(0.5))
            else:
                self.tell(self.domain(), name)

    def make_independent(self):
        names = self.expressions.variables("random")
        if names:
            chosen = self.rng.sample(names, max(1, len(names) - self.chance(0.3)))
            indices = [", ".join(self.sheet.variables[name].indices) for name in chosen]
            self.tell("independent", *(f"{n}[{i}]" if i else n for n, i in zip(chosen, indices, strict=True)))

    def define(self, name):
        candidates = [*self.expressions.variables(), *list(self.sheet.indices)[:2], "s"]
        parameters = self.rng.sample(candidates, self.rng.choice([0, 1, 1, 1, 2]))
        free = [parameter for parameter in parameters if parameter not in self.sheet.variables]
        self.expressions.hidden = {later for later in "fgh" if later >= name}
        body = self.expressions.scalar(self.rng.choice([1, 2, 2]), free * 2)
        self.expressions.hidden = set()
        self.tell("define", f"{name}({', '.join(parameters)})" if parameters else name, tidied(body))

    def assume(self):
        free, variables = list(self.sheet.indices)[:2], self.expressions.variables()
        if variables and self.chance(0.6 if self.has("powers") else 0.25):
            entry = self.expressions.entry(self.rng.choice(variables), free)
            other = self.rng.choice([self.expressions.whole, self.expressions.scalar])(1, free)
            text = f"{self.rng.choice(['', '', '2 * '])}{entry} == {other}"
        else:
            text = self.expressions.relation(self.rng.choice([0, 0, 1]), free)
        where = self.where(0.3)
        if self.claims.can_assume(text, where):
            self.tell("assume", tidied(text), where=where)

    def where(self, probability):
        if self.chance(probability if self.has("guards") else 0.03):
            return tidied(self.expressions.condition(0, list(self.sheet.indices)[:2]))
        return None

    def set_up(self):
        self.declare()
        if self.has("random"):
            for _ in range(self.rng.choice([0, 1, 1, 1, 2])):
                self.make_independent()
        if self.has("definitions", "corrections"):
            for name in "fgh"[: self.rng.choice([1, 2, 2])]:
                self.define(name)
        if self.has("guards") and self.chance(0.6):
            self.tell("assume", self.expressions.about_indices(["i", "j"]))
        for _ in range(
            self.rng.choice([1, 1, 2] if self.has("guards", "powers", "corrections") else [0, 0, 1])
        ):
            self.assume()

    def correct(self):
        """Give some name a new meaning."""
        name = self.rng.choice([*self.sheet.definitions] * 2 + [*self.sheet.variables, *self.sheet.indices])
        if name in self.sheet.definitions:
            self.define(name)
        elif name in self.sheet.indices:
            self.tell("index", name, size=self.rng.choice(["n", "m", 2]))
        elif self.chance(0.2) and not self.sheet.variables[name].indices:
            self.tell("define", name, self.rng.choice(["1", "-1", "1/2"]))
        else:
            indices = ", ".join(self.sheet.variables[name].indices)
            self.tell(self.domain(), f"{name}[{indices}]" if indices else name)

    def check(self, claim, use=""):
        arguments = written("", tidied(claim), where=self.where(0.25))
        head, where, rest = arguments[:-1].partition(", where=")
        self.lines.append(f"c.check{head}{use}{where}{rest})")

    def prove_and_use(self):
        """Prove a lemma, and then apply it with any values, perhaps in another context."""
        leaves = {name: self.expressions.leaf(self.claims.free()) for name in "AB"}
        kinds = [lambda: renamed(self.rng.choice(FACTS), leaves), self.claims.any]
        lemma = tidied(self.rng.choice(kinds)())
        self.lines.append(f"lemma = c.prove({lemma!r})")
        names = sorted(self.sheet.free_names(parse(lemma)))
        ranks = {name: len(v.indices) for name, v in self.sheet.variables.items() if name in names}
        sizes = self.sheet.sizes()
        if self.chance(0.4):
            self.begin()
            self.set_up()
        elif self.chance(0.3):
            self.correct()
        for _ in range(2):
            makers = [self.expressions.scalar, self.expressions.vector, self.expressions.matrix]
            values = {
                n: tidied(makers[r](self.rng.choice([0, 1]), self.claims.free())) for n, r in ranks.items()
            }
            if sizes and self.chance(0.15):
                values[sizes[0]] = tidied(self.expressions.whole(1, []))
            claim = renamed(lemma, values) if self.chance(0.65) else self.claims.any()
            given = "".join(f", {name}={value!r}" for name, value in values.items())
            self.check(claim, f", c.use(lemma{given})")

    def write(self):
        self.set_up()
        if self.has("lemmas"):
            self.prove_and_use()
            return
        claim = self.claims.any()
        self.check(claim)
        if self.has("corrections"):
            self.correct()
            self.check(claim)
        self.check(self.claims.any())


def program(seed):
    """The lines of the program with this seed."""
    writer = Writer(seed)
    try:
        writer.write()
    except Meaningless:
        return writer.lines  # a correction left nothing sensible to write about
    return writer.lines
