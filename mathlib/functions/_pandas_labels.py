"""Check the labels of pandas objects that are about to be paired by position."""

import warnings
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np

BROADCAST = ((-1, -1), (-2, -2))  # the axes of two tables that NumPy's broadcasting pairs


def refuse_misaligned(
    first: object, second: object, names: str, axes: Iterable[tuple[int, int]] = ((0, 0),)
) -> None:
    """Refuse two pandas objects that are labelled differently along any of these pairs of axes."""
    for i, j in axes:
        if message := _describe_mismatch(_labels(first, i), _labels(second, j), names):
            raise ValueError(message)


def check_samples(first: object, second: object, names: str) -> None:
    """Refuse misaligned samples, but only warn if the two hold different row numbers.

    Cross-validation cuts the default labels into such numbers, and a permutation test shuffles them on
    purpose. The caller can do nothing about either.
    """
    a, b = _labels(first, 0), _labels(second, 0)
    if message := _describe_mismatch(a, b, names):
        if set(a) == set(b) or not (_is_row_numbers(a) or _is_row_numbers(b)):
            raise ValueError(message)
        warnings.warn(
            f"{names} have different row numbers, and are paired by position. If that is meant, say so with "
            ".to_numpy(); if not, reindex one like the other.",
            stacklevel=3,
        )


def refuse_misaligned_rows(rows: Any, name: str) -> None:
    """Refuse a list of pandas rows that are labelled differently, which NumPy would stack by position."""
    if _is_list_of_pandas(rows):
        for row in rows[1:]:
            refuse_misaligned(rows[0], row, f"the rows of {name}", BROADCAST)


def unpaired_rows(rows: Any, axis: object) -> Any:
    """Drop the labels from a list of Series that are to be reduced one by one, since they need not agree."""
    if _is_list_of_pandas(rows) and axis in (-1, 1, None):
        return [getattr(row, "array", row) for row in rows]
    return rows


def refuse_numbered_classes(scores: object, axis: int, name: str, indices: str) -> None:
    """Refuse pandas labels such as 1, 2, 3 on the classes, where an index could be a label or a position."""
    for position, label in enumerate(_labels(scores, axis)):
        is_whole_number = isinstance(label, Real | np.bool_) and float(label).is_integer()
        if is_whole_number and label != position:
            raise ValueError(
                f"the classes of {name} are labelled with numbers that are not their positions, so {indices} "
                f"could mean either; sort them, or use positions with {name}.to_numpy()"
            )


def column_labels(table: object) -> Sequence[Any]:
    """Return the labels on the columns of a DataFrame or of a list of Series, and otherwise none."""
    return _labels(table, 1)


def _is_list_of_pandas(rows: object) -> bool:
    return isinstance(rows, list | tuple) and len(rows) > 0 and hasattr(rows[0], "axes")


def _labels(values: Any, axis: int) -> Any:
    """Return the labels along an axis, if it has any. A list of rows has those of its first."""
    axes = getattr(values, "axes", [])
    if _is_list_of_pandas(values):
        axes = [(), *values[0].axes]
    return axes[axis] if -len(axes) <= axis < len(axes) else ()


def _describe_mismatch(a: Any, b: Any, names: str) -> str | None:
    """Say what is wrong with pairing two sets of labels, if anything. The caller checks their lengths."""
    if len(a) != len(b) or len(a) == 0 or a.equals(b):
        return None
    pair = _first_difference(a, b)
    if pair is None:
        return None
    if set(a) == set(b):
        return f"{names} have the same labels in different orders; reindex one like the other"
    if _is_default(a) or _is_default(b):
        return None
    x, y = pair
    return (
        f"{names} have different labels, such as {x!r} and {y!r}; reindex one like the other, or pair them "
        "by position with .to_numpy()"
    )


def _first_difference(a: Any, b: Any) -> tuple[Any, Any] | None:
    for x, y in zip(a, b, strict=True):
        if y not in {x}:  # Unlike !=, this gives True or False for pd.NA.
            return x, y
    return None


def _is_row_numbers(labels: Any) -> bool:
    return labels.dtype.kind in "iu" and labels.name is None


def _is_default(labels: Any) -> bool:
    """Say whether these are pandas' default RangeIndex, and not labels that happen to be 0, 1, 2, ..."""
    return _is_row_numbers(labels) and getattr(labels, "start", None) == 0 and labels.step == 1
