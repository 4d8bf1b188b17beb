"""The first step of the pipeline, which reads every later table as it read the first."""

import warnings
from collections.abc import Hashable, Mapping
from difflib import get_close_matches
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import TransformerMixin

from mathlib.functions._inputs import is_float32, refuse_masked
from mathlib.functions._types import Array
from mathlib.maxent._migration import VersionedEstimator, upgrade_reader
from mathlib.maxent.tables.columns import choose_reader, mark_gaps
from mathlib.maxent.tables.refusals import FEW, TableError, refuse_misread_file


class TableReader(TransformerMixin, VersionedEstimator):
    """Learns how to read each column of a table, and returns tables of floats and strings."""

    _from_format_1 = upgrade_reader

    def __init__(self, target: Hashable = None) -> None:
        self.target = target  # the labels' column, which is no input even if a later fit is given it

    def fit(self, X: Any, y: Any = None) -> Self:
        table = as_table(X)
        target = find_column(table, self.target)
        # These columns have so many gaps that it is no surprise if a later table leaves them empty.
        self._sparse = {str(name).strip() for name, share in table.notna().mean().items() if share <= 0.6}
        self.readers_ = {}
        for name, column in table.items():
            if name != target and mark_gaps(column, "?").notna().any():
                self.readers_[str(name).strip()] = choose_reader(column)
        if not self.readers_:
            raise TableError("the table has nothing to predict from: besides the labels, it is empty")
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        table = as_table(X)
        if table.index.inferred_type == "floating":  # read_csv may have taken the first column for the index.
            refuse_misread_file(table)
        columns = {name: table[require_column(table, name)] for name in self.readers_}
        _refuse_misspelt_names(table, list(columns.values()))
        for name, column in columns.items():
            if len(table) > FEW and name not in self._sparse and column.isna().all():
                warnings.warn(f"Column {name!r} is empty here, but was not in fitting.", stacklevel=2)
        tidy = {name: read(columns[name]) for name, read in self.readers_.items()}
        all_float32 = all(is_float32(columns[name]) and tidy[name].dtype.kind == "f" for name in tidy)
        return pd.DataFrame(tidy, table.index, dtype=np.float32 if all_float32 else None)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return np.array(list(self.readers_), dtype=object)


def as_table(rows: Any) -> pd.DataFrame:
    """Return a DataFrame that has rows, and whose columns have distinct names."""
    if isinstance(rows, str | Mapping | pd.Series) or not np.iterable(rows):
        raise TableError(f"the table must be a DataFrame or a list of rows, not a {type(rows).__name__}")
    refuse_masked(rows, "the table")
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows)
    if len(table) == 0:
        raise TableError("the table has no rows")
    names = pd.Index([str(name).strip() for name in table.columns])
    if names.has_duplicates:
        raise TableError(f"the table has two columns named {names[names.duplicated()][0]!r}; rename one")
    return table


def find_column(table: pd.DataFrame, name: Hashable) -> Hashable | None:
    """Return the table's own name for a column, which may differ in case or in the spaces around it."""
    if name is None or name in table.columns:
        return name
    wanted = str(name).strip().casefold()
    matches = [key for key in table.columns if str(key).strip().casefold() == wanted]
    return matches[0] if len(matches) == 1 else None


def require_column(table: pd.DataFrame, name: Hashable) -> Hashable:
    """Return the table's own name for a column, or say why it may be missing."""
    place = find_column(table, name)
    if place is None:
        refuse_misread_file(table)
        raise TableError(
            f"the table has no column {name!r}, only {list(table.columns)}; check the name, or give read_csv "
            "skiprows= if a title comes first, names= if there is no header, or sep= if it is split wrongly"
        )
    return place


def _refuse_misspelt_names(table: pd.DataFrame, used: list[pd.Series]) -> None:
    """Refuse an unused column that is named much like a used one, and is filled only where that is empty.

    That is what pandas makes of a list of dicts in which one key is misspelt.
    """
    by_name = {str(column.name).casefold(): column for column in used}
    for name in table.columns.drop([column.name for column in used]):
        filled = table[name].notna().to_numpy()
        for match in get_close_matches(str(name).casefold(), by_name, cutoff=0.75):
            if filled.any() and by_name[match][filled].isna().all():
                raise TableError(f"some rows have {by_name[match].name!r}, others {name!r}; spell it one way")
