"""What a claim takes for granted, for the reader: as a list under a derivation, or as sentences in a box."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..kernel import Statement
from ..syntax.scope import Goal, Scope, Variable
from ..syntax.tree import OUTCOME, PROBABILITY, Claim, Node, count
from .printer import Printer
from .tex import rank
from .text import Text, joined

_FORMULAS = {
    "real": r"\in \mathbb{R}",
    "positive": "> 0",
    "nonnegative": r"\ge 0",
    "indicator": r"\in \{0, 1\}",
    "integer": r"\in \mathbb{Z}",
}
_ADJECTIVES = {
    "real": "real",
    "positive": "positive",
    "nonnegative": "never negative",
    "indicator": "0 or 1",
    "integer": "whole",
}


def _formula(tex: str) -> Text:
    return "", tex, ""


def _listing(texts: Sequence[Text], comma: str = ", ", last: str = " and ") -> Text:
    """a, b and c."""
    joints = [""] + [comma] * (len(texts) - 2) + [last]
    return joined(*(part for pair in zip(joints, texts, strict=False) for part in pair))


class Conditions:
    """Writes the conditions of a statement's parts, or of a goal that belongs to none."""

    def __init__(self, scope: Scope, statement: Statement | None = None) -> None:
        self.scope, self.printer = scope, Printer(scope, small=True)
        self.statement = statement or Statement(())

    def listed(self, goal: Goal, *between: Node, convention: bool) -> list[str]:
        """Everything that the check took for granted, as TeX, starting with what the author assumed."""
        variables, printer = self._variables([goal]), self.printer
        found = list(map(self._quantified, goal.hypotheses))
        by_domain = defaultdict(list)
        for variable in variables:
            if variable.entry.name not in self.statement.witnesses:
                random = OUTCOME in variable.entry.args
                domain = (
                    r"\text{ random, with finitely many values}" if random else _FORMULAS[variable.domain]
                )
                if variable.size:
                    domain = rf"\in \{{1, \ldots, {printer(count(variable.size))}\}}"
                every = (
                    r"\text{all } " if domain != _FORMULAS["real"] and variable.entry.free - {OUTCOME} else ""
                )
                by_domain[domain].append(every + printer(variable.entry))
        found += [r",\, ".join(names) + " " + domain for domain, names in by_domain.items()]
        found += [self._quantified(variable.normalisation) for variable in variables if variable.distribution]
        found += [
            rf"\text{{continuously differentiable }} {printer.whole(name)}"
            for name in goal.functions
            if name in self._called(goal)
        ]
        found += self._ranges([goal], *between)
        found += [r"0 \log 0 = 0"] * convention
        if witnesses := [printer(v.entry) for v in variables if v.entry.name in self.statement.witnesses]:
            found.append(r"\text{and then for some } " + r",\, ".join(witnesses) + r" \in \mathbb{R}")
        return found

    def _called(self, goal: Goal) -> set[str]:
        return {part.name for part in self.scope.reach(goal.claim.gap, *(h.gap for h in goal.hypotheses))}

    def _variables(self, goals: Iterable[Goal]) -> list[Variable]:
        """The variables of any of the goals, in the order of their declaration."""
        found = {name: v for goal in goals for name, v in goal.variables.items() if v.entry != PROBABILITY}
        return [
            found[name] for name in self.scope.variables if name in found and name not in self.scope.indices
        ]

    def _free(self, claim: Claim) -> list[str]:
        """All that a hypothesis is about: its free indices, and any variable that is arbitrary."""
        indices = [self.printer(index) for index in self.scope.indices.values() if index in claim.gap.free]
        arbitrary = sorted(self.statement.arbitrary & self.scope.depends(claim.gap))
        return (
            indices
            + list(map(self.printer.whole, arbitrary))
            + [r"\text{entries}"] * bool(rank(claim.gap) and claim.relation != "==")
            + [r"\text{outcomes}"] * (OUTCOME in claim.gap.free)
        )

    def _quantified(self, claim: Claim) -> str:
        (own, guard), free = claim.guarded, self._free(claim)
        tex = self.printer.claim(own) + (rf" \text{{ for all }} {', '.join(free)}" if free else "")
        return tex + (rf" \text{{ such that }} {self.printer.condition(guard)}" if guard else "")

    def _ranges(self, goals: Sequence[Goal], *between: Node) -> list[str]:
        """The range of each index that the reader can see."""
        trees = [*between, *(claim.gap for goal in goals for claim in (goal.claim, *goal.hypotheses))]
        shown = {
            part for tree in [*trees, *(v.entry for v in self._variables(goals))] for part in tree.walk()
        }
        by_size = defaultdict(list)
        for index in self.scope.indices.values():
            if index in shown or Variable.fixing(index).entry in shown:
                by_size[index.size].append(self.printer(index))
        return [
            rf"1 \le {', '.join(names)} \le {self.printer(count(size))}" for size, names in by_size.items()
        ]

    def _shared(self) -> tuple[list[Variable], list[Claim]]:
        """The variables and hypotheses of the whole statement. With witnesses, that is the first part's."""
        first, *rest = parts = self.statement.parts
        hypotheses = [h for h in first.hypotheses if all(h in part.hypotheses for part in rest)]
        return self._variables([first] if self.statement.witnesses else parts), hypotheses

    def _kinds(self, variables: Iterable[Variable], verb: str = "") -> Text:
        """What each variable is. The verb, if there is one, comes only once."""
        kinds: dict[Text, list[Text]] = defaultdict(list)
        for variable in variables:
            kind: Text = (_ADJECTIVES[variable.domain],)
            if OUTCOME in variable.entry.args:
                kind = ("random, with finitely many values",)
            elif variable.size:
                kind = ("a label from 1 to ", self.printer(count(variable.size)), "")
            elif variable.distribution:
                over = ", ".join(map(self.printer, variable.summed))
                kind = (f"a {'positive ' * (variable.domain == 'positive')}distribution over ", over, "")
            kinds[kind].append(_formula(self.printer(variable.entry)))
        phrases = [
            joined(
                _listing(names),
                " " if place else f" {verb} ",
                "each " * (len(kind) > 1 and len(names) > 1),
                kind,
            )
            for place, (kind, names) in enumerate(kinds.items())
        ]
        return _listing(phrases, ", ", ", and ")

    def _suppositions(self, hypotheses: Sequence[Claim]) -> Text:
        return _listing(
            [joined(_formula(self.printer.claim(h.guarded[0])), self._every(h, " ")) for h in hypotheses],
            ", ",
            ", and ",
        )

    def _every(self, claim: Claim, space: str = "") -> Text:
        free = self._free(claim)
        every = joined(f"{space}for all ", _listing(list(map(_formula, free)))) if free else ()
        guard = claim.guarded[1]
        return joined(every, " such that ", _formula(self.printer.condition(guard))) if guard else every

    def setting(self, *, convention: bool) -> Text:
        """The opening of a box: the variables, the hypotheses of every part, and what is said to exist."""
        (variables, hypotheses), parts = self._shared(), self.statement.parts
        witnesses = [variable for variable in variables if variable.entry.name in self.statement.witnesses]
        sentences: list[Text | str] = []
        if outer := [variable for variable in variables if variable not in witnesses]:
            ranges = list(map(_formula, self._ranges(parts)))
            within = joined(", for ", _listing(ranges)) if ranges else ""
            sentences += ["Let ", self._kinds(outer, "be"), within, ". "]
        elif ranges := list(map(_formula, self._ranges(parts))):
            sentences += ["Let ", _listing(ranges), ". "]
        for name in dict.fromkeys(name for part in parts for name in part.functions):
            sentences += ["Let ", _formula(self.printer.whole(name)), " be continuously differentiable. "]
        if convention:
            sentences += ["Take ", _formula(r"0 \log 0 = 0"), ". "]
        if hypotheses:
            sentences += ["Suppose that ", self._suppositions(hypotheses), ". "]
        if witnesses:
            names = _listing([_formula(self.printer(variable.entry)) for variable in witnesses])
            return joined(*sentences, "Then there are real numbers ", names, " for which all this holds.")
        return joined(*sentences, "Then:")

    def premise(self, part: Goal) -> Text:
        """What one part of a box adds to the setting."""
        variables, hypotheses = self._shared()
        own = [variable for variable in self._variables([part]) if variable not in variables]
        clauses = [self._kinds(own, "is")] * bool(own)
        if more := [hypothesis for hypothesis in part.hypotheses if hypothesis not in hypotheses]:
            clauses.append(self._suppositions(more))
        return joined("If ", _listing(clauses, last=", and "), ", then") if clauses else ()

    def for_all(self, part: Goal) -> Text:
        """What stands beside a conclusion that has free indices."""
        return self._every(part.claim)
