"""Read the labels of samples, which may be any hashable objects, and the weights that go with them."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import column_or_1d

from mathlib.functions._inputs import as_finite, refuse_entries, refuse_masked
from mathlib.functions._pandas_labels import check_samples
from mathlib.functions._types import Array


def as_list(values: Iterable[Any], name: str) -> list[Any]:
    """Return a collection with an entry for each sample as a list."""
    if isinstance(values, str | bytes | Mapping | Set) or not np.iterable(values):
        raise ValueError(
            f"{name} must be a list with an entry for each sample, not a {type(values).__name__}; "
            "put a single sample in a list"
        )
    refuse_masked(values, name)
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind not in "mM":
        return values.tolist()
    if isinstance(values, pd.Series):
        return values.tolist()
    return list(values)


def object_array(values: Sequence[Any]) -> Array:
    """Return a one-dimensional array, even if the values are tuples."""
    return np.fromiter(values, dtype=object, count=len(values))


def categories(values: Array, name: str) -> tuple[list[Any], Array]:
    """Return the distinct values, sorted if possible, and each entry's place among them (-1 if missing)."""
    try:
        codes, found = pd.factorize(values)
    except TypeError as error:
        raise ValueError(f"{name} must hold hashable values such as strings or numbers: {error}") from error
    distinct = [_as_python_value(value) for value in found]
    try:
        order = sorted(range(len(distinct)), key=lambda i: distinct[i])
    except TypeError:
        return distinct, codes
    new_codes = np.append(np.argsort(order), -1).astype(np.intp)  # The last entry maps -1 to -1.
    return [distinct[i] for i in order], new_codes[codes]


def _as_python_value(value: Any) -> Any:
    """Turn a NumPy number or string into Python's own."""
    if isinstance(value, np.generic) and value.dtype.kind in "biufcU":
        return value.item()
    return value


def encode_labels(labels: Iterable[Any], n_samples: int, name: str) -> tuple[Array, Array]:
    """Return the classes, as they were given and sorted if possible, and each label's place among them."""
    if getattr(labels, "ndim", 1) != 1:
        raise ValueError(f"{name} must be one-dimensional: pass a single column, such as table['species']")
    refuse_masked(labels, name)
    dtype = getattr(labels, "dtype", None)
    numeric = isinstance(dtype, np.dtype) and dtype.kind in "biuf"
    values = np.asarray(labels) if numeric else object_array(as_list(labels, name))
    if len(values) != n_samples:
        raise ValueError(
            f"inconsistent numbers of samples: there are {n_samples} samples but {len(values)} labels"
        )
    if n_samples == 0:
        raise ValueError("there are no samples")
    missing = pd.isna(values)
    if missing.any():
        raise ValueError(f"the label of sample {missing.argmax()} is missing ({values[missing.argmax()]})")
    if numeric:
        distinct, _ = np.unique(values, return_counts=True)  # With counts it sorts, which is quicker.
        return distinct, distinct.searchsorted(values)
    classes, codes = categories(values, name)
    kinds = set(map(type, classes))
    if kinds in ({str}, {bool}, {int}, {float}, {int, float}):  # but no subclass, such as an Enum
        plain = np.array(classes)
        if plain.tolist() == classes:
            return plain, codes
    return object_array(classes), codes


def in_type_of(y: Any, classes: Array, labels: Array) -> Array:
    """Return words or dates in the type of the array that held them, as scikit-learn does."""
    if not hasattr(y, "dtype") or classes.dtype.kind in "biuf":
        return classes
    rows = np.empty(len(classes), np.intp)
    rows[labels] = np.arange(len(labels))
    return np.asarray(y)[rows]


def as_column(y: Any) -> Any:
    """Accept labels as scikit-learn does: in anything like an array, even one with a single column."""
    if y is None:
        raise ValueError("a classifier requires y to be passed, but the target y is None")
    refuse_masked(y, "y")
    if isinstance(y, list | tuple):
        is_flat = len(y) == 0 or not isinstance(y[0], list | np.ndarray)
    else:
        is_flat = getattr(y, "ndim", None) == 1
    return y if is_flat else column_or_1d(y, warn=True)


def refuse_measurements(classes: Array) -> None:
    """Refuse fractions, which are more likely the target of a regression than the names of classes."""
    for label in classes.tolist():
        if isinstance(label, float) and not label.is_integer():
            raise ValueError(f"Unknown label type: {label} looks like a continuous measurement, not a class")


def read_weights(sample_weight: ArrayLike | None, n_samples: int, X: object, y: object) -> Array:
    """Return how many times each sample counts."""
    if sample_weight is None:
        return np.ones(n_samples)
    check_samples(X, sample_weight, "X and sample_weight")
    check_samples(y, sample_weight, "y and sample_weight")
    weights = as_finite(sample_weight, "sample_weight")
    if weights.shape not in ((), (n_samples,)):
        raise ValueError(f"sample_weight must have shape {(n_samples,)}, not {weights.shape}")
    refuse_entries(weights < 0, weights, "sample_weight", "must not be negative")
    weights = np.broadcast_to(weights, n_samples)
    _check_total(weights, "sample_weight")
    return weights


def class_weights(class_weight: object, classes: Array, labels: Array, weights: Array) -> Array:
    """Return the factor on the weights of each class's samples."""
    totals = np.bincount(labels, weights, len(classes))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return np.divide(totals[totals > 0].mean(), totals, out=np.zeros(len(totals)), where=totals > 0)
    if not isinstance(class_weight, Mapping):
        raise ValueError(f"class_weight must be a dict, 'balanced' or None, not {class_weight!r}")
    names = classes.tolist()
    unknown_keys = set(class_weight) - set(names)
    unweighted_classes = set(names) - set(class_weight)
    # A fold of the data may lack a class, so an unknown key is a mistake only if some class has no key.
    if unknown_keys and unweighted_classes:
        raise ValueError(f"class_weight names {min(unknown_keys, key=repr)!r}, but the classes are {names}")
    factors = as_finite([class_weight.get(name, 1.0) for name in names], "class_weight")
    refuse_entries(factors < 0, factors, "class_weight", "must not be negative")
    _check_total(factors * totals, "class_weight")
    return factors


@np.errstate(over="ignore")
def _check_total(weights: Array, name: str) -> None:
    if not weights.any():
        raise ValueError(f"{name} is zero for every sample, which leaves no data")
    if not 1e-300 < weights.sum() < 1e300:
        raise ValueError(f"{name} sums to {weights.sum():g}; rescale it, and alpha with it")
