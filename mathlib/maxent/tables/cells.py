"""What the cells of a table mean: a gap, a number or a word."""

import math
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from mathlib._inputs import Array

_FEW = 12  # distinct values
_AS_WORDS = "fit with the column as words, by .astype('category')"
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\xad\u200b\u200e\u200f\ufeff]")  # colour codes, and marks
_GAP = re.compile(r"|\?+|NA|NaN|nan|(?i:#?n/a|n\.a\.|null|<na>)")
_GAP_AMONG_NUMBERS = re.compile(r"\.+|[-–—]+|nan?|missing|none|unknown", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)
_CURRENCY = "$¢-¥\u20a0-\u20c0"
# Digits with a decimal or thousands mark, a currency or a percent sign; or with a unit.
_DRESSED = re.compile(
    rf"[-+−('<>≤≥~ {_CURRENCY}]*\d[\d.,．，'’ ]*(e[-+]?\d+)?[-)% {_CURRENCY}]*", re.IGNORECASE
)
_WITH_UNIT = re.compile(
    r"([a-z]{1,3}\.? )?[-+]?\d[\d.,]*( ?[^\d\s]{1,12}((?<=[ms])[23])?( [^\d\s]+)?)?", re.IGNORECASE
)
_MARKED = re.compile(r"[-+]?\d{1,3}([.,'’ ]\d{3})+([.,]\d+)?|[-+]?\d+,\d+")  # what read_csv's options mend
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})?")  # 950 and 3.600, if the point marks thousands


def text(cell: Any) -> str | None:
    """Return a cell as text, without stray spaces, or None for a gap."""
    if pd.isna(cell) is True:
        return None
    spelling = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", str(cell))).split())
    return None if _GAP.fullmatch(spelling) else spelling


def texts(column: pd.Series, keep_case: bool) -> list[str | None]:
    """Return the text of every cell. Where spellings are to be kept, NA is a name like any other."""
    return ["NA" if keep_case and isinstance(cell, str) and cell == "NA" else text(cell) for cell in column]


def is_categorical(column: Any) -> bool:
    return isinstance(getattr(column, "dtype", None), pd.CategoricalDtype)


def meaning(spelling: str, keep_case: bool = False) -> Hashable:
    """Return something that is equal for 2 and 2.0, for TRUE and 1, and for "Sun." and "sun"."""
    if _NUMBER.fullmatch(spelling):
        return Decimal(spelling)
    plain = unicodedata.normalize("NFKC", spelling).casefold().removesuffix(".")
    return {"true": 1, "false": 0}.get(plain, spelling if keep_case else plain)


def vocabulary(spellings: Iterable[str | None], name: str, keep_case: bool) -> dict[Hashable, str]:
    """Return the commonest spelling of each meaning, and warn if that merges words.

    With `keep_case`, every spelling that occurs also stands for itself, so nothing is merged.
    """
    usual: dict[Hashable, str] = {}
    merged = None
    for spelling, _ in Counter(filter(None, spellings)).most_common():
        key = meaning(spelling, keep_case)
        commonest = usual.setdefault(key, spelling)
        if keep_case:
            usual[spelling] = spelling
        elif commonest.removesuffix(".0") != spelling.removesuffix(".0") and not isinstance(key, int):
            merged = spelling, commonest
    if merged:
        warnings.warn(
            f"In {name}, {merged[0]!r} is read as {merged[1]!r}; if they differ, use .astype('category').",
            stacklevel=4,
        )
    return usual


def look_up(spelling: str, usual: dict[Hashable, str], keep_case: bool) -> str | None:
    """Return the word of a vocabulary that a spelling stands for, if there is one."""
    return (keep_case and usual.get(spelling)) or usual.get(meaning(spelling, keep_case))


