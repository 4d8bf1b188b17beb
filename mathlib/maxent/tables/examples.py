"""Split a table into inputs and labels, and check that there is something to learn from."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from mathlib.functions._pandas_labels import refuse_misaligned
from mathlib.maxent._labels import as_list, object_array
from mathlib.maxent.tables import refusals
from mathlib.maxent.tables.columns import mark_gaps
from mathlib.maxent.tables.reader import as_table, find_column, require_column
from mathlib.maxent.tables.refusals import TableError, describe_cell


def read_examples(inputs: Any, labels: Hashable | Iterable[Any]) -> tuple[pd.DataFrame, pd.Series]:
    """Return the inputs and the labels of the rows that are not empty."""
    table = as_table(inputs)
    if isinstance(labels, str) or not np.iterable(labels):
        refusals.refuse_misread_file(table)
        name = require_column(table, labels)
        table, column = table.drop(columns=[name]), table[name]
    else:
        refuse_misaligned(inputs, labels, "inputs and labels")
        column = _labels_beside(table, as_labels(labels))
        refusals.refuse_misread_file(pd.concat([column, table], axis=1))

    # Drop the rows that have neither a label nor any input.
    is_filled = mark_gaps(column).notna().to_numpy()
    if not is_filled.all():
        for _, cells in table.items():
            is_filled = is_filled | mark_gaps(cells).notna().to_numpy()
        table, column = table[is_filled], column[is_filled]
    check_labels(column)
    refusals.refuse_header_as_row(table, column)
    _check_classes(column)
    return table, column


def as_labels(labels: Any) -> pd.Series:
    """Return labels as a Series, each of them as it was given."""
    if getattr(labels, "ndim", 1) != 1:
        raise TableError("labels must be one column, such as table['species'], or its name")
    if isinstance(labels, pd.Series | pd.Categorical):
        return pd.Series(labels)
    return pd.Series(object_array(as_list(labels, "labels")), dtype=object)


def check_labels(labels: pd.Series) -> None:
    """Refuse a missing label, and two spellings of what may be one class."""
    is_category = isinstance(labels.dtype, pd.CategoricalDtype)
    gaps = mark_gaps(labels, "" if is_category else "?").isna()
    if gaps.all():
        raise TableError("the labels are empty; if rows end with a separator, give read_csv index_col=False")
    if gaps.any():
        raise TableError(
            f"row {labels.index[gaps.argmax()]} has no label; fill it in, drop the row if it holds totals or "
            "units, or give read_csv keep_default_na=False if its class is named NA or None"
        )
    if not is_category:
        refusals.refuse_two_spellings(labels)


def _labels_beside(table: pd.DataFrame, labels: pd.Series) -> pd.Series:
    """Pair labels that were given separately with the rows, unless they are also among the inputs."""
    if len(labels) != len(table):
        advice = "; to name a column, leave out the brackets" if len(labels) == 1 else ""
        raise TableError(f"there are {len(table)} rows but {len(labels)} labels{advice}")
    given = labels.to_numpy(object, na_value=None)
    for name, column in table.items():
        may_be_labels = name == labels.name or (table.shape[1] > 1 and len(table) > refusals.FEW)
        if may_be_labels and np.array_equal(column.to_numpy(object, na_value=None), given):
            raise TableError(f"the labels are also the input column {name!r}; pass its name as the labels")
    if find_column(table, labels.name) is not None:
        labels = labels.rename(None)  # The column of that name is an input like any other.
    return labels.set_axis(table.index)


def _check_classes(labels: pd.Series) -> None:
    """Refuse labels that are measurements, or too few to learn from."""
    counts = labels.astype(object).value_counts(sort=False)
    for label, count in counts.items():
        if isinstance(label, float) and not label.is_integer():
            raise TableError(f"{describe_cell(labels, label)}, a continuous measurement; bin it with pd.cut")
        if count == 1:
            raise TableError(
                f"{describe_cell(labels, label)}, a class of one row, but each needs two; correct it, or "
                "drop the row, unless the column is a measurement or an identifier"
            )
    if len(counts) == 1:
        raise TableError(f"every row has the label {counts.index[0]!r}, but there must be two classes")
