"""Evaluate features at every pair of a sample and a class."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from mathlib.functions._types import Array
from mathlib.maxent._labels import categories
from mathlib.maxent.features.indicators import Feature, Indicator
from mathlib.maxent.features.records import Samples, as_objects, columns

_Entries = tuple[Array, Array, Array]  # values, rows and columns of a sparse matrix


def tabulate(
    features: Sequence[Feature], names: Sequence[str], samples: Samples, classes: Sequence[Any]
) -> sparse.csr_array:
    """Return the matrix with f_k(x_i, y) in column k and row ``y * n_samples + i``."""
    parts = list(_look_up_indicators(features, samples, classes))
    others = [k for k, feature in enumerate(features) if type(feature) is not Indicator]
    if others:
        objects = as_objects(samples)
        for k in others:
            values = _call(features[k], names[k], objects, classes)
            rows = np.flatnonzero(values)
            parts.append((values[rows], rows, np.full(len(rows), k)))
    values, rows, places = map(np.concatenate, zip(*parts, strict=True))
    shape = len(classes) * len(samples), len(features)
    if max(shape) < 2**31:  # narrower indices make every later product quicker
        rows, places = rows.astype(np.int32), places.astype(np.int32)
    return sparse.csr_array((values, (rows, places)), shape=shape)


def _call(feature: Feature, name: str, samples: list[Any], classes: Sequence[Any]) -> Array:
    """Call the feature on every pair of a sample and a class."""
    values = []
    for y in classes:
        for i, x in enumerate(samples):
            try:
                value = feature(x, y)
            except Exception as error:
                error.add_note(f"Raised by feature {name!r} on sample {i} and class {y!r}.")
                raise
            if not (isinstance(value, int | float | np.bool_ | Real) and -np.inf < value < np.inf):
                raise ValueError(
                    f"feature {name!r} gave {value!r} on sample {i} and class {y!r}, but must give a finite "
                    "number; is a value missing?"
                )
            values.append(value)
    return np.array(values, dtype=np.float64)


def _look_up_indicators(
    features: Sequence[Feature], samples: Samples, classes: Sequence[Any]
) -> Iterator[_Entries]:
    """Evaluate the indicators without calling them: read each column once, and look up its values."""
    class_index = {label: y for y, label in enumerate(classes)}
    # For each column and value, the positions of the indicators that test for it, and of their classes.
    by_column: dict[Hashable, dict[Hashable, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for k, feature in enumerate(features):
        if type(feature) is Indicator and feature.label in class_index:
            by_column[feature.column][feature.value].append((k, class_index[feature.label]))

    yield np.empty(0), np.empty(0, np.intp), np.empty(0, np.intp)  # so that there is always a part
    for key, rows, cells in columns(samples, by_column):
        values, codes = categories(cells, f"column {key!r}")
        order = np.argsort(codes)
        edges = np.searchsorted(codes[order], np.arange(len(values) + 1))
        for value, start, stop in zip(values, edges[:-1], edges[1:], strict=True):
            matching = rows[order[start:stop]]
            for k, y in by_column[key].get(value, ()):
                yield np.ones(len(matching)), y * len(samples) + matching, np.full(len(matching), k)
