"""The declarations that one claim needs, gathered while it is translated."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import count

from mathlib.proof.recipes import Call
from mathlib.proof.working import RESERVED_NAMES


class SizeClash(Exception):
    """Two sizes with different names would have to be equal."""


class Size:
    """The length of an axis. Sizes that turn out to be equal are merged, as in a union-find structure."""

    def __init__(self, name: str = "", default: str = "") -> None:
        self.name = name
        self.default = default  # the name to take if nothing gives it one
        self._parent: Size | None = None

    @property
    def root(self) -> "Size":
        size = self
        while size._parent is not None:
            size = size._parent
        return size

    def merge(self, other: "Size") -> None:
        """Make the two sizes one."""
        first, second = self.root, other.root
        if first is second:
            return
        if first.name and second.name and first.name != second.name:
            raise SizeClash(first.name, second.name)
        first.name = first.name or second.name
        first.default = first.default or second.default
        second._parent = first


@dataclass(eq=False)
class Index:
    """An index. If it `is_a_number`, as after i = 1, its letter stands for 1, 2 and so on."""

    letter: str
    size: Size
    is_a_number: bool = True


@dataclass(eq=False)
class Variable:
    """A number or an array. `stem` is its letter and accents, which related variables share."""

    name: str
    stem: str
    axes: tuple[Index, ...]
    domain: str = "real"


@dataclass
class Problem:
    """Text is written with a placeholder for each index and size, since their names are settled last."""

    variables: dict[Hashable, Variable] = field(default_factory=dict)
    definitions: list[tuple[str, str]] = field(default_factory=list)
    _sizes: dict[str, Size] = field(default_factory=dict)
    _names: dict[Hashable, str] = field(default_factory=dict)
    _placeholders: list[Index | Size] = field(default_factory=list)

    def name_for(self, key: Hashable, wanted: str) -> str:
        """A name that no other key has, and that is not one of the language's own."""
        if key not in self._names:
            taken = {*self._names.values(), *RESERVED_NAMES}
            candidates = (f"{wanted}{number if number > 1 else ''}" for number in count(1))
            self._names[key] = next(name for name in candidates if name not in taken)
        return self._names[key]

    def size(self, name: str) -> Size:
        """The size with this letter or these digits."""
        return self._sizes.setdefault(name, Size(name))

    def placeholder(self, subject: Index | Size) -> str:
        """What stands in a text for the name of an index or a size."""
        self._placeholders.append(subject)
        return f"⟦{len(self._placeholders) - 1}⟧"

    def entry(self, variable: Variable) -> str:
        """A variable with an index of its own for each axis."""
        if not variable.axes:
            return variable.name
        return f"{variable.name}[{', '.join(map(self.placeholder, variable.axes))}]"

    def finish(self, text: str) -> str:
        """Put the names of indices and sizes into a text."""
        return re.sub(r"⟦(\d+)⟧", lambda found: self._name_of(self._placeholders[int(found[1])]), text)

    def size_names(self) -> set[str]:
        """The names of the sizes that have been written."""
        return {self._name_of(each.size if isinstance(each, Index) else each) for each in self._placeholders}

    def calls(self, hypotheses: Sequence[Call]) -> list[Call]:
        """The calls that declare and define everything, and then these hypotheses."""
        entries = {variable: self.finish(self.entry(variable)) for variable in self.variables.values()}
        for each in list(self._placeholders):
            if isinstance(each, Size):
                self.placeholder(Index("i", each))  # a size is declared through an index
        indices = {
            self._name_of(each): self._name_of(each.size)
            for each in self._placeholders
            if isinstance(each, Index)
        }
        calls = [
            Call("index", (name, int(size) if size.isdigit() else size)) for name, size in indices.items()
        ]
        for variable, entry in entries.items():
            if variable.name not in indices.values():
                calls.append(Call(variable.domain, (entry,), {"tex": _plain_tex(variable.name)}))
        for head, body in self.definitions:
            name = head.partition("(")[0]
            calls.append(Call("define", (self.finish(head), self.finish(body), _plain_tex(name))))
        return calls + [Call(call.method, tuple(map(self.finish, call.arguments))) for call in hypotheses]

    def _name_of(self, subject: Index | Size) -> str:
        if isinstance(subject, Index):
            return self.name_for((subject.letter, self._name_of(subject.size)), subject.letter)
        size = subject.root
        name = size.name or size.default
        if name.isdigit():
            return name
        return self.name_for(("variable", name, 0), name) if name else self.name_for(size, "size")


def _plain_tex(name: str) -> str:
    """A notation that cannot be mistaken for another, since the checker refuses names that print alike."""
    return r"\mathtt{" + name.replace("_", r"\_") + "}"
