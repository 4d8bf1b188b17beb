"""Give pickled models a format number, and bring those of an earlier format up to date.

Format 1, which releases 81c4d1b and 0016e99 wrote, has no number. Each estimator names its function here as
`_from_format_1`. A pickle also names its classes' modules, so these must stay importable: `regression`,
`conditional`, `features`, `features.indicators`, `distribution`, `distribution.dual`, `tables.pipeline` and
`tables.reader`.
"""

import re
import unicodedata
import warnings
from collections.abc import Callable, Hashable
from decimal import Decimal
from functools import partial
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from mathlib.functions._types import Array

FORMAT = 2

State: TypeAlias = dict[str, Any]


class VersionedEstimator(BaseEstimator):
    """An estimator whose pickled state says which format it is in."""

    _from_format_1: ClassVar[Callable[[State], State]]

    def __getstate__(self) -> State:
        return super().__getstate__() | {"_format": FORMAT}

    def __setstate__(self, stored: State) -> None:
        state = dict(stored)
        version = state.pop("_format", 1)
        if version > FORMAT:
            raise ValueError(f"this model is stored in format {version}; upgrade maxent-book to load it")
        if version == 1:
            state = type(self)._from_format_1(state)
        super().__setstate__(state)


def upgrade_regression(state: State) -> State:
    """Add the attributes that a `SoftmaxRegression` may lack."""
    return {"fit_intercept": True, "class_weight": None, "_header": None} | state


def upgrade_conditional(state: State) -> State:
    """Give a `ConditionalMaxEnt` no schema, since it stored none. Later records then go unchecked."""
    state.pop("_row_length", None)
    return state | {"_schema": None}


def upgrade_reader(state: State) -> State:
    """Give a `TableReader` functions that read each column as it did. Fitting again replaces them.

    It stored a word under a key that several spellings share, so those keys must still be computed.
    """
    if "numbers_" in state:  # An unfitted reader has nothing to convert.
        state["readers_"] = dict.fromkeys(state.pop("numbers_"), read_format_1_numbers)
        for name, (usual, keep_case) in state.pop("_vocabularies").items():
            state["readers_"][name] = partial(read_format_1_words, usual=usual, keep_case=keep_case)
        del state["words_"]
    return state


_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\xad\u200b\u200e\u200f\ufeff]")
_GAP = re.compile(r"|\?+|NA|NaN|nan|(?i:#?n/a|n\.a\.|null|<na>)")
_GAP_AMONG_NUMBERS = re.compile(r"\.+|[-–—]+|nan?|missing|none|unknown", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)


def read_format_1_numbers(column: pd.Series) -> Array:
    """Read a column of numbers in which several words, and not only ?, mean a gap."""
    if column.dtype.kind in "biuf":
        return column.to_numpy(np.float64, na_value=np.nan)
    numbers = np.full(len(column), np.nan)
    for row, text in enumerate(map(_text, column)):
        if text is not None and not _GAP_AMONG_NUMBERS.fullmatch(text):
            key = _key(text.replace("−", "-").replace("．", "."), keep_case=False)
            if isinstance(key, str):
                raise ValueError(f"column {column.name!r} holds numbers, but has {text!r}; correct it")
            numbers[row] = float(key)
    return numbers


def read_format_1_words(column: pd.Series, usual: dict[Hashable, str], keep_case: bool) -> Array:
    """Read each word as the commonest spelling with the same key, which `usual` holds."""
    words = []
    for cell in column:
        is_named_na = keep_case and "NA" in usual and isinstance(cell, str) and cell == "NA"
        text = "NA" if is_named_na else _text(cell)
        if text is None:
            words.append("(gap)")
        elif keep_case and text in usual:
            words.append(usual[text])
        else:
            words.append(usual.get(_key(text, keep_case), text))
    if unseen := set(words) - {"(gap)", *usual.values()}:
        warnings.warn(f"{min(unseen)!r} was not seen in fitting, and counts for nothing.", stacklevel=2)
    return np.array(words, dtype=object)


def _text(cell: Any) -> str | None:
    """Return a cell as text, without stray spaces, or None for a gap."""
    if pd.isna(cell) is True:
        return None
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", str(cell))).split())
    return None if _GAP.fullmatch(text) else text


def _key(text: str, keep_case: bool) -> Decimal | int | str:
    """Return something that is equal for 2 and 2.0, for TRUE and 1, and for "Sun." and "sun"."""
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    plain = unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
    if plain in ("true", "false"):
        return int(plain == "true")
    return text if keep_case else plain
