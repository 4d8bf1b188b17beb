"""View an array as a matrix of rows, so that a function need handle only one axis."""

import math

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from mathlib.functions._types import Array, Axis


class Rows:
    """An array seen as a matrix, with one row for each slice along `axis`.

    The methods that arrange results return a scalar in place of an array with no axes.
    """

    def __init__(self, array: Array, axis: Axis, name: str) -> None:
        self._name = name
        self._shape = array.shape
        array = np.atleast_1d(array)
        self._axes = normalize_axis_tuple(range(array.ndim) if axis is None else axis, array.ndim)
        self._others = [k for k in range(array.ndim) if k not in self._axes]
        self._order = [*self._others, *self._axes]
        moved = array.transpose(self._order)
        self._moved_shape = moved.shape
        self.batch_shape = moved.shape[: len(self._others)]
        row_length = math.prod(moved.shape[len(self._others) :])
        self.matrix = moved.reshape(math.prod(self.batch_shape), row_length)

    def like_input(self, matrix: Array) -> Array:
        """Arrange one result per entry in the shape of the input."""
        restored = matrix.reshape(self._moved_shape).transpose(np.argsort(self._order))
        return restored.reshape(self._shape)[()]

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


def subtract_max(z: Array) -> Array:
    """Return z - max z along the last axis, in float64. A score of +inf gives 0, and its neighbours -inf."""
    top = z.max(axis=-1, keepdims=True)
    with np.errstate(over="ignore"):
        return np.subtract(z, top, out=np.zeros(z.shape), where=z != top, dtype=np.float64)
