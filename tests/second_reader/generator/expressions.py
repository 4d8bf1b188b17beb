"""Random expressions and conditions, as text, over the names that a sheet declares."""

from ..reader.text import parse
from .rewriting import parse_alike, renamed

NUMBERS = ["0", "1", "1", "2", "2", "3", "(-1)", "(-2)", "(1/2)", "0.1"]
RELATIONS = ["==", "<", "<=", ">", ">=", "!="]

# In a form, each A is any expression, W is a whole number, C a condition, V a vector and M a square matrix.
# Each form belongs to a feature, and a program draws only on the features that it was given.
FORMS = {
    "always": ["A + A", "A + A", "A - A", "A * A", "A * A", "A**2", "-A", "A / A", "exp(A)"],
    "functions": ["log(A)", "sqrt(A)", "abs(A)", "sign(A)", "max(A, A)", "min(A, A)", "sin(A)", "tanh(A)"],
    "powers": [
        "A**W",
        "(-1)**W",
        "(-1)**W",
        "(-2)**W",
        "(-1)**A",
        "A**A",
        "A**(1/2)",
        "factorial(W)",
        "cos(pi * W)",
    ],
    "complex": ["I * A", "A + I", "exp(I * A)", "abs(A)", "A**2", "max(A, A)", "min(A, A)", "sqrt(A)"],
    "choices": ["C * A", "A if C else A", "C", "delta(W, W)"],
    "convention": ["A * log(A)", "log(A) * A", "A * log(A / A)", "V @ log(V)", "log(A)"],
    "matrices": ["V @ V", "sum(V)", "trace(M)", "norm(V)", "max(V)", "mean(V)", "V @ M @ V", "sum(M)"],
    "random": ["E(A)", "E(A * A)", "E(A * A)", "E(A**2)"],
}
IN_EXPRESSIONS = [*FORMS, "sums", "counters", "derivatives", "calculus"]
WHOLE_FORMS = ["W + W", "W - W", "2 * W", "W * W", "W + 1", "-W", "W / 2"]
VECTOR_FORMS = ["V + V", "V * V", "A * V", "V + A", "V / A", "exp(V)", "log(V)", "M @ V", "V @ M", "abs(V)"]
MATRIX_FORMS = ["M.T", "M @ M", "M * M", "M + M", "outer(V, V)", "diag(V)", "M * V", "log(M)", "A * M"]


