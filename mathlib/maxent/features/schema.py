"""Remember what the records of a fit looked like, and refuse later ones that are written differently."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mathlib.functions._types import Array
from mathlib.maxent._spelling import find_miswritten, find_two_spellings, plain_spelling
from mathlib.maxent.features.indicators import Feature, Indicator
from mathlib.maxent.features.records import Samples, are_named, columns, row_length


@dataclass(frozen=True)
class Schema:
    """The keys and values that fitting saw.

    A key is either a field, which a record is expected to have, or a token, as in a bag of words. Where
    there are tokens, new ones are to be expected.
    """

    keys: frozenset[Hashable]
    fields: tuple[Hashable, ...]  # only those that a feature may read
    has_tokens: bool
    choices: dict[Hashable, list[Hashable]]  # the values of each field that has only a few
    row_length: int | None

    def check(self, samples: Samples) -> None:
        """Raise a ValueError if a cell would count for nothing only because of how it is written."""
        length = row_length(samples)
        if self.row_length and length not in (None, self.row_length):
            raise ValueError(
                f"these records have {length} cells, but those used in fitting had {self.row_length}; "
                "indicators find a cell by its position, so give the same cells in the same order"
            )
        if isinstance(samples, list):
            for place, record in enumerate(samples):
                if isinstance(record, Mapping | pd.Series):
                    self._check_keys(record, place)
        for key, _, cells in columns(samples, self.choices):
            if pair := find_miswritten(_distinct(cells), self.choices[key]):
                raise ValueError(
                    f"column {key!r} has {pair[0]!r}, but fitting saw values such as {pair[1]!r}; write it "
                    "in the same way, or as None if it is to count for nothing"
                )

    def _check_keys(self, record: Any, place: int) -> None:
        """Refuse an unknown key in a record that lacks a field, since one may be meant as the other."""
        unknown = [(key, value) for key, value in record.items() if key not in self.keys]
        if not unknown:
            return
        lacking = [field for field in self.fields if field not in record]
        if not lacking:
            return
        by_spelling = {plain_spelling(field): field for field in lacking}
        for key, _ in unknown:
            if plain_spelling(key) in by_spelling:
                raise _unknown_key(place, key, by_spelling[plain_spelling(key)])
        for key, value in unknown:
            may_be_token = self.has_tokens and not isinstance(value, str)
            if not may_be_token:
                raise _unknown_key(place, key, lacking[0])


def _unknown_key(place: int, key: Hashable, field: Hashable) -> ValueError:
    return ValueError(
        f"record {place} has the key {key!r}, which fitting never saw, and lacks {field!r}; "
        "rename the key, or remove it"
    )


def learn_schema(features: Sequence[Feature], samples: Samples) -> Schema | None:
    """Describe the samples of a fit, or return None if they are not records."""
    indicators = [feature for feature in features if type(feature) is Indicator]
    indicated: dict[Hashable, list[Hashable]] = {}
    for indicator in indicators:
        indicated.setdefault(indicator.column, []).append(indicator.value)
    has_names = are_named(samples)
    if not has_names and not indicators:
        return None

    keys = set(indicated)
    fields = []
    choices = {}
    has_tokens = False
    for key, _, cells in columns(samples, None if has_names else indicated):
        keys.add(key)
        if _is_token(cells, len(samples)):
            has_tokens = True
        elif key in indicated:
            fields.append(key)
            values = list(dict.fromkeys(_distinct(cells) + indicated[key]))
            if len(values) <= max(12, len(samples) / 10) and not find_two_spellings(values):
                choices[key] = values
        elif len(indicators) < len(features):  # The user's own features may read any key.
            fields.append(key)
    length = row_length(samples) if indicators else None
    return Schema(frozenset(keys), tuple(fields), has_tokens, choices, length)


def _is_token(cells: Array, n_samples: int) -> bool:
    """Say whether a key is like a word in a bag of words.

    Such a key either holds True and is missing from some records, or holds a count and is in at most half.
    """
    if len(cells) == n_samples or not all(isinstance(cell, int | np.bool_ | Real) for cell in cells):
        return False
    return len(cells) <= n_samples / 2 or bool(np.all(cells == 1))


def _distinct(cells: Array) -> list[Hashable]:
    return list(dict.fromkeys(cells[~pd.isna(cells)].tolist()))
