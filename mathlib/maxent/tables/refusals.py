"""Refuse ambiguous tables and columns, each in one sentence that says how to fix it."""

import re
from collections.abc import Collection, Hashable

import pandas as pd

from mathlib.maxent._spelling import find_miswritten, find_two_spellings

FEW = 12  # A column with no more distinct values than this may well be a list of choices.
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)  # 39, -0.5 and 1e-3
_WITH_SEPARATORS = re.compile(r"[-+]?(\d+,\d+|[1-9]\d{0,2}([.,'’\s]\d{3})+([.,]\d+)?)")  # 39,1 and 3 750
_WITH_UNIT = re.compile(r"[-+−<>($€£¥₹\s]*\d[\d.,:\s]*(?![A-Z]$)(\D{1,9}[23]?)?")  # $5 and 39 mm, but not 7B
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
_DATE = re.compile(
    r"\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d{4}[-/](0[1-9]|1[0-2])$"  # 2024-01-31 and 2024-01
    r"|\d\d?[-/]\d\d?[-/]\d\d|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d$"  # 1/31/24 and 31.01.2024
    r"|\d+ days?,? \d\d?:"  # 3 days 04:00:00
    rf"|(\w+,? )?(\d\d?\W?)?{_MONTH}\W+\d",  # 31 Jan 2024 and January 31, 2024
    re.IGNORECASE,
)
_IDENTIFIER_NAME = re.compile(r"(?i:(.*[\W_])?id|index|rowid)|.*[a-z]I[Dd]")  # id, user_id and PassengerId


class TableError(ValueError):
    """A table cannot be used as it stands. The message says it all, so a notebook shows no traceback."""

    def _render_traceback_(self) -> list[str]:
        """IPython's documented hook: it shows these lines in place of the traceback."""
        return [f"\x1b[1m{type(self).__name__}\x1b[0m: {self}"]


def describe_cell(column: pd.Series, value: Hashable) -> str:
    """Say where a value first occurs in a column."""
    place = "the labels" if column.name is None else f"column {str(column.name)!r}"
    return f"row {column.index[column.isin([value]).argmax()]} of {place} has {value!r}"


def refuse_misread_file(table: pd.DataFrame) -> None:
    """Refuse what pandas makes of a wrong separator, a title, or a separator at the end of each row."""
    names = [str(name) for name in table.columns]
    first_rows = ["".join(map(str, row)) for row in table.head().to_numpy()]
    for name in names:
        separator = re.search(r"[;\t|]|,(?! )" if len(names) == 1 else r"[;\t|]", name)
        if separator and (len(names) == 1 or all(separator[0] in row for row in first_rows)):
            raise TableError(
                f"{name!r} is several columns left unsplit; give read_csv sep={separator[0]!r}, and remove "
                "any quotes around whole lines"
            )
    for name, is_filled in zip(names, table.notna().any(), strict=True):
        if name.startswith("Unnamed: ") and is_filled:
            raise TableError(
                f"column {name!r} has no name in the header; give read_csv skiprows= if a title comes first, "
                "index_col=0 if the column numbers the rows, or sep= if the columns are split wrongly"
            )
    if len(table) > FEW and table.iloc[:, -1].isna().all() and _may_be_first_column(table.index):
        raise TableError(
            f"the last column, {names[-1]!r}, is empty and the index has {table.index[0]}; give read_csv "
            "index_col=False if the rows end with a separator, or else use .reset_index(drop=True)"
        )


def _may_be_first_column(index: pd.Index) -> bool:
    """Say whether an index looks like a column of data that read_csv took for the index."""
    if index.name is not None:
        return False
    if index.inferred_type == "integer":  # The row numbers of joined tables repeat, but start near 0.
        return bool(index.has_duplicates and index.min() > FEW)
    return index.inferred_type in ("string", "floating")


