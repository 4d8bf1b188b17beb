"""Split a table into inputs and labels, and check that there is something to learn from."""

import warnings
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from mathlib._alignment import refuse_misaligned
from mathlib._inputs import Array
from mathlib.maxent._labels import as_list, encode_labels, object_array, refuse_measurements
from mathlib.maxent.tables import cells
from mathlib.maxent.tables.layout import (
    BATCH,
    as_table,
    check_shift,
    find_column,
    refuse_misplaced_header,
    refuse_misread_file,
)

_CLASS_NAMED_NA = (
    "for a class named None or NA, read with keep_default_na=False and make the labels 'category'"
)


def read_examples(
    inputs: Any, labels: Hashable | Iterable[Any]
) -> tuple[pd.DataFrame, Hashable, Array, Array]:
    """Return the rows that are not empty, the labels' name, the classes, and each row's place among them."""
    refuse_misaligned(inputs, labels, "inputs and labels")
    table, column = _split(as_table(inputs), labels)
    refuse_misplaced_header(column)
    _check_leak(table, column)

    gaps = _gaps(column)
    if len(gaps) and gaps.all():
        raise ValueError(
            "the labels are all empty; if rows end with a separator, give read_csv index_col=False"
        )
    if unlabelled := [row for row in np.flatnonzero(gaps) if any(map(cells.text, table.iloc[row]))]:
        raise ValueError(
            f"{len(unlabelled)} row(s) have no label, starting with row {table.index[unlabelled[0]]}; fill "
            f"the labels in, or drop the rows, as you should any row of units or totals ({_CLASS_NAMED_NA})"
        )
    table, column = table[~gaps], column[~gaps]

    classes, y = encode_labels(_respelt(column), len(table), "labels")
    refuse_measurements(classes)
    if len(classes) < 2:
        raise ValueError(f"every row has the label {classes.tolist()[0]!r}, but there must be two classes")
    if (lone := np.bincount(y)[y] == 1).any():
        row, hint = int(lone.argmax()), "merge it with another or drop it"
        if len(classes) > max(BATCH, len(y) / 4):
            hint = f"with {len(classes)} different labels, is this column a measurement or an identifier?"
        elif row == 0 and isinstance(classes.tolist()[y[row]], str):
            hint = "if that row is the header, drop header=None"
        raise ValueError(
            f"the class {classes.tolist()[y[row]]!r} has only one row (row {table.index[row]}), but a class "
            f"needs two, one to learn from and one to test on; {hint}"
        )
    is_named = column.name is not None and find_column(table, column.name) is None  # and no input shares it
    return table, column.name if is_named else None, classes, y


def check_refit(inputs: Any, labels: Any, target: Hashable) -> None:
    """Check the labels of a later fit. They keep their spelling, since a scorer will compare with it."""
    table, column = as_table(inputs), _as_series(labels)
    if (gaps := _gaps(column)).any():
        raise ValueError(f"row {column.index[gaps.argmax()]} has no label; fill it in, or drop the row")
    _check_leak(table.loc[:, table.columns != find_column(table, target)], column.rename(None))
    if (tidy := len(set(_respelt(column)))) < (given := column.nunique()):
        warnings.warn(
            f"The labels spell {tidy} classes in {given} ways, which this fit keeps apart; tidy them first.",
            stacklevel=3,
        )


def _split(table: pd.DataFrame, labels: Any) -> tuple[pd.DataFrame, pd.Series]:
    if isinstance(labels, str) or not np.iterable(labels):
        refuse_misread_file(table)
        check_shift(table)
        if (name := find_column(table, labels)) is None:
            raise ValueError(
                f"the table has no column {labels!r}; its columns are {list(table.columns)}, so check the "
                "name, and that the file's first line is its header"
            )
        return table.drop(columns=[name]), table[name]

    if getattr(labels, "ndim", 1) != 1:
        raise ValueError("labels must be one column, such as table['species'], or its name")
    labels = _as_series(labels)
    if len(labels) != len(table):
        advice = "; to name a column, leave out the brackets" if len(labels) == 1 else ""
        raise ValueError(f"there are {len(table)} rows but {len(labels)} labels{advice}")
    labels = labels.set_axis(table.index)
    refuse_misread_file(table if table.shape[1] else labels.to_frame())
    if labels.notna().any():
        check_shift(table)
    return table, labels


def _as_series(labels: Any) -> pd.Series:
    if isinstance(labels, pd.Series) or cells.is_categorical(labels):
        return pd.Series(labels)
    return pd.Series(object_array(as_list(labels, "labels")), dtype=object)


def _check_leak(table: pd.DataFrame, labels: pd.Series) -> None:
    """Refuse the labels' own column among the inputs, and warn of any other copy of it."""
    if labels.isna().all():
        return
    for name, column in table.items():
        if all(map(_agree, column, labels)):
            message = f"labels are also the input column {name!r}; drop it, or pass its name as the labels"
            if name == labels.name:
                raise ValueError(f"the {message}")
            warnings.warn(f"The {message}.", stacklevel=4)


def _agree(a: Any, b: Any) -> bool:
    return (cells.text(a) or "").removesuffix(".0") == (cells.text(b) or "").removesuffix(".0")


def _gaps(labels: pd.Series) -> Array:
    return np.array([label is None for label in cells.texts(labels, cells.is_categorical(labels))], bool)


def _respelt(labels: pd.Series) -> list[Any]:
    """Give each label that is text its usual spelling, and leave any other as it is."""
    keep_case = cells.is_categorical(labels)
    spellings = [cells.text(label) if type(label) is str else None for label in labels]
    usual = cells.vocabulary(spellings, "the labels", keep_case)
    return [
        cells.look_up(spelling, usual, keep_case) if spelling else label
        for label, spelling in zip(labels, spellings, strict=True)
    ]
