"""Damage every proved step of the book and of the language's tests, and tabulate the verdicts."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tqdm import tqdm

from mathlib.book.refresh import find_notebooks
from mathlib.proof.syntax.plain import plain
from tools.book_steps import NamedStep, blocks_of, steps_in
from tools.mutants.mutate import mutants
from tools.mutants.trial import OUTCOMES, REFUTED, UNDECIDED, UNSOUND, outcome
from tools.samples import language_cases

TARGET = 0.95  # of the mutants that are not proved, the share that must get a counterexample


def steps_of_the_language():
    """A step for each form of the language, whether or not the book uses it."""
    c = language_cases.context()
    for _, true, _, hypotheses, where in language_cases.cases():
        theorem = c.given(*hypotheses).prove(true, where=where)
        yield NamedStep(true, theorem.steps[0], theorem._certificate.scope)


def main():
    steps = [
        step
        for path in find_notebooks(Path(__file__).parents[2] / "chapters")
        for step in steps_in(blocks_of(path))
    ]
    steps += steps_of_the_language()
    damaged = list(mutants(steps))
    counts = {mutant.kind: Counter() for mutant in damaged}
    with ProcessPoolExecutor() as pool:
        results = tqdm(pool.map(outcome, damaged), total=len(damaged), disable=None)
        for (kind, name, goal, _), result in zip(damaged, results, strict=True):
            counts[kind][result] += 1
            if result in (UNDECIDED, UNSOUND):
                tqdm.write(f"{result}: {name}, {kind}: {plain(goal.claim)}", file=sys.stderr)
    counts["all"] = total = sum(counts.values(), Counter())
    rows = [[kind, count.total(), *(count[result] for result in OUTCOMES)] for kind, count in counts.items()]
    print(f"Mutants of {len(steps)} proved steps\n")
    for row in [["damage", "mutants", *OUTCOMES], ["---"] * (2 + len(OUTCOMES)), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    share = total[REFUTED] / (total[REFUTED] + total[UNDECIDED])
    print(
        f"{share:.1%} of the mutants that were not proved got a counterexample; the target is {TARGET:.0%}."
    )
    return int(total[UNSOUND] > 0 or share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
