"""The picture of what rests on what, drawn from the records of the book's theorems."""

from functools import cache
from html import escape
from itertools import count
from pathlib import Path
from textwrap import fill

from docutils import nodes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle
from matplotlib.path import Path as Route
from sphinx.environment import BuildEnvironment

from mathlib.book.display import svg
from mathlib.book.display.style import BLUE, GREY, ORANGE, subplots
from mathlib.book.sphinx.derivations import Entry, chapter_number, labelled

Graph = dict[str, list[str]]  # each label, with the labels that it rests on directly

_WIDTH, _ROW, _LANE = 4.5, 0.48, 0.16  # inches; narrow enough to be legible across a phone
_ALT = "The theorems as boxes, with arrows to those that rest on them. The list below says the same."


def graph(places: dict[str, Entry]) -> Graph:
    """The boxed theorems, what they cite, and any first lemma that most of them share. No arrow is redundant.

    A lemma that a box states counts as that box.
    """

    @cache
    def beneath(label: str) -> frozenset[str]:
        uses = [used for used in places[label].block.uses if used in places and used != label]
        return frozenset(uses).union(*map(beneath, uses))

    boxes = [label for label, entry in places.items() if entry.block.kind == "theorem"]
    shown_as = {label: label for label in boxes}
    for label, entry in places.items():
        above = sum(label in beneath(box) for box in boxes)
        if not beneath(label) and above and (entry.block.trusts or above > max(1, len(boxes) / 2)):
            shown_as[label] = label
    for box in boxes:
        shown_as = dict.fromkeys(places[box].block.uses, box) | shown_as
    rests = {
        label: {shown_as[other] for other in beneath(label) if other in shown_as} - {label}
        for label in places
        if shown_as.get(label) == label
    }
    return {
        label: [other for other in rests if other in below and not any(other in rests[b] for b in below)]
        for label, below in rests.items()
    }


def _lanes(spans: dict[str, range]) -> dict[str, int]:
    """Give each span of rows a lane that is free throughout it. The short ones get the inner lanes."""
    lanes: dict[str, int] = {}
    for label in sorted(spans, key=lambda label: len(spans[label])):
        taken = {lane for other, lane in lanes.items() if set(spans[other]) & set(spans[label])}
        lanes[label] = next(lane for lane in count(1) if lane not in taken)
    return lanes


def _draw(env: BuildEnvironment, places: dict[str, Entry], rests_on: Graph) -> Figure:
    """One result to a row, in reading order, with the arrows in the margin. Lengths are in inches."""
    arrows = [(other, label) for label, below in rests_on.items() for other in below]
    linked = [label for label in rests_on if any(label in arrow for arrow in arrows)]
    row = {label: place for place, label in enumerate(linked)}
    lanes = _lanes({start: range(row[start], row[end]) for start, end in arrows})  # its last arrow decides
    figure, ax = subplots(height=_ROW * (len(row) + 0.5))
    figure.set_figwidth(_WIDTH)
    figure.set_layout_engine(None)
    margin = _LANE * (max(lanes.values()) + 1.6)
    ax.set(position=(0, 0, 1, 1), xlim=(-margin, _WIDTH - margin), ylim=(_ROW * len(row), -_ROW / 2))
    ax.axis("off")
    for label, place in row.items():
        block = places[label].block
        cited, title = label in block.trusts, "".join(block.title) or label.replace("-", " ")
        edge = ORANGE if cited else BLUE if block.kind == "theorem" else GREY
        corner, size = (0, _ROW * (place - 0.42)), (_WIDTH - margin - 0.12, _ROW * 0.84)
        ax.add_patch(Rectangle(corner, *size, fc="white", ec=edge, ls="--" if cited else "-"))
        words = f"{places[label].number(env)}{' cited' * cited}: {title}"
        ax.text(0.07, _ROW * place, fill(words, int(12.5 * size[0])), va="center", size=10)
    for start, end in arrows:
        x, top, foot = -_LANE * (lanes[start] + 0.8), _ROW * (row[start] + 0.2), _ROW * (row[end] - 0.2)
        route = Route([(0, top), (x, top), (x, foot - _LANE / 2), (x + _LANE / 2, foot), (0, foot)])
        ax.add_patch(FancyArrowPatch(path=route, arrowstyle="-|>", color=GREY, mutation_scale=12))
    return figure


def picture(env: BuildEnvironment) -> tuple[list[nodes.Node], Graph]:
    """The picture for the site and for the PDF, and what each boxed theorem rests on."""
    places = {label: entry for label, entry in labelled(env).items() if chapter_number(env, entry.page)}
    rests_on = graph(places)
    boxes = {label: below for label, below in rests_on.items() if places[label].block.kind == "theorem"}
    if not any(rests_on.values()):
        return [], boxes
    figure = _draw(env, places, rests_on)
    if env.app.builder.format == "latex":
        figure.savefig(Path(env.app.outdir, "foundations.pdf"), metadata={"CreationDate": None})
        markup = r"\begin{center}\includegraphics[scale=0.68]{foundations.pdf}\end{center}"
        drawn = nodes.raw(text=markup, format="latex")
    else:
        image = svg.combine([svg.draw(figure)])
        markup = f'<div class="picture" role="img" aria-label="{escape(_ALT)}">{image}</div>'
        drawn = nodes.raw(text=markup, format="html")
    return [drawn], boxes
