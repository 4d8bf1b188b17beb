"""The shape of a table: its column names, and the signs that its file was read with the wrong settings."""

import warnings
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from mathlib._inputs import refuse_masked
from mathlib.maxent.tables import cells

_SEPARATORS = ";\t|,"

BATCH = 10  # so many rows that a column with nothing in it is hardly chance


def as_table(rows: Any) -> pd.DataFrame:
    """Return a DataFrame whose columns have distinct names."""
    if isinstance(rows, str | Mapping | pd.Series) or not np.iterable(rows):
        raise ValueError(f"the table must be a DataFrame or a list of rows, not a {type(rows).__name__}")
    refuse_masked(rows, "the table")
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows)
    names = pd.Index([str(name).strip() for name in table.columns])
    if names.has_duplicates:
        raise ValueError(f"the table has more than one column named {names[names.duplicated()][0]!r}")
    return table


def find_column(table: pd.DataFrame, name: Hashable) -> Hashable | None:
    """Return the table's own name for a column, which may differ in case or in the spaces around it."""
    if name in table.columns:
        return name
    wanted = str(name).strip().casefold()
    matches = [key for key in table.columns if str(key).strip().casefold() == wanted]
    return matches[0] if len(matches) == 1 else None


def refuse_misread_file(table: pd.DataFrame) -> None:
    """Raise a ValueError at the signs of a wrong separator, a title above the header, or shifted columns."""
    names = [str(name) for name in table.columns]
    unnamed = [name for name in names if name.startswith("Unnamed: ")]
    filled = [name for name in unnamed if name in table and table[name].notna().any()]
    # When a file's first line is short, pandas makes an index of the other lines' first cells.
    crowded = len(names) <= 2 and table.index.nlevels > 1 and not any(table.index.names)
    for mark in _SEPARATORS if len(names) == 1 or crowded else "":
        lines = [names[0], *map(str, table.iloc[:20, 0])]
        if names[0].count(mark) > (mark == "," and crowded) or 2 * sum(mark in s for s in lines) > len(lines):
            quotes = ", or if whole lines are in quotes, remove those" if mark == "," else ""
            raise ValueError(
                f"the file's columns were not split apart, as in {next(s for s in lines if mark in s)!r}; "
                f"give read_csv sep={mark!r}{quotes}"
            )
    has_numbers = any(dtype.kind in "biuf" for dtype in table.dtypes)  # a header among them would make text
    if (crowded and not has_numbers) or (filled and 2 * len(unnamed) > len(names)):
        raise ValueError(
            f"the file's first line, {names[0]!r}, looks like a title and not the header; give read_csv "
            "skiprows= the number of lines above the header"
        )
    if filled:
        raise ValueError(
            f"the column {filled[0]!r} has no name in the file's header; name it, or if it numbers the rows "
            "give read_csv index_col=0"
        )


def check_shift(table: pd.DataFrame, *, strict: bool = True) -> None:
    """Look for what pandas makes of rows that end with a separator: an index, and an empty last column.

    Distinct row numbers, or a few names, may well be a sample of a larger table, and get only a warning. So
    do any but fractions unless `strict`, since a table to predict for may have a column yet to be filled.
    """
    index = table.index
    is_own = index.name is not None or index.dtype.kind == "M" or index.equals(pd.RangeIndex(len(index)))
    if is_own or table.shape[1] < 2 or table.iloc[:, -1].notna().any():
        return
    if str(name := table.columns[-1]).startswith("Unnamed: "):  # the header ends with one too
        return
    message = (
        f"last column, {name!r}, is empty and the first may have become the index; if the rows end with a "
        "separator give read_csv index_col=False, and if not use .reset_index(drop=True)"
    )
    is_sample = index.is_unique and (index.dtype.kind in "iu" or len(index) < BATCH)
    if index.dtype.kind == "f" or (strict and not is_sample):
        raise ValueError(f"the {message}")
    warnings.warn(f"The {message}.", stacklevel=4)


def warn_of_extra_cells(table: pd.DataFrame) -> None:
    """Look for what pandas makes of rows with more cells than the header: a nameless index of data."""
    if not any(table.index.names) and table.iloc[:, -1].notna().any() and _holds_data(table.index):
        warnings.warn(
            f"The table's index has no name and looks like data, as in {table.index[:1].tolist()[0]!r}. If "
            "the file's rows have more cells than its header, the columns are shifted: name every column, "
            "and put any decimal comma in quotes. If not, use .reset_index(drop=True).",
            stacklevel=4,
        )


def _holds_data(index: pd.Index) -> bool:
    """Say whether these can hardly be row labels, even of tables that were joined or resampled."""
    if index.nlevels > 1:
        return index.has_duplicates or _holds_data(index.get_level_values(-1))
    index = index.dropna()
    if index.dtype.kind == "f":
        return bool(np.any(index != index.round()))
    if len(index) < BATCH or not 1 < index.nunique() <= len(index) / 2:
        return False
    return bool(index.min() > 1) if index.dtype.kind in "iu" else index.inferred_type == "string"


def refuse_misplaced_header(labels: pd.Series) -> None:
    """Raise a ValueError if the name of the labels' column is also one of the labels."""
    if isinstance(labels.name, str):
        repeats = labels.index[[cells.text(label) == labels.name.strip() for label in labels]]
        if len(repeats):
            raise ValueError(
                f"row {repeats[0]} has the label {labels.name!r}, which is also its column's name; drop any "
                "repeated header, or if the file has no header give read_csv header=None"
            )
