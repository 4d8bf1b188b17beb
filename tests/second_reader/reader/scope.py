"""The values of all the names, at one place in a statement."""

from dataclasses import dataclass, field, replace

from .errors import Meaningless
from .sheet import Sheet


@dataclass
class Meter:
    """What has happened while a statement was evaluated."""

    operations: int = 0
    is_approximate: bool = False


@dataclass
class Scope:
    """Declared variables reach into definitions, so a new value for one does too. Local names do not."""

    sheet: Sheet
    sizes: dict
    values: dict
    probabilities: tuple = ()
    local: dict = field(default_factory=dict)  # indices, and parameters and bound names that are undeclared
    nudges: tuple = ()  # for a derivative by a defined name: that name, and what is added to it
    depth: int = 0
    meter: Meter = field(default_factory=Meter)
    known: dict = field(default_factory=dict)  # the names that have been evaluated with these values

    def size(self, size):
        return self.sizes.get(size, size)

    def span(self, index):
        return range(1, self.size(self.sheet.indices[index]) + 1)

    def with_local(self, local, depth=0):
        return Scope(
            self.sheet,
            self.sizes,
            self.values,
            self.probabilities,
            local,
            self.nudges,
            self.depth + depth,
            self.meter,
            self.known,
        )

    def changed(self, **fields):
        return replace(self, known={}, **fields)

    def bind(self, name, value):
        if name in self.local or name not in self.sheet.variables:
            return self.with_local({**self.local, name: value})
        return self.changed(values={**self.values, name: value})

    def variable(self, name):
        if name not in self.known:
            if name not in self.values:
                raise Meaningless(f"{name} has no value")
            if getattr(self.values[name], "shape", ()) != tuple(map(self.size, self.sheet.axes(name))):
                raise Meaningless(f"{name} does not have the length that is needed here")
            self.known[name] = self.values[name]
        return self.known[name]