def warn_of_strays(words: Iterable[str | None], name: str) -> None:
    """Warn if most rows have a word to themselves, or if a lone word is a common one with something added."""
    counts = Counter(filter(None, words))
    lone = [word for word, n in counts.items() if n == 1]
    common = [word for word, n in counts.most_common(20) if n >= 5 and len(word) > 2]
    slips = ((a, b) for b in common for a in lone if b in a and re.search(rf"\b{re.escape(b)}\b", a))
    if len(lone) > max(_FEW, counts.total() / 2):
        message = f"most rows have a word of their own, such as {lone[0]!r}; drop it, or make it numbers"
    elif slip := next(slips, None):
        message = f"{slip[0]!r} occurs once; correct it if it means {slip[1]!r}"
    else:
        return
    warnings.warn(f"In {name}, {message}.", stacklevel=4)


def holds_numbers(column: pd.Series) -> bool:
    """Say whether a column is meant as numbers: half its cells look like them, or half of many values."""
    if is_categorical(column) or column.dtype.kind in "bmM":
        return False
    if column.dtype.kind in "iuf":
        return True
    counts = Counter(s for s in map(text, column) if s and not _GAP_AMONG_NUMBERS.fullmatch(s))
    # A few values such as 1st, 2nd and 3rd are words. Many such as 39 mm are measurements.
    patterns = [_NUMBER, _DRESSED] + [_WITH_UNIT] * (len(counts) > _FEW)
    numeric = [n for s, n in counts.items() if any(pattern.fullmatch(s) for pattern in patterns)]
    return sum(numeric) >= max(1, counts.total() / 2) or len(numeric) > max(4, len(counts) / 2)


def numbers(column: pd.Series) -> Array:
    """Return a column as floats, with NaN for a gap, or name the first cell that is neither."""
    if column.dtype.kind in "biuf":
        values = column.to_numpy(np.float64, na_value=np.nan)
    else:
        spellings = list(map(text, column))
        values = np.array(list(map(_number, spellings)), np.float64)
        _refuse_thousands_points([s for s in spellings if s and _NUMBER.fullmatch(s)], column.name)
    if (bad := np.isinf(values)).any():
        row = int(bad.argmax())
        cell = str(column.iloc[row])
        raise ValueError(
            f"column {column.name!r} holds numbers, but row {column.index[row]} has {cell!r}; "
            + _advice(cell, first=row == 0 and bad.sum() == 1)
        )
    return values


def _refuse_thousands_points(spellings: list[str], name: Hashable) -> None:
    """Refuse text such as 3.600 beside 950, which pandas leaves as text if decimals follow a comma."""
    pointed = [s for s in spellings if "." in s]
    if (
        pointed
        and all(map(_GROUPED.fullmatch, pointed))
        and any(len(s) == 3 and s.isdigit() for s in spellings)
    ):
        raise ValueError(
            f"column {name!r} has {pointed[0]!r}, whose point may mark thousands; if so give read_csv "
            "thousands='.', and if not convert the column with pd.to_numeric"
        )


def _number(spelling: str | None) -> float:
    """Return NaN for a gap, and inf for anything else that is not a plain number."""
    if spelling is None or _GAP_AMONG_NUMBERS.fullmatch(spelling):
        return math.nan
    value = meaning(spelling.replace("−", "-").replace("．", "."))
    return float(value) if isinstance(value, Decimal | int) else math.inf


def _advice(cell: str, first: bool) -> str:
    spelling = text(cell) or ""
    if _MARKED.fullmatch(spelling):
        return "tell read_csv how numbers are written, with decimal=',' or thousands=','"
    if _DRESSED.fullmatch(spelling) or _WITH_UNIT.fullmatch(spelling):
        return f"leave only the number in each cell, or {_AS_WORDS}"
    if first and not re.search(r"\d|^#|^-?inf$", cell):
        return "if that row is a header, point read_csv's header= at it, and if it holds units, skip it"
    return f"correct it, list it in read_csv's na_values=, or {_AS_WORDS}"
