"""Random expressions and conditions, as text, over the names that a sheet declares."""

NUMBERS = ["0", "1", "1", "2", "2", "3", "(-1)", "(-2)", "(1/2)", "0.1"]
RELATIONS = ["==", "<", "<=", ">", ">=", "!="]

# In a form, each A is any expression, W is a whole number, C a condition, V a vector and M a square matrix.
# Each form belongs to a feature, and a program draws only on the features that it was given.
FORMS = {
    "always": ["A + A", "A - A", "A * A", "A * A", "A**2", "-A", "A / A", "exp(A)"],
    "functions": ["log(A)", "sqrt(A)", "abs(A)", "sign(A)", "max(A, A)", "min(A, A)", "sin(A)", "tanh(A)"],
    "powers": ["A**W", "(-1)**W", "(-2)**W", "(-1)**A", "A**A", "A**(1/2)", "factorial(W)", "cos(pi * W)"],
    "complex": ["I * A", "A + I", "exp(I * A)", "abs(A)", "A**2", "max(A, A)", "sqrt(A)", "cos(A)"],
    "choices": ["C * A", "A if C else A", "C", "delta(W, W)"],
    "convention": ["A * log(A)", "log(A) * A", "A * log(A / A)", "V @ log(V)", "log(A)"],
    "matrices": ["V @ V", "sum(V)", "trace(M)", "norm(V)", "max(V)", "mean(V)", "V @ M @ V", "sum(M)"],
    "random": ["E(A)", "E(A)", "E(A * A)", "E(A**2)"],
}
WHOLE_FORMS = ["W + W", "W - W", "2 * W", "W * W", "W + 1", "-W", "W / 2"]
VECTOR_FORMS = ["V + V", "V * V", "A * V", "V + A", "V / A", "exp(V)", "log(V)", "M @ V", "V @ M", "abs(V)"]
MATRIX_FORMS = ["M.T", "M @ M", "M * M", "M + M", "outer(V, V)", "diag(V)", "M * V", "log(M)", "A * M"]


