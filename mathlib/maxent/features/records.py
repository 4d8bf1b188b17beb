"""Read samples, which may be any Python objects, and the cells of those that are records."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mathlib.functions._types import Array
from mathlib.maxent._labels import as_list, object_array

Samples: TypeAlias = list[Any] | pd.DataFrame
Column: TypeAlias = tuple[Hashable, Array, Array]  # its key, the rows that have it, and their cells


def as_samples(samples: Iterable[Any], name: str) -> Samples:
    """Return a DataFrame as it is, and any other collection as a list."""
    if isinstance(samples, pd.DataFrame):
        if samples.columns.has_duplicates:
            repeated = samples.columns[samples.columns.duplicated()][0]
            raise ValueError(f"{name} has more than one column named {repeated!r}")
        return samples
    return as_list(samples, name)


def as_objects(samples: Samples) -> list[Any]:
    """Return the samples as a feature sees them: a row of a DataFrame is a dict."""
    if not isinstance(samples, pd.DataFrame):
        return samples
    if len(samples.columns) == 0:  # pandas would return no rows at all.
        return [{} for _ in range(len(samples))]
    return samples.to_dict("records")


def row_length(samples: Samples) -> int | None:
    """Return the number of cells in the first sample, if it is a row whose cells have no names."""
    if isinstance(samples, list) and samples and _is_row(samples[0]):
        return len(samples[0])
    return None


def columns(records: Samples, wanted: Collection[Hashable] | None = None) -> Iterator[Column]:
    """Yield every column, or those that are wanted."""
    if isinstance(records, list) and are_named(records):
        yield from _columns_of_dicts(records, wanted)
        return
    keys = _column_keys(records) if wanted is None else wanted
    for key in keys:
        yield key, np.arange(len(records)), _column(records, key)


def are_named(records: Samples) -> bool:
    """Say whether every record has names for its cells, as a dict has and a tuple has not."""
    if isinstance(records, pd.DataFrame):
        return True
    return all(issubclass(kind, Mapping | pd.Series) for kind in set(map(type, records)))


def _columns_of_dicts(records: list[Any], wanted: Collection[Hashable] | None) -> Iterator[Column]:
    """Read each dict once, so that the time depends on the cells present and not on the number of keys."""
    found: dict[Hashable, tuple[list[int], list[Any]]] = defaultdict(lambda: ([], []))
    for i, record in enumerate(records):
        if isinstance(record, pd.Series) and record.index.has_duplicates:
            raise ValueError(f"record {i} has more than one cell of the same name")
        for key, value in record.items():
            rows, cells = found[key]
            rows.append(i)
            cells.append(value)
    for key, (rows, cells) in found.items():
        if wanted is None or key in wanted:
            yield key, np.array(rows), object_array(cells)


def _column_keys(records: Samples) -> list[Hashable]:
    """Return a table's column names, or the positions in a tuple."""
    if isinstance(records, pd.DataFrame):
        return list(records.columns)
    for i, record in enumerate(records):
        if not _is_row(record):
            raise ValueError(
                f"records must be all dicts or all tuples, but record {i} is {record!r}; "
                "write a lone value v as (v,)"
            )
        if len(record) != len(records[0]):
            raise ValueError(f"record {i} has {len(record)} cells, but record 0 has {len(records[0])}")
    return list(range(len(records[0])))


def cell(record: Any, key: Any) -> Any:
    """Return one cell of a record. A key that a dict lacks is a missing cell."""
    if isinstance(record, Mapping | pd.Series):
        return record.get(key)
    if _is_row(record) and isinstance(key, int) and 0 <= key < len(record):
        return record[key]
    advice = "give records in the form used for fitting"
    if isinstance(record, np.ndarray) and not isinstance(key, int):
        advice += ", or if a tool such as bagging drops the names, build the features from table.to_numpy()"
    raise ValueError(f"the record {record!r} has no column {key!r}; {advice}")


def _column(records: Samples, key: Hashable) -> Array:
    """Return one cell of every record."""
    if not isinstance(records, pd.DataFrame):
        return object_array([cell(row, key) for row in records])
    if key not in records.columns:
        raise ValueError(f"the table has no column {key!r}; its columns are {list(records.columns)}")
    return records[key].to_numpy(dtype=object)


def _is_row(record: object) -> bool:
    return isinstance(record, tuple | list | np.ndarray)
