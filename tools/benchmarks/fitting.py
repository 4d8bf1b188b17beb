"""SoftmaxRegression with default settings, against scikit-learn's fastest solver at a gap of 1e-6."""

import math
import statistics
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any
from unittest import mock

import numpy as np
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model._linear_loss import LinearModelLoss

from mathlib.maxent import SoftmaxRegression
from tools.benchmarks.measure import against, best_times, clock, duration, print_table
from tools.samples import datasets
from tools.samples.yardsticks import objective, peak_memory

GAP = 1e-6
PROBLEMS = {
    "Penguins, unscaled": datasets.penguins,
    "Iris": partial(load_iris, return_X_y=True),
    "Wine, unscaled": partial(load_wine, return_X_y=True),
    "Breast cancer, unscaled": partial(load_breast_cancer, return_X_y=True),
    "Digits, raw": datasets.digits,
    "Digits / 16": partial(datasets.digits, 16),
    "Normal, tall": partial(datasets.gaussian, 200_000, 20, 3),
    "Normal, narrow": partial(datasets.gaussian, 500_000, 5, 2),
    "Normal, two classes": partial(datasets.gaussian, 50_000, 100, 2),
    "Normal, square": partial(datasets.gaussian, 10_000, 500, 5),
    "Normal, float32": partial(datasets.gaussian, 10_000, 384, 10, dtype=np.float32),
    "Normal, float32, two classes": partial(datasets.gaussian, 10_000, 384, 2, dtype=np.float32),
    "Normal, many classes": partial(datasets.gaussian, 10_000, 50, 100),
    "Normal, many weights": partial(datasets.gaussian, 3_000, 768, 100),
    "Normal, wide": partial(datasets.gaussian, 200, 10_000, 4),
    "Round clusters": partial(datasets.clusters, 3_000, 768, 100),
    "Embeddings, tall": partial(datasets.embeddings, 20_000, 256, 10),
    "Embeddings, two classes": partial(datasets.embeddings, 8_000, 384, 2),
    "Embeddings, many classes": partial(datasets.embeddings, 3_000, 768, 100),
    "Embeddings of length 1": partial(datasets.embeddings, 5_000, 1_024, 20, unit=True),
    "Embeddings, few rows": partial(datasets.embeddings, 500, 1_024, 10),
    "Word counts": partial(datasets.text, 10_000, 30_000, 20),
    "TF-IDF": partial(datasets.tf_idf, 5_000, 20_000, 4),
    "One-hot categories": partial(datasets.one_hot, 50_000, 10, 30, 5),
}


class _Stop(Exception):
    """Ends one of scikit-learn's fits early."""


def peer_time(solver: str, X: Any, y: Any, optimum: float, limit: float) -> float:
    """Return the time at which scikit-learn first evaluates a point within the gap, or inf after `limit`.

    No choice of its `tol` could stop it sooner, and one run does the work of a search for that choice. This
    needs its private `LinearModelLoss`, since the public interface does not report each evaluation. If that
    class changes, the benchmark fails and gives no figure.
    """

    def watch(evaluate: Any) -> Any:
        def watched(*arguments: Any, **options: Any) -> Any:
            result = evaluate(*arguments, **options)
            elapsed = clock() - start
            mean_loss = result[0] if isinstance(result, tuple) else result
            if mean_loss * len(y) <= optimum * (1 + GAP):
                raise _Stop(elapsed)
            if elapsed > limit:
                raise _Stop(math.inf)
            return result

        return watched

    peer = LogisticRegression(C=2 if y.max() == 1 else 1, solver=solver, tol=1e-14, max_iter=100_000)
    methods = {name: watch(getattr(LinearModelLoss, name)) for name in ("loss", "loss_gradient")}
    with mock.patch.multiple(LinearModelLoss, **methods), warnings.catch_warnings(action="ignore"):
        start = clock()
        try:
            peer.fit(X, y)
        except _Stop as stop:
            return stop.args[0]
    if objective(peer, X, y) <= optimum * (1 + GAP):
        raise RuntimeError(f"{solver} reached the gap unseen, so it evaluates its loss by some other method")
    return math.inf


def least_objective(X: Any, y: Any) -> float:
    return objective(SoftmaxRegression(tol=1e-11).fit(X, y), X, y)


def race(X: Any, y: Any, optimum: float) -> tuple[float, float, str]:
    """Take turns for a few seconds, and return our best time, the peer's, and its fastest solver."""
    solvers = ["newton-cg", "lbfgs"]
    # newton-cholesky forms the Hessian, and cannot be stopped while it does so.
    if X.shape[1] * y.max() < 3_000:
        solvers.insert(0, "newton-cholesky")
    ours = theirs = math.inf
    fastest = ""
    deadline = clock() + 4
    while clock() < deadline:
        for solver in solvers:
            ours = min(ours, *best_times(partial(SoftmaxRegression().fit, X, y), budget=0, rounds=1))
            seconds = peer_time(solver, X, y, optimum, limit=theirs)
            if seconds < theirs:
                theirs = seconds
                fastest = solver
    return ours, theirs, fastest


def memory(X: Any, y: Any) -> list[str]:
    """Return our peak, that of scikit-learn's lbfgs, and the size of the input, weights and scores."""
    with warnings.catch_warnings(action="ignore"):  # lbfgs reaches its peak in its first steps
        ours = peak_memory(partial(SoftmaxRegression().fit, X, y))
        theirs = peak_memory(partial(LogisticRegression(max_iter=3).fit, X, y))
    n_classes = y.max() + 1
    data = 8 * (X.size + sum(X.shape) * n_classes)
    return [f"{size / 1e6:.1f}" for size in (ours, theirs, data)]


def rows() -> Iterator[list[str]]:
    ratios = []
    for name, load in PROBLEMS.items():
        X, y = load()
        optimum = least_objective(X, y)
        gap = objective(SoftmaxRegression().fit(X, y), X, y) / optimum - 1
        ours, theirs, solver = race(X, y, optimum)
        if gap > GAP or not solver:
            raise RuntimeError(
                f"{name}: our gap is {gap:.1e} and the peer's time {theirs}; both must converge"
            )
        ratios.append(theirs / ours)
        times = duration(ours), f"{duration(theirs)} ({solver})"
        shape = f"{X.shape[0]:,} × {X.shape[1]:,} × {y.max() + 1}"
        yield [name, shape, f"{abs(gap):.0e}", *times, against(ratios[-1], least=1), " / ".join(memory(X, y))]
    yield ["Geometric mean", "", "", "", "", against(statistics.geometric_mean(ratios), least=3), ""]
    yield ["Worst", "", "", "", "", against(min(ratios), least=1), ""]


def run() -> None:
    header = [
        "Problem",
        "Shape",
        "Our gap",
        "mathlib",
        "scikit-learn",
        "Speed-up",
        "MB: ours / theirs / data",
    ]
    print_table("Fitting", header, rows())