class Expressions:
    """`free` lists the indices and other local names that an expression may mention."""

    def __init__(self, rng, sheet, features):
        self.rng, self.sheet, self.features = rng, sheet, features
        self.hidden = set()  # names that must not be mentioned, such as the one that is being defined

    def chance(self, probability):
        return self.rng.random() < probability

    def variables(self, *domains, rank=None):
        return [
            name
            for name, variable in self.sheet.variables.items()
            if (not domains or variable.domain in domains) and rank in (None, len(variable.indices))
        ]

    def fill(self, form, depth, free):
        parts = {"A": self.scalar, "W": self.whole, "C": self.condition, "V": self.vector, "M": self.matrix}
        return "(" + "".join(parts[c](depth - 1, free) if c in parts else c for c in form) + ")"

    def place(self, index, free):
        """A subscript that suits the size of an index."""
        size = self.sheet.indices.get(index)
        alike = [name for name in free if self.sheet.indices.get(name) == size]
        if alike and self.chance(0.85):
            return self.rng.choice(alike)
        labels = [name for name in self.variables("label") if self.sheet.variables[name].size == size]
        if labels and self.chance(0.5):
            return f"{labels[0]}[1]"
        return self.rng.choice(["1", str(size or 1)])

    def entry(self, name, free):
        indices = self.sheet.variables[name].indices
        return f"{name}[{', '.join(self.place(index, free) for index in indices)}]" if indices else name

    def leaf(self, free):
        names = self.variables()
        if free and self.chance(0.25):
            return self.rng.choice(free)
        if names and self.chance(0.8):
            return self.entry(self.rng.choice(names), free)
        return self.rng.choice(NUMBERS + self.sheet.sizes() + ["I"] * 3 * ("complex" in self.features))

    def scalar(self, depth, free):
        definitions = [name for name in self.sheet.definitions if name not in self.hidden]
        if definitions and self.chance(0.35 if depth > 0 else 0.15):
            return self.call(self.rng.choice(definitions), depth, free)
        if depth <= 0 or self.chance(0.15):
            return self.leaf(free)
        feature = self.rng.choice(["always", *self.features])
        if feature == "sums" and self.sheet.indices:
            return self.over_a_range(depth, free)
        if feature == "derivatives":
            return self.derivative(depth, free)
        if feature == "calculus" and depth > 1:
            return self.calculus(depth, free)
        return self.fill(self.rng.choice(FORMS.get(feature, FORMS["always"])), depth, free)

    def whole(self, depth, free):
        if depth > 0 and self.chance(0.5):
            return self.fill(self.rng.choice(WHOLE_FORMS), depth, free)
        entries = [self.entry(name, free) for name in self.variables("integer", "indicator", "label")]
        indices = [name for name in free if name in self.sheet.indices]
        return self.rng.choice([*entries * 3, *indices * 2, *self.sheet.sizes(), "1", "2"])

    def vector(self, depth, free):
        names = self.variables(rank=1)
        if not names:
            return f"[{self.leaf(free)}, {self.leaf(free)}]"
        if depth > 0 and self.chance(0.6):
            return self.fill(self.rng.choice(VECTOR_FORMS), depth, free)
        return self.rng.choice(names)

    def matrix(self, depth, free):
        if depth > 0 and self.chance(0.5):
            return self.fill(self.rng.choice(MATRIX_FORMS), depth, free)
        names = self.variables(rank=2)
        return self.rng.choice(names) if names else self.fill("outer(V, V)", 0, free)

    def relation(self, depth, free):
        """A relation, or a chain of two."""
        indices = [name for name in free if name in self.sheet.indices]
        if indices and self.chance(0.35):
            return self.about_indices(indices)
        left, right = self.scalar(depth, free), self.scalar(depth - 1, free)
        if self.chance(0.25):
            first, second = self.rng.choices(self.rng.choice([["<", "<=", "=="], [">", ">="]]), k=2)
            sides = [self.rng.choice(NUMBERS), left, right]
            return "{} {first} {} {second} {}".format(*self.rng.sample(sides, 3), first=first, second=second)
        return f"{left} {self.rng.choice(['==', *RELATIONS])} {self.rng.choice([right, right, '0'])}"

    def about_indices(self, indices):
        first = self.rng.choice(indices)
        others = [index for index in indices if index != first] * 4 + ["1", "2", *self.sheet.sizes()]
        text = f"{first} {self.rng.choice(RELATIONS)} {self.rng.choice(others)}"
        return (
            f"{self.rng.choice(others)} {self.rng.choice(['<', '<='])} {text}" if self.chance(0.15) else text
        )

    def condition(self, depth, free):
        if self.chance(0.3):
            form = self.rng.choice(["({} and {})", "({} or {})", "(not {})", "(not {})"])
            return form.format(self.condition(depth - 1, free), f"({self.relation(0, free)})")
        return f"({self.relation(depth, free)})"

    def bound_name(self):
        """Usually a new name, and now and then one that already means something."""
        taken = [*self.sheet.indices, *self.variables(rank=0), *self.sheet.sizes()]
        return self.rng.choice(taken) if taken and self.chance(0.3) else self.rng.choice("tu")

    def over_a_range(self, depth, free):
        index = self.rng.choice(list(self.sheet.indices))
        operation = self.rng.choice(["Sum"] * 5 + ["Product", "Max", "Min"])
        if self.chance(0.65):
            index = self.bound_name() if self.chance(0.05) else index
            return f"{operation}({self.scalar(depth - 1, [*free, index, index])}, {index})"
        ends = [self.place(index, free), self.place(index, free)]
        if self.chance(0.3):
            ends[self.rng.randrange(2)] = self.rng.choice(
                [f"{ends[0]} + 1", f"{ends[1]} - 1", self.whole(1, free)]
            )
        name = self.bound_name() if self.chance(0.4) else index
        operation = "Sum" if self.chance(0.7) else operation
        return f"{operation}({self.scalar(depth - 1, [*free, name, name])}, ({name}, {ends[0]}, {ends[1]}))"

    def derivative(self, depth, free):
        body = self.scalar(depth - 1, free)
        targets = [self.entry(name, free) for name in self.variables()]
        targets += [self.call(name, 0, free) for name in self.sheet.definitions if name not in self.hidden]
        targets += [name for name in free if name not in self.sheet.indices]
        targets = [target for target in targets if target[0] in body] or targets or ["x"]
        more = self.rng.choice(["", "", "", ", 2", f", {self.rng.choice(targets)}"])
        return f"D({body}, {self.rng.choice(targets)}{more})"

    def calculus(self, depth, free):
        name = self.bound_name()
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
                arguments.append([self.scalar, self.vector, self.matrix][rank](depth - 1, free))
        return f"{name}({', '.join(arguments)})" if arguments else name
