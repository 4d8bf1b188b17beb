"""The pipeline that the recipe returns."""

from typing import Any, Self

from sklearn.pipeline import Pipeline

from mathlib._alignment import check_samples
from mathlib.maxent._labels import as_list
from mathlib.maxent.tables import cells
from mathlib.maxent.tables.examples import check_refit

_TARGET = "prepare__tablereader__target"  # a slice of the pipeline may lack it


class TablePipeline(Pipeline):
    """Checks labels against the table's index, which the last step never sees, and reads their spelling."""

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        _check_aligned(X, y, **params)
        if y is not None and getattr(y, "ndim", 1) == 1 and _TARGET in (settings := self.get_params()):
            check_refit(X, y, settings[_TARGET])
        return super().fit(X, y, **params)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None, **params: Any) -> float:
        _check_aligned(X, y, sample_weight=sample_weight)
        if getattr(y, "ndim", 1) == 1:
            classes = set(self.classes_.tolist())
            by_meaning = {_meaning(label): label for label in self.classes_.tolist()}
            y = [k if k in classes else by_meaning.get(_meaning(k), k) for k in as_list(y, "y")]
        return super().score(X, y, sample_weight, **params)


def _check_aligned(X: Any, y: Any, **others: Any) -> None:
    check_samples(X, y, "X and y")
    for name, value in others.items():
        check_samples(X, value, f"X and {name}")
        check_samples(y, value, f"y and {name}")


def _meaning(label: Any) -> Any:
    return cells.meaning(cells.text(label) or "")
