"""The one look that every figure shares."""

from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

# After Okabe and Ito's colour-blind-safe palette, darkened where a colour must also serve for text.
BLUE = "#0072b2"
ORANGE = "#d55e00"
GREEN = "#00906a"
PURPLE = "#b0579a"
GREY = "#767b82"

_INK = "#222832"
_STYLE: dict[Any, Any] = {
    "font.size": 11,
    "text.color": _INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": _INK,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PURPLE, GREY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.facecolor": "white",
    "grid.color": "#e3e5e8",
    "image.cmap": "Blues",
    "legend.fontsize": 10,
    "legend.frameon": False,
    "legend.handlelength": 1.5,
    "lines.linewidth": 2,
    "xtick.color": GREY,
    "xtick.labelcolor": _INK,
    "xtick.labelsize": 10,
    "ytick.color": GREY,
    "ytick.labelcolor": _INK,
    "ytick.labelsize": 10,
}


def subplots(nrows: int = 1, ncols: int = 1, *, height: float | None = None, **options: Any) -> Any:
    """Return ``(figure, axes)`` as ``pyplot.subplots`` does, and switch Matplotlib to the book's style.

    The width is fixed, and small, so that labels stay legible when a phone shrinks the figure.
    ``height`` is in inches; other options, such as ``sharey``, go to ``Figure.subplots``.
    """
    matplotlib.rcParams.update(_STYLE)
    width, first_row_height = (5.2, 3.1) if ncols == 1 else (5.8, 2.7)
    height = height or first_row_height + 1.9 * (nrows - 1)
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(nrows, ncols, **options)
