"""ConditionalMaxEnt against NLTK's MaxentClassifier, from raw records to a fitted model.

NLTK takes its default number of steps, and we take as many as reach at least its likelihood. The last
column lets our fit run on to the optimum instead.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from nltk.classify import MaxentClassifier

from mathlib.maxent import ConditionalMaxEnt, indicator_features
from tools.benchmarks.measure import against, best_times, clock, duration, print_table
from tools.samples import datasets

NLTK_STEPS = 100  # its default
PROBLEMS = {
    "Penguins in quartiles, 333 rows": datasets.penguin_records,
    "Sampled records, 1,000 rows": partial(datasets.records, 1000),
}


def ours(X: Any, y: Any, max_iter: int | None) -> ConditionalMaxEnt:
    with warnings.catch_warnings(action="ignore"):  # about separation, and about stopping early
        return ConditionalMaxEnt(indicator_features(X, y), max_iter=max_iter).fit(X, y)


def theirs(X: Any, y: Any, algorithm: str) -> tuple[float, float]:
    """Return NLTK's time, and the summed negative log-likelihood that it reaches."""
    start = clock()
    model = MaxentClassifier.train(list(zip(X, y, strict=True)), algorithm, trace=0, max_iter=NLTK_STEPS)
    seconds = clock() - start
    distributions = model.prob_classify_many(X)
    return seconds, -sum(np.log(p.prob(label)) for p, label in zip(distributions, y, strict=True))


def rows() -> Iterator[list[str]]:
    for name, load in PROBLEMS.items():
        X, y = load()
        best = ours(X, y, None)
        for algorithm in ("gis", "iis"):
            their_time, loss = theirs(X, y, algorithm)
            steps = np.flatnonzero(best.history_ <= loss)[0]
            same, full = best_times(partial(ours, X, y, steps), partial(ours, X, y, None), budget=1)
            yield [
                f"{name}, {len(best.weights_)} features",
                f"{loss:.2f} ({best.history_[-1]:.2f})",
                duration(same),
                f"{duration(their_time)} ({algorithm})",
                against(their_time / same, least=100),
                against(their_time / full),
            ]


def run() -> None:
    header = ["Problem", "NLTK's loss (optimum)", "mathlib", "NLTK", "Speed-up", "Speed-up, to the optimum"]
    print_table("Categorical data", header, rows())
