"""Turn a caller's input into floating-point rows, or say what is wrong with it."""

import math
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike, NDArray

from mathlib.functions._alignment import refuse_misaligned_rows

Array: TypeAlias = NDArray[Any]
Axis: TypeAlias = int | tuple[int, ...] | None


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
    if any(issubclass(kind, np.ma.MaskedArray) for kind in set(map(type, parts))) and any(
        map(np.ma.is_masked, parts)
    ):
        raise ValueError(f"{name} has masked entries; say what they stand for with {name}.filled(...)")


def is_single(values: object) -> bool:
    """Say whether an array, a sparse matrix, a pandas object or a list of rows holds float32 alone."""
    if isinstance(values, list | tuple):
        return bool(values) and all(_common_type(row) == np.float32 for row in values)
    return _common_type(values) == np.float32


def _common_type(values: Any) -> np.dtype:
    """Return the NumPy type that holds every column of numbers, and otherwise the type of objects."""
    given: set[Any] = set(values.dtypes) if hasattr(values, "columns") else {getattr(values, "dtype", None)}
    types = [getattr(dtype, "numpy_dtype", dtype) for dtype in given]  # nullable
    types = [dtype.subtype if hasattr(dtype, "fill_value") else dtype for dtype in types]  # sparse
    numeric = types and all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in types)
    return np.result_type(*types) if numeric else np.dtype(object)


def _from_nullable(values: Any) -> Any:
    """Convert a pandas object of numbers without going through Python objects, which forget their type."""
    if not hasattr(values, "isna") or (dtype := _common_type(values)).kind == "O":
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
    """Return None, one length or several lengths as a shape."""
    lengths = () if value is None else value if isinstance(value, tuple | list) else (value,)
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


class Rows:
    """An array seen as a matrix, with one row for each slice along `axis`."""

    def __init__(self, array: Array, axis: Axis, name: str) -> None:
        self._name, self._shape = name, array.shape
        array = np.atleast_1d(array)
        self._axes = normalize_axis_tuple(range(array.ndim) if axis is None else axis, array.ndim)
        self._others = [k for k in range(array.ndim) if k not in self._axes]
        self._order = [*self._others, *self._axes]
        moved = array.transpose(self._order)
        self._moved_shape = moved.shape
        self.batch_shape = moved.shape[: len(self._others)]
        self.matrix = moved.reshape(math.prod(self.batch_shape), math.prod(moved.shape[len(self._others) :]))

    def like_input(self, matrix: Array) -> Array:
        """Arrange one result per entry in the shape of the input."""
        return matrix.reshape(self._moved_shape).transpose(np.argsort(self._order)).reshape(self._shape)[()]

    def per_row(self, vector: Array, keepdims: bool = False) -> Array:
        """Arrange one result per row in the shape of the input, with `axis` dropped or of length 1."""
        if keepdims:
            return vector.reshape([1 if k in self._axes else n for k, n in enumerate(self._shape)])[()]
        return vector.reshape(self.batch_shape)[()]

    def describe(self, row: int) -> str:
        """Name a row as the caller would index it, such as ``row z[2, :]``."""
        if not self._others:
            return f"row {self._name}[:]"
        place = dict(zip(self._others, np.unravel_index(row, self.batch_shape), strict=True))
        index = ", ".join(str(place.get(k, ":")) for k in range(len(self._order)))
        return f"row {row}, {self._name}[{index}],"

    def refuse(self, bad: Array | np.bool_, cause: str) -> None:
        """Raise a ValueError that names the first row marked in `bad`, if there is one."""
        if bad.any():
            raise ValueError(f"{self.describe(int(bad.argmax()))} {cause}")

    def refuse_empty(self) -> None:
        """Raise a ValueError if the rows have no entries."""
        if self.matrix.shape[1] == 0:
            raise ValueError(f"{self._name} is empty along the chosen axis: its shape is {self._shape}")

    def refuse_undefined_softmax(self) -> None:
        """Raise a ValueError that names a row of logits that has no softmax, if there is one."""
        z = self.matrix
        self.refuse(np.isnan(z).any(axis=1), "holds NaN or a missing value")
        self.refuse((z == -np.inf).all(axis=1), "is all -inf, so no class can take the probability")
        self.refuse((z == np.inf).sum(axis=1) > 1, "holds more than one +inf, so their shares are undefined")


def as_distributions(values: ArrayLike, axis: Axis, name: str) -> Array:
    """Return `values` as float64, after checking that each slice along `axis` is a distribution.

    A sum may miss 1 by rounding error: 1e-6, or half the digits of a narrower type.
    """
    given = as_real(values, name)
    slack = max(1e-6, math.sqrt(np.finfo(given.dtype).eps) if given.dtype.kind == "f" else 0.0)
    p = as_finite(given, name)
    refuse_entries(p < 0, p, name, "must hold probabilities")
    rows = Rows(p, axis, name)
    rows.refuse_empty()
    with np.errstate(over="ignore"):
        totals = rows.matrix.sum(axis=1)
    wrong = np.abs(totals - 1) > slack
    if wrong.any():
        row = int(wrong.argmax())
        subject = rows.describe(row) if rows.batch_shape else name
        raise ValueError(f"{subject} sums to {totals[row]:.10g}, but probabilities must sum to 1")
    return p
