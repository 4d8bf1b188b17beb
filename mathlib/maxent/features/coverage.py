"""Notice indicators that were built for other labels or other records than those at hand."""

import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from mathlib.functions._types import Array
from mathlib.maxent._spelling import find_miswritten
from mathlib.maxent.features.indicators import Feature, Indicator

RECODING = (
    "Some scikit-learn tools, such as cross_val_predict, replace the labels by 0, 1, 2 and so on; number "
    "them like that yourself, before you build the features"
)
_MIN_SAMPLES = 10  # With fewer, it may be chance that none fires a feature.


def check_labels(features: Sequence[Feature], classes: Sequence[Any]) -> None:
    """Refuse labels that are those of the indicators, recoded or respelt.

    Any other mismatch gets a warning, since it may only be that two parts of the data lack different classes.
    """
    named = {feature.label for feature in features if type(feature) is Indicator}
    absent = named - set(classes)  # These have indicators, but are not in y.
    uncovered = set(classes) - named  # These are in y, but have no indicators.
    if not absent or not uncovered:
        return
    fault = f"indicators for the class {min(absent, key=repr)!r} never fire, because y has the classes"
    if all(type(y) is int and 0 <= y <= len(named) + len(uncovered) for y in classes):
        raise ValueError(f"the {fault} {list(classes)}. {RECODING}")
    if pair := find_miswritten(uncovered, absent):
        raise ValueError(f"y has {pair[0]!r} where the indicators have {pair[1]!r}; write them alike")
    warnings.warn(f"The {fault} {list(classes)}, and {min(uncovered, key=repr)!r} has none.", stacklevel=3)


def check_firing(features: Sequence[Feature], rates: Array, n_samples: int, table: sparse.csr_array) -> None:
    """Warn if nothing fires in a batch, or nothing in a column that fired on most samples in fitting.

    `rates` holds each feature's mean in fitting, and `table` its values on these samples.
    """
    if n_samples < _MIN_SAMPLES:
        return
    if not table.nnz:
        fault = "No feature fires on any of these samples, so every prediction is uniform"
    elif silent := _silent_columns(features, rates, table):
        fault = f"No indicator of the column {silent[0]!r} fires, so it counts for nothing"
    else:
        return
    warnings.warn(f"{fault}. Do the samples have the values that were used in fitting?", stacklevel=5)


def _silent_columns(features: Sequence[Feature], rates: Array, table: sparse.csr_array) -> list[Hashable]:
    """Return the columns whose indicators fired on over 60% of the samples in fitting, and now on none."""
    counts = np.bincount(table.indices, minlength=len(features)).tolist()
    rate_in_fitting: Counter[Hashable] = Counter()
    firing_now = set()
    for feature, rate, count in zip(features, rates.tolist(), counts, strict=True):
        if type(feature) is Indicator:
            rate_in_fitting[feature.column] += rate
            if count > 0:
                firing_now.add(feature.column)
    return [key for key, rate in rate_in_fitting.items() if rate > 0.6 and key not in firing_now]
