"""What ten times the rows, columns or classes cost in time and memory.

The target on time is for each step of a default fit. A larger problem may also be a harder one, which takes
more steps, so the whole fit has no target: its growth is shown beside scikit-learn's.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from mathlib.maxent import ConditionalMaxEnt, SoftmaxRegression, indicator_features
from tools.benchmarks.fitting import least_objective, race
from tools.benchmarks.measure import against, best_times, duration, print_table
from tools.samples import datasets
from tools.samples.yardsticks import peak_memory


def regression(X: Any, y: Any) -> SoftmaxRegression:
    return SoftmaxRegression().fit(X, y)


def conditional(X: Any, y: Any) -> ConditionalMaxEnt:
    return ConditionalMaxEnt(indicator_features(X, y), alpha=1).fit(X, y)


# The data, its smallest shape, and the fit. Each number of the shape is multiplied by ten in turn.
PROBLEMS: dict[str, tuple[Callable[..., datasets.Data], tuple[int, ...], Callable[[Any, Any], Any]]] = {
    "Normal": (datasets.gaussian, (5_000, 100, 10), regression),
    "Embeddings": (datasets.embeddings, (4_000, 100, 10), regression),
    "Word counts": (datasets.text, (2_000, 5_000, 5), regression),
    "Records": (datasets.records, (5_000,), conditional),
    "Documents as dicts": (datasets.documents, (200,), conditional),
}


def fastest_peer(X: Any, y: Any) -> float:
    """Return the time of scikit-learn's fastest solver, which shows how much harder a problem has become."""
    return race(X, y, least_objective(X, y))[1]


def rows() -> Iterator[list[str]]:
    for name, (load, shape, fit) in PROBLEMS.items():
        small = partial(fit, *load(*shape))
        steps, memory = small().n_iter_, peak_memory(small)
        peer = fastest_peer(*small.args) if fit is regression else None
        for axis, grown in enumerate(["rows", "columns", "classes"][: len(shape)]):
            large_shape = list(shape)
            large_shape[axis] *= 10
            large = partial(fit, *load(*large_shape))
            before, after = best_times(small, large, budget=1, rounds=2)
            large_steps = large().n_iter_
            yield [
                f"{name}, {' × '.join(f'{n:,}' for n in shape)}",
                f"{duration(before)}, {memory / 1e6:.0f} MB",
                grown,
                f"{steps} to {large_steps}",
                against((after / large_steps) / (before / steps), most=15),
                against(after / before),
                against(fastest_peer(*large.args) / peer) if peer else "",
                against(peak_memory(large) / memory, most=12),
            ]


def run() -> None:
    header = [
        "Problem",
        "Cost",
        "Ten times the",
        "Steps",
        "Each step",
        "Whole fit",
        "scikit-learn's",
        "Memory",
    ]
    print_table("Ten times the size", header, rows())
