"""The two matrix products that take most of a softmax layer's time, tuned for few classes.

BLAS copies the operands of a large product into a layout of its own, and with few classes the copy costs more
than the arithmetic. So dense inputs, which are stored by column, are multiplied in tiles that are too small
for BLAS to copy. Without AVX-512 it copies even these, so the tiles are wide, which keeps the copies of the
other operand few.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from mathlib.functions._types import Array

_FEW_CLASSES = 12
# OpenBLAS copies nothing below a million multiplications, unless it is to return over 1,200 sums of inputs.
_TILE_WORK = 900_000
_TILE_SUMS = 1_200
_TILE_SCORES = 2**16
# With so few classes it is quicker to leave one out, and multiply by the others one at a time.
_FEW_SPARSE = 4
_FEW_DENSE = 3


def relative_scores(weights: Array, inputs: Any) -> Array:
    """Return ``weights @ inputs.T``, up to a constant in each column."""
    if _is_by_vector(inputs, len(weights)):
        first = np.zeros(inputs.shape[0], weights.dtype)
        return np.array([first, *(inputs @ row for row in weights[1:] - weights[0])])
    if sparse.issparse(inputs):
        return np.ascontiguousarray((inputs @ weights.T).T)
    if not _is_tiled(inputs, len(weights)):
        return weights @ inputs.T
    scores = np.zeros((len(weights), len(inputs)), inputs.dtype)
    for rows, columns in _tiles(inputs, len(weights)):
        scores[:, rows] += weights[:, columns] @ inputs[rows, columns].T
    return scores


def input_sums(table: Array, inputs: Any, *, balanced: bool = False) -> Array:
    """Return ``table @ inputs``. If the table is `balanced`, its columns sum to 0."""
    if balanced and _is_by_vector(inputs, len(table)):
        others = [inputs.T @ row for row in table[1:]]
        return np.array([-sum(others), *others])
    if not _is_tiled(inputs, len(table)):
        return np.ascontiguousarray((inputs.T @ table.T).T)
    sums = np.zeros((inputs.shape[1], len(table)), inputs.dtype)
    for rows, columns in _tiles(inputs, len(table)):
        sums[columns] += inputs[rows, columns].T @ table[:, rows].T
    return np.ascontiguousarray(sums.T)


def _is_by_vector(inputs: Any, n_classes: int) -> bool:
    if sparse.issparse(inputs):
        return n_classes <= _FEW_SPARSE
    return n_classes <= _FEW_DENSE and _is_tiled(inputs, n_classes)


def _is_tiled(inputs: Any, n_classes: int) -> bool:
    is_large = inputs.size * n_classes > _TILE_WORK
    return is_large and 1 < n_classes <= _FEW_CLASSES and not sparse.issparse(inputs)


def _tiles(inputs: Array, n_classes: int) -> Iterator[tuple[slice, slice]]:
    width = min(inputs.shape[1], _TILE_SUMS // n_classes)
    height = min(_TILE_WORK // width, _TILE_SCORES) // n_classes
    for i in range(0, len(inputs), height):
        for j in range(0, inputs.shape[1], width):
            yield slice(i, i + height), slice(j, j + width)
