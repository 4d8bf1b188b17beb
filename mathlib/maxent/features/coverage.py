"""Notice indicators that were built for other labels or other records than those at hand."""

import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mathlib._inputs import Array
from mathlib.maxent.features.indicators import Feature, Indicator
from mathlib.maxent.features.records import Samples, columns

RECODING = (
    "Some scikit-learn tools, such as cross_val_predict, replace the labels by 0, 1, 2 and so on; number "
    "them like that yourself, before you build the features"
)
_BATCH = 10  # so many samples that it can hardly be chance if none fires a feature


def check_labels(features: Sequence[Feature], classes: Sequence[Any]) -> None:
    """Warn of indicators that were built for other labels than these; refuse if these look like codes."""
    named = {feature.label for feature in features if type(feature) is Indicator}
    strays, bare = named - set(classes), set(classes) - named
    if strays and bare:
        fault = f"indicators for the class {min(strays, key=repr)!r} never fire, because y has the classes"
        if all(type(y) is int and 0 <= y <= len(named) + len(bare) for y in classes):
            raise ValueError(f"the {fault} {list(classes)}. {RECODING}")
        warnings.warn(f"The {fault} {list(classes)}, and {min(bare, key=repr)!r} has none.", stacklevel=3)


def check_firing(
    features: Sequence[Feature], rates: Array, samples: Samples, table: sparse.csr_array
) -> None:
    """Warn if nothing fires in a batch, or nothing in a column that fired on most samples in fitting.

    `rates` holds each feature's mean in fitting, and `table` its values on these samples.
    """
    is_batch = len(samples) >= _BATCH
    if is_batch and not table.nnz:
        fault = "No feature fires on any of these samples, so every prediction is uniform"
    else:
        silent = _silent_columns(features, rates, table)
        if not (suspects := list(silent) if is_batch else _retyped(silent, samples)):
            return
        fault = f"No indicator of the column {suspects[0]!r} fires, so it counts for nothing"
    warnings.warn(
        f"{fault}. Do the samples have the columns and the types of value that were used in fitting?",
        stacklevel=5,
    )


def _silent_columns(
    features: Sequence[Feature], rates: Array, table: sparse.csr_array
) -> dict[Hashable, bool]:
    """Return the columns that used to fire and now do not, and whether each held text."""
    fires = np.bincount(table.indices, minlength=len(features)).tolist()
    then: Counter[Hashable] = Counter()
    now, held_text = set(), {}
    for feature, rate, count in zip(features, rates.tolist(), fires, strict=True):
        if type(feature) is Indicator:
            then[feature.column] += rate
            held_text[feature.column] = isinstance(feature.value, str)
            if count:
                now.add(feature.column)
    return {key: held_text[key] for key, rate in then.items() if rate > 0.6 and key not in now}


def _retyped(held_text: dict[Hashable, bool], samples: Samples) -> list[Hashable]:
    """Return the columns in which text has taken the place of other values, or the reverse."""
    return [
        key
        for key, _, cells in columns(samples, held_text)
        if any(isinstance(cell, str) != held_text[key] for cell in cells[~pd.isna(cells)])
    ]