def refuse_header_as_row(table: pd.DataFrame, labels: pd.Series) -> None:
    """Refuse a table whose header is repeated as a row, or is really its first row of data."""
    if not isinstance(labels.name, str):
        return
    rows = table[labels.isin([labels.name]).to_numpy()]
    is_repeated = len(rows) < len(table) / 5 and all(rows[name].isin([name]).all() for name in rows)
    words = [name for name in table.columns if not NUMBER.fullmatch(str(name))]
    is_missing = len(words) < table.shape[1] and all(table[name].isin([name]).any() for name in words)
    if len(rows) > 0 and (is_repeated or is_missing):
        raise TableError(
            f"{describe_cell(labels, labels.name)}, as the header has; drop any repeated header, or give "
            "read_csv names= if the file has none"
        )


def refuse_miswritten(column: pd.Series, known: Collection[Hashable]) -> None:
    """Refuse a cell that is written otherwise than in fitting, such as Sun for sun, or 1234 for '01234'."""
    if pair := find_miswritten(column.dropna().drop_duplicates().tolist(), known):
        raise TableError(
            f"{describe_cell(column, pair[0])}, but fitting saw values such as {pair[1]!r}; write it in the "
            "same way, or give read_csv the same dtype="
        )


def refuse_two_spellings(column: pd.Series) -> None:
    """Refuse words such as Aa and aa, which may be one word or two."""
    if pair := find_two_spellings(column.value_counts().index):
        raise TableError(
            f"{describe_cell(column, pair[1])}, but another row has {pair[0]!r}; spell them alike if they "
            "mean the same, or keep them apart with .astype('category')"
        )


def refuse_numbered_rows(column: pd.Series) -> None:
    """Refuse a column of numbers that is named like an identifier and never repeats."""
    if _IDENTIFIER_NAME.fullmatch(str(column.name).strip()) and column.is_unique and len(column) > FEW:
        cell = describe_cell(column, column.tolist()[0])
        raise TableError(f"{cell}, an identifier; drop the column, or rename it if it is a measurement")


def refuse_doubtful_words(column: pd.Series) -> None:
    """Refuse a column of text that may be meant as dates or numbers, or that holds identifiers."""
    counts = column.dropna().map(str).str.strip().value_counts(sort=False).drop("?", errors="ignore")
    numbers = [word for word in counts.index if NUMBER.fullmatch(word)]
    others = [word for word in counts.index if not NUMBER.fullmatch(word)]

    def refuse(word: str, advice: str) -> None:
        cell = describe_cell(column.map(str).str.strip(), word)
        raise TableError(f"{cell}, {advice}, or keep it as words with .astype('category')")

    dates = [word for word in others if _DATE.match(word)]
    if len(dates) > len(counts) / 2:
        refuse(dates[0], "a time left as text; convert the column with pd.to_datetime or pd.to_timedelta")

    suspects = others
    if not others:
        suspects = [word for word in numbers if "." in word]  # 3.750 may mean 3750.
    separated = [word for word in suspects if _WITH_SEPARATORS.fullmatch(word)]
    if len(separated) > len(suspects) / 2:
        refuse(separated[0], "a number left as text; give read_csv decimal=',' or thousands=")

    # Among a few numbers, a word that is common, or a bracket such as 3+, is one more choice.
    strays = [word for word in others if not re.search("[<>≤≥+]", word)]
    strays_are_rare = 0 < counts.loc[strays].sum() <= max(1, len(column) / 50)
    if len(numbers) > len(others) > 0 and (len(numbers) > FEW or strays_are_rare):
        example = strays[0] if strays else others[0]
        refuse(example, "a word among numbers; correct it, list it in read_csv's na_values=")

    quantities = [word for word in others if _WITH_UNIT.fullmatch(word)]
    if len(quantities) > max(FEW, len(counts) / 2):
        refuse(quantities[0], "a quantity left as text; convert the column to plain numbers")

    lone = counts.index[counts == 1]
    if len(lone) > max(FEW, len(column)) / 2:
        advice = "drop the column" if others else "convert the column with pd.to_numeric"
        refuse(lone[0], f"and most rows have a word of their own, like an identifier; {advice}")
