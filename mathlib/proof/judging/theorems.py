"""A theorem as its user holds it: the kernel's certificate, which can display itself."""

from dataclasses import dataclass
from typing import Any, Self

from ..kernel import Certificate, Statement, Step
from ..render.layout import block_of


@dataclass(frozen=True, init=False, repr=False)
class Theorem:
    """A result that the kernel has proved, or that is cited. It cannot be changed, or made in any other way.

    `Context.use` applies it in any context. In a notebook it displays itself, and ``show()`` does so too.

    Attributes
    ----------
    label
        Its name.
    statement
        What it says. Each of its ``parts`` has a claim, variables, hypotheses and definitions.
    steps
        How it was proved: for each step, the rules, table entries and lemmas that it called on.
    uses
        The theorems that it draws on directly.
    trusts
        The labels of all the cited theorems that it rests on, directly or not. A cited theorem trusts itself.
    source
        Where a cited theorem comes from; otherwise None.
    """

    _certificate: Certificate

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("only the checker makes a Theorem; see Context.derive")

    def __init_subclass__(cls) -> None:
        raise TypeError("only the checker makes a Theorem, so it has no subclasses")

    @property
    def label(self) -> str:
        return self._certificate.label

    @property
    def statement(self) -> Statement:
        return self._certificate.statement

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._certificate.steps

    @property
    def uses(self) -> tuple["Theorem", ...]:
        return tuple(map(theorem_of, self._certificate.uses))

    @property
    def trusts(self) -> frozenset[str]:
        return self._certificate.trusts

    @property
    def source(self) -> str | None:
        return self._certificate.source

    def show(self) -> Self:
        """Display it now, if there is a notebook to display it in."""
        block_of(self._certificate).show()
        return self

    def __repr__(self) -> str:
        return repr(block_of(self._certificate))

    def _ipython_display_(self) -> None:
        block_of(self._certificate)._ipython_display_()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return block_of(self._certificate)._repr_mimebundle_()

    def _repr_html_(self) -> str:
        return block_of(self._certificate)._repr_html_()

    def _repr_latex_(self) -> str:
        return block_of(self._certificate)._repr_latex_()


def theorem_of(certificate: Certificate) -> Theorem:
    """The theorem that holds a certificate."""
    theorem = object.__new__(Theorem)
    vars(theorem).update(_certificate=certificate)
    return theorem
