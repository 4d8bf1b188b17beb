"""Run the formulas of :mod:`_softmax_plain` quickly, on blocks of rows that stay in the processor's cache."""

from collections.abc import Callable

import numpy as np

from mathlib.functions import _softmax_plain
from mathlib.functions._rounding import careful_sum
from mathlib.functions._rows import Rows
from mathlib.functions._types import Array

BLOCK_SIZE = 65_536  # entries; a block and its result fit in a level-2 cache
SHORT_ROW = 64  # NumPy has an overhead for each row it reduces, so shorter rows are stored by column

Formula = Callable[[Array, Array], Array]


def map_blocks(
    formula: Formula, rows: Rows, width: int, for_infinite_rows: Callable[[Array], Array]
) -> Array:
    """Return ``formula(z, top)``, which has `width` columns, for every row.

    `for_infinite_rows` takes the indices of the rows whose maximum is not finite, and returns their results.
    """
    n_rows, length = rows.matrix.shape
    result = np.empty((n_rows, width), rows.matrix.dtype)
    is_infinite = np.zeros(n_rows, bool)
    step = max(1, BLOCK_SIZE // length)
    with np.errstate(all="ignore"):
        for start in range(0, n_rows, step):
            block = slice(start, start + step)
            z = np.asarray(rows.matrix[block], order="F" if length <= SHORT_ROW else "C")
            top = z.max(axis=1, keepdims=True)
            is_infinite[block] = ~np.isfinite(top[:, 0])
            if formula is log_softmax and length > SHORT_ROW:  # it can work in place, which saves a copy
                log_softmax(z, top, out=result[block])
            else:
                _store(formula(z, top), result[block])
    if is_infinite.any():
        result[is_infinite] = for_infinite_rows(np.flatnonzero(is_infinite))
    return result


def _store(values: Array, destination: Array) -> None:
    if values.shape[1] > 4:
        destination[:] = values
    else:  # NumPy would copy row by row, with an overhead for each
        for column in range(values.shape[1]):
            destination[:, column] = values[:, column]


def log_softmax(z: Array, top: Array, out: Array | None = None) -> Array:
    """Match :func:`_softmax_plain.log_softmax` in fewer passes, by leaving no rounding error to repair.

    Logits of modest size go into exp as they are. Others are shifted by a whole number near the top,
    which is exact for every logit that is close enough to matter.
    """
    limits = np.finfo(z.dtype)
    modest = np.log(limits.max / z.shape[1]) - 2
    if -modest / 8 < top.min() and top.max() < modest:
        weights = np.exp(z, out=out)
        top_weight = np.exp(top)
    else:
        shift = np.where((top < 0) | (top > modest), np.trunc(top), 0)
        weights = np.subtract(z, shift, out=out)
        np.exp(weights, out=weights)
        top_weight = np.exp(top - shift)

    # Leave the largest logit out of the sum.
    ties: Array | int = 0
    if z.shape[1] > SHORT_ROW:
        weights[np.arange(len(z)), z.argmax(axis=1)] = 0
    else:
        is_top = z == top
        weights *= ~is_top  # quicker than assigning through the mask
        ties = _softmax_plain.count_ties(is_top)
    rest = careful_sum(weights) / top_weight + ties
    result = np.subtract(z, top, out=weights)
    result -= np.log1p(rest)

    # If the rest is tiny, even the distant logits matter, and their shift was not exact.
    lopsided = rest[:, 0] < limits.tiny**0.4
    if lopsided.any():
        result[lopsided] = _softmax_plain.log_softmax(z[lopsided], top[lopsided])
    return result
