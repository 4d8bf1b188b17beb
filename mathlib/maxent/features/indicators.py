"""Indicator features for categorical records."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeAlias

import pandas as pd

from mathlib.functions._pandas_labels import refuse_misaligned
from mathlib.maxent._labels import categories, encode_labels
from mathlib.maxent.features.records import as_samples, cell, columns

Feature: TypeAlias = Callable[[Any, Any], float]


@dataclass(frozen=True, repr=False)
class Indicator:
    """The feature that is 1 if ``x[column] == value`` and ``y == label``, and 0 otherwise."""

    column: Hashable
    value: Hashable
    label: Hashable

    def __call__(self, x: Any, y: Any) -> float:
        found = cell(x, self.column)
        if pd.isna(found) is True:
            return 0.0
        # Compare by hash and equality, as `tabulate` does when it looks indicators up in a dict.
        return float((found, y) in {(self.value, self.label)})

    def __repr__(self) -> str:
        name = self.column if isinstance(self.column, str) else f"x[{self.column!r}]"
        return f"{name}={self.value} & y={self.label}"


def indicator_features(records: Iterable[Any], labels: Iterable[Any], min_count: int = 1) -> list[Feature]:
    r"""Build a feature :math:`f(x, y) = 1[x_c = v, \; y = \ell]` for each combination seen (Chapter 5).

    Parameters
    ----------
    records : DataFrame, or list of dicts or of tuples
        Categorical data: every distinct value is a category, so bin measurements first. A missing cell
        (None, NaN, NaT, ``pd.NA``, or a key that a dict lacks) makes no feature and fires none, and the rest
        of its record still counts. To make absence a category, fill it in: ``table.fillna("unknown")``.
    labels : list
        The class of each record. None may be missing.
    min_count : int
        Keep a combination of column, value and label only if it occurs at least this often.

    Returns
    -------
    list of callable
        Ordered by column, value and label; each has the attributes `column`, `value` and `label`. It is a
        plain list, so slice it, filter it or add functions of your own. :class:`ConditionalMaxEnt` finds
        the indicators in any list, and evaluates them a column at a time. A value not seen here fires none.

    Examples
    --------
    >>> days = [{"sky": "sun"}, {"sky": "sun"}, {"sky": "rain"}, {"sky": None}]
    >>> features = indicator_features(days, ["walk", "walk", "bus", "bus"])
    >>> features
    [sky=rain & y=bus, sky=sun & y=walk]
    >>> features[0]({"sky": "rain"}, "bus"), features[0]({"sky": "snow"}, "bus")
    (1.0, 0.0)
    """
    if not isinstance(min_count, Integral) or min_count < 1:
        raise ValueError(f"min_count must be a whole number of at least 1, not {min_count!r}")
    refuse_misaligned(records, labels, "records and labels")
    records = as_samples(records, "records")
    classes, y = encode_labels(labels, len(records), "labels")
    names = classes.tolist()
    features: list[Feature] = []
    for key, rows, cells in columns(records):
        values, x = categories(cells, f"column {key!r}")
        counts = Counter(zip(x.tolist(), y[rows].tolist(), strict=True))
        for (value, label), count in sorted(counts.items()):
            if value >= 0 and count >= min_count:  # A missing cell has the code -1.
                features.append(Indicator(key, values[value], names[label]))
    return features
