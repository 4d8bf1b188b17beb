"""Captioned figures and sliders.

Each displays two outputs, the picture and then its caption, which any notebook viewer can show.
The Sphinx extension joins the pair into a numbered figure.
"""

import base64
import io
import json
import os
from collections.abc import Callable, Iterable
from html import escape
from numbers import Real
from typing import Any
from xml.etree.ElementTree import Element

from IPython.display import display
from matplotlib.figure import Figure

from mathlib.book.display import phone, svg
from mathlib.book.display.markup import split_maths
from mathlib.proof.render import to_html

PRINTING = "MAXENT_BOOK_PRINTING"  # set in the environment while the PDF is built
FOR_SITE = "MAXENT_BOOK_FOR_SITE"  # and while the site is built

_ON_INPUT = (
    "const box = this.closest('.slider'), text = JSON.parse(this.dataset.values)[this.value];"
    "for (const g of box.querySelectorAll('[data-frame]'))"
    " g.setAttribute('display', g.dataset.frame === this.value ? 'inline' : 'none');"
    "box.querySelector('output').textContent = text; this.setAttribute('aria-valuetext', text)"
)


def show(figure: Figure, *, caption: str, alt: str) -> None:
    """Display a figure. ``caption`` states its point and may hold ``$maths$``; ``alt`` describes it."""
    _require_text(caption=caption, alt=alt)
    if os.environ.get(FOR_SITE):
        picture = {"text/html": _picture([list(map(svg.draw, _layouts(figure)))], 0, alt)}
    else:
        picture = {"image/svg+xml": svg.combine([svg.draw(figure)])}
    _display(picture, figure, caption, alt)


def slider(
    draw: Callable[[Any], Figure],
    values: Iterable[Any],
    *,
    label: str,
    caption: str,
    alt: str,
    start: int = 0,
) -> None:
    """Display ``draw(value)`` under a slider that runs over ``values`` and needs no kernel.

    The frame at index ``start`` shows first, is the still in print, and fixes where the axes lie in every
    frame. Give all frames the same axis limits.
    """
    _require_text(label=label, caption=caption, alt=alt)
    values = list(values)
    if len(values) < 2:
        raise ValueError(f"a slider needs at least two values, not {len(values)}")
    if not -len(values) <= start < len(values):
        raise ValueError(f"start is an index into the {len(values)} values, so it cannot be {start}")
    start %= len(values)

    stills = _layouts(_frame(draw, values[start]))
    first = list(map(svg.draw, stills))
    frames = [
        first if index == start else _drawn_like(stills, _frame(draw, value))
        for index, value in enumerate(values)
    ]
    texts = [_value_text(value) for value in values]
    html = (
        f'<div class="slider">{_picture(frames, start, alt)}'
        f'<label style="display:flex;gap:.75em;align-items:center"><span>{to_html(split_maths(label))}</span>'
        f'<input type="range" min="0" max="{len(values) - 1}" value="{start}" autocomplete="off"'
        f' aria-valuetext="{escape(texts[start])}" data-values="{escape(json.dumps(texts))}"'
        f' oninput="{_ON_INPUT}" data-lm-suppress-shortcuts="true">'  # or JupyterLab takes the arrow keys
        f'<output style="min-width:{max(map(len, texts))}ch">{escape(texts[start])}</output></label></div>'
    )
    if os.environ.get(PRINTING):
        caption += f" ({label}: {texts[start]}. On the site, a slider varies it.)"
    _display({"text/html": html}, stills[0], caption, alt)


def _require_text(**texts: str) -> None:
    for name, text in texts.items():
        if not isinstance(text, str) or not text.strip():
            raise ValueError(f"{name} must be some text, not {text!r}")


def _frame(draw: Callable[[Any], Figure], value: Any) -> Figure:
    figure = draw(value)
    if not isinstance(figure, Figure):
        raise TypeError(f"draw({value!r}) must return a figure, not {type(figure).__name__}")
    return figure


def _layouts(figure: Figure) -> list[Figure]:
    """The figure and, for the site, a second layout that its stylesheet shows on a phone."""
    wanted = os.environ.get(FOR_SITE) and phone.can_narrow(figure)
    return [figure, phone.narrowed(figure)] if wanted else [figure]


def _drawn_like(models: list[Figure], figure: Figure) -> list[Element]:
    """A frame in each of the layouts."""
    layouts = [figure, *(phone.narrowed(figure) for _ in models[1:])]
    return list(map(svg.draw, map(_laid_out_like, models, layouts)))


def _picture(frames: list[list[Element]], start: int, alt: str) -> str:
    """HTML with one SVG for each layout."""
    marks = ['style="max-width:100%;height:auto"', 'class="for-phone"']
    images = (
        svg.combine(drawings, start).replace("<svg ", f"<svg {mark} ", 1)
        for mark, drawings in zip(marks, zip(*frames, strict=True), strict=False)
    )
    return f'<div class="picture" role="img" aria-label="{escape(alt)}">{"".join(images)}</div>'


def _laid_out_like(model: Figure, figure: Figure) -> Figure:
    """Reuse a layout: that halves the cost of a frame, and the axes keep still as the slider moves."""
    if len(figure.axes) != len(model.axes):
        raise ValueError("every frame of a slider must have the same number of axes")
    figure.set_layout_engine(None)
    for axes, settled in zip(figure.axes, model.axes, strict=True):
        axes.set_position(settled.get_position(original=True))
    return figure


def _value_text(value: Any) -> str:
    if not isinstance(value, Real):
        return str(value)
    return format(float(value), "z.0f" if abs(float(value)) >= 1000 else "z.3g").replace("-", "−")


def _display(picture: dict[str, str], still: Figure, caption: str, alt: str) -> None:
    if os.environ.get(PRINTING):
        buffer = io.BytesIO()
        still.savefig(buffer, format="pdf", dpi=300, metadata={"CreationDate": None})
        picture["application/pdf"] = base64.b64encode(buffer.getvalue()).decode()
    display(picture | {"text/plain": alt}, raw=True)
    html = f'<p class="figure-caption" style="max-width:44em">{to_html(split_maths(caption))}</p>'
    display({"text/html": html, "text/plain": caption}, raw=True)
