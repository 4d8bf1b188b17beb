"""Data frames as tables that are set alike on the site, in JupyterLab and on paper."""

from __future__ import annotations

from numbers import Integral, Number
from typing import TYPE_CHECKING, Any

import numpy as np
from IPython.display import display

from mathlib.book.display.markup import split_maths
from mathlib.proof.render import to_html, to_latex

if TYPE_CHECKING:
    import pandas as pd


def table(frame: pd.DataFrame | pd.Series, digits: int = 4) -> None:
    """Display a table, with floats rounded to ``digits`` places so that it is the same on every machine.

    Labels and text may hold ``$maths$``. An index that only counts the rows, and has no name, is left out.
    """
    import pandas as pd  # most chapters have no table, and need not wait for pandas

    if isinstance(frame, pd.Series):
        frame = frame.to_frame("" if frame.name is None else frame.name)
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"table needs a pandas DataFrame or Series, not {type(frame).__name__}")
    if digits < 0:
        raise ValueError(f"digits cannot be negative, and is {digits}")

    counts_rows = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame)))
    levels = [] if counts_rows else [frame.index.get_level_values(k) for k in range(frame.index.nlevels)]
    columns = [*levels, *(column for _, column in frame.items())]
    header = [_heading(level.name) for level in levels] + [_heading(name) for name in frame.columns]
    numeric = [all(isinstance(value, Number) for value in column.dropna()) for column in columns]
    texts = [
        [
            "–" if missing else _cell(value, digits)
            for value, missing in zip(column, column.isna(), strict=True)
        ]
        for column in columns
    ]
    rows = [header, *map(list, zip(*texts, strict=True))]
    bundle = {
        "text/html": _html(rows, numeric, len(levels)),
        "text/latex": _latex(rows, numeric),
        "text/plain": _plain(rows),
    }
    display(bundle, raw=True)


def _heading(name: Any) -> str:
    if isinstance(name, tuple):
        return ", ".join(map(str, name))
    return "" if name is None else str(name)


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, Integral):
        return str(value).replace("-", "−")
    if isinstance(value, float | np.floating):
        style = "e" if abs(float(value)) >= 1e12 else "f"
        return format(value, f"z.{digits}{style}").replace("-", "−").replace("inf", "∞")
    return str(value)


def _html(rows: list[list[str]], numeric: list[bool], n_labels: int) -> str:
    def line(row: list[str], n_headings: int) -> str:
        cells = []
        for k, text in enumerate(row):
            tag = "th" if k < n_headings and text else "td"
            side = "right" if numeric[k] else "left"
            cells.append(f'<{tag} style="text-align:{side}">{to_html(split_maths(text))}</{tag}>')
        return f"<tr>{''.join(cells)}</tr>\n"

    body = "".join(line(row, n_labels) for row in rows[1:])
    head = line(rows[0], len(numeric))
    return f'<div class="data-table"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'


def _latex(rows: list[list[str]], numeric: list[bool]) -> str:
    head, *body = (" & ".join(to_latex(split_maths(text)) for text in row) + r" \\" for row in rows)
    columns = "".join("r" if right else "l" for right in numeric)
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            head,
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular}",
        ]
    )


def _plain(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)