class Expressions:
    """`free` lists the indices and other local names that an expression may mention."""

    def __init__(self, rng, sheet, features):
        self.rng, self.sheet, self.features = rng, sheet, features
        self.arrays = {}  # the rank of each parameter that stands for an array, in a definition's body
        self.ranks = {}  # the same for each definition that has been written
        self.plan = []  # features whose forms are to come next, each inside the last
        self.in_calculus = False  # the reader is too slow for one integral inside another
        self.hidden = set()  # names that must not be mentioned, such as the one that is being defined

    def chance(self, probability):
        return self.rng.random() < probability

    def variables(self, *domains, rank=None):
        return [
            name
            for name, variable in self.sheet.variables.items()
            if (not domains or variable.domain in domains)
            and rank in (None, len(variable.indices))
            and name not in self.hidden
        ]

    def fill(self, form, depth, free):
        parts = {"A": self.scalar, "W": self.whole, "C": self.condition, "V": self.vector, "M": self.matrix}
        return "(" + "".join(parts[c](depth - 1, free) if c in parts else c for c in form) + ")"

    def place(self, index, free):
        """A subscript that suits the size of an index."""
        size = self.sheet.indices.get(index)
        alike = [name for name in free if self.sheet.indices.get(name) == size]
        if alike and self.chance(0.9):
            return self.rng.choice([*alike, alike[-1], alike[-1]])
        labels = [name for name in self.variables("label") if self.sheet.variables[name].size == size]
        if labels and self.chance(0.5):
            return f"{labels[0]}[1]"
        return self.rng.choice(["1", str(size or 1)])

    def entry(self, name, free):
        indices = self.sheet.variables[name].indices
        return f"{name}[{', '.join(self.place(index, free) for index in indices)}]" if indices else name

    def leaf(self, free):
        names = self.variables()
        if self.arrays and set(free) & set(self.sheet.indices) and self.chance(0.5):
            name = self.rng.choice(list(self.arrays))
            return f"{name}[{', '.join(self.place('i', free) for _ in range(self.arrays[name]))}]"
        counters = [name for name in free if name not in self.sheet.indices]
        if free and self.chance(0.5 if counters else 0.1):
            return self.rng.choice(counters or free)
        if "complex" in self.features and self.chance(0.35):
            return "I"
        if names and self.chance(0.85):
            return self.entry(self.rng.choice(names), free)
        return self.rng.choice(NUMBERS + self.sheet.sizes())

    def scalar(self, depth, free):
        definitions = [name for name in self.sheet.definitions if name not in self.hidden]
        if self.plan:
            return self.of_feature(self.plan.pop(), 1, free)
        if definitions and self.chance(0.4 if depth >= 0 else 0.1):
            return self.call(self.rng.choice(definitions), depth, free)
        if depth <= 0 or self.chance(0.15):
            return self.leaf(free)
        if self.chance(0.7):
            return self.nested(depth, free)
        return self.of_feature(self.rng.choice(self.kinds_of_form()), depth, free)

    def kinds_of_form(self):
        return ["always", *(feature for feature in self.features if feature in IN_EXPRESSIONS)]

    def nested(self, depth, free):
        """Forms of different features, one inside another, with little else beside them."""
        kinds = self.kinds_of_form()
        if len(kinds) <= depth:
            kinds += kinds[1:] * 3 or kinds * 2
        self.plan = self.rng.sample(kinds, min(depth, len(kinds)))
        text = self.scalar(depth, free)
        self.plan = []
        return text

    def of_feature(self, feature, depth, free):
        if feature in ("sums", "counters") and self.sheet.indices:
            return self.over_a_range(depth, free)
        if feature == "derivatives":
            return self.derivative(depth, free)
        if feature == "calculus" and not self.in_calculus:
            self.in_calculus = True
            text = self.calculus(free)
            self.in_calculus = False
            return text
        return self.fill(self.rng.choice(FORMS.get(feature, FORMS["always"])), depth, free)

    def whole(self, depth, free):
        if depth > 0 and self.chance(0.5):
            return self.fill(self.rng.choice(WHOLE_FORMS), depth, free)
        entries = [self.entry(name, free) for name in self.variables("integer", "indicator", "label")]
        indices = [name for name in free if name in self.sheet.indices]
        return self.rng.choice([*entries * 3, *indices * 2, *self.sheet.sizes(), "1", "2"])

    def arrays_of_rank(self, rank):
        return self.variables(rank=rank) + [name for name in self.arrays if self.arrays[name] == rank] * 4

    def of_rank(self, rank, depth, free):
        return [self.scalar, self.vector, self.matrix][rank](depth, free)

    def vector(self, depth, free):
        names = self.arrays_of_rank(1)
        if not names:
            return f"[{self.leaf(free)}, {self.leaf(free)}]"
        if depth > 0 and self.chance(0.6):
            return self.fill(self.rng.choice(VECTOR_FORMS), depth, free)
        return self.rng.choice(names)

    def matrix(self, depth, free):
        if depth > 0 and self.chance(0.5):
            return self.fill(self.rng.choice(MATRIX_FORMS), depth, free)
        names = self.arrays_of_rank(2)
        return self.rng.choice(names) if names else self.fill("outer(V, V)", 0, free)

    def relation(self, depth, free):
        """A relation or a chain, whose sides differ. At least one of them is no plain number."""
        indices = [name for name in free if name in self.sheet.indices]
        if indices and self.chance(0.1):
            return self.about_indices(indices)
        left = self.varying(depth, free)
        right = self.scalar(depth - 1, free) if self.chance(0.5) else left
        if len(set(indices)) > 1 and self.chance(0.5):  # the same thing at two indices
            left = self.varying(depth, indices[:1])
            right = renamed(left, {indices[0]: indices[-1]})
        low, high = sorted(self.rng.sample([-1, 0, 0.5, 1, 2], 2))
        if parse_alike(left, right):
            right = high
        if self.chance(0.45):
            sides = [low, left, right] if right == high or self.chance(0.7) else [left, right, high]
            first, second = self.rng.choices(["<", "<", "<=", "<=", "<=", "=="], k=2)
            if self.chance(0.25):
                sides, first, second = sides[::-1], first.replace("<", ">"), second.replace("<", ">")
            return f"({sides[0]}) {first} ({sides[1]}) {second} ({sides[2]})"
        return f"{left} {self.rng.choice(RELATIONS)} ({low if right == high else right})"

    def varying(self, depth, free):
        """An expression that, if a few tries can find one, holds a variable and an index that is free."""
        for _ in range(6):
            text = self.scalar(depth, free)
            names = self.sheet.free_names(parse(text))
            if names & {*self.sheet.variables, *self.sheet.definitions} and (not free or names & set(free)):
                break
        return text

    def about_indices(self, indices):
        first = self.rng.choice(indices)
        others = [index for index in indices if index != first] * 8 + ["1", "2", *self.sheet.sizes()]
        text = f"{first} {self.rng.choice(['<', '>', '!=', *RELATIONS])} {self.rng.choice(others)}"
        return f"1 {self.rng.choice(['<', '<='])} {text}" if self.chance(0.1) else text

    def condition(self, depth, free):
        if depth >= -1 and self.chance(0.75 if "conditions" in self.features else 0.25):
            form = self.rng.choice(["(C and C)", "(C or C)", "not C"])
            return self.fill(form, min(depth, 0), free)
        return f"({self.relation(depth, free)})"

    def bound_name(self, free):
        """Usually a new name, and now and then one that already means something."""
        taken = [*self.sheet.indices, *self.variables(rank=0), *self.sheet.sizes()]
        if free and self.chance(0.6 if free[-1] not in self.sheet.indices else 0.15):
            return free[-1]
        return self.rng.choice(taken) if taken and self.chance(0.2) else self.rng.choice("ttu")

    def over_a_range(self, depth, free):
        index = self.rng.choice(list(self.sheet.indices))
        operation = self.rng.choice(["Sum"] * 5 + ["Product", "Max", "Min"])
        if self.chance(0.3 if "counters" in self.features else 0.8):
            names = [
                self.bound_name(free) if self.chance(0.6 if "counters" in self.features else 0.05) else index
            ]
            if self.chance(0.15):
                names.append(self.rng.choice(list(self.sheet.indices)))
            return f"{operation}({self.scalar(depth - 1, [*free, *names, *names])}, {', '.join(names)})"
        ends = [self.place(index, free), self.place(index, free)]
        name = self.bound_name(free) if "counters" in self.features or self.chance(0.2) else index
        if name not in self.sheet.indices:
            ends = [self.rng.choice("011"), self.rng.choice(["2", "3", *self.sheet.sizes() * 2, *free])]
        if self.chance(0.2):
            shifted = [f"{ends[0]} + 1", f"{ends[1]} - 1", self.whole(1, free)]
            ends[self.rng.randrange(2)] = self.rng.choice(shifted)
        return f"Sum({self.scalar(depth - 1, [*free, name, name])}, ({name}, {ends[0]}, {ends[1]}))"

    def derivative(self, depth, free):
        body = self.scalar(depth - 1, free)
        targets = [self.entry(name, free) for name in self.variables()]
        targets += [self.call(name, 0, free) for name in self.sheet.definitions if name not in self.hidden]
        targets += [name for name in free if name not in self.sheet.indices]
        targets = [target for target in targets if target[0] in body] or targets or ["x"]
        more = self.rng.choice(["", "", "", ", 2", f", {self.rng.choice(targets)}"])
        return f"D({body}, {self.rng.choice(targets)}{more})"

    def calculus(self, free):
        name = self.bound_name(free)
        body, end = self.scalar(1, [*free, name, name, name]), self.leaf(free)
        return self.rng.choice(
            [
                f"Limit({body}, {name}, {self.rng.choice(['0', 'oo', '-oo', end])})",
                f"Limit({body} / {self.scalar(1, [name])}, {name}, {self.rng.choice(['0', 'oo', end])})",
                f"Integral({body}, ({name}, {self.rng.choice(['0', '1', '-1'])}, {end}))",
                f"Integral({body} * exp(-{name}), ({name}, 0, oo))",
                f"Sum({body} * {self.rng.choice(['(1/2)', end])}**{name}, ({name}, 0, oo))",
                f"Sum({body}, ({name}, {self.rng.choice('01')}, {self.rng.choice('23')}))",
            ]
        )

    def call(self, name, depth, free):
        definition = self.sheet.definitions[name]
        arguments = []
        for parameter in definition.parameters:
            if parameter in self.sheet.indices:
                arguments.append(self.place(parameter, free))
            else:
                rank = len(self.sheet.parameter_axes(definition, parameter))
                rank = self.ranks.get(name, {}).get(parameter, rank)
                arguments.append(self.of_rank(rank, depth - 1, free))
        return f"{name}({', '.join(arguments)})" if arguments else name
