"""The pipeline that `fit_table` returns."""

from typing import Any, Self

from sklearn.pipeline import Pipeline

from mathlib.functions._pandas_labels import check_samples
from mathlib.maxent.tables.examples import as_labels, check_labels
from mathlib.maxent.tables.refusals import refuse_miswritten


class TablePipeline(Pipeline):
    """A pipeline that checks the labels against the table's index, which its last step never sees."""

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        _check_aligned(X, y, **params)
        if y is not None and getattr(y, "ndim", 1) == 1:
            check_labels(as_labels(y))
        return super().fit(X, y, **params)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None, **params: Any) -> float:
        _check_aligned(X, y, sample_weight=sample_weight)
        if getattr(y, "ndim", 1) == 1:
            labels = as_labels(y)
            if labels.dtype != "category":
                refuse_miswritten(labels, set(self.classes_.astype(object)))
        return super().score(X, y, sample_weight, **params)


def _check_aligned(X: Any, y: Any, **others: Any) -> None:
    check_samples(X, y, "X and y")
    for name, value in others.items():
        check_samples(X, value, f"X and {name}")
        check_samples(y, value, f"y and {name}")
