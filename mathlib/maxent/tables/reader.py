"""The first step of the pipeline, which reads every later table as it read the first."""

import warnings
from collections.abc import Hashable, Set
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from mathlib._inputs import Array, is_single
from mathlib.maxent.tables import cells
from mathlib.maxent.tables.layout import (
    BATCH,
    as_table,
    check_shift,
    find_column,
    refuse_misread_file,
    warn_of_extra_cells,
)

_GAP = "(gap)"


class TableReader(TransformerMixin, BaseEstimator):
    """Learns which columns hold numbers and how words are spelt, and returns tables of floats and strings."""

    # For readers that were pickled without these.
    target: Hashable = None
    _sparse: Set[str] = frozenset()

    def __init__(self, target: Hashable = None) -> None:
        self.target = target  # the labels' column, which is no input even if a later fit is given it

    def fit(self, X: Any, y: Any = None) -> Self:
        table = as_table(X)
        if self.target is not None and (target := find_column(table, self.target)) is not None:
            table = table.drop(columns=[target])
        self._sparse = {str(key).strip() for key, share in table.notna().mean().items() if share <= 0.6}
        self.numbers_: list[str] = []
        self._vocabularies: dict[str, tuple[dict[Hashable, str], bool]] = {}
        for key, column in table.items():
            name = str(key).strip()
            if cells.holds_numbers(column):
                if not np.isnan(cells.numbers(column)).all():
                    self.numbers_.append(name)
                continue
            keep_case = cells.is_categorical(column)
            spellings = cells.texts(column, keep_case)
            if usual := cells.vocabulary(spellings, f"column {key!r}", keep_case):
                self._vocabularies[name] = usual, keep_case
                if not keep_case:
                    cells.warn_of_strays(
                        (s and usual[cells.meaning(s)] for s in spellings), f"column {key!r}"
                    )
        self.words_ = list(self._vocabularies)
        if not self.numbers_ and not self.words_:
            raise ValueError("the table has nothing to predict from: besides the labels, it is empty")
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        table = as_table(X)
        if len(table) == 0:
            raise ValueError("the table has no rows")
        found = self._columns(table)
        tidy = pd.DataFrame({name: cells.numbers(found[name]) for name in self.numbers_}, index=table.index)
        if not self.words_ and all(map(is_single, found.values())):
            tidy = tidy.astype(np.float32)
        words = pd.DataFrame(
            {name: self._words(found[name], name) for name in self.words_}, index=table.index
        )
        if len(table) >= BATCH:
            empty = [*tidy.columns[tidy.isna().all()], *words.columns[(words == _GAP).all()]]
            if lost := [name for name in empty if name not in self._sparse]:
                warnings.warn(f"Column {lost[0]!r} is empty here, but was not in fitting.", stacklevel=2)
        return pd.concat([tidy, words], axis=1)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return np.array(self.numbers_ + self.words_, dtype=object)

    def _columns(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        """Find the columns that were used in fitting."""
        places = {name: find_column(table, name) for name in self.get_feature_names_out()}
        if lost := [name for name, place in places.items() if place is None]:
            refuse_misread_file(table)
            raise ValueError(f"the table has no column {lost[0]!r}; its columns are {list(table.columns)}")
        if str(table.columns[-1]).strip() not in self._sparse or table.index.dtype.kind == "f":
            check_shift(table, strict=False)
        warn_of_extra_cells(table)
        unused = table.drop(columns=list(places.values()))
        for name, place in places.items():
            twin = find_column(unused, name)
            if twin is not None and (table[place].isna() & table[twin].notna()).any():
                raise ValueError(f"some rows have {place!r} and others {twin!r}; spell the name one way")
        return {name: table[place] for name, place in places.items()}

    def _words(self, column: pd.Series, name: str) -> Array:
        usual, keep_case = self._vocabularies[name]
        spellings = cells.texts(column, keep_case and "NA" in usual)
        known = {s: cells.look_up(s, usual, keep_case) for s in dict.fromkeys(spellings) if s}
        if unseen := [s for s, word in known.items() if word is None]:
            warnings.warn(
                f"Column {name!r} has {len(unseen)} value(s) not seen in fitting, such as {unseen[0]!r}; "
                "they count for nothing.",
                stacklevel=2,
            )
        return np.array([(known[s] or s) if s else _GAP for s in spellings], dtype=object)
