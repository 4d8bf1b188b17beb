"""A figure laid out again for a phone: narrow enough for its labels to stay legible, with panels stacked."""

from copy import deepcopy

from matplotlib.axis import Axis
from matplotlib.figure import Figure

WIDTH = 4.2  # inches. Shown 336 px wide, a label of 10 pt is 11 px high.
_PANEL_HEIGHT = 1.9  # the most that a stacked panel adds


def can_narrow(figure: Figure) -> bool:
    """Whether the figure lays itself out and is unknown to pyplot, as those from ``subplots`` are."""
    return figure.get_constrained_layout() and figure.canvas.manager is None


def narrowed(figure: Figure) -> Figure:
    """A copy for a phone."""
    figure = _copy(figure)
    height = figure.get_figheight()
    if _is_row_of_panels(figure):
        _stack(figure)
        height += (len(figure.axes) - 1) * min(height, _PANEL_HEIGHT)
    figure.set_size_inches(WIDTH, height)
    return figure


def _is_row_of_panels(figure: Figure) -> bool:
    """Whether the figure is a single row of two or more panels, with no other axes such as a colour bar."""
    n_panels = len(figure.axes)
    places = [place.get_geometry() for axes in figure.axes if (place := axes.get_subplotspec())]
    return n_panels > 1 and places == [(1, n_panels, k, k) for k in range(n_panels)]


def _copy(figure: Figure) -> Figure:
    """A deep copy that shares each axis's units with the original, since no layout changes them.

    The units of an axis with words for ticks hold an iterator, which Python 3.14 and later cannot copy.
    """
    units = [axis.get_units() for axis in figure.findobj(Axis)]
    return deepcopy(figure, memo={id(each): each for each in units})


def _stack(figure: Figure) -> None:
    """Turn a row of panels into a column. Those that shared the first one's vertical axis get its labels."""
    first = figure.axes[0]
    grid = figure.add_gridspec(len(figure.axes), 1, hspace=0.1)
    for row, axes in enumerate(figure.axes):
        axes.set_subplotspec(grid[row])
        if axes.get_shared_y_axes().joined(axes, first):
            axes.tick_params(labelleft=True)
            axes.set_ylabel(axes.get_ylabel() or first.get_ylabel())
