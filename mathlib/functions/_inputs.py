"""Turn a caller's arguments into arrays and numbers, or say what is wrong with them."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mathlib.functions._pandas_labels import refuse_misaligned_rows
from mathlib.functions._rows import Rows
from mathlib.functions._types import Array, Axis


def as_real(values: ArrayLike, name: str) -> Array:
    """Return `values` as an array of bools, integers or floats, with NaN where a value is missing."""
    refuse_masked(values, name)
    refuse_misaligned_rows(values, name)
    try:
        array = np.asarray(_from_nullable(values))
    except ValueError as error:
        raise ValueError(f"{name} must be rectangular, but its rows differ in length") from error
    if array.dtype == object and not any(isinstance(entry, str | bytes) for entry in array.flat):
        import pandas as pd  # slow to load, and only Python objects come this way

        try:
            return np.where(pd.isna(array), np.nan, array).astype(np.float64)
        except (TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"{name} must hold real numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        found = "text" if array.dtype.kind in "OSTU" else array.dtype
        raise ValueError(f"{name} must hold real numbers, not {found}")
    return array


def refuse_masked(values: object, name: str) -> None:
    """Refuse a masked array that hides any entry, or a list of such rows. NumPy would drop the mask."""
    parts = values if isinstance(values, list | tuple) else [values]
    types = set(map(type, parts))  # Looking at the types first is much quicker for a long list.
    has_masked_array = any(issubclass(kind, np.ma.MaskedArray) for kind in types)
    if has_masked_array and any(np.ma.is_masked(part) for part in parts):
        raise ValueError(f"{name} has masked entries; say what they stand for with {name}.filled(...)")


def is_float32(values: object) -> bool:
    """Say whether an array, a sparse matrix, a pandas object or a list of rows holds float32 alone."""
    if isinstance(values, list | tuple):
        return bool(values) and all(_common_type(row) == np.float32 for row in values)
    return _common_type(values) == np.float32


def _common_type(values: Any) -> np.dtype:
    """Return the NumPy type that can hold all the columns if they are numbers, and otherwise `object`."""
    if hasattr(values, "columns"):
        types = [_numpy_type(dtype) for dtype in set(values.dtypes)]
    else:
        types = [_numpy_type(getattr(values, "dtype", None))]
    if types and all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in types):
        return np.result_type(*types)
    return np.dtype(object)


def _numpy_type(dtype: Any) -> Any:
    """Return the NumPy type behind one of pandas' nullable or sparse types, and any other type as it is."""
    if hasattr(dtype, "numpy_dtype"):  # nullable
        return dtype.numpy_dtype
    if hasattr(dtype, "fill_value"):  # sparse
        return dtype.subtype
    return dtype


def _from_nullable(values: Any) -> Any:
    """Convert a pandas object of numbers without going through Python objects, which forget their type."""
    if not hasattr(values, "isna"):
        return values
    dtype = _common_type(values)
    if dtype.kind == "O":
        return values
    if np.asarray(values.isna()).any():
        return values.astype(dtype if dtype.kind == "f" else np.float64)
    return values.to_numpy(dtype)


def as_float(values: ArrayLike, name: str) -> Array:
    """Return `values` as float64, unless they are float32 already. The result may share their memory."""
    array = as_real(values, name)
    return array if array.dtype == np.float32 else array.astype(np.float64, copy=False)


def as_finite(values: ArrayLike, name: str) -> Array:
    """Return `values` as float64, refusing NaN and infinities."""
    array = as_real(values, name).astype(np.float64, copy=False)
    refuse_entries(~np.isfinite(array), array, name, "must be finite, with no missing values")
    return array


def as_class_indices(values: Array, n_classes: int, name: str) -> Array:
    """Return `values` as integers, after checking that each is the position of a class."""
    index = as_finite(values, name)
    wrong = (index != np.floor(index)) | (index < 0) | (index >= n_classes)
    refuse_entries(wrong, values, name, f"must hold class indices from 0 to {n_classes - 1}")
    return index.astype(np.intp)


def as_count(value: object, name: str, least: int = 1) -> int:
    """Return `value` as an int, after checking that it is an integer, and at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer, at least {least}, not {value!r}")
    return int(value)


def as_shape(value: object, name: str) -> tuple[int, ...]:
    """Return one length, or a tuple or list of lengths, as a shape."""
    lengths = value if isinstance(value, tuple | list) else [value]
    return tuple(as_count(length, name, least=0) for length in lengths)


def as_fraction(value: object, name: str) -> float:
    """Return `value` as a float, after checking that it lies between 0 and 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{name} must be a number from 0 to 1, not {value!r}")
    return float(value)


def refuse_entries(bad: Array, array: Array, name: str, rule: str) -> None:
    """Raise a ValueError that quotes the first entry of `array` marked in `bad`, if there is one."""
    if bad.any():
        index = np.unravel_index(bad.argmax(), bad.shape)
        place = f"{name}[{', '.join(map(str, index))}]" if index else name
        raise ValueError(f"{name} {rule}, but {place} is {array[index]}")


def as_distributions(values: ArrayLike, axis: Axis, name: str) -> Array:
    """Return `values` as float64, after checking that each slice along `axis` is a distribution.

    A sum may miss 1 by rounding error: 1e-6, or half the digits of a narrower type.
    """
    given = as_real(values, name)
    tolerance = 1e-6
    if given.dtype.kind == "f":
        tolerance = max(tolerance, math.sqrt(np.finfo(given.dtype).eps))
    p = as_finite(given, name)
    refuse_entries(p < 0, p, name, "must hold probabilities")
    rows = Rows(p, axis, name)
    rows.refuse_empty()
    with np.errstate(over="ignore"):
        totals = rows.matrix.sum(axis=1)
    wrong = np.abs(totals - 1) > tolerance
    if wrong.any():
        row = int(wrong.argmax())
        subject = rows.describe(row) if rows.batch_shape else name
        raise ValueError(f"{subject} sums to {totals[row]:.10g}, but probabilities must sum to 1")
    return p


def as_scores(z: ArrayLike) -> Array:
    """Return `z` as floats, after checking that each row has a softmax. The result may share its memory."""
    z = as_float(z, "z")
    if z.ndim == 0:
        raise ValueError(f"z must hold a score for each class, but it is the single number {z}")
    rows = Rows(z, -1, "z")
    rows.refuse_empty()
    if not np.isfinite(z).all():
        rows.refuse_undefined_softmax()
    return z
