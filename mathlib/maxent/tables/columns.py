"""How one column is read: as numbers, times or words, according to its type."""

import re
import warnings
from collections.abc import Callable, Hashable
from functools import partial

import numpy as np
import pandas as pd

from mathlib.functions._types import Array
from mathlib.maxent.tables import refusals
from mathlib.maxent.tables.refusals import FEW, NUMBER, TableError, describe_cell


def choose_reader(column: pd.Series) -> Callable[[pd.Series], Array]:
    """Return the function that will read this column, and the same column of any later table."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return partial(read_words, known=_name_words(column.cat.categories.tolist()))
    kind = _kind(column)
    if kind == "numbers" or _is_numbers_with_gaps(column):
        refusals.refuse_numbered_rows(column.dropna())
        return read_numbers
    if kind != "words":
        return partial(read_times, kind=kind)
    if not all(map(pd.api.types.is_hashable, column)):
        raise TableError(f"column {column.name!r} holds lists or dicts; give each of their parts a column")
    column = mark_gaps(column)
    refusals.refuse_doubtful_words(column)
    refusals.refuse_two_spellings(column)
    return partial(read_words, known=_name_words(column.dropna().unique().tolist()))


def read_numbers(column: pd.Series) -> Array:
    """Return a column as floats, with NaN for a gap."""
    if _kind(column) != "numbers":
        column = mark_gaps(column.astype(object), "?")
    values = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    strays = column[~np.isfinite(values) & column.notna().to_numpy()].tolist()
    if strays:
        raise TableError(
            f"{describe_cell(column, strays[0])}, where a finite number belongs; correct it, or tell "
            "read_csv how to read it with na_values=, decimal= or thousands="
        )
    return values


def read_times(column: pd.Series, kind: str) -> Array:
    """Return durations as seconds, or dates as seconds since 1970, with NaN for a gap."""
    if column.isna().all():
        return np.full(len(column), np.nan)
    if _kind(column) != kind:
        cell = describe_cell(column, column.dropna().tolist()[0])
        converter = "pd.to_timedelta" if kind == "durations" else "pd.to_datetime"
        raise TableError(f"{cell}, but fitting saw {kind}; convert the column with {converter}")
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if kind != "durations":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    return pd.to_timedelta(column).dt.total_seconds().to_numpy(np.float64, na_value=np.nan)


def read_words(column: pd.Series, known: dict[Hashable, str]) -> Array:
    """Return the name of each cell's word. `known` holds the name of each word that fitting saw."""
    column = mark_gaps(column)
    refusals.refuse_miswritten(column, known)
    unseen = [word for word in column.dropna().tolist() if word not in known]
    if unseen:
        cell = describe_cell(column, unseen[0])
        warnings.warn(f"A word that was not seen in fitting counts for nothing: {cell}.", stacklevel=2)
    return np.array(["(gap)" if pd.isna(word) else known.get(word, "(new)") for word in column], object)


def mark_gaps(column: pd.Series, mark: str = "") -> pd.Series:
    """Return a column with None in place of any text that is blank, or is this mark."""
    if column.dtype.kind not in "OU":
        return column
    cells = [None if isinstance(cell, str) and cell.strip() in ("", mark) else cell for cell in column]
    return pd.Series(cells, column.index, dtype=object, name=column.name)


def _kind(column: pd.Series) -> str:
    """Say what a column holds, going by its type, or by its cells' types if they are Python objects."""
    cells = column.dropna()
    name = pd.api.types.infer_dtype(cells)
    if name in ("integer", "floating", "mixed-integer-float", "decimal"):
        return "numbers"
    if name in ("datetime64", "datetime", "date", "period") and len(cells) > 0:
        return "dates with a time zone" if getattr(cells.iloc[0], "tzinfo", None) else "plain dates"
    return "durations" if name in ("timedelta64", "timedelta") else "words"


def _is_numbers_with_gaps(column: pd.Series) -> bool:
    """Say whether pandas left a column of numbers as text only because of a ? or a blank among them."""
    filled = mark_gaps(column, "?").dropna()
    if len(filled) == column.count() and pd.api.types.infer_dtype(filled) == "string":
        return False  # Nothing forced the column to be text, so that was the user's choice.
    texts = {str(cell).strip() for cell in filled}
    if not all(NUMBER.fullmatch(text) and not re.match(r"0\d", text) for text in texts):
        return False  # A leading zero marks a code, such as a postcode.
    # Among a few values, two ways to write one number, such as 1.1 and 1.10, mark codes too.
    return len(texts) > FEW or len(set(map(float, texts))) == len(texts)


def _name_words(words: list[Hashable]) -> dict[Hashable, str]:
    """Give each word a name of its own, for its indicator."""
    to_name = str if len(set(map(str, words))) == len(words) else repr
    names: dict[Hashable, str] = {word: to_name(word) for word in words}
    numerals = [word for word in words if isinstance(word, str) and NUMBER.fullmatch(word)]
    if all(re.fullmatch(r"0|[1-9]\d*", word) for word in numerals):
        # After fitting on 0, 1, 2 and 3+, pandas reads a file that happens to have no 3+ as numbers.
        return {int(word): names[word] for word in numerals} | names
    return names
