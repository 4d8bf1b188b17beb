"""One relation between two formulas, as a claim that the checker can judge."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from mathlib.locale import Message
from mathlib.proof.recipes import Call

from .errors import Unreadable, Unsupported
from .inference import indices_of, random_names, ranks_of, summed_letters
from .knowledge import MAX_DEFINITIONS, Definition, Knowledge
from .names import Letters, Usage
from .problem import SizeClash
from .translate import Translator
from .tree import Expr, Key
from .values import ShapeError


@dataclass
class Reading:
    """A claim in the statement language, with the calls that declare its letters, and what each side uses."""

    claim: str
    left_text: str
    right_text: str
    where: str | None
    calls: list[Call]
    left: Usage
    right: Usage
    sizes: set[str]
    entries: dict[str, str] = field(default_factory=dict)  # each variable with its indices, by its name
    free_indices: list[str] = field(default_factory=list)
    constrained: set[str] = field(default_factory=set)  # the letters that a hypothesis mentions


def read_relation(
    relation: Expr,
    known: Knowledge,
    *,
    where: Expr | None = None,
    also_assuming: Sequence[Expr] = (),
    ignoring: Collection[Definition] = (),
) -> Reading:
    """Read a relation, under the definitions and hypotheses that bear on it.

    A letter that was an array further up is taken to be one still, unless that leaves no reading.
    """
    definitions = [
        each for each in known.definitions_beneath([relation, *also_assuming]) if each not in ignoring
    ]
    if len(definitions) > MAX_DEFINITIONS:
        raise Unsupported(Message("latex.many-definitions", limit=MAX_DEFINITIONS))
    stated = {
        key: len(shape) for key, shape in known.shapes.items() if key[0] in _names(relation, definitions)
    }
    earlier = {
        key: rank for key, rank in known.used_as_arrays.items() if key[0] in _names(relation, definitions)
    }
    reader = _Reader(relation, known, definitions, where, also_assuming)
    attempts = [earlier | stated, stated] if earlier.keys() - stated.keys() else [stated]
    for number, ranks in enumerate(attempts, start=1):
        try:
            return reader.read(ranks)
        except RecursionError:
            raise Unsupported(Message("obstacle.nesting")) from None
        except (ShapeError, SizeClash, Unreadable) as error:
            if number < len(attempts):
                continue
            if isinstance(error, Unreadable):
                raise
    raise Unreadable(Message("latex.shapes"), relation.position)


def _names(relation: Expr, definitions: Sequence[Definition]) -> set[str]:
    return relation.names.union(*(each.body.names | each.head.names for each in definitions))


@dataclass
class _Reader:
    relation: Expr
    known: Knowledge
    definitions: list[Definition]
    where: Expr | None
    also_assuming: Sequence[Expr]

    def read(self, given_ranks: dict[Key, int]) -> Reading:
        names = self.relation.quantities.union(*(each.body.quantities for each in self.definitions))
        stated = (each for name in sorted(names) for each in self.known.hypotheses.get(name, ()))
        hypotheses = [*dict.fromkeys(stated), *self.also_assuming]
        translator = Translator(self.known, self._letters(hypotheses, given_ranks), self.definitions)
        problem, watching = translator.problem, translator.names.watching

        with watching() as left:
            first = translator.value(self.relation.args[0])
        with watching() as right:
            second = translator.value(self.relation.args[1])
        claim = translator.relation(first, self.relation.text, second)
        left.is_a_guess |= translator.names.usage.is_a_guess or bool(first.shape) != bool(second.shape)
        self._refuse_an_index_in_two_roles(left, right)
        free = {**left.indices, **right.indices}
        where = None
        if self.where is not None and self.where.names <= free.keys():
            where = translator.value(self.where).text[1:-1]

        assumed = []
        used = {each.stem for each in left.variables | right.variables}
        used |= {each.symbol.text for each in left.definitions | right.definitions}
        for hypothesis in hypotheses:
            if not hypothesis.quantities & used:
                continue
            try:
                assumed.append(Call("assume", (translator.value(hypothesis).text[1:-1],)))
            except (ShapeError, SizeClash, Unreadable, Unsupported):
                left.is_a_guess = True  # so that nothing is refuted without it
        independent = [
            each
            for each in problem.variables.values()
            if each.stem in self.known.independent and each.domain == "random"
        ]
        if len(independent) > 1 or any(each.axes for each in independent):
            assumed.append(Call("independent", tuple(map(problem.entry, independent))))

        reading = Reading(
            problem.finish(claim),
            problem.finish(first.text),
            problem.finish(second.text),
            where and problem.finish(where),
            problem.calls(assumed),
            left,
            right,
            problem.size_names(),
        )
        reading.entries = {
            each.name: problem.finish(problem.entry(each)) for each in problem.variables.values()
        }
        reading.free_indices = [problem.finish(problem.placeholder(index)) for index in free.values()]
        reading.constrained = {name for hypothesis in hypotheses for name in hypothesis.quantities}
        return reading

    def _letters(self, hypotheses: Sequence[Expr], given_ranks: dict[Key, int]) -> Letters:
        own = [Expr("relation", (each.head, each.body), "=") for each in self.definitions if each.line]
        formulas = [self.relation, *own, *hypotheses]
        return Letters(
            indices_of(formulas, self.known),
            summed_letters([self.relation, *own]),
            random_names(formulas, self.known),
            ranks_of(formulas, given_ranks),
        )

    def _refuse_an_index_in_two_roles(self, left: Usage, right: Usage) -> None:
        """In Σᵢ aᵢ + bᵢ, the sum was more likely meant to cover both terms."""
        for side, usage, other in zip(self.relation.args, (left, right), (right, left), strict=True):
            for part in side.walk():
                if part.kind != "add" or len(part.args) < 2:
                    continue
                loose = summed_letters(part.args[:-1]) & usage.indices.keys() - other.indices.keys()
                if loose:
                    raise Unreadable(Message("latex.reach-of-sum", index=min(loose)), part.position)
